"""Turning awk's expressions into Python's. What is known of a value's type saves most conversions.

In the generated code `M` is the `Machine`, `R` its `Record`, and `T` and `O` give numbers' texts by CONVFMT and OFMT.
`N` gives the number that a `Datum` is, if any.
"""

from enum import Enum, auto
from typing import NamedTuple

from pybash.commands import CommandError
from pybash.commands.awk import nodes as n
from pybash.commands.awk.nodes import Node
from pybash.commands.awk.resolver import Resolver, Symbol
from pybash.commands.awk.table import LAST, Column
from pybash.commands.awk.values import SPECIALS, UNSET, number
from pybash.compiler.codegen import Source
from pybash.pattern import Regex, compile_regex
from pybash.pattern.inline import search_code

LONG = 4096  # a string longer than this is charged to the budget when it is made


class Kind(Enum):
    NUMBER = auto()
    TRUTH = auto()  # a Python bool
    NUMBER_OR_UNSET = auto()
    STRING = auto()  # exactly a str
    TEXT = auto()  # a string that may still be wrapped as a Datum
    INPUT = auto()  # a plain str that stands for a Datum
    ANY = auto()


NUMBERS = (Kind.NUMBER, Kind.TRUTH, Kind.NUMBER_OR_UNSET)
STRINGS = (Kind.STRING, Kind.TEXT)


class Code(NamedTuple):
    python: str
    kind: Kind


class Place(NamedTuple):
    """A target whose subscripts have been worked out. `store` is an expression with `{}` for the new value."""

    setup: list[str]
    load: Code
    store: str
    target: str = ""  # for an assignment statement, where Python has one
    stored: str = ""  # a quicker `load`, where only the text matters


def sequence(*parts: str) -> str:
    """Evaluate all, and give the last."""
    return f"({', '.join(parts)})[-1]" if len(parts) > 1 else parts[0]


