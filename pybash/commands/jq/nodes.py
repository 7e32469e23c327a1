"""The syntax tree of a jq program, with its names resolved."""

from collections.abc import Iterable
from typing import Any

ONE, OPTIONAL, MANY = range(3)  # how many outputs an expression can have, errors aside


class CompileError(Exception):
    def __init__(self, message: str, start: int | None = None, length: int = 1) -> None:
        self.message, self.start, self.length = message, start, length

    def report(self, source: str) -> str:
        if self.start is None:
            return self.message
        before = source[: self.start].split("\n")
        line, column = source.split("\n")[len(before) - 1], len(before[-1])
        place = f"at <top-level>, line {len(before)}, column {column + 1}"
        return f"{self.message} {place}:\n    {line}\n    {' ' * column}{'^' * self.length}"


class Name:
    """A variable, a label or a function's parameter."""

    __slots__ = ()


class Node:
    """`kind` names the compiler's method for it, and `parts` are that method's arguments.

    It has at most `outputs` outputs, or as many as the argument for one of `parameters` has, if that is more.
    """

    __slots__ = ("kind", "outputs", "parameters", "parts")

    def __init__(self, kind: str, *parts: Any, like: "Iterable[Node]" = (), outputs: int = ONE) -> None:
        self.kind, self.parts = kind, parts
        self.parameters: frozenset[Name] = frozenset()
        for node in like:
            outputs = max(outputs, node.outputs)
            self.parameters |= node.parameters
        self.outputs: int = outputs

    @property
    def shape(self) -> Any:
        """For `match`."""
        return self.kind, *self.parts


class Function:
    body: Node | None = None  # until it has been parsed
    recursive = False

    def __init__(self, parameters: list[Name], builtin: bool) -> None:
        self.parameters, self.builtin = parameters, builtin


IDENTITY = Node("identity")
EMPTY = Node("empty", outputs=OPTIONAL)
Pattern = Name | list[tuple[Node, "Pattern"]]  # a variable, or keys with the patterns for their values


def constant(value: Any) -> Node:
    return Node("constant", value)


def pipe(first: Node, second: Node) -> Node:
    if first.kind == "pipe":  # the compiler can move a long pipeline's tail into a function, but not its head
        return pipe(first.parts[0], pipe(first.parts[1], second))
    return second if first is IDENTITY else Node("pipe", first, second, like=(first, second))


def native(name: str, *arguments: Node) -> Node:
    return Node("native", name, arguments, like=arguments)


def index(target: Node, key: Node, optional: bool = False) -> Node:
    return Node("index", target, key, optional, like=(target, key), outputs=OPTIONAL if optional else ONE)


def alternative(first: Node, second: Node) -> Node:
    if first.outputs < MANY and not first.parameters:
        return Node("alternative", first, second, like=[second])
    return Node("alternative", first, second, like=(first, second))


def call(function: Function, arguments: list[Node]) -> Node:
    body = function.body
    if body is None or function.recursive:
        function.recursive = True
        return Node("call", function, arguments, outputs=MANY)
    passed = [node for name, node in zip(function.parameters, arguments, strict=True) if name in body.parameters]
    node = Node("call", function, arguments, like=passed, outputs=body.outputs)
    node.parameters |= body.parameters.difference(function.parameters)
    return node


def keys_in(pattern: Pattern) -> list[Node]:
    return [] if isinstance(pattern, Name) else [node for key, inner in pattern for node in (key, *keys_in(inner))]
