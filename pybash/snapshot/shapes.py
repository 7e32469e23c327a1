"""Checking the shape of JSON data against a Python literal."""

import re
from typing import Any, NamedTuple


class SnapshotError(ValueError):
    """A snapshot that cannot be restored."""


class Optional(NamedTuple):
    """It may be null, or as a field be missing."""

    shape: Any


class OneOf:
    def __init__(self, *shapes: Any) -> None:
        self.shapes = shapes


LONG = re.compile(r"-?[0-9]{1,20}")  # as text, because JavaScript's numbers stop at 53 bits
_TEXT = re.compile("[^\ud800-\udc7f\udd00-\udfff]*")  # the only surrogates are those that stand for bytes


def check(value: Any, shape: Any, where: str) -> None:
    """A shape is a type, a regex, a range, a set of constants, `[item]`, a tuple of items, `{str: value}` or fields."""
    if isinstance(shape, Optional):
        return None if value is None else check(value, shape.shape, where)
    if isinstance(shape, OneOf):
        for alternative in shape.shapes[:-1]:
            try:
                return check(value, alternative, where)
            except SnapshotError:
                continue
        return check(value, shape.shapes[-1], where)
    if not _fits(value, shape):
        raise SnapshotError(f"the snapshot is damaged: {where} cannot be {str(value)[:40]!r}")
    if isinstance(shape, dict):
        for key in value if str in shape else shape.keys() | value.keys():
            check(key, str if str in shape else set(shape), f"a key of {where}")
            check(value.get(key), shape[str if str in shape else key], f"{where}.{key}")
    elif isinstance(shape, list | tuple):
        for place, item in enumerate(value):
            check(item, shape[0 if isinstance(shape, list) else place], f"{where}[{place}]")


def _fits(value: Any, shape: Any) -> bool:
    if shape is str or isinstance(shape, re.Pattern):
        return isinstance(value, str) and bool((shape if isinstance(shape, re.Pattern) else _TEXT).fullmatch(value))
    if isinstance(shape, range | set):
        return type(value) is (int if isinstance(shape, range) else str) and value in shape
    if isinstance(shape, list | tuple):
        return isinstance(value, list) and (isinstance(shape, list) or len(value) == len(shape))
    return type(value) is (dict if isinstance(shape, dict) else shape)
