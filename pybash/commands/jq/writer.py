"""Values as JSON text, and as they appear in messages."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import NamedTuple

from pybash.commands.jq.values import TYPE_NAMES, JqError, Literal, Value
from pybash.pattern.watchdog import check

# For null, false, true, numbers, strings, arrays, objects and keys.
COLORS = ("0;90", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39", "1;34")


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


@lru_cache(maxsize=32)
def writer(style: Style) -> Callable[[Value], str]:
    indent, sort_keys, colors = style.indent or "", style.sort_keys, style.colors
    quote: Callable[[str], str] = encode_basestring_ascii if style.ascii else encode_basestring

    def paint(color: int, text: str) -> str:
        return f"\33[{colors[color]}m{text}\33[0m" if colors else text

    def painted(color: int, show: Callable[[Value], str]) -> Callable[[Value], str]:
        return (lambda value: paint(color, show(value))) if colors else show

    scalars: dict[type, Callable[[Value], str]] = {
        type(None): {None: paint(0, "null")}.__getitem__,
        bool: (paint(1, "false"), paint(2, "true")).__getitem__,
        int: painted(3, repr),
        float: painted(3, number_text),
        Literal: painted(3, lambda number: number.text),
        str: painted(4, quote),
    }
    scalar_writer, quote_string, quote_key = scalars.get, scalars[str], painted(7, quote)
    list_open, list_comma, list_close, no_items = (paint(5, mark) for mark in ("[", ",", "]", "[]"))
    dict_open, dict_comma, dict_close, no_members, colon = (paint(6, mark) for mark in ("{", ",", "}", "{}", ":"))
    colon += " " * (style.indent is not None)

    def layout(margin: str, *keys: str) -> str:
        """An object with `%s` for each value."""
        members = (f"{margin}{indent}{quote_key(key).replace('%', '%%')}{colon}%s" for key in keys)
        return f"{dict_open}{dict_comma.join(members)}{margin}{dict_close}"

    known_layout = lru_cache(maxsize=256)(layout)  # records tend to have the same keys

    def container(value: Value, margin: str) -> str:
        is_list = type(value) is list
        if not value:
            return no_items if is_list else no_members
        if sort_keys and not is_list:
            value = dict(sorted(value.items()))
        inner, parts, size, checked = margin + indent, [], 0, 1 << 16
        for item in value if is_list else value.values():
            if type(item) is str and len(item) < 256:
                parts.append(quote_string(item))
            elif type(item) is not str and (show := scalar_writer(type(item))):
                parts.append(show(item))
            else:
                parts.append(part := quote_string(item) if type(item) is str else container(item, inner))
                if (size := size + len(part)) > checked:  # shared values can make the text far larger than they are
                    check(checked := 2 * size)
        if is_list:
            return f"{list_open}{inner}{(list_comma + inner).join(parts)}{margin}{list_close}"
        return (known_layout if len(parts) < 64 else layout)(margin, *value) % tuple(parts)

    def write(value: Value) -> str:
        show = scalar_writer(type(value))
        text = show(value) if show else container(value, "" if style.indent is None else "\n")
        if len(text) > 1 << 16:
            check(2 * len(text))
        return text.replace("\x7f", "\\u007f")

    return write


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
