"""Reading and changing what is inside a value. While a path is being traced, values travel as `Place`s."""

import math
from collections.abc import Iterable
from typing import Any

from pybash.commands.jq.values import MAX_DEPTH, NUMBERS, TYPE_NAMES, JqError, Value, equal, whole
from pybash.commands.jq.writer import brief, describe, to_json
from pybash.pattern.watchdog import check

Path = list[Value]
Place = tuple[Path | None, Value]  # no path means that the value was computed, and lies nowhere in the input
NOTHING: Any = object()
_SMALL = 1024  # a copy of an object with fewer members is not charged to the budget


def _bounds(size: int, key: dict[str, Value]) -> slice:
    start, end = key.get("start", NOTHING), key.get("end", NOTHING)
    if any(bound is not None and type(bound) not in NUMBERS for bound in (start, end)):
        raise JqError("Array/string slice indices must be integers")
    start, end = 0 if start is None or start != start else start, size if end is None or end != end else end
    first = int(min(max(start + size * (start < 0), 0), size))
    return slice(first, math.ceil(min(max(end + size * (end < 0), first), size)))


def indices_of(items: list[Value], part: list[Value]) -> list[int]:
    starts = [start for start, item in enumerate(items) if part and equal(item, part[0])]
    return [start for start in starts if equal(items[start : start + len(part)], part)]


def _cannot_index(value: Value, key: Value) -> JqError:
    return JqError(f"Cannot index {TYPE_NAMES[type(value)]} with {describe(key)}")


def index(value: Value, key: Value) -> Value:
    kind, key_kind = type(value), type(key)
    if kind is dict and key_kind is str:
        return value.get(key)
    if kind is list and key_kind in NUMBERS:
        position = key if key_kind is int else whole(key)
        return value[position] if -len(value) <= position < len(value) and key == key else None
    if key_kind is dict and (kind is list or kind is str):
        if len(value) > 4096:
            check(len(value))
        return value[_bounds(len(value), key)]
    if kind is list and key_kind is list:
        return indices_of(value, key)
    if value is None and (key_kind is str or key_kind is dict or key_kind in NUMBERS):
        return None
    raise _cannot_index(value, key)


def try_index(value: Value, key: Value) -> Value:
    if type(key) is str and type(value) is not dict:
        return None if value is None else NOTHING
    try:
        return index(value, key)
    except JqError:
        return NOTHING


def items_of(value: Value, optional: bool = False) -> Iterable[Value]:
    if type(value) is list:
        return value
    if type(value) is dict:
        return value.values()
    if optional:
        return ()
    raise JqError(f"Cannot iterate over {describe(value)}")


def put_in_place(value: Value, key: Value, item: Value) -> Value:
    """Set a member of a container that nothing else refers to. Null becomes a new container."""
    if type(key) is str and (type(value) is dict or value is None):
        value = {} if value is None else value
        value[key] = item
        return value
    if (type(key) is dict or type(key) in NUMBERS) and (type(value) is list or value is None):
        value = [] if value is None else value
        if type(key) is dict:
            bounds = _bounds(len(value), key)
            if type(item) is not list:
                raise JqError("A slice of an array can only be assigned another array")
            check(8 * len(item))
            value[bounds] = item
            return value
        if key != key:
            raise JqError("Cannot set array element at NaN index")
        if not -len(value) <= (position := whole(key)) < 1 << 29:
            raise JqError("Out of bounds negative array index" if position < 0 else "Array index too large")
        if (missing := position + 1 - len(value)) > 0:
            check(8 * missing)
            value += [None] * missing
        value[position] = item
        return value
    if type(key) is dict and type(value) is str:
        raise JqError("Cannot update string slices")
    raise JqError(f"Cannot update field at {TYPE_NAMES[type(key)]} index of {TYPE_NAMES[type(value)]}")


def unshared(value: Value) -> Value:
    return value.copy() if type(value) is dict or type(value) is list else value


def put(value: Value, key: Value, item: Value) -> Value:
    if type(value) is dict and type(key) is str and len(value) < _SMALL:
        return {**value, key: item}
    if type(value) is dict or type(value) is list:
        check(16 * len(value))
    return put_in_place(unshared(value), key, item)


def checked_path(path: Value) -> Path:
    if type(path) is not list:
        raise JqError("Path must be specified as an array")
    if len(path) > MAX_DEPTH:
        raise JqError("Path too deep")
    return path


def get_path(value: Value, path: Value) -> Value:
    for key in checked_path(path):
        value = index(value, key)
    return value


