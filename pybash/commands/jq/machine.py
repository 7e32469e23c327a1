"""Running compiled programs.

A program is a generator of values and `Signal`s. Generated code hands each signal on up, so that it reaches `as_calls`.
"""

from collections.abc import Callable, Generator, Iterator
from types import GeneratorType
from typing import Any

from pybash.commands.jq.paths import Editor
from pybash.commands.jq.values import JqError
from pybash.limits import LimitExceeded

TICKS = 256  # rounds of loops between two pauses
Stream = Generator[Any, None, None]


class Signal:
    """`kind` is "pause", "call", "tail call", or a question for the host, which puts its answer in `value`."""

    __slots__ = ("error", "kind", "value")

    def __init__(self, kind: str, value: Any = None) -> None:
        self.kind, self.value = kind, value
        self.error: Exception | None = None


PAUSE = Signal("pause")
_DONE: Any = object()


class Break(JqError):  # noqa: N818
    """Leaves the label that has this mark. As in jq, a `try` on the way catches it."""

    def __init__(self, mark: object) -> None:
        self.mark, self.value = mark, {"__jq": 0}


class Halt(Exception):  # noqa: N818
    def __init__(self, status: int, message: str = "") -> None:
        self.status, self.message = status, message


class Call(Signal):
    __slots__ = ("stream",)
    stream: Stream | None


_HOLDERS = frozenset({str, list, dict, tuple, GeneratorType, Call, Editor})


def call(stream: Stream, abandoned: list[Any]) -> Stream:
    """The outputs of a recursive function, which `as_calls` runs from its own frame to spare Python's stack."""
    request = Call("call")
    request.stream = stream
    del stream
    try:
        while True:
            yield request
            if request.error:
                raise request.error.with_traceback(None)
            if request.value is _DONE:
                return
            yield request.value
    finally:  # freeing a long chain of suspended calls all at once would overflow the C stack
        abandoned.append(request.stream)
        request.stream = None


def as_calls(main: Stream, stack: list[Call], abandoned: list[Any], deepest: int) -> Iterator[Any]:
    """The outputs of `main` and its other signals, with the calls that it asks for carried out."""
    current: Any = main
    try:
        while True:
            try:
                item = next(current, _DONE)
            except Exception as error:
                if not stack:
                    raise
                stack[-1].error, item = error, _DONE
            if not isinstance(item, Signal):
                if stack:
                    stack.pop().value = item
                    current = stack[-1].stream if stack else main
                    while abandoned:
                        abandoned.pop()
                elif item is _DONE:
                    return
                else:
                    yield item
            elif isinstance(item, Call):
                if len(stack) >= deepest:
                    raise LimitExceeded("call_depth")
                stack.append(item)
                current = item.stream
            elif item.kind == "tail call":
                current = stack[-1].stream = item.value
                item.value = None
            else:
                yield item
    finally:
        stack.clear()
        main.close()
        current = item = None
        while abandoned:
            abandoned.pop()


def measure(level: list[Any], check_time: Callable[[], object]) -> tuple[int, int]:
    """Roughly the memory that these values and generators hold, and how deeply their containers nest."""
    seen, size, depth = set(), 0, 0
    while level:
        below: list[Any] = []
        for value in level:  # it grows by the variables of each generator
            kind = type(value)
            if kind is str and len(value) < 64:
                size += 56
            elif kind in _HOLDERS and id(value) not in seen:
                seen.add(id(value))
                if kind is GeneratorType:
                    level += value.gi_frame.f_locals.values() if value.gi_frame else ()
                elif kind is Call:
                    level.append(value.stream)
                elif kind is Editor:
                    level += value.root, value.deleted
                elif kind is str:
                    size += len(value)
                else:
                    size += 64 + len(value) * 32
                    below += value.values() if kind is dict else value
                if not len(seen) % 4096:
                    check_time()
        level, depth = below, depth + 1
    return size, depth
