"""A mapping that is copied in constant time."""

from typing import Any, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Layer(dict[Key, Value | None]):
    """The changes made on top of `below`, which is shared and never changes again.

    Indexing looks through all layers and gives None for an absent key. `get` and `in` see this layer alone.
    """

    __slots__ = ("below",)

    def __init__(self, below: "Layer[Key, Value] | None" = None) -> None:
        self.below = below

    def __missing__(self, key: Key) -> Value | None:
        below = self.below
        return None if below is None else below[key]

    def remove(self, key: Key) -> None:
        if self.below is None or self.below[key] is None:
            del self[key]
        else:
            self[key] = None

    def flat(self) -> dict[Key, Value]:
        merged: dict[Key, Any] = self.copy() if self.below is None else self.below.flat() | self
        if None in self.values():
            return {key: value for key, value in merged.items() if value is not None}
        return merged

    def frozen(self) -> "Layer[Key, Value]":
        """The same mapping, for use as a `below`. Layers of like size merge, so the depth stays logarithmic."""
        top = self
        while (below := top.below) is not None and 2 * len(top) >= len(below):
            merged = Layer(below.below)
            merged.update(below)
            merged.update(top)
            top = merged
        return top if top or top.below is None else top.below
