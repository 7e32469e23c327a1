"""fold: break long lines."""

import re

from pybash.commands import Arguments, Context, command, flag, operands, option
from pybash.commands.text.options import integer


class Options(Arguments):
    in_bytes: bool = flag("-b", "--bytes", help="count bytes instead of columns")
    at_spaces: bool = flag("-s", "--spaces", help="break after a blank where there is one")
    width: int = option(
        "-w", "-NUM", "--width", metavar="N", parse=integer("number of columns", 1), default=80, help="the line length"
    )
    files: list[str] = operands("FILE")


def _overflow(line: bytes, start: int, width: int) -> int:
    """Where the line that begins at `start` gets too wide, minding tabs, backspaces and returns."""
    column = 0
    for index in range(start, len(line)):
        byte = line[index]
        column = column // 8 * 8 + 8 if byte == 9 else max(column - 1, 0) if byte == 8 else (byte != 13) * (column + 1)
        if column > width and index > start:
            return index
    return len(line)


def _fold(line: bytes, options: Options) -> list[bytes]:
    width, plain = options.width, options.in_bytes or len(line.translate(None, b"\t\b\r")) == len(line)
    pieces, start = [], 0
    while (stop := start + width if plain else _overflow(line, start, width)) < len(line):
        if options.at_spaces:
            stop = max(line.rfind(b" ", start, stop), line.rfind(b"\t", start, stop)) + 1 or stop
        pieces.append(line[start:stop])
        start = stop
    return [*pieces, line[start:]]


@command("fold")
async def fold(ctx: Context, options: Options) -> None:
    async for source in ctx.inputs(options.files):
        async for block in source.line_blocks():
            ctx.budget.reserve(len(block) // options.width * 64)
            plain = options.in_bytes or not any(map(block.__contains__, b"\t\b\r"))
            if plain and (width := options.width) < 1 << 16:
                at_spaces = rb".{1,%d}+$|.{0,%d}[ \t]|" % (width, width - 1) * options.at_spaces
                pieces = re.findall(rb"(?m)%b.{1,%d}|^$" % (at_spaces, width), block)
            else:
                pieces = [piece for line in block.split(b"\n") for piece in _fold(line, options)]
            await ctx.stdout.write(b"\n".join(pieces))
