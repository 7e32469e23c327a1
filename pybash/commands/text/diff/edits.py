"""The changes between two sequences, by Myers's algorithm ("An O(ND) Difference Algorithm and Its Variations").

Where several answers are equally short, the choices here are GNU diff's, so that the hunks come out the same.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import compress, count, repeat
from operator import ne
from typing import NamedTuple

from pybash.kernel.budget import Budget

_KEEP, _UNMATCHED, _COMMON = 0, 1, 2
# After this many steps, a search of more than `_HASTY_COST` edits settles for a good split instead of the best.
_PATIENCE = 3_000_000
_HASTY_COST = 32
_UNMATCHED_RUN, _CHANGED_RUN = re.compile(b"\1(?:[\1\2]*\1)?"), re.compile(b"\1\1*")

Items = Sequence[Hashable]


class Change(NamedTuple):
    """`old[old_start:old_end]` becomes `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def common_prefix(old: Items, new: Items) -> int:
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))


def _keep_near_edge(marks: bytearray, places: range) -> None:
    """Common lines stay in play until three unmatched ones in a row, or one that is eight lines in."""
    streak = 0
    for depth, place in enumerate(places):
        streak = streak + 1 if marks[place] == _UNMATCHED else 0
        if streak == 3 or (streak and depth >= 8):
            return
        if not streak:
            marks[place] = _KEEP


def _set_aside(items: Items, others: Items) -> bytearray:
    """Mark lines that match nothing, and very common lines scattered among those. The search need not see them."""
    kinds, many = dict.fromkeys(others, _KEEP), 5 << max((len(items) // 64).bit_length() - 1, 0) // 2
    if len(others) - len(kinds) >= many:
        kinds |= {item: _COMMON for item, times in Counter(others).items() if times > many}
    found, marks = bytes(map(kinds.get, items, repeat(_UNMATCHED))), bytearray(len(items))
    if _COMMON not in found:
        return bytearray(found)
    for run in _UNMATCHED_RUN.finditer(found):
        (start, end), text = run.span(), run[0]
        if common := text.count(_COMMON):
            too_long = 1 + (1 << max((len(text) // 4).bit_length() - 1, 0) // 2)
            pattern = b"\2{%d,}" % (1 if common * 4 > len(text) else too_long)
            text = re.sub(pattern, lambda streak: bytes(len(streak[0])), text)
        marks[start:end] = text
        if common:
            _keep_near_edge(marks, range(start, end))
            _keep_near_edge(marks, range(end - 1, start - 1, -1))
    return marks


class _Search:
    def __init__(self, old: Items, new: Items, budget: Budget, minimal: bool) -> None:
        self.old, self.new, self.budget = old, new, budget
        self.patience = 1 << 62 if minimal else _PATIENCE
        # How far each diagonal x - y has got from each end. Negative diagonals wrap round.
        self.forward, self.backward = ([0] * (len(old) + len(new) + 3) for _ in range(2))

    async def _middle(self, x_low: int, x_high: int, y_low: int, y_high: int) -> tuple[int, int]:
        """A point halfway along a shortest path, found by searching from both ends."""
        old, new, forward, backward = self.old, self.new, self.forward, self.backward
        lowest, highest = x_low - y_high, x_high - y_low
        f_low = f_high = x_low - y_low
        b_low = b_high = x_high - y_high
        forward[f_low], backward[b_low], odd = x_low, x_high, (f_low - b_low) & 1
        for cost in count(1):
            forward[f_low - 2 if f_low > lowest else lowest - 1] = -1
            forward[f_high + 2 if f_high < highest else highest + 1] = -1
            f_low, f_high = f_low + (-1 if f_low > lowest else 1), f_high + (1 if f_high < highest else -1)
            for diagonal in range(f_high, f_low - 1, -2):
                x = forward[diagonal - 1] + 1
                if x <= forward[diagonal + 1]:
                    x = forward[diagonal + 1]
                y = x - diagonal
                while x < x_high and y < y_high and old[x] == new[y]:
                    x += 1
                    y += 1
                forward[diagonal] = x
                if odd and b_low <= diagonal <= b_high and backward[diagonal] <= x:
                    return x, y
            backward[b_low - 2 if b_low > lowest else lowest - 1] = 1 << 29
            backward[b_high + 2 if b_high < highest else highest + 1] = 1 << 29
            b_low, b_high = b_low + (-1 if b_low > lowest else 1), b_high + (1 if b_high < highest else -1)
            for diagonal in range(b_high, b_low - 1, -2):
                x = backward[diagonal + 1] - 1
                if backward[diagonal - 1] <= x:
                    x = backward[diagonal - 1]
                y = x - diagonal
                while x > x_low and y > y_low and old[x - 1] == new[y - 1]:
                    x -= 1
                    y -= 1
                backward[diagonal] = x
                if not odd and f_low <= diagonal <= f_high and x <= forward[diagonal]:
                    return x, y
            self.patience -= f_high - f_low
            if not cost % _HASTY_COST:
                await self.budget.pause()
                if self.patience < 0:
                    break
        reached = ((min(forward[d], x_high, y_high + d), d) for d in range(f_low, f_high + 1, 2))
        x, diagonal = max(reached, key=lambda point: 2 * point[0] - point[1])
        return x, x - diagonal

    async def run(self, old_places: Sequence[int], new_places: Sequence[int], marks: list[bytearray]) -> None:
        old, new = self.old, self.new
        todo = [(0, len(old), 0, len(new))]
        while todo:
            x_low, x_high, y_low, y_high = todo.pop()
            while x_low < x_high and y_low < y_high and old[x_low] == new[y_low]:
                x_low += 1
                y_low += 1
            while x_low < x_high and y_low < y_high and old[x_high - 1] == new[y_high - 1]:
                x_high -= 1
                y_high -= 1
            if x_low < x_high and y_low < y_high:
                x, y = await self._middle(x_low, x_high, y_low, y_high)
                todo += (x, x_high, y, y_high), (x_low, x, y_low, y)
                continue
            for place in old_places[x_low:x_high]:
                marks[0][place] = 1
            for place in new_places[y_low:y_high]:
                marks[1][place] = 1


def _runs(marks: bytearray) -> dict[int, tuple[int, int]]:
    """Each run of changed lines, under the number of unchanged lines before it."""
    runs, changed = {}, 0
    for run in _CHANGED_RUN.finditer(marks):
        runs[run.start() - changed] = run.span()
        changed += len(run[0])
    return runs


def _slide(items: Items, marks: bytearray, other_runs: dict[int, tuple[int, int]]) -> None:
    """Move each run of changes to join its neighbours, and then as late as it faces a change in the other file."""
    size, start, end, kept = len(items), 0, 0, 0

    def move_up() -> None:
        nonlocal start, end, kept
        start, end, kept = start - 1, end - 1, kept - 1
        marks[start], marks[end] = 1, 0

    while (start := marks.find(1, end)) >= 0:
        kept, end, length = kept + start - end, marks.find(0, start), 0
        while length != end - start:
            length = end - start
            while start and items[start - 1] == items[end - 1]:
                move_up()
                start = marks.rfind(0, 0, start) + 1
            facing = end if kept in other_runs else size
            while end < size and items[start] == items[end]:
                marks[start], marks[end] = 0, 1
                start, end, kept = start + 1, marks.find(0, end), kept + 1
                facing = end if kept in other_runs else facing
        while facing < end:
            move_up()


async def find_changes(
    old: Items,
    new: Items,
    budget: Budget,
    minimal: bool = False,
    offset: int = 0,
    set_aside: Callable[[Items, Items], bytearray] = _set_aside,
) -> list[Change]:
    """`offset` is added to every position."""
    aside = [bytes(len(old)), bytes(len(new))] if minimal else [set_aside(old, new), set_aside(new, old)]
    marks = [bytearray(side.replace(b"\2", b"\1") + b"\0") for side in aside]
    playing = [side.translate(b"\1" + bytes(255)) for side in aside]
    search = _Search(list(compress(old, playing[0])), list(compress(new, playing[1])), budget, minimal)
    if search.old != search.new:
        await search.run(list(compress(count(), playing[0])), list(compress(count(), playing[1])), marks)
    _slide(old, marks[0], _runs(marks[1]))
    _slide(new, marks[1], old_runs := _runs(marks[0]))
    new_runs, changes, old_place, new_place = _runs(marks[1]), [], offset, offset
    for kept in sorted(old_runs.keys() | new_runs.keys()):
        (a, b), (c, d) = old_runs.get(kept, (0, 0)), new_runs.get(kept, (0, 0))
        changes.append(Change(old_place + kept, old_place + kept + b - a, new_place + kept, new_place + kept + d - c))
        old_place, new_place = old_place + b - a, new_place + d - c
    return changes
