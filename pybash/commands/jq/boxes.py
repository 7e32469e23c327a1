"""Changing a value that is the one item of a list, its box.

As in jq, a container is copied first only if it has another reference. How many a variable or an argument adds depends
on the version of Python, which is why the count is always taken through a box.
"""

from sys import getrefcount

from pybash.commands.jq.operators import add, multiply
from pybash.commands.jq.paths import checked_path, delete_paths, index, put_in_place
from pybash.commands.jq.values import Value
from pybash.pattern.watchdog import check

Box = list[Value]


def _references(box: Box) -> int:
    return getrefcount(box[0])


_UNSHARED = _references([[]])


def _own(box: Box) -> Value:
    """The container in the box, safe to change."""
    if _references(box) > _UNSHARED:
        if len(box[0]) > 256:
            check(16 * len(box[0]))
        box[0] = box[0].copy()
    return box[0]


def take_member(box: Box, key: Value) -> Box:
    """Move a member into a box of its own. The caller then sets it again with `put_in_place`."""
    kind = type(box[0])
    value = _own(box) if kind is dict or kind is list else box[0]
    if kind is dict and type(key) is str:
        inner = [value.get(key)]
        value[key] = None
        return inner
    inner = [index(value, key)]
    if inner[0] is not None and kind is list and type(key) is not dict and type(key) is not list:
        put_in_place(value, key, None)
    return inner


def add_in_box(box: Box, right: Value) -> None:
    kind = type(right)
    if kind is not type(box[0]) or kind is int or kind not in (list, dict, str):
        box[0] = add(box[0], right)
        return
    if len(right) > 16:
        check(len(right) * (1 if kind is str else 16))
    if kind is str:
        text = box.pop()  # CPython extends a string without a copy if one local variable alone holds it
        text += right
        box.append(text)
    elif kind is list:
        _own(box).extend(right)
    else:
        _own(box).update(right)


def multiply_in_box(box: Box, right: Value) -> None:
    if type(box[0]) is not dict or type(right) is not dict:
        box[0] = multiply(box[0], right)
        return
    check(64 * len(right))
    for key, item in right.items():
        inner = take_member(box, key)
        if type(item) is type(inner[0]) is dict:
            multiply_in_box(inner, item)
            item = inner[0]
        box[0][key] = item


def set_in_box(box: Box, path: Value, item: Value) -> None:
    boxes = [box]
    for key in checked_path(path):
        boxes.append(take_member(boxes[-1], key))
    boxes[-1][0] = item
    for key in reversed(path):
        item = boxes.pop()[0]
        boxes[-1][0] = put_in_place(boxes[-1][0], key, item)


def delete_in_box(box: Box, paths: Value) -> None:
    match paths:
        case [[str(key)]] if type(box[0]) is dict:
            _own(box).pop(key, None)
        case _:
            box[0] = delete_paths(box[0], paths)
