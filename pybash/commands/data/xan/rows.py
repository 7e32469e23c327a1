"""xan's subcommands that choose and order rows."""

import random
from collections import deque
from typing import Any

from pybash.commands import Context, flag, option
from pybash.commands.data.reading import Row, Table, write_rows
from pybash.commands.data.xan.expressions import Parser
from pybash.commands.data.xan.functions import refuse_local_dates, regex, sort_keys, truth
from pybash.commands.data.xan.shared import Common, Selecting, cells, count, emit, selection, stream, subcommand
from pybash.kernel.budget import OBJECT_SIZE


class Limited(Common):
    limit: int = option("-l", "-n", "--limit", metavar="N", parse=count, default=10, help="print N rows (10)")
    headless: bool = flag("--no-headers", help="take the first row as data")


async def _print_range(table: Table, start: int, end: float, test: Any = None) -> None:
    await emit(table, [])
    seen = 0
    async for batch in table.batches():
        rows = [row for row in batch if test(row)] if test else batch
        await write_rows(table.ctx, rows[max(start - seen, 0) : int(min(end - seen, len(rows)))])
        if (seen := seen + len(rows)) >= end:
            break


@subcommand("count")
async def count_rows(ctx: Context, options: Common) -> None:
    """Count the rows."""
    table = await options.open(ctx)
    await ctx.stdout.print(f"{sum([len(rows) async for rows in table.batches()])}\n")


@subcommand("head")
async def head(ctx: Context, options: Limited) -> None:
    """Print the first rows."""
    await _print_range(await options.open(ctx), 0, options.limit)


@subcommand("tail")
async def tail(ctx: Context, options: Limited) -> None:
    """Print the last rows."""
    table = await options.open(ctx)
    await emit(table, deque(await table.rows(), options.limit))


class Slice(Common):
    start: int = option("-s", "--start", "--skip", metavar="N", parse=count, default=0, help="start at row N, from 0")
    end: int | None = option("-e", "--end", metavar="N", parse=count, help="stop before row N")
    length: int | None = option("-l", "--len", metavar="N", parse=count, help="print N rows")
    index: int | None = option("-i", "--index", metavar="N", parse=count, help="print only row N")


@subcommand("slice")
async def slice_rows(ctx: Context, options: Slice) -> None:
    """Print a range of rows."""
    start, length = (options.start, options.length) if options.index is None else (options.index, 1)
    end = start + length if length is not None else float("inf") if options.end is None else options.end
    await _print_range(await options.open(ctx), start, end)


@subcommand("reverse")
async def reverse(ctx: Context, options: Common) -> None:
    """Reverse the rows."""
    table = await options.open(ctx)
    await emit(table, reversed(await table.rows()))


@subcommand("behead")
async def behead(ctx: Context, options: Common) -> None:
    """Drop the header."""
    async for rows in (await options.open(ctx)).batches():
        await write_rows(ctx, rows)


class Seeded(Common):
    seed: int | None = option("--seed", metavar="N", help="make the choice repeatable")


@subcommand("sample", "SIZE [FILE]")
async def sample(ctx: Context, options: Seeded) -> None:
    """Print rows chosen at random."""
    table = await options.open(ctx, 1)
    rows = await table.rows()
    chosen = random.Random(options.seed).sample(range(len(rows)), min(count(options.words[0]), len(rows)))
    await emit(table, (rows[index] for index in sorted(chosen)))


@subcommand("shuffle")
async def shuffle(ctx: Context, options: Seeded) -> None:
    """Put the rows in random order."""
    table = await options.open(ctx)
    random.Random(options.seed).shuffle(rows := await table.rows())
    await emit(table, rows)


class Matching(Common):
    invert: bool = flag("-v", "--invert-match", help="keep the rows that do not match")
    limit: int | None = option("-l", "--limit", metavar="N", parse=count, help="stop after N rows")


@subcommand("filter", "EXPRESSION [FILE]")
async def filter_rows(ctx: Context, options: Matching) -> None:
    """Keep the rows for which an expression is true."""
    table = await options.open(ctx, 1)
    parser = Parser(options.words[0], table.header, ctx.budget.limits.nesting)
    expression = parser.whole()

    def test(row: Row) -> bool:
        value = expression(row)
        parser.index += 1
        return (value if type(value) is bool else truth(value)) != options.invert

    await _print_range(table, 0, options.limit or float("inf"), test)


