"""What xan's subcommands have in common: their declaration, input options and column selections."""

import re
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, get_type_hints

from pybash.commands import Arguments, Context, UsageError, flag, operands, option
from pybash.commands.data.reading import Row, Table, find_column, no_column, open_table, separator, write_rows
from pybash.commands.declaration import BodyType, Command
from pybash.pattern.glob import compile_glob

SUBCOMMANDS: dict[str, Command] = {}


def count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError(f"'{text}' is not a count")
    return int(text)


class Common(Arguments):
    help_spellings = ("-h",)
    delimiter: str | None = option("-d", "--delimiter", metavar="CHAR", parse=separator, help="by default found")
    headless: bool = flag("-n", "--no-headers", help="take the first row as data")
    output: str | None = option("-o", "--output", metavar="FILE", help="write to FILE")
    words: list[str] = operands("WORD")

    async def open(self, ctx: Context, before: int = 0, ragged: bool = False) -> Table:
        """The table whose name follows `before` other operands."""
        if len(self.words) - before not in (0, 1):
            raise UsageError("missing operand" if len(self.words) < before else f"extra operand '{self.words[-1]}'")
        return await open_table(ctx, [*self.words, "-"][before], self.delimiter, not self.headless, ragged)

    async def open_all(self, ctx: Context, paths: list[str]) -> list[Table]:
        return [await open_table(ctx, path, self.delimiter, not self.headless) for path in paths or ["-"]]


class Selecting(Common):
    select: str = option("-s", "--select", metavar="COLUMNS", default="*", help="use only these columns")


def subcommand(names: str, usage: str = "[FILE]") -> Callable[[BodyType], BodyType]:
    """The function's docstring is the summary."""

    def declare(body: BodyType) -> BodyType:
        arguments = get_type_hints(body)["options"]
        for name in names.split():
            synopsis = f"[OPTION]... {usage}"
            SUBCOMMANDS[name] = Command(f"xan {name}", body, arguments, body.__doc__ or "", synopsis, "", 1, "", False)
        return body

    return declare


def column(header: Row, name: str) -> int:
    index = find_column(header, name)
    if index is None and not (re.fullmatch("-?[0-9]{1,9}", name) and -len(header) <= int(name) < len(header)):
        raise no_column(header, name)
    return int(name) % len(header) if index is None else index


def selection(header: Row, text: str) -> list[int]:
    """Names, numbers from 0, ranges such as a:c and patterns such as vec_*. A leading ! chooses all the others."""
    chosen: list[int] = []
    for part in [text] if text in header else re.findall(r'(?:"[^"]*"|[^,])+', text.removeprefix("!")):
        name = part.strip().strip('"')
        if name in header or not re.search("[*:]|^[0-9]+-[0-9]+$", name):
            chosen.append(column(header, name))
        elif "*" in name:
            matches = [index for index, each in enumerate(header) if compile_glob(name).matches(each)]
            if header and not matches:
                raise no_column(header, name)
            chosen += matches
        else:
            first, _, last = name.partition(":" if ":" in name else "-")
            start, end = column(header, first or "0"), column(header, last or "-1")
            chosen += range(start, end + 1) if start <= end else range(start, end - 1, -1)
    if not chosen and header:
        raise UsageError("no column is named")
    return others(header, chosen) if text[:1] == "!" and text not in header else chosen


def others(header: Row, columns: list[int]) -> list[int]:
    return sorted(set(range(len(header))) - set(columns))


def cells(columns: list[int]) -> Callable[[Row], tuple[str, ...]]:
    return lambda row: tuple([row[index] for index in columns])


async def grouped(table: Table, columns: list[int]) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    key = cells(columns)
    async for rows in chunks(table.ctx, await table.rows()):
        for row in rows:
            groups.setdefault(key(row), []).append(row)
    return groups


async def chunks(ctx: Context, rows: list[Row]) -> AsyncIterator[list[Row]]:
    for start in range(0, len(rows), 4096):
        await ctx.budget.pause()
        yield rows[start : start + 4096]


async def emit(table: Table, rows: Iterable[Any], header: Row | None = None) -> None:
    """Print the header, if the input has one, and `rows`."""
    if table.headed and table.header:
        await write_rows(table.ctx, [table.header if header is None else header])
    await write_rows(table.ctx, rows)


async def stream(table: Table, change: Callable[[list[Row]], Iterable[Any]], header: Row | None = None) -> None:
    await emit(table, [], header)
    async for rows in table.batches():
        await write_rows(table.ctx, change(rows))
