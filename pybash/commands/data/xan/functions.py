"""The values and functions of xan's expressions. A cell is text until an operation wants a number of it."""

import math
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

from pybash.commands import CommandError
from pybash.commands.data.reading import NUMBER, to_number
from pybash.pattern.watchdog import check

_EXACT = 1 << 63
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_LOCAL_DATE = re.compile(rf"(?:\d\d?[-./ ](?:\d\d?|{_MONTH})[-./ ]|{_MONTH} \d\d?,? )\d{{4}}\b|\d\d?/\d\d?/\d\d\b")
_LOOKS_NUMERIC = re.compile(r"[-+(]?[$€£]?[-+]?[0-9][0-9.,' \xa0\u202f]*+[%€)-]?")


def text(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is list:
        parts = [text(item) for item in value]
        check(sum(map(len, parts)))
        return "|".join(parts)
    return "" if value is None else str(value).lower() if kind is bool else repr(value).removesuffix(".0")


def number(value: Any) -> int | float:
    return value if type(value) in (int, float) else int(value) if type(value) is bool else to_number(text(value))


def is_empty(value: Any) -> bool:
    return value is None or value == ""


def truth(value: Any) -> bool:
    return bool(value) and not (type(value) is str and value.lower() in ("false", "0"))


def refuse_local_dates(cells: list[str]) -> None:
    """As text they would come in the wrong order, and 01/02/2024 does not say which is the month."""
    if any(cells) and all(map(_LOCAL_DATE.match, filter(None, cells))):
        raise CommandError(f"cannot order dates such as '{max(cells)[:40]}'; write them as YYYY-MM-DD")


def sort_keys(cells: list[str], numeric: bool = False) -> list[Any]:
    """Numbers, with empty cells first, if that is asked for or is what they all look like. Otherwise the cells."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    refuse_local_dates(filled)
    dotted = all(cell.count(".") > 1 for cell in filled)  # versions and addresses
    if numeric or (not dotted and all(NUMBER.fullmatch(cell) or _LOOKS_NUMERIC.fullmatch(cell) for cell in filled)):
        return [to_number(cell) if cell.strip() else -math.inf for cell in cells]
    return cells


def compare(test: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    """As numbers if either is one, or if order is asked of two cells that both are. An empty cell has no order."""
    is_order = test is not operator.eq and test is not operator.ne
    if type(left) in (int, float) or type(right) in (int, float):
        return test is operator.ne if is_empty(left) or is_empty(right) else test(number(left), number(right))
    if type(left) is bool or type(right) is bool:
        return test(text(left).lower(), text(right).lower())
    left, right = text(left), text(right)
    return test(*sort_keys([left, right])) and bool(left and right) if is_order else test(left, right)


def _numeric(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` on numbers. An empty operand gives an empty result."""

    def apply(*values: Any) -> Any:
        if "" in values or None in values:
            return None
        result = function(*map(number, values))
        return float(result) if type(result) is int and abs(result) > _EXACT else result

    return apply


def _folding(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return _numeric(lambda *values: reduce(function, values))


def _remainder(left: float, right: float) -> float:
    """It has the sign of `left`."""
    return abs(left) % abs(right) * (-1 if left < 0 else 1)


def _power(base: float, exponent: float) -> float:
    result = math.pow(base, exponent)
    return base**exponent if exponent >= 0 and 1 < abs(result) <= _EXACT else result


def _concat(*values: Any) -> Any:
    check(8 * sum(len(value) for value in values if type(value) in (str, list)))
    if type(values[0]) is list:
        return [item for value in values for item in (value if type(value) is list else [value])]
    return "".join(map(text, values))


def _sequence(value: Any) -> Any:
    return value if type(value) is list else text(value)


def _get(value: Any, index: Any, default: Any = None) -> Any:
    items, at = _sequence(value), int(number(index))
    return items[at] if -len(items) <= at < len(items) else default


def _slice(value: Any, start: Any, end: Any = None) -> Any:
    return _sequence(value)[int(number(start)) : None if end is None else int(number(end))]


def regex(pattern: str, ignore_case: bool = False) -> Any:
    from pybash.pattern import PatternError, compile_regex

    try:
        return compile_regex(pattern, "pcre", ignore_case=ignore_case)
    except PatternError as error:
        raise CommandError(f"bad regex '{pattern}': {error}") from None


def _contains(whole: Any, part: Any) -> bool:
    if hasattr(part, "test"):
        return bool(part.test(text(whole)))
    return text(part) in ([*map(text, whole)] if type(whole) is list else text(whole))


def _match(value: Any, pattern: Any, group: Any = 0) -> Any:
    found = (pattern if hasattr(pattern, "test") else regex(text(pattern))).search(text(value))
    return found and found.group(int(number(group)))


def _replace(value: Any, old: Any, new: Any) -> str:
    value, new = text(value), text(new)
    if hasattr(old, "test"):
        return str(old.replace(value, lambda m: re.sub(r"\$([0-9])", lambda n: m.group(int(n[1])) or "", new))[0])
    check(value.count(text(old)) * len(new))
    return str(value.replace(text(old), new))


def _split(value: Any, mark: Any = "|") -> list[str]:
    check(64 * len(value := text(value)))
    return list(mark.split(value) if hasattr(mark, "test") else value.split(text(mark)))


def _join(items: Any, mark: Any = "") -> str:
    parts = [*map(text, _items((items,)))]
    check(len(parts) * len(text(mark)) + sum(map(len, parts)))
    return text(mark).join(parts)


def _pad(method: Callable[[str, int, str], str]) -> Callable[..., str]:
    def pad(value: Any, size: Any, fill: Any = " ") -> str:
        check(max(int(number(size)), 0))
        return method(text(value), int(number(size)), text(fill))

    return pad


def _format(template: Any, *values: Any) -> Any:
    pieces = text(template).split("{}", len(values))
    return _concat("", *(part for pair in zip(pieces, [*map(text, values), ""], strict=False) for part in pair))


def _round(value: float, digits: int = 0) -> float:
    scale = 10.0**digits
    return math.copysign(math.floor(abs(value) * scale + 0.5), value) / scale + 0.0


def _items(values: tuple[Any, ...]) -> list[Any]:
    return [item for item in (values[0] if type(values[0]) is list else values) if item is not None]


def _numbers(values: tuple[Any, ...]) -> list[float]:
    return [number(item) for item in _items(values) if item != ""]


FUNCTIONS: dict[str, Any] = {
    "add": _folding(operator.add),
    "sub": _folding(operator.sub),
    "mul": _folding(operator.mul),
    "div": _folding(operator.truediv),
    "idiv": _folding(operator.floordiv),
    "mod": _folding(_remainder),
    "pow": _folding(_power),
    "neg": _numeric(operator.neg),
    "abs": _numeric(abs),
    "round": _numeric(_round),
    "int": _numeric(int),
    "float": _numeric(float),
    **{
        name: _numeric(getattr(math, name))
        for name in ["ceil", "floor", "trunc", "sqrt", "exp", "log", "log2", "log10"]
    },
    "min": lambda *values: min(_numbers(values), default=None),
    "max": lambda *values: max(_numbers(values), default=None),
    "sum": lambda *values: sum(_numbers(values)),
    "mean": lambda *values: sum(found) / len(found) if (found := _numbers(values)) else None,
    "not": lambda value: not truth(value),
    "bool": truth,
    "string": text,
    "isnull": is_empty,
    "isempty": lambda value: is_empty(value) or value == [],
    "coalesce": lambda *values: next((value for value in values if not is_empty(value)), None),
    "len": lambda value: len(_sequence(value)),
    "lower": lambda value: text(value).lower(),
    "upper": lambda value: text(value).upper(),
    "trim": lambda value, marks=None: text(value).strip(marks),
    "ltrim": lambda value, marks=None: text(value).lstrip(marks),
    "rtrim": lambda value, marks=None: text(value).rstrip(marks),
    "startswith": lambda value, start: text(value).startswith(text(start)),
    "endswith": lambda value, end: text(value).endswith(text(end)),
    "count": lambda value, part: _sequence(value).count(text(part)),
    "contains": _contains,
    "match": _match,
    "replace": _replace,
    "split": _split,
    "join": _join,
    "concat": _concat,
    "fmt": _format,
    "pad": _pad(str.center),
    "lpad": _pad(str.rjust),
    "rpad": _pad(str.ljust),
    "get": _get,
    "first": lambda value: _get(value, 0),
    "last": lambda value: _get(value, -1),
    "slice": _slice,
    "reverse": lambda value: _sequence(value)[::-1],
    "compact": lambda value: [item for item in _items((value,)) if item != ""],
    "to_fixed": _numeric(lambda value, digits: f"{value:.{min(int(digits), 20)}f}"),
}
