"""Compiling parameter expansions."""

import re
from abc import abstractmethod
from typing import Any, NamedTuple

from pybash.compiler.arithmetic import ArithmeticEmitter
from pybash.compiler.unit import Unit
from pybash.lazy import regex
from pybash.runtime.fields import QUOTED, QUOTED_LIST, UNQUOTED, UNQUOTED_LIST
from pybash.runtime.lookup import resolve
from pybash.runtime.shell import Shell
from pybash.syntax.nodes import Parameter, Parts
from pybash.syntax.scanner import NAME

SEGMENTS = 6  # a kind of piece whose code gives a list of segments, because their kinds are known only at run time
_TARGET = regex(rf"({NAME})(?:\[(.+)\])?|([0-9]+|[@*#?$!-])", re.DOTALL)
_SPECIAL = {"#": "str(len(sh.args))", "?": "str(+sh.status)", "$": "str(sh.pid)"}


class Piece(NamedTuple):
    """Code for one segment of a word. `fixed` is its text, where that is known already."""

    kind: int
    code: str
    fixed: str | None = None


class ParameterEmitter(ArithmeticEmitter):
    """With `splitting` the word will be split into fields. Otherwise it becomes one string, so lists are joined."""

    @abstractmethod
    def operand(self, parts: Parts, quoted: bool, splitting: bool) -> list[Piece]: ...

    @abstractmethod
    def text(self, parts: Parts, quote: str = "", quoted: bool = False) -> str: ...

    @abstractmethod
    def joined(self, pieces: list[Piece], quote: str = "") -> str: ...

    @abstractmethod
    def segments(self, pieces: list[Piece]) -> str: ...

    @abstractmethod
    def integer(self, parts: Parts) -> str: ...

    def parameter(self, parameter: Parameter, quoted: bool, splitting: bool) -> Piece:
        _, name, subscript, prefix, operator, _, _ = parameter
        kind = QUOTED if quoted else UNQUOTED
        whole = name if name in ("@", "*") else subscript if subscript in ("@", "*") else ""
        if prefix == "#":
            if whole:
                return Piece(kind, f"str({'len(sh.args)' if whole == name else f'count(sh, {self.constant(name)})'})")
            if subscript is not None:
                place = f"{self.constant(name)}, {self.constant(self.subscript(subscript))}"
                return Piece(kind, f"str(length(sh, await measured_element(sh, {place})))")
            return Piece(kind, f"str(length(sh, {self._scalar(parameter)}))")
        if prefix == "!":
            if operator in ("@", "*"):
                return self._list(f"names_with_prefix(sh, {self.constant(name)})", operator, quoted, splitting)
            if subscript in ("@", "*") and not operator:
                return self._list(f"keys(sh, {self.constant(name)})", whole, quoted, splitting)
            target = f"' '.join({self._elements(name)})" if whole else self._optional(parameter)
            indirection = self.constant(Indirection(parameter, quoted, splitting))
            return Piece(SEGMENTS, f"(await {indirection}.expand(sh, {target}))")
        if operator.lstrip(":") in ("-", "=", "?", "+"):
            return self._alternative(parameter, whole, quoted, splitting)
        if whole:
            return self._list(self._operate_on_list(parameter), whole, quoted, splitting)
        return Piece(kind, self._operate(parameter) if operator else self._scalar(parameter))

    def _optional(self, parameter: Parameter) -> str:
        """The value, or None if it is unset."""
        name = parameter.name
        if name in _SPECIAL:
            return _SPECIAL[name]
        if name.isdigit():
            number = self.constant(int(name[:18]))
            found = f"positional(sh, {number})"
            return f"(sh.args[{number} - 1] if len(sh.args) >= {number} else None)" if name[0] != "0" else found
        key = self.constant(name)
        if name in ("!", "-"):
            return f"special_parameter(sh, {key})"
        if parameter.subscript is not None:
            return f"(await element(sh, {key}, {self.constant(self.subscript(parameter.subscript))}))"
        return (
            f"(f'{{S[{key}]}}' if {key} in S else await lookup(sh, {key}))"
            if self.hot
            else f"(await lookup(sh, {key}))"
        )

    def _unbound(self, parameter: Parameter) -> str:
        name = parameter.name if parameter.name.isidentifier() else "$" + parameter.name
        return (
            f"unbound(sh, {self.constant(name if parameter.subscript is None else f'{name}[{parameter.subscript}]')})"
        )

    def _scalar(self, parameter: Parameter) -> str:
        if parameter.name in _SPECIAL:
            return _SPECIAL[parameter.name]
        if parameter.subscript is None and parameter.name.isidentifier():
            key = self.constant(parameter.name)
            return (
                f"(f'{{S[{key}]}}' if {key} in S else await value(sh, {key}))"
                if self.hot
                else f"(await value(sh, {key}))"
            )
        value = self.temporary()
        return f"({self._unbound(parameter)} if ({value} := {self._optional(parameter)}) is None else {value})"

    def _elements(self, name: str) -> str:
        return "sh.args" if name in ("@", "*") else f"elements(sh, {self.constant(name)})"

    def _list(self, code: str, whole: str, quoted: bool, splitting: bool) -> Piece:
        if splitting and not (quoted and whole == "*"):
            return Piece(QUOTED_LIST if quoted else UNQUOTED_LIST, code)
        return Piece(
            QUOTED if quoted else UNQUOTED, f"join_star(sh, {code})" if whole == "*" else f"join(sh, {code}, ' ')"
        )

    def _operation(self, parameter: Parameter) -> tuple[str, str]:
        """The helper for an operator that works on one value, and the arguments after that value."""
        operator = parameter.operator
        if operator[0] == "@":
            return "transform", self.constant(operator[1])
        pattern = self.text(parameter.operand, "escape_glob")
        if operator[0] == "/":
            if operator == "/" and parameter.operand and isinstance(parameter.operand[0], Parameter):
                operator = "/$"
            replacement = self.text(parameter.second or (), "quote_replacement")
            return "replace", f"{pattern}, {replacement}, {self.constant(operator)}"
        return "trim" if operator[0] in "#%" else "change_case", f"{pattern}, {self.constant(operator)}"

    def _bounds(self, parameter: Parameter) -> str:
        return (
            f"{self.integer(parameter.operand)}, {None if parameter.second is None else self.integer(parameter.second)}"
        )

    def _bad(self, parameter: Parameter) -> str:
        return f"refuse(sh.fatal, {self.constant(parameter.text + ': bad substitution')})"

    def _operate(self, parameter: Parameter) -> str:
        operator, value = parameter.operator, self.temporary()
        unset = self._unbound(parameter)
        if operator in ("@a", "@A"):
            result = f"describe(sh, {self.constant(parameter.name)}, {self.constant(operator[1])}, {value})"
            unset += " + " + result
        elif operator == "@P":
            result = f"await expand_prompt(sh, {value})"
        elif operator == ":":
            result = f"substring(sh, {value}, {self._bounds(parameter)})"
        elif operator[0] == "@" and operator[1] not in "QEUuLKk":
            result = self._bad(parameter)
        else:
            helper, arguments = self._operation(parameter)
            result = f"{helper}(sh, {value}, {arguments})"
        return f"({unset} if ({value} := {self._optional(parameter)}) is None else {result})"

    def _operate_on_list(self, parameter: Parameter) -> str:
        operator, name = parameter.operator, parameter.name.replace("*", "@")
        if operator == ":":
            return f"slice_elements(sh, {self.constant(name)}, {self._bounds(parameter)})"
        if operator in ("@a", "@A", "@K", "@k"):
            return f"describe_elements(sh, {self.constant(name)}, {self.constant(operator[1])})"
        values = self._elements(name)
        if operator == "@P":
            return f"(await expand_prompts(sh, {values}))"
        if operator[:1] == "@" and operator[1] not in "QEUuL":
            return f"({values} and {self._bad(parameter)})"
        return "each({0}, sh, {2}, {1})".format(*self._operation(parameter), values) if operator else values

    def _alternative(self, parameter: Parameter, whole: str, quoted: bool, splitting: bool) -> Piece:
        """`-`, `=`, `?` and `+`, with or without a colon."""
        value, action, colon = self.temporary(), parameter.operator[-1], parameter.operator[0] == ":"
        kind = QUOTED if quoted else UNQUOTED
        if whole:
            present, own = f"({value} := {self._elements(parameter.name)})", self._list(value, whole, quoted, splitting)
            if colon:
                present = f"join_star(sh, {present})" if whole == "*" and quoted else f"{present} not in ([], [''])"
        else:
            present = f"({value} := {self._optional(parameter)})" + ("" if colon else " is not None")
            own = Piece(kind, value)
        name = parameter.name if parameter.subscript is None else f"{parameter.name}[{parameter.subscript}]"
        if action == "?":
            default = self.constant("parameter null or not set" if colon else "parameter not set")
            message = self.text(parameter.operand, quoted=quoted) if parameter.operand else default
            other = [Piece(kind, f"refuse(sh.fatal, {self.constant(name + ': ')} + {message})")]
        elif action == "=":
            new = self.text(parameter.operand, quoted=quoted)
            other = [Piece(kind, f"(await assign_default(sh, {self.constant(name)}, {new}))")]
        else:
            other = self.operand(parameter.operand, quoted, splitting)
        then, otherwise = (other, [own if whole else Piece(kind, "''")]) if action == "+" else ([own], other)
        if all(piece.kind == kind for piece in then + otherwise):
            return Piece(kind, f"({self.joined(then)} if {present} else {self.joined(otherwise)})")
        if quoted:
            other.append(Piece(QUOTED, "''"))
        return Piece(SEGMENTS, f"({self.segments(then)} if {present} else {self.segments(otherwise)})")

    def indirect_segments(self, parameter: Parameter, quoted: bool, splitting: bool) -> str:
        return self.segments([self.parameter(parameter, quoted, splitting)])


