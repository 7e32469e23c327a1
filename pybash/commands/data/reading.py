"""Reading text and CSV files as people save them: with a BOM, any line ends, blank rows, a title or semicolons."""

import csv
import io
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from itertools import filterfalse, islice

from pybash.commands import CommandError, Context, Input
from pybash.kernel.budget import OBJECT_SIZE

Row = list[str]
Shape = tuple[str, int]  # a likely delimiter, and the number of columns or 0
NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9][0-9.]*+,[0-9]++")
_FORMATTED = re.compile(
    r"-?(?:[$€£] ?[0-9][0-9.,]*+|[0-9]{1,3}(?:,[0-9]{3})++(?:\.[0-9]++)?)|−[0-9.,]++|\([0-9.,]++\)|[0-9][0-9.,]*+-"
)
_TOTAL = re.compile(r"(?i)(?:grand )?totals?:?")
_SAMPLE_ROWS = 30


def _name(source: Input) -> str:
    return "standard input" if source.name == "-" else source.name


def _text(data: bytes, source: Input, encoding: str) -> str:
    try:
        if b"\0" not in data:
            return data.decode(encoding)
    except UnicodeDecodeError:
        pass
    raise CommandError(f"{_name(source)}: not UTF-8 text; convert its encoding with iconv -f UTF-16 or -f CP1252")


