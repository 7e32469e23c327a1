"""A piece of a script that becomes one Python function, when it first runs."""

from collections.abc import Callable, Coroutine
from functools import cache
from typing import TYPE_CHECKING, Any

from pybash.limits import LimitExceeded
from pybash.runtime.shell import Shell
from pybash.syntax.scanner import ParseError

if TYPE_CHECKING:
    from pybash.compiler.commands import CommandEmitter

Emit = Callable[["CommandEmitter"], str | None]
"""Writes the statements, and may return an expression for the result."""

CHUNK = 100  # longer lists of commands or words are compiled this many at a time


@cache
def _emitter() -> "type[CommandEmitter]":
    from pybash.compiler.commands import CommandEmitter  # many short scripts never need it

    return CommandEmitter


class Unit:
    __slots__ = ("_emit", "_hot", "function")

    def __init__(self, hot: bool, emit: Emit) -> None:
        self._hot = hot
        self._emit = emit
        self.function: Callable[[Shell], Coroutine[Any, Any, Any]] | None = None

    def call(self, sh: Shell) -> Coroutine[Any, Any, Any]:
        if self.function is None:
            emitter = _emitter()(sh, self._hot)
            sh.budget.check_time()
            try:
                self.function = emitter.finish(self._emit(emitter))
            except ParseError as error:  # in a here-document or a subscript, which bash parses this late too
                raise sh.failure(error.messages[0]) from None
            except SyntaxError as error:
                if "too many" not in error.msg:
                    raise
                raise LimitExceeded("nesting") from None
        return self.function(sh)

    def is_harmless(self, sh: Shell, instant: bool = False) -> bool:
        return False


def emitted(hot: bool, method: str, *arguments: object) -> Unit:
    """What that method of the emitter writes."""
    return Unit(hot, lambda emitter: getattr(emitter, method)(*arguments))