class Indirection:
    """`${!name...}`: the same expansion, compiled for whichever parameter `name` holds."""

    def __init__(self, parameter: Parameter, quoted: bool, splitting: bool) -> None:
        self.parameter = parameter
        self.context = quoted, splitting
        self.units: dict[str, Unit] = {}

    async def expand(self, sh: Shell, target: str | None) -> Any:
        parameter, kind = self.parameter, QUOTED if self.context[0] else UNQUOTED
        variable = sh.find(parameter.name)
        if variable is not None and "n" in variable.flags and parameter.subscript is None and not parameter.operator:
            name, _, subscript = resolve(sh, parameter.name)
            return [(kind, name if subscript is None else f"{name}[{subscript}]")]
        if target is None or (not target and parameter.subscript in ("@", "*")):
            if (
                parameter.name.isidentifier()
                and (variable is None or parameter.subscript is None)
                and (variable is None or "n" in variable.flags)
            ):
                raise sh.failure(f"{parameter.name}: invalid indirect expansion")
            target = "9" * 18  # a parameter that is certainly unset
        if target not in self.units:
            found = _TARGET.fullmatch(target)
            if found is None:
                raise sh.failure(f"{target}: invalid variable name")
            if len(self.units) > 1000:
                self.units.clear()
            direct = parameter._replace(prefix="", name=found[1] or found[3], subscript=found[2])
            self.units[target] = Unit(True, lambda emitter: emitter.indirect_segments(direct, *self.context))
        return await self.units[target].call(sh)
