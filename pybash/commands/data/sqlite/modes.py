"""The output modes of the sqlite3 shell."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pybash.commands.data.grids import FRAMES, draw
from pybash.commands.data.sqlite.database import identifier
from pybash.text import decode

MODES = (
    "ascii",
    "box",
    "column",
    "csv",
    "html",
    "insert",
    "json",
    "line",
    "list",
    "markdown",
    "quote",
    "table",
    "tabs",
)
_SEPARATORS = {"ascii": ("\x1f", "\x1e"), "csv": (",", "\r\n"), "list": ("|", "\n"), "quote": (",", "\n")}
_SEPARATORS["tabs"] = "\t", "\n"
_NEEDS_QUOTES = re.compile("[^!#-&(-~]").search
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "'": "&#39;"})


def _real(text: str) -> str:
    """SQLite always writes a decimal point."""
    digits, e, exponent = text.partition("e")
    return text if "." in text else text.replace("inf", "Inf") if "inf" in text else f"{digits}.0{e}{exponent}"


def literal(value: Any) -> str:
    if type(value) is str:
        return "'" + value.replace("'", "''") + "'"
    if type(value) is float:
        return _real(repr(value)).replace("Inf", "1e999")
    return "NULL" if value is None else f"X'{value.hex()}'" if type(value) is bytes else str(value)


def name_in_sql(name: str) -> str:
    """Quoted, unless SQLite would take it as it is."""
    keywords = "add all and as by case check default end from group in index is key limit not null on or order select"
    keywords += " set table to transaction union unique update values when where references primary join like exists"
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in keywords.split()
    return name if plain else identifier(name)


def _json(value: Any) -> str:
    if type(value) in (int, float):
        return literal(value)
    return json.dumps(decode(value) if type(value) is bytes else value, ensure_ascii=False)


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
            keys, opening = [_json(name) + ":" for name in names], "[{"
            for row in rows:
                yield opening + ",".join(map(str.__add__, keys, map(_json, row))) + "}"
                opening = ",\n{"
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
            for row in rows:
                yield join(map(show, row)) + newline

    def _html(self, row: Iterable[Any], tag: str) -> str:
        return (
            f"<TR>{''.join(f'<{tag}>{self.text(value).translate(_ENTITIES)}</{tag}>{chr(10)}' for value in row)}</TR>\n"
        )
