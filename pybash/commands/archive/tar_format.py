"""The tar format, as a stream. `tarfile` cannot wait for a pipe, and takes several times as long over a header."""

import re
import struct
from collections.abc import AsyncIterator
from stat import S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG
from typing import NamedTuple
from zlib import adler32

from pybash.commands.archive.compression import BadData
from pybash.lazy import script_cache
from pybash.runtime.clock import SECOND
from pybash.text import decode, encode

RECORD = 512
END = bytes(RECORD)
FILE, HARD_LINK, SYMLINK, DEVICE, DIRECTORY, FIFO = b"0", b"1", b"2", b"3", b"5", b"6"
KINDS = {S_IFREG: FILE, S_IFLNK: SYMLINK, S_IFCHR: DEVICE, S_IFBLK: b"4", S_IFDIR: DIRECTORY, S_IFIFO: FIFO}

_HEADER = struct.Struct("100s24s12s12s8s356s")  # Adler's checksum of the first 148 bytes is their sum, plus one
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


def _digits(number: int, size: int) -> bytes:
    if 0 <= number < 8 ** (size - 1):
        return b"%0*o\0" % (size - 1, number)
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
    head, tail, total = _fixed_fields(member.kind, member.mode, target, *member[6:])
    head = name[:100].ljust(100, b"\0") + head + _digits(member.size, 12) + _digits(member.mtime_ns // SECOND, 12)
    return b"%b%b%06o\0%b" % (long, head, total + (adler32(head) & 0xFFFF) - 1, tail)


@script_cache(maxsize=64)
def _fixed_fields(
    kind: bytes, mode: int, target: bytes, uid: int, gid: int, user: str, group: str
) -> tuple[bytes, bytes, int]:
    """What many members have in common: the fields before the size, those after the checksum, and the latter's sum."""
    tail = struct.pack("2s100s8s32s32s183x", b" " + kind, target, _GNU, encode(user), encode(group))
    return _digits(mode, 8) + _digits(uid, 8) + _digits(gid, 8), tail, sum(tail) + 7 * 32


def _pack_posix(member: Member, format: str) -> bytes:
    import tarfile

    info = tarfile.TarInfo(member.name)
    info.type, info.mode, info.size, info.mtime = member.kind, member.mode, member.size, member.mtime_ns // SECOND
    info.linkname, info.uid, info.gid, info.uname, info.gname = member[5:]
    return info.tobuf(tarfile.USTAR_FORMAT if format == "ustar" else tarfile.PAX_FORMAT, "utf-8", "surrogateescape")


def _text(field: bytes) -> str:
    return decode(field.partition(b"\0")[0])


@script_cache(maxsize=64)
def _common_fields(head: bytes, tail: bytes) -> tuple[str, bytes, int, tuple[str, int, int, str, str], int]:
    """What many members have in common: the name's prefix, the kind, the mode, the last fields, and the tail's sum."""
    kind, target, magic, user, group, prefix = struct.unpack("c100s8s32s32s16x155s12x", tail)
    mode, uid, gid = map(_number, struct.unpack("8s8s8s", head))
    directory = _text(prefix) + "/" if prefix[0] and magic == _POSIX else ""
    return directory, kind, mode & 0o7777, (_text(target), uid, gid, _text(user), _text(group)), sum(tail) + 8 * 32


def _unpack(header: bytes) -> Member:
    name, head, size, mtime, checksum, tail = _HEADER.unpack(header)
    directory, kind, mode, rest, total = _common_fields(head, tail)
    path, size = directory + _text(name), _number(size)
    if _number(checksum) != total + (adler32(header[:148]) & 0xFFFF) - 1 or size < 0:
        raise ValueError("bad header")
    if kind in b"\x0007":
        kind = DIRECTORY if path.endswith("/") else FILE
    return Member(path, kind, mode, 0 if kind in b"15" else size, _number(mtime) * SECOND, *rest)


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
            start = self._place + self._left + self._padding
            if len(header := self._block[start : start + RECORD]) == RECORD:
                self._place = start + RECORD
            else:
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
