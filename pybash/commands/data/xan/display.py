"""xan's subcommands that show a table, or convert it."""

from pybash.commands import CommandError, Context, UsageError, flag, option
from pybash.commands.data.grids import draw
from pybash.commands.data.reading import separator, write_rows
from pybash.commands.data.xan.shared import Common, Selecting, cells, count, selection, subcommand
from pybash.commands.text.widths import width


class Shown(Selecting):
    limit: int = option("-l", "-n", "--limit", metavar="N", parse=count, default=0, help="show only N rows")
    headless: bool = flag("--no-headers", help="take the first row as data")


async def _shown(ctx: Context, options: Shown) -> tuple[list[str], list[list[str]]]:
    table = await options.open(ctx)
    chosen, rows = cells(selection(table.header, options.select)), await table.rows()
    ctx.hold(len(rows) * len(table.header) * 200)
    return [*chosen(table.header)], [[*chosen(row)] for row in rows[: options.limit or None]]


@subcommand("view v")
async def view(ctx: Context, options: Shown) -> None:
    """Draw the table in a box."""
    header, rows = await _shown(ctx, options)
    for line in draw(header, rows, "box") if header else ():
        await ctx.stdout.print(line)


@subcommand("flatten f")
async def flatten(ctx: Context, options: Shown) -> None:
    """Show each row with a line for each cell."""
    header, rows = await _shown(ctx, options)
    size = max(map(width, header), default=0)
    for number, row in enumerate(rows):
        lines = (f"{name}{' ' * (size - width(name))} {cell}\n" for name, cell in zip(header, row, strict=True))
        await ctx.stdout.print("\n" * bool(number) + f"Row n°{number}\n{'─' * 80}\n" + "".join(lines))


class Format(Common):
    separator: str = option("-t", "--out-delimiter", metavar="CHAR", parse=separator, default=",", help="write CHAR")
    tabs: bool = flag("--tabs", help="write tabs")


@subcommand("fmt")
async def fmt(ctx: Context, options: Format) -> None:
    """Write the table again, with another delimiter."""
    table, mark = await options.open(ctx), "\t" if options.tabs else options.separator
    await write_rows(ctx, [table.header] * (table.headed and bool(table.header)), mark)
    async for rows in table.batches():
        await write_rows(ctx, rows, mark)


@subcommand("to", "json|jsonl|md [FILE]")
async def to(ctx: Context, options: Common) -> None:
    """Convert to JSON or Markdown."""
    from pybash.commands.data.yq.formats import read_records
    from pybash.commands.jq.writer import Style, to_json, writer

    table, format = await options.open(ctx, 1), options.words[0]
    if format == "json":
        await ctx.stdout.print(writer(Style("  "))(await read_records(table)) + "\n")
    elif format in ("jsonl", "ndjson"):
        await ctx.stdout.print("".join(to_json(record) + "\n" for record in await read_records(table)))
    elif format == "md":
        marks = str.maketrans({"\n": "<br>"} | {mark: "\\" + mark for mark in "\\|<[*`"})
        header, *rows = ([cell.translate(marks) for cell in row] for row in [table.header, *await table.rows()])
        for line in draw(header, rows, "markdown"):
            await ctx.stdout.print(line)
    else:
        raise UsageError(f"cannot convert to '{format}'; use json, jsonl or md")


class From(Common):
    format: str = option("-f", "--format", metavar="FORMAT", choices=("json", "jsonl", "ndjson"), help="the input's")


@subcommand("from")
async def from_json(ctx: Context, options: From) -> None:
    """Convert from JSON: an array, or a value on each line."""
    from pybash.commands.data.yq.formats import load, rows_of

    if len(options.words) > 1:
        raise UsageError(f"extra operand '{options.words[1]}'")
    _, values = await load(ctx, [*options.words, "-"][0], "json")
    items = values[0] if len(values) == 1 and type(values[0]) is list else values
    if len({type(item) for item in items}) > 1 or any(type(item) not in (dict, list) for item in items):
        raise CommandError("the JSON must hold only objects or only arrays")
    await write_rows(ctx, rows_of(items))
