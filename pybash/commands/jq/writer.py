"""Values as JSON text, and as they appear in messages."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby, pairwise, repeat
from json.encoder import encode_basestring, encode_basestring_ascii
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from pybash.commands.jq.values import TYPE_NAMES, JqError, Literal, Value
from pybash.pattern.watchdog import check

# For null, false, true, numbers, strings, arrays, objects and keys.
COLORS = ("0;90", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39", "1;34")
_BATCH = 512  # few enough records to stay in the processor's cache
_FEW = 16

Part = str | list[str]
"""Of the text of many values: the same for all, or one for each."""


class Style(NamedTuple):
    indent: str | None = None  # None puts everything on one line
    sort_keys: bool = False
    ascii: bool = False
    colors: Sequence[str] = ()


def number_text(number: float) -> str:
    if -1e15 < number < 1e15 and number:
        return repr(number).removesuffix(".0")
    if not number or not math.isfinite(number):
        return (
            "null"
            if number != number
            else repr(math.copysign(number and 1.7976931348623157e308, number)).removesuffix(".0")
        )
    mantissa, _, exponent = repr(number).partition("e")
    decimals = len(mantissa.partition(".")[2])
    if exponent and int(exponent) - decimals <= 15:
        return mantissa.replace(".", "") + "0" * (int(exponent) - decimals)
    return repr(number).removesuffix(".0")


class _Writer:
    def __init__(self, style: Style) -> None:
        def paint(color: int, text: str) -> str:
            return f"\33[{style.colors[color]}m{text}\33[0m" if style.colors else text

        def painted(color: int, show: Callable[[Value], str]) -> Callable[[Value], str]:
            return (lambda value: paint(color, show(value))) if style.colors else show

        quote = encode_basestring_ascii if style.ascii else encode_basestring
        self.scalars: dict[type, Callable[[Value], str]] = {
            type(None): {None: paint(0, "null")}.__getitem__,
            bool: (paint(1, "false"), paint(2, "true")).__getitem__,
            int: painted(3, repr),
            float: painted(3, number_text),
            Literal: painted(3, attrgetter("text")),
            str: painted(4, quote),
        }
        self.style, self.indent, self.quote_key = style, style.indent or "", painted(7, quote)
        self.margin = "" if style.indent is None else "\n"
        self.list_marks = [paint(5, mark) for mark in ("[", ",", "]", "[]")]
        self.dict_marks = [paint(6, mark) for mark in ("{", ",", "}", "{}", ":")]
        self.known_layout = lru_cache(maxsize=256)(self._layout)  # records tend to have the same keys

    def _layout(self, margin: str, keys: tuple[str, ...]) -> str:
        """An object with `%s` for each value."""
        opening, comma, closing, empty, colon = self.dict_marks
        gap = " " * (self.style.indent is not None)
        members = (f"{margin}{self.indent}{self.quote_key(key).replace('%', '%%')}{colon}{gap}%s" for key in keys)
        return f"{opening}{comma.join(members)}{margin}{closing}" if keys else empty

    def _container(self, value: Value, margin: str) -> str:
        inner = margin + self.indent
        if type(value) is list:
            opening, comma, closing, empty = self.list_marks
            return (
                f"{opening}{inner}{(comma + inner).join(self._texts(value, inner))}{margin}{closing}"
                if value
                else empty
            )
        if self.style.sort_keys:
            value = dict(sorted(value.items()))
        layout = (self.known_layout if len(value) < 64 else self._layout)(margin, tuple(value))
        return layout % tuple(self._texts(value.values(), inner))

    def _texts(self, values: Collection[Value], margin: str) -> list[str]:
        if len(values) > _BATCH:
            items, texts = list(values), list[str]()
            for start in range(0, len(items), _BATCH):
                texts += self._texts(items[start : start + _BATCH], margin)
                check(sum(map(len, texts[start:])))
            return texts
        if len(values) >= _FEW and (parts := self._by_columns(list(values), margin)):
            return _rows(parts, len(values))
        return self._one_by_one(values, margin)

    def _one_by_one(self, values: Collection[Value], margin: str) -> list[str]:
        texts, scalars, size, checked = [], self.scalars, 0, 1 << 16
        for value in values:
            show = scalars.get(type(value))
            texts.append(text := show(value) if show else self._container(value, margin))
            if (size := size + len(text)) > checked:  # shared values can make the text far larger than they are
                check(checked := 2 * size)
        return texts

    def _by_columns(self, values: list[Value], margin: str) -> list[Part]:
        """Values of one type, or records with the same keys, can be written by loops that run in C."""
        kinds, scalars = set(map(type, values)), self.scalars
        kind = next(iter(kinds)) if len(kinds) == 1 else None
        size = sum(map(len, values)) * (1 if kind is str else 8) if kind in (str, list, dict) else 0
        check(size if size > 1 << 16 else 0)  # less is soon freed, or charged as part of its batch
        if kind is str and len(scalars[str](joined := "".join(values))) == len(joined) + 2:  # nothing to escape
            return ['"', values, '"']
        if kind in scalars:
            return [list(map(scalars[kind], values))]
        if str not in kinds and kinds <= scalars.keys():
            return [[scalars[type(value)](value) for value in values]]
        inner = margin + self.indent
        if kind is list:
            opening, comma, closing, empty = self.list_marks
            items, join = self._texts(list(chain.from_iterable(values)), inner), (comma + inner).join
            edges = pairwise(accumulate(map(len, values), initial=0))
            return [[f"{opening}{inner}{join(items[a:b])}{margin}{closing}" if a < b else empty for a, b in edges]]
        keys = list(values[0]) if kind is dict else None
        if keys is None or len(keys) > 64 or list(chain.from_iterable(values)) != keys * len(values):
            return []
        keys = sorted(keys) if self.style.sort_keys else keys
        layout = self.known_layout(margin, tuple(keys))
        if len(layout) > 1024:
            check(len(layout) * len(values))
        first, *gaps = (layout % (("\0",) * len(keys))).split("\0")
        parts: list[Part] = [first]
        for key, gap in zip(keys, gaps, strict=True):
            column = list(map(itemgetter(key), values))
            parts += *(self._by_columns(column, inner) or [self._one_by_one(column, inner)]), gap
        return parts

    def write(self, value: Value) -> str:
        show = self.scalars.get(type(value))
        return _finished(show(value) if show else self._container(value, self.margin))

    def write_all(self, values: list[Value], separator: str) -> str:
        return _finished(separator.join(self._texts(values, self.margin)))


def _rows(parts: list[Part], count: int) -> list[str]:
    if len(parts) == 1 and type(parts[0]) is list:
        return parts[0]
    columns: list[Any] = []
    for kind, group in groupby(parts, type):
        run: list[Any] = list(group)
        columns += [repeat("".join(run), count)] if kind is str else run
    return list(map("".join, zip(*columns, strict=True)))


def _finished(text: str) -> str:
    if len(text) > 1 << 16:
        check(2 * len(text))
    return text.replace("\x7f", "\\u007f")


_writer = lru_cache(maxsize=32)(_Writer)


def writer(style: Style) -> Callable[[Value], str]:
    return _writer(style).write


def write_all(style: Style, values: list[Value], separator: str) -> str:
    return _writer(style).write_all(values, separator)


to_json = writer(Style())


def to_text(value: Value) -> str:
    return value if type(value) is str else to_json(value)


def brief(value: Value) -> str:
    text = to_json(value)
    if len(data := text[:30].encode(errors="replace")) < 30:
        return text
    closing = text[-1] * (text[0] in '"[{')
    return data[: 26 - len(closing)].decode(errors="ignore") + "..." + closing


def describe(value: Value) -> str:
    return f"{TYPE_NAMES[type(value)]} ({brief(value)})"


def type_error(value: Value, problem: str) -> JqError:
    return JqError(f"{describe(value)} {problem}")


def pair_error(left: Value, right: Value, problem: str) -> JqError:
    return JqError(f"{describe(left)} and {describe(right)} {problem}")
