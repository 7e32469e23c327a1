"""fmt: refill paragraphs, choosing the line breaks that GNU's fmt would."""

import re
from bisect import bisect_left
from itertools import accumulate
from string import punctuation
from typing import NamedTuple

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option
from pybash.commands.text.options import integer

_WORD = re.compile(rb"(.[^\s]*)([ \t]*)", re.DOTALL)
_PUNCTUATION = punctuation.encode()
_MOST_WORDS = 998  # a longer paragraph is filled in parts


class Options(Arguments):
    crown: bool = flag("-c", "--crown-margin", help="keep the indentation of the first two lines")
    prefix: bytes = option("-p", "--prefix", metavar="STRING", default=b"", help="refill only lines that start so")
    split_only: bool = flag("-s", "--split-only", help="split long lines, but join none")
    tagged: bool = flag("-t", "--tagged-paragraph", help="indent the first line differently from the second")
    uniform: bool = flag("-u", "--uniform-spacing", help="put one space between words and two after sentences")
    width: int | None = option("-w", "-NUM", "--width", metavar="N", parse=integer("width"), help="at most N columns")
    goal: int | None = option("-g", "--goal", metavar="N", parse=integer("width"), help="aim at N columns")
    files: list[str] = operands("FILE")


class Word(NamedTuple):
    text: bytes
    space: int  # after it
    period: bool  # it ends in a full stop or the like
    final: bool  # it ends a sentence


class Line(NamedTuple):
    margin: int  # where the prefix starts
    prefix: bytes  # as much of it as the line has
    indent: int  # where the text starts
    text: bytes
    fillable: bool


def _column_after(column: int, blanks: bytes) -> int:
    return column - column % 8 + len((b" " * (column % 8) + blanks).expandtabs())


def _break_cost(words: list[Word], index: int) -> int:
    """What it costs to start a line with this word."""
    cost, word = 70**2, words[index]
    if index:
        previous = words[index - 1]
        if previous.period:
            cost += -(50**2) if previous.final else 600**2
        elif previous.text[-1] in _PUNCTUATION:
            cost -= 40**2
        elif index > 1 and words[index - 2].final:
            cost += 200**2 // (len(previous.text) + 2)
    if word.text[0] in b"(['`\"":
        return cost - 40**2
    return cost + word.final * 150**2 // (len(word.text) + 2)