def _without(value: Value, keys: list[Value]) -> Value:
    if type(value) is dict:
        for key in keys:
            if type(key) is not str:
                raise JqError(f"Cannot delete {TYPE_NAMES[type(key)]} field of object")
        names = set(keys)
        return {key: item for key, item in value.items() if key not in names}
    if type(value) is list:
        doomed: set[int] = set()
        for key in keys:
            if type(key) is dict:
                doomed.update(range(len(value))[_bounds(len(value), key)])
            elif type(key) not in NUMBERS:
                raise JqError(f"Cannot delete {TYPE_NAMES[type(key)]} element of array")
            elif key == key:
                doomed.add(whole(key) + len(value) * (key < 0))
        return [item for position, item in enumerate(value) if position not in doomed]
    if value is None:
        return None
    raise JqError(f"Cannot delete fields from {TYPE_NAMES[type(value)]}")


def _delete(value: Value, paths: list[Path], depth: int) -> Value:
    """All the paths are read against the value as it was, so deleting one element does not shift the others."""
    keys, deeper = [], dict[Value, list[Path]]()
    for path in paths:
        key = path[depth]
        if len(path) == depth + 1:
            keys.append(key)
        else:
            deeper.setdefault(key if type(key) in (str, int) else (to_json(key),), []).append(path)
    value = unshared(value) if deeper else value
    for group in deeper.values():
        key = group[0][depth]
        if (item := index(value, key)) is not None and (len(keys) > 99 or type(key) is list or key not in keys):
            value = put_in_place(value, key, _delete(item, group, depth + 1))
    return _without(value, keys) if keys else value


def delete_paths(value: Value, paths: Value) -> Value:
    if type(paths) is not list:
        raise JqError("Paths must be specified as an array")
    for path in paths:
        if type(path) is not list:
            raise JqError(f"Path must be specified as array, not {TYPE_NAMES[type(path)]}")
    if len(paths) == 1 and type(value) is dict and len(paths[0]) == 1 and type(paths[0][0]) is str:
        value = value.copy()
        value.pop(paths[0][0], None)
        return value
    return _delete(value, paths, 0) if all(paths) else None


class Editor:
    """Makes many changes to a value, copying each container only once."""

    __slots__ = ("_copies", "deleted", "root")

    def __init__(self, root: Value) -> None:
        self.root = root
        self.deleted: list[Path] = []
        self._copies: dict[int, Value] = {}

    def get(self, path: Path) -> Value:
        value = get_path(self.root, path)
        if id(value) in self._copies or (path and type(path[-1]) is dict):  # the program may keep it
            self._copies.clear()
        return value

    def set(self, path: Path, item: Value) -> None:
        copies, parents = self._copies, [self.root]
        for key in path:
            parents.append(index(parents[-1], key))
        parents.pop()
        for key in reversed(path):
            parent = parents.pop()
            if id(parent) in copies:
                put_in_place(parent, key, item)
                return
            item = put(parent, key, item)
            if not parents or type(path[len(parents) - 1]) is not dict:  # a slice is not part of its array
                copies[id(item)] = item
        self.root = item

    def finish(self) -> Value:
        return delete_paths(self.root, self.deleted) if self.deleted else self.root


def set_path(value: Value, path: Value, item: Value) -> Value:
    editor = Editor(value)
    editor.set(checked_path(path), item)
    return editor.root


def path_of(place: Place) -> Path:
    if place[0] is None:
        raise JqError(f"Invalid path expression with result {brief(place[1])}")
    return place[0]


def computed(place: Place, value: Value) -> Place:
    return place if value is place[1] else (None, value)


def index_place(place: Place, key: Value, optional: bool) -> Place:
    path, value = place
    if path is None:
        raise JqError(f"Invalid path expression near attempt to access element {brief(key)} of {brief(value)}")
    item = try_index(value, key) if optional else index(value, key)
    return NOTHING if item is NOTHING else ([*path, key], item)


def follow_path(place: Place, path: Value) -> Place:
    return None if place[0] is None else place[0] + checked_path(path), get_path(place[1], path)


def places_in(place: Place, optional: bool) -> Iterable[Place]:
    path, value = place
    if path is None:
        raise JqError(f"Invalid path expression near attempt to iterate through {brief(value)}")
    members = value.items() if type(value) is dict else enumerate(items_of(value, optional))
    return (([*path, key], item) for key, item in members)


def descendants(value: Value) -> Iterable[Value]:
    stack = [value]
    while stack:
        yield (value := stack.pop())
        if type(value) is dict:
            stack += reversed(value.values())
        elif type(value) is list:
            stack += reversed(value)


def places_below(place: Place) -> Iterable[Place]:
    stack = [place]
    while stack:
        yield (place := stack.pop())
        if type(place[1]) is dict or type(place[1]) is list:
            stack += reversed(list(places_in(place, True)))
