"""xan's subcommands that aggregate."""

from collections import Counter

from pybash.commands import CommandError, Context, flag, option
from pybash.commands.data.reading import Row, write_rows
from pybash.commands.data.xan.aggregates import AGGREGATES, aggregate
from pybash.commands.data.xan.expressions import Clause, Parser
from pybash.commands.data.xan.functions import sort_keys, text
from pybash.commands.data.xan.shared import Common, Selecting, column, count, grouped, others, selection, subcommand


def _clauses(ctx: Context, source: str, header: Row) -> list[Clause]:
    return Parser(source, header, ctx.budget.limits.nesting).clauses(aggregated=True)


async def _summary(ctx: Context, clauses: list[Clause], rows: list[Row]) -> Row:
    summary = []
    for clause in clauses:
        await ctx.budget.pause()
        summary.append(aggregate(clause, rows))
    return summary


@subcommand("agg", "'AGGREGATE as NAME, ...' [FILE]")
async def agg(ctx: Context, options: Common) -> None:
    """Aggregate all the rows."""
    table = await options.open(ctx, 1)
    clauses = _clauses(ctx, options.words[0], table.header)
    await write_rows(ctx, [[clause.name for clause in clauses], await _summary(ctx, clauses, await table.rows())])


@subcommand("groupby", "COLUMNS 'AGGREGATE as NAME, ...' [FILE]")
async def groupby(ctx: Context, options: Common) -> None:
    """Aggregate each group of rows."""
    table = await options.open(ctx, 2)
    columns, clauses = selection(table.header, options.words[0]), _clauses(ctx, options.words[1], table.header)
    rows = [[*key, *await _summary(ctx, clauses, group)] for key, group in (await grouped(table, columns)).items()]
    await write_rows(ctx, [[table.header[at] for at in columns] + [clause.name for clause in clauses], *rows])


class Pivot(Common):
    groups: str | None = option("-g", "--groupby", metavar="COLUMNS", help="by default all that are not used")


@subcommand("pivot", "COLUMN AGGREGATE [FILE]")
async def pivot(ctx: Context, options: Pivot) -> None:
    """Make a column of each value in a column."""
    table = await options.open(ctx, 2)
    parser = Parser(options.words[1], table.header, ctx.budget.limits.nesting)
    at, clauses = column(table.header, options.words[0]), parser.clauses(aggregated=True)
    if len(clauses) > 1:
        raise CommandError("pivot takes one aggregate")
    columns = selection(table.header, options.groups) if options.groups else others(table.header, [at, *parser.used])
    groups = await grouped(table, [*columns, at])
    names = list(dict.fromkeys(key[-1] for key in groups))
    await write_rows(ctx, [[table.header[index] for index in columns] + names])
    for key in dict.fromkeys(key[:-1] for key in groups):
        await write_rows(ctx, [[*key, *(aggregate(clauses[0], groups.get((*key, name), [])) for name in names)]])


class Frequency(Selecting):
    limit: int = option("-l", "--limit", metavar="N", parse=count, default=10, help="list N values (10); 0 for all")
    everything: bool = flag("-A", "--all", help="list all values")
    no_extra: bool = flag("-N", "--no-extra", help="leave out the rows for <empty> and <rest>")
    groups: str | None = option("-g", "--groupby", metavar="COLUMNS", help="count within each group")


@subcommand("frequency freq")
async def frequency(ctx: Context, options: Frequency) -> None:
    """Count each value."""
    table = await options.open(ctx)
    by = selection(table.header, options.groups) if options.groups else []
    groups, limit = await grouped(table, by), 0 if options.everything else options.limit
    await write_rows(ctx, [["field", *(table.header[at] for at in by), "value", "count"]])
    for at in (at for at in selection(table.header, options.select) if at not in by):
        for key, rows in groups.items():
            counts = Counter(row[at] for row in rows if row[at] or not options.no_extra)
            ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
            if 0 < limit < len(ranked):
                ranked[limit:] = [] if options.no_extra else [("<rest>", sum(times for _, times in ranked[limit:]))]
            await write_rows(ctx, ([table.header[at], *key, value or "<empty>", str(n)] for value, n in ranked))


@subcommand("stats")
async def stats(ctx: Context, options: Selecting) -> None:
    """Describe each column."""
    table = await options.open(ctx)
    rows = await table.rows()
    await write_rows(ctx, [["field", "type", "count", "min", "max", "mean"]])
    for at in selection(table.header, options.select):
        filled = [row[at] for row in rows if row[at].strip()]
        try:
            values = sort_keys(filled)
        except CommandError as error:
            await ctx.warn(f"{table.header[at]}: {error}")
            values = filled
        is_number = bool(values) and values is not filled
        figures = [text(AGGREGATES[name](values)) if is_number else "" for name in ("min", "max", "mean")]
        await write_rows(ctx, [[table.header[at], "Number" if is_number else "String", str(len(filled)), *figures]])
