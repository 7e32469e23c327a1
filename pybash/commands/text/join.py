"""join: join the lines of two sorted files on a common field."""

import re

from pybash.commands import CommandError, Context, Input, command, either, flag, operands, option
from pybash.commands.text.cursor import Cursor
from pybash.commands.text.options import LineOptions
from pybash.text import decode, encode

Row = list[bytes]
_BLANKS = re.compile(rb"[ \t\n]+")


def _field(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,18}", text):
        raise ValueError(f"invalid field number: ‘{text}’")
    return int(text) - 1


def _file(text: str) -> int:
    if text not in ("1", "2"):
        raise ValueError(f"invalid field number: ‘{text}’")
    return int(text) - 1


def _layout(text: str) -> list[tuple[int, int]]:
    """Pairs of a file, which is 0 for the join field, and a field."""
    layout = []
    for spec in re.split("[, \t]", text) if text != "auto" else ():
        if spec[:1] not in ("0", "1", "2"):
            raise ValueError(f"invalid file number in field spec: ‘{spec}’")
        if spec != "0" and spec[:2] not in ("1.", "2."):
            raise ValueError(f"invalid field specifier: ‘{spec}’")
        layout.append((0, 0) if spec == "0" else (int(spec[0]), _field(spec[2:])))
    return layout


def _separator(text: str) -> bytes:
    if text != "\\0" and len(encode(text)) > 1:
        raise ValueError(f"multi-character tab ‘{text}’")
    return b"\0" if text == "\\0" else encode(text) or b"\n"


class Options(LineOptions):
    also: list[int] = option("-a", metavar="FILENUM", parse=_file, help="also print unpaired lines of file 1 or 2")
    only: list[int] = option("-v", metavar="FILENUM", parse=_file, help="print only unpaired lines of file 1 or 2")
    empty: bytes = option("-e", metavar="STRING", default=b"", help="print STRING for missing fields")
    ignore_case: bool = flag("-i", "--ignore-case", help="treat upper and lower case alike")
    first: int | None = option("-1", metavar="FIELD", parse=_field, help="join on this field of FILE1")
    second: int | None = option("-2", metavar="FIELD", parse=_field, help="join on this field of FILE2")
    both: int = option("-j", metavar="FIELD", parse=_field, default=0, help="join on this field of both files")
    layouts: list[list[tuple[int, int]]] = option(
        "-o", metavar="FORMAT", parse=_layout, help="print these fields (FILENUM.FIELD, or 0 for the key), or auto"
    )
    separator: bytes | None = option("-t", metavar="CHAR", parse=_separator, help="fields are separated by CHAR")
    check: bool | None = either(
        flag("--check-order", help="stop at the first line that is out of order"),
        flag("--nocheck-order", value=False, help="do not check the order"),
    )
    header: bool = flag("--header", help="take the first lines as headers, and print them joined")
    files: list[str] = operands("FILE", least=2, most=2)

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """The fields of `-o` may be several words."""
        joined: list[str] = []
        for place, word in enumerate(words):
            if joined[-2:-1] == ["-o"] and re.fullmatch(r"[12]\.[0-9]+|0", word) and place < len(words) - 2:
                joined[-1] += "," + word
            else:
                joined.append(word)
        return joined


class Side:
    """One of the files. `row` is its current line's fields, or None at the end."""

    def __init__(self, join: "Join", source: Input, field: int | None) -> None:
        self.join, self.options = join, join.options
        self.cursor = Cursor(source, join.options.end)
        self.field = join.options.both if field is None else field
        self.row: Row | None = None
        self.key = b""
        self.number = 0
        self.width: int | None = None  # with -o auto
        self.disordered = False

    async def advance(self) -> None:
        cursor, options = self.cursor, self.options
        if cursor.index >= len(cursor.lines):
            await self.join.flush()
            if not await cursor.fill():
                self.row = None
                return
        line, previous = cursor.lines[cursor.index], self.key
        cursor.index += 1
        self.number += 1
        if options.separator:
            row = line.split(options.separator) if line else []
        else:
            row = _BLANKS.split(line.lstrip(b" \t\n")) if line.strip(b" \t\n") else []
        key = row[self.field] if self.field < len(row) else b""
        self.row, self.key = row, key.upper() if options.ignore_case else key
        if (
            self.key < previous
            and not self.disordered
            and (self.join.unpaired if options.check is None else options.check)
        ):
            await self.join.flush()
            message = f"{cursor.name}:{self.number}: is not sorted: {decode(line)}"
            if options.check:
                raise CommandError(message)
            self.disordered = True
            await self.join.ctx.warn(message)

    async def take_group(self) -> list[Row]:
        key, rows = self.key, []
        while self.row is not None and self.key == key:
            rows.append(self.row)
            if not len(rows) % 1024:
                self.join.ctx.budget.reserve(len(rows) * 256)
            await self.advance()
        return rows

    def others(self, row: Row) -> Row:
        if self.width is not None:
            row = (row + [b""] * self.width)[: self.width]
        return row[: self.field] + row[self.field + 1 :]


class Join:
    def __init__(self, ctx: Context, options: Options, first: Input, second: Input) -> None:
        self.ctx, self.options = ctx, options
        self.left, self.right = Side(self, first, options.first), Side(self, second, options.second)
        self.layout = [pair for layout in options.layouts for pair in layout]
        self.output: list[bytes] = []
        self.unpaired = False

    async def flush(self) -> None:
        lines, self.output = self.output, []
        await self.ctx.stdout.write_lines(lines, self.options.end)

    def emit(self, one: Row | None, two: Row | None) -> None:
        key_row, key_field = (two or [], self.right.field) if one is None else (one, self.left.field)
        rows = [key_row[key_field : key_field + 1] or [b""], one or [], two or []]
        if self.layout:
            fields = [rows[file][field] if field < len(rows[file]) else b"" for file, field in self.layout]
        else:
            fields = rows[0] + self.left.others(rows[1]) + self.right.others(rows[2])
        if self.options.empty:
            fields = [field or self.options.empty for field in fields]
        self.output.append((self.options.separator or b" ").join(fields))

    async def run(self) -> None:
        left, right, options = self.left, self.right, self.options
        for side in left, right:
            await side.advance()
            side.width = len(side.row or ()) if options.layouts else None
        if options.header and (left.row is not None or right.row is not None):
            self.emit(left.row, right.row)
            for side in left, right:
                side.key = b""
                await side.advance()
        shown = options.also + options.only
        while left.row is not None or right.row is not None:
            both = left.row is not None and right.row is not None
            if both and left.key == right.key:
                ones, twos = await left.take_group(), await right.take_group()
                for one in () if options.only else ones:
                    for two in twos:
                        self.emit(one, two)
                    if len(self.output) > 4096:
                        await self.flush()
                continue
            side = left if right.row is None or (both and left.key < right.key) else right
            if (side is right) in shown:
                self.emit(*((side.row, None) if side is left else (None, side.row)))
            await side.advance()
            self.unpaired = self.unpaired or both
        await self.flush()
        if left.disordered or right.disordered:
            raise CommandError("input is not in sorted order")


@command("join", usage="[OPTION]... FILE1 FILE2")
async def join(ctx: Context, options: Options) -> None:
    if options.files == ["-", "-"]:
        raise CommandError("both files cannot be standard input")
    await Join(ctx, options, await ctx.open(options.files[0]), await ctx.open(options.files[1])).run()
