"""Compiling calls of awk's built-in functions."""

from pybash.commands.awk import functions
from pybash.commands.awk import nodes as n
from pybash.commands.awk.expressions import Code, Expressions, Kind, sequence
from pybash.commands.awk.formatting import quick_format
from pybash.commands.awk.nodes import Node
from pybash.commands.awk.resolver import TEXT_FUNCTIONS

# How each is called, and how its arguments are passed: number, text, value, regex, array, or unconverted.
_SIGNATURES = {
    "asort": ("await M.order.sort(False, {})", "aat"),
    "asorti": ("await M.order.sort(True, {})", "aat"),
    "close": ("await M.streams.close({})", "tt"),
    "fflush": ("await M.streams.flush_named({})", "t"),
    "gensub": ("gensub(T, {})", "rtvt"),
    "index": ("index(M.folds, {})", "tt"),
    "int": ("modf({})[1]", "n"),
    "isarray": ("float(isinstance({}, dict))", "u"),
    "mktime": ("mktime(M, {})", "tn"),
    "patsplit": ("patsplit(M, {})", "tara"),
    "rand": ("M.random.next()", ""),
    "srand": ("M.random.seed({})", "n"),
    "strftime": ("strftime(M, {})", "tnv"),
    "strtonum": ("strtonum({})", "v"),
    "substr": ("substr({})", "tnn"),
    "system": ("await M.streams.system({})", "t"),
    "systime": ("systime()", ""),
    "tolower": ("{}.lower()", "t"),
    "toupper": ("upper({})", "t"),
    "typeof": ("type_of({})", "u"),
}


class Calls(Expressions):
    def builtin(self, call: n.Builtin) -> Code:
        name, arguments = call
        kind = Kind.TEXT if name in TEXT_FUNCTIONS else Kind.NUMBER
        if name == "sprintf":
            return Code(self.formatted(arguments), kind)
        if name in ("sub", "gsub"):
            return Code(self._substitution(name == "gsub", *arguments), kind)
        if name in ("length", "split"):
            return Code(self._length(*arguments) if name == "length" else self._split(*arguments), kind)
        if name == "match":
            found = self.search(arguments[0], arguments[1], needs_match=True)
            return Code(f"matched({', '.join(['M', found, *map(self.array, arguments[2:])])})", kind)
        if name == "substr" and (bounds := _constant_slice(arguments[1:])):
            return Code(f"{self.text(arguments[0])}[{self.constant(bounds)}]", kind)
        if name == "substr" and self._is_the_match(*arguments[1:]):
            return Code(f"{self.text(arguments[0])}[M.matched]", kind)
        if name in functions.NUMERIC:
            return Code(f"{self.constant(functions.NUMERIC[name])}({', '.join(map(self.number, arguments))})", kind)
        if name == "gensub" and len(arguments) == 3:
            arguments = [*arguments, n.RECORD]
        template, letters = _SIGNATURES[name]
        passes = {
            "n": self.number,
            "t": self.text,
            "v": self.value,
            "r": self.regex,
            "a": self.array,
            "u": self.anything,
        }
        python = [passes[letter](argument) for letter, argument in zip(letters, arguments, strict=False)]
        return Code(f"({template.format(', '.join(python))})", kind)

    def formatted(self, arguments: list[Node]) -> str:
        first, *rest = arguments
        quick = quick_format(first.value) if isinstance(first, n.Constant) and isinstance(first.value, str) else None
        if quick and len(quick.is_text) == len(rest):
            values = [
                self.text(node) if is_text else self.number(node)
                for is_text, node in zip(quick.is_text, rest, strict=True)
            ]
            return f"{self.constant(quick.apply)}(T, ({''.join(value + ', ' for value in values)}))"
        return f"sprintf(T, {self.text(first)}, [{', '.join(map(self.value, rest))}])"

    def _is_the_match(self, start: Node, count: Node = None) -> bool:
        are_named = n.is_named(start, "RSTART") and n.is_named(count, "RLENGTH")
        return are_named and self.names.keeps("RSTART") and self.names.keeps("RLENGTH")

    def _length(self, subject: Node = n.RECORD) -> str:
        symbol = self.names.base(subject)
        if symbol and (symbol.as_array if isinstance(subject, n.Variable) else not symbol.is_numeric):
            return f"length(T, {self.anything(subject)})"
        return f"float(len({self.text(subject)}))"

    def _split(self, text: Node, array: Node, separator: Node | None = None, separators: Node | None = None) -> str:
        if separator is None:
            how = "M.separator"
        else:
            how = self.regex(separator) if isinstance(separator, n.Pattern) else self.text(separator)
        symbol = self.names.base(array)
        arguments = f"{self.text(text)}, {self.array(array)}, {how}, {separators and self.array(separators)}"
        return f"split(M, {arguments}, {bool(symbol and symbol.has_parts)})"

    def _substitution(self, every: bool, pattern: Node, replacement: Node, target: Node = n.RECORD) -> str:
        regex = self.fixed_regex(pattern)
        if regex and isinstance(replacement, n.Constant) and isinstance(replacement.value, str):
            edit = self.constant(functions.editor(regex, replacement.value, every))
        else:
            edit = f"editor({self.regex(pattern)}, {self.text(replacement)}, {every})"
        place, result, editor = self.place(target), self.temporary(), self.temporary()
        first, editor = ([], edit) if edit.isidentifier() else ([f"({editor} := {edit})"], editor)
        load = Code(place.stored, Kind.ANY) if place.stored else place.load
        old = self.text(target) if n.is_record(target) else self.as_text(load)
        apply = sequence(*first, *place.setup, f"({result} := {editor}({old}))[1]")
        new = self.charged(f"{result}[0]")
        return f"({place.store.format(f'str({new})')} is not None and {result}[1] + 0.0 if {apply} else 0.0)"


def _constant_slice(bounds: list[Node]) -> slice | None:
    numbers = [bound.value for bound in bounds if isinstance(bound, n.Constant) and isinstance(bound.value, float)]
    if len(numbers) < len(bounds) or not all(1 <= number < 1e9 for number in numbers):
        return None
    start = int(numbers[0]) - 1
    return slice(start, start + int(numbers[1]) if len(numbers) > 1 else None)
