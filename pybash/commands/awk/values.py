"""awk's values: `float` for a number, `str` for a string, `Datum` for input that may be either, and `UNSET`."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import repeat
from typing import Any

Value = Any
Array = defaultdict[str, Value]

_NUMBER = re.compile(r"[ \t\n\r\f\v]*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[-+](?i:inf|nan)\s*\Z)")

SPECIALS: dict[str, Value] = {
    "NR": 0.0,
    "FNR": 0.0,
    "NF": 0.0,
    "RSTART": 0.0,
    "RLENGTH": -1.0,
    "ARGC": 0.0,
    "ARGIND": 0.0,
    "IGNORECASE": 0.0,
    "FS": " ",
    "OFS": " ",
    "RS": "\n",
    "ORS": "\n",
    "RT": "",
    "SUBSEP": "\x1c",
    "CONVFMT": "%.6g",
    "OFMT": "%.6g",
    "FILENAME": "",
    "ERRNO": "",
    "FPAT": "[^[:space:]]+",
    "FIELDWIDTHS": "",
}
SPECIAL_ARRAYS = ("ARGV", "ENVIRON", "PROCINFO")


class FatalError(Exception):
    """Ends the program with status 2."""


class Datum(str):
    """Text from outside the program, which compares as a number if it looks like one."""

    __slots__ = ()


class Typed(str):
    """A pattern that was written as a value: `@/.../`."""

    __slots__ = ()


class _Unset(float):
    """Zero in arithmetic, at full speed. Its own hash lets a table of numbers' texts give it the empty string."""

    def __hash__(self) -> int:
        return 1 << 30


UNSET = _Unset()
_unset = repeat(UNSET).__next__


def new_array() -> Array:
    return defaultdict(_unset)


def as_array(value: Value, name: str) -> Array:
    """`value`, or a new array to take its place if it is unset."""
    if value is UNSET:
        return new_array()
    if value.__class__ is not defaultdict:
        raise FatalError(f"attempt to use scalar `{name}' as an array")
    return value


def subarray(array: Array, key: str) -> Array:
    if (inner := array[key]).__class__ is not defaultdict:
        inner = array[key] = as_array(inner, f'["{key}"]')
    return inner  # type: ignore[no-any-return]


def as_scalar(value: Value, name: str = "[...]") -> Value:
    if value.__class__ is defaultdict:
        raise FatalError(f"attempt to use array `{name}' in a scalar context")
    return value


def put(array: Array, key: str, value: Value) -> Value:
    array[key] = value
    return value


def step_element(array: Array, key: str, step: float) -> float:
    """`array[key]++`, in an array of numbers."""
    array[key] = (old := array[key]) + step
    return old * 1.0  # type: ignore[no-any-return]


def number(value: Value) -> float:
    """The number that text starts with, or zero. Python's `float` takes more spellings than awk, so check its work."""
    try:
        result = float(value)
        if result is value or value is UNSET or (result - result == 0 and "_" not in value and value.isascii()):
            return result
    except ValueError:
        pass
    except TypeError:
        as_scalar(value)
    found = _NUMBER.match(value)
    return float(found[1]) if found else 0.0


def numeric(text: str) -> float | None:
    """The number, if that is all that the text is."""
    if text >= "A":
        return None
    try:
        result = float(text)
    except ValueError:
        return None
    if result - result == 0 and "_" not in text and text.isascii():
        return result
    found = _NUMBER.match(text)
    return float(found[1]) if found and not text[found.end() :].strip(" \t\n\r\f\v") else None


class Numerics(dict[str, float | None]):
    """`numeric`, remembered: a variable that is compared with each record seldom changes."""

    def __missing__(self, text: str) -> float | None:
        if len(self) > 256:
            self.clear()
        if len(text) > 256:
            return numeric(text)
        self[text] = result = numeric(text)
        return result


class _Stored(str):
    __slots__ = ()


def from_part(part: Value) -> Value:
    """In an array that `split` fills, a plain string stands for a `Datum`: wrapping each would cost too much."""
    return Datum(part) if part.__class__ is str else str(part) if part.__class__ is _Stored else part


def put_part(array: Array, key: str, value: Value) -> Value:
    array[key] = _Stored(value) if value.__class__ is str else value
    return value


def from_source(text: str) -> float:
    """A number as a program spells it, which may be hexadecimal or octal."""
    found = re.match(r"\s*0(?:[xX]([0-9a-fA-F]{1,250})|([0-7]{1,300})(?![0-9.eE]))", text) if "0" in text else None
    return float(int(found[1], 16) if found[1] else int(found[2], 8)) if found else number(text)


def is_true(value: Value) -> bool:
    if value.__class__ is Datum:
        return is_true_input(value)
    return bool(as_scalar(value))


def is_true_input(text: str) -> bool:
    value = numeric(text)
    return bool(text if value is None else value)


def whole(value: float) -> int:
    """Truncated, and made finite."""
    return int(value) if -1e18 < value < 1e18 else 1 << 62 if value > 0 else -1 << 62


def non_finite(value: float) -> str:
    return ("-" if math.copysign(1, value) < 0 else "+") + ("inf" if value == value else "nan")


class NumberTexts(dict[float, str]):
    """Numbers as strings. Small whole ones are remembered, since they are subscripts; `convert` formats the rest."""

    def __init__(self, convert: Callable[[float], str]) -> None:
        self.convert = convert

    def __missing__(self, value: float) -> str:
        if value is UNSET:
            return ""
        if not value.is_integer():
            return self.convert(value) if value - value == 0 else non_finite(value)
        text = f"{math.trunc(value)}"
        if -1.0 < value < 8192.0:
            self[value] = text
        return text

    def text(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        return self[value] if isinstance(value, float) else as_scalar(value)

    def comparable(self, left: Value, right: Value) -> tuple[Any, Any]:
        """Both as numbers, or both as strings."""
        if left.__class__ is not str and right.__class__ is not str:
            first = numeric(left) if left.__class__ is Datum else left
            second = numeric(right) if right.__class__ is Datum else right
            if isinstance(first, float) and isinstance(second, float):
                return first, second
        return self.text(left), self.text(right)


def type_of(value: Value) -> str:
    if isinstance(value, Datum):
        return "string" if numeric(value) is None else "strnum"
    return "untyped" if value is UNSET else {float: "number", str: "string", Typed: "regexp"}.get(type(value), "array")
