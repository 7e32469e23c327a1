"""Finding what each name holds: an array or a scalar, and only numbers or anything."""

from collections.abc import Collection, Iterable
from typing import Any

from pybash.commands import CommandError
from pybash.commands.awk import nodes as n
from pybash.commands.awk.nodes import Node
from pybash.commands.awk.values import SPECIAL_ARRAYS, SPECIALS

# Which arguments of the built-in functions are arrays.
ARRAY_ARGUMENTS = {"split": (1, 3), "patsplit": (1, 3), "match": (2,), "asort": (0, 1), "asorti": (0, 1)}
TEXT_FUNCTIONS = ("gensub", "sprintf", "strftime", "substr", "tolower", "toupper", "typeof")
SEPARATORS = "FS", "FPAT", "FIELDWIDTHS", "RS", "IGNORECASE"
_ANYTHING = n.Constant("")


class Symbol:
    """A variable, or a function's result. One that is used both as an array and as a scalar is checked at run time."""

    as_array = as_scalar = False
    is_numeric = True  # it, or each of its elements, is a number or unset
    is_split = False  # `split` fills it
    is_mixed = False  # a function gets it whole, or it has subarrays

    def __init__(self, name: str, identifier: str) -> None:
        self.name = name
        self.identifier = identifier

    @property
    def is_array(self) -> bool:
        return self.as_array and not self.as_scalar

    @property
    def has_parts(self) -> bool:
        """Whether its elements are for `from_part`."""
        return self.is_split and self.is_array and not self.is_mixed


Scope = dict[str, Symbol]


