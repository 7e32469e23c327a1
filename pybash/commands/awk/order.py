"""The order of an array's elements: in `for (key in array)`, and for asort and asorti.

POSIX leaves the plain loop's order open, but people compare output with gawk's. So it is worked out again here from
the keys, as gawk's hash tables would hold them. In a large array of strings it is the order of insertion.
"""

import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from pybash.commands.awk.functions import fill
from pybash.commands.awk.values import UNSET, Array, Datum, FatalError, Value, number, numeric
from pybash.lazy import script_cache
from pybash.text import encode

if TYPE_CHECKING:
    from pybash.commands.awk.machine import Machine

_TABLE_SIZES = (13, 127, 1021, 8191)
_MOST_HASHED = 5000
_LONGEST_HASHED = 200_000
_is_integer = re.compile(r"0|-?[1-9][0-9]{0,9}").fullmatch
_WORD = 0xFFFFFFFF


def _string_hash(key: str) -> int:
    code = 0
    for byte in memoryview(encode(key)).cast("b") if key else ():
        code = code * 65599 + byte & _WORD
    return code


@script_cache(maxsize=4096)
def _integer_hash(key: str) -> int:
    code = int(key) & _WORD
    for left, right in ((3, 5), (4, 17), (25, 6)):
        code ^= code << left & _WORD
        code = code + (code >> right) & _WORD
    return code


def _hashed(keys: list[str], hash_of: Callable[[str], int], per_link: int) -> list[str]:
    """New links go to the front of their chain, and the table grows when chains average three keys."""
    if len(keys) < 2 or len(keys) > _MOST_HASHED or sum(map(len, keys)) > _LONGEST_HASHED:
        return keys
    codes = dict(zip(keys, map(hash_of, keys), strict=True))
    ordered: list[str] = []
    for size in _TABLE_SIZES:
        chains: dict[int, list[str]] = {}
        for key in ordered + keys[len(ordered) : 3 * size - 1]:
            chains.setdefault(codes[key] % size, []).append(key)
        ordered = []
        for _, chain in sorted(chains.items()):
            for start in reversed(range(0, len(chain), per_link)):
                ordered += chain[start : start + per_link]
        if len(ordered) == len(keys):
            break
    return ordered


def _natural(keys: list[str]) -> list[str]:
    """The first key decides the kind of table. Keys of another kind go to a second one, which is listed first."""
    if len(keys) < 2 or not _is_integer(keys[0]) or abs(int(keys[0])) >> 31:
        return _hashed(keys, _string_hash, 1)
    is_counting = keys[0][0] != "-"
    fitting = dict.fromkeys(key for key in filter(_is_integer, keys) if len(key) < 10 or not abs(int(key)) >> 31)
    own = [key for key in fitting if key[0] != "-"] if is_counting else list(fitting)
    others = (
        [key for key in keys if key not in fitting or (is_counting and key[0] == "-")] if len(own) < len(keys) else []
    )
    return _natural(others) + (sorted(own, key=int) if is_counting else _hashed(own, _integer_hash, 2))


class Order:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine

    async def keys(self, array: Array) -> list[str]:
        how = "PROCINFO" in self.machine.arrays and self.machine.arrays["PROCINFO"].get("sorted_in")
        keys = await self._sorted(array, self.machine.texts.text(how)) if how else _natural(list(array))
        if keys and _is_integer(next(iter(array), "")):  # gawk's tables of integers give keys that compare as numbers
            return [Datum(key) if _is_integer(key) else str(key) for key in keys]
        return list(map(str, keys))

    async def sort(self, by_key: bool, source: Array, target: Array | None = None, how: str = "") -> float:
        keys = await self._sorted(source, how or ("@ind_str_asc" if by_key else "@val_type_asc"))
        return fill(source if target is None else target, [str(key) if by_key else source[key] for key in keys])

    async def _sorted(self, array: Array, how: str) -> list[str]:
        machine = self.machine
        await machine.ctx.step(len(array))
        if how == "@unsorted":
            return _natural(list(array))
        if how in machine.program.functions:
            return await _merge_sort(_natural(list(array)), self._comparer(array, how))
        fold: Callable[[str], str] = str.lower if machine.folds else str

        def text(value: Value) -> str:
            return fold(machine.texts.text(value))

        def by_type(value: Value) -> tuple[int, Any]:
            amount = numeric(value) if isinstance(value, Datum) else value
            return (0, amount) if isinstance(amount, float) else (1, text(value))

        ranks: dict[str, Callable[[Any], Any]] = {
            "@ind_str": fold,
            "@ind_num": number,
            "@val_str": text,
            "@val_num": lambda value: (number(value), text(value)),
            "@val_type": by_type,
        }
        kind, _, direction = how.rpartition("_")
        if kind not in ranks or direction not in ("asc", "desc"):
            raise FatalError(f"sort comparison function `{how}' is not defined")
        rank = ranks[kind]

        def by_value(key: str) -> tuple[bool, Any]:
            return (True, 0) if isinstance(array[key], dict) else (False, rank(array[key]))

        keys = sorted(sorted(array), key=rank if kind.startswith("@ind") else by_value)
        return keys if direction == "asc" else keys[::-1]

    def _comparer(self, array: Array, name: str) -> Callable[[str, str], Awaitable[Value]]:
        function, count = self.machine.program.functions[name]

        def compare(left: str, right: str) -> Awaitable[Value]:
            arguments = [str(left), array[left], str(right), array[right], *[UNSET] * count]
            return function(0, *arguments[:count])

        return compare


async def _merge_sort(keys: list[str], compare: Callable[[str, str], Awaitable[Value]]) -> list[str]:
    """`sorted` cannot await its comparisons."""
    if len(keys) < 2:
        return keys
    left, right = await _merge_sort(keys[: len(keys) // 2], compare), await _merge_sort(keys[len(keys) // 2 :], compare)
    merged: list[str] = []
    left.reverse()
    right.reverse()
    while left and right:
        merged.append((right if number(await compare(left[-1], right[-1])) > 0 else left).pop())
    return merged + left[::-1] + right[::-1]
