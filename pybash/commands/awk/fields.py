"""The current record, which is split into fields only when one is used, and joined again only when it is."""

import re
from collections.abc import Callable
from math import trunc

from pybash.commands.awk.values import Datum, FatalError, NumberTexts, Value, whole
from pybash.kernel.budget import OBJECT_SIZE
from pybash.pattern import Regex, tree, watchdog

Splitter = Callable[[str], list[str]]

_WORDS = re.compile(r"[^ \t\n]+").findall
_LONG = 1 << 16


def has_plain_spaces(text: str) -> bool:
    """Whether `str.split` would split only where awk does."""
    if not text.isascii() and re.search("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]", text):
        return False
    return not any(map(text.__contains__, "\r\v\f\x1c\x1d\x1e\x1f"))


def split_text(text: str, separator: str | Regex, compile_regex: Callable[[str], Regex]) -> list[str]:
    if len(text) > _LONG:
        watchdog.check(len(text) * (OBJECT_SIZE if separator == "" else 8))
    if separator == " ":
        return text.split() if text.isprintable() else _WORDS(text)
    if not text or separator == "":
        return list(text)
    if isinstance(separator, str) and len(separator) == 1:
        return text.split(separator)
    return (separator if isinstance(separator, Regex) else compile_regex(separator)).split(text)


def characters_of(separator: str | Regex) -> str:
    """Of a separator such as `,` or `[,;]`. There are none for other kinds, or with a newline."""
    if isinstance(separator, Regex):
        root = separator.root
        is_small = isinstance(root, tree.Chars) and root.alphabet <= tree.ASCII and root.alphabet.bit_count() <= 8
        separator = "".join(chr(code) for code in range(128) if root.alphabet >> code & 1) if is_small else ""
    return "" if "\n" in separator else separator


def by_widths(widths: str) -> Splitter:
    """For FIELDWIDTHS."""
    columns: list[slice] = []
    at = 0
    for word in widths.split():
        found = re.fullmatch(r"(?:([0-9]{1,9}):)?([0-9]{1,9}|\*)", word)
        if not found:
            raise FatalError(f"invalid FIELDWIDTHS value, for field {len(columns) + 1}, near `{word}'")
        start = at + int(found[1] or 0)
        at = 1 << 30 if found[2] == "*" else start + int(found[2])
        columns.append(slice(start, at))
    return lambda line: [line[column] for column in columns if column.start < len(line)]


class Record:
    """`fields` is None until it is needed, and then padded to the highest `$N` of the program.

    Once a field has been assigned, `edited` is that same list, `line` is None until it is needed, and `assigned` has
    the values that are not input.
    """

    __slots__ = (
        *("assigned", "earlier", "edited", "fields", "is_simple", "length", "line", "most", "number", "padding"),
        *("given", "ofs", "separator", "splitter", "texts", "whole"),
    )

    def __init__(self, texts: NumberTexts, highest: int, needs_all: bool) -> None:
        self.texts = texts
        self.line: str | None = ""
        self.fields: list[str] | None = None
        self.edited: list[str] | None = None
        self.assigned: dict[int, Value] = {}
        self.whole: tuple[float, Value] = -1, ""  # NR when `$0` was last assigned, and the value
        self.given = ""  # its text, which may have spaces that the input has not
        self.length = 0
        self.number = self.earlier = 0.0  # NR, and how much of that came from other files
        self.padding = [""] * max(highest, 1)
        self.most = -1 if needs_all else highest
        self.ofs = " "
        self.separator: str | None = None
        self.is_simple = False  # `str.split(separator)` will do for `splitter`
        self.splitter: Splitter = _WORDS

    def split(self) -> list[str]:
        line = self.line
        if self.is_simple and line and len(line) < _LONG and (self.separator or line is not self.given):
            fields = line.split(self.separator, self.most)
        else:
            fields = self.splitter(line) if line else []
        self.length = length = len(fields)
        if length < len(self.padding):
            fields += self.padding[length:]
        self.fields = fields
        return fields

    def count(self) -> float:
        if not self.fields:
            self.split()
        return float(self.length)

    def text(self) -> str:
        if self.line is None:
            fields = (self.fields or [])[: self.length]
            if self.length > 256 or len(self.ofs) > 256:
                watchdog.check(self.length * len(self.ofs) + sum(map(len, fields)))
            self.line = self.ofs.join(fields)
        return self.line

    def field(self, position: float) -> str:
        if position >= 1:
            fields = self.fields or self.split()
            return fields[trunc(position) - 1] if position < self.length + 1 else ""
        if position <= -1 or position != position:
            raise FatalError(f"attempt to access field {whole(position)}")
        return self.text()

    def value(self, position: float) -> Value:
        text = self.field(position)
        if position < 1:
            return self.whole[1] if self.whole[0] == self.number and self.whole[1] is text else Datum(text)
        if self.edited is self.fields and (value := self.assigned.get(whole(position))) is not None:
            return value
        return Datum(text)

    def set_record(self, value: Value) -> Value:
        self.line = self.given = value if value.__class__ is str else str(self.texts.text(value))
        self.fields, self.whole = None, (self.number, value)
        return value

    def set_field(self, position: float, value: Value) -> Value:
        if not position >= 1:
            self.field(position)
            return self.set_record(value)
        fields = self.fields or self.split()
        if self.edited is not fields:
            self.edited, self.assigned = fields, {}
        index = trunc(position) if position <= self.length else whole(position)
        if index > self.length:
            self.resize(index)
        fields[index - 1] = value if value.__class__ is str else str(self.texts.text(value))
        self.assigned[index], self.line = value, None
        return value

    def rebuild(self) -> None:
        """`$1 = $1`."""
        if not self.fields:
            self.split()
        self.length = self.length or 1
        self.line = None

    def resize(self, length: int) -> None:
        if length < 0:
            raise FatalError("NF set to negative value")
        if length > 256:
            watchdog.check(16 * max(length - self.length, 0))
        fields = self.fields or self.split()
        if self.edited is not fields:
            self.edited, self.assigned = fields, {}
        self.line, kept = None, min(length, self.length)
        fields[kept:] = [""] * (max(length, len(self.padding)) - kept)
        if length < self.length:
            self.assigned = {index: value for index, value in self.assigned.items() if index <= length}
        self.length = length
