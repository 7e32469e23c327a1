"""Ways to handle many values without a step of Python for each."""

from collections.abc import Callable, Sequence
from typing import Any, AnyStr, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
Sliced = TypeVar("Sliced", str, bytes, list[str])


class Memo(dict[Key, Value]):
    """Indexing calls `function` once for each key. Mapping `__getitem__` is twice as fast as an `lru_cache`."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self.function = function

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self.function(key)
        return value


def cut_into(whole: Sliced, size: int) -> list[Sliced]:
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def interleaved(*columns: Sequence[Any]) -> list[Any]:
    """The first of each column, then the second of each, and so on."""
    values = [None] * (len(columns) * len(columns[0]))
    for place, column in enumerate(columns):
        values[place :: len(columns)] = column
    return values


def format_rows(template: AnyStr, *columns: Sequence[Any]) -> AnyStr:
    """`template % row` for each row of the columns, joined."""
    return template * len(columns[0]) % tuple(interleaved(*columns))
