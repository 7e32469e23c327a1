"""A hunk, and where in a file it fits."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pybash.kernel.budget import Budget

_OPPOSITE = {b"-": b"+", b"+": b"-", b" ": b" "}


class Hunk(NamedTuple):
    """The starts count from 0. Each line has its mark: a space, `-` or `+`."""

    old_start: int
    new_start: int
    lines: list[tuple[bytes, bytes]]
    heading: bytes

    @property
    def old(self) -> list[bytes]:
        return [text for mark, text in self.lines if mark != b"+"]

    def context(self) -> tuple[int, int]:
        """How many unchanged lines it starts and ends with."""
        marks = b"".join(mark for mark, _ in self.lines)
        return len(marks) - len(marks.lstrip()), len(marks) - len(marks.rstrip())

    def reversed(self) -> "Hunk":
        lines = []
        for _, run in groupby(self.lines, lambda line: line[0] == b" "):
            lines += sorted(((_OPPOSITE[mark], text) for mark, text in run), key=lambda line: line[0] == b"+")
        return Hunk(self.new_start, self.old_start, lines, self.heading)

    def as_unified(self, shift: int) -> bytes:
        sizes = len(self.old), sum(mark != b"-" for mark, _ in self.lines)
        ranges = [
            b"%d" % (start + shift + bool(size)) + b",%d" % size * (size != 1)
            for start, size in zip(self[:2], sizes, strict=True)
        ]
        lines = (mark + text + b"\n\\ No newline at end of file\n" * (text[-1:] != b"\n") for mark, text in self.lines)
        return b"@@ -%b +%b @@%b\n" % (*ranges, self.heading) + b"".join(lines)


def _outwards(guess: int, low: int, high: int) -> Iterator[int]:
    guess = max(min(guess, high), low)
    for distance in range(max(high - guess, guess - low) + 1 if low <= high else 0):
        if guess + distance <= high:
            yield guess + distance
        if distance and guess - distance >= low:
            yield guess - distance


def loosen(line: bytes) -> bytes:
    return b" ".join((b"." + line).split())


async def locate(
    lines: list[bytes], old: list[bytes], hunk: Hunk, guess: int, done: int, fuzz: int, budget: Budget
) -> int | None:
    """The start nearest to `guess` at which `old` matches, with `fuzz` lines of context ignored at each end.

    Less context on one side than on the other means that the hunk belongs at that end of the file.
    """
    if not old:
        return min(guess, len(lines)) if guess >= done else None
    before, after = hunk.context()
    skip_first, skip_last = fuzz + before - max(before, after), fuzz + after - max(before, after)
    low, high = max(done - before, 0), len(lines) - len(old) + max(skip_last, 0)
    if skip_first < 0 and not hunk.old_start:
        high = min(high, 0)
    if skip_last < 0:
        low = max(low, len(lines) - len(old))
    skip_first = max(skip_first, 0)
    wanted = old[skip_first : len(old) - max(skip_last, 0)]
    for tries, start in enumerate(_outwards(guess, low, high), 1):
        first = start + skip_first
        if not wanted or (lines[first] == wanted[0] and lines[first : first + len(wanted)] == wanted):
            return start
        if not tries % 1024:
            await budget.pause()
    return None
