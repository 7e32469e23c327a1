"""What git's modules share: entries, declaring a subcommand, and failing."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Self, TypeVar, get_type_hints

from pybash.commands import Arguments, operands
from pybash.commands.declaration import Command

Body = TypeVar("Body", bound=Callable[[Any, Any], Awaitable[int | None]])
NO_SHA = "0" * 40
FILE, PROGRAM, LINK, TREE, SUBMODULE = 0o100644, 0o100755, 0o120000, 0o40000, 0o160000


class Entry(NamedTuple):
    mode: int
    sha: str


Snapshot = dict[str, Entry]
"""A tree, the index or the work tree, flat, by path from the top."""


class GitError(Exception):
    """Its text goes to standard error as it is."""

    def __init__(self, text: str, status: int = 1) -> None:
        super().__init__(text)
        self.status = status


def fatal(message: str) -> GitError:
    return GitError(f"fatal: {message}", 128)


class Words(Arguments):
    """The operands before `--` are `words`, and those after it are `paths`."""

    words: list[str] = operands("ARG")
    paths: list[str]
    separated: bool

    @classmethod
    def parse(cls, words: list[str]) -> Self:
        cut = words.index("--") if "--" in words else len(words)
        self = super().parse(words[:cut])
        self.paths, self.separated = words[cut + 1 :], cut < len(words)
        return self

    @property
    def operands(self) -> list[str]:
        return self.words + self.paths

    def one_of(self, least: int, most: int, default: str = "") -> str:
        """The first operand, after checking how many there are."""
        if not least <= len(self.operands) <= most:
            raise GitError("error: wrong number of arguments", 129)
        return next(iter(self.operands), default)


class Subcommand(NamedTuple):
    command: Command
    needs_repository: bool


DECLARED: dict[str, Subcommand] = {}


def subcommand(name: str, summary: str, needs_repository: bool = True) -> Callable[[Body], Body]:
    """Declare `async def body(repo, options)`."""

    def declare(body: Body) -> Body:
        arguments = get_type_hints(body)["options"]
        command = Command(f"git {name}", body, arguments, summary, "[OPTION]... [ARG]...", "", 128, "", False)
        DECLARED[name] = Subcommand(command, needs_repository)
        return body

    return declare


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def parents_of(path: str) -> list[str]:
    """The directories above `path`, outermost first."""
    return [path[: slash.start()] for slash in re.finditer("/", path)]
