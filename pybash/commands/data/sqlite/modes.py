"""The output modes of the sqlite3 shell."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from json.encoder import encode_basestring
from operator import length_hint
from typing import Any

from pybash.commands.data.grids import FRAMES, draw
from pybash.commands.data.sqlite.database import identifier
from pybash.pattern.watchdog import check
from pybash.text import decode

MODES = "ascii box column csv html insert json line list markdown quote table tabs".split()  # noqa: SIM905
_KEYWORD_LIST = """abort action add after all alter always analyze and as asc attach autoincrement before begin between
    by cascade case cast check collate column commit conflict constraint create cross current current_date current_time
    current_timestamp database default deferrable deferred delete desc detach distinct do drop each else end escape
    except exclude exclusive exists explain fail filter first following for foreign from full generated glob group
    groups having if ignore immediate in index indexed initially inner insert instead intersect into is isnull join key
    last left like limit match materialized natural no not nothing notnull null nulls of offset on or order others
    outer over partition plan pragma preceding primary query raise range recursive references regexp reindex release
    rename replace restrict returning right rollback row rows savepoint select set table temp temporary then ties to
    transaction trigger unbounded union unique update using vacuum values view virtual when where window with without"""
_KEYWORDS = frozenset(_KEYWORD_LIST.split())
_SEPARATORS = {"ascii": ("\x1f", "\x1e"), "csv": (",", "\r\n"), "list": ("|", "\n"), "quote": (",", "\n")}
_SEPARATORS["tabs"] = "\t", "\n"
_NEEDS_QUOTES = re.compile("[^!#-&(-~]").search
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "'": "&#39;"})


def _real(text: str) -> str:
    """SQLite always writes a decimal point."""
    digits, e, exponent = ("0" if text == "-0" else text).partition("e")
    return text if "." in text else text.replace("inf", "Inf") if "inf" in text else f"{digits}.0{e}{exponent}"


def literal(value: Any) -> str:
    if type(value) is str:
        return "'" + value.replace("'", "''") + "'"
    if type(value) is float:
        return _real(repr(value)).replace("Inf", "1e999")
    return "NULL" if value is None else f"X'{value.hex()}'" if type(value) is bytes else str(value)


def name_in_sql(name: str) -> str:
    """Quoted, as the keywords of SQLite have to be."""
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in _KEYWORDS
    return name if plain else identifier(name)


def _json(value: Any) -> str:
    if type(value) in (int, float):
        return literal(value)
    return "null" if value is None else encode_basestring(decode(value) if type(value) is bytes else value)


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    """A value can be huge, so a batch is measured as it grows."""
    batch, size = [], 0
    try:
        for row in rows:
            batch.append(row)
            size += sum(map(length_hint, row), 64)
            if size > 1 << 16:
                yield batch
                batch, size = [], 0
    except sqlite3.Error:
        yield batch
        raise
    yield batch


class Printer:
    mode, table, null = "list", "table", ""
    separator, newline = "|", "\n"
    separator_chosen = False
    headers: bool | None = None
    widths: tuple[int, ...] = ()

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        if mode in _SEPARATORS:
            self.separator, self.newline = _SEPARATORS[mode]
            self.separator_chosen = False

    def text(self, value: Any) -> str:
        kind = type(value)
        if kind is str or kind is int:
            return str(value)
        return _real(f"{value:.15g}") if kind is float else self.null if value is None else decode(value)

    def _csv(self, value: Any) -> str:
        text = self.text(value)
        if value is not None and (not text or self.separator in text or _NEEDS_QUOTES(text)):
            return '"' + text.replace('"', '""') + '"'
        return text

    def _column(self, values: tuple[Any, ...], show: Callable[[Any], str]) -> Iterable[str]:
        """`map(show, values)`, which takes no call in Python where they are of one type."""
        kinds, is_literal = set(map(type, values)), show in (literal, _json)
        if kinds == {str} and show is _json:
            return map(encode_basestring, values)
        if kinds == {str} and not is_literal:
            texts: Sequence[str] = values
        elif kinds == {int}:
            texts = [*map(repr, values)]
        elif kinds == {float}:
            digits = map(repr if is_literal else "%.15g".__mod__, values)
            texts = [text if "." in text else show(value) for text, value in zip(digits, values, strict=True)]
        else:
            return map(show, values)
        if show == self._csv and ("" in texts or self.separator in (whole := "".join(texts)) or _NEEDS_QUOTES(whole)):
            return map(show, values)
        return texts

    def _shown(self, rows: Iterable[Any], show: Callable[[Any], str]) -> Iterator[list[tuple[str, ...]]]:
        for batch in filter(None, _batches(rows)):
            yield [*zip(*[self._column(values, show) for values in zip(*batch, strict=True)], strict=True)]

    def render(self, names: list[str], rows: Iterable[Any], hold: Callable[[int], None]) -> Iterator[str]:
        """The text for one or more rows. The aligned modes keep them all, and charge that to `hold`."""
        mode = self.mode
        if mode in FRAMES:
            texts = []
            for row in rows:
                texts.append([*map(self.text, row)])
                hold(2 * len("".join(texts[-1])) + 250 * len(row))
            yield from draw(names, texts, mode, bool(self.headers), self.widths)
        elif mode == "json":
            layout, opening = "{" + ",".join(_json(name).replace("%", "%%") + ":%s" for name in names) + "}", "["
            for batch in self._shown(rows, _json):
                check(len(layout) * len(batch))
                yield opening + ",\n".join(map(layout.__mod__, batch))
                opening = ",\n"
            yield "]\n"
        elif mode == "line":
            size = max(5, *map(len, names))
            for number, row in enumerate(rows):
                pairs = zip(names, row, strict=True)
                yield "\n" * bool(number) + "".join(f"{name:>{size}} = {self.text(value)}\n" for name, value in pairs)
        elif mode == "html":
            if self.headers:
                yield self._html(names, "TH")
            yield from (self._html(row, "TD") for row in rows)
        elif mode == "insert":
            columns = f"({','.join(map(name_in_sql, names))})" if self.headers else ""
            start = f"INSERT INTO {name_in_sql(self.table)}{columns} VALUES("
            yield from (f"{start}{','.join(map(literal, row))});\n" for row in rows)
        else:
            show = self._csv if mode == "csv" else literal if mode == "quote" else self.text
            join, newline = self.separator.join, self.newline
            if self.headers:
                yield join(map(show, names)) + newline
            for batch in self._shown(rows, show):
                check(len(newline + self.separator + self.null) * len(names) * len(batch))
                yield newline.join(map(join, batch)) + newline

    def _html(self, row: Iterable[Any], tag: str) -> str:
        return (
            f"<TR>{''.join(f'<{tag}>{self.text(value).translate(_ENTITIES)}</{tag}>{chr(10)}' for value in row)}</TR>\n"
        )
