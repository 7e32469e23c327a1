"""Builtins for arrays and objects, and for values of any type."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain, groupby, product
from typing import Any

from pybash.commands.jq import operators, paths
from pybash.commands.jq.boxes import add_in_box
from pybash.commands.jq.machine import Halt
from pybash.commands.jq.natives import NATIVES, native, object_key
from pybash.commands.jq.paths import index, items_of
from pybash.commands.jq.values import EXACT, NUMBERS, TYPE_NAMES, JqError, Value, equal, less, sort_key, whole
from pybash.commands.jq.writer import pair_error, to_json, type_error
from pybash.pattern.watchdog import check

_SIZED = frozenset({list, str, dict})
NATIVES["type/0"] = lambda value: TYPE_NAMES[type(value)]
NATIVES["_negate/0"] = operators.negate
NATIVES["_object/0"] = dict
NATIVES["setpath/2"] = paths.set_path
NATIVES["delpaths/1"] = paths.delete_paths


@native("error/0")
def _error(value: Value) -> Value:
    raise JqError(value)


@native("halt/0")
def _halt(_: Value) -> Value:
    raise Halt(0)


@native("halt_error/1")
def _halt_error(value: Value, status: Value) -> Value:
    if type(status) not in NUMBERS:
        raise type_error(value, "halt_error/1: number required")
    raise Halt(whole(status) & 255, value if type(value) is str else "" if value is None else to_json(value) + "\n")


@native("length/0")
def _length(value: Value) -> Value:
    if type(value) in _SIZED:
        return len(value)
    if type(value) is bool:
        raise type_error(value, "has no length")
    return 0 if value is None else _absolute(value)


@native("abs/0")
def _absolute(value: Value) -> Value:
    return operators.negate(value) if less(value, 0) else value


@native("keys_unsorted/0")
def _keys_unsorted(value: Value) -> list[Value]:
    if type(value) is not dict and type(value) is not list:
        raise type_error(value, "has no keys")
    return list(value if type(value) is dict else range(len(value)))


@native("keys/0")
def _keys(value: Value) -> list[Value]:
    return sorted(_keys_unsorted(value))


@native("has/1")
def _has(value: Value, key: Value) -> bool:
    if type(value) is dict and type(key) is str:
        return key in value
    if type(value) is list and type(key) in NUMBERS:
        return bool(-1 < key < len(value))
    if value is None:
        return False
    raise JqError(f"Cannot check whether {TYPE_NAMES[type(value)]} has a {TYPE_NAMES[type(key)]} key")


def _holds(value: Value, part: Value) -> bool:
    if type(value) is type(part) is str:
        return part in value
    if type(value) is type(part) is dict:
        check()
        return all([key in value and _holds(value[key], item) for key, item in part.items()])  # noqa: C419
    if type(value) is type(part) is list:
        for wanted in part:
            check()
            for item in value:
                if _holds(item, wanted):
                    break
            else:
                return False
        return True
    return equal(value, part)


@native("contains/1")
def _contains(value: Value, part: Value) -> bool:
    if TYPE_NAMES[type(value)] != TYPE_NAMES[type(part)] or (type(value) is bool and value != part):
        raise pair_error(value, part, "cannot have their containment checked")
    return _holds(value, part)


@native("add/0")
def _add(value: Value) -> Value:
    items = [item for item in items_of(value) if item is not None]
    kinds = set(map(type, items))
    if kinds == {int} and sum(map(abs, items)) < EXACT:
        return sum(items)
    if kinds in ({str}, {list}):
        check(sum(map(len, items)) * (1 if str in kinds else 8))
        return "".join(items) if str in kinds else list(chain.from_iterable(items))
    if kinds <= NUMBERS and kinds != {int} and len(items) > 1:
        return reduce(operator.add, map(float, items))  # `sum` rounds more finely from Python 3.12 on
    box = [None]
    for item in items:
        add_in_box(box, item)
    return box[0]


@native("to_entries/0")
def _to_entries(value: Value) -> list[Value]:
    return [{"key": key, "value": value[key]} for key in _keys_unsorted(value)]


@native("from_entries/0")
def _from_entries(entries: Value) -> Value:
    result = {}
    for entry in items_of(entries):
        for name in ("key", "Key", "name", "Name"):
            if (key := index(entry, name)) is not None and key is not False:
                break
        key = object_key(key)
        result[key] = entry["value"] if "value" in entry else entry.get("Value")
    return result


def _comparable(keys: list[Value]) -> list[Any]:
    """Keys that Python orders as jq does. Strings alone, or numbers alone, are that already."""
    check(64 * len(keys))
    kinds = set(map(type, keys))
    if kinds == {str} or kinds == {int} or (kinds <= NUMBERS and all(map(operator.eq, keys, keys))):
        return keys
    if kinds == {list} and len(sizes := set(map(len, keys))) == 1 and 0 < min(sizes) < 9:
        columns = [_comparable([key[place] for key in keys]) for place in range(min(sizes))]
        return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))
    return [sort_key(key) for key in keys]


def _order(items: Value, keys: Value) -> tuple[list[int], Callable[[int], Any]]:
    if type(items) is not list:
        if items is keys:
            raise type_error(items, "cannot be sorted, as it is not an array")
        raise pair_error(items, keys, "cannot be sorted, as they are not both arrays")
    key = _comparable(keys).__getitem__
    return sorted(range(len(items)), key=key), key


@native("_sort_by/1", "sort/0")
def _sort(items: Value, keys: Value = None) -> list[Value]:
    return [items[place] for place in _order(items, items if keys is None else keys)[0]]


@native("_group_by/1")
def _group(items: Value, keys: Value) -> list[list[Value]]:
    return [[items[place] for place in group] for _, group in groupby(*_order(items, keys))]


@native("_unique_by/1", "unique/0")
def _unique(items: Value, keys: Value = None) -> list[Value]:
    return [items[next(group)] for _, group in groupby(*_order(items, items if keys is None else keys))]


def _extreme(greatest: bool) -> Callable[..., Value]:
    def find(items: Value, keys: Value = None) -> Value:
        keys = items if keys is None else keys
        if type(items) is not list:
            raise pair_error(items, keys, "cannot be iterated over")
        key, places = _comparable(keys).__getitem__, range(len(items))
        return items[max(reversed(places), key=key) if greatest else min(places, key=key)] if items else None

    return find


native("min/0", "_min_by/1")(_extreme(greatest=False))
native("max/0", "_max_by/1")(_extreme(greatest=True))


@native("reverse/0")
def _reverse(value: Value) -> Value:
    return value[::-1] if type(value) is list else [index(value, size - 1)] if (size := _length(value)) else []


@native("flatten/1")
def _flatten(value: Value, depth: Value) -> list[Value]:
    if less(depth, 0):
        raise JqError("flatten depth must not be negative")
    items = list(items_of(value))
    while depth != 0 and list in set(map(type, items)):
        check(8 * sum(len(item) if type(item) is list else 1 for item in items))
        items = [inner for item in items for inner in (item if type(item) is list else (item,))]
        depth = operators.subtract(depth, 1)
    return items


@native("indices/1")
def _indices(value: Value, part: Value) -> Value:
    if type(value) is type(part) is str:
        found, start = [], -1
        while part and (start := value.find(part, start + 1)) >= 0:
            found.append(start)
        return found
    if type(value) is list and type(part) is str:
        return [place for place, item in enumerate(value) if item == part]
    return index(value, [part] if type(value) is list and type(part) is not list else part)


@native("bsearch/1")
def _bsearch(items: Value, target: Value) -> int:
    if type(items) is not list:
        raise type_error(items, "cannot be searched from")
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if equal(items[middle], target):
            return middle
        low, high = (low, middle) if less(target, items[middle]) else (middle + 1, high)
    return -1 - low


@native("_combinations/0")
def _combinations(choices: Value) -> Iterable[Value]:
    return map(list, product(*(items_of(index(choices, place)) for place in range(whole(_length(choices))))))


@native("_paths/0")
def _paths(value: Value) -> Iterator[Value]:
    stack: list[tuple[list[Value], Iterator[tuple[Value, Value]]]] = [([], _members(value))]
    while stack:
        parent, members = stack[-1]
        for key, item in members:
            yield (path := [*parent, key])
            if type(item) is dict or type(item) is list:
                stack.append((path, _members(item)))
                break
        else:
            stack.pop()


def _members(value: Value) -> Iterator[tuple[Value, Value]]:
    return iter(value.items()) if type(value) is dict else enumerate(items_of(value, True))


@native("_events/0")
def events(value: Value) -> Iterator[Value]:
    """The streamed form: `[path, leaf]` for each leaf, and `[path]` after a container's last member."""
    stack: list[list[Value]] = [[[], value]]
    while stack:
        event = stack.pop()
        if len(event) == 1 or type(event[1]) not in (list, dict) or not event[1]:
            yield event
        else:
            members = [list(place) for place in paths.places_in((event[0], event[1]), False)]
            stack += [members[-1][0]], *reversed(members)
