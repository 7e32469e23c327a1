"""What od, hexdump and xxd share: reading a stretch of the input in rows, and naming bytes."""

import os
import re
from collections.abc import AsyncIterator, Callable
from operator import eq

from pybash.commands import Context
from pybash.commands.shared.bulk import cut_into
from pybash.commands.shared.sizes import parse_size

DOTTED = bytes(byte if 32 <= byte < 127 else 46 for byte in range(256))
_ESCAPES = dict(zip(b"\0\a\b\t\n\v\f\r", "0abtnvfr", strict=True))
C_NAMES = [
    "\\" + _ESCAPES[byte] if byte in _ESCAPES else chr(byte) if 32 <= byte < 127 else f"{byte:03o}"
    for byte in range(256)
]
CONTROL_NAMES = "nul soh stx etx eot enq ack bel bs ht nl vt ff cr so si dle dc1 dc2 dc3 dc4 nak syn etb can em sub esc"
CONTROL_NAMES += " fs gs rs us"
_CHUNK = 1 << 14


def byte_count(complaint: str) -> Callable[[str], int]:
    """A parser of sizes that may also be octal or hexadecimal, as in C."""

    def parse(text: str) -> int:
        try:
            if text[:2] in ("0x", "0X"):
                return int(text, 16)
            digits = text[: len(text) - len(text.lstrip("01234567"))]
            return parse_size(f"{int(digits, 8)}{text[len(digits) :]}" if text.startswith("0") else text)
        except ValueError:
            raise ValueError(complaint.format(text)) from None

    return parse


def dotted(data: bytes, width: int, table: bytes = DOTTED) -> list[str]:
    """The text beside each row."""
    return cut_into(data.translate(table).decode(), width)


class Stretch:
    """The files joined end to end, less `skip` bytes at the start, and no longer than `limit`."""

    def __init__(self, ctx: Context, paths: list[str], skip: int, limit: int | None) -> None:
        self.ctx, self.paths = ctx, paths
        self.unskipped = skip
        self.left = 1 << 62 if limit is None else limit
        self.opened = False

    async def chunks(self, width: int) -> AsyncIterator[bytes]:
        """Each is a whole number of rows, except perhaps the last."""
        self.ctx.budget.reserve(width * 128)
        pending = b""
        async for source in self.ctx.inputs(self.paths):
            self.opened = True
            if self.unskipped and source.stat().is_file:
                start = source.file.seek(0, os.SEEK_CUR)
                self.unskipped -= source.file.seek(min(start + self.unskipped, source.stat().size)) - start
            while self.unskipped and (block := await source.read_block(min(self.unskipped, _CHUNK))):
                self.unskipped -= len(block)
            while self.left and (block := await source.read_block(min(self.left, _CHUNK))):
                self.left -= len(block)
                pending += block
                if whole := len(pending) // width * width:
                    yield pending[:whole]
                    pending = pending[whole:]
        if pending:
            yield pending

    async def dump(self, width: int, offset: int, show: Callable[[int, bytes], str], squeeze: bool) -> int:
        """Print `show(offset, rows)`, or a star for rows that repeat. Returns the offset of the end.

        `rows` is whole rows, or else the short last one.
        """
        previous, starred = b"", False
        async for chunk in self.chunks(width):
            output, rows = [], cut_into(chunk, width)
            repeats = bytes(map(eq, rows, [previous, *rows])) if squeeze else bytes(len(rows))
            for run in re.finditer(b"(\0+)|\1+", repeats):
                start, stop = run.start() * width, run.end() * width
                output.append(show(offset + start, chunk[start:stop]) if run[1] else "" if starred else "*\n")
                starred = not run[1]
            previous = rows[-1]
            offset += len(chunk)
            await self.ctx.stdout.write("".join(output).encode("latin-1"))
        return offset
