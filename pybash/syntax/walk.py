"""Visiting and rewriting a syntax tree."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

Tree = TypeVar("Tree")


def walk(tree: object) -> Iterator[Any]:
    """Every node in source order, each before its parts. It enters `$(...)`, but no text that bash parses late."""
    pending = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            if type(item) is not tuple:
                yield item
            pending += reversed(item)


def rewrite(tree: Tree, change: Callable[[Any], Any]) -> Tree:
    """A tree in which each command is what `change` returns for it, innermost first. Words stay as they are written."""
    if not isinstance(tree, tuple) or hasattr(tree, "text"):
        return tree
    parts = [rewrite(part, change) for part in tree]
    node = tuple(parts) if type(tree) is tuple else type(tree)(*parts)
    return change(node) if hasattr(node, "line") else node  # type: ignore[return-value]
