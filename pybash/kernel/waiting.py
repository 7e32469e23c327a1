"""The only things that a process can await in the end. Each is a request yielded to the scheduler."""

from collections.abc import Coroutine, Generator
from types import coroutine
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Sleeper(Protocol):
    def wake(self) -> None: ...


class WaitQueue(list[Sleeper]):
    """Await it to block until `wake`. A wake-up can be spurious, so wait in a loop that checks the condition."""

    __slots__ = ()

    def __await__(self) -> Generator["WaitQueue", None, None]:
        yield self

    def wake(self) -> None:
        while self:
            self.pop(0).wake()


@coroutine
def give_way() -> Generator[None, None, None]:
    """Let the other processes, and the host's event loop, have a turn."""
    yield


@coroutine
def current_process() -> Generator[Any, Any, Any]:
    return (yield current_process)


@coroutine
def on_new_stack(call: Coroutine[Any, Any, T]) -> Generator[Any, T, T]:
    """Await `call` from the scheduler's frame, so that deep recursion does not use up Python's stack."""
    return (yield call)
