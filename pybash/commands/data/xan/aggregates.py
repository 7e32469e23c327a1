"""The aggregates of `xan agg`, `groupby` and `pivot`. Each gets a group's values that are not empty."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from pybash.commands import CommandError
from pybash.commands.data.reading import Row
from pybash.commands.data.xan.expressions import Clause
from pybash.commands.data.xan.functions import FUNCTIONS, number, text, truth


def _sum(values: list[Any]) -> float:
    numbers = [*map(number, values)]
    return total if type(total := sum(numbers)) is int else math.fsum(numbers)


def _variance(values: list[Any], lost: int = 0) -> float | None:
    mean = _sum(values) / len(values)
    return math.fsum((number(value) - mean) ** 2 for value in values) / (len(values) - lost) if values[lost:] else None


def _deviation(values: list[Any], lost: int = 0) -> float | None:
    variance = _variance(values, lost)
    return variance and math.sqrt(variance)


def _quantile(values: list[Any], share: float = 0.5) -> float:
    if not 0 <= share <= 1:
        raise CommandError("a quantile is from 0 to 1")
    numbers, place = sorted(map(number, values)), (len(values) - 1) * share
    low, high = numbers[math.floor(place)], numbers[math.ceil(place)]
    return low + (high - low) * (place % 1)


AGGREGATES: dict[str, Callable[..., Any]] = {
    "count": lambda values: sum(value is not False for value in values),
    "sum": _sum,
    "mean": lambda values: _sum(values) / len(values),
    "min": lambda values: min(map(number, values)),
    "max": lambda values: max(map(number, values)),
    "median": _quantile,
    "quantile": _quantile,
    "q1": lambda values: _quantile(values, 0.25),
    "q3": lambda values: _quantile(values, 0.75),
    "var": _variance,
    "var_sample": lambda values: _variance(values, 1),
    "stddev": _deviation,
    "stddev_sample": lambda values: _deviation(values, 1),
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
    "lex_first": lambda values: min(map(text, values)),
    "lex_last": lambda values: max(map(text, values)),
    "mode": lambda values: Counter(map(text, values)).most_common(1)[0][0],
    "cardinality": lambda values: len(set(map(text, values))),
    "values": lambda values, mark="|": FUNCTIONS["join"](values, mark),
    "distinct_values": lambda values, mark="|": FUNCTIONS["join"](sorted(set(map(text, values))), mark),
    "all": lambda values: all(map(truth, values)),
    "any": lambda values: any(map(truth, values)),
}
AGGREGATES |= {"avg": AGGREGATES["mean"], "var_pop": _variance, "stddev_pop": _deviation}
_DEFINED_FOR_NONE = ("count", "sum", "cardinality", "all", "any")


def aggregate(clause: Clause, rows: list[Row]) -> str:
    if clause.aggregate not in AGGREGATES:
        raise CommandError(f"unknown aggregate {clause.aggregate}(); there are: {' '.join(AGGREGATES)}")
    values = [value for row in rows if (value := clause.value(row)) is not None and value != ""]
    if not values and clause.aggregate not in _DEFINED_FOR_NONE:
        return ""
    return text(AGGREGATES[clause.aggregate](values, *([] if clause.setting is None else [clause.setting])))