class Resolver:
    """`given` are the variables that the command line may set."""

    def __init__(self, program: n.Program, given: Collection[str]) -> None:
        self.program = program
        self.globals: Scope = {}
        self.specials: set[str] = set(given) & set(SPECIALS)
        self.scopes = {
            name: {parameter: Symbol(parameter, f"p{index}") for index, parameter in enumerate(function.parameters)}
            for name, function in program.functions.items()
        }
        self.results = {name: Symbol(name, f"f{index}") for index, name in enumerate(program.functions)}
        self.sets_fields = "NF" in given
        self.has_subarrays = self.sets_record = self.changes_record = False
        self.highest_field = 0
        self.any_field = False  # `$i` or NF is used
        self.jumps = False  # to the next record or file
        self.computes_fields = False  # `$i` is, other than `$NF`
        self.moves_input = False  # by `getline` or `nextfile`, or by changing a separator after BEGIN
        self.assigned: set[str] = set(self.specials)  # of the special variables
        self._stores: list[tuple[Symbol, Node, Scope]] = []
        self._passes: list[tuple[Symbol, Symbol, bool]] = []  # argument, parameter, and not just an element
        self._strings: set[Any] = set()
        self.scope: Scope = {}
        self._has_begun = False
        self._all(program.special.get("BEGIN", ()))
        self._has_begun = True
        self._all([body for name, body in program.special.items() if name != "BEGIN"])
        self._all([rule[:3] for rule in program.rules])
        for function in program.functions.values():
            self._result, self.scope = self.results[function.name], self.scopes[function.name]
            self._all(function.body)
            for parameter in self.scope.values():
                parameter.is_mixed = True
        for name in self._strings & set(self.scopes):  # such a function may be called by name, to sort
            for parameter in self.scopes[name].values():
                parameter.is_numeric = False
        self.scope = {}
        for name in self.globals if "ARGV" in self.globals else (*given, *SPECIAL_ARRAYS):
            if name in self.globals:
                self.globals[name].is_numeric = False
        self._propagate()

    def symbol(self, name: str) -> Symbol:
        found = self.scope.get(name) or self.globals.get(name)
        if found is None:
            if name in self.program.functions:
                raise CommandError(
                    f"error: function `{name}' called with space between name and `(', or used as a variable", 1
                )
            if name in ("SYMTAB", "FUNCTAB"):
                raise CommandError(f"fatal: {name} is not supported", 2)
            found = self.globals[name] = Symbol(name, f"v{len(self.globals)}")
            found.as_array = found.is_mixed = name in SPECIAL_ARRAYS
        return found

    def is_count(self, name: str) -> bool:
        """Whether a special variable is always a whole number."""
        return name in ("NR", "FNR", "NF") or (name in ("RSTART", "RLENGTH") and self.keeps(name))

    def keeps(self, name: str) -> bool:
        """Whether nothing assigns to a special variable. ARGV can, as its elements may be assignments."""
        return name not in self.assigned and "ARGV" not in self.globals

    @property
    def only_reads_records(self) -> bool:
        return not (self.moves_input or self.changes_record or self.sets_fields or "RT" in self.specials)

    def base(self, node: Node) -> Symbol | None:
        """The variable that `node` is, or is an element of."""
        while isinstance(node, n.Element):
            node = node.array
        return self.symbol(node.name) if isinstance(node, n.Variable) and node.name not in SPECIALS else None

    def _all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if type(node) is list:
                self._all(node)
            elif isinstance(node, tuple) and type(node) is not n.Line:
                self._visit(node)

    def _visit(self, node: Node) -> None:
        match node:
            case n.Constant(value):
                self._strings.add(value)
            case n.Variable(name):
                if name in SPECIALS:
                    self.specials.add(name)
                    self.any_field |= name == "NF"
                else:
                    self.symbol(name).as_scalar = True
            case n.Field(n.Constant(float(position))) if 0 <= position < 200:
                self.highest_field = max(self.highest_field, int(position))
            case n.Field(position):
                self.any_field = True
                self.computes_fields |= not n.is_named(position, "NF")
                self._visit(position)
            case n.Element(array, key) | n.Membership(array, key):
                self._array(array)
                self._visit(key)
            case n.Delete(target):
                (self._array if isinstance(target, n.Variable) else self._visit)(target)
            case n.ForIn(variable, array, body):
                self._store(variable, _ANYTHING)
                self._array(array)
                self._all(body)
            case n.Assignment(target, operator, value):
                self.sets_record |= target == n.RECORD
                self._store(target, n.Constant(0.0) if operator else value)
                self._visit(value)
            case n.Getline(target, how, source):
                self.moves_input |= not how
                self._store(target or n.RECORD, _ANYTHING)
                self._all([source])
            case n.Jump("next" | "nextfile" as keyword):
                self.jumps = True
                self.moves_input |= keyword == "nextfile"
            case n.Jump("return", value) if value:
                self._stores.append((self._result, value, self.scope))
                self._visit(value)
            case n.Call():
                self._call(node)
            case n.Builtin():
                self._builtin(node)
            case _:
                self._all(node)

    def _array(self, node: Node, is_filled: bool = False) -> Symbol:
        symbol = self.base(node)
        if symbol is None:
            raise CommandError("fatal: attempt to use a scalar value as an array", 2)
        if is_filled or isinstance(node, n.Element):
            symbol.is_numeric = False
        if isinstance(node, n.Element):
            self.has_subarrays = symbol.is_mixed = True
            self._visit(node)
        symbol.as_array = True
        return symbol

    def _store(self, target: Node, value: Node) -> None:
        self._visit(target)
        if symbol := self.base(target):
            self._stores.append((symbol, value, self.scope))
        elif isinstance(target, n.Field):
            self.sets_fields |= target != n.RECORD
            self.changes_record = True
        elif isinstance(target, n.Variable):
            self.assigned.add(target.name)
            self.moves_input |= self._has_begun and target.name in SEPARATORS
            self.sets_fields |= target.name == "NF"

    def _call(self, call: n.Call) -> None:
        if call.name not in self.scopes:
            raise CommandError(f"fatal: function `{call.name}' not defined", 2)
        parameters = list(self.scopes[call.name].values())
        for index, argument in enumerate(call.arguments):
            symbol = self.base(argument)
            if not symbol or isinstance(argument, n.Element):
                self._visit(argument)
            if index < len(parameters):
                self._stores.append((parameters[index], argument, self.scope))
                if symbol:
                    symbol.is_mixed = True
                    self._passes.append((symbol, parameters[index], isinstance(argument, n.Variable)))

    def _builtin(self, call: n.Builtin) -> None:
        name, arguments = call
        self.changes_record |= name in ("sub", "gsub") and len(arguments) < 3
        for index, argument in enumerate(arguments):
            if index in ARRAY_ARGUMENTS.get(name, ()):
                symbol = self._array(argument, is_filled=True)
                symbol.is_split = True
                symbol.is_mixed |= (name, index) != ("split", 1) or isinstance(argument, n.Element)
            elif index == 2 and name in ("sub", "gsub"):
                self._store(argument, _ANYTHING)
            elif not (
                name in ("length", "isarray", "typeof") and isinstance(argument, n.Variable) and self.base(argument)
            ):
                self._visit(argument)

    def _propagate(self) -> None:
        whole = [(argument, parameter) for argument, parameter, is_whole in self._passes if is_whole]
        while arrays := [argument for argument, parameter in whole if parameter.as_array > argument.as_array]:
            for symbol in arrays:
                symbol.as_array = True
        # A parameter that only receives an array may receive a scalar in another call.
        while arrays := [parameter for argument, parameter in whole if argument.as_array > parameter.as_array]:
            for symbol in arrays:
                symbol.as_array = symbol.as_scalar = True
        changed = True
        while changed:
            changed = False
            for argument, parameter, _ in self._passes:
                if parameter.as_array and (argument.is_numeric or parameter.is_numeric):
                    changed, argument.is_numeric, parameter.is_numeric = True, False, False
            for symbol, value, scope in self._stores:
                self.scope = scope
                if symbol.is_numeric and not self._is_numeric(value):
                    changed, symbol.is_numeric = True, False
        self.scope = {}

    def _is_numeric(self, node: Node) -> bool:
        match node:
            case n.Constant(value):
                return isinstance(value, float)
            case n.Variable(name) if name in SPECIALS:
                return self.is_count(name)
            case n.Variable() | n.Element():
                symbol = self.base(node)
                return symbol is not None and symbol.is_numeric and not (symbol.as_array and symbol.as_scalar)
            case n.Assignment(_, "", value) | n.Grouping([value]):
                return self._is_numeric(value)
            case n.Conditional(_, then, otherwise):
                return self._is_numeric(then) and self._is_numeric(otherwise)
            case n.Call(name):
                return self.results[name].is_numeric
            case n.Builtin(name):
                return name not in TEXT_FUNCTIONS
            case n.Chain(operator):
                return operator in ("&&", "||")
        return not isinstance(node, n.Field)
