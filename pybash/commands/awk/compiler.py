"""Turning an awk program into Python: a coroutine for each function and kind of rule, over shared variables."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from math import modf
from types import CellType, TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple

from pybash.commands import CommandError
from pybash.commands.awk import functions, values
from pybash.commands.awk import nodes as n
from pybash.commands.awk.calls import Calls
from pybash.commands.awk.expressions import LONG
from pybash.commands.awk.formatting import sprintf
from pybash.commands.awk.nodes import Node
from pybash.commands.awk.resolver import ARRAY_ARGUMENTS, Resolver
from pybash.commands.awk.table import Column, Layout
from pybash.commands.awk.values import SPECIAL_ARRAYS, UNSET, Numerics, new_array

if TYPE_CHECKING:
    from pybash.commands.awk.machine import Machine


class Jump(Exception):  # noqa: N818 - control flow, not an error
    pass


class Next(Jump):
    pass


class NextFile(Jump):
    pass


class Exit(Jump):
    pass


_HELPERS = {
    **vars(values),
    **vars(functions),
    "sprintf": sprintf,
    "modf": modf,
    "Next": Next,
    "NextFile": NextFile,
    "Exit": Exit,
}
_FIRST_FIELD = n.Field(n.Constant(1.0))
_FUEL = 255
_TICK = "if (fuel := fuel - 1) < 0: fuel = await M.tick()"


class Instance(NamedTuple):
    """A program with fresh variables."""

    sections: dict[str, Callable[[], Awaitable[None]]]  # BEGIN, END, BEGINFILE, ENDFILE, and "main" for the rules
    functions: dict[str, tuple[Callable[..., Awaitable[Any]], int]]  # each with its number of parameters
    cells: dict[str, CellType]  # the global variables, by their identifiers


class Compiled(NamedTuple):
    build: Callable[..., tuple[Any, ...]]
    sections: list[str]
    names: Resolver
    places: list[tuple[int, str]]
    layout: Layout | None  # of the rows that the rules take, if they do not take plain records
    splits_records: bool  # one at a time

    def instantiate(self, machine: "Machine") -> Instance:
        texts, output_texts, scopes = machine.texts, machine.output_texts, self.names.scopes
        shared = (
            machine,
            machine.record,
            machine.specials,
            Numerics(),
            texts,
            output_texts,
            machine.streams.pieces.append,
        )
        starts = [
            machine.array(name) if name in SPECIAL_ARRAYS else new_array() if symbol.is_array else UNSET
            for name, symbol in self.names.globals.items()
        ]
        coroutines = self.build(*shared, _FUEL, *starts)
        cells = {
            identifier: cell
            for coroutine in coroutines
            for identifier, cell in zip(coroutine.__code__.co_freevars, coroutine.__closure__ or (), strict=True)
            if identifier[0] == "v"
        }
        functions = {name: (coroutines[place], len(scope)) for place, (name, scope) in enumerate(scopes.items())}
        return Instance(dict(zip(self.sections, coroutines[len(scopes) :], strict=True)), functions, cells)

    def place(self, trace: TracebackType | None) -> str:
        """Where in the program an exception came from."""
        line = 0
        while trace:
            line = trace.tb_lineno if trace.tb_frame.f_globals is _HELPERS else line
            trace = trace.tb_next
        return next((f"{place}: " for start, place in reversed(self.places) if start <= line), "")


class _Enclosing(NamedTuple):
    """A loop, or a switch with the variable that tells it to pass a `continue` on."""

    loop: n.Loop | None = None
    switch: str = ""


class Compiler(Calls):
    def __init__(self, names: Resolver) -> None:
        super().__init__(names)
        self.line, self.block = self.source.line, self.source.block
        self.places: list[tuple[int, str]] = []
        self.enclosing: list[_Enclosing] = []
        self.in_rules = False
        self.layout: Layout | None = None

    def compile(self) -> Compiled:
        names, line, program = self.names, self.line, self.names.program
        variables = [symbol.identifier for symbol in names.globals.values()]
        self.ranges = [f"range{index}" for index, rule in enumerate(program.rules) if rule.last]
        self.shared = ", ".join(["fuel", *self.ranges, *variables])
        with self.block(f"def instantiate(M, R, S, N, T, O, out, {', '.join(['fuel', *variables])})"):
            for name in self.ranges:
                line(f"{name} = False")
            for function in program.functions.values():
                self._function(function)
            names.scope, self.depth = {}, "0"
            sections = {name: self._section(body) for name, body in program.special.items()}
            if program.rules or set(sections) - {"BEGIN"}:
                sections["main"] = self._main(program.rules)
            line(
                f"return [{', '.join([*[result.identifier for result in names.results.values()], *sections.values()])}]"
            )
        line("return instantiate")
        try:
            build = self.source.run(_HELPERS)
            return Compiled(build, list(sections), names, self.places, self.layout, self.reads_record)
        except (SyntaxError, MemoryError):
            raise CommandError("the program nests too deeply: at most 16 loops, or 90 blocks, may be open", 2) from None

    @contextmanager
    def _coroutine(self, name: str, parameters: str = "") -> Iterator[None]:
        with self.block(f"async def {name}({parameters})"):
            self.line(f"nonlocal {self.shared}")
            yield

    def _section(self, statements: list[Node]) -> str:
        with self._coroutine(name := self.temporary()):
            self._statements(statements)
        return name

    def _function(self, function: n.Function) -> None:
        line = self.line
        self.names.scope, self.depth = self.names.scopes[function.name], "depth + 1"
        symbols, name = self.names.scope.values(), self.names.results[function.name].identifier
        parameters = "".join(f", {symbol.identifier}" for symbol in symbols)
        with self._coroutine(name, "depth" + parameters):
            line(f"if depth & 31 == 31: return await M.deeper({name}, depth + 1{parameters})")
            line(_TICK)
            arrays = [symbol for symbol in symbols if symbol.is_array]
            for symbol in arrays:
                line(f"{symbol.identifier} = as_array({symbol.identifier}, {self.constant(symbol.name)})")
            # The budget has to see local variables too.
            line(
                f"M.frames[depth] = lambda: [{parameters[2:]}]"
                if any(not s.is_numeric or s.as_array for s in symbols)
                else "pass"
            )
            self._statements(function.body)
            line("return UNSET")

    def _main(self, rules: list[n.Rule]) -> str:
        line, block, names = self.line, self.block, self.names
        is_eager = any(map(_needs_fields, rules))
        self.in_rules, self.has_line_column = (
            True,
            names.only_reads_records and not (is_eager and names.computes_fields),
        )
        self.has_field_columns = self.has_line_column and is_eager
        with self._coroutine("main"), block("while await M.fill()"), block("for R.line in M.reader.records"):
            start = len(self.source.lines)
            line("R.number += 1.0")
            if is_eager and not self.has_field_columns:  # `R.split()`, with its usual case written out
                fields = f"R.line.split(R.separator, R.most) if R.is_simple and 0 < len(R.line) < {LONG} else ()"
                line(f"R.fields = fields = {fields}; R.length = size = len(fields)")
                line(f"if size < {self.constant(max(self.names.highest_field, 1))}: R.split()")
            elif not self.has_line_column:
                line("R.fields = None")
            if names.jumps:
                with block("try"):
                    self._rules(rules)
                line("except Next: pass")
                line("except NextFile: M.skip_file()")
            else:
                self._rules(rules)
        if self.has_line_column:
            self._take_rows(start)
        self.reads_record |= not self.has_line_column
        return "main"

    def _rules(self, rules: list[n.Rule]) -> None:
        ranges = iter(self.ranges)
        for first, last, body, place in rules:
            self._statement(place)
            if first is None:
                self._statements(body)
                continue
            active = next(ranges) if last else ""
            with self.block(f"if {active} or {self.truth(first)}" if last else f"if {self.truth(first)}"):
                if last:
                    self.line(f"{active} = not {self.truth(last)}")
                self._statements(body)

    def _take_rows(self, start: int) -> None:
        """Now that the rules are written, from line `start` on, make their loop take the columns that they use."""
        lines = self.source.lines
        if self.reads_record:
            lines[start] += f"; R.line = {self.column(Column('text', 0))}; R.fields = None"
        used = {self.columns[name]: name for name in re.findall(r"\bc[0-9]+\b", "\n".join(lines[start:]))}
        positions = tuple(sorted({column.position for column in used if column.position > 0}))
        others = tuple(column for column in used if column.form != "text" or column.position < 1)
        fields = ", ".join(used.get(Column("text", position), "_") for position in positions)
        targets = [f"({fields})"] * bool(fields) + [used[column] for column in others]
        lines[start - 1] = lines[start - 1].replace("R.line", ", ".join(targets) or "_")
        self.layout = Layout(positions, others)

    # Statements.

    def _statements(self, statements: list[Node]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: Node) -> None:
        line, block = self.line, self.block
        match node:
            case n.Line(place):
                self.places.append((len(self.source.lines) + 2, place))
            case n.Assignment():
                self._assign(node)
            case n.Print():
                self._print(node)
            case n.If(branches, otherwise):
                for index, (condition, body) in enumerate(branches):
                    with block(f"{'elif' if index else 'if'} {self.truth(condition)}"):
                        self._statements(body)
                if otherwise:
                    with block("else"):
                        self._statements(otherwise)
            case n.Loop(condition, body, _, tests_first):
                with block(f"while {self.truth(condition) if condition and tests_first else True}"):
                    self._loop_body(body, _Enclosing(node))
                    self._end_round(node)
            case n.ForIn(variable, array, body):
                key = self.temporary()
                with block(f"for {key} in await M.order.keys({self.array(array)})"):
                    line(self.place(variable).store.format(key))
                    self._loop_body(body, _Enclosing())
            case n.Switch():
                self._switch(node)
            case n.Jump():
                self._jump(node)
            case n.Delete(n.Element(array, key)):
                line(f"{self.array(array)}.pop({self.text(key)}, None)")
            case n.Delete(array):
                line(f"{self.array(array)}.clear()")
            case _:
                line(self.code(node).python)

    def _assign(self, node: n.Assignment) -> None:
        target, value = node.target, node.value
        if not node.operator and isinstance(value, n.Chain) and value.operator == " " and self._append(target, value):
            return
        if not node.operator and type(target) is type(value) is n.Field and target == value == _FIRST_FIELD:
            self.line("R.rebuild()")
            return
        steps, place, new = self.prepare(node)
        store = f"{place.target} = {new.python}" if place.target else place.store.format(new.python)
        self.line("; ".join([*steps, store]))

    def _append(self, target: Node, value: n.Chain) -> bool:
        """`s = s x` in place. Python extends a string without a copy only if a local variable alone holds it."""
        symbol = self.names.base(target)
        if (
            repr(value.operands[0]) != repr(target)
            or not symbol
            or symbol.has_parts
            or any(map(_stores, n.walk(value)))
        ):
            return False
        place, tail, text = self.place(target), self.temporary(), self.temporary()
        self.line("; ".join([*place.setup, f"{tail} = {self.joined(n.Chain(' ', value.operands[1:]))}"]))
        self.line(f"{text} = str({self.as_text(place.load)}); {place.target} = UNSET")
        self.line(f"if len({text}) > {LONG}: M.charge({tail}, 1)")
        self.line(f"{text} += {tail}; {place.target} = {text}; del {text}")
        return True

    def _print(self, node: n.Print) -> None:
        arguments = node.arguments or [n.RECORD]
        destination = self.temporary()
        if node.how:
            self.line(f"{destination} = {self.text(node.destination)}")
        text = self.formatted(arguments) if node.is_formatted else self._printed_line(arguments)
        if node.how:
            self.line(f"await M.streams.write({self.constant(node.how)}, {destination}, {text})")
        else:
            self.line(f"out(text := {text})")
            self.line(f"if len(text) > {LONG}: await M.streams.flush()")

    def _printed_line(self, arguments: list[Node]) -> str:
        """An f-string. Before Python 3.12 little may stand inside one, so the texts go in variables first."""
        cells = []
        for argument in arguments:
            is_chain = isinstance(argument, n.Chain) and argument.operator == " " and len(argument.operands) < 20
            texts = map(self.text, argument.operands) if is_chain else [self.text(argument, "O")]
            cells.append("".join(f"{{{self._kept(text)}}}" for text in texts))
        separator = " " if self.names.keeps("OFS") else "{M.ofs}"
        return f"f'{separator.join(cells)}" + ("\\n'" if self.names.keeps("ORS") else "{M.ors}'")

    def _kept(self, python: str) -> str:
        """A variable with the value that `python` has now."""
        if python in self.columns or (python[0] == "k" and python.isidentifier()):
            return python
        self.line(f"{(name := self.temporary())} = {python}")
        return name

    def _loop_body(self, body: list[Node], enclosing: _Enclosing) -> None:
        self.line(_TICK)
        self.enclosing.append(enclosing)
        self._statements(body)
        self.enclosing.pop()

    def _end_round(self, loop: n.Loop) -> None:
        self._statements(loop.step)
        if not loop.tests_first:
            self.line(f"if not {self.truth(loop.condition)}: break")

    def _switch(self, node: n.Switch) -> None:
        subject, entry = self.temporary(), self.temporary()
        self.line(f"{subject} = {self.value(node.subject)}")
        labels = [label for label, _ in node.cases]
        self.line(f"{entry} = {labels.index(None) if None in labels else len(labels)}")
        self.line("if False: pass")
        for index, label in enumerate(labels):
            if isinstance(label, n.Pattern):
                self.line(f"elif {self.regex(label)}.test(T.text({subject})): {entry} = {index}")
            elif label:
                self.line(
                    f"elif (pair := M.comparable({subject}, {self.value(label)}))[0] == pair[1]: {entry} = {index}"
                )
        self.enclosing.append(_Enclosing(switch=entry))
        with self.block("while True"):
            for index, (_, body) in enumerate(node.cases):
                with self.block(f"if {entry} <= {index}"):
                    self._statements(body)
            self.line("break")
        self.enclosing.pop()
        if self.enclosing:
            with self.block(f"if {entry} < 0"):
                self._jump(n.Jump("continue"))

    def _jump(self, node: n.Jump) -> None:
        keyword, value = node
        if keyword == "continue":
            loop, switch = self.enclosing[-1]
            if loop:
                self._end_round(loop)
            self.line(f"{switch} = -1; break" if switch else "continue")
        elif keyword == "return":
            self.line(f"return {self.value(value) if value else 'UNSET'}")
        elif keyword == "exit":
            self.line(f"M.status = whole({self.number(value)}) & 255; raise Exit" if value else "raise Exit")
        elif keyword == "next":
            self.line("continue" if self.in_rules and not self.enclosing else "raise Next")
        else:
            self.line("break" if keyword == "break" else "raise NextFile")


def _needs_fields(rule: n.Rule) -> bool:
    """Whether most records will have to be split. It is a guess, which affects only speed."""
    condition = rule.first
    skips_header = isinstance(condition, n.Binary) and n.is_named(condition.left, "NR", "FNR")
    passes_most = condition is None or (
        skips_header and (condition.operator != "==" or n.is_named(condition.right, "NR", "FNR"))
    )
    nodes = n.walk(rule.body if passes_most else condition)
    return any((type(node) is n.Field and not n.is_record(node)) or n.is_named(node, "NF") for node in nodes)


def _stores(node: Node) -> bool:
    """Whether it may change a variable."""
    if isinstance(node, n.Builtin):
        return node.name in ("sub", "gsub", *ARRAY_ARGUMENTS)
    return isinstance(node, n.Assignment | n.Call | n.Getline)