class Expressions:
    def __init__(self, names: Resolver) -> None:
        self.names = names
        self.source = Source()
        self.constant, self.temporary = self.source.constant, self.source.temporary
        self.may_fold = "IGNORECASE" in names.specials
        self.depth = "0"  # of calls
        self.columns: dict[str, Column] = {}  # by variable
        self.has_line_column = self.has_field_columns = False  # in the code that is being written
        self.reads_record = False  # other than through a column

    def builtin(self, call: n.Builtin) -> Code:
        raise NotImplementedError

    def column(self, column: Column) -> str:
        """The variable that has this column of the current row."""
        name = next((name for name, known in self.columns.items() if known == column), f"c{len(self.columns)}")
        self.columns[name] = column
        return name

    def _part(self, node: Node) -> str | None:
        """An element as it is stored, if it is one for `from_part`."""
        if isinstance(node, n.Element) and (symbol := self.names.base(node)) and symbol.has_parts:
            return f"{symbol.identifier}[{self.text(node.key)}]"
        return None

    # Conversions.

    def number(self, node: Node) -> str:
        if isinstance(node, n.Constant):
            return self.constant(number(node.value))
        return f"number({part})" if (part := self._part(node)) else self.as_number(self.code(node))

    def as_number(self, code: Code) -> str:
        if code.kind is Kind.TRUTH:
            return f"(1.0 if {code.python} else 0.0)"
        if code.kind is Kind.INPUT:
            if column := self.columns.get(code.python):
                return self.column(Column("number", column.position))
            text = self.temporary()
            return f"(float({text}) if ({text} := {code.python}).isdigit() and {text}.isascii() else number({text}))"
        return code.python if code.kind in NUMBERS else f"number({code.python})"

    def text(self, node: Node, table: str = "T") -> str:
        if isinstance(node, n.Field) and (table == "T" or (self.names.keeps("OFMT") and self.names.keeps("CONVFMT"))):
            return self._field_text(node.position)
        if n.is_named(node, "NR", "FNR"):  # too many to remember
            return f"repr(math.trunc({self.number(node)}))"
        return self.as_text(Code(part, Kind.ANY) if (part := self._part(node)) else self.code(node), table)

    def as_text(self, code: Code, table: str = "T") -> str:
        if code.kind in NUMBERS:
            return f"{table}[{self.as_number(code)}]"
        if code.kind is not Kind.ANY:
            return code.python
        value = self.temporary()
        return f"({value} if isinstance({value} := {code.python}, str) else {table}.text({value}))"

    def value(self, node: Node) -> str:
        return self.as_value(self.code(node))

    def as_value(self, code: Code) -> str:
        wrapper = {Kind.INPUT: "Datum", Kind.TEXT: "str"}.get(code.kind)
        return f"{wrapper}({code.python})" if wrapper else self.as_number(code) if code.kind in NUMBERS else code.python

    def truth(self, node: Node) -> str:
        python, kind = self.code(node)
        return (
            f"is_true({python})" if kind is Kind.ANY else f"is_true_input({python})" if kind is Kind.INPUT else python
        )

    def fixed_regex(self, node: Node) -> Regex | None:
        return compile_regex(node.source, "awk") if isinstance(node, n.Pattern) and not self.may_fold else None

    def regex(self, node: Node) -> str:
        if regex := self.fixed_regex(node):
            return self.constant(regex)
        return f"M.regex({self.constant(node.source) if isinstance(node, n.Pattern) else self.text(node)})"

    def search(self, subject: Node, pattern: Node, needs_match: bool = False) -> str:
        """As `search_code`."""
        text, regex = self.text(subject), self.fixed_regex(pattern)
        if regex is None:
            return f"{self.regex(pattern)}.{'search' if needs_match else 'test'}({text})"
        if text.isidentifier() or (regex.literal and not needs_match):
            return search_code(regex, text, self.constant, needs_match)
        name = self.temporary()
        return f"(({name} := {text}) is not None and {search_code(regex, name, self.constant, needs_match)})"

    def array(self, node: Node) -> str:
        if isinstance(node, n.Element):
            return f"subarray({self.array(node.array)}, {self.text(node.key)})"
        symbol = self.names.symbol(node.name)
        name = symbol.identifier
        return name if symbol.is_array else f"({name} := as_array({name}, {self.constant(symbol.name)}))"

    def anything(self, node: Node) -> str:
        """A value or an array."""
        symbol = self.names.base(node) if isinstance(node, n.Variable) else None
        return symbol.identifier if symbol else self.value(node)

    # Expressions.

    def code(self, node: Node) -> Code:
        match node:
            case n.Constant(value):
                return Code(self.constant(value), Kind.NUMBER if isinstance(value, float) else Kind.STRING)
            case n.Variable(name):
                return self._variable(name)
            case n.Field(position):
                if self.names.sets_record if node == n.RECORD else self.names.sets_fields:
                    return Code(f"R.value({self.number(position)})", Kind.ANY)
                return Code(self._field_text(position), Kind.INPUT)
            case n.Element(array, key):
                if part := self._part(node):
                    return Code(f"from_part({part})", Kind.ANY)
                return Code(f"{self.array(array)}[{self.text(key)}]", _kind_of(self.names.base(node)))
            case n.Binary(operator, left, right):
                return self._binary(operator, left, right)
            case n.Chain("&&" | "||" as operator, operands):
                joiner = " and " if operator == "&&" else " or "
                return Code(f"({joiner.join(map(self.truth, operands))})", Kind.TRUTH)
            case n.Chain():
                return Code(self.charged(self.joined(node), len(node.operands)), Kind.TEXT)
            case n.Pattern():
                return self._binary("~", n.RECORD, node)
            case n.Unary("!", operand):
                return Code(f"(not {self.truth(operand)})", Kind.TRUTH)
            case n.Unary(operator, operand):
                return Code(f"({operator}{self.number(operand)} * 1.0)", Kind.NUMBER)
            case n.Membership(array, key):
                return Code(f"({self.text(key)} in {self.array(array)})", Kind.TRUTH)
            case n.Grouping([item]):
                return self.code(item)
            case n.Conditional():
                return self._conditional(node)
            case n.Assignment():
                return self._assignment(node)
            case n.Getline():
                return self._getline(node)
            case n.Call():
                return self._call(node)
            case n.Builtin():
                python, kind = self.builtin(node)
                return Code(self.charged(python) if kind is Kind.TEXT else python, kind)
        raise CommandError("syntax error: a list in parentheses needs `in' after it", 1)

    def _variable(self, name: str) -> Code:
        if name == "NF":
            if self.has_field_columns:
                return Code(self.column(Column("count", 0)), Kind.NUMBER)
            self.reads_record = True
            return Code("(R.length + 0.0 if R.fields else R.count())", Kind.NUMBER)
        if name in ("NR", "FNR"):
            return Code("R.number" if name == "NR" else "(R.number - R.earlier)", Kind.NUMBER)
        if name in SPECIALS:
            return Code(f"S[{self.constant(name)}]", Kind.NUMBER if self.names.is_count(name) else Kind.ANY)
        symbol = self.names.symbol(name)
        if symbol.as_array:
            return Code(f"as_scalar({symbol.identifier}, {self.constant(name)})", Kind.ANY)
        return Code(symbol.identifier, _kind_of(symbol))

    def _field_text(self, position: Node) -> str:
        is_fixed = isinstance(position, n.Constant) and isinstance(position.value, float) and 0 <= position.value < 200
        if is_fixed and (self.has_line_column if position.value < 1 else self.has_field_columns):
            return self.column(Column("text", int(position.value)))
        if self.has_field_columns and n.is_named(position, "NF"):
            return self.column(Column("text", LAST))
        self.reads_record = True
        if not is_fixed:
            return f"R.field({self.number(position)})"
        if position.value < 1:
            return "(R.line or R.text())" if self.names.sets_fields else "R.line"
        return f"(R.fields or R.split())[{self.constant(int(position.value) - 1)}]"

    def charged(self, python: str, copies: int = 1) -> str:
        """For every new string that may be kept."""
        text = self.temporary()
        return f"({text} if len({text} := {python}) < {LONG} else M.charge({text}, {self.constant(copies)}))"

    def joined(self, chain: n.Chain, table: str = "T") -> str:
        parts = [self.text(operand, table) for operand in chain.operands]
        if chain.operator != " ":
            return f"M.subsep.join(({', '.join(parts)}))"
        return f"({' + '.join(parts)})" if len(parts) < 4 else f"''.join(({', '.join(parts)}))"

    def _binary(self, operator: str, left: Node, right: Node) -> Code:
        if operator in ("~", "!~"):
            return Code(f"({'not ' * (operator == '!~')}{self.search(left, right)})", Kind.TRUTH)
        if operator == "%" and isinstance(right, n.Constant) and number(right.value) > 0:
            dividend, divisor = self.temporary(), self.number(right)
            quick = f"{dividend} % {divisor} if ({dividend} := {self.number(left)}) > 0.0"
            return Code(f"({quick} else remainder({dividend}, {divisor}))", Kind.NUMBER)
        if operator in "+-*/%^":
            return Code(arithmetic(operator, self.number(left), self.number(right)), Kind.NUMBER)
        return Code(f"({self._comparison(operator, self.code(left), self.code(right))})", Kind.TRUTH)

    def _comparison(self, operator: str, left: Code, right: Code) -> str:
        if left.kind in NUMBERS and right.kind in NUMBERS:
            return f"{self.as_number(left)} {operator} {self.as_number(right)}"
        if not self.may_fold and (left.kind in STRINGS or right.kind in STRINGS):
            return f"{self.as_text(left)} {operator} {self.as_text(right)}"
        if self.may_fold:
            pair = self.temporary()
            return f"({pair} := M.comparable({self.as_value(left)}, {self.as_value(right)}))[0] {operator} {pair}[1]"
        (one, one_text), (other, other_text) = self._operand(left), self._operand(right)
        first, second = self.temporary(), self.temporary()
        if right.kind in NUMBERS and right.python.isidentifier():
            are_numbers, second = f"({first} := {one}) is not None", other
        else:
            are_numbers = f"(({first} := {one}) is not None) & (({second} := {other}) is not None)"
        one_text, other_text = one_text or f"T[{first}]", other_text or f"T[{second}]"
        return f"{first} {operator} {second} if {are_numbers} else {one_text} {operator} {other_text}"

    def _operand(self, code: Code) -> tuple[str, str]:
        """For a comparison: its number or None, and after that its text, unless it is surely a number."""
        if code.kind in NUMBERS:
            return self.as_number(code), ""
        if column := self.columns.get(code.python):
            return self.column(Column("numeric", column.position)), code.python
        value = self.temporary()
        if code.kind is Kind.INPUT:
            return f"numeric({value} := {code.python})", value
        datum = f"N[{value}] if {value}.__class__ is Datum else None"
        return f"({value} if isinstance({value} := {code.python}, float) else {datum})", self.as_text(
            Code(value, Kind.ANY)
        )

    def _conditional(self, node: n.Conditional) -> Code:
        condition, codes = self.truth(node.condition), (self.code(node.then), self.code(node.otherwise))
        kinds = {code.kind for code in codes}
        if len(kinds) == 1:
            return Code(f"({codes[0].python} if {condition} else {codes[1].python})", kinds.pop())
        python = f"({self.as_value(codes[0])} if {condition} else {self.as_value(codes[1])})"
        return Code(python, Kind.NUMBER_OR_UNSET if kinds <= set(NUMBERS) else Kind.ANY)

    def place(self, target: Node) -> Place:
        if isinstance(target, n.Element):
            array, key = self.array(target.array), self.text(target.key)
            setup = []
            if not (array.isidentifier() and key in self.columns):  # which cannot change meanwhile
                names = self.temporary(), self.temporary()
                setup, (array, key) = [f"({names[0]} := {array})", f"({names[1]} := {key})"], names
            element = f"{array}[{key}]"
            if (symbol := self.names.base(target)) and symbol.has_parts:
                load = Code(f"from_part({element})", Kind.ANY)
                return Place(setup, load, f"put_part({array}, {key}, {{}})", stored=element)
            return Place(setup, Code(element, _kind_of(self.names.base(target))), f"put({array}, {key}, {{}})", element)
        if isinstance(target, n.Field):
            if target == n.RECORD:
                return Place([], self.code(target), "R.set_record({})")
            position = self.temporary()
            setup = [f"({position} := {self.number(target.position)})"]
            return Place(setup, Code(f"R.value({position})", Kind.ANY), f"R.set_field({position}, {{}})")
        load = self.code(target)
        if isinstance(target, n.Constant):
            return Place([], load, "{}")
        if target.name in SPECIALS:
            return Place([], load, f"M.assign({self.constant(target.name)}, {{}})")
        symbol = self.names.symbol(target.name)
        return Place([load.python] * symbol.as_array, load, f"({symbol.identifier} := {{}})", symbol.identifier)

    def prepare(self, node: n.Assignment) -> tuple[list[str], Place, Code]:
        """What to do first, where to store, and what. As in gawk, the right side is worked out before the left."""
        code = Code(self.number(node.value), Kind.NUMBER) if node.operator else self.code(node.value)
        kind = {Kind.INPUT: Kind.ANY, Kind.TEXT: Kind.STRING, Kind.TRUTH: Kind.NUMBER}.get(code.kind, code.kind)
        if code.kind is Kind.INPUT:
            code = Code(self.charged(code.python), code.kind)
        python, place = self.as_value(code), self.place(node.target)
        if code.kind is Kind.ANY and isinstance(node.value, n.Element) and self.names.has_subarrays:
            python = f"as_scalar({python})"
        steps = list(place.setup)
        if (steps or node.operator) and not python.isidentifier():
            early = self.temporary()
            steps, python = [f"({early} := {python})", *steps], early
        if node.operator:
            python = arithmetic(node.operator, self.as_number(place.load), python)
        return steps, place, Code(python, kind)

    def _assignment(self, node: n.Assignment) -> Code:
        target = node.target
        if node.gives_old and isinstance(target, n.Element) and _kind_of(self.names.base(target)) in NUMBERS:
            array, key = self.array(target.array), self.text(target.key)
            return Code(f"step_element({array}, {key}, {node.operator}1.0)", Kind.NUMBER)
        steps, place, new = self.prepare(node)
        if not node.gives_old:
            return Code(sequence(*steps, place.store.format(new.python)), new.kind)
        old = self.temporary()
        store = place.store.format(f"{old} {node.operator} 1.0")
        return Code(sequence(*steps, f"({old} := {self.as_number(place.load)} * 1.0)", store, old), Kind.NUMBER)

    def _getline(self, node: n.Getline) -> Code:
        line, place = self.temporary(), self.place(node.target or n.RECORD)
        read = (
            f"await M.streams.read({self.constant(node.how)}, {self.text(node.source)})"
            if node.how
            else "await M.read()"
        )
        store = place.store.format(f"Datum({line})")
        python = (
            f"({sequence(store, '1.0')} if ({line} := {sequence(*place.setup, read)}).__class__ is str else {line})"
        )
        return Code(python, Kind.NUMBER)

    def _call(self, call: n.Call) -> Code:
        parameters = list(self.names.scopes[call.name].values())
        arguments = [self._argument(*pair) for pair in zip(call.arguments, parameters, strict=False)]
        arguments += [self.constant(UNSET)] * (len(parameters) - len(arguments))
        if surplus := call.arguments[len(parameters) :]:
            arguments.append(f"*({', '.join(map(self.anything, surplus))},)[:0]")
        result = self.names.results[call.name]
        return Code(f"(await {result.identifier}({', '.join([self.depth, *arguments])}))", _kind_of(result))

    def _argument(self, argument: Node, parameter: Symbol) -> str:
        symbol = self.names.base(argument)
        if symbol and (parameter.is_array or (isinstance(argument, n.Variable) and symbol.is_array)):
            return self.array(argument)
        return self.anything(argument)


def _kind_of(symbol: Symbol | None) -> Kind:
    return (
        Kind.NUMBER_OR_UNSET
        if symbol and symbol.is_numeric and not (symbol.as_array and symbol.as_scalar)
        else Kind.ANY
    )


def arithmetic(operator: str, left: str, right: str) -> str:
    function = {"%": "remainder", "^": "power"}.get(operator)
    return f"{function}({left}, {right})" if function else f"({left} {operator} {right})"
