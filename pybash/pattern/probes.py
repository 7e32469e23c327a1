"""Choosing what to look for first in a block of lines.

`re` runs to a literal first character at 4 GB a second, to a set at a sixteenth of that, and to anything else at a
sixtieth. So a probe starts at one of the pattern's literals, and checks what it can on either side from there.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pybash.pattern import tree
from pybash.pattern.cost import Cost
from pybash.pattern.native import led_by_character, source_of
from pybash.pattern.tree import Node, Text, flatten

SHORTEST_SAFE = 256  # a pattern that is safe only on shorter lines would seldom get a block
_MOST_PROBES = 8
_MOST_ITEMS = 40
_LARGEST = 1000  # planning takes time quadratic in the size of a pattern
_LETTERS = (1 << 26) - 1


class Probe(NamedTuple):
    """Matches up to the end of a line. `needle` is the literal that it starts with, if any."""

    needle: str
    rest: Node
    folds: bool  # it is for text whose ASCII letters are in lower case
    is_sure: bool  # the whole pattern matches wherever this does
    safe_length: int

    def compile(self, wide: bool) -> re.Pattern[str]:
        return re.compile(f"{re.escape(self.needle)}{source_of(self.rest, wide, lines=True)}.*")


class _Plan(NamedTuple):
    nanoseconds: float
    starts: list[tuple[Sequence[Node], int]]  # for each probe, a sequence of items and where in it to start


def choose_probes(root: Node, has_references: bool, sample: str) -> list[Probe]:
    """Every line that matches `root` matches one of these. There are none if it is quicker to search line by line."""
    items = flatten(root)
    plan = _best_plan(items, range(len(items)), sample, 3) if root.size <= _LARGEST else None
    if plan and plan.nanoseconds < 5 * len(sample):
        return [_probe(*start, has_references) for start in plan.starts]
    led = led_by_character(root)
    if isinstance(flatten(led)[0], Text | tree.Chars | tree.Choice) and root.least:
        safe_length = Cost(root, False).safe_length
        return [Probe("", led, False, True, safe_length)] if safe_length >= SHORTEST_SAFE else []
    return []


def _needle(items: Sequence[Node], at: int) -> str:
    item = items[at]
    if isinstance(item, Text) and "\n" not in item.text and (item.text.isascii() or not item.fold):
        return item.text.lower() if item.fold else item.text
    return "\n" if item is tree.START and not at else ""


def _best_plan(items: Sequence[Node], places: range, sample: str, depth: int) -> _Plan | None:
    plans = []
    for at in places[:_MOST_ITEMS]:
        item = items[at]
        if needle := _needle(items, at):
            text = sample.lower() if isinstance(item, Text) and item.fold else sample
            is_sure = all(before.least == before.most for before in items[:at])
            each = 12 + 40 * sum(after.least != after.most for after in items[at:]) if is_sure else 150
            rarest = min(needle[:_MOST_ITEMS], key=text.count)
            start: tuple[Sequence[Node], int] = items, at
            if isinstance(item, Text) and 3 * text.count(rarest) < text.count(needle[0]):
                cut = needle.index(rarest)
                halves = Text(item.text[:cut], item.fold), Text(item.text[cut:], item.fold)
                start = [*items[:at], *halves, *items[at + 1 :]], at + 1
            else:
                rarest = needle[0]
            plans.append(_Plan(len(text) / 3 + 6 * text.count(rarest) + each * text.count(needle), [start]))
        elif isinstance(item, tree.Choice) and len(item.options) <= _MOST_PROBES and depth:
            parts = [
                _best_plan([*items[:at], *option, *items[at + 1 :]], range(at, at + len(option)), sample, depth - 1)
                for option in map(flatten, item.options)
            ]
            starts = [start for part in parts if part for start in part.starts]
            if all(parts) and len(starts) <= _MOST_PROBES:
                plans.append(_Plan(sum(part.nanoseconds for part in parts if part), starts))
    return min(plans, key=lambda plan: plan.nanoseconds, default=None)


def _probe(items: Sequence[Node], at: int, has_references: bool) -> Probe:
    pivot = items[at]
    folds = isinstance(pivot, Text) and pivot.fold

    def is_usable(item: Node) -> bool:
        return (isinstance(item, Text) or not has_references) and (not folds or _ignores_case(item))

    behind: list[Node] = []
    is_sure = True
    for place in reversed(range(at)):
        item = items[place]
        is_run = isinstance(item, tree.Repeat) and item.is_simple
        if not (
            is_usable(item) and (is_run or item is tree.EMPTY or isinstance(item, Text | tree.Chars | tree.Assertion))
        ):
            is_sure = False
            break
        behind.insert(0, tree.Repeat(item.body, item.low, item.low) if isinstance(item, tree.Repeat) else item)
        if item.least != item.most:
            is_sure = not place
            break
    wanted = list(items[at + 1 :])
    while wanted and wanted[-1].infallible:
        wanted.pop()
    ahead = wanted[:_MOST_ITEMS]
    ahead = ahead[: next((place for place, item in enumerate(ahead) if not is_usable(item)), len(ahead))]
    while (safe_length := Cost(tree.concat([pivot, *behind, *ahead]), False).safe_length) < SHORTEST_SAFE:
        if not (ahead or behind):
            break
        is_sure = False
        (ahead or behind).pop(-1 if ahead else 0)
    look = [tree.Look(tree.concat([*behind, pivot]), behind=True, negated=False)] if behind else []
    return Probe(_needle(items, at), tree.concat([*look, *ahead]), folds, is_sure and ahead == wanted, safe_length)


def _ignores_case(node: Node) -> bool:
    match node:
        case Text():
            return node.fold or node.text.lower() == node.text.upper()
        case tree.Chars():
            return not (node.ascii >> ord("A") ^ node.ascii >> ord("a")) & _LETTERS
        case tree.Concat(items=parts) | tree.Choice(options=parts):
            return all(map(_ignores_case, parts))
        case tree.Wrapper() | tree.Look():
            return _ignores_case(node.body)
    return True
