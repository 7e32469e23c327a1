"""The ways to print changes. Lines keep their newlines here, so a last line without one is simply different."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pybash.commands.text.diff.edits import Change
from pybash.commands.text.diff.options import Options
from pybash.commands.text.widths import width
from pybash.text import decode, encode

if TYPE_CHECKING:
    from pybash.pattern import Regex

_COLORS = {"header": b"1", "range": b"36", "old": b"31", "new": b"32"}


def _span(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + 1, end) if end - start > 1 else b"%d" % end


def _unified_span(start: int, end: int) -> bytes:
    return b"%d" % end if end - start == 1 else b"%d,%d" % (start + (end > start), end - start)


def _letter(change: Change) -> bytes:
    return b"a" if change.old_start == change.old_end else b"d" if change.new_start == change.new_end else b"c"


class Printer:
    """`changes` are all the differences, and `trivial` are those that -B and -I let pass."""

    def __init__(
        self, options: Options, old: list[bytes], new: list[bytes], changes: list[Change], trivial: set[Change]
    ) -> None:
        self.options, self.old, self.new, self.changes, self.trivial = options, old, new, changes, trivial
        self.real = [change for change in changes if change not in trivial]
        self.is_plain = not (options.color == "always" or options.expand_tabs or options.bare_empty)
        self.gap = b"\t" if options.initial_tab else b" "

    def paint(self, kind: str, text: bytes) -> bytes:
        return b"\33[%bm%b\33[0m" % (_COLORS[kind], text) if kind and self.options.color == "always" else text

    def _lines(self, mark: bytes, lines: list[bytes], kind: str = "") -> bytes:
        if not lines:
            return b""
        ending = b"" if lines[-1].endswith(b"\n") else b"\n\\ No newline at end of file\n"
        if self.is_plain:
            return mark + mark.join(lines) + ending
        options, output = self.options, []
        for line in lines:
            text = (line.expandtabs(options.tab_size) if options.expand_tabs else line).removesuffix(b"\n")
            output.append(self.paint(kind, mark + text if text or not options.bare_empty else mark.rstrip()))
        return b"\n".join(output) + (ending or b"\n")

    def normal(self) -> Iterator[bytes]:
        for change in self.real:
            a, b, c, d = change
            letter = _letter(change)
            yield self.paint("range", _span(a, b) + letter + _span(c, d)) + b"\n"
            yield self._lines(b"<" + self.gap, self.old[a:b], "old") + b"---\n" * (letter == b"c")
            yield self._lines(b">" + self.gap, self.new[c:d], "new")

    def ed(self) -> Iterator[bytes]:
        for change in reversed(self.real):
            yield _span(change.old_start, change.old_end) + _letter(change) + b"\n"
            if lines := [line.removesuffix(b"\n") + b"\n" for line in self.new[change.new_start : change.new_end]]:
                text = b"".join(b"..\n.\ns/.//\na\n" if line == b".\n" else line for line in lines)
                yield text.removesuffix(b"a\n") if lines[-1] == b".\n" else text + b".\n"

    def rcs(self) -> Iterator[bytes]:
        for a, b, c, d in self.real:
            yield b"d%d %d\n" % (a + 1, b - a) * (b > a) + b"a%d %d\n" % (b, d - c) * (d > c) + b"".join(self.new[c:d])

    def _hunks(self, headings: "list[Regex]") -> Iterator[tuple[Change, list[Change], bytes]]:
        """Changes that share context: their extent, themselves, and the heading that -p or -F finds."""
        context, groups = self.options.context, list[list[Change]]()
        for change in self.changes:
            reach = context - 1 if change in self.trivial else 2 * context
            if groups and change.old_start - groups[-1][-1].old_end <= reach:
                groups[-1].append(change)
            else:
                groups.append([change])
        heading, searched = b"", 0
        for group in groups:
            if self.trivial.issuperset(group):
                continue
            first, last = group[0], group[-1]
            a, b = max(first.old_start - context, 0), min(last.old_end + context, len(self.old))
            c, d = max(first.new_start - context, 0), min(last.new_end + context, len(self.new))
            for line in reversed(self.old[searched:a]) if headings else ():
                if any(pattern.test(decode(line.removesuffix(b"\n"))) for pattern in headings):
                    heading = b" " + line.strip()[:40].rstrip()
                    break
            searched = a
            yield Change(a, b, c, d), group, heading

    def unified(self, headings: "list[Regex]") -> Iterator[bytes]:
        tab = b"\t" * self.options.initial_tab
        for (place, end, c, d), group, heading in self._hunks(headings):
            ranges = b"@@ -%b +%b @@" % (_unified_span(place, end), _unified_span(c, d))
            yield self.paint("range", ranges) + heading + b"\n"
            for a, b, c, d in group:
                yield self._lines(self.gap, self.old[place:a])
                yield self._lines(b"-" + tab, self.old[a:b], "old") + self._lines(b"+" + tab, self.new[c:d], "new")
                place = b
            yield self._lines(self.gap, self.old[place:end])

    def context(self, headings: "list[Regex]") -> Iterator[bytes]:
        sides = (0, self.old, b"*** %b ****", b"-", "old"), (2, self.new, b"--- %b ----", b"+", "new")
        for extent, group, heading in self._hunks(headings):
            yield b"***************" + heading + b"\n"
            for at, lines, title, mark, kind in sides:
                place, end = extent[at : at + 2]
                yield self.paint("range", title % _span(place, end)) + b"\n"
                if any(change[at] < change[at + 1] for change in group):
                    for change in group:
                        yield self._lines(b" " + self.gap, lines[place : change[at]], kind)
                        place = change[at + 1]
                        sign = b"!" if _letter(change) == b"c" else mark
                        yield self._lines(sign + self.gap, lines[change[at] : place], kind)
                    yield self._lines(b" " + self.gap, lines[place:end], kind)

    def _pad(self, column: int, target: int) -> bytes:
        size = self.options.tab_size
        tabs = 0 if self.options.expand_tabs else max(target // size - column // size, 0)
        return b"\t" * tabs + b" " * (target % size if tabs else target - column)

    def _half(self, line: bytes, indent: int, room: int) -> tuple[bytes, int]:
        """As much of a line as fits, and its width."""
        size, output, wanted, used = self.options.tab_size, [], 0, 0
        for piece in re.findall(r"[ -~]+|.", decode(line)):
            if piece == "\t":
                stop = wanted + size - wanted % size
                if wanted == used and (self.options.expand_tabs or stop < room):
                    output.append(b" " * (min(stop, room) - used) if self.options.expand_tabs else b"\t")
                    used = min(stop, room)
                wanted = stop
            elif piece == "\r":
                output.append(b"\r" + self._pad(0, indent))
                wanted = used = 0
            else:
                shown = piece[: max(room - wanted, 0)] if " " <= piece[0] <= "~" else piece
                if shown and wanted + width(shown) <= room:
                    output.append(encode(shown))
                    used = wanted + width(shown)
                wanted += width(piece)
        return b"".join(output), used

    def _row(self, left: bytes, mark: bytes, right: bytes) -> bytes:
        options = self.options
        step = 1 if options.expand_tabs else options.tab_size
        offset = (options.width + step + 3) // (2 * step) * step
        room = max(min(offset - 3, options.width - offset), 0)
        offset = offset if room else options.width
        text, column = self._half(left, 0, room)
        if mark == b"|" and left.endswith(b"\n") != right.endswith(b"\n"):
            mark = b"/" if left.endswith(b"\n") else b"\\"
        if mark:
            text, column = text + self._pad(column, (room + offset - 1) // 2) + mark, (room + offset - 1) // 2 + 1
        if right not in (b"", b"\n"):
            text += self._pad(column, offset) + self._half(right, offset, room)[0]
        text += b"\n" * (left.endswith(b"\n") or right.endswith(b"\n"))
        return self.paint({b"<": "old", b">": "new"}.get(mark, ""), text)

    def _rows(self, old: list[bytes], new: list[bytes], marks: tuple[bytes, bytes, bytes]) -> Iterator[bytes]:
        yield from (self._row(left, marks[0], right) for left, right in zip(old, new, strict=False))
        yield from (self._row(left, marks[1], b"") for left in old[len(new) :])
        yield from (self._row(b"", marks[2], right) for right in new[len(old) :])

    def side(self) -> Iterator[bytes]:
        old_place = new_place = 0
        for a, b, c, d in [*self.real, (len(self.old), len(self.old), len(self.new), len(self.new))]:
            if not self.options.hide_common:
                right = [] if self.options.left_column else self.new[new_place:c]
                yield from self._rows(self.old[old_place:a], right, (b"", b"(", b")"))
            yield from self._rows(self.old[a:b], self.new[c:d], (b"|", b"<", b">"))
            old_place, new_place = b, d
