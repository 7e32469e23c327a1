"""YAML's scalars, and documents that have nothing but one-line scalars in blocks.

Most files are such, and ruamel.yaml takes thirty times as long over them. It reads the others, and finds the errors.
"""

import re
from typing import Any

from pybash.commands import Context
from pybash.commands.data.reading import NUMBER
from pybash.commands.jq.values import Literal, Value, parse_number
from pybash.kernel.budget import OBJECT_SIZE

_WORDS: dict[str, Value] = {"": None, "~": None, ".NaN": float("nan")}
for _word, _value in ("null", None), ("true", True), ("false", False), (".nan", float("nan")):
    _WORDS |= dict.fromkeys((_word, _word.title(), _word.upper()), _value)
_WORDS |= {sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")}
_ODDLY_SPELLED = re.compile("0x[0-9a-fA-F]{1,64}|0o[0-7]{1,64}|0[0-9]{1,64}")
_QUOTED = r""""[ !#-\[\]-~]*+"|'[ -&(-~]*+'"""
_ITEM = rf"-?\w[\w./-]*+|{_QUOTED}"
_LINE = re.compile(
    r"( *+)((?:-(?: ++|$))*+)(?:([A-Za-z_][\w./-]{0,200}+):(?: ++|$))?"
    rf"""((?:[\w/$(~+]|[-.]\w)(?:[!-9;-~\w]++|:(?=[!-~])| ++(?=[!"$-9;-~\w]))*+|{_QUOTED}|\{{\}}"""
    rf"|\[ *+(?:(?:{_ITEM})(?:, *+(?:{_ITEM}))*+ *+)?\])? *+(?:(?<![^ ])#[ -~\w]*+)?"
)
_ITEMS = re.compile(_ITEM)


class _Digits(str):
    """A number as JSON has it. YAML prints its `spelling`, such as 0755."""

    spelling: str


def plain_scalar(text: str) -> Value:
    if text in _WORDS:
        return _WORDS[text]
    if text[0].isalpha():
        return text
    if _ODDLY_SPELLED.fullmatch(text):
        digits = _Digits(int(text, 0 if text[1] in "xo" else 10))
        number = Literal(digits)
        number.text, digits.spelling = digits, text
        return number
    return parse_number(text.removeprefix("+")) if NUMBER.fullmatch(text) else text


def _inline(text: str) -> Value:
    if text[0] == "[":
        return list(map(_inline, _ITEMS.findall(text)))
    return text[1:-1] if text[0] in "\"'" else {} if text == "{}" else plain_scalar(text)


class _IrregularError(Exception):
    pass


class _Tree:
    def __init__(self, deepest: int) -> None:
        self.documents: list[Value] = [None]
        self.deepest = deepest
        self.open: list[tuple[int, Any]] = [(-1, self.documents)]  # collections, and their columns
        self.vacancy: str | int | None = -1  # where the last of them waits for a value

    def enter(self, column: int, kind: type) -> Any:
        """The list or mapping that has an entry at this column."""
        last, collection = self.open[-1]
        if self.vacancy is not None and (column > last or (column == last and kind is list and self.vacancy != -1)):
            collection[self.vacancy] = collection = kind()
            self.open.append((column, collection))
            if len(self.open) > self.deepest:
                raise _IrregularError
            return collection
        while last > column or (last == column and type(collection) is list and kind is dict):
            self.open.pop()
            last, collection = self.open[-1]
        if last != column or type(collection) is not kind:
            raise _IrregularError
        return collection

    def add(self, indent: str, dashes: str, key: str | None, value: str | None) -> None:
        collection, column = None, len(indent)
        for character in dashes:
            if character == "-":
                collection = self.enter(column, list)
                collection.append(None)
                self.vacancy = -1
            column += 1
        if key:
            collection = self.enter(column, dict)
            if key in collection or key in _WORDS:
                raise _IrregularError
            collection[key], self.vacancy = None, key
        if value:
            if collection is None:
                raise _IrregularError
            collection[self.vacancy], self.vacancy = _inline(value), None


async def load_plain(ctx: Context, text: str) -> list[Value] | None:
    """None for a text that has anything else."""
    size = len(text) + 3 * OBJECT_SIZE * (text.count("\n") + text.count(",") + text.count("- "))
    ctx.budget.reserve(size)
    documents: list[Value] = []
    for document in text.removeprefix("---\n").split("\n---\n"):
        tree = _Tree(ctx.budget.limits.nesting)
        for number, found in enumerate(map(_LINE.fullmatch, document.split("\n"))):
            if found is None:
                return None
            try:
                tree.add(*found.groups())
            except _IrregularError:
                return None
            if not number % 1024:
                await ctx.budget.pause()
        if tree.documents == [None]:
            return None
        documents += tree.documents
    ctx.hold(size)
    return documents
