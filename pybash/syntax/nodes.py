"""The syntax tree. `start` is an offset into the script, `line` counts from 1, and `text` is the source as written."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    Node = TypeVar("Node")

    def new_node(kind: type[Node], fields: tuple[object, ...], /) -> Node:
        """Make a node from all its fields, in half the time that its class takes."""

else:
    new_node = tuple.__new__

# Words.


class Literal(NamedTuple):
    text: str


class Quoted(NamedTuple):
    """The value of '...', $'...' or a backslash escape."""

    value: str


class DoubleQuoted(NamedTuple):
    parts: "Parts"


class Parameter(NamedTuple):
    """`$name` or `${<prefix>name[subscript]<operator>operand}`.

    `prefix` is "#" or "!". `second` is the replacement after `/`, or the length in a slice.
    """

    text: str
    name: str
    subscript: str | None = None
    prefix: str = ""
    operator: str = ""
    operand: "Parts" = ()
    second: "Parts | None" = None


class BadSubstitution(NamedTuple):
    """A `${...}` that makes no sense. Bash complains only when it is expanded."""

    text: str


class CommandSubstitution(NamedTuple):
    text: str
    body: "Body"


class Backquoted(NamedTuple):
    """Bash parses `script` only when it runs."""

    text: str
    script: str


class ProcessSubstitution(NamedTuple):
    text: str
    body: "Body"


class ArithmeticExpansion(NamedTuple):
    text: str
    parts: "Parts"


Part: TypeAlias = (
    Literal
    | Quoted
    | DoubleQuoted
    | Parameter
    | BadSubstitution
    | CommandSubstitution
    | Backquoted
    | ProcessSubstitution
    | ArithmeticExpansion
)
Parts: TypeAlias = tuple[Part, ...]


class Word(NamedTuple):
    text: str
    parts: Parts
    start: int = 0


class Assignment(NamedTuple):
    """`name[subscript]+=value`. In an array's elements `name` is empty."""

    text: str
    name: str
    subscript: str | None
    append: bool
    value: Parts
    elements: "tuple[Word | Assignment, ...] | None"
    start: int


class HereDocument:
    """Filled in when the parser reaches the lines after its command."""

    def __init__(self, delimiter: str, quoted: bool, strip_tabs: bool) -> None:
        self.delimiter = delimiter
        self.quoted = quoted
        self.strip_tabs = strip_tabs
        self.text = ""


class Redirect(NamedTuple):
    """`fd` is a number, the variable of `{name}>`, or None for the operator's default."""

    fd: int | str | None
    operator: str
    target: Word
    document: HereDocument | None = None


# The inside of [[ ]].


class UnaryTest(NamedTuple):
    operator: str
    operand: Word


class BinaryTest(NamedTuple):
    operator: str
    left: Word
    right: Word


class CompoundTest(NamedTuple):
    """`operator` is "&&" or "||" over several operands, or "!" or "(" over one."""

    operator: str
    operands: "tuple[Test, ...]"


Test: TypeAlias = UnaryTest | BinaryTest | CompoundTest

# Commands.


class Simple(NamedTuple):
    """An `Assignment` among the `words` is an argument of `declare` or its kin."""

    assignments: tuple[Assignment, ...]
    words: tuple[Word | Assignment, ...]
    redirects: tuple[Redirect, ...]
    line: int
    start: int


class Pipeline(NamedTuple):
    """`timed` is "", "time" or "time -p"."""

    commands: "Body"
    negated: bool
    timed: str
    line: int
    start: int


class AndOr(NamedTuple):
    first: "Command"
    rest: "tuple[tuple[str, Command], ...]"
    line: int
    start: int


class Background(NamedTuple):
    command: "Command"
    line: int
    start: int


class Redirected(NamedTuple):
    command: "Command"
    redirects: tuple[Redirect, ...]
    line: int
    start: int


class Group(NamedTuple):
    body: "Body"
    line: int
    start: int


class Subshell(NamedTuple):
    body: "Body"
    line: int
    start: int


class If(NamedTuple):
    branches: "tuple[tuple[Body, Body], ...]"
    otherwise: "Body"
    line: int
    start: int


class While(NamedTuple):
    keyword: str  # or "until"
    condition: "Body"
    body: "Body"
    line: int
    start: int


class For(NamedTuple):
    keyword: str  # or "select"
    name: str
    words: tuple[Word, ...]
    body: "Body"
    line: int
    start: int


class Arithmetic(NamedTuple):
    expression: Word
    line: int
    start: int


class ArithmeticFor(NamedTuple):
    initial: Arithmetic
    condition: Arithmetic
    step: Arithmetic
    body: "Body"
    line: int
    start: int


class CaseItem(NamedTuple):
    patterns: tuple[Word, ...]
    body: "Body"
    terminator: str


class Case(NamedTuple):
    subject: Word
    items: tuple[CaseItem, ...]
    line: int
    start: int


class Conditional(NamedTuple):
    test: Test
    line: int
    start: int


class FunctionDefinition(NamedTuple):
    name: str
    body: "Command"
    line: int
    start: int


class Coprocess(NamedTuple):
    name: str
    command: "Command"
    line: int
    start: int


Command: TypeAlias = (
    Simple
    | Pipeline
    | AndOr
    | Background
    | Redirected
    | Group
    | Subshell
    | If
    | While
    | For
    | Arithmetic
    | ArithmeticFor
    | Case
    | Conditional
    | FunctionDefinition
    | Coprocess
)
Body: TypeAlias = tuple[Command, ...]
