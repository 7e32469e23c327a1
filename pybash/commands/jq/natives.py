"""The builtins that are Python functions of the input and their arguments' values. Each module loads on first use."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import count as count_from
from itertools import takewhile
from typing import TypeVar

from pybash.commands.jq.operators import add
from pybash.commands.jq.values import EXACT, NUMBERS, JqError, Value, less
from pybash.commands.jq.writer import describe

MODULES = ("collections", "strings", "regexes", "mathematics", "dates")
NATIVES: dict[str, Callable[..., Value]] = {}
FunctionType = TypeVar("FunctionType", bound=Callable[..., Value])


def native(*keys: str) -> Callable[[FunctionType], FunctionType]:
    """Make a function the builtins `keys`, which are written as name/arity."""

    def register(function: FunctionType) -> FunctionType:
        NATIVES.update(dict.fromkeys(keys, function))
        return function

    return register


def find_native(key: str) -> Callable[..., Value] | None:
    for module in MODULES:
        if key in NATIVES:
            break
        import_module(f"pybash.commands.jq.library.{module}")
    return NATIVES.get(key)


@native("builtins/0")
def _builtins(_: Value) -> list[str]:
    from pybash.commands.jq.parser import builtin_names

    find_native("")
    return [key for key in (*builtin_names(), *NATIVES) if not key.startswith("_")]


def object_key(key: Value) -> str:
    if type(key) is not str:
        raise JqError(f"Cannot use {describe(key)} as object key")
    return key


def _stepping(value: Value, step: Value) -> Iterable[Value]:
    while True:
        yield value
        value = add(value, step)


def count(start: Value, stop: Value, step: Value) -> Iterable[Value]:
    """The outputs of `range`. A null step is the form without one."""
    if step is None:
        if type(start) not in NUMBERS or type(stop) not in NUMBERS:
            raise JqError("Range bounds must be numeric")
        if type(start) is int and stop > EXACT:
            return count_from(start)
        step = 1
    if type(start) is type(stop) is type(step) is int and step:
        return range(start, stop, step)
    if less(0, step):
        return takewhile(lambda value: less(value, stop), _stepping(start, step))
    return takewhile(lambda value: less(stop, value), _stepping(start, step)) if less(step, 0) else ()
