"""YAML documents as jq values, by YAML 1.2's core schema. Dates stay text, and keys become text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from pybash.commands import Context
from pybash.commands.data.yq.yaml_scalars import key_text, plain_scalar
from pybash.commands.jq.values import Value
from pybash.kernel.budget import OBJECT_SIZE
from pybash.limits import LimitExceeded
from pybash.pattern.watchdog import check

_TYPED_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null"))
_MERGE = object()


class Watched(io.StringIO):
    """ruamel.yaml cannot be interrupted, except when it reads or writes."""

    def read(self, size: int | None = -1) -> str:
        check()
        return super().read(size)

    def write(self, text: str) -> int:
        check(len(text))
        return super().write(text)


@contextmanager
def yaml_errors() -> Iterator[None]:
    try:
        yield
    except (YAMLError, AssertionError) as error:  # it asserts that it knows the version
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise ValueError(f"line {mark.line + 1}: {problem}" if mark else problem) from None


def _mapping(items: list[Any], line: int) -> dict[str, Value]:
    mapping: dict[str, Value] = {}
    own = set()
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key is _MERGE:
            for base in value if type(value) is list else [value]:
                if type(base) is not dict:
                    raise ValueError(f"line {line}: only a mapping can be merged with <<")
                mapping |= {name: item for name, item in base.items() if name not in mapping}
        elif (name := key_text(key)) in own:
            raise ValueError(f"line {line}: the mapping has the key '{name}' twice")
        else:
            own.add(name)
            mapping[name] = value
    return mapping


async def load_yaml(ctx: Context, text: str) -> list[Value]:
    """An alias shares its anchor's value, but is charged, in size and in depth, as the copy that printing makes."""
    documents: list[Value] = []
    items, deepest, size = documents, 0, 0
    stack: list[tuple[Any, list[Value], int, int]] = []
    anchors: dict[str, tuple[Value, int, int]] = {}
    with yaml_errors():
        for event in YAML(typ="safe", pure=True).parse(Watched(text)):
            weight, height, anchor = OBJECT_SIZE, 0, getattr(event, "anchor", None)
            if isinstance(event, events.ScalarEvent):
                plain = event.tag in _TYPED_TAGS or (not event.style and event.tag is None)
                value = plain_scalar(event.value) if plain else event.value
                if type(value) is str and not value.isascii():
                    value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # escaped pairs
                is_key = stack and isinstance(stack[-1][0], events.MappingStartEvent) and not len(items) % 2
                value = _MERGE if plain and is_key and value == "<<" else value
                added = weight = weight + len(event.value)
            elif isinstance(event, events.AliasEvent):
                if anchor not in anchors:
                    line = event.start_mark.line + 1
                    raise ValueError(f"line {line}: the alias *{anchor} has no finished anchor before it")
                (value, weight, height), anchor = anchors[anchor], None
                added = weight
            elif isinstance(event, events.CollectionStartEvent):
                stack.append((event, items, deepest, size))
                items, deepest = [], 0
                anchors.pop(event.anchor, None)
                if len(stack) > ctx.budget.limits.nesting:
                    raise LimitExceeded("nesting")
                continue
            elif isinstance(event, events.CollectionEndEvent):
                value, height = items, deepest + 1
                start, items, deepest, size_before = stack.pop()
                if isinstance(event, events.MappingEndEvent):
                    value = _mapping(value, start.start_mark.line + 1)
                added, weight, anchor = weight, weight + size - size_before, start.anchor
                anchor = None if anchor in anchors else anchor  # one of the same name inside it came later
                await ctx.budget.pause()
            else:
                continue
            if height + len(stack) > ctx.budget.limits.nesting:
                raise LimitExceeded("nesting")
            ctx.hold(added)
            size, deepest = size + added, max(deepest, height)
            if anchor:
                anchors[anchor] = value, weight, height
            items.append(None if value is _MERGE and not stack else value)
    return documents
