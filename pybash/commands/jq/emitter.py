"""The plumbing of jq's compiler: how outputs get from one piece of generated code to the next."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pybash.commands.jq.nodes import MANY, ONE, CompileError, Node
from pybash.compiler.codegen import MAX_BLOCKS, Source

_MAX_LINES = 100_000


class At(NamedTuple):
    """Where an expression runs: the variable with its input, and what its names stand for.

    While `tracing` a path, inputs and outputs are `Place`s.
    """

    subject: str
    names: dict[Any, Any]
    tracing: bool = False

    def on(self, subject: str) -> "At":
        return At(subject, self.names, self.tracing)

    def plain(self) -> "At":
        return At(f"{self.subject}[1]", self.names) if self.tracing else self

    def binding(self, names: dict[Any, Any]) -> "At":
        return At(self.subject, self.names | names, self.tracing)


class Argument(NamedTuple):
    """What was passed to an inlined function."""

    node: Node
    names: dict[Any, Any]
    outputs: int


Then = Callable[[str], None]
"""Writes the code that takes one output, given its variable. It is called once, unless it is a `Sink`."""


class Sink:
    """A `Then` so short that it may be written many times. It raises nothing.

    `last` means that nothing is left to do afterwards in this recursive function, so that a call can replace it.
    """

    def __init__(self, write: Then, last: bool = False) -> None:
        self.write, self.last = write, last

    def __call__(self, value: str) -> None:
        self.write(value)


def not_last(then: Then) -> Then:
    return Sink(then.write) if isinstance(then, Sink) and then.last else then


class Emitter:
    def __init__(self) -> None:
        self.source = Source()
        self.line, self.block, self.temporary = self.source.line, self.source.block, self.source.temporary
        self.constants: dict[str, Any] = {}  # by variable
        self.booleans: set[str] = set()
        self.variables: list[str] = []  # that may hold a value
        self.yielding = Sink(lambda value: self.line(f"yield {value}"))
        self._function_depth = 0

    def emit(self, node: Node, at: At, then: Then) -> None:
        raise NotImplementedError

    def outputs(self, node: Node, at: At) -> int:
        outputs = node.outputs
        for name in node.parameters:
            argument = at.names[name]
            outputs = max(outputs, argument.outputs if isinstance(argument, Argument) else MANY)
        return outputs

    @property
    def is_deep(self) -> bool:
        if len(self.source.lines) > _MAX_LINES:
            raise CompileError("the program is too large")
        return self.source.depth - self._function_depth > MAX_BLOCKS

    def new_variable(self) -> str:
        self.variables.append(self.temporary())
        return self.variables[-1]

    def store(self, expression: str, boolean: bool = False) -> str:
        self.line(f"{(name := self.temporary() if boolean else self.new_variable())} = {expression}")
        if boolean:
            self.booleans.add(name)
        return name

    def assigning(self, name: str) -> Sink:
        return Sink(lambda value: self.line(f"{name} = {value}"))

    def truth(self, value: str) -> str:
        return value if value in self.booleans else f"({value} is not None and {value} is not False)"

    def value(self, node: Node, at: At) -> str:
        """For a node with exactly one output."""
        found: list[str] = []
        self.emit(node, at, found.append)
        return found[0]

    @contextmanager
    def function(self, header: str) -> Iterator[None]:
        with self.block(f"def {header}"):
            outer, self._function_depth = self._function_depth, self.source.depth
            yield
            self._function_depth = outer
            self.line("return; yield")

    def generator(self, write: Callable[[Then], None]) -> str:
        with self.function(f"{(name := self.temporary())}()"):
            write(self.yielding)
        return f"{name}()"

    def tick(self) -> None:
        self.line("if next(ticks): yield PAUSE")

    def loop(self, iterable: str, then: Then) -> None:
        with self.block(f"for {(item := self.new_variable())} in {iterable}"):
            self.tick()
            not_last(then)(item)

    def consume(self, stream: str, then: Then) -> None:
        """Loop over generated code's outputs, passing its signals on."""
        stream = self.store(stream)  # in a variable, where `measure` can see it
        if isinstance(then, Sink) and then.write is self.yielding.write:
            return self.line(f"yield from {stream}")
        with self.block(f"for {(item := self.new_variable())} in {stream}"):
            self.line(f"if type({item}) in SIGNALS: yield {item}; continue")
            return not_last(then)(item)

    def gather(self, outputs: int, write: Callable[[Then], None], then: Then) -> None:
        """Bring together the outputs of code that makes them in several places, or inside a block of its own."""
        if isinstance(then, Sink):
            write(then)
        elif outputs == MANY:
            self.consume(self.generator(write), then)
        elif outputs == ONE:
            write(self.assigning(result := self.new_variable()))
            then(result)
        else:
            write(self.assigning(result := self.store("NOTHING")))
            with self.block(f"if {result} is not NOTHING"):
                then(result)

    def product(self, nodes: Sequence[Node], at: At, then: Callable[[list[str]], None]) -> None:
        """Every combination of the nodes' outputs. The first varies the slowest."""
        values: list[str] = []
        for position, node in enumerate(nodes):
            if self.outputs(node, at) != ONE:
                rest = nodes[position + 1 :]
                break
            values.append(self.value(node, at))
        else:
            return then(values)

        def others(first: str) -> None:
            if not self.is_deep:
                return self.product(rest, at, lambda more: then([*values, first, *more]))
            packed = self.generator(lambda out: self.product(rest, at, lambda more: out(f"[{', '.join(more)}]")))
            return self.consume(packed, lambda row: then([*values, first, *(f"{row}[{n}]" for n in range(len(rest)))]))

        return self.emit(node, at, others)
