"""A parsed sed script."""

from typing import Literal, NamedTuple

from pybash.pattern import Regex


class Address(NamedTuple):
    """`ahead` is `+N` and `multiple` is `~N`. A `regex` of None stands for the last one used."""

    kind: Literal["line", "step", "last", "regex", "ahead", "multiple"]
    number: int = 0
    step: int = 0
    regex: Regex | None = None


class CaseChange(NamedTuple):
    letter: str  # one of U, L, E, u and l


Replacement = tuple[str | int | CaseChange, ...]
"""Text, numbers of groups, and changes of case."""


class Substitution(NamedTuple):
    regex: Regex | None
    replacement: Replacement
    every: bool
    occurrence: int
    actions: str  # p, e and w, in the order in which they happen


class Instruction:
    """`text` is the text, label or file name; a block's instructions are its `body`."""

    first: Address | None = None
    last: Address | None = None
    negated = False
    text = ""
    number: int | None = None
    substitution: Substitution
    table: dict[int, int]
    body: list["Instruction"]

    def __init__(self) -> None:
        self.letter = ""


class Piece(NamedTuple):
    """One -e, or the contents of the -f file called `path`."""

    text: str
    path: str | None = None
