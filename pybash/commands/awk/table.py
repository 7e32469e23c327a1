"""Splitting and converting a whole batch of records at once, for a program that only reads them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pybash.commands.awk.fields import has_plain_spaces
from pybash.commands.awk.values import number, numeric
from pybash.kernel.files import BLOCK

if TYPE_CHECKING:
    from pybash.commands.awk.machine import Machine

LAST = -1  # the position of `$NF`
WORTHWHILE = 1 << 14  # characters that take as long to split as a pattern takes to compile
_MOST_SCANNED = 24


class Column(NamedTuple):
    """Of `$position`: its text, or what `number` or `numeric` makes of it. A "count" is NF."""

    form: Literal["text", "number", "numeric", "count"]
    position: int


class Layout(NamedTuple):
    """A row has the texts of `positions` together, if there are any, and then each of `others`."""

    positions: tuple[int, ...]
    others: tuple[Column, ...]


class Table:
    def __init__(self, machine: "Machine", layout: Layout) -> None:
        self.machine, (self.positions, self.others) = machine, layout
        self._needs_count = any(column.form == "count" for column in self.others)
        self._needs_lines = any(column.position < 1 for column in self.others)
        self._misses = 0

    def of_block(self, block: str) -> tuple[Iterable[Any], int] | None:
        """The rows of whole lines, and how many. One search finds the fields, if every line has them all."""
        separators, positions = self.machine.field_separators, self.positions
        if not (separators and positions) or positions[-1] > _MOST_SCANNED or self._needs_count or self._misses > 2:
            return None
        in_runs = self.machine.record.separator is None
        if in_runs and not has_plain_spaces(block):
            return None
        text = "\n" + block[:-1]
        for other in separators[1:]:
            text = text.replace(other, separators[0])
        fields = _scanner(separators[0], in_runs, positions).findall(text)
        lines = block.split("\n")[:-1] if self._needs_lines else []
        if len(fields) != (len(lines) or block.count("\n")):
            self._misses += 1
            return None
        self._misses = 0
        return self._rows(lines, fields, []), len(fields)

    def of_records(self, records: list[str]) -> Iterable[Any]:
        fields: list[Any] = []
        splits = self._split(records, -1 if self._needs_count else max(self.positions, default=0))
        if self.positions:
            pick, padding = itemgetter(*[position - 1 for position in self.positions]), [""] * self.positions[-1]
            try:
                fields = list(map(pick, splits))
            except IndexError:
                fields = [pick(split + padding) for split in splits]
        return self._rows(records, fields, splits)

    def _is_simple(self, lines: list[str]) -> bool:
        """Whether `str.split` will do."""
        record, text = self.machine.record, "".join(lines)
        return len(text) < 2 * BLOCK and (has_plain_spaces(text) if record.separator is None else record.is_simple)

    def _split(self, lines: list[str], most: int) -> list[list[str]]:
        separator, splitter = self.machine.record.separator, self.machine.record.splitter
        if not most:
            return []
        if self._is_simple(lines):
            return [line.split(separator, most) if line else [] for line in lines]
        return [splitter(line) if line else [] for line in lines]

    def _last_fields(self, lines: list[str], splits: list[list[str]]) -> list[str]:
        """With no fields, `$NF` is `$0`."""
        if not self._needs_count and self._is_simple(lines):
            separator = self.machine.record.separator
            return [(line.rsplit(separator, 1) or (line,))[-1] for line in lines]
        splits = splits if self._needs_count else self._split(lines, -1)
        return [split[-1] if split else line for split, line in zip(splits, lines, strict=True)]

    def _rows(self, lines: list[str], fields: list[Any], splits: list[list[str]]) -> Iterable[Any]:
        columns: list[Iterable[Any]] = [fields] if self.positions else []
        texts = {0: lines}
        for form, position in self.others:
            if position == LAST and LAST not in texts:
                texts[LAST] = self._last_fields(lines, splits)
            elif position not in texts:
                pick = itemgetter(self.positions.index(position))
                texts[position] = list(map(pick, fields)) if len(self.positions) > 1 else fields
            if form == "count":
                columns.append(map(float, map(len, splits)))
            else:
                columns.append(texts[position] if form == "text" else _numbers(texts[position], form))
        return zip(*columns, strict=False) if len(columns) > 1 else columns[0] if columns else lines


def _numbers(texts: list[str], form: str) -> Iterable[float | None]:
    joined = "".join(texts)
    if joined.isascii() and not any(map(joined.__contains__, "_nN")):  # as in 1_0, inf and nan, which `float` takes
        try:
            return list(map(float, texts))
        except ValueError:
            pass
    return map(number if form == "number" else numeric, texts)


@lru_cache(maxsize=64)
def _scanner(separator: str, in_runs: bool, positions: tuple[int, ...]) -> re.Pattern[str]:
    """A set of all but one character is far the quickest, so the match of a short line runs on into the next."""
    mark = re.escape(separator)
    field, gap = f"[^{mark}]{{{int(in_runs)},256}}+", mark + "++" * in_runs
    earlier = [f"({field}){gap}" if place in positions else field + gap for place in range(1, positions[-1])]
    return re.compile(f"\n{' *+' * in_runs}{''.join(earlier)}([^{mark}\n]*+)")