class Filler:
    def __init__(self, options: Options, width: int, goal: int) -> None:
        self.options, self.width, self.goal = options, width, goal
        self.prefix = options.prefix.strip(b" ")
        self.lead = len(options.prefix) - len(options.prefix.lstrip(b" "))
        self.output: list[bytes] = []
        self.uses_tabs = False
        self.first: Line | None = None  # of the open paragraph
        self.line_count = self.indent = self.other_indent = self.last_length = 0
        self.words: list[Word] = []

    def _skip_blanks(self, column: int, text: bytes) -> tuple[int, bytes]:
        rest = text.lstrip(b" \t")
        blanks = text[: len(text) - len(rest)]
        self.uses_tabs |= b"\t" in blanks
        return _column_after(column, blanks), rest

    def _parse(self, text: bytes) -> Line:
        margin, text = self._skip_blanks(0, text)
        if not self.prefix:
            return Line(min(margin, self.lead), b"", margin, text, bool(text) and margin >= self.lead)
        if not text.startswith(self.prefix):
            return Line(margin, b"", margin, text, False)
        indent, text = self._skip_blanks(margin + len(self.prefix), text[len(self.prefix) :])
        fillable = bool(text) and margin >= self.lead and indent >= margin + len(self.options.prefix) - self.lead
        return Line(margin, self.prefix, indent, text, fillable)

    def _pad(self, text: bytes, column: int, target: int) -> bytes:
        if self.uses_tabs and column + 1 < target // 8 * 8:
            return text + b"\t" * (target // 8 - column // 8) + b" " * (target % 8)
        return text + b" " * (target - column)

    def _start(self, line: Line, indent: int) -> bytes:
        return self._pad(self._pad(b"", 0, line.margin) + line.prefix, line.margin + len(line.prefix), indent)

    def _continues(self, first: Line, line: Line) -> bool:
        options = self.options
        if options.split_only or not line.fillable or line.margin != first.margin:
            return False
        if self.line_count == 1 and (options.crown or options.tagged):
            if not options.crown and line.indent == first.indent:
                return False
            self.other_indent = line.indent
        return line.indent == self.other_indent

    def add(self, text: bytes) -> None:
        line = self._parse(text)
        if self.first and not self._continues(self.first, line):
            self.finish()
        if not line.fillable:
            bare = self._pad(b"", 0, line.margin) + line.prefix if line.prefix else b""
            self.output.append(self._start(line, line.indent) + line.text if line.text else bare)
            return
        if not self.first:
            self.first, self.indent, self.line_count, self.last_length = line, line.indent, 0, 0
            if self.options.split_only or self.options.crown or not self.options.tagged:
                self.other_indent = line.indent
        self.line_count += 1
        column, found = line.indent, _WORD.findall(line.text)
        for left, (word, blanks) in enumerate(found, 1 - len(found)):
            start = column + len(word)
            column = start + 1 if blanks == b" " else self._skip_blanks(start, blanks)[0]
            period = (word.rstrip(b")]'\"") or word)[-1] in b".?!"
            final = period and (not left or column - start > 1)
            if len(self.words) == _MOST_WORDS:
                self._write(partly=True)
            self.words.append(
                Word(word, 1 + final if not left or self.options.uniform else column - start, period, final)
            )

    def finish(self) -> None:
        if self.first:
            options = self.options
            lone_tag = options.tagged and not (options.crown or options.split_only) and self.line_count == 1
            if lone_tag and self.other_indent == self.indent:
                self.other_indent = 0 if self.indent else 3
            self.words[-1] = self.words[-1]._replace(period=True, final=True)
            self._write(partly=False)
            self.first = None

    def _choose_breaks(self) -> tuple[list[int], list[int], list[int]]:
        """For each word: the least cost of the rest if a line starts there, where that line ends, and its length."""
        words, count = self.words, len(self.words)
        costs, ends, lengths = [0] * (count + 1), [count] * (count + 1), [0] * (count + 1)
        goal, width = self.goal, self.width
        starts = [0, *accumulate([len(word.text) + word.space for word in words])]
        stops = [0, *[start + len(word.text) for start, word in zip(starts, words, strict=False)]]
        for start in reversed(range(count)):
            best, shift = 1 << 62, (self.other_indent if start else self.indent) - starts[start]
            previous = 0 if start else self.last_length
            longest = max(bisect_left(stops, width - shift) - 1, start + 1)
            least = min(costs[start + 1 : longest + 1])
            # From the longest line down, until shortness alone costs more than the best so far.
            for end in range(longest, start, -1):
                cost, length = costs[end], stops[end] + shift
                if end < count:
                    miss = 100 * (goal - length) * (goal - length)
                    if miss + least > best and length < goal:
                        break
                    cost += miss + (50 * (length - lengths[end]) * (length - lengths[end]) if ends[end] < count else 0)
                if previous:
                    cost += 50 * (length - previous) ** 2
                if cost <= best:
                    best, ends[start], lengths[start] = cost, end, length
            costs[start] = best + _break_cost(words, start)
        return costs, ends, lengths

    def _write(self, partly: bool) -> None:
        assert self.first
        costs, ends, _ = self._choose_breaks()
        starts = [0]
        while starts[-1] < len(self.words):
            starts.append(ends[starts[-1]])
        stop = len(self.words)
        if partly and len(starts) > 2:  # keep the words after a cheap break near the end
            scores = [costs[start] - costs[ends[start]] - 9 * place for place, start in enumerate(starts[1:-1])]
            stop = starts[1 + scores.index(min(scores))]
        for start in starts[: starts.index(stop)]:
            column = self.other_indent if start else self.indent
            text = self._start(self.first, column)
            for word in self.words[start : ends[start] - 1]:
                column += len(word.text) + word.space
                text = self._pad(text + word.text, column - word.space, column)
            self.output.append(text + self.words[ends[start] - 1].text)
            self.last_length = column + len(self.words[ends[start] - 1].text)
        del self.words[:stop]


@command("fmt")
async def fmt(ctx: Context, options: Options) -> None:
    width = options.width if options.width is not None else 75 if options.goal is None else options.goal + 10
    goal = width * 187 // 200 if options.goal is None else options.goal
    if width > 2500 or (options.goal or 0) > (75 if options.width is None else width):
        raise CommandError(f"invalid width: ‘{width if width > 2500 else goal}’: Numerical result out of range")
    async for source in ctx.inputs(options.files, "cannot open {quoted} for reading: {reason}", "read error"):
        filler = Filler(options, width, goal)
        async for lines in source.line_lists():
            for line in lines:
                filler.add(line)
                await ctx.budget.pause()
            await ctx.stdout.write_lines(filler.output)
            filler.output.clear()
        filler.finish()
        await ctx.stdout.write_lines(filler.output)
