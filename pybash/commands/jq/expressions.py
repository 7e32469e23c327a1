"""Compiling the jq expressions that compute values. None of them is a path."""

from functools import reduce
from typing import Any

from pybash.commands.jq.emitter import At, Emitter, Sink, Then
from pybash.commands.jq.natives import find_native
from pybash.commands.jq.nodes import EMPTY, IDENTITY, MANY, ONE, OPTIONAL, CompileError, Node, index, pipe
from pybash.commands.jq.values import NUMBERS

_ORDERS = {"<": "less({0}, {1})", ">": "less({1}, {0})", "<=": "not less({1}, {0})", ">=": "not less({0}, {1})"}
_QUICK = {"length/0", "has/1", "startswith/1", "endswith/1", "floor/0", "_negate/0"}
_ELSEWHERE: Any = object()


class Expressions(Emitter):
    def constant(self, at: At, then: Then, value: Any) -> None:
        self.constants[name := self.source.constant(value)] = value
        then(name)

    def undefined(self, at: At, then: Then, error: CompileError) -> None:
        raise error

    def native(self, at: At, then: Then, key: str, arguments: list[Node]) -> None:
        if key == "type/0":
            return then(self.store(f"TYPE_NAMES[type({at.subject})]"))
        function = self.source.constant(find_native(key))

        def apply(values: list[str]) -> None:
            if key not in _QUICK:
                self.line("if clock() > budget.slice_end: yield PAUSE")
            then(self.store(f"{function}({', '.join([at.subject, *reversed(values)])})"))

        return self.product(arguments[::-1], at, apply)

    def host(self, at: At, then: Then, kind: Node, argument: Node) -> None:
        def ask(values: list[str]) -> None:
            self.line(f"yield {(signal := self.store(f'Signal({values[0]}, {values[1]})'))}")
            self.line(f"if {signal}.error: raise {signal}.error")
            then(self.store(f"{signal}.value"))

        self.product([kind, argument], at, ask)

    def range(self, at: At, then: Then, *bounds: Node) -> None:
        self.product(bounds, at, lambda values: self.loop(f"count({', '.join(values)})", then))

    def each(self, at: At, then: Then, iterable: Node) -> None:
        """The items of a native function's Python iterator."""
        self.emit(iterable, at, lambda value: self.loop(value, then))

    def arithmetic(self, at: At, then: Then, function: str, left: Node, right: Node) -> None:
        self.product([right, left], at, lambda values: then(self.store(f"{function}({values[1]}, {values[0]})")))

    def _comparison(self, operator: str, left: str, right: str) -> str:
        known = self.constants.get(right, _ELSEWHERE)
        if operator in _ORDERS:
            general = _ORDERS[operator].format(left, right)
            kinds = "in NUMBERS" if operator[0] == ">" else "is int"  # nan is less than any number
            quick = f"{left} {operator} {right} if type({left}) {kinds} else "
            return quick * (type(known) in NUMBERS) + general
        if known is None or type(known) is bool:
            same = f"{left} is {right}"
        elif known is _ELSEWHERE:
            same = f"{left} == {right} if type({left}) is str else equal({left}, {right})"
        else:
            same = f"{left} == {right}" + f" and equal({left}, {right})" * (type(known) is not str)
        return same if operator == "==" else f"not ({same})"

    def compare(self, at: At, then: Then, operator: str, left: Node, right: Node) -> None:
        self.product([right, left], at, lambda both: then(self.store(self._comparison(operator, *both[::-1]), True)))

    def invert(self, at: At, then: Then) -> None:
        then(self.store(f"not {self.truth(at.subject)}", True))

    def logic(self, at: At, then: Then, operator: str, left: Node, right: Node) -> None:
        def decide(first: str, out: Then) -> None:
            with self.block(f"if {'not ' * (operator == 'or')}{self.truth(first)}"):
                self.emit(right, at, lambda second: out(self.truth(second)))
            with self.block("else"):
                out(str(operator == "or"))

        def finish(value: str) -> None:
            self.booleans.add(value)
            then(value)

        self.emit(left, at, lambda first: self.gather(self.outputs(right, at), lambda out: decide(first, out), finish))

    def collect(self, at: At, then: Then, body: Node) -> None:
        items = body.parts if body.kind == "comma" else () if body is EMPTY else (body,)
        if all(self.outputs(item, at) == ONE for item in items):
            return then(self.store(f"[{', '.join([self.value(item, at) for item in items])}]"))
        result = self.store("[]")
        self.emit(body, at, Sink(lambda value: self.line(f"{result}.append({value})")))
        return then(result)

    def object(self, at: At, then: Then, *parts: Node) -> None:
        def build(values: list[str]) -> None:
            keys = [key if type(self.constants.get(key)) is str else f"object_key({key})" for key in values[::2]]
            then(self.store("{" + ", ".join(map("{}: {}".format, keys, values[1::2])) + "}"))

        self.product(parts, at, build)

    def interpolate(self, at: At, then: Then, *parts: Node) -> None:
        def build(values: list[str]) -> None:
            texts = [
                value
                if type(self.constants.get(value)) is str
                else f"{value} if type({value}) is str else to_json({value})"
                for value in values
            ]
            result = self.store(f"''.join([{', '.join(reversed(texts))}])")
            self.line(f"if len({result}) > 4096: budget.reserve(len({result}) * {len(parts)})")
            then(result)

        self.product([part for part in reversed(parts) if part.parts != ("",)], at, build)

    def path(self, at: At, then: Then, body: Node) -> None:
        start = At(self.store(f"([], {at.subject})"), at.names, tracing=True)
        self.emit(body, start, lambda place: then(self.store(f"path_of({place})")))

    def update(self, at: At, then: Then, target: Node, change: Node) -> None:
        """`target |= change`: the first output of the change counts, and none deletes."""
        if self._has_one_path(target, at) and self.outputs(change, at) == ONE:
            parents, names = [at.subject], [self.value(key, at) for key in plain_path(target) or ()]
            for name in names:
                parents.append(self.member(parents[-1], name))
            result = self.value(change, at.on(parents.pop()))
            for name in reversed(names):
                result = self.store(f"put({parents.pop()}, {name}, {result})")
            return then(result)
        if self.outputs(change, at) == ONE and (parts := _around_iteration(target)):
            container, inside = parts
            if self._has_one_path(container, at):
                return self.update(at, then, container, Node("each_member", Node("update", inside, change)))
        editor = self.store(f"Editor({at.subject})")

        def edit(path: str) -> None:
            old, new = self.store(f"{editor}.get({path})"), self.store("NOTHING")
            self.emit(Node("first", change, outputs=OPTIONAL), at.on(old), self.assigning(new))
            self.line(f"{editor}.deleted.append({path}) if {new} is NOTHING else {editor}.set({path}, {new})")

        self.path(at, edit, target)
        return then(self.store(f"{editor}.finish()"))

    def _has_one_path(self, target: Node, at: At) -> bool:
        return plain_path(target) is not None and self.outputs(target, at) == ONE

    def each_member(self, at: At, then: Then, change: Node) -> None:
        """`.[] |= change`, for a change with one output."""
        items = self.value(Node("collect", pipe(Node("iterate", IDENTITY, False, outputs=MANY), change)), at)
        then(self.store(f"dict(zip({at.subject}, {items})) if type({at.subject}) is dict else {items}"))

    def member(self, value: str, key: str) -> str:
        quick = f"{value}.get({key}) if type({value}) is dict else " * (type(self.constants.get(key)) is str)
        return self.store(f"{quick}index({value}, {key})")


def plain_path(node: Node) -> list[Node] | None:
    """The keys of a path such as `.a[$i].b`."""
    keys = []
    while node.kind == "index" and not node.parts[2]:
        node, key, _ = node.parts
        keys.append(key)
    return keys[::-1] if node.kind == "identity" else None


def _around_iteration(node: Node) -> tuple[Node, Node] | None:
    """For a path such as `.a[].b`, the parts before and after its `[]`."""
    names = []
    while node.kind == "index" and node.parts[1].kind == "constant" and not node.parts[2]:
        node, name, _ = node.parts
        names.append(name)
    if node.kind != "iterate" or node.parts[1]:
        return None
    return node.parts[0], reduce(index, reversed(names), IDENTITY)
