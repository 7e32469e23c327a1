"""xan's subcommands that choose, compute and reshape columns."""

from collections.abc import Iterator
from itertools import count as counter
from itertools import groupby
from operator import itemgetter

from pybash.commands import CommandError, Context, flag, option
from pybash.commands.data.reading import Row, find_column, write_rows
from pybash.commands.data.xan.expressions import Parser
from pybash.commands.data.xan.functions import text
from pybash.commands.data.xan.shared import (
    Common,
    Selecting,
    cells,
    column,
    count,
    emit,
    others,
    selection,
    stream,
    subcommand,
)


class Headers(Common):
    just_names: bool = flag("-j", "--just-names", help="leave out the numbers")


@subcommand("headers h")
async def headers(ctx: Context, options: Headers) -> None:
    """Print the columns' names."""
    names = enumerate((await options.open(ctx)).header)
    await ctx.stdout.print("".join(f"{name}\n" if options.just_names else f"{at:<3} {name}\n" for at, name in names))


async def _project(ctx: Context, options: Common, keep: bool) -> None:
    table = await options.open(ctx, 1)
    columns = selection(table.header, options.words[0])
    chosen = cells(columns if keep else others(table.header, columns))
    await stream(table, lambda rows: map(chosen, rows), [*chosen(table.header)])


@subcommand("select", "COLUMNS [FILE]")
async def select(ctx: Context, options: Common) -> None:
    """Keep these columns, in this order."""
    await _project(ctx, options, True)


@subcommand("drop", "COLUMNS [FILE]")
async def drop(ctx: Context, options: Common) -> None:
    """Remove these columns."""
    await _project(ctx, options, False)


def _renamed(header: Row, columns: list[int], names: str | None) -> Row:
    if names is None:
        return header
    if names.count(",") + 1 != len(columns):
        raise CommandError(f"{names.count(',') + 1} names for {len(columns)} columns; choose the columns with -s")
    new = dict(zip(columns, names.split(","), strict=True))
    return [new.get(index, name) for index, name in enumerate(header)]


@subcommand("rename", "NAMES [FILE]")
async def rename(ctx: Context, options: Selecting) -> None:
    """Rename columns."""
    table = await options.open(ctx, 1)
    table.headed = True
    await stream(table, iter, _renamed(table.header, selection(table.header, options.select), options.words[0]))


class Enum(Common):
    name: str = option("-c", "--column-name", metavar="NAME", default="index", help="call the column NAME")
    start: int = option("-S", "--start", metavar="N", default=0, help="count from N")


@subcommand("enum")
async def enum(ctx: Context, options: Enum) -> None:
    """Number the rows."""
    table, numbers = await options.open(ctx), counter(options.start)
    await stream(table, lambda rows: ([str(next(numbers)), *row] for row in rows), [options.name, *table.header])


class Map(Common):
    overwrite: bool = flag("-O", "--overwrite", help="replace columns that have the same name")


@subcommand("map", "'EXPRESSION as NAME, ...' [FILE]")
async def map_rows(ctx: Context, options: Map) -> None:
    """Add computed columns."""
    table = await options.open(ctx, 1)
    parser = Parser(options.words[0], table.header, ctx.budget.limits.nesting)
    header, targets = [*table.header], []
    for clause in parser.clauses():
        place = find_column(table.header, clause.name) if options.overwrite else None
        targets.append((len(header) if place is None else place, clause.value))
        header += [clause.name] * (place is None)

    def extended(row: Row) -> Row:
        new = row + [""] * (len(header) - len(row))
        for place, value in targets:
            new[place] = text(value(row))
        parser.index += 1
        return new

    await stream(table, lambda rows: map(extended, rows), header)


@subcommand("flatmap", "'EXPRESSION as NAME' [FILE]")
async def flatmap(ctx: Context, options: Common) -> None:
    """Add a computed column, with a row for each item of a list."""
    table = await options.open(ctx, 1)
    parser = Parser(options.words[0], table.header, ctx.budget.limits.nesting)
    clause, *more = parser.clauses()
    if more:
        raise CommandError("flatmap takes one expression")

    def spread(rows: list[Row]) -> Iterator[Row]:
        for row in rows:
            value = clause.value(row)
            parser.index += 1
            yield from ([*row, text(item)] for item in (value if type(value) is list else [value]) if item is not None)

    await stream(table, spread, [*table.header, clause.name])


class Renaming(Common):
    names: str | None = option("-r", "--rename", metavar="NAMES", help="rename the columns")


@subcommand("transform", "COLUMNS EXPRESSION [FILE]")
async def transform(ctx: Context, options: Renaming) -> None:
    """Replace columns with an expression, in which _ is the old cell."""
    table = await options.open(ctx, 2)
    columns = selection(table.header, options.words[0])
    parsers = [Parser(options.words[1], table.header, ctx.budget.limits.nesting, itemgetter(at)) for at in columns]
    changes = [(at, parser, parser.whole()) for at, parser in zip(columns, parsers, strict=True)]

    def changed(row: Row) -> Row:
        new = [*row]
        for at, parser, value in changes:
            new[at] = text(value(row))
            parser.index += 1
        return new

    await stream(table, lambda rows: map(changed, rows), _renamed(table.header, columns, options.names))


class Plural(Renaming):
    mark: str = option("-s", "--sep", "--separator", metavar="TEXT", default="|", help="between the items (|)")
    drop_empty: bool = flag("-D", "--drop-empty", help="leave out empty items")


@subcommand("explode", "COLUMN [FILE]")
async def explode(ctx: Context, options: Plural) -> None:
    """Make a row for each item in a cell."""
    table = await options.open(ctx, 1)
    at = column(table.header, options.words[0])

    def spread(rows: list[Row]) -> Iterator[Row]:
        for row in rows:
            items = row[at].split(options.mark)
            yield from ([*row[:at], item, *row[at + 1 :]] for item in items if item or not options.drop_empty)

    await stream(table, spread, _renamed(table.header, [at], options.names))


@subcommand("implode", "COLUMN [FILE]")
async def implode(ctx: Context, options: Plural) -> None:
    """Join neighbouring rows that differ only in one column."""
    table = await options.open(ctx, 1)
    at = column(table.header, options.words[0])
    rows = await table.rows()
    ctx.budget.reserve(len(rows) * len(options.mark))
    joined = (
        [*rest[:at], options.mark.join(row[at] for row in group if row[at] or not options.drop_empty), *rest[at:]]
        for rest, group in groupby(rows, cells(others(table.header, [at])))
    )
    await emit(table, joined, _renamed(table.header, [at], options.names))


@subcommand("transpose")
async def transpose(ctx: Context, options: Common) -> None:
    """Swap rows and columns."""
    table = await options.open(ctx)
    await write_rows(ctx, zip(*[table.header] * table.headed, *await table.rows(), strict=True))


class Lengths(Common):
    length: int | None = option("-l", "--length", metavar="N", parse=count, help="cut or pad rows to N fields")
    filler: str = option("--default", metavar="TEXT", default="", help="pad with TEXT")


@subcommand("fixlengths")
async def fixlengths(ctx: Context, options: Lengths) -> None:
    """Pad the rows to the length of the longest."""
    options.headless = True
    rows = await (await options.open(ctx, ragged=True)).rows()
    length = options.length or max(map(len, rows), default=0)
    ctx.budget.reserve(length * (16 + len(options.filler)))
    await write_rows(ctx, (row[:length] + [options.filler] * (length - len(row)) for row in rows))
