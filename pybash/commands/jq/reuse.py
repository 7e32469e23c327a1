"""Compiling a `reduce` to change its state in place, where no other reference to that can arise.

Otherwise building a table with it would take quadratic time.
"""

from pybash.commands.jq.emitter import At, Then
from pybash.commands.jq.expressions import Expressions, plain_path
from pybash.commands.jq.nodes import EMPTY, IDENTITY, MANY, ONE, Name, Node


class StateReuse(Expressions):
    def can_reuse_state(self, node: Node, at: At) -> bool:
        def reads(*parts: Node) -> bool:
            return all(self.outputs(part, at) == ONE and only_reads(part) for part in parts)

        match node.shape:
            case ("identity",):
                return True
            case "pipe", first, second:
                return self.can_reuse_state(first, at) and self.can_reuse_state(second, at)
            case "conditional", condition, one, other:
                return reads(condition) and self.can_reuse_state(one, at) and self.can_reuse_state(other, at)
            case "bind", source, [Name()], body:
                return self.outputs(source, at) < MANY and only_reads(source) and self.can_reuse_state(body, at)
            case "arithmetic", "add", left, right:
                return self.can_reuse_state(left, at) and reads(right) and left.kind == "identity"
            case "update", target, change:
                return bool(keys := plain_path(target)) and reads(*keys or ()) and self.outputs(change, at) == ONE
        return False

    def reuse_state(self, node: Node, at: At, then: Then) -> None:
        match node.shape:
            case ("identity",):
                then(at.subject)
            case "pipe", first, second:
                self.reuse_state(first, at, lambda state: self.reuse_state(second, at.on(state), then))
            case "conditional", condition, one, other:
                test, result = self.truth(self.value(condition, at)), self.store("NOTHING")
                for header, branch in (f"if {test}", one), ("else", other):
                    with self.block(header):
                        self.reuse_state(branch, at, self.assigning(result))
                with self.block(f"if {result} is not NOTHING"):
                    then(result)
            case "bind", source, [name], body:
                self.emit(source, at, lambda value: self.reuse_state(body, at.binding({name: value}), then))
            case "arithmetic", _, _, right:
                then(self.store(f"add_in_place({at.subject}, {self.value(right, at)})"))
            case "update", target, change:
                path = f"[{', '.join([self.value(key, at) for key in plain_path(target) or ()])}]"
                adds = change.shape[:3] == ("arithmetic", "add", IDENTITY) and change.parts[2].kind == "variable"
                old = at.subject if adds else self.store(f"get_path({at.subject}, {path})")
                new = self.value(change.parts[2] if adds else change, at.on(old))
                then(self.store(f"edit_in_place({at.subject}, {path}, {new}, {adds})"))


def only_reads(node: Node) -> bool:
    """Whether no output can be, or contain, the input itself. Its members may be."""
    match node.shape:
        case ("constant" | "variable" | "compare" | "logic" | "interpolate" | "invert", *_):
            return True
        case ("index" | "iterate", target, *_):
            return target.kind == "identity" or only_reads(target)
        case "pipe", first, _:
            return only_reads(first)
        case "native", key, _:
            return key in ("length/0", "has/1", "type/0")
        case ("arithmetic" | "alternative" | "conditional" | "collect" | "object" | "comma", *parts):
            return all(only_reads(part) for part in parts if isinstance(part, Node))
    return node is EMPTY
