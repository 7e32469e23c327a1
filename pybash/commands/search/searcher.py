"""What grep and rg share: selecting lines a block at a time, their context, and buffered output."""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, compress, count, groupby, repeat
from operator import not_, sub
from typing import NamedTuple

from pybash.commands import Context, Input
from pybash.fs import Stat
from pybash.kernel.files import BLOCK, RegularFile
from pybash.pattern import Regex
from pybash.pattern.lines import WORTHWHILE, LineSearch, each_matches, lines_at, lines_between

UNLIMITED = 1 << 62
_CROWDED = 3000  # characters for each match
_SMALL = 1 << 16  # a file that is read at once


class Lines(NamedTuple):
    """Some lines of a file, with each one's number and byte offset."""

    texts: list[str]
    numbers: Sequence[int]
    offsets: Sequence[int]


class Searcher:
    """Set the attributes, then `search` each input. Subclasses say how lines are shown, unless that `is_plain`."""

    invert = only_matching = False
    end = "\n"
    encoding = "utf-8"
    most = UNLIMITED  # selected lines in each file
    before = after = 0
    group_separator: str | None = None
    wants_lines = shows_lines = True  # in any file, and in this one
    needs_numbers = needs_offsets = False
    is_plain = False  # each row is a label, perhaps a number and a mark, and the text
    marks = "-", ":"  # for context, and for a selected line
    labels = "", ""
    reports_every_file = False  # even one with no match
    succeeded = False
    written = 0
    found = limit = 0  # in this file
    _number = _offset = 0  # of the next block
    _has_more = False

    def __init__(self, ctx: Context, regex: Regex) -> None:
        self.ctx = ctx
        self.regex = regex
        self.pieces: list[str] = []
        self.has_shown = False
        self._blocks: LineSearch | None = None
        self._sample = ""
        self._queue: list[tuple[str, bytes]] = []
        self._queued = 0
        self._is_dense = False  # so many lines match that splitting a block beats finding each
        self._is_crowded = False  # the same, with context
        self._waiting: deque[Lines] = deque()  # lines that may yet be context before a match

    @cached_property
    def has_context(self) -> bool:
        return bool(self.before or self.after or self.group_separator is not None)

    def show(self, lines: Lines, selected: bool) -> None:
        """Append the output for `lines` to `pieces`."""
        raise NotImplementedError

    async def report(self, source: Input | bytes, name: str, shows_name: bool) -> None:
        """`search` one input, say what there is to say about it as a whole, and set `succeeded` if it has."""
        raise NotImplementedError

    def summary(self, name: str, found: int, shows_name: bool = True) -> str:
        """What is printed for a file whose lines are not. It too sets `succeeded`."""
        raise NotImplementedError

    def inspect(self, block: bytes) -> bytes | None:
        """The block as it should be searched, or None to give the file up."""
        return block

    def rows(self, texts: list[str], numbers: Sequence[int], selected: bool) -> list[str]:
        if not self.needs_numbers:
            return texts
        mark = self.marks[selected]
        return [f"{number}{mark}{text}" for number, text in zip(numbers, texts)]  # noqa: B905 - a keyword is slow

    def add_rows(self, rows: list[str], selected: bool) -> None:
        if rows:
            if len(label := self.labels[selected]) * len(rows) > BLOCK:
                self.ctx.budget.reserve(len(label) * len(rows))
            self.pieces += label, (self.end + label).join(rows), self.end

    async def flush(self) -> None:
        if self.pieces:
            text, self.pieces = "".join(self.pieces), []
            data = text.encode(self.encoding, "surrogateescape")
            self.written += len(data)
            await self.ctx.stdout.write(data)

    # One block.

    def _scan(self, block: bytes, may_jump: bool) -> Sequence[int]:
        """Search one block. Unless it `may_jump`, gives the indexes of the selected lines among all."""
        end = self.end
        try:
            text, self._plain = block.decode(self.encoding), self.is_plain
        except UnicodeError:
            text, self._plain = block.decode(self.encoding, "surrogateescape"), False
        if text[-1] != end:
            text += end
        self._study(text)
        self._counted = 0  # where in `text` the line `_number` is
        if may_jump and self._blocks and self._jump(self._blocks, text):
            if self.needs_numbers and self._has_more:
                self._number += text.count("\n", self._counted)
            return ()
        texts = text.split(end)
        texts.pop()
        numbers, offsets = range(self._number, self._number + len(texts)), range(len(texts))
        if self.needs_offsets:
            offsets = list(accumulate((len(line) + 1 for line in block.split(end.encode())), initial=self._offset))  # type: ignore[assignment]
        self._number += len(texts)
        self._offset += len(block)
        return self.take(Lines(texts, numbers, offsets), self._select(text, texts))

    def _study(self, text: str) -> None:
        if self._blocks is None and self.end == "\n":
            self._sample += text[:WORTHWHILE]
            if len(self._sample) >= WORTHWHILE:
                self._blocks = LineSearch(self.regex, self._sample)

    def _find(self, blocks: LineSearch, text: str) -> list[int] | None:
        ends = None if self._is_dense else blocks.ends(text)
        if ends and len(ends) > 256 and self.shows_lines and blocks.is_literal:
            self._is_dense = len(ends) * 3 > text.count("\n", 0, WORTHWHILE) * len(text) / WORTHWHILE
        return ends

    def _jump(self, blocks: LineSearch, text: str) -> bool:
        """Go from match to match without splitting the other lines, if that is possible."""
        if self.has_context:
            return not self.invert and len(text) > WORTHWHILE and self._jump_with_context(blocks, text)
        if self._plain and self.only_matching and self.shows_lines and not (self.needs_numbers or self.invert):
            matches = blocks.findall(text) if self.limit == UNLIMITED else None
            if matches is not None:
                self.found += len(matches)
                self.add_rows(matches, True)
                return True
        is_bare = self._plain and not (self.needs_numbers or self.labels[True] or self.only_matching)
        if self.invert and self.shows_lines and not (is_bare and self.limit == UNLIMITED):
            return False
        if (ends := self._find(blocks, text)) is None:
            return False
        if not self.shows_lines:
            self.found = min(self.limit, self.found + (text.count("\n") - len(ends) if self.invert else len(ends)))
        elif self.invert:
            self.pieces.append(others := lines_between(text, ends))
            self.found += bool(others)  # plain output has no use for the count
        elif ends:
            del ends[max(0, self.limit - self.found) :]
            self.found += len(ends)
            numbers = _line_numbers(text, ends, 0, self._number) if self.needs_numbers else ends
            if numbers:
                self._number, self._counted = numbers[-1], ends[-1]
            self._show(lines_at(text, ends), numbers, ends, True)
        return True

    def _jump_with_context(self, blocks: LineSearch, text: str) -> bool:
        """Take the block without the middle of each long gap. A spare line stays there, to keep the two sides apart."""
        ends = None if self._is_crowded else blocks.ends(text)
        if ends is None or len(ends) * _CROWDED > len(text):
            self._is_crowded = ends is not None or self._is_crowded
            return False
        texts, numbers, chosen, start = list[str](), list[int](), list[int](), 0
        for end in dict.fromkeys([*ends, len(text) - 1]):
            part = text[start:end]  # a gap, and the line after it
            first, stop = self._number, self._number + part.count("\n") + 1
            if stop - first > self.after + self.before + 2:
                texts += part.split("\n", self.after + 1)[:-1] + part.rsplit("\n", self.before + 1)[1:]
                numbers += *range(first, first + self.after + 1), *range(stop - self.before - 1, stop)
            else:
                texts += part.split("\n")
                numbers += range(first, stop)
            chosen.append(len(texts) - 1)
            self._number, start = stop, end + 1
        self._counted = len(text)
        self.take(Lines(texts, numbers, numbers), chosen[: len(ends)])
        return True

    def _select(self, text: str, lines: list[str]) -> list[int]:
        """The indexes of the selected lines."""
        blocks, wide = self._blocks, not text.isascii()
        needle = self.regex.literal
        if blocks and (len(text) > WORTHWHILE or not needle) and (ends := self._find(blocks, text)) is not None:
            matching = _line_numbers(text, ends, 0, 0)
            if not self.invert:
                return matching
            wanted = bytearray(b"\1") * len(lines)
            for index in matching:
                wanted[index] = 0
            return list(compress(count(), wanted))
        if needle:
            if self.invert:
                return [index for index, line in enumerate(lines) if needle not in line]
            return [index for index, line in enumerate(lines) if needle in line]
        flags = blocks.flags(lines, wide) if blocks else each_matches(self.regex, lines, wide)
        return list(compress(count(), map(not_, flags) if self.invert else flags))

    def _show(self, texts: list[str], numbers: Sequence[int], offsets: Sequence[int], selected: bool) -> None:
        if self._plain and not self.only_matching:
            self.add_rows(self.rows(texts, numbers, selected), selected)
        elif texts:
            self.show(Lines(texts, numbers, offsets), selected)

    # One file.

    def start_file(self) -> None:
        self.found = 0
        self.limit = self.most
        self._waiting.clear()
        self._owed = 0  # lines of context after a match
        self._next_shown = -1
        self._plain = False

    async def search(self, source: Input | bytes) -> int:
        """Show what is selected in a file or its contents, and say how many lines were."""
        self.start_file()
        self._number, self._offset, self._has_more = 1, 0, not isinstance(source, bytes)
        may_jump = not self.needs_offsets
        if isinstance(source, bytes):
            if block := self.inspect(source):
                self._scan(block, may_jump)
            if len(self.pieces) > 1024 or self.ctx.budget.check_time():
                await self.flush()
                await self.ctx.budget.pause()
            return self.found
        end, streams = self.end.encode(), not isinstance(source.file, RegularFile)
        gives_back = source is self.ctx.stdin and not streams and self.most < UNLIMITED
        origin = source.file.seek(0, os.SEEK_CUR) if gives_back else 0
        async for raw in source.line_blocks(end):
            if (block := self.inspect(raw)) is None:
                break
            chosen = self._scan(block, may_jump and not gives_back) if block else ()
            if self.found >= self.limit and not self._owed:
                if chosen and gives_back:  # the next command reads on from here
                    rest = block.split(end, chosen[-1] + 1)[chosen[-1] + 1 :]
                    source.file.seek(origin + self._offset - sum(map(len, rest)))
                break
            if streams or len(block) > WORTHWHILE or len(self.pieces) > 256:
                await self.flush()
        return self.found

    async def open(self, path: str, stat: Stat | None) -> Input | bytes:
        """A small file is read at once, which in a tree costs far less than opening it. A lazy one has no size yet."""
        if type(stat) is Stat and stat.size < _SMALL and stat.ino and stat.is_file:
            data = await self.ctx.fs.read_small(path)
            if data or not stat.size:  # /dev/stdin has a file's size, but has to be opened
                return data
        return await self.ctx.open(path)

    def close(self, source: Input | bytes) -> None:
        if not isinstance(source, bytes):
            self.ctx.release(source.file)

    # Many small files, whose names are shown.

    def enqueue(self, name: str, data: bytes) -> bool:
        """Put off a `report`, and say whether it is time to `drain`."""
        self._queue.append((name, data))
        self._queued += len(data) + 64
        return self._queued > BLOCK

    async def catch_up(self) -> None:
        """Report on the files that are waiting."""
        if files := self._queue:
            self._queue, self._queued = [], 0
            for name, data in self._search_together(files):
                await self.report(data, name, True)
            await self.ctx.budget.pause()

    async def drain(self) -> None:
        await self.catch_up()
        await self.flush()

    def _search_together(self, files: list[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
        """Search the files as one block. Gives those that still need a `report`."""
        contents = [data if data[-1:] in b"\n" else data + b"\n" for _, data in files]
        block = b"".join(contents)
        if self.invert or 0 in block or self.most == 0:
            return files
        if block.isascii():
            text, sizes = block.decode(), map(len, contents)
        else:
            try:
                texts = [data.decode(self.encoding) for data in contents]
            except UnicodeError:
                return files
            text, sizes = "".join(texts), map(len, texts)
        self._study(text)
        if not self._blocks or "\ufeff" in text or (ends := self._blocks.ends(text)) is None:
            return files
        edges = list(accumulate(sizes, initial=0))
        cuts = list(map(bisect_left, repeat(ends), edges))
        counts = list(map(sub, cuts[1:], cuts))
        wanted = range(len(files)) if self.reports_every_file else list(compress(count(), counts))
        if not self.is_plain or self.has_context or self.only_matching or (self.wants_lines and self.most < UNLIMITED):
            return [files[index] for index in wanted]
        if not self.wants_lines:
            self.pieces += [self.summary(files[index][0], min(counts[index], self.most)) for index in wanted]
            return []
        self.succeeded |= bool(ends)
        lines, mark = lines_at(text, ends), self.marks[True]
        for index in wanted:
            name, part = files[index][0], slice(cuts[index], cuts[index + 1])
            self.labels = "", name + mark
            numbers = _line_numbers(text, ends[part], edges[index], 1) if self.needs_numbers else ends
            self.add_rows(self.rows(lines[part], numbers, True), True)
        return []

    # Lines that have been split.

    def take(self, lines: Lines, chosen: Sequence[int]) -> Sequence[int]:
        """Count and show the chosen lines, up to the limit."""
        if len(chosen) > self.limit - self.found:
            chosen = chosen[: max(0, self.limit - self.found)]
        self.found += len(chosen)
        if self.shows_lines and self.has_context:
            self._show_with_context(lines, chosen)
        elif self.shows_lines and chosen:
            texts, numbers, offsets = lines
            if self.needs_numbers or not self._plain:
                numbers = [numbers[index] for index in chosen]
            if self.needs_offsets:
                offsets = [offsets[index] for index in chosen]
            self._show([texts[index] for index in chosen], numbers, offsets, True)
        return chosen

    def _show_with_context(self, lines: Lines, chosen: Sequence[int]) -> None:
        before, after, total, selected = self.before, self.after, len(lines.texts), set(chosen)
        while chosen and self._waiting:
            earlier = self._waiting.popleft()
            first = bisect_left(earlier.numbers, lines.numbers[chosen[0]] - before)
            self._show_run(earlier, first, len(earlier.texts), set())
        start, stop = 0, self._owed
        for index in chosen:
            if index - before > stop:
                self._show_run(lines, start, stop, selected)
                start = index - before
            stop = index + after + 1
        self._show_run(lines, start, min(stop, total), selected)
        self._owed = max(0, stop - total)
        if self._has_more:
            self._remember(lines, range(max(stop, total - before), total))

    def _remember(self, lines: Lines, run: range) -> None:
        if run:
            self._waiting.append(_slice(lines, run))
            while self._waiting[0].numbers[-1] <= lines.numbers[-1] - self.before:
                self._waiting.popleft()
            self.ctx.budget.reserve(len(self._waiting) * 2 * BLOCK)

    def _show_run(self, lines: Lines, start: int, stop: int, selected: set[int]) -> None:
        if start >= stop:
            return
        texts, numbers, _ = lines
        if self.has_shown and numbers[start] != self._next_shown and self.group_separator is not None:
            self.separate(self._next_shown < 0)
        if not self._plain or self.only_matching:
            for is_selected, group in groupby(range(start, stop), selected.__contains__):
                self.show(_slice(lines, list(group)), is_selected)
                self.has_shown = True
        elif self.needs_numbers or self.labels[True]:
            self.ctx.budget.reserve(len(self.labels[True]) * (stop - start))
            for index in range(start, stop):
                kind = index in selected
                number = f"{numbers[index]}{self.marks[kind]}" if self.needs_numbers else ""
                self.pieces.append(f"{self.labels[kind]}{number}{texts[index]}{self.end}")
        else:
            self.pieces += self.end.join(texts[start:stop]), self.end
        self.has_shown = True
        self._next_shown = numbers[stop - 1] + 1 + texts[stop - 1].count(self.end)

    def separate(self, is_new_file: bool) -> None:
        self.pieces.append(f"{self.group_separator}\n")


def _line_numbers(text: str, ends: list[int], start: int, number: int) -> list[int]:
    """Of the lines with these ends, if the one at `start` has `number`."""
    return [number := number + text.count("\n", start, start := end) for end in ends]


def _slice(lines: Lines, run: Sequence[int]) -> Lines:
    part = slice(run[0], run[-1] + 1)
    return Lines(lines.texts[part], lines.numbers[part], lines.offsets[part])


def parse_count(text: str, message: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise ValueError(message)
    return min(int(text[:20]), UNLIMITED)
