"""unexpand: turn spaces into tabs."""

import re

from pybash.commands import Arguments, Context, command, flag, operands, option
from pybash.commands.text.tabs import TabStops, advance


class Options(Arguments):
    everywhere: bool = flag("-a", "--all", help="convert all blanks, not only those at the start of a line")
    first_only: bool = flag("--first-only", help="convert only the blanks at the start of a line")
    tabs: list[str] = option("-t", "--tabs", metavar="LIST", help="tab stops: every N columns, or at N1,...; sets -a")
    old_tabs: list[str] = option("-NUM", help="tab stops every NUM columns, without -a")
    files: list[str] = operands("FILE")


def _compress(blanks: bytes, column: int, stops: TabStops, leading: bool) -> tuple[bytes, int]:
    """A run of blanks with as many tabs as will do, and the column after it. A lone space stays a space."""
    tabs = spaces = 0
    for place, blank in enumerate(blanks):
        if (stop := stops.after(column)) is None:
            return (b" " if (tabs, place, leading) == (1, 1, False) and blanks[0] == 32 else b"\t" * tabs) + (
                b" " * spaces + blanks[place:]
            ), column
        column = stop if blank == 9 else column + 1
        tabs, spaces = (tabs + 1, 0) if column == stop else (tabs, spaces + 1)
    return blanks if blanks == b" " and not leading else b"\t" * tabs + b" " * spaces, column


def _unexpand(line: bytes, stops: TabStops, everywhere: bool) -> bytes:
    parts, column = re.split(rb"([ \t]+)", line, maxsplit=not everywhere), 0
    for place in range(1, len(parts) if everywhere or not parts[0] else 0, 2):
        leading = place == 1 and not parts[0]
        parts[place], column = _compress(parts[place], advance(column, parts[place - 1]), stops, leading)
    return b"".join(parts)


@command("unexpand")
async def unexpand(ctx: Context, options: Options) -> None:
    stops = TabStops(options.tabs + options.old_tabs)
    everywhere = (options.everywhere or bool(options.tabs)) and not options.first_only
    async for source in ctx.inputs(options.files):
        async for block in source.line_blocks():
            inside = everywhere and (b"  " in block or b"\t" in block)  # a lone space inside a line stays
            lines = [
                _unexpand(line, stops, everywhere) if inside or line[:1] in b" \t" else line
                for line in block.split(b"\n")
            ]
            await ctx.stdout.write(b"\n".join(lines))
