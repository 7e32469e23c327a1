"""Compiling the inside of `[[ ]]`."""

from pybash.compiler.words import WordEmitter
from pybash.lazy import regex
from pybash.syntax.braces import may_have_braces
from pybash.syntax.conditions import NUMERIC
from pybash.syntax.nodes import BinaryTest, CompoundTest, Quoted, Test, UnaryTest, Word
from pybash.syntax.scanner import NAME

_ELEMENT = regex(rf'("?)({NAME}\[.+\])\1')


def unexpanded_element(word: Word) -> Word:
    """`name[subscript]` as it is written, for those who expand the subscript themselves. Twice would be wrong."""
    element = _ELEMENT.fullmatch(word.text)
    return word._replace(parts=(Quoted(element[2]),)) if element and not may_have_braces(word.text) else word


class ConditionEmitter(WordEmitter):
    def test(self, test: Test, traced: bool) -> str:
        """An expression for whether `test` holds. With `traced` it prints each part as `set -x` does."""
        if isinstance(test, CompoundTest):
            if self.nesting > 24:
                return self.separately(ConditionEmitter.test, test, traced)
            self.nesting += 1
            codes = [self.test(operand, traced) for operand in test.operands]
            self.nesting -= 1
            return f"({'not ' * (test.operator == '!')}{(' and ' if test.operator == '&&' else ' or ').join(codes)})"
        if isinstance(test, UnaryTest) and test.operator == "-v":
            operands = [self.text(unexpanded_element(test.operand).parts)]
        elif isinstance(test, UnaryTest):
            operands = [self.text(test.operand.parts)]
        else:
            quote = {"=": "escape_glob", "==": "escape_glob", "!=": "escape_glob", "=~": "quote_regex"}
            operands = [self.text(test.left.parts), self.text(test.right.parts, quote.get(test.operator, ""))]
        if not traced:
            return self._apply(test, *operands)
        values = self.temporary()
        shown = f"({values} := await trace_test(sh, {self.constant(test.operator)}, {', '.join(operands)}))"
        return f"({shown} and {self._apply(test, *(f'{values}[{place}]' for place in range(len(operands))))})"

    def _apply(self, test: UnaryTest | BinaryTest, left: str, right: str = "") -> str:
        operator = test.operator
        if operator in ("-n", "-z"):
            return f"({'not ' * (operator == '-z')}{left})"
        if isinstance(test, UnaryTest):
            return f"(await unary_test(sh, {self.constant(operator)}, {left}))"
        if operator in NUMERIC:
            return f"({self._evaluated(left)} {NUMERIC[operator]} {self._evaluated(right)})"
        if operator in ("<", ">"):
            return f"({left} {'<' if operator == '<' else '>'} {right})"
        if operator == "=~":
            return f"matches_regex(sh, {left}, {right})"
        if operator[0] == "-":
            return f"(await compare_files(sh, {self.constant(operator)}, {left}, {right}))"
        return f"({'not ' * (operator == '!=')}matches(sh, {left}, {right}, True))"

    def _evaluated(self, code: str) -> str:
        text, number = self.temporary(), self.temporary()
        return f"({number} if ({number} := decimal({text} := {code})) is not None else await sh.arithmetic({text}))"
