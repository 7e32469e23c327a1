"""The tar format, as a stream. `tarfile` cannot wait for a pipe, and takes several times as long over a header."""

import re
import struct
from collections.abc import AsyncIterator
from stat import S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG
from typing import NamedTuple
from zlib import adler32

from pybash.commands.archive.compression import BadData
from pybash.runtime.clock import SECOND
from pybash.text import decode, encode

RECORD = 512
END = bytes(RECORD)
FILE, HARD_LINK, SYMLINK, DEVICE, DIRECTORY, FIFO = b"0", b"1", b"2", b"3", b"5", b"6"
KINDS = {S_IFREG: FILE, S_IFLNK: SYMLINK, S_IFCHR: DEVICE, S_IFBLK: b"4", S_IFDIR: DIRECTORY, S_IFIFO: FIFO}

_HEADER = struct.Struct("100s8s8s8s12s12s8sc100s8s32s32s16x155s12x")
_GNU, _POSIX = b"ustar  \0", b"ustar\x0000"
_LONGEST_EXTENSION = 1 << 20


class Member(NamedTuple):
    name: str
    kind: bytes = FILE
    mode: int = 0o644
    size: int = 0
    mtime_ns: int = 0
    target: str = ""
    uid: int = 0
    gid: int = 0
    user: str = ""
    group: str = ""


def _checksum(header: bytes) -> int:
    """The sum of the bytes. Adler's is the same, plus one, for a piece too short to overflow."""
    return (adler32(header[:256]) & 0xFFFF) + (adler32(header[256:]) & 0xFFFF) - 2


def _digits(number: int, size: int) -> bytes:
    if 0 <= number < 8 ** (size - 1):
        return b"%0*o" % (size - 1, number)
    return (number % (1 << 8 * size) | 128 << 8 * (size - 1)).to_bytes(size)


def _number(field: bytes) -> int:
    if field[0] & 128:
        return int.from_bytes(field, signed=True) if field[0] == 255 else int.from_bytes(field[1:])
    return int(field.strip(b" \0") or b"0", 8)


def padding(size: int) -> bytes:
    return END[: -size % RECORD]


def pack(member: Member, format: str = "gnu") -> bytes:
    """The headers of a member. Raises `ValueError` if the format cannot hold it."""
    if format != "gnu":
        return _pack_posix(member, format)
    name, target, long = encode(member.name), encode(member.target), b""
    if len(name) > 100 or len(target) > 100:
        for kind, text in ((b"K", target), (b"L", name)):
            if len(text) > 100:
                note = Member("././@LongLink", kind, size=len(text) + 1, user="root", group="root")
                long += pack(note) + text + b"\0" + padding(note.size)
    header = _HEADER.pack(
        name, b"%07o" % member.mode, _digits(member.uid, 8), _digits(member.gid, 8), _digits(member.size, 12),
        _digits(member.mtime_ns // SECOND, 12), b" " * 8, member.kind, target, _GNU, encode(member.user),
        encode(member.group), b"",
    )  # fmt: skip
    return b"%b%b%06o\0%b" % (long, header[:148], _checksum(header), header[155:])


def _pack_posix(member: Member, format: str) -> bytes:
    import tarfile

    info = tarfile.TarInfo(member.name)
    info.type, info.mode, info.size, info.mtime = member.kind, member.mode, member.size, member.mtime_ns // SECOND
    info.linkname, info.uid, info.gid, info.uname, info.gname = member[5:]
    return info.tobuf(tarfile.USTAR_FORMAT if format == "ustar" else tarfile.PAX_FORMAT, "utf-8", "surrogateescape")


def _text(field: bytes) -> str:
    return decode(field.partition(b"\0")[0])


def _unpack(header: bytes) -> Member:
    name, mode, uid, gid, size, mtime, checksum, kind, target, magic, user, group, prefix = _HEADER.unpack(header)
    if _number(checksum) != _checksum(header) - sum(checksum) + 8 * 32 or _number(size) < 0:
        raise ValueError("bad header")
    path = f"{_text(prefix)}/{_text(name)}" if prefix[0] and magic == _POSIX else _text(name)
    if kind in b"\x0007":
        kind = DIRECTORY if path.endswith("/") else FILE
    return Member(
        path, kind, _number(mode) & 0o7777, 0 if kind in b"15" else _number(size), _number(mtime) * SECOND,
        _text(target), _number(uid), _number(gid), _text(user), _text(group),
    )  # fmt: skip


def _pax_changes(data: bytes) -> dict[str, int | str]:
    changes: dict[str, int | str] = {}
    place = 0
    while record := re.compile(rb"([1-9][0-9]{0,8}) ([^=]*)=").match(data, place):
        place += int(record[1])
        key, value = decode(record[2]), decode(data[record.end() : place - 1])
        if key in ("path", "linkpath", "uname", "gname"):
            changes[{"path": "name", "linkpath": "target", "uname": "user", "gname": "group"}[key]] = value
        elif key in ("size", "uid", "gid"):
            changes[key] = abs(int(value))
        elif key == "mtime":
            whole, _, fraction = value.partition(".")
            changes["mtime_ns"] = int(whole[:18] + fraction[:9].ljust(9, "0"))
        elif key.startswith("GNU.sparse"):
            raise BadData("sparse members are not supported")
    return changes


class Reader:
    """`offset` is where the last member, with its padding, ends."""

    def __init__(self, blocks: AsyncIterator[bytes]) -> None:
        self._blocks = blocks
        self._block = b""
        self._place = self._left = self._padding = self.offset = 0

    async def _take(self, size: int) -> bytes:
        """Fewer bytes only at the end."""
        data = self._block[self._place : self._place + size]
        self._place += size
        while len(data) < size and (block := await anext(self._blocks, b"")):
            self._block, self._place = block, size - len(data)
            data += block[: self._place]
        return data

    async def read(self) -> bytes:
        """The next piece of the member's contents. Empty after the last."""
        size = min(self._left, 1 << 17)
        data = await self._take(size) if size else b""
        if len(data) < size:
            raise BadData("Unexpected EOF in archive")
        self._left -= size
        return data

    async def next(self) -> Member | None:
        changes: dict[str, int | str] = {}
        while True:
            while self._left:
                await self.read()
            header = (await self._take(self._padding + RECORD))[self._padding :]
            if not header or header == END:
                async for _ in self._blocks:  # a compressed stream is checked at its end
                    pass
                return None
            try:
                member = _unpack(header)
                if changes and member.kind not in b"LKxg":
                    member = member._replace(**changes)  # type: ignore[arg-type]
                self._left, self._padding = member.size, -member.size % RECORD
                self.offset += RECORD + self._left + self._padding
                if member.kind == b"S":
                    raise BadData("sparse members are not supported")
                if member.kind not in b"LKxg":
                    return member
                if member.size > _LONGEST_EXTENSION:
                    raise ValueError("too long")
                data, self._left = await self._take(member.size), 0
                if member.kind == b"x":
                    changes |= _pax_changes(data)
                elif member.kind != b"g":
                    changes["name" if member.kind == b"L" else "target"] = _text(data)
            except (ValueError, struct.error):
                raise BadData(
                    "The archive is damaged" if self.offset else "This does not look like a tar archive"
                ) from None
