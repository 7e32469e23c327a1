"""jq as a library, for the jq command and for those built on it.

    engine = Engine(ctx, await compile_program(ctx, ".a + $b", ["b"]), {"b": 1})
    results = await engine.evaluate({"a": 2})

Values are those of `json`. Faults are `CompileError`, `JqError` and `Halt`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

from pybash.commands import Context
from pybash.commands.jq.compiler import compile_tree
from pybash.commands.jq.machine import TICKS, Call, Signal, as_calls, measure
from pybash.commands.jq.nodes import CompileError, Name
from pybash.commands.jq.parser import Parser
from pybash.commands.jq.values import MAX_DEPTH, ON_PYODIDE, JqError, Value
from pybash.lazy import script_cache
from pybash.limits import LimitExceeded
from pybash.text import decode

_TICKS = (False,) * (TICKS - 1) + (True,)
_CALLS_PER_LEVEL = 500  # jq's calls are its loops, and take none of Python's stack, so they go deeper than the shell's
_MOST_IMPORTS = 100


class Program(NamedTuple):
    bind: Callable[..., Any]
    recurses: bool
    variables: tuple[str, ...]


class _MissingModuleError(Exception):
    """The parser cannot wait for a file, so it starts again once that has been read."""


@script_cache(maxsize=256)
def _compile(source: str, variables: tuple[str, ...], modules: tuple[tuple[str, str], ...]) -> Program:
    imports = iter(range(_MOST_IMPORTS))

    def load(path: str, search: list[Value], is_data: bool) -> str:
        name = path + (".json" if is_data else ".jq")
        if next(imports, None) is None:
            raise CompileError(f"circular import of {name}")
        if name not in dict(modules):
            raise _MissingModuleError(name, [folder for folder in search if type(folder) is str])
        return dict(modules)[name]

    names = {"$" + variable: Name() for variable in variables}
    try:
        return Program(*compile_tree(Parser(source, names, load).program(), list(names.values())), variables)
    except (RecursionError, SyntaxError, MemoryError):  # the last two are Python's compiler's ways to say so
        raise CompileError("the program is nested too deeply") from None


async def compile_program(
    ctx: Context, source: str, variables: Iterable[str] = (), library: Sequence[str] = ()
) -> Program:
    """`library` lists the folders in which to look for modules."""
    modules: dict[str, str] = {}
    while True:
        try:
            return _compile(source, tuple(variables), tuple(modules.items()))
        except _MissingModuleError as missing:
            name, search = missing.args
        stem = name.rpartition(".")[0]
        for path in (f"{folder}/{each}" for folder in (*search, *library, ".") for each in (name, f"{stem}/{name}")):
            if await ctx.fs.probe(path):
                modules[name] = decode(await ctx.fs.read_bytes(path))
                break
        else:
            raise CompileError(f"module not found: {stem}")


class Engine:
    """A program with its variables. Override `answer` to give it further inputs, and `flush` to stream its outputs."""

    def __init__(self, ctx: Context, program: Program, variables: Mapping[str, Value]) -> None:
        self.ctx, self.program = ctx, program
        self._env = dict(ctx.env)
        self._abandoned: list[Any] = []
        self._calls: list[Call] = []
        self._alive: list[Any] = [None, None]  # the running generator, and what `evaluate` has gathered
        values = [variables[name] for name in program.variables]
        self._main = program.bind(ctx.budget, cycle(_TICKS), self._abandoned, *values)
        self._pauses_to_probe = 2
        ctx.budget.gauges[ctx] = lambda: self._measure()[0]

    def _measure(self) -> tuple[int, int]:
        return measure([*self._alive, *self._calls], self.ctx.budget.check_time)

    def _probe_depth(self) -> None:
        """Stop a loop that nests its state ever deeper. The more there is to look through, the less often we look."""
        self._pauses_to_probe -= 1
        if not self._pauses_to_probe:
            size, depth = self._measure()
            if depth > MAX_DEPTH:
                raise LimitExceeded("nesting")
            self._pauses_to_probe = 2 + (size >> 16) + len(self._calls) // 64

    async def flush(self) -> None:
        """Called every few milliseconds."""

    async def answer(self, question: str, argument: Value) -> Value:
        """What a builtin wants of the world. For "input", that is a list of one value, or None at the end."""
        if question == "stderr":
            await self.ctx.stderr.write(argument.encode(errors="replace"))
        return self._env if question == "env" else None

    async def run(self, values: Iterable[Value], emit: Callable[[Value], object]) -> None:
        """Pass each output for each of `values` to `emit`, which returns true to have `flush` called."""
        budget = self.ctx.budget
        try:
            for value in values:
                stream = self._alive[0] = self._main(value)
                if self.program.recurses:
                    stream = as_calls(stream, self._calls, self._abandoned, budget.limits.call_depth * _CALLS_PER_LEVEL)
                for item in stream:
                    if type(item) is not Signal:
                        if emit(item):
                            await self.flush()
                    elif item.kind == "pause":
                        budget.reserve(TICKS * 256)
                        if ON_PYODIDE:
                            self._probe_depth()
                        if budget.charge_steps(TICKS):
                            await self.flush()
                            await budget.pause()
                    else:
                        try:
                            item.value = await self.answer(item.kind, item.value)
                        except JqError as error:
                            item.error = error
        except RecursionError:
            raise LimitExceeded("nesting") from None

    async def evaluate(self, value: Value) -> list[Value]:
        results = self._alive[1] = list[Value]()
        await self.run([value], results.append)
        return results
