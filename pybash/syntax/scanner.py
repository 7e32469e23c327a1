"""A position in a script, and the errors that can be found there."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pybash.lazy import regex
from pybash.limits import LimitExceeded

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
WORD_END = r"(?![^ \t\n;&|()<>])"
STRIDE = 4096
_TOKEN = regex(
    r"(?:[ \t]++|\\\n)*+(#[^\n]*+)?"
    r"([^ \t\n;&|()<>]++|;;&|<<[<-]|&>>|&&|\|[|&]|;[;&]|<[<>&]|>[>|&]|&>|[;&|()<>\n]|)"
    r"(?:(?<=[\\;&|<>])(?=\\?\n)())?"  # it may be broken
)
_BROKEN = regex(
    r"""([^ \t\n;&|()<>\\$`'"]{1,99}+|[;&|<>]{1,2}(?=\\\n[;&|<>]))\\\n"""
)  # a token, continued on the next line


def is_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


class ParseError(Exception):
    """`messages` are the lines that bash prints. With `incomplete`, more input could mend it."""

    def __init__(self, line: int, *messages: str, incomplete: bool = False) -> None:
        super().__init__(f"line {line}: {messages[0]}")
        self.line = line
        self.messages = messages
        self.incomplete = incomplete


class Layout(NamedTuple):
    """What the formatter needs beside the tree, by offset."""

    comments: dict[int, str]
    ends: dict[int, int]  # from a list's first command, or the subject of a `case`, to where it is closed


class Scanner:
    """`extglob` and `aliases` may be changed between commands, as a script changes them."""

    extglob = False
    aliases: Mapping[str, str] = {}
    layout: Layout | None = None  # if set, it is filled in
    on_progress: Callable[[], None] | None = None  # called every `STRIDE` characters; it may raise
    checkpoint = STRIDE
    room = 200  # how much deeper constructs may nest

    def __init__(self, text: str, line: int = 1) -> None:
        self.text = text
        self.pos = 0
        self._peeked, self._token = -1, ""
        self._counted = 0
        self._line = line

    def line(self, pos: int | None = None) -> int:
        if pos is None:
            pos = self.pos
        if pos >= self._counted:
            self._line += self.text.count("\n", self._counted, pos)
        else:
            self._line -= self.text.count("\n", pos, self._counted)
        self._counted = pos
        return self._line

    def peek(self) -> str:
        """Skip blanks and a comment, and show the next operator or the start of the next word. "" is the end."""
        if self.pos != self._peeked:
            if self.pos > self.checkpoint:
                self.progress()
            found: re.Match[str] = _TOKEN.match(self.text, self.pos)  # type: ignore[assignment]
            self.pos = self._peeked = found.start(2)
            self._token = found[2]
            if found.lastindex == 3 and (joined := _BROKEN.match(self.text, self.pos)):
                self.text = f"{self.text[: self.pos]}\\\n{joined[1]}{self.text[joined.end() :]}"  # it means the same
                self._peeked = -1
                return self.peek()
            if self.layout is not None and found[1]:
                self.layout.comments[found.start(1)] = found[1].rstrip()
        return self._token

    def progress(self) -> None:
        self.checkpoint = self.pos + STRIDE
        if self.on_progress is not None:
            self.on_progress()

    def accept(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self.pos += len(token)
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected()

    def descend(self) -> None:
        self.room -= 1
        if self.room < 0:
            raise LimitExceeded("nesting")

    def unexpected(self, at_end: str = "") -> ParseError:
        """The error for the next token. `at_end` names the token to blame at the end of the input."""
        token = self.peek() or at_end
        hint = ["the script has Windows line ends: remove the carriage returns (\\r)"] * ("\r\n" in self.text)
        if not token:
            line = self.line() + (not self.text.endswith("\n"))
            return ParseError(line, "syntax error: unexpected end of file", *hint, incomplete=True)
        source = self.text[self.text.rfind("\n", 0, self.pos) + 1 :].partition("\n")[0]
        shown = "newline" if token == "\n" else token.replace("\r", "\\r")
        return ParseError(self.line(), f"syntax error near unexpected token `{shown}'", f"`{source}'", *hint)

    def unclosed(self, closer: str, start: int, extra_line: bool = False) -> ParseError:
        line = self.line(start) + (extra_line and not self.text.endswith("\n"))
        return ParseError(line, f"unexpected EOF while looking for matching `{closer}'", incomplete=True)
