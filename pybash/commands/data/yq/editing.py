"""What differs between two values, and making that change to a library's tree of YAML or TOML."""

from collections.abc import Callable, Iterator
from typing import Any

from pybash.commands.jq.values import Value, equal
from pybash.commands.jq.writer import to_json
from pybash.pattern.watchdog import check

_LONGEST_ALIGNED = 1000


def same(old: Value, new: Value) -> bool:
    return old is new or (equal(old, new) and to_json(old) == to_json(new))  # the order of keys counts


def is_reordered(old: dict[str, Value], new: dict[str, Value]) -> bool:
    return [name for name in old | new if name in new] != list(new)


def _aligned(old: list[Value], new: list[Value]) -> list[tuple[int, int, int, int]]:
    """Ranges of `old`, each with the range of `new` that takes its place."""
    if len(old) == len(new):
        return [(0, len(old), 0, len(new))]
    start, end, new_end = 0, len(old), len(new)
    while start < min(end, new_end) and old[start] is new[start]:
        start += 1
    while start < min(end, new_end) and old[end - 1] is new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    if start in (end, new_end) or end - start > _LONGEST_ALIGNED:
        return [(start, end, start, new_end)]
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, [*map(to_json, old[start:end])], [*map(to_json, new[start:new_end])])
    return [(start + a, start + b, start + c, start + d) for _, a, b, c, d in matcher.get_opcodes()]


def differences(old: Any, new: Any) -> Iterator[tuple[str, Any, Value]]:
    """Of two objects or two arrays: "remove" and a key, "change" and a key with its new value, or "add" and more items.

    Those go at the index given, or last. Arrays are taken from the end, so each index is also one of `old`.
    """
    check()
    if type(old) is dict:
        for name, item in old.items():
            if name not in new:
                yield "remove", name, None
            elif new[name] is not item:
                yield "change", name, new[name]
        if added := {name: item for name, item in new.items() if name not in old}:
            yield "add", None, added
        return
    for start, end, new_start, new_end in reversed(_aligned(old, new)):
        common = min(end - start, new_end - new_start)
        yield from (("remove", index, None) for index in reversed(range(start + common, end)))
        if more := new[new_start + common : new_end]:
            yield "add", end, more
        pairs = enumerate(new[new_start : new_start + common], start)
        yield from (("change", index, item) for index, item in pairs if item is not old[index])


def updated(
    node: Any, old: Value, new: Value, build: Callable[[Value], Any], name_of: Callable[[Any], str] = str
) -> Any:
    """`node`, a library's tree for `old`, changed as little as possible to stand for `new`."""
    if same(old, new):
        return node
    if type(old) is not type(new) or type(old) not in (dict, list) or not isinstance(node, type(old)):
        return build(new)
    keys = {name_of(key): key for key in node} if type(old) is dict else {}
    if len(node) != len(old) or (keys and keys.keys() != old.keys()):
        return build(new)
    for action, key, value in differences(old, new):
        place = keys.get(key, key)
        if action == "remove":
            del node[place]
        elif action == "change":
            if (child := updated(before := node[place], old[key], value, build, name_of)) is not before:
                node[place] = child
        elif type(old) is dict:
            for name, item in value.items():
                node[build(name)] = build(item)
        else:
            for index, item in enumerate(value, key):
                node.insert(index, build(item))
    if hasattr(node, "move_to_end") and is_reordered(old, new):
        for name in new:
            node.move_to_end(keys.get(name, name))
    return node
