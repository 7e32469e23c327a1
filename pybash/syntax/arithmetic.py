"""Parsing arithmetic expressions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pybash.lazy import regex
from pybash.limits import LimitExceeded
from pybash.syntax.parser import Parser
from pybash.syntax.scanner import STRIDE, ParseError, is_name

HOLE = "\0"  # stands for an expansion whose value is a number; no script can contain it
_TOKEN = regex(
    r"\s*+([0-9][\w@#]*|[A-Za-z_]\w*|(?:\+\+|--)(?=\s*[A-Za-z_])|<<=|>>=|\*\*|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|.|)",
    re.ASCII | re.DOTALL,
)
_POSTFIX = regex(r"\s*+(\+\+|--)")
_LEVELS = [
    ",",
    "= *= /= %= += -= <<= >>= &= ^= |=",
    "?",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< <= > >=",
    "<< >>",
    "+ -",
]
_PRECEDENCE = {op: level for level, ops in enumerate([*_LEVELS, "* / %", "**"], 1) for op in ops.split()}
_ASSIGNMENT, _CHOICE, _UNARY = 2, 3, 15
_FOLDED = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_"


class Hole(NamedTuple):
    number: int


class Reference(NamedTuple):
    name: str
    subscript: str | None


class Unary(NamedTuple):
    operator: str
    operand: Expression


class Chain(NamedTuple):
    """Binary operators applied from the left. Each step has its operator, its operand and that operand's offset."""

    first: Expression
    steps: list[tuple[str, Expression, int]]


class Choice(NamedTuple):
    condition: Expression
    then: Expression
    otherwise: Expression


class Update(NamedTuple):
    """An assignment; `operator` is "" for plain `=`. With `postfix` its value is the target's old one."""

    target: Reference
    operator: str
    value: Expression
    offset: int
    postfix: bool = False


Expression: TypeAlias = int | Hole | Reference | Unary | Chain | Choice | Update


class ExpressionError(Exception):
    def __init__(self, problem: str, text: str, offset: int) -> None:
        super().__init__(f'{text.lstrip()}: {problem} (error token is "{text[offset:]}")')


def wrap(number: int) -> int:
    """Overflow as a signed 64-bit integer does."""
    return (number + (1 << 63) & (1 << 64) - 1) - (1 << 63)


def parse_expression(text: str, on_progress: Callable[[], None] | None = None) -> Expression:
    parser = _ExpressionParser(text, on_progress)
    if not parser.token:
        return 0
    expression = parser.expression(1)
    if parser.token:
        known = parser.token[0].isalnum() or parser.token in "_():!~" or parser.token in ("++", "--")
        raise parser.error("syntax error in expression" if known else "syntax error: invalid arithmetic operator")
    return expression


class _ExpressionParser:
    def __init__(self, text: str, on_progress: Callable[[], None] | None) -> None:
        self.text = text
        self.on_progress = on_progress
        self.token = ""
        self.start = self.end = self.holes = self.depth = 0
        self.advance()

    def advance(self) -> str:
        passed = self.token
        found = _TOKEN.match(self.text, self.end)
        assert found is not None
        self.token, self.end = found[1], found.end()
        if self.on_progress is not None and self.end // STRIDE > self.start // STRIDE and self.token:
            self.on_progress()
        if self.token:
            self.start = found.start(1)
        return passed

    def error(self, problem: str) -> ExpressionError:
        return ExpressionError(problem, self.text, self.start)

    def expression(self, lowest: int) -> Expression:
        self.depth += 1
        if self.depth > Parser.room:
            raise LimitExceeded("nesting")
        left = self.operand()
        while (level := _PRECEDENCE.get(self.token, 0)) >= lowest:
            if level == _ASSIGNMENT and not isinstance(left, Reference):
                raise self.error("attempted assignment to non-variable")
            operator, offset = self.advance(), self.start
            if level == _CHOICE:
                if self.token in (":", ""):
                    raise self.error("expression expected")
                then = self.expression(1)
                if self.token != ":":
                    raise self.error("`:' expected for conditional expression")
                self.advance()
                left = Choice(left, then, self.expression(_CHOICE))
            elif level == _ASSIGNMENT and isinstance(left, Reference):
                left = Update(left, operator[:-1], self.expression(_ASSIGNMENT), offset)
            else:
                right = self.expression(level + (operator != "**"))
                if operator in _FOLDED and isinstance(left, int) and isinstance(right, int):  # a long sum needs no code
                    left = wrap(_FOLDED[operator](left, right))
                else:
                    left = left if isinstance(left, Chain) else Chain(left, [])
                    left.steps.append((operator, right, offset))
        self.depth -= 1
        return left

    def operand(self) -> Expression:
        token = self.token
        if token in ("-", "+", "!", "~"):
            self.advance()
            return Unary(token, self.expression(_UNARY))
        if token in ("++", "--"):
            self.advance()
            target = self.reference()
            self.advance()
            return Update(target, token[0], 1, self.start)
        if token == "(":
            self.advance()
            inner = self.expression(1)
            if self.token != ")":
                raise self.error("missing `)'")
            self.advance()
            return Unary("+", inner)
        result: Expression
        if token == HOLE:
            result, self.holes = Hole(self.holes), self.holes + 1
        elif "0" <= token[:1] <= "9":
            result = self.number(token)
        elif is_name(token):
            result = self.reference()
            if postfix := _POSTFIX.match(self.text, self.end):
                result, self.end = Update(result, postfix[1][0], 1, self.start, postfix=True), postfix.end()
        else:
            raise self.error("syntax error: operand expected")
        self.advance()
        return result

    def reference(self) -> Reference:
        if not self.text.startswith("[", self.end):
            return Reference(self.token, None)
        scanner = Parser(self.text)
        scanner.pos = self.end
        try:
            subscript = scanner.subscript()
        except ParseError:
            raise self.error("bad array subscript") from None
        self.end = scanner.pos
        return Reference(self.token, subscript)

    def number(self, token: str) -> int:
        if len(token) < 19 and token.isdigit() and token[0] != "0":
            return int(token)
        text = self.text[: self.end]
        prefix, sharp, digits = token.partition("#")
        if not sharp:
            base, digits = (16, token[2:]) if token[:2] in ("0x", "0X") else (8 if token[0] == "0" else 10, token)
        elif token[0] == "0" or "#" in digits:
            raise ExpressionError("invalid number", text, self.start)
        elif not prefix.isdigit() or len(prefix) > 2 or not 2 <= (base := int(prefix)) <= 64:
            raise ExpressionError("invalid arithmetic base", text, self.start)
        elif not digits:
            raise ExpressionError("invalid integer constant", text, self.start)
        value = 0
        for digit in map(_DIGITS.index, digits.lower() if base <= 36 else digits):
            if digit >= base:
                raise ExpressionError("value too great for base", text, self.start)
            value = wrap(value * base + digit)
        return value
