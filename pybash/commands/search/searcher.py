"""What grep and rg share: selecting lines a block at a time, their context, and buffered output."""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, compress, count
from typing import NamedTuple

from pybash.commands import Context, Input
from pybash.kernel.files import BLOCK, RegularFile
from pybash.pattern import Regex

UNLIMITED = 1 << 62


class Lines(NamedTuple):
    """Some lines of a file, with each one's number and byte offset."""

    texts: list[str]
    numbers: Sequence[int]
    offsets: Sequence[int]

    def pick(self, indexes: Sequence[int]) -> "Lines":
        texts, numbers, offsets = self
        if len(indexes) == len(texts):
            return self
        return Lines([texts[i] for i in indexes], _Picked(numbers, indexes), _Picked(offsets, indexes))  # type: ignore[arg-type]


class _Picked:
    """Items of a sequence that most searches never look at."""

    def __init__(self, items: Sequence[int], indexes: Sequence[int]) -> None:
        self._items, self._indexes = items, indexes

    def __iter__(self) -> "map[int]":
        return map(self._items.__getitem__, self._indexes)


class Searcher:
    """Set the attributes, then `search` each input. Subclasses say how lines are shown."""

    invert = False
    end = "\n"
    encoding = "utf-8"
    most = UNLIMITED  # selected lines in each file
    before = after = 0
    group_separator: str | None = None
    shows_lines = True
    written = 0
    needs_numbers = needs_offsets = False

    def __init__(self, ctx: Context, regex: Regex) -> None:
        self.ctx = ctx
        self.regex = regex
        self.pieces: list[str] = []
        self.has_shown = False
        self._needle = self._folded_needle = ""
        if (required := regex.required) and not required.fold:
            self._needle = required.text
        elif required and required.text.isascii():
            self._folded_needle = required.text.lower()

    def show(self, lines: Lines, selected: bool) -> None:
        """Append the output for `lines` to `pieces`."""
        raise NotImplementedError

    def inspect(self, block: bytes) -> bytes | None:
        """The block as it should be searched, or None to give the file up."""
        return block

    async def flush(self) -> None:
        if self.pieces:
            text, self.pieces = "".join(self.pieces), []
            data = text.encode(self.encoding, "surrogateescape")
            self.written += len(data)
            await self.ctx.stdout.write(data)

    def select(self, text: str, lines: list[str]) -> Sequence[int]:
        """The indexes of the lines that match."""
        regex, wide = self.regex, not text.isascii()
        candidates: Sequence[int] = range(len(lines))
        needle, haystack = self._needle, lines
        if self._folded_needle and not wide:
            needle, haystack = self._folded_needle, text.lower().split(self.end)
        if needle:
            candidates = [index for index, line in enumerate(haystack) if needle in line]
            if regex.root is regex.required or not candidates:
                return candidates
            lines = [lines[index] for index in candidates]
        if len(text) <= regex.safe_length or max(map(len, lines)) <= regex.safe_length:
            return list(compress(candidates, map(regex.native(wide).search, lines)))
        return list(compress(candidates, map(regex.test, lines)))

    def _cannot_match(self, text: str) -> bool:
        if self._folded_needle:
            return text.isascii() and self._folded_needle not in text.lower()
        return self._needle not in text

    def _chosen(self, text: str, lines: list[str]) -> Sequence[int]:
        matching = self.select(text, lines)
        if not self.invert:
            return matching
        wanted = bytearray(b"\1") * len(lines)
        for index in matching:
            wanted[index] = 0
        return list(compress(count(), wanted))

    def start_file(self) -> None:
        self.found = 0
        self.limit = self.most
        self._waiting: deque[Lines] = deque()  # lines that may yet be context before a match
        self._owed = 0  # lines of context after one
        self._next_shown = -1

    async def search(self, source: Input) -> int:
        """Show what is selected, and say how many lines were."""
        self.start_file()
        end, number, offset = self.end, 1, 0
        skips = not (self.invert or self.before or self.after)
        streams = not isinstance(source.file, RegularFile)
        origin = source.file.seek(0, os.SEEK_CUR) if source is self.ctx.stdin and not streams else None
        async for raw in source.line_blocks(end.encode()):
            if (block := self.inspect(raw)) is None:
                return self.found
            text = block.decode(self.encoding, "surrogateescape")
            if skips and self._cannot_match(text):
                number += text.count(end) if self.needs_numbers else 0
                offset += len(block)
                continue
            texts = text.split(end)
            if not texts[-1]:
                texts.pop()
            lines = Lines(texts, range(number, number + len(texts)), range(len(texts)))
            if self.needs_offsets:
                sizes = (len(line) + 1 for line in block.split(end.encode()))
                lines = lines._replace(offsets=list(accumulate(sizes, initial=offset)))
            chosen = self.take(lines, self._chosen(text, texts))
            number, offset = number + len(texts), offset + len(block)
            if self.found >= self.limit and not self._owed:
                if chosen and origin is not None:  # the next command reads on from here
                    rest = block.split(end.encode(), chosen[-1] + 1)[chosen[-1] + 1 :]
                    source.file.seek(origin + offset - sum(map(len, rest)))
                break
            if streams or len(block) > 4096 or len(self.pieces) > 256:
                await self.flush()
        return self.found

    def take(self, lines: Lines, chosen: Sequence[int]) -> Sequence[int]:
        """Count and show the chosen lines, up to the limit."""
        if len(chosen) > self.limit - self.found:
            chosen = chosen[: max(0, self.limit - self.found)]
        self.found += len(chosen)
        if self.shows_lines and (self.before or self.after or self.group_separator is not None):
            self._show_with_context(lines, chosen)
        elif self.shows_lines and chosen:
            self.show(lines.pick(chosen), True)
        return chosen

    def _show_with_context(self, lines: Lines, chosen: Sequence[int]) -> None:
        done, total = 0, len(lines.texts)
        for index in (*chosen, total):
            if self._owed and done < index:
                after = range(done, min(index, done + self._owed))
                self._show_run(lines, after, False)
                done, self._owed = after.stop, self._owed - len(after)
            before = range(max(done, index - self.before), index)
            if index == total:
                self._remember(lines, before)
                return
            wanted = lines.numbers[index] - self.before
            while self._waiting:
                earlier = self._waiting.popleft()
                self._show_run(earlier, range(bisect_left(earlier.numbers, wanted), len(earlier.texts)), False)
            self._show_run(lines, before, False)
            self._show_run(lines, range(index, index + 1), True)
            done, self._owed = index + 1, self.after

    def _remember(self, lines: Lines, run: range) -> None:
        if run:
            self._waiting.append(_slice(lines, run))
            while self._waiting[0].numbers[-1] <= lines.numbers[-1] - self.before:
                self._waiting.popleft()
            self.ctx.budget.reserve(len(self._waiting) * 2 * BLOCK)

    def _show_run(self, lines: Lines, run: range, selected: bool) -> None:
        if run:
            if self.has_shown and lines.numbers[run[0]] != self._next_shown and self.group_separator is not None:
                self.separate(self._next_shown < 0)
            self.show(_slice(lines, run), selected)
            self.has_shown = True
            self._next_shown = lines.numbers[run[-1]] + 1 + lines.texts[run[-1]].count(self.end)

    def separate(self, is_new_file: bool) -> None:
        self.pieces.append(f"{self.group_separator}\n")


def _slice(lines: Lines, run: range) -> Lines:
    part = slice(run.start, run.stop)
    return Lines(lines.texts[part], lines.numbers[part], lines.offsets[part])


def parse_count(text: str, message: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ValueError(message)
    return min(int(text[:20]), UNLIMITED)
