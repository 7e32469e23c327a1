"""Indexed and associative arrays."""

from collections.abc import Iterable

from pybash.lazy import script_cache
from pybash.text import encode


class Indexed(dict[int, str]):
    """A sparse array. Write through `store` and `discard`, which keep `end` right."""

    owner: object = None  # see `Variables.own`
    stamp = 0
    end = 0  # one more than the highest index
    _sorted = True

    @classmethod
    def of(cls, values: Iterable[str]) -> "Indexed":
        array = cls(enumerate(values))
        array.end = len(array)
        return array

    def clone(self) -> "Indexed":
        twin = Indexed(self)
        twin.end, twin._sorted = self.end, self._sorted
        return twin

    def store(self, index: int, value: str) -> None:
        if index >= self.end:
            self.end = index + 1
        elif index not in self:
            self._sorted = False
        self[index] = value

    def discard(self, index: int) -> None:
        if index == self.end - 1 and self:
            self.in_order().popitem()
            self.end = next(reversed(self), -1) + 1
        else:
            self.pop(index, None)

    def in_order(self) -> dict[int, str]:
        if not self._sorted:
            items = sorted(self.items())
            self.clear()
            self.update(items)
            self._sorted = True
        return self


class Associative(dict[str, str]):
    owner: object = None
    stamp = 0

    def clone(self) -> "Associative":
        return Associative(self)

    def store(self, key: str, value: str) -> None:
        self[key] = value

    def discard(self, key: str) -> None:
        self.pop(key, None)

    def in_order(self) -> dict[str, str]:
        """The order of bash's hash table, so that unsorted listings come out as they do there."""
        buckets = 1024
        while len(self) > 2 * buckets:
            buckets *= 4
        return {key: self[key] for key in sorted(reversed(self), key=lambda key: _fnv1(key) % buckets)}


@script_cache(maxsize=1 << 14)
def _fnv1(key: str) -> int:
    number = 2166136261
    for byte in memoryview(encode(key[:256])).cast("b"):
        number = (number * 16777619 ^ byte) & 0xFFFFFFFF
    return number


Array = Indexed | Associative
ARRAYS = (Indexed, Associative)  # `isinstance` is faster with this
