"""Compiling arithmetic.

Sums, differences and products are left unwrapped while they are only added or multiplied further, since wrapping to
64 bits at the end gives the same result.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from pybash.compiler.emitter import Emitter
from pybash.runtime.shell import Subscript
from pybash.syntax.arithmetic import Chain, Choice, Expression, Hole, Reference, Unary, Update

_IN_RANGE = "-0x8000000000000000 <= ({} := {}) <= 0x7FFFFFFFFFFFFFFF"
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
_HELPERS = {"/": "divide", "%": "remainder", "**": "power"}
_LONGEST_CHAIN = 8


class Number(NamedTuple):
    code: str
    wrapped: bool = True
    positive_constant: bool = False


class ArithmeticEmitter(Emitter, ABC):
    _text = ""
    _holes: tuple[str, ...] = ()

    @abstractmethod
    def subscript(self, text: str) -> Subscript: ...

    def expression(self, tree: Expression, text: str, holes: tuple[str, ...] = ()) -> str:
        """Code for the value of `tree`, which was parsed from `text`. `holes` name the values of its holes."""
        self._text, self._holes = text, holes
        return self._wrapped(self._number(tree))

    def _wrapped(self, number: Number) -> str:
        if number.wrapped:
            return number.code
        if not self.hot:
            return f"wrap({number.code})"
        value = self.temporary()
        return f"({value} if {_IN_RANGE.format(value, number.code)} else wrap({value}))"

    def _number(self, tree: Expression) -> Number:
        if isinstance(tree, int):
            return Number(self.constant(tree), positive_constant=tree > 0)
        if self.nesting > 24 and not self._holes:
            return Number(self.separately(ArithmeticEmitter.expression, tree, self._text))
        self.nesting += 1
        match tree:
            case Hole(number):
                result = Number(self._holes[number])
            case Reference(name, None):
                result = self._variable(self.constant(name))
            case Reference(name, str(subscript)):
                arguments = self.constant(name), self.constant(self.subscript(subscript))
                result = Number("(await element_number(sh, {}, {}))".format(*arguments))
            case Unary("+", operand):
                result = self._number(operand)
            case Unary("!", operand):
                result = Number(f"(0 if {self._wrapped(self._number(operand))} else 1)")
            case Unary(operator, operand):
                result = Number(f"({'-' if operator == '-' else '~'}{self._number(operand).code})", wrapped=False)
            case Choice():
                condition, then, otherwise = (self._wrapped(self._number(branch)) for branch in tree)
                result = Number(f"({then} if {condition} else {otherwise})")
            case Chain():
                result = self._chain(tree)
            case Update():
                result = self._update(tree)
        self.nesting -= 1
        return result

    def _variable(self, name: str) -> Number:
        if not self.hot:
            return Number(f"(await number(sh, {name}))")
        value = self.temporary()
        return Number(f"({value} if type({value} := S.get({name})) is int else await number(sh, {name}))")

    def _chain(self, chain: Chain) -> Number:
        left, earlier = self._number(chain.first), []
        for count, (operator, operand, offset) in enumerate(chain.steps, 1):
            left = self._binary(operator, left, self._number(operand), offset)
            if not count % _LONGEST_CHAIN:  # go on side by side, rather than in ever more parentheses
                value = self.temporary()
                earlier.append(f"{value} := {self._wrapped(left)}")
                left = Number(value)
        return Number(f"({', '.join(earlier)}, {left.code})[-1]", left.wrapped) if earlier else left

    def _binary(self, operator: str, left: Number, right: Number, offset: int) -> Number:
        if operator in ("+", "-", "*", "&", "|", "^"):
            return Number(
                f"({left.code} {operator} {right.code})", operator in "&|^" and left.wrapped and right.wrapped
            )
        if operator == ",":
            return Number(f"({left.code}, {right.code})[1]", right.wrapped)
        first, second = self._wrapped(left), self._wrapped(right)
        if operator in ("&&", "||"):
            return Number(f"(1 if {first} {'and' if operator == '&&' else 'or'} {second} else 0)")
        if operator in _COMPARISONS:
            return Number(f"(1 if {first} {operator} {second} else 0)")
        if operator in ("<<", ">>"):
            return Number(f"({first} {operator} ({second} & 63))", operator == ">>")
        if operator != "**" and right.positive_constant and self.hot:
            value, floor = self.temporary(), "//" if operator == "/" else "%"
            return Number(f"({value} {floor} {second} if ({value} := {first}) >= 0 else -(-{value} {floor} {second}))")
        place = self.constant((self._text, offset))
        return Number(f"{_HELPERS[operator]}(sh, {first}, {second}, {place})", operator == "%")

    def _update(self, update: Update) -> Number:
        (name, subscript), operator, operand, offset, postfix = update
        name, new = self.constant(name), self._number(operand)
        if subscript is None:
            if operator:
                new = self._binary(operator, self._variable(name), new, offset)
            code = f"(await store(sh, {name}, {new.code}))"
            if self.hot:
                value = self.temporary()
                direct = f"{_IN_RANGE.format(value, new.code)} and {name} in sh.writable"
                code = (
                    f"({value} if {direct} and not setitem(S, {name}, {value}) else await store(sh, {name}, {value}))"
                )
        else:
            slot, locate = self.temporary(), f"await slot(sh, {name}, {self.constant(self.subscript(subscript))})"
            if operator:
                new = self._binary(operator, Number(f"(await slot_number(sh, {slot}))"), new, offset)
            code = f"(await store_slot(sh, {slot} := {locate}, {new.code}))"
            if not operator and "$" not in subscript:  # bash evaluates such a subscript after the right side
                code = f"(await store_slot(sh, value={new.code}, slot={locate}))"
        return Number(f"({code} {'-' if operator == '+' else '+'} 1)", wrapped=False) if postfix else Number(code)
