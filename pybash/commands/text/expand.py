"""expand: turn tabs into spaces."""

import re

from pybash.commands import Arguments, Context, command, flag, operands, option
from pybash.commands.text.tabs import TabStops, advance


class Options(Arguments):
    initial: bool = flag("-i", "--initial", help="convert only the tabs at the start of a line")
    tabs: list[str] = option("-t", "--tabs", metavar="LIST", help="tab stops: every N columns, or at N1,N2,...")
    files: list[str] = operands("FILE")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        return [re.sub(r"^-(i?)(?=[0-9])", r"-\1t", word) for word in words]


def _expand(line: bytes, stops: TabStops, initial: bool) -> bytes:
    rest = line.lstrip(b" \t") if initial else b""
    *cells, last = line[: len(line) - len(rest)].split(b"\t")
    column, output = 0, list[bytes]()
    for cell in cells:
        start = advance(column, cell)
        column = stops.after(start) or start + 1
        output += cell, b" " * (column - start)
    return b"".join([*output, last, rest])


@command("expand")
async def expand(ctx: Context, options: Options) -> None:
    stops = TabStops(options.tabs)
    async for source in ctx.inputs(options.files):
        async for block in source.line_blocks():
            ctx.budget.reserve(block.count(b"\t") * stops.widest)
            if stops.stops or options.initial or b"\b" in block or b"\r" in block or stops.interval >> 30:
                block = b"\n".join([_expand(line, stops, options.initial) for line in block.split(b"\n")])
                await ctx.stdout.write(block)
            else:
                await ctx.stdout.write(block.expandtabs(stops.interval))
