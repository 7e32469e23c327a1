"""Arithmetic."""

import math
from bisect import bisect_left

from pybash.commands.jq.values import EXACT, NUMBERS, JqError, Literal, Value, double, sort_key, whole
from pybash.commands.jq.writer import pair_error, type_error
from pybash.pattern.watchdog import check

_LARGE = 1 << 12  # a result of this length is charged to the budget


def add(left: Value, right: Value) -> Value:
    kind = type(left)
    if kind is type(right):
        if kind is int and -EXACT < left < EXACT and -EXACT < (total := left + right) < EXACT:
            return total
        if kind is str or kind is list:
            if (size := len(left) + len(right)) > _LARGE:
                check(size * (1 if kind is str else 8))
            return left + right
        if kind is dict:
            if len(left) > _LARGE:
                check(len(left) * 64)
            return left | right
    if kind in NUMBERS and type(right) in NUMBERS:
        return float(left) + right
    if left is None or right is None:
        return right if left is None else left
    raise pair_error(left, right, "cannot be added")


def subtract(left: Value, right: Value) -> Value:
    if type(left) is type(right) is int and -EXACT < left < EXACT and -EXACT < (result := left - right) < EXACT:
        return result
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return float(left) - right
    if type(left) is not list or type(right) is not list:
        raise pair_error(left, right, "cannot be subtracted")
    if {str, int}.issuperset(map(type, left + right)):
        unwanted = set(right)
        return [item for item in left if item not in unwanted]
    keys = [*sorted(sort_key(item) for item in right if item == item), (math.inf,)]
    return [item for item in left if keys[bisect_left(keys, key := sort_key(item))] != key]


def _merge(left: dict[str, Value], right: dict[str, Value]) -> dict[str, Value]:
    check(64 * (len(left) + len(right)))
    merged = left | right
    for key, item in right.items():
        if type(item) is dict and type(left.get(key)) is dict:
            merged[key] = _merge(left[key], item)
    return merged


def multiply(left: Value, right: Value) -> Value:
    if type(left) is type(right) is int and (product := left * right) and -EXACT < product < EXACT:
        return product
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return float(left) * right
    if type(left) is type(right) is dict:
        return _merge(left, right)
    text, times = (left, right) if type(left) is str else (right, left)
    if type(text) is not str or type(times) not in NUMBERS:
        raise pair_error(left, right, "cannot be multiplied")
    if not times >= 0:
        return None
    if (size := len(text) * whole(times)) >= 1 << 31:
        raise JqError("Repeat string result too long")
    check(size)
    return text and text * whole(times)


def divide(left: Value, right: Value) -> Value:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        if not right:
            raise pair_error(left, right, "cannot be divided because the divisor is zero")
        return double(left) / right
    if type(left) is not str or type(right) is not str:
        raise pair_error(left, right, "cannot be divided")
    if len(left) > _LARGE:
        check(len(left) + 64 * left.count(right))
    return left.split(right) if left and right else list(left)


def remainder(left: Value, right: Value) -> Value:
    if type(left) is type(right) is int and 0 <= left < EXACT and right > 0:
        return left % right
    if type(left) not in NUMBERS or type(right) not in NUMBERS:
        raise pair_error(left, right, "cannot be divided (remainder)")
    if left != left or right != right:
        return math.nan
    dividend, divisor = (min(whole(float(number), 1 << 63), (1 << 63) - 1) for number in (left, right))
    if not divisor:
        raise pair_error(left, right, "cannot be divided (remainder) because the divisor is zero")
    result = abs(dividend) % abs(divisor) * (-1 if dividend < 0 else 1)
    return result if abs(result) < EXACT else float(result)


def negate(value: Value) -> Value:
    if type(value) not in NUMBERS:
        raise type_error(value, "cannot be negated")
    if type(value) is not Literal:
        return -value
    negated = Literal(-value)
    negated.text = value.text[1:] if value.text[0] == "-" else "-" * bool(value) + value.text
    return negated
