"""Compiling jq to Python. An expression with many outputs becomes a loop, with what follows it as the body.

Functions are inlined, with their arguments, so `map(select(.a))` comes out as one would write it by hand. This module
has the control flow, which is the same whether it carries values or traces paths.
"""

from collections.abc import Callable
from typing import Any

from pybash.commands.jq import nodes
from pybash.commands.jq.emitter import Argument, At, Sink, Then, not_last
from pybash.commands.jq.expressions import Expressions
from pybash.commands.jq.nodes import EMPTY, MANY, ONE, OPTIONAL, Function, Name, Node, Pattern

_COMPUTING = frozenset(vars(Expressions))  # the kinds of node that are not paths
_MOST_COPIES = 8  # of one of the user's functions; later calls share a Python function


class Definition:
    """A function where it was defined. Its Python forms, if it needs any, are written there when first called."""

    def __init__(self, lines: list[str], indent: str) -> None:
        self.lines, self.line_number, self.indent = lines, len(lines) - 1, indent
        self.names: dict[Any, Any] = {}
        self.forms: dict[bool, str] = {}  # by whether it traces paths
        self.copies = 0


class Compiler(Expressions):
    def __init__(self, trace_arguments: bool) -> None:
        super().__init__()
        self.trace_arguments = trace_arguments  # whether arguments of Python functions get a form that traces paths
        self.needs_traced_arguments = self.recurses = False

    def emit(self, node: Node, at: At, then: Then) -> None:
        if self.is_deep and node.kind not in ("identity", "constant", "variable", "empty"):
            self._receive(self.generator(lambda out: self.emit(node, at, out)), self.outputs(node, at), then)
        elif at.tracing and node.kind in _COMPUTING:
            self.emit(node, at.plain(), lambda value: then(self.store(f"computed({at.subject}, {value})")))
        else:
            getattr(self, node.kind)(at, then, *node.parts)

    def _receive(self, stream: str, outputs: int, then: Then) -> None:
        if outputs == MANY:
            self.consume(stream, then)
        else:
            self.gather(outputs, lambda out: self.consume(stream, out), then)

    def identity(self, at: At, then: Then) -> None:
        then(at.subject)

    def empty(self, at: At, then: Then) -> None:
        self.line("pass")

    def variable(self, at: At, then: Then, name: Name) -> None:
        value, place = at.names[name], at.names.get((name, "place"))
        then(place or self.store(f"computed({at.subject}, {value})") if at.tracing else value)

    def pipe(self, at: At, then: Then, first: Node, second: Node) -> None:
        if self.outputs(first, at) == ONE:
            return self.emit(second, at.on(self.value(first, at)), then)
        then = self._after(first, at, then)
        return self.emit(first, at, lambda value: self.emit(second, at.on(value), then))

    def _after(self, node: Node, at: At, then: Then) -> Then:
        """Nothing is in tail position after a node that may have more to give."""
        return not_last(then) if self.outputs(node, at) == MANY else then

    def comma(self, at: At, then: Then, *items: Node) -> None:
        def write(out: Then) -> None:
            for item in items[:-1]:
                self.emit(item, at, not_last(out))
            self.emit(items[-1], at, out)

        self.gather(MANY, write, then)

    def index(self, at: At, then: Then, target: Node, key: Node, optional: bool) -> None:
        def look_up(value: str, name: str) -> None:
            if at.tracing:
                result = self.store(f"index_place({value}, {name}, {optional})")
            else:
                result = self.store(f"try_index({value}, {name})") if optional else self.member(value, name)
            if not optional:
                return then(result)
            with self.block(f"if {result} is not NOTHING"):
                return then(result)

        self.emit(key, at.plain(), lambda name: self.emit(target, at, lambda value: look_up(value, name)))

    def iterate(self, at: At, then: Then, target: Node, optional: bool) -> None:
        members = "places_in" if at.tracing else "items_of"
        self.emit(target, at, lambda value: self.loop(f"{members}({value}, {optional})", then))

    def recurse(self, at: At, then: Then) -> None:
        self.loop(f"{'places_below' if at.tracing else 'descendants'}({at.subject})", then)

    def getpath(self, at: At, then: Then, path: Node) -> None:
        follow = "follow_path" if at.tracing else "get_path"
        self.emit(path, at.plain(), lambda keys: then(self.store(f"{follow}({at.subject}, {keys})")))

    def conditional(self, at: At, then: Then, condition: Node, one: Node, other: Node) -> None:
        then = self._after(condition, at, then)

        def branch(test: str, out: Then) -> None:
            with self.block(f"if {self.truth(test)}"):
                self.emit(one, at, out)
            if other is not EMPTY:
                with self.block("else"):
                    self.emit(other, at, out)

        def choose(test: str) -> None:
            if other is EMPTY:
                return branch(test, then)
            return self.gather(max(self.outputs(one, at), self.outputs(other, at)), lambda out: branch(test, out), then)

        self.emit(condition, at.plain(), choose)

    def alternative(self, at: At, then: Then, first: Node, second: Node) -> None:
        def write(out: Then) -> None:
            found = self.store("False")

            def offer(value: str) -> None:
                with self.block(f"if {self.truth(at.on(value).plain().subject)}"):
                    self.line(f"{found} = True")
                    out(value)

            self.emit(first, at, offer)
            with self.block(f"if not {found}"):
                self.emit(second, at, out)

        self.gather(MANY if self.outputs(first, at) == MANY else self.outputs(second, at), write, then)

    def attempt(self, at: At, then: Then, body: Node, handler: Node) -> None:
        def write(out: Then) -> None:
            with self.block("try"):
                self.emit(body, at, not_last(out))
            with self.block(f"except JqError as {(error := self.temporary())}"):
                self.emit(handler, at.on(self.store(f"(None, {error}.value)" if at.tracing else f"{error}.value")), out)

        self.gather(max(self.outputs(body, at), self.outputs(handler, at)), write, then)

    def label(self, at: At, then: Then, name: Name, body: Node) -> None:
        mark = self.store("[]")
        with self.block("try"):
            self.emit(body, at.binding({name: mark}), not_last(then))
        with self.block(f"except Break as {(leaving := self.temporary())}"):
            self.line(f"if {leaving}.mark is not {mark}: raise")

    def leave(self, at: At, then: Then, name: Name) -> None:
        self.line(f"raise Break({at.names[name]})")

    def first(self, at: At, then: Then, body: Node) -> None:
        if self.outputs(body, at) < MANY:
            return self.emit(body, at, then)

        def write(out: Then) -> None:
            stream = self.generator(lambda inner: self.emit(body, at, inner))
            self.consume(stream, lambda value: out(value) or self.line("break"))  # type: ignore[func-returns-value]

        return self.gather(OPTIONAL, write, then)

    # Variables.

    def _destructure(self, steps: list[tuple[str, Node | None, Pattern]], at: At, then: Callable[[At], None]) -> None:
        """Each step matches a pattern against a value, or against its member under a key."""
        if not steps:
            return then(at)
        (value, key, pattern), *rest = steps
        if key:
            return self.emit(
                key,
                At(value, at.names),
                lambda name: self._destructure([(self.member(value, name), None, pattern), *rest], at, then),
            )
        if isinstance(pattern, Name):
            return self._destructure(rest, at.binding({pattern: value}), then)
        return self._destructure([*((value, key, inner) for key, inner in pattern), *rest], at, then)

    def _each_binding(self, source: Node, patterns: list[Pattern], at: At, then: Callable[[At], None]) -> None:
        if at.tracing and source.kind == "parameter" and isinstance(name := patterns[0], Name):  # as in `limit`
            return self.emit(source, at, lambda place: then(at.binding({name: f"{place}[1]", (name, "place"): place})))
        if len(patterns) == 1:
            return self.emit(
                source, at.plain(), lambda value: self._destructure([(value, None, patterns[0])], at, then)
            )
        names = list(dict.fromkeys(name for pattern in patterns for name in _variables(pattern)))

        def try_each(value: str) -> None:
            """With `?//`, an error in the body too moves on to the next pattern."""

            def rows(pattern: Pattern) -> str:
                def pack(out: Then, bound: At) -> None:
                    out(f"[{', '.join(bound.names.get(name, 'None') for name in names)}]")

                steps: list[tuple[str, Node | None, Pattern]] = [(value, None, pattern)]
                return self.generator(lambda out: self._destructure(steps, at, lambda bound: pack(out, bound)))

            streams, stream = self.store(f"[{', '.join([rows(pattern) for pattern in patterns])}]"), self.temporary()
            with self.block(f"for {stream} in {streams}"):
                with self.block("try"):
                    self.consume(stream, lambda row: then(at.binding({v: f"{row}[{n}]" for n, v in enumerate(names)})))
                    self.line("break")
                with self.block("except JqError"):
                    self.line(f"if {stream} is {streams}[-1]: raise")

        return self.emit(source, at.plain(), try_each)

    def bind(self, at: At, then: Then, source: Node, patterns: list[Pattern], body: Node) -> None:
        def write(out: Then) -> None:
            self._each_binding(
                source, patterns, at.plain(), lambda bound: self.emit(body, at.binding(bound.names), out)
            )

        if len(patterns) > 1:
            self.gather(MANY, write, not_last(then))
        else:
            write(self._after(source, at, then) if isinstance(patterns[0], Name) else not_last(then))

    # Functions.

    def define(self, at: At, then: Then, functions: list[Function], body: Node) -> None:
        for function in functions:
            self.line("pass")
            at = at.binding({function: (definition := Definition(self.source.lines, self.source.indent))})
            definition.names = at.names
        self.emit(body, at, then)

    def parameter(self, at: At, then: Then, name: Name) -> None:
        argument = at.names[name]
        if isinstance(argument, Argument):
            return self.emit(argument.node, At(at.subject, argument.names, at.tracing), then)
        self.needs_traced_arguments |= at.tracing
        return self.consume(f"{argument}[{int(at.tracing)}]({at.subject})", then)

    def _python_form(self, function: Function, definition: Definition, tracing: bool) -> str:
        if tracing not in definition.forms:
            assert function.body
            source, name = self.source, definition.forms.setdefault(tracing, self.temporary())
            outer, source.lines, source.indent = (source.lines, source.indent), [], definition.indent
            parameters = {parameter: self.temporary() for parameter in function.parameters}
            with self.function(f"{name}({', '.join([subject := self.temporary(), *parameters.values()])})"):
                self.tick()
                out = Sink(self.yielding.write, last=function.recursive)
                self.emit(function.body, At(subject, definition.names | parameters, tracing), out)
            definition.lines[definition.line_number] += "\n" + "\n".join(source.lines)
            source.lines, source.indent = outer
        return definition.forms[tracing]

    def _closure(self, node: Node, at: At) -> str:
        if node.kind == "parameter" and isinstance(passed := at.names[node.parts[0]], str):
            return passed
        forms = []
        for tracing in (False, True)[: 1 + self.trace_arguments]:
            with self.function(f"{(name := self.temporary())}({(subject := self.temporary())})"):
                self.emit(node, At(subject, at.names, tracing), self.yielding)
            forms.append(name)
        return f"[{', '.join(forms)}]"

    def _inlined(self, at: At, function: Function, arguments: list[Node]) -> At | None:
        """Where the body runs, if this call is to be written out."""
        definition = at.names.get(function)
        if definition:
            definition.copies += not function.builtin
        if function.recursive or (definition and definition.copies > _MOST_COPIES):
            return None
        passed = [Argument(node, at.names, self.outputs(node, at)) for node in arguments]
        names = (definition.names if definition else {}) | dict(zip(function.parameters, passed, strict=True))
        return At(at.subject, names, at.tracing)

    def call(self, at: At, then: Then, function: Function, arguments: list[Node]) -> None:
        assert function.body
        if inside := self._inlined(at, function, arguments):
            return self.emit(function.body, inside, then)
        form = self._python_form(function, at.names[function], at.tracing)
        stream = f"{form}({', '.join([at.subject, *(self._closure(node, at) for node in arguments)])})"
        if not function.recursive:
            return self._receive(stream, self.outputs(nodes.call(function, arguments), at), then)
        self.recurses = True
        if isinstance(then, Sink) and then.last and not arguments:
            return self.line(f"yield Signal('tail call', {stream})")
        return self.consume(f"call({stream}, abandoned)", then)


def _variables(pattern: Pattern) -> list[Name]:
    return [pattern] if isinstance(pattern, Name) else [name for _, inner in pattern for name in _variables(inner)]
