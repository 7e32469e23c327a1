"""comm: compare two sorted files line by line."""

from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import compress, count, pairwise
from operator import gt

from pybash.commands import CommandError, Context, Input, command, either, flag, option
from pybash.commands.text.options import MergeOptions


class Options(MergeOptions):
    hidden: list[int] = either(
        flag("-1", value=0, help="hide lines that are only in FILE1"),
        flag("-2", value=1, help="hide lines that are only in FILE2"),
        flag("-3", value=2, help="hide lines that are in both"),
    )
    delimiter: bytes = option("--output-delimiter", metavar="STRING", default=b"\t", help="put STRING between columns")
    total: bool = flag("--total", help="end with the number of lines in each column")


async def _stretches(source: Input, end: bytes) -> AsyncIterator[list[bytes]]:
    """Runs of lines that are in order, so that only the step from one to the next needs a check."""
    async for lines in source.line_lists(end):
        breaks = () if lines == sorted(lines) else compress(count(1), map(gt, lines, lines[1:]))
        for start, stop in pairwise([0, *breaks, len(lines)]):
            yield lines[start:stop]


def _merge(
    left: list[bytes], right: list[bytes], i: int, j: int, indents: list[bytes | None], output: list[bytes]
) -> tuple[int, int, int]:
    """Go on from `left[i]` and `right[j]` until one runs out. Gives the new places, and how many lines were in both."""
    (first, second, third), common = indents, 0
    with suppress(IndexError):
        one, two = left[i], right[j]
        while True:
            if one == two:
                if third is not None:
                    output.append(third + one)
                common += 1
                i, j = i + 1, j + 1
                one, two = left[i], right[j]
            elif one < two:
                if first is not None:
                    output.append(one)
                i += 1
                one = left[i]
            else:
                if second is not None:
                    output.append(second + two)
                j += 1
                two = right[j]
    return i, j, common


@command("comm", usage="[OPTION]... FILE1 FILE2")
async def comm(ctx: Context, options: Options) -> None:
    sources = [_stretches(await ctx.open(path), options.end) for path in options.files]
    delimiter, shown = options.delimiter or b"\0", [column not in options.hidden for column in range(3)]
    indents = [delimiter * sum(shown[:column]) if shown[column] else None for column in range(3)]
    totals, places, disordered = [0, 0, 0], [0, 0], set()
    lines: list[list[bytes]] = [[], []]
    recent: list[list[bytes]] = [[], []]  # the last two lines read
    ended = [False, False]
    while not all(ended):
        for side in 0, 1:
            if ended[side] or places[side] < len(lines[side]):
                continue
            lines[side], places[side] = await anext(sources[side], []), 0
            ended[side] = not lines[side]
            pair = (recent[side] + lines[side][:1])[-2:]  # at the end, GNU's checks the last pair again
            recent[side] = (recent[side] + lines[side][-2:])[-2:]
            checking = (totals[0] or totals[1]) if options.check is None else options.check
            if checking and pair != sorted(pair) and side not in disordered:
                await ctx.error(f"file {side + 1} is not in sorted order")
                disordered.add(side)
                if options.check:
                    return
        output: list[bytes] = []
        if len(delimiter) > 16:
            ctx.budget.reserve(2 * len(delimiter) * len(lines[1]))
        if any(ended):
            side = int(ended[0])
            rest, indent = lines[side][places[side] :], indents[side]
            output = [] if indent is None else [indent + line for line in rest]
            totals[side] += len(rest)
            places[side] += len(rest)
        else:
            i, j, common = _merge(lines[0], lines[1], places[0], places[1], indents, output)
            totals = [totals[0] + i - places[0] - common, totals[1] + j - places[1] - common, totals[2] + common]
            places = [i, j]
        await ctx.stdout.write_lines(output, options.end)
    if options.total:
        await ctx.stdout.write(delimiter.join([*(b"%d" % total for total in totals), b"total"]) + options.end)
    if disordered:
        raise CommandError("input is not in sorted order")
