"""Compiling `reduce`, `foreach` and `until`, which change their state in place where nothing else refers to it.

Otherwise building a table with them would take quadratic time. The state lives in one of the boxes of `boxes`, and
the variables that were used to read it are cleared before it changes.
"""

from collections.abc import Callable

from pybash.commands.jq.compiler import Compiler
from pybash.commands.jq.emitter import Argument, At, Then, not_last
from pybash.commands.jq.expressions import plain_path
from pybash.commands.jq.nodes import IDENTITY, MANY, ONE, Name, Node, Pattern, keys_in


class Folds(Compiler):
    def reduce(self, at: At, then: Then, source: Node, patterns: list[Pattern], initial: Node, update: Node) -> None:
        def fold(start: str) -> None:
            box = self.store(f"[{start}]")
            self._each_binding(source, patterns, at, lambda bound: self._advance(update, bound, box, patterns))
            then(self.store(f"{box}[0]"))

        self.emit(initial, at, fold)

    def foreach(
        self, at: At, then: Then, source: Node, patterns: list[Pattern], initial: Node, update: Node, extract: Node
    ) -> None:
        def fold(start: str) -> None:
            box = self.store(f"[{start}]")

            def keep(bound: At, value: str) -> None:
                self.line(f"{box}[0] = {value}")
                self.emit(extract, bound.on(value), not_last(then))

            def step(bound: At) -> None:
                if self.outputs(update, bound) != ONE:
                    return self.emit(update, self._emptied(bound, box), lambda value: keep(bound, value))
                self._advance(update, bound, box, patterns)
                mark = len(self.variables)
                self.emit(extract, bound.on(self.store(f"{box}[0]")), not_last(then))
                return self._release(mark)

            self._each_binding(source, patterns, at, step)

        self.emit(initial, at, fold)

    def until(self, at: At, then: Then, condition: Node, step: Node, in_general: Node) -> None:
        if at.tracing or not self._are_single(at, condition, step):
            return self.emit(in_general, at, then)
        box = self.store(f"[{at.subject}]")
        with self.block("while True"):
            self.tick()
            self.line(f"if {self._test(condition, at, box)}: break")
            self._change(step, at, box)
        return then(self.store(f"{box}[0]"))

    def _advance(self, update: Node, at: At, box: str, patterns: list[Pattern]) -> None:
        if at.tracing or len(patterns) > 1:  # with `?//`, the update may fail halfway and be tried again
            self.emit(update, self._emptied(at, box), self.assigning(f"{box}[0]"))
        else:
            self._change(update, at, box)

    def _emptied(self, at: At, box: str) -> At:
        """The state is null after an update with no output."""
        state = self.store(f"{box}[0]")
        self.line(f"{box}[0] = {'None, None' if at.tracing else 'None'}")
        return at.on(state)

    def _are_single(self, at: At, *nodes: Node) -> bool:
        return all(self.outputs(node, at) == ONE for node in nodes)

    # Reading the state.

    def _release(self, mark: int, kept: str = "") -> None:
        """Clear the variables that have been made since there were `mark` of them."""
        if names := [name for name in self.variables[mark:] if name != kept]:
            self.line(f"{' = '.join(names)} = None")
        self.variables[mark:] = [kept] * (kept in self.variables[mark:])

    def _read(self, node: Node, at: At, box: str) -> str:
        mark, value = len(self.variables), self.value(node, at.on(f"{box}[0]"))
        value = value if value.isidentifier() else self.store(value)
        self._release(mark, value)
        return value

    def _test(self, condition: Node, at: At, box: str) -> str:
        mark = len(self.variables)
        result = self.store(self.truth(self.value(condition, at.on(f"{box}[0]"))), boolean=True)
        self._release(mark, result)
        return result

    # Changing it.

    def _change(self, node: Node, at: At, box: str) -> None:
        """Replace the state by the last output of `node`."""
        mark = len(self.variables)
        if self.is_deep or not self._change_in_place(node, at, box):
            self.emit(node, self._emptied(at, box), self.assigning(f"{box}[0]"))
        self._release(mark)

    def _change_in_place(self, node: Node, at: At, box: str) -> bool:
        """Says whether it is a kind of node that can."""
        line, are_single = self.line, self._are_single
        match node.shape:
            case ("identity",):
                pass
            case "pipe", first, second if are_single(at, first):
                self._change(first, at, box)
                self._change(second, at, box)
            case "conditional", condition, one, other if are_single(at, condition):
                for header, branch in (f"if {self._test(condition, at, box)}", one), ("else", other):
                    with self.block(header):
                        self._change(branch, at, box)
            case "bind", source, [pattern], body if are_single(at, source, *keys_in(pattern)):
                steps = [(self._read(source, at, box), None, pattern)]
                self._destructure(steps, at, lambda bound: self._change(body, bound, box))  # type: ignore[arg-type]
            case "bind", source, [Name() as name], body if self.outputs(source, at) < MANY:
                self.emit(source, at.on(f"{box}[0]"), self.assigning(value := self.store("NOTHING")))
                with self.block(f"if {value} is not NOTHING"):
                    self._change(body, at.binding({name: value}), box)
                line(f"else: {box}[0] = None")
            case "arithmetic", "add" | "multiply" as function, left, right if are_single(at, left, right):
                operand = self._read(right, at, box)
                self._change(left, at, box)
                line(f"{function}_in_box({box}, {operand})")
            case "update", target, change if (keys := plain_path(target)) is not None and are_single(
                at, target, change
            ):
                names = [self._read(key, at, box) for key in keys]
                self._change_member(box, names, lambda inner: self._change(change, at, inner))
            case "native", "setpath/2", (path, item) if are_single(at, path, item):
                new = self._read(item, at, box)
                line(f"set_in_box({box}, {self._read(path, at, box)}, {new})")
            case "native", "delpaths/1", (paths,) if are_single(at, paths):
                line(f"delete_in_box({box}, {self._read(paths, at, box)})")
            case "reduce", source, [pattern], initial, update if initial is IDENTITY and _ignores_input(source):
                self._each_binding(source, [pattern], at.on("None"), lambda bound: self._change(update, bound, box))
            case "call", function, arguments if inside := self._inlined(at, function, arguments):
                self._change(function.body, inside, box)
            case "parameter", name if isinstance(argument := at.names[name], Argument):
                self._change(argument.node, At(at.subject, argument.names), box)
            case _:
                return False
        return True

    def _change_member(self, box: str, keys: list[str], change: Callable[[str], None]) -> None:
        boxes = [box]
        for key in keys:
            boxes.append(self.store(f"take_member({boxes[-1]}, {key})"))
        change(boxes[-1])
        for key in reversed(keys):
            inner = boxes.pop()
            self.line(f"{boxes[-1]}[0] = put_in_place({boxes[-1]}[0], {key}, {inner}[0])")


def _ignores_input(node: Node) -> bool:
    match node.shape:
        case ("constant" | "variable", _):
            return True
        case ("pipe", first, _) | ("iterate", first, _):
            return _ignores_input(first)
        case "index", target, key, _:
            return _ignores_input(target) and _ignores_input(key)
    return False
