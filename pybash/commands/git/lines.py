"""Comparing and merging the lines of files, with git's choices where several answers are as good."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import NamedTuple

from pybash.commands.text.diff.edits import Change, Items, common_prefix, find_changes
from pybash.commands.text.patch.hunks import Hunk
from pybash.kernel.budget import OBJECT_SIZE, Budget

_MOST_BLANKS, _LONGEST_SLIDE, _WINDOW = 20, 100, 100
_FUNCTION = re.compile(rb"[A-Za-z_$]")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000]


def split_lines(data: bytes, budget: Budget) -> list[bytes]:
    budget.reserve(len(data) + OBJECT_SIZE * data.count(b"\n"))
    return BytesIO(data).readlines()


def _indent(line: bytes) -> int:
    """-1 for a blank line."""
    return min(len(line[: len(line) - len(line.lstrip())].expandtabs()), 200) if line.strip() else -1


def _nearest_text(lines: list[bytes]) -> tuple[int, int]:
    """How many blank lines come first, and the indent after them."""
    for blanks, line in enumerate(lines):
        if line.strip():
            return blanks, _indent(line)
    return len(lines), 0 if len(lines) == _MOST_BLANKS else -1


def _badness(lines: list[bytes], at: int) -> tuple[int, int]:
    """The indent and the penalty for a change that starts or ends before line `at`. The weights are git's."""
    blanks_before, before = _nearest_text(lines[max(at - _MOST_BLANKS, 0) : at][::-1])
    blanks_after, after = _nearest_text(lines[at + 1 : at + 1 + _MOST_BLANKS])
    indent = _indent(lines[at]) if at < len(lines) else -1
    blanks_after, indent = (blanks_after + 1, after) if indent < 0 else (0, indent)
    blanks = blanks_before + blanks_after
    penalty = (at == 0) + 21 * (at >= len(lines)) - 30 * blanks + 6 * blanks_after
    if indent > before >= 0:
        penalty += 10 if blanks else -4
    elif before > indent >= 0:
        penalty += 17 if blanks else 24 if after > indent else 23
    return indent, penalty


def _best_slide(lines: list[bytes], start: int, end: int, room: int) -> int:
    """How far up a run of added or removed lines reads best."""
    most = 0
    while most < min(room, end - start + 1, _LONGEST_SLIDE) and lines[start - most - 1] == lines[end - most - 1]:
        most += 1
    best, best_indent, best_penalty = 0, 0, 0
    for up in range(most, -1, -1) if most else ():
        indent, penalty = map(sum, zip(_badness(lines, start - up), _badness(lines, end - up), strict=True))
        if up == most or 60 * ((indent > best_indent) - (indent < best_indent)) + penalty <= best_penalty:
            best, best_indent, best_penalty = up, indent, penalty
    return best


def _set_aside(items: Items, others: Items) -> bytearray:
    """Mark the lines that match nothing, and common lines that stand among over three times as many of those."""
    counts, many = Counter(others), min(1 << (len(items).bit_length() + 1) // 2, 1024)
    start = common_prefix(items, others)
    end = len(items) - common_prefix(items[start:][::-1], others[start:][::-1])
    kinds = "".join("n" if not (count := counts[item]) else "c" if count >= many else "-" for item in items[start:end])
    marks = bytearray(len(items))
    for run in re.finditer("[nc]+", kinds):
        for at, kind in enumerate(text := run[0]):
            before, after = text[max(at - _WINDOW, 0) : at], text[at + 1 : at + 1 + _WINDOW]
            marks[start + run.start() + at] = kind == "n" or (
                "n" in before and "n" in after and 4 * ((before + after).count("c") + 2) < len(before + after) + 2
            )
    return marks


async def compare(
    old: list[bytes], new: list[bytes], budget: Budget, key: Callable[[bytes], bytes] | None = None
) -> list[Change]:
    sides = (old, new) if key is None else (list(map(key, old)), list(map(key, new)))
    changes, done = [], 0
    for a, b, c, d in await find_changes(*sides, budget, set_aside=_set_aside):
        up = _best_slide(new, c, d, a - done) if a == b else _best_slide(old, a, b, a - done) if c == d else 0
        changes.append(Change(a - up, b - up, c - up, d - up))
        done = b - up + 1
    return changes


def hunks(old: list[bytes], new: list[bytes], changes: list[Change], context: int) -> Iterator[Hunk]:
    groups: list[list[Change]] = []
    for change in changes:
        if groups and change.old_start - groups[-1][-1].old_end <= 2 * context:
            groups[-1].append(change)
        else:
            groups.append([change])
    heading, searched = b"", 0
    for group in groups:
        start, place = max(group[0].old_start - context, 0), max(group[0].new_start - context, 0)
        if line := next(filter(_FUNCTION.match, reversed(old[searched:start])), None):
            heading = b" " + line[:80].rstrip()
        hunk, searched = Hunk(start, place, [], heading), start
        for a, b, c, d in group:
            for mark, lines in (b" ", new[place:c]), (b"-", old[a:b]), (b"+", new[c:d]):
                hunk.lines.extend((mark, line) for line in lines)
            place = d
        hunk.lines.extend((b" ", line) for line in new[place : place + context])
        yield hunk


def _ended(lines: list[bytes]) -> bytes:
    text = b"".join(lines)
    return text + b"\n" * (text[-1:] not in (b"", b"\n"))


class _Conflict(NamedTuple):
    ours: list[bytes]
    theirs: list[bytes]


def _marked(parts: list[list[bytes] | _Conflict], labels: tuple[bytes, bytes]) -> bytes:
    """Conflicts that are at most three lines apart become one."""
    joined: list[list[bytes] | _Conflict] = []
    for part in parts:
        match joined[-2:], part:
            case [_Conflict(ours, theirs), list(same)], _Conflict() if len(same) <= 3:
                joined[-2:] = [_Conflict(ours + same + part.ours, theirs + same + part.theirs)]
            case _:
                joined.append(part)
    form = b"<<<<<<< %b\n%b=======\n%b>>>>>>> %b\n"
    return b"".join(
        form % (labels[0], *map(_ended, part), labels[1]) if isinstance(part, _Conflict) else b"".join(part)
        for part in joined
    )


async def merge_text(texts: list[bytes], labels: tuple[bytes, bytes], budget: Budget) -> tuple[bytes, bool]:
    """Merge the base, ours and theirs. Also whether that went without conflict."""
    base, *sides = (split_lines(text, budget) for text in texts)
    changes = sorted([(change, side) for side in (0, 1) for change in await find_changes(base, sides[side], budget)])
    parts: list[list[bytes] | _Conflict] = []
    same, done, growth, next_change = list[bytes](), 0, [0, 0], 0
    while next_change < len(changes):
        start = end = changes[next_change][0].old_start
        growth_before, touched = growth[:], set()
        while next_change < len(changes) and changes[next_change][0].old_start <= end:
            change, side = changes[next_change]
            end, growth[side] = max(end, change.old_end), change.new_end - change.old_end
            touched.add(side)
            next_change += 1
        ours, theirs = (sides[side][start + growth_before[side] : end + growth[side]] for side in (0, 1))
        same, done, at = same + base[done:start], end, 0
        if len(touched) == 1:
            parts += [same, ours if 0 in touched else theirs]
            same = []
            continue
        for a, b, c, d in await find_changes(ours, theirs, budget):
            parts += [same + ours[at:a], _Conflict(ours[a:b], theirs[c:d])]
            same, at = [], b
        same += ours[at:]
    return _marked([*parts, same + base[done:]], labels), not any(isinstance(part, _Conflict) for part in parts)
