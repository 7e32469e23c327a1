"""Declaring a builtin, and reading its arguments by bash's rules."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pybash.builtins import BUILTINS
from pybash.lazy import regex
from pybash.runtime.control import BuiltinError
from pybash.runtime.shell import Builtin, Shell

BuiltinType = TypeVar("BuiltinType", bound=Builtin)
_INTEGER = regex(r"\s*[-+]?0*[0-9]{1,19}[ \t]*", re.ASCII)


def builtin(*synopses: str, takes_help: bool = True) -> Callable[[BuiltinType], BuiltinType]:
    """Declare `function(sh, argv)` under the first word of each synopsis. Its docstring is its help.

    It returns a status, or an awaitable of one. Without `takes_help`, `--help` is an operand like any other.
    """

    def declare(function: BuiltinType) -> BuiltinType:
        for synopsis in synopses:
            BUILTINS[synopsis.split()[0]] = _entry(function, synopsis, takes_help)
        return function

    return declare


def _entry(function: Any, synopsis: str, takes_help: bool) -> Builtin:
    def with_help(sh: Shell, argv: list[str]) -> int | Awaitable[int]:
        if len(argv) > 1 and argv[1] == "--help":
            sh.write(help_text(argv[0]))
            return 0
        return function(sh, argv)  # type: ignore[no-any-return]

    entry: Any = with_help if takes_help else function
    entry.synopsis, entry.__doc__ = synopsis, function.__doc__
    return entry  # type: ignore[no-any-return]


def synopsis_of(name: str) -> str:
    return str(getattr(BUILTINS[name], "synopsis", ""))


def help_text(name: str) -> str:
    lines = (BUILTINS[name].__doc__ or "").strip().splitlines()
    return f"{name}: {synopsis_of(name)}\n" + "".join(f"    {line.removeprefix('    ')}\n" for line in lines)


def usage_error(message: str = "") -> BuiltinError:
    return BuiltinError(message, 2, show_usage=True)


def parse_options(argv: list[str], spec: str, plus: bool = False) -> tuple[list[tuple[str, str]], list[str]]:
    """The options in order, as (letter, value), and the operands. In `spec` a colon follows a letter with a value.

    The value of any other option is its sign: "-", or with `plus` possibly "+".
    """
    options: list[tuple[str, str]] = []
    place = 1
    while place < len(argv):
        word = argv[place]
        if len(word) < 2 or not (word[0] == "-" or (plus and word[0] == "+")):
            break
        place += 1
        if word == "--":
            break
        for after, letter in enumerate(word[1:], 2):
            if letter not in spec or letter == ":":
                raise usage_error(f"{word[0]}{letter}: invalid option")
            if letter + ":" not in spec:
                options.append((letter, word[0]))
                continue
            if after == len(word) and place == len(argv):
                raise usage_error(f"-{letter}: option requires an argument")
            options.append((letter, word[after:] or argv[place]))
            place += after == len(word)
            break
    return options, argv[place:]


def parse_flags(argv: list[str], spec: str) -> tuple[dict[str, str], list[str]]:
    """`parse_options`, where only the last of each letter counts."""
    options, operands = parse_options(argv, spec)
    return dict(options), operands


def integer(text: str) -> int | None:
    """A decimal number that fits in 64 bits."""
    if len(text) < 19 and text.isdigit() and text.isascii():
        return int(text)
    number = int(text) if len(text) < 100 and _INTEGER.fullmatch(text) else None
    return number if number is not None and -(1 << 63) <= number < 1 << 63 else None


def complain(sh: Shell, argv: list[str], message: str) -> int:
    """Report a problem with one operand and go on. Returns the status for it."""
    sh.warn(f"{argv[0]}: {message}")
    return 1
