"""jq's values and their order. They are Python's JSON values, and are never changed once a program can see them."""

import math
import sys
from typing import Any

from pybash.lazy import script_cache
from pybash.pattern.watchdog import check

Value = Any
EXACT = 1 << 53  # jq computes in doubles, which Python's ints imitate only below this
ON_PYODIDE = sys.platform == "emscripten"
MAX_DEPTH = 1000 if ON_PYODIDE else 10_000  # freeing much deeper lists overflows Pyodide's stack


class JqError(Exception):
    """What `try` catches. The value is usually a message."""

    def __init__(self, value: Value) -> None:
        self.value = value


class Literal(float):
    """A number that prints as it was written, such as 1.50, until something is computed from it."""

    __slots__ = ("text",)
    text: str


NUMBERS = frozenset({int, float, Literal})
TYPE_NAMES: dict[type, str] = {type(None): "null", bool: "boolean", str: "string", list: "array", dict: "object"}
TYPE_NAMES |= dict.fromkeys(NUMBERS, "number")


def parse_fraction(text: str) -> int | float:
    """For JSON's numbers that are not integers."""
    if text[-1] != "0" and len(text) < 16 and "e" not in text and "E" not in text and ".0000" not in text:
        return float(text)  # the usual one, which a float prints the same
    return parse_number(text)


@script_cache(maxsize=4096)
def parse_number(text: str) -> int | float:
    if len(text) < 300 and text.lstrip("-").isdigit() and (int(text) or text[0] != "-"):
        return int(text)
    number = float(text)
    if (repr(number) == text and "e" not in text and not text.endswith(".0")) or text[-1].isalpha():
        return number
    literal, (mantissa, _, exponent) = Literal(number), text.upper().partition("E")
    if not exponent and text[0] in "123456789" and text[-1] != ".":
        literal.text = text
        return literal
    from decimal import Decimal

    if len(exponent) < 9:
        literal.text = str(Decimal(text))
        return literal
    digits, _, shift = f"{Decimal(mantissa):E}".partition("E")  # a 32-bit `Decimal` takes no such exponent
    power = int(shift) + float(exponent)
    if abs(power) >= 1e9:
        return number
    literal.text = f"{digits}E{int(power):+}"
    return literal


def double(number: Value) -> float:
    return number if type(number) is float else float(number)


def whole(number: Value, limit: int = EXACT) -> int:
    """As C casts it: towards zero, and here within `limit`."""
    return 0 if number != number else int(max(min(number, limit), -limit))


def sort_key(value: Value) -> tuple[Any, ...]:
    """null < false < true < numbers < strings < arrays < objects."""
    kind = type(value)
    if kind is str:
        return 4, value
    if kind in NUMBERS:
        return (3, value) if value == value else (2, math.nan)
    if kind is list:
        check()
        return 5, [sort_key(item) for item in value]
    if kind is dict:
        check()
        keys = sorted(value)
        return 6, keys, [sort_key(value[key]) for key in keys]
    return (0,) if value is None else (1, value)


def less(left: Value, right: Value) -> bool:
    if type(left) is str and type(right) is str:
        return left < right
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return left < right or left != left  # type: ignore[no-any-return]
    return sort_key(left) < sort_key(right)


def equal(left: Value, right: Value) -> bool:
    """Python's `==` takes true for 1, and cannot be interrupted when sharing has made a value exponentially large."""
    pairs, containers = [(left, right)], 0
    while pairs:
        left, right = pairs.pop()
        kind = type(left)
        if kind is not list and kind is not dict:
            if left != right or (kind is bool) is not (type(right) is bool):
                return False
        elif left is not right:
            if kind is not type(right) or len(left) != len(right) or (kind is dict and set(left) != set(right)):
                return False
            pairs += zip(left, right, strict=True) if kind is list else ((left[key], right[key]) for key in left)
            if not (containers := containers + 1) % 1024:
                check()
    return True
