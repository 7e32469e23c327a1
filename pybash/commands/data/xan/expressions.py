"""xan's expression language, parsed straight into functions of a row."""

import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from pybash.commands import CommandError
from pybash.commands.data.reading import Row, find_column, no_column, to_number
from pybash.commands.data.xan.functions import FUNCTIONS, compare, regex, text, truth
from pybash.limits import LimitExceeded

Expression = Callable[[Row], Any]
_TOKEN = re.compile(
    r"""\s*+([0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?|not\s+in\b|\w++|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
    r"|`[^`]*+`|[=!<>]=|&&|\|\||\*\*|//|\+\+|\S|\Z)"
)
_REGEX = re.compile(r"((?:[^/\\]|\\.)*+)/(i?)")
_CONSTANTS = {"true": True, "false": False, "null": None}
_TESTS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_BINARY: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    **{mark: (4, partial(compare, getattr(operator, name))) for mark, name in _TESTS.items()},
    **{name: (4, lambda a, b, name=name: getattr(operator, name)(text(a), text(b))) for name in _TESTS.values()},
    "in": (4, lambda part, whole: FUNCTIONS["contains"](whole, part)),
    "not in": (4, lambda part, whole: not FUNCTIONS["contains"](whole, part)),
    **{mark: (5, FUNCTIONS[name]) for mark, name in {"+": "add", "-": "sub", "++": "concat"}.items()},
    **{mark: (6, FUNCTIONS[name]) for mark, name in {"*": "mul", "/": "div", "//": "idiv", "%": "mod"}.items()},
    "**": (8, FUNCTIONS["pow"]),
}
_POWERS = {"|": 1, "||": 2, "or": 2, "&&": 3, "and": 3} | {mark: power for mark, (power, _) in _BINARY.items()}
_UNARY_POWER = 7


class Clause(NamedTuple):
    name: str
    value: Expression
    aggregate: str = ""
    setting: Any = None  # an aggregate's second argument


@contextmanager
def evaluating() -> Iterator[None]:
    """Turn the faults of running expressions into messages."""
    try:
        yield
    except ZeroDivisionError:
        raise CommandError("division by zero") from None
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        raise CommandError(f"a function got the wrong arguments: {str(error).rpartition('() ')[2]}") from None
    except RecursionError:
        raise LimitExceeded("nesting") from None


def _constant(value: Any) -> Expression:
    return lambda row: value


def _applied(function: Callable[..., Any], arguments: list[Expression]) -> Expression:
    if len(arguments) == 2:
        left, right = arguments
        return lambda row: function(left(row), right(row))
    return lambda row: function(*[argument(row) for argument in arguments])


def _choice(test: Expression, then: Expression, otherwise: Expression = _constant(None)) -> Expression:  # noqa: B008
    return lambda row: then(row) if truth(test(row)) else otherwise(row)


def _logical(left: Expression, right: Expression, settles: bool) -> Expression:
    return lambda row: value if truth(value := left(row)) is settles else right(row)


class Parser:
    """`current` is what `_` stands for. The caller keeps `index` at the number of the row being evaluated."""

    def __init__(self, source: str, header: Row, nesting: int, current: Expression | None = None) -> None:
        self.source, self.header, self.current, self.index = source, header, current, 0
        self.used: list[int] = []  # the columns that are named
        self._room, self._end, self._token = nesting, 0, ""
        self._advance()

    def _advance(self) -> str:
        match: Any = _TOKEN.match(self.source, self._end)
        token, self._start, self._token, self._end = self._token, self._end, match[1], match.end()
        return token

    def _take(self, token: str) -> bool:
        return self._token == token and self._advance() == token

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unexpected(self._token)

    def _unexpected(self, token: str) -> CommandError:
        return CommandError(f"bad expression '{self.source}': unexpected {repr(token) if token else 'end'}")

    def _list(self, closing: str) -> list[Expression]:
        items: list[Expression] = []
        while not self._take(closing):
            if items:
                self._expect(",")
            items.append(self._expression())
        return items

    def _column(self, name: str) -> Expression:
        if (index := find_column(self.header, name)) is None:
            raise no_column(self.header, name)
        self.used += [index] * (index not in self.used)
        return operator.itemgetter(index)

    def _call(self, name: str, arguments: list[Expression]) -> Expression:
        if name == "if" and len(arguments) in (2, 3):
            return _choice(*arguments)
        if name == "index":
            return lambda row: self.index
        if name == "col" and len(arguments) == 1:
            return lambda row: row[key] if type(key := arguments[0](row)) is int else self._column(text(key))(row)
        if name in _BINARY and name != "in":
            return _applied(_BINARY[name][1], arguments)
        if name in ("and", "or") and len(arguments) == 2:
            return _logical(arguments[0], arguments[1], name == "or")
        if name not in FUNCTIONS:
            raise CommandError(f"unknown function {name}(), or the wrong number of arguments")
        return _applied(FUNCTIONS[name], arguments)

    def _operand(self) -> Expression:
        if self._token == "/" and (literal := _REGEX.match(self.source, self._end)):
            self._end = literal.end()
            self._advance()
            return _constant(regex(literal[1], bool(literal[2])))
        token = self._advance()
        if token in ("-", "!", "not"):
            power = 3 if token == "not" and self._token != "(" else _UNARY_POWER
            return self._call("neg" if token == "-" else "not", [self._expression(power)])
        if token == "(":
            inner = self._expression()
            self._expect(")")
            return inner
        if token == "[":
            return _applied(lambda *items: list(items), self._list("]"))
        if len(token) > 1 and token[0] in "\"'":
            return _constant(re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), token[1:-1]))
        if token[:1].isdigit():
            return _constant(to_number(token))
        if not re.match(r"\w|`.", token):
            raise self._unexpected(token)
        if self._take("("):
            return self._call(token, self._list(")"))
        if token == "_" and self.current:
            return self.current
        return _constant(_CONSTANTS[token]) if token in _CONSTANTS else self._column(token.strip("`"))

    def _piped(self, left: Expression) -> Expression:
        outer, kept = self.current, [None]
        self.current = lambda row: kept[0]
        bare = self._token in FUNCTIONS and not self.source[self._end :].lstrip().startswith("(")
        right = self._call(self._advance(), [self.current]) if bare else self._expression(1)
        self.current = outer

        def run(row: Row) -> Any:
            kept[0] = left(row)
            return right(row)

        return run

    def _expression(self, floor: int = 0) -> Expression:
        self._room -= 1
        if self._room < 0:
            raise LimitExceeded("nesting")
        left = self._operand()
        while True:
            mark = " ".join(self._token.split())
            if self._take("."):
                name = self._advance()
                self._expect("(")
                left = self._call(name, [left, *self._list(")")])
            elif self._take("["):
                start = _constant(0) if self._token == ":" else self._expression()
                is_slice = self._take(":")
                left = self._call("slice" if is_slice else "get", [left, start, *self._list("]")])
            elif (power := _POWERS.get(mark, 0)) <= floor:
                self._room += 1
                return left
            elif self._advance() == "|":
                left = self._piped(left)
            elif mark in _BINARY:
                left = _applied(_BINARY[mark][1], [left, self._expression(power - (mark == "**"))])
            else:
                left = _logical(left, self._expression(power), mark in ("||", "or"))

    def whole(self) -> Expression:
        expression = self._expression()
        self._expect("")
        return expression

    def clauses(self, aggregated: bool = False) -> list[Clause]:
        """`EXPRESSION as NAME, ...`. When `aggregated`, each expression is one call of an aggregate."""
        clauses: list[Clause] = []
        while not clauses or self._take(","):
            start, aggregate, setting = self._start, "", None
            if aggregated:
                aggregate = self._advance()
                self._expect("(")
                value, *rest = self._list(")") or [_constant(True)]
                setting = rest[0]([]) if rest else None
            else:
                value = self._expression()
            name = self.source[start : self._start].strip()
            clauses.append(
                Clause(self._advance().strip("\"'`") if self._take("as") else name, value, aggregate, setting)
            )
        self._expect("")
        return clauses
