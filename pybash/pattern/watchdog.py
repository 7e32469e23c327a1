"""How a search, which cannot await, learns that its `exec` is out of time or memory."""

from contextvars import ContextVar
from typing import Protocol


class Budget(Protocol):
    def check_time(self) -> bool: ...
    def reserve(self, size: int) -> None: ...


BUDGET: ContextVar[Budget | None] = ContextVar("budget", default=None)


def check(memory: int = 0) -> None:
    """Raise `LimitExceeded` if time is up, or if there is no room for `memory` bytes."""
    if budget := BUDGET.get():
        budget.check_time()
        budget.reserve(memory)
