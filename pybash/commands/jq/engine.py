"""jq as a library, for the jq command and for those built on it.

    engine = Engine(ctx, await compile_program(ctx, ".a + $b", ["b"]), {"b": 1})
    results = await engine.evaluate({"a": 2})

Values are those of `json`. Faults are `CompileError`, `JqError` and `Halt`.
"""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from time import monotonic
from typing import Any, NamedTuple

from pybash.commands import Context
from pybash.commands.jq import boxes, machine, natives, operators, paths, values, writer
from pybash.commands.jq.emitter import At
from pybash.commands.jq.folds import Folds
from pybash.commands.jq.machine import TICKS, Call, Signal, as_calls, measure
from pybash.commands.jq.nodes import CompileError, Name, Node
from pybash.commands.jq.parser import Parser
from pybash.commands.jq.values import MAX_DEPTH, ON_PYODIDE, JqError, Value
from pybash.lazy import script_cache
from pybash.limits import LimitExceeded
from pybash.text import decode

_HELPERS: dict[str, Any] = {**vars(values), **vars(operators), **vars(paths), **vars(boxes), **vars(machine)}
_HELPERS |= {"to_json": writer.to_json, "count": natives.count, "object_key": natives.object_key, "clock": monotonic}
_HELPERS |= {"SIGNALS": frozenset({Signal, Call})}
_TICKS = (False,) * (TICKS - 1) + (True,)
_CALLS_PER_LEVEL = 500  # jq's calls are its loops, and take none of Python's stack, so they go deeper than the shell's
_MOST_IMPORTS = 100


class Program(NamedTuple):
    bind: Callable[..., Any]
    recurses: bool
    variables: tuple[str, ...]


class _MissingModuleError(Exception):
    """The parser cannot wait for a file, so it starts again once that has been read."""


def _compile_tree(tree: Node, variables: list[Name], trace_arguments: bool = False) -> tuple[Callable[..., Any], bool]:
    """`bind(budget, ticks, abandoned, *variables)`, which gives the main generator; and whether that recurses."""
    compiler = Folds(trace_arguments)
    names = {name: compiler.temporary() for name in variables}
    with compiler.block(f"def bind({', '.join(['budget', 'ticks', 'abandoned', *names.values()])})"):
        with compiler.function("main(inputs)"):
            compiler.loop("inputs", lambda subject: compiler.emit(tree, At(subject, names), compiler.yielding))
        compiler.line("return main")
    compiler.line("return bind")
    if compiler.needs_traced_arguments and not trace_arguments:
        return _compile_tree(tree, variables, trace_arguments=True)
    return compiler.source.run(_HELPERS), compiler.recurses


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
        return Program(*_compile_tree(Parser(source, names, load).program(), list(names.values())), variables)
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

    room = sys.maxsize  # how many `outputs` may wait before `take_outputs` is called

    def __init__(self, ctx: Context, program: Program, variables: Mapping[str, Value]) -> None:
        self.ctx, self.program = ctx, program
        self._env = dict(ctx.env)
        self._abandoned: list[Any] = []
        self._calls: list[Call] = []
        self.outputs: list[Value] = []
        self._stream: Any = None
        given = [variables[name] for name in program.variables]
        self._main = program.bind(ctx.budget, cycle(_TICKS), self._abandoned, *given)
        self._pauses_to_probe = 2
        ctx.budget.gauges[ctx] = lambda: self._measure()[0]

    def _measure(self) -> tuple[int, int]:
        return measure([self._stream, self.outputs, *self._calls], self.ctx.budget.check_time)

    def _probe_depth(self) -> None:
        """Stop a loop that nests its state ever deeper. The more there is to look through, the less often we look."""
        self._pauses_to_probe -= 1
        if not self._pauses_to_probe:
            size, depth = self._measure()
            if depth > MAX_DEPTH:
                raise LimitExceeded("nesting")
            self._pauses_to_probe = 2 + (size >> 16) + len(self._calls) // 64

    def take_outputs(self) -> bool:
        """Deal with `outputs`, and say whether to `flush`."""
        return False

    async def flush(self) -> None:
        """Called every few milliseconds."""

    async def answer(self, question: str, argument: Value) -> Value:
        """What a builtin wants of the world. For "input", that is a list of one value, or None at the end.

        For "inputs" it is an iterator of some values.
        """
        if question == "stderr":
            await self.ctx.stderr.write(argument.encode(errors="replace"))
        return self._env if question == "env" else None

    async def run(self, inputs: Iterable[Value]) -> None:
        """Append the outputs for each of `inputs` to `outputs`."""
        budget, outputs = self.ctx.budget, self.outputs
        stream = self._stream = self._main(inputs)
        if self.program.recurses:
            stream = as_calls(stream, self._calls, self._abandoned, budget.limits.call_depth * _CALLS_PER_LEVEL)
        try:
            for item in stream:
                if type(item) is not Signal:
                    outputs.append(item)
                    if len(outputs) >= self.room and self.take_outputs():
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
        results = self.outputs = list[Value]()
        await self.run([value])
        return results