async def read_text(ctx: Context, path: str, growth: int = 4) -> str:
    """A whole file, with LF line ends. `growth` is how many times its size it will take once parsed."""
    source = await ctx.open(path)
    data = await source.read()
    ctx.release(source.file)
    ctx.hold(len(data) * growth)
    return _text(data, source, "utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def separator(text: str) -> str:
    """The value of a delimiter option."""
    text = "\t" if text in ("\\t", "tab") else text
    if len(text) != 1 or text in '"\r\n':
        raise ValueError(f"the delimiter must be one character, not '{text}'")
    return text


def _filled(row: Row) -> bool:
    return bool("".join(row).strip())


def _sample(text: str, delimiter: str) -> list[Row]:
    rows = csv.reader(io.StringIO(text[: 1 << 16], newline=""), delimiter=delimiter)
    return list(islice(filter(_filled, rows), _SAMPLE_ROWS))


def _find_delimiter(text: str, expected: Shape | None) -> str:
    """The one that splits most rows into the same number of fields, unless the `expected` one fits them all."""
    if expected:
        widths = set(map(len, _sample(text, expected[0])))
        if len(widths) == 1 and (widths == {expected[1]} if expected[1] else widths != {1}):
            return expected[0]
    first = text.lstrip().partition("\n")[0]
    candidates = [mark for mark in ",\t;" if mark in text] + ["|"] * ("|" in first or text[:1000].count("|") > 50)

    def score(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in _sample(text, delimiter) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    if len(candidates) > 1:
        return max(candidates, key=score)
    return "," if not candidates or (candidates == ["|"] and "|" not in first) else candidates[0]


def _title_rows(rows: list[Row]) -> int:
    """How many rows of one cell stand above what is plainly a header of three or more names."""
    for count, row in enumerate(rows[:10]):
        if _filled(row[1:]):
            is_header = len(row) > 2 and all(cell and not NUMBER.fullmatch(cell) for cell in row)
            return count if is_header and len(rows) > count + 1 else 0
    return 0


def _odd_number(column: Sequence[str]) -> str:
    """A cell that is meant as a number, by its looks or because most of the others are, and is not one."""
    texts = [*filter(str.strip, filterfalse(NUMBER.fullmatch, column))]
    is_numeric = len(texts) * 2 < len(column) - column.count("")
    odd = (
        (text for text in texts if not NUMBER.fullmatch(text.strip()))
        if is_numeric
        else filter(_FORMATTED.fullmatch, texts)
    )
    return next(odd, "")


class Table:
    """A CSV file being read. Without `headed`, `header` numbers the columns from 0."""

    def __init__(
        self,
        ctx: Context,
        source: Input,
        delimiter: str | None,
        headed: bool,
        ragged: bool,
        expected: Shape | None = None,
    ) -> None:
        self.ctx, self.name, self.headed = ctx, _name(source), headed
        self.header: Row = []
        self._source, self.delimiter, self._ragged = source, delimiter, ragged
        self._guessed, self._spaced, self._expected = delimiter is None, False, expected
        self._parsed = self._parse()
        self._first: list[Row] = []
        self._count, self._warned = 0, False

    async def _texts(self) -> AsyncIterator[str]:
        blocks = self._source.line_blocks()
        start = b""
        async for block in blocks:
            start += block
            if start.count(b"\n") > _SAMPLE_ROWS or len(start) > 1 << 16:
                break
        text = _text(start, self._source, "utf-8-sig")
        if hint := re.match(r'"?sep=([^"\r\n])"?\r?\n', text):  # Excel's
            self.delimiter, text = self.delimiter or hint[1], text[hint.end() :]
        delimiter = self.delimiter = self.delimiter or _find_delimiter(text, self._expected)
        first = text.lstrip().partition("\n")[0]
        self._spaced = delimiter != " " and first.count(delimiter) == first.count(delimiter + " ") > 0
        yield text
        async for block in blocks:
            yield _text(block, self._source, "utf-8")
        yield ""

    async def _parse(self) -> AsyncIterator[list[Row]]:
        lines: list[str] = []
        lines_before = retry_at = 0
        async for text in self._texts():
            delimiter = self.delimiter or ","
            self.ctx.budget.reserve(len(text) * 4 + (text.count(delimiter) + len(lines)) * OBJECT_SIZE)
            lines += io.StringIO(text.replace("\r\n", "\n"), newline="")
            if text and len(lines) < retry_at:
                continue
            reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=self._spaced)
            rows, done = list[Row](), 0
            host_limit = csv.field_size_limit(min(self.ctx.budget.limits.memory // 8, 1 << 30))
            try:
                for row in reader:
                    done = reader.line_num
                    if row and (row[0].strip() or _filled(row) or (row == [""] and (rows or lines_before))):
                        rows.append(row)
            except csv.Error as error:
                unclosed = "end of data" in str(error)  # a quoted field may go on in the next block
                if not (unclosed and text):
                    problem = "a quote is never closed" if unclosed else error
                    raise CommandError(f"{self.name}: line {lines_before + done + 1}: {problem}") from None
            finally:
                csv.field_size_limit(host_limit)
            lines, lines_before = lines[done:], lines_before + done
            retry_at = 2 * len(lines)
            if rows:
                yield rows

    async def start(self) -> "Table":
        rows = await anext(self._parsed, list[Row]())
        if rows and self.headed and not self._ragged:
            del rows[: _title_rows(rows)]
            while not any("".join(row[len(rows[0]) - 1 :]) for row in rows):  # a separator at the end of each line
                rows[0].pop()
        if rows:
            self.header = [name.strip() for name in rows.pop(0)] if self.headed else [*map(str, range(len(rows[0])))]
        self._first = rows
        return self

    def _checked(self, rows: list[Row]) -> list[Row]:
        width = len(self.header)
        if set(map(len, rows)) - {width}:
            rows = list(filter(_filled, rows))  # a line of just "" is a cell only where there is one column
            for number, row in enumerate(() if self._ragged else rows, self._count + 1):
                if len(row) < width or _filled(row[width:]):
                    raise CommandError(
                        f"{self.name}: row {number} ('{row[0][:30]}') has {len(row)} fields, but the header "
                        f"('{self.header[0][:30]}') has {width}; check the delimiter, remove any title or footer, "
                        "or pad the rows with xan fixlengths"
                    )
                del row[width:]
        self._count += len(rows)
        return rows

    async def batches(self) -> AsyncIterator[list[Row]]:
        rows = self._first
        yield self._checked(rows)
        async for rows in self._parsed:
            yield self._checked(rows)
        if self._count > 1 and rows and _TOTAL.fullmatch(rows[-1][0]):
            await self.ctx.warn(f"{self.name}: the last row, '{rows[-1][0]}', looks like a total, but is read as data")

    async def rows(self) -> list[Row]:
        """All of them, held until the command ends."""
        rows: list[Row] = []
        async for batch in self.batches():
            self.ctx.hold(sum(len(row) * OBJECT_SIZE + len("".join(row)) + OBJECT_SIZE for row in batch))
            rows += batch
        return rows

    async def check_numbers(self, rows: list[Row]) -> None:
        """For callers that hand cells to a language in which 1,5 or $1 would pass for text, or for another number."""
        if self._guessed and self.delimiter != ",":
            for row in rows:
                for cell in row:
                    if "," in cell and _DECIMAL_COMMA.fullmatch(cell):
                        raise CommandError(
                            f"{self.name}: '{cell}' looks like a number with a decimal comma; "
                            "write it with a point, or name the separator to keep it as text"
                        )
        if (
            self._guessed
            and not self._warned
            and (cell := next(filter(None, map(_odd_number, zip(*rows, strict=False))), ""))
        ):
            self._warned = True
            await self.ctx.warn(f"{self.name}: '{cell[:40]}' is not a plain number, so it is read as text")


async def open_table(
    ctx: Context,
    path: str,
    delimiter: str | None = None,
    headed: bool = True,
    ragged: bool = False,
    expected: Shape | None = None,
) -> Table:
    return await Table(ctx, await ctx.open(path), delimiter, headed, ragged, expected).start()


def find_column(header: Row, name: str) -> int | None:
    """By its name, or else by the only name that differs from it just in case."""
    if name in header:
        return header.index(name)
    alike = [index for index, each in enumerate(header) if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def no_column(header: Row, name: str) -> CommandError:
    return CommandError(f"no column '{name}'; the header has: {', '.join(header[:20])}")


def to_number(text: str) -> int | float:
    text = text.strip()
    if text.isdigit() and text.isascii() and len(text) < 19:
        return int(text)
    if not NUMBER.fullmatch(text):
        raise CommandError(f"'{text[:40]}' is not a number; write it with a decimal point, and no unit or grouping")
    return int(text) if len(text) < 40 and text[1:].isdigit() and text[0] != "." else float(text)


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


async def write_rows(ctx: Context, rows: Iterable[Sequence[str]], delimiter: str = ",") -> None:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len("".join(row)) + len(row) + 1
        if size > 1 << 16:
            await ctx.stdout.print(csv_text(batch, delimiter))
            batch, size = [], 0
    await ctx.stdout.print(csv_text(batch, delimiter))
