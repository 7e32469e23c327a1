"""csv: select, count, filter and sort the rows of a CSV file."""

import operator

from pybash.commands import Arguments, Context, UsageError, command, flag, operands, option
from pybash.commands.data.reading import Row, find_column, no_column, open_table, separator, write_rows
from pybash.commands.data.xan.functions import compare, sort_keys

_OPERANDS = {"select": 1, "count": 0, "headers": 0, "filter": 3, "sort": 1}
_TESTS = {"=": "eq", "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_USAGE = "[OPTION]... {select COLUMNS | count | headers | filter COLUMN OPERATOR VALUE | sort COLUMN} [FILE]"


class Options(Arguments):
    dash_operands = True
    delimiter: str | None = option("-d", metavar="CHAR", parse=separator, help="by default found from the file")
    headless: bool = flag("--no-header", help="take the first row as data")
    reverse: bool = flag("-r", "--reverse", help="sort in descending order")
    words: list[str] = operands("WORD", least=1)


def _column(header: Row, name: str, headless: bool) -> int:
    index = None if headless else find_column(header, name)
    if index is None and name not in map(str, range(1, len(header) + 1)):
        raise no_column(header, name)
    return int(name) - 1 if index is None else index


@command("csv", usage=_USAGE, notes="A column is a name, or a number from 1. Operators: = != < <= > >= contains.")
async def csv(ctx: Context, options: Options) -> None:
    action, *words = options.words
    if action not in _OPERANDS or len(words) - _OPERANDS[action] not in (0, 1):
        raise UsageError(f"usage: csv {_USAGE}")
    table = await open_table(ctx, [*words, "-"][_OPERANDS[action]], options.delimiter, not options.headless)
    if action == "headers":
        return await ctx.stdout.print("".join(f"{at}: {name}\n" for at, name in enumerate(table.header, 1)))
    if action == "count":
        return await ctx.stdout.print(f"{sum([len(rows) async for rows in table.batches()])}\n")
    names = words[0].split(",") if action == "select" else words[:1]
    columns = [_column(table.header, name, options.headless) for name in names]
    rows, header, column = await table.rows(), [table.header] * table.headed, columns[0]
    if action == "select":
        return await write_rows(ctx, ([row[at] for at in columns] for row in header + rows), options.delimiter or ",")
    if action == "sort":
        keys = sort_keys([row[column] for row in rows])
        rows = [rows[at] for at in sorted(range(len(rows)), key=keys.__getitem__, reverse=options.reverse)]
    elif words[1] == "contains":
        rows = [row for row in rows if words[2] in row[column]]
    elif (name := _TESTS.get(words[1], words[1])) in _TESTS.values():
        test = getattr(operator, name)
        value = words[2] if name in ("eq", "ne") else sort_keys(words[2:3])[0]
        rows = [row for row in rows if compare(test, row[column], value)]
    else:
        raise UsageError(f"unknown operator '{words[1]}'")
    await write_rows(ctx, header + rows, options.delimiter or ",")
