"""paste: put the lines of files side by side."""

import re
from itertools import chain, cycle, islice

from pybash.commands import Context, Input, command, flag, operands, option
from pybash.commands.shared.bulk import interleaved
from pybash.commands.text.options import LineOptions
from pybash.text import encode

_CELLS = 1 << 11  # `join` is quickest on lists that stay in the cache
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


class Cursor:
    """`lines[index:]` have been read and not yet used. Call `fill` when there are none."""

    def __init__(self, source: Input, end: bytes) -> None:
        self.lines: list[bytes] = []
        self.index = 0
        self.ended = False
        self._batches = source.line_lists(end)

    async def fill(self) -> bool:
        """Whether a line is at hand, after reading more if need be."""
        if self.index >= len(self.lines) and not self.ended:
            self.lines, self.index = await anext(self._batches, []), 0
            self.ended = not self.lines
        return self.index < len(self.lines)

    async def take(self, count: int) -> list[bytes]:
        """Up to `count` of the lines at hand; none only at the end."""
        await self.fill()
        lines = self.lines[self.index : self.index + count]
        self.index += len(lines)
        return lines


async def _serial(ctx: Context, source: Input, options: Options) -> None:
    gaps, end = chain([b""], cycle(options.delimiters)), options.end
    async for block in source.line_blocks(end):
        if len(options.delimiters) == 1:
            await ctx.stdout.write(next(gaps) + block.removesuffix(end).replace(end, options.delimiters[0]))
        else:
            lines = block.removesuffix(end).split(end)
            await ctx.stdout.write(b"".join(interleaved(list(islice(gaps, len(lines))), lines)))
    await ctx.stdout.write(end)


async def _parallel(ctx: Context, sources: list[Input], options: Options) -> None:
    """Standard input may be several of the columns, which then take its lines in turn."""
    cursors = {source: Cursor(source, options.end) for source in sources}
    gaps = [*islice(cycle(options.delimiters), len(sources) - 1), options.end]
    while at_hand := [
        (len(cursor.lines) - cursor.index) // sources.count(source)
        for source, cursor in cursors.items()
        if await cursor.fill()
    ]:
        rows = max(min(*at_hand, _CELLS // len(sources)), 1)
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
