"""Parsing the inside of `[[ ]]`."""

from pybash.syntax.nodes import BinaryTest, CompoundTest, Test, UnaryTest, Word
from pybash.syntax.scanner import ParseError
from pybash.syntax.words import WordParser

UNARY = frozenset("-" + letter for letter in "abcdefghknoprstuvwxzGLNORS")
NUMERIC = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
BINARY = frozenset(["=", "==", "!=", "<", ">", "-nt", "-ot", "-ef", *NUMERIC])


class ConditionError(ParseError):
    """Bash 5.2 ends a script here as at any syntax error, but with the status of the command before."""


def parse_condition(parser: WordParser) -> Test:
    """Everything after `[[`, through `]]`."""
    test = _junction(parser, "||")
    if not parser.accept("]]"):
        raise _error(parser, "syntax error in conditional expression")
    return test


def _error(parser: WordParser, message: str) -> ParseError:
    token = parser.peek().replace("\n", "newline")
    if not parser.text[parser.pos :].strip():
        return ParseError(parser.line(), "unexpected EOF while looking for `]]'", incomplete=True)
    return ConditionError(parser.line(), message.replace("TOKEN", token), f"syntax error near `{token}'")


def _skip_newlines(parser: WordParser) -> None:
    while parser.accept("\n"):
        pass


def _junction(parser: WordParser, operator: str) -> Test:
    operands: list[Test] = []
    while not operands or parser.accept(operator):
        operands.append(_junction(parser, "&&") if operator == "||" else _term(parser))
        _skip_newlines(parser)
    return operands[0] if len(operands) == 1 else CompoundTest(operator, tuple(operands))


def _operand(parser: WordParser, problem: str, operator: str = "") -> Word:
    word = None if parser.peek() == "]]" else parser.regex() if operator == "=~" else parser.word(pattern=True)
    if word is None:
        raise _error(parser, problem)
    return word


def _term(parser: WordParser) -> Test:
    _skip_newlines(parser)
    token = parser.peek()
    if token in ("!", "("):
        parser.pos += 1
        parser.descend()
        inner = _term(parser) if token == "!" else _junction(parser, "||")
        parser.room += 1
        if token == "(" and not parser.accept(")"):
            raise _error(parser, "unexpected token `TOKEN', expected `)'")
        return CompoundTest(token, (inner,))
    left = _operand(parser, "unexpected token `TOKEN' in conditional command")
    if left.text in UNARY:
        return UnaryTest(left.text, _operand(parser, "unexpected argument `TOKEN' to conditional unary operator"))
    operator = parser.peek()
    if operator in BINARY or operator == "=~":
        parser.pos += len(operator)
        right = _operand(parser, "unexpected argument `TOKEN' to conditional binary operator", operator)
        return BinaryTest(operator, left, right)
    if operator not in ("]]", "&&", "||", ")"):
        raise _error(parser, "conditional binary operator expected")
    return UnaryTest("-n", left)
