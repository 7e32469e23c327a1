"""What grep and rg share: selecting lines a block at a time, their context, and buffered output."""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, compress, count, repeat
from typing import NamedTuple

from pybash.commands import Context, Input
from pybash.fs import Stat
from pybash.kernel.files import BLOCK, RegularFile
from pybash.pattern import Regex
from pybash.pattern.tree import Text

UNLIMITED = 1 << 62
_SAMPLE = 1 << 14
_SPARSE = 300  # characters for each selected line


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
        self._needles = [text for text in regex.texts if not text.fold or text.text.isascii()][:8]
        self._needle, self._folds = "", False
        self._is_dense = False  # so many lines are selected that splitting a block beats finding each
        self._use_needle(max(self._needles, key=lambda text: text.most, default=None))

    def _use_needle(self, needle: Text | None) -> None:
        if needle:
            self._needle, self._folds = needle.text.lower() if needle.fold else needle.text, needle.fold

    def show(self, lines: Lines, selected: bool) -> None:
        """Append the output for `lines` to `pieces`."""
        raise NotImplementedError

    def show_block(self, text: str) -> bool:
        """Search and show a block in some quicker way, if there is one."""
        return False

    def inspect(self, block: bytes) -> bytes | None:
        """The block as it should be searched, or None to give the file up."""
        return block

    async def flush(self) -> None:
        if self.pieces:
            text, self.pieces = "".join(self.pieces), []
            data = text.encode(self.encoding, "surrogateescape")
            self.written += len(data)
            await self.ctx.stdout.write(data)

    def _verify(self, lines: list[str], candidates: Sequence[int], wide: bool) -> Sequence[int]:
        regex = self.regex
        if lines and max(map(len, lines)) <= regex.safe_length:
            return list(compress(candidates, map(regex.native(wide).search, lines)))
        return list(compress(candidates, map(regex.test, lines)))

    def _select(self, text: str, lines: list[str], haystack: str | None) -> Sequence[int]:
        """The indexes of the selected lines. `haystack` is where to look for the needle, if there is one."""
        if haystack is None:
            matching = self._verify(lines, range(len(lines)), not text.isascii())
        else:
            needle, numbered = self._needle, enumerate(haystack.split(self.end)[: len(lines)] if self._folds else lines)
            if self.regex.root is self.regex.required and self.invert:
                return [index for index, line in numbered if needle not in line]
            matching = [index for index, line in numbered if needle in line]
            if self.regex.root is not self.regex.required:
                matching = self._verify([lines[index] for index in matching], matching, not text.isascii())
        if not self.invert:
            return matching
        wanted = bytearray(b"\1") * len(lines)
        for index in matching:
            wanted[index] = 0
        return list(compress(count(), wanted))

    def _find_lines(self, text: str, haystack: str | None) -> tuple[Lines, Sequence[int]] | None:
        """Jump from one likely line to the next, without splitting the others. Gives those, and the ones that match."""
        end, needle, places, at = self.end, self._needle, [], 0
        is_sure = self.regex.root is self.regex.required and end not in needle
        is_vague = haystack is None or (not is_sure and haystack.count(needle, 0, 1024) > 4)
        if pattern := is_vague and end == "\n" and self.regex.for_lines(text):
            is_sure = True
            while found := pattern.search(text, at):
                places.append(found.start())
                at = text.find(end, found.end()) + 1 or len(text)
        elif haystack is not None:
            while (at := haystack.find(needle, at)) >= 0:
                places.append(at)
                at = haystack.find(end, at) + 1 or len(text)
        else:
            return None
        if not places:
            return Lines([], (), ()), ()
        ended = text if text[-1] == end else text + end
        texts = [text[text.rfind(end, 0, at) + 1 : ended.find(end, at)] for at in places]
        numbers = chosen = range(len(texts))
        if self.needs_numbers:
            gaps = map(text.count, repeat(end), [0, *places], places)
            numbers = list(accumulate(gaps, initial=self._number))[1:]  # type: ignore[assignment]
        self._is_dense = len(texts) * _SPARSE > len(text) > _SAMPLE
        return Lines(texts, numbers, chosen), chosen if is_sure else self._verify(texts, chosen, not text.isascii())

    def _scan(self, block: bytes, may_jump: bool) -> Sequence[int]:
        """Search one block. Unless it `may_jump`, gives the indexes of the selected lines among all."""
        end, text = self.end, block.decode(self.encoding, "surrogateescape")
        if len(self._needles) > 1 and len(text) > _SAMPLE:
            sample = text[:_SAMPLE].lower()
            self._use_needle(min(self._needles, key=lambda needle: (sample.count(needle.text.lower()), -needle.most)))
            self._needles = []
        haystack = None if not self._needle else text if not self._folds else text.lower() if text.isascii() else None
        if may_jump and haystack is not None and self._needle not in haystack:
            chosen: Sequence[int] = ()
        elif may_jump and len(text) > _SAMPLE and self.show_block(text):
            chosen = ()
        elif may_jump and text and not self._is_dense and (found := self._find_lines(text, haystack)):
            chosen = self.take(*found)
        else:
            texts = text.split(end)
            if not texts[-1]:
                texts.pop()
            lines = Lines(texts, range(self._number, self._number + len(texts)), range(len(texts)))
            if self.needs_offsets:
                sizes = (len(line) + 1 for line in block.split(end.encode()))
                lines = lines._replace(offsets=list(accumulate(sizes, initial=self._offset)))
            self._number += len(texts)
            self._offset += len(block)
            return self.take(lines, self._select(text, texts, haystack))
        if self.needs_numbers and self._has_more:
            self._number += text.count(end)
        return chosen

    def start_file(self) -> None:
        self.found = 0
        self.limit = self.most
        self._waiting: deque[Lines] = deque()  # lines that may yet be context before a match
        self._owed = 0  # lines of context after one
        self._next_shown = -1

    async def search(self, source: Input | bytes) -> int:
        """Show what is selected in a file or its contents, and say how many lines were."""
        self.start_file()
        self._number, self._offset, self._has_more = 1, 0, not isinstance(source, bytes)
        may_jump = not (self.invert or self.needs_offsets or self.before or self.after) and self.group_separator is None
        if isinstance(source, bytes):
            if block := self.inspect(source):
                self._scan(block, may_jump)
            if len(self.pieces) > 256 or self.ctx.budget.check_time():
                await self.flush()
                await self.ctx.budget.pause()
            return self.found
        end, streams = self.end.encode(), not isinstance(source.file, RegularFile)
        gives_back = source is self.ctx.stdin and not streams and self.most < UNLIMITED
        origin = source.file.seek(0, os.SEEK_CUR) if gives_back else 0
        async for raw in source.line_blocks(end):
            if (block := self.inspect(raw)) is None:
                break
            chosen = self._scan(block, may_jump and not gives_back)
            if self.found >= self.limit and not self._owed:
                if chosen and gives_back:  # the next command reads on from here
                    rest = block.split(end, chosen[-1] + 1)[chosen[-1] + 1 :]
                    source.file.seek(origin + self._offset - sum(map(len, rest)))
                break
            if streams or len(block) > _SAMPLE or len(self.pieces) > 256:
                await self.flush()
        return self.found

    async def open(self, path: str, stat: Stat | None) -> Input | bytes:
        """A small file is read at once, which in a tree costs far less than opening it. A lazy one has no size yet."""
        if type(stat) is Stat and stat.size < _SAMPLE and stat.ino and stat.is_file:
            return await self.ctx.fs.read_small(path)
        return await self.ctx.open(path)

    def close(self, source: Input | bytes) -> None:
        if not isinstance(source, bytes):
            self.ctx.release(source.file)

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
