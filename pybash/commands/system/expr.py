"""expr: evaluate an expression."""

import operator
from collections.abc import Callable
from typing import Any

from pybash.commands import Arguments, CommandError, Context, UsageError, command, operands
from pybash.commands.shared.regexes import basic_regex
from pybash.limits import LimitExceeded

_NOTES = """From the loosest: A | B, A & B, < <= = != >= >, + -, * / %, STRING : REGEX. Also ( A ), + WORD,
match STRING REGEX, substr STRING POS LENGTH, index STRING CHARS, length STRING.
The status is 1 if the result is empty or 0, and 2 after an error."""
_MOST_DIGITS = 4000  # Python refuses to convert much longer numbers
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq, "==": operator.eq, "!=": operator.ne, ">=": operator.ge,
    ">": operator.gt,
}  # fmt: skip
_LEVELS = {"|": 1, "&": 2, **dict.fromkeys(_COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "/": 5, "%": 5, ":": 6}
_FUNCTIONS = {"length": 1, "match": 2, "index": 2, "substr": 3}


class Options(Arguments):
    words: list[str] = operands("WORD")


def _integer(text: str) -> int | None:
    if not (text.isascii() and text.removeprefix("-").isdigit()):
        return None
    if len(text) > _MOST_DIGITS:
        raise CommandError(f"numbers may have {_MOST_DIGITS} digits")
    return int(text)


def _is_true(text: str) -> bool:
    return text == "-" or bool(text.removeprefix("-").lstrip("0"))


def _match(text: str, source: str) -> str:
    regex = basic_regex(source)
    match = regex.match(text)
    if regex.groups:
        return (match and match.group(1)) or ""
    return str(match.end() if match else 0)


def _binary(left: str, sign: str, right: str) -> str:
    if sign == "|":
        return left if _is_true(left) else right if _is_true(right) else "0"
    if sign == "&":
        return left if _is_true(left) and _is_true(right) else "0"
    if sign == ":":
        return _match(left, right)
    a, b = _integer(left), _integer(right)
    if sign in _COMPARISONS:
        return str(int(_COMPARISONS[sign](*((left, right) if a is None or b is None else (a, b)))))
    if a is None or b is None:
        raise CommandError("non-integer argument")
    if sign in "/%":
        if not b:
            raise CommandError("division by zero")
        quotient = abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
        return str(quotient if sign == "/" else a - quotient * b)
    if sign == "*" and len(left + right) > _MOST_DIGITS:
        raise CommandError(f"numbers may have {_MOST_DIGITS} digits")
    return str(a + b if sign == "+" else a - b if sign == "-" else a * b)


def _call(name: str, text: str, *more: str) -> str:
    if name == "length":
        return str(len(text))
    if name == "match":
        return _match(text, more[0])
    if name == "index":
        return str(min((text.find(char) + 1 for char in set(more[0]) if char in text), default=0))
    start, length = (_integer(each) or 0 for each in more)
    return text[start - 1 : start - 1 + length] if start > 0 and length > 0 else ""


class Evaluator:
    """`live` is False in an operand that is only checked for its syntax."""

    def __init__(self, words: list[str], nesting: int) -> None:
        self.rest = words[::-1]
        self.last = ""
        self.room = nesting

    def take(self) -> str:
        if not self.rest:
            raise CommandError(f"syntax error: missing argument after ‘{self.last}’")
        self.last = self.rest.pop()
        return self.last

    def expression(self, live: bool = True, loosest: int = 1) -> str:
        value = self._operand(live)
        while self.rest and _LEVELS.get(self.rest[-1], 0) >= loosest:
            sign = self.take()
            decided = sign in "|&" and _is_true(value) == (sign == "|")
            right = self.expression(live and not decided, _LEVELS[sign] + 1)
            value = _binary(value, sign, right) if live else ""
        return value

    def _operand(self, live: bool) -> str:
        self.room -= 1
        if self.room < 0:
            raise LimitExceeded("nesting")
        value = word = self.take()
        if word == "+":
            value = self.take()
        elif word == ")":
            raise CommandError("syntax error: unexpected ')'")
        elif word == "(":
            value = self.expression(live)
            if not self.rest:
                raise CommandError(f"syntax error: expecting ')' after ‘{self.last}’")
            if self.take() != ")":
                raise CommandError(f"syntax error: expecting ')' instead of ‘{self.last}’")
        elif word in _FUNCTIONS:
            arguments = [self._operand(live) for _ in range(_FUNCTIONS[word])]
            value = _call(word, *arguments) if live else ""
        self.room += 1
        return value


@command("expr", usage="EXPRESSION", notes=_NOTES, failure=2, raw=True)
async def expr(ctx: Context, options: Options) -> int:
    words = options.words[options.words[:1] == ["--"] :]
    if not words:
        raise UsageError("missing operand")
    evaluator = Evaluator(words, ctx.budget.limits.nesting)
    value = evaluator.expression()
    if evaluator.rest:
        raise CommandError(f"syntax error: unexpected argument ‘{evaluator.take()}’")
    await ctx.stdout.print(value + "\n")
    return int(not _is_true(value))
