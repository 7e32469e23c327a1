"""The syntax tree of an awk program."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Node = Any  # one of the classes below; an expression is a statement too


class Constant(NamedTuple):
    value: float | str


class Pattern(NamedTuple):
    source: str


class Variable(NamedTuple):
    name: str


class Field(NamedTuple):
    position: Node


class Element(NamedTuple):
    array: Node  # a `Variable`, or an `Element` for an array of arrays
    key: Node


class Membership(NamedTuple):
    array: Node
    key: Node


class Assignment(NamedTuple):
    """`operator` is "" for plain assignment. `++x` is `x += 1`, and `x++` is that with `gives_old`."""

    target: Node
    operator: str
    value: Node
    gives_old: bool = False


class Unary(NamedTuple):
    operator: str
    operand: Node


class Binary(NamedTuple):
    operator: str
    left: Node
    right: Node


class Chain(NamedTuple):
    """Operands joined by `&&`, `||`, " " for concatenation, or "," for the parts of a subscript."""

    operator: str
    operands: list[Node]


class Conditional(NamedTuple):
    condition: Node
    then: Node
    otherwise: Node


class Grouping(NamedTuple):
    items: list[Node]


class Call(NamedTuple):
    name: str
    arguments: list[Node]


class Builtin(NamedTuple):
    name: str
    arguments: list[Node]


class Getline(NamedTuple):
    target: Node | None
    how: str = ""  # `<` or `|`
    source: Node | None = None


class Print(NamedTuple):
    is_formatted: bool
    arguments: list[Node]
    how: str = ""  # `>`, `>>` or `|`
    destination: Node | None = None


class If(NamedTuple):
    branches: list[tuple[Node, list[Node]]]
    otherwise: list[Node]


class Loop(NamedTuple):
    condition: Node | None
    body: list[Node]
    step: list[Node]
    tests_first: bool = True


class ForIn(NamedTuple):
    variable: Variable
    array: Node
    body: list[Node]


class Switch(NamedTuple):
    subject: Node
    cases: list[tuple[Node | None, list[Node]]]


class Jump(NamedTuple):
    keyword: str  # break, continue, next, nextfile, return or exit
    value: Node | None = None


class Delete(NamedTuple):
    target: Node


class Line(NamedTuple):
    """Marks where the statements after it came from, for messages."""

    place: str


class Rule(NamedTuple):
    first: Node | None
    last: Node | None
    body: list[Node]
    line: Line


class Function(NamedTuple):
    name: str
    parameters: list[str]
    body: list[Node]


class Program(NamedTuple):
    special: dict[str, list[Node]]  # the statements of BEGIN, END, BEGINFILE and ENDFILE
    rules: list[Rule]
    functions: dict[str, Function]


_HOLDERS = tuple, list
RECORD = Field(Constant(0.0))


def walk(root: Node) -> Iterator[Node]:
    """`root`, which may be a list, and all that is inside it."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, _HOLDERS):
            pending += node


def is_named(node: Node, *names: str) -> bool:
    return type(node) is Variable and node.name in names


def is_record(node: Node) -> bool:
    return type(node) is Field and node == RECORD
