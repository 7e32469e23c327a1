"""Streams in the gzip, bzip2 and xz formats, a bounded piece at a time."""

import struct
import zlib
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from pybash.commands import Context, Input, Output
from pybash.kernel.files import BLOCK
from pybash.limits import MIB


class Codec(NamedTuple):
    name: str
    magic: bytes
    suffixes: dict[str, str]  # what each becomes on unpacking; the first is the usual one
    level: int


GZIP = Codec("gzip", b"\x1f\x8b", {".gz": "", ".z": "", "-gz": "", ".tgz": ".tar", ".taz": ".tar"}, 6)
BZIP2 = Codec("bzip2", b"BZh", {".bz2": "", ".bz": "", ".tbz2": ".tar", ".tbz": ".tar"}, 9)
XZ = Codec("xz", b"\xfd7zXZ\0", {".xz": "", ".txz": ".tar"}, 6)
LZMA = Codec("lzma", b"\x5d\0\0", {".lzma": "", ".tlz": ".tar"}, 6)
CODECS = (GZIP, BZIP2, XZ, LZMA)
_XZ_MEMORY = 100 * MIB
_PIECE = 1 << 16


class BadData(Exception):  # noqa: N818
    """The message says what is wrong with a compressed stream or an archive."""


class TrailingGarbage(BadData):
    """All the data was good, but something else follows it."""


async def sniff(source: Input) -> Codec | None:
    """The format that the input begins with. Nothing is used up."""
    head = await source.read(6)
    source.unread(head)
    return next((codec for codec in CODECS if head.startswith(codec.magic)), None)


class Compressor:
    """Write to it as to `output`, then `finish`. gzip records `name` and `mtime`."""

    def __init__(
        self, ctx: Context, output: Output, codec: Codec, level: int, name: bytes = b"", mtime: int = 0
    ) -> None:
        self.ctx = ctx
        self.output = output
        self.codec = codec
        self.size = self.packed_size = self._checksum = self._held = 0
        self._pending = b""
        self._engine: Any
        if codec is GZIP:
            self._engine = zlib.compressobj(level, wbits=-15)
            fields = 8, 8 * bool(name), mtime if 0 <= mtime < 1 << 32 else 0, {1: 4, 9: 2}.get(level, 0), 3
            self._pending = codec.magic + struct.pack("<BBIBB", *fields) + (name and name + b"\0")
        elif codec is BZIP2:
            import bz2

            self._engine = bz2.BZ2Compressor(level)
        else:
            import lzma

            self._held = _XZ_MEMORY
            ctx.hold(self._held)
            # Levels above 6 differ only in a larger dictionary, which would take most of the memory limit.
            self._engine = lzma.LZMACompressor(
                lzma.FORMAT_XZ if codec is XZ else lzma.FORMAT_ALONE, preset=min(level, 6)
            )

    async def _emit(self, packed: bytes) -> None:
        packed, self._pending = self._pending + packed, b""
        self.packed_size += len(packed)
        await self.output.write(packed)

    async def write(self, data: bytes) -> None:
        self.size += len(data)
        self._checksum = zlib.crc32(data, self._checksum)
        for start in range(0, len(data), _PIECE):
            await self._emit(self._engine.compress(data[start : start + _PIECE]))

    async def finish(self) -> None:
        trailer = struct.pack("<II", self._checksum, self.size & 0xFFFFFFFF) if self.codec is GZIP else b""
        await self._emit(self._engine.flush() + trailer)
        self.ctx.hold(-self._held)


def _decompressor(codec: Codec) -> tuple[Any, type[Exception]]:
    if codec is GZIP:
        return zlib.decompressobj(31), zlib.error
    if codec is BZIP2:
        import bz2

        return bz2.BZ2Decompressor(), OSError
    import lzma

    return lzma.LZMADecompressor(memlimit=_XZ_MEMORY), lzma.LZMAError


async def decompress(ctx: Context, source: Input, codec: Codec) -> AsyncIterator[bytes]:
    """Every stream of the input, one after another. Raises `BadData`."""
    packed = b""
    while True:
        engine, failure = _decompressor(codec)
        hungry = not packed
        while not engine.eof:
            if hungry and not (packed := await source.read_block()):
                raise BadData("unexpected end of file")
            try:
                data = engine.decompress(packed, BLOCK)
            except failure as error:
                crc = "data check" in str(error)
                raise BadData("invalid compressed data--" + ("crc error" if crc else "format violated")) from None
            packed = engine.unconsumed_tail if codec is GZIP else b""
            hungry = not packed and len(data) < BLOCK
            await ctx.budget.pause()
            if data:
                yield data
        packed = engine.unused_data.lstrip(b"\0")
        while len(packed) < len(codec.magic) and (more := await source.read_block()):
            packed = (packed + more).lstrip(b"\0")
        if not packed:
            return
        if not packed.startswith(codec.magic):
            raise TrailingGarbage("decompression OK, trailing garbage ignored")
