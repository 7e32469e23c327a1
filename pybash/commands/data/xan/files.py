"""xan's subcommands that read or write several files."""

import re
from collections.abc import Iterator
from posixpath import basename, join, splitext

from pybash.commands import CommandError, Context, UsageError, either, flag, option
from pybash.commands.data.reading import Row, Table, csv_text, write_rows
from pybash.commands.data.xan.shared import Common, cells, column, count, emit, grouped, others, selection, subcommand
from pybash.text import encode


def same_columns(tables: list[Table]) -> list[Table]:
    for table in tables:
        if table.header and table.header != tables[0].header:
            raise CommandError(f"{table.name} and {tables[0].name} have different headers; xan cat -p unites them")
    return tables


class Cat(Common):
    pad: bool = flag("-p", "--pad", help="allow different columns, or different lengths")


@subcommand("cat", "[rows|columns] FILE...")
async def cat(ctx: Context, options: Cat) -> None:
    """Put files below or beside each other."""
    way = options.words.pop(0) if options.words[:1] in (["rows"], ["columns"], ["cols"]) else "rows"
    tables = await options.open_all(ctx, options.words)
    if way != "rows":
        parts = [(await table.rows(), [""] * len(table.header)) for table in tables]
        if not options.pad and len({len(rows) for rows, _ in parts}) > 1:
            raise CommandError("the files have different numbers of rows; -p pads them")
        numbers = range(max(len(rows) for rows, _ in parts))
        wide = ([cell for rows, blank in parts for cell in (rows[at] if at < len(rows) else blank)] for at in numbers)
        return await emit(tables[0], wide, [name for table in tables for name in table.header])
    names = [[(name, table.header[:at].count(name)) for at, name in enumerate(table.header)] for table in tables]
    united = list(dict.fromkeys(name for each in names for name in each))  # a repeated name is another column
    header = [name for name, _ in united] if options.pad else same_columns(tables)[0].header
    await emit(tables[0], [], header)
    for table, own in zip(tables, names, strict=True):
        places = [own.index(name) if name in own else None for name in united]
        async for rows in table.batches():
            padded = (["" if at is None else row[at] for at in places] for row in rows)
            await write_rows(ctx, rows if table.header == header else padded)


class Join(Common):
    kind: str = either(
        flag("--inner", value="inner", help="keep only the rows that match (the default)"),
        flag("--left", value="left", help="keep all rows of the first file"),
        flag("--right", value="right", help="keep all rows of the second file"),
        flag("--full", value="full", help="keep all rows of both"),
        flag("--semi", value="semi", help="print the first file's rows that match"),
        flag("--anti", value="anti", help="print the first file's rows that do not"),
        default="inner",
    )
    filler: str = option("-D", "--default", metavar="TEXT", default="", help="fill missing cells with TEXT")


@subcommand("join", "COLUMNS FILE [COLUMNS] FILE")
async def join_files(ctx: Context, options: Join) -> None:
    """Join two files. A key that has the same name in both is printed once; an empty key matches nothing."""
    words = options.words
    if len(words) not in (3, 4):
        raise UsageError("join takes COLUMNS FILE [COLUMNS] FILE")
    left, right = await options.open_all(ctx, [words[1], words[-1]])
    keys, right_keys = selection(left.header, words[0]), selection(right.header, words[2 if words[3:] else 0])
    if len(keys) != len(right_keys):
        raise CommandError("the two selections have different numbers of columns")
    shared = {a: b for a, b in zip(keys, right_keys, strict=True) if left.header[a] == right.header[b]}
    key_of, rest_of = cells(keys), cells(others(right.header, [*shared.values()]))
    groups, rows = await grouped(right, right_keys), await left.rows()

    def partners(row: Row) -> list[Row]:
        return groups.get(key, []) if any(key := key_of(row)) else []

    def joined() -> Iterator[Row]:
        blank = [[options.filler] * len(right.header)] * (options.kind in ("left", "full"))
        yield from ([*row, *rest_of(other)] for row in rows for other in partners(row) or blank)
        if options.kind in ("right", "full"):
            matched = set(filter(any, map(key_of, rows)))
            for other in (other for key, group in groups.items() if key not in matched for other in group):
                start = (other[shared[at]] if at in shared else options.filler for at in range(len(left.header)))
                yield [*start, *rest_of(other)]

    if options.kind in ("semi", "anti"):
        return await emit(left, (row for row in rows if bool(partners(row)) == (options.kind == "semi")))
    await emit(left, joined(), [*left.header, *rest_of(right.header)])


class Parts(Common):
    folder: str = option("-o", "-O", "--out-dir", metavar="DIR", default=".", help="write the files in DIR")


async def _write_parts(table: Table, folder: str, parts: dict[str, list[Row]]) -> None:
    await table.ctx.fs.makedirs(folder)
    for name, rows in parts.items():
        text = csv_text([table.header] * table.headed + rows)
        await table.ctx.fs.write_bytes(join(folder, name + ".csv"), encode(text))
        await table.ctx.budget.pause()


class Split(Parts):
    size: int = option("-S", "--size", metavar="N", parse=count, default=4096, help="put N rows in each file")
    chunks: int | None = option("-c", "--chunks", metavar="N", parse=count, help="make N files")


@subcommand("split")
async def split(ctx: Context, options: Split) -> None:
    """Split into files named like NAME_001.csv."""
    table = await options.open(ctx)
    rows, stem = await table.rows(), splitext(basename([*options.words, "part"][0]))[0]
    size = max(-(-len(rows) // options.chunks) if options.chunks else options.size, 1)
    parts = {f"{stem}_{start // size + 1:03}": rows[start : start + size] for start in range(0, len(rows), size)}
    await _write_parts(table, options.folder, parts)
    await ctx.stdout.print(f"Split into {len(parts)} parts\n")


@subcommand("partition", "COLUMN [FILE]")
async def partition(ctx: Context, options: Parts) -> None:
    """Write a file for each value in a column."""
    table = await options.open(ctx, 1)
    parts: dict[str, list[Row]] = {}
    for (value,), rows in (await grouped(table, [column(table.header, options.words[0])])).items():
        name = re.sub(r"[^\w-]", "_", value[:60]) or "empty"
        while name in parts:
            name += f"_{len(parts)}"
        parts[name] = rows
    await _write_parts(table, options.folder, parts)
    await ctx.stdout.print(f"Partitioned into {len(parts)} files by '{options.words[0]}'\n")
