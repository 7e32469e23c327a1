"""test and [."""

import operator
from collections.abc import Awaitable, Callable
from typing import Any

from pybash.builtins.declaration import builtin, integer
from pybash.limits import LimitExceeded
from pybash.runtime.conditions import compare_files, unary_test
from pybash.runtime.control import BuiltinError
from pybash.runtime.shell import Shell
from pybash.syntax.conditions import BINARY, UNARY

Comparisons = dict[str, Callable[[Any, Any], bool]]
_TEXTUAL: Comparisons = {"=": operator.eq, "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt}
_NUMERIC: Comparisons = {"-" + name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


@builtin("test [expr]", takes_help=False)
def test(sh: Shell, argv: list[str]) -> int | Awaitable[int]:
    """Succeed if the expression is true. `!`, `-a`, `-o` and parentheses combine these tests:

    files: -e -f -d -L -p -c -s -r -w -x -u -g -k -O -G -N, and FILE -nt, -ot or -ef FILE
    text: -n, -z, =, !=, <, >; numbers: -eq -ne -lt -le -gt -ge; the shell: -v NAME, -R NAME, -o OPTION, -t FD
    """
    return bracket(sh, [*argv, "]"])


@builtin("[ arg... ]", takes_help=False)
def bracket(sh: Shell, argv: list[str]) -> int | Awaitable[int]:
    """The same as `test`, with `]` as its last argument."""
    if argv[-1] != "]":
        raise BuiltinError("missing `]'", 2)
    if len(argv) == 5 and (argv[2] in _NUMERIC or argv[2] in _TEXTUAL):
        return 0 if _compare(argv[1], argv[2], argv[3]) else 1
    if len(argv) == 4 and argv[1] in ("-z", "-n"):
        return 0 if (argv[1] == "-n") == bool(argv[2]) else 1
    return _status(sh, argv[1:-1])


def _compare(left: str, comparison: str, right: str) -> bool:
    if comparison in _TEXTUAL:
        return _TEXTUAL[comparison](left, right)
    first, second = integer(left), integer(right)
    if first is None or second is None:
        raise BuiltinError(f"{left if first is None else right}: integer expression expected", 2)
    return _NUMERIC[comparison](first, second)


async def _status(sh: Shell, words: list[str]) -> int:
    return int(not await _by_count(sh, words))


async def _binary(sh: Shell, left: str, comparison: str, right: str) -> bool:
    if comparison in ("-nt", "-ot", "-ef"):
        return await compare_files(sh, comparison, left, right)
    return _compare(left, comparison, right)


async def _by_count(sh: Shell, words: list[str]) -> bool:
    """Up to four words, POSIX decides by their number, so that an operand may look like an operator."""
    match words:
        case [] | [_]:
            return any(words)
        case [left, middle, right] if middle in BINARY:
            return await _binary(sh, left, middle, right)
        case [left, "-a" | "-o" as junction, right]:
            return bool(left and right if junction == "-a" else left or right)
        case ["!", *rest] if len(rest) < 4:
            return not await _by_count(sh, rest)
        case [first, operand]:
            if first not in UNARY:
                raise BuiltinError(f"{first}: unary operator expected", 2)
            return await unary_test(sh, first, operand)
        case ["(", *inner, ")"] if len(inner) < 3:
            return await _by_count(sh, inner)
        case [_, middle, _]:
            raise BuiltinError(f"{middle}: binary operator expected", 2)
    remaining = words[::-1]
    result = await _expression(sh, remaining, 0)
    if remaining:
        problem = f"syntax error: `{remaining[-1]}' unexpected" if remaining[-1][:1] == "-" else "too many arguments"
        raise BuiltinError(problem, 2)
    return result


async def _expression(sh: Shell, remaining: list[str], depth: int) -> bool:
    if depth > sh.budget.limits.nesting:
        raise LimitExceeded("nesting")
    earlier, current = False, await _term(sh, remaining, depth)
    while remaining and remaining[-1] in ("-a", "-o"):
        if remaining.pop() == "-o":
            earlier, current = earlier or current, True
        current &= await _term(sh, remaining, depth)
    return earlier or current


async def _term(sh: Shell, remaining: list[str], depth: int) -> bool:
    negated = False
    while remaining and remaining[-1] == "!":
        negated = remaining.pop() and not negated  # type: ignore[assignment]
    if not remaining:
        raise BuiltinError("argument expected", 2)
    word = remaining.pop()
    if word == "(":
        result = await _expression(sh, remaining, depth + 1)
        if not remaining or remaining.pop() != ")":
            raise BuiltinError("`)' expected", 2)
    elif len(remaining) > 1 and remaining[-1] in BINARY:
        result = await _binary(sh, word, remaining.pop(), remaining.pop())
    elif remaining and word in UNARY:
        result = await unary_test(sh, word, remaining.pop())
    else:
        result = bool(word)
    return result != negated
