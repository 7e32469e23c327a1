"""What the emitters of arithmetic, words, conditions and commands have in common."""

import operator
from collections.abc import Callable, Coroutine
from typing import Any

from pybash.compiler.codegen import Source
from pybash.compiler.unit import Unit
from pybash.kernel.waiting import on_new_stack
from pybash.limits import Abort
from pybash.pattern.glob import escape_glob
from pybash.runtime import (
    arithmetic,
    assignment,
    conditions,
    control,
    execution,
    fields,
    jobs,
    keywords,
    lookup,
    operators,
    redirection,
    subshells,
    tracing,
    traps,
)
from pybash.runtime.shell import Shell
from pybash.syntax.arithmetic import wrap
from pybash.syntax.parser import Parser

MAX_CONSTANTS = 10_000
_RUNTIME = [arithmetic, assignment, conditions, control, execution, fields, jobs, keywords, lookup, operators]
HELPERS: dict[str, Any] = {
    name: value
    for module in (*_RUNTIME, redirection, subshells, tracing, traps)
    for name, value in vars(module).items()
    if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
} | {"escape_glob": escape_glob, "on_new_stack": on_new_stack, "setitem": operator.setitem, "wrap": wrap}
"""What generated code can call: the public names of the runtime."""


class Emitter(Source):
    """In the generated function, `sh` is the shell, `S` its plain variables and `B` the budget.

    `hot` code is likely to run many times, so it is worth the longer compilation of fast paths written in place.
    """

    nesting = 0  # of expressions: Python's parser takes only so many

    def __init__(self, sh: Shell, hot: bool) -> None:
        super().__init__()
        self._shell = sh
        self.hot = hot
        self.lines += [" async def unit(sh):", "  S = sh.plain; B = sh.budget"]
        self.indent = "  "

    def finish(self, result: str | None) -> Callable[[Shell], Coroutine[Any, Any, Any]]:
        self.lines += [f"  return {result}", " return unit"]
        function: Callable[[Shell], Coroutine[Any, Any, Any]] = self.run(HELPERS)
        return function

    def constant(self, value: object) -> str:
        if len(self.constants) > MAX_CONSTANTS:  # compile() cannot be interrupted
            raise Abort(f"one command has more than {MAX_CONSTANTS} expansions, operators and branches", 126)
        return super().constant(value)

    def parser(self, text: str, line: int = 1) -> Parser:
        """For text that bash parses only when it is about to run, by the options of that moment."""
        return self._shell.configure(Parser(text, line))

    def unit(self, emit: Callable[..., str | None], *arguments: Any) -> Unit:
        """`emit(emitter, *arguments)` writes the statements, and may return an expression for the result."""
        return Unit(self.hot, lambda emitter: emit(emitter, *arguments))

    def separately(self, emit: Callable[..., str | None], *arguments: Any) -> str:
        """An expression that runs something nested too deeply for this function."""
        return f"(await on_new_stack({self.constant(self.unit(emit, *arguments))}.call(sh)))"
