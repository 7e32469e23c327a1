"""Finding unified, context, normal and git diffs in text."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile

from pybash.commands import CommandError
from pybash.commands.text.patch.hunks import Hunk
from pybash.syntax.escapes import unescape
from pybash.text import decode

_RANGE = rb"([0-9]{1,15})(?:,([0-9]{1,15}))?"
_UNIFIED = re.compile(rb"@@ -%b \+%b @@?(.*)" % (_RANGE, _RANGE))
_NORMAL = re.compile(rb"%b([acd])%b\r?$" % (_RANGE, _RANGE))
_CONTEXT = re.compile(rb"(?:\*\*\*|---) %b (?:\*\*\*\*|----)" % _RANGE)
_NAME = r'"(?:[^"\\]|\\.)*"'


class FilePatch:
    """`names` and `absent` have an entry for the old file and one for the new."""

    def __init__(self, line_number: int) -> None:
        self.line_number = line_number
        self.style = ""
        self.names = ["", ""]
        self.absent = [False, False]
        self.index_name = ""
        self.hunks: list[Hunk] = []
        self.leading: list[bytes] = []
        self.is_git = self.is_binary = False
        self.transfer = ""  # "renamed" or "copied"
        self.modes: list[int | None] = [None, None]

    def reverse(self) -> None:
        for pair in self.names, self.absent, self.modes:
            pair.reverse()
        self.hunks = [hunk.reversed() for hunk in self.hunks]

    def take_name(self, side: int, text: str) -> None:
        if quoted := re.match(_NAME, text):
            name, rest = unescape(quoted[0][1:-1], "format")[0], text[quoted.end() :]
        else:
            name, _, rest = text.partition("\t" if "\t" in text else " ")
        self.absent[side] = name == "/dev/null" or bool(re.match(r"\s*(1970-01-01|1969-12-31) ..:.0:00[.0]* ", rest))
        if name != "/dev/null":
            self.names[side] = name.rstrip()

    def take_git_header(self, text: str) -> None:
        if match := re.fullmatch(r"(old|new|new file|deleted file) mode ([0-7]{1,7})", text):
            side = match[1].startswith("new")
            self.modes[side] = int(match[2], 8)
            self.absent[not side] |= match[1].endswith("file")
        elif text.startswith(("rename from ", "copy from ")):
            self.transfer = "renamed" if text[0] == "r" else "copied"
        self.is_binary |= text == "GIT binary patch"


class Reader:
    def __init__(self, data: bytes) -> None:
        self.lines = BytesIO(data if data.endswith(b"\n") else data + b"\n").readlines()
        self.index = 0

    def _peek(self, ahead: int = 0) -> bytes:
        return self.lines[self.index + ahead] if self.index + ahead < len(self.lines) else b""

    def _malformed(self) -> CommandError:
        return CommandError(f"**** malformed patch at line {self.index + 1}: {decode(self._peek())}")

    def _take(self, skip: int) -> bytes:
        """The text of a hunk's line, without its newline if the next line says so."""
        text = self._peek()[skip:] or b"\n"
        self.index += 1
        if self._peek().startswith(b"\\"):
            self.index += 1
            return text[:-1]
        return text

    def _unified(self, header: re.Match[bytes]) -> Hunk:
        old_start, old_left, new_start, new_left = (int(header[group] or 1) for group in (1, 2, 3, 4))
        hunk = Hunk(old_start - bool(old_left), new_start - bool(new_left), [], header[5])
        self.index += 1
        while old_left or new_left:
            mark = self._peek()[:1]
            if not mark and old_left == new_left <= 3:  # mailers drop empty lines at the end
                return hunk._replace(lines=hunk.lines + [(b" ", b"\n")] * old_left)
            marked = mark in (b" ", b"-", b"+")
            old_left, new_left = old_left - (mark != b"+"), new_left - (mark != b"-")
            if not (marked or mark in (b"\n", b"\t")) or old_left < 0 or new_left < 0:
                raise self._malformed()
            hunk.lines.append((mark if marked else b" ", self._take(marked)))
        return hunk

    def _normal(self, header: re.Match[bytes]) -> Hunk:
        old_first, new_first, letter = int(header[1]), int(header[4]), header[3]
        hunk = Hunk(old_first - (letter != b"a"), new_first - (letter != b"d"), [], b"")
        self.index += 1
        for sign, mark, count in (
            (b"<", b"-", int(header[2] or old_first) - hunk.old_start),
            (b">", b"+", int(header[5] or new_first) - hunk.new_start),
        ):
            self.index += sign == b">" and letter == b"c"
            for _ in range(count):
                if not self._peek().startswith(sign):
                    raise self._malformed()
                hunk.lines.append((mark, self._take(2)))
        return hunk

    def _context_side(self, marks: bytes) -> tuple[int, list[tuple[bytes, bytes]]]:
        if not (header := _CONTEXT.match(self._peek())):
            raise self._malformed()
        self.index += 1
        first, lines = int(header[1]), list[tuple[bytes, bytes]]()
        while len(lines) <= int(header[2] or first) - first and re.match(rb"[%b][ \t\n]|\n" % marks, self._peek()):
            lines.append((self._peek()[:1].replace(b"\n", b" "), self._take(2)))
        return first, lines

    def _context(self) -> Hunk:
        heading = self._take(15).rstrip(b"\n")
        (old_first, old), (new_first, new) = self._context_side(b"-! "), self._context_side(b"+! ")
        old, new = old or [line for line in new if line[0] == b" "], new or [line for line in old if line[0] == b" "]
        hunk, added = Hunk(old_first - bool(old), new_first - bool(new), [], heading), iter(new)
        for mark, text in [*old, (b" ", b"")]:
            if mark == b" ":
                hunk.lines.extend((b"+", line) for _, line in takewhile(lambda line: line[0] != b" ", added))
            hunk.lines.append((b" " if mark == b" " else b"-", text))
        hunk.lines.pop()
        return hunk

    def _hunk(self, patch: FilePatch) -> Hunk | None:
        line = self._peek()
        if patch.style in ("", "unified") and (header := _UNIFIED.match(line)):
            patch.style = "unified"
            return self._unified(header)
        if patch.style in ("", "context") and line.startswith(b"*" * 15) and _CONTEXT.match(self._peek(1)):
            patch.style = "context"
            return self._context()
        if patch.style in ("", "normal") and (header := _NORMAL.match(line)) and self._peek(1)[:1] in (b"<", b">"):
            patch.style = "normal"
            return self._normal(header)
        return None

    def __iter__(self) -> Iterator[FilePatch]:
        patch = FilePatch(1)
        while line := self._peek():
            patch.line_number = self.index + 1
            while hunk := self._hunk(patch):
                patch.hunks.append(hunk)
            text = decode(line).rstrip("\r\n")
            if patch.hunks or (patch.is_git and text.startswith("diff --git ")):
                yield patch
                patch = FilePatch(self.index + 1)
                continue
            if names := re.fullmatch(rf"diff --git ({_NAME}|\S+) ({_NAME}|\S+)", text):
                patch.is_git, patch.leading = True, []
                patch.take_name(0, names[1])
                patch.take_name(1, names[2])
            elif text.startswith(("*** ", "--- ", "+++ ")):
                patch.take_name(text[0] == "+" or (text[0] == "-" and self._peek(1).startswith(b"*****")), text[4:])
            elif text.startswith("Index:"):
                patch.index_name = text[6:].strip()
            elif patch.is_git:
                patch.take_git_header(text)
            patch.leading.append(line)
            self.index += 1
        if patch.is_git:
            yield patch