class Search(Matching):
    select: str = option("-s", "--select", metavar="COLUMNS", default="*", help="look only in these columns")
    regex: bool = flag("-r", "--regex", help="take PATTERN as a regular expression")
    exact: bool = flag("-e", "--exact", help="match whole cells")
    ignore_case: bool = flag("-i", "--ignore-case", help="ignore case")


@subcommand("search", "PATTERN [FILE]")
async def search(ctx: Context, options: Search) -> None:
    """Keep the rows that contain a text or match a regular expression."""
    table = await options.open(ctx, 1)
    chosen, fold = cells(selection(table.header, options.select)), str.casefold if options.ignore_case else str
    needle, pattern = fold(options.words[0]), options.regex and regex(options.words[0], options.ignore_case)

    def matches(cell: str) -> Any:
        if pattern:
            return pattern.fullmatch(cell) if options.exact else pattern.test(cell)
        return needle == fold(cell) if options.exact else needle in fold(cell)

    limit = options.limit or float("inf")
    await _print_range(table, 0, limit, lambda row: any(map(matches, chosen(row))) != options.invert)


class Sort(Selecting):
    numeric: bool = flag("-N", "--numeric", help="compare as numbers")
    reverse: bool = flag("-R", "-r", "--reverse", help="put the greatest first")
    unique: bool = flag("-u", "--uniq", help="keep one row for each key")


def ordered(rows: list[Row], columns: list[int], numeric: bool, reverse: bool, unique: bool = False) -> list[Row]:
    keyed = [[row[index] for row in rows] for index in columns]
    for each in keyed:
        refuse_local_dates(each)
    keyed = [sort_keys(each, numeric=True) for each in keyed] if numeric else keyed
    keys = keyed[0] if len(keyed) == 1 else list(zip(*keyed, strict=True))
    places = {key: at for at, key in reversed(list(enumerate(keys)))}.values() if unique else range(len(rows))
    return [rows[at] for at in sorted(places, key=keys.__getitem__, reverse=reverse)]


@subcommand("sort", "[COLUMNS] [FILE]")
async def sort(ctx: Context, options: Sort) -> None:
    """Sort the rows."""
    if len(options.words) == 2:
        options.select = options.words.pop(0)
    table = await options.open(ctx)
    columns = selection(table.header, options.select)
    await emit(table, ordered(await table.rows(), columns, options.numeric, options.reverse, options.unique))


@subcommand("merge", "FILE...")
async def merge(ctx: Context, options: Sort) -> None:
    """Merge sorted files that have the same columns."""
    from pybash.commands.data.xan.files import same_columns

    tables = same_columns(await options.open_all(ctx, options.words))
    rows, columns = [row for table in tables for row in await table.rows()], selection(tables[0].header, options.select)
    await emit(tables[0], ordered(rows, columns, options.numeric, options.reverse, options.unique))


class Top(Limited):
    reverse: bool = flag("-R", "-r", "--reverse", help="choose the least")


@subcommand("top", "COLUMN [FILE]")
async def top(ctx: Context, options: Top) -> None:
    """Print the rows with the greatest numbers in a column."""
    table = await options.open(ctx, 1)
    columns = selection(table.header, options.words[0])
    rows = [row for row in await table.rows() if row[columns[0]].strip()]
    await emit(table, ordered(rows, columns, True, not options.reverse)[: options.limit])


@subcommand("dedup")
async def dedup(ctx: Context, options: Selecting) -> None:
    """Keep the first of the rows that are alike."""
    table = await options.open(ctx)
    key, seen = cells(selection(table.header, options.select)), set()

    def is_new(row: Row) -> bool:
        if (found := key(row)) in seen:
            return False
        ctx.hold(len("".join(found)) + OBJECT_SIZE * (len(found) + 1))
        seen.add(found)
        return True

    await stream(table, lambda rows: filter(is_new, rows))
