"""paste: put the lines of files side by side."""

import re
from itertools import chain, cycle, islice

from pybash.commands import Context, Input, command, flag, operands, option
from pybash.commands.text.cursor import Cursor
from pybash.commands.text.options import LineOptions
from pybash.text import encode

_ESCAPES = {b"0": b"", b"b": b"\b", b"f": b"\f", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"v": b"\v"}


def _delimiters(text: str) -> tuple[bytes, ...]:
    items = re.findall(rb"(?s)\\?.", encode(text))
    if b"\\" in items:
        raise ValueError(f"delimiter list ends with an unescaped backslash: {text}")
    return tuple(_ESCAPES.get(item[1:], item[-1:]) for item in items) or (b"",)


class Options(LineOptions):
    delimiters: tuple[bytes, ...] = option(
        "-d", "--delimiters", metavar="LIST", parse=_delimiters, default=(b"\t",), help="use these in turn, not tab"
    )
    serial: bool = flag("-s", "--serial", help="make one line of each file")
    files: list[str] = operands("FILE")


async def _serial(ctx: Context, source: Input, options: Options) -> None:
    gaps = chain([b""], cycle(options.delimiters))
    async for lines in source.line_lists(options.end):
        await ctx.stdout.write(b"".join(chain.from_iterable(zip(islice(gaps, len(lines)), lines, strict=True))))
    await ctx.stdout.write(options.end)


async def _parallel(ctx: Context, sources: list[Input], options: Options) -> None:
    """Standard input may be several of the columns, which then take its lines in turn."""
    cursors = {source: Cursor(source, options.end) for source in sources}
    gaps = [*islice(cycle(options.delimiters), len(sources) - 1), options.end]
    while at_hand := [
        (len(cursor.lines) - cursor.index) // sources.count(source)
        for source, cursor in cursors.items()
        if await cursor.fill()
    ]:
        rows = max(min(at_hand), 1)
        ctx.budget.reserve(rows * len(sources) * 16)
        cells = [cell for gap in gaps for cell in (b"", gap)] * rows
        for source, cursor in cursors.items():
            places = [place for place, other in enumerate(sources) if other is source]
            lines, wanted = list[bytes](), rows * len(places)
            while len(lines) < wanted:
                lines += await cursor.take(wanted - len(lines)) or [b""] * (wanted - len(lines))
            for turn, place in enumerate(places):
                cells[2 * place :: 2 * len(sources)] = lines[turn :: len(places)]
        await ctx.stdout.write(b"".join(cells))


@command("paste")
async def paste(ctx: Context, options: Options) -> None:
    if options.serial:
        async for source in ctx.inputs(options.files):
            await _serial(ctx, source, options)
    else:
        await _parallel(ctx, [await ctx.open(path) for path in options.files or ["-"]], options)
