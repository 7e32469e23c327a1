"""Parsing words: quotes and expansions."""

import re
from abc import ABC, abstractmethod
from functools import cache

from pybash.lazy import regex
from pybash.syntax.escapes import unescape
from pybash.syntax.nodes import (
    ArithmeticExpansion,
    Backquoted,
    BadSubstitution,
    Body,
    CommandSubstitution,
    DoubleQuoted,
    Literal,
    Parameter,
    Part,
    Parts,
    ProcessSubstitution,
    Quoted,
    Word,
    new_node,
)
from pybash.syntax.scanner import NAME, Scanner

METACHARACTERS = " \t\n;&|()<>"
_PLAIN_WORD = regex(r"""[^ \t\n;&|()<>\\$`'"]++(?![(<>\\$`'"])""")
_SHORT_PARAMETER = regex(rf"\$({NAME}|[0-9@*#?$!-])")
_PARAMETER = regex(rf"\$\{{(#(?=\w|[@*#?$!-]\}})|!(?=[\w@*#?])|)({NAME}|[0-9]+|[@*#?$!-])", re.ASCII)
_OPERATOR = regex(r":?[-=?+]|##?|%%?|/[/#%]?|\^\^?|,,?|~~?|@[A-Za-z](?=\})|[@*](?=\})|:(?!\})|(?=\})")
_ANSI_QUOTED = regex(r"\$'((?:[^'\\]|\\.)*+)'", re.DOTALL)
_BACKQUOTED = regex(r"`((?:[^`\\]|\\.)*+)`", re.DOTALL)


@cache
def _plain_run(special: str) -> re.Pattern[str]:
    return re.compile(f"""[^\\\\$`'"{re.escape(special)}]+""")


class WordParser(Scanner, ABC):
    _not_arithmetic: frozenset[int] = frozenset()

    @abstractmethod
    def substitution_body(self) -> Body:
        """The commands after `$(`, and the closing parenthesis."""

    def word(self, pattern: bool = False) -> Word | None:
        """The word that starts right here, if any. A `pattern` may use extglob whatever the option says."""
        start = self.pos
        if plain := _PLAIN_WORD.match(self.text, start):
            self.pos = plain.end()
            return new_node(Word, (plain[0], (new_node(Literal, (plain[0],)),), start))
        parts = self.word_parts(pattern)
        return Word(self.text[start : self.pos], parts, start) if parts else None

    def word_parts(self, pattern: bool = False) -> Parts:
        parts = self.parts(METACHARACTERS)
        while True:
            start = self.pos
            if self.text.startswith(("<(", ">("), start):
                parts += (self._process_substitution(),)
            elif (pattern or self.extglob) and self.text.startswith("(", start) and _ends_with_extglob(parts):
                parts += self.parenthesised()
            else:
                return parts
            parts = _merged(parts + self.parts(METACHARACTERS))

    def regex(self) -> Word | None:
        """The right side of `=~`, where `|` and whatever stands in parentheses belong to the word."""
        start = self.pos
        parts = self.parts(" \t\n;&()<>")
        while self.text.startswith("(", self.pos):
            parts += self.parenthesised() + self.parts(" \t\n;&()<>")
        return Word(self.text[start : self.pos], parts, start) if parts else None

    def parenthesised(self) -> Parts:
        return (Literal("("), *self.enclosed(1, ")", nest="()"), Literal(")"))

    def subscript(self) -> str:
        """The text between the bracket here and its partner."""
        start = self.pos
        self.enclosed(1, "]", nest="[]")
        return self.text[start + 1 : self.pos - 1]

    def enclosed(self, opener: int, closer: str, quoted: bool = False, nest: str = "") -> Parts:
        """Skip `opener` characters, and parse through `closer`."""
        start = self.pos
        self.pos += opener
        parts = self.parts(closer, quoted, nest)
        if self.pos == len(self.text):
            raise self.unclosed(closer, start)
        self.pos += 1
        return parts

    def parts(self, stop: str, quoted: bool = False, nest: str = "") -> Parts:
        """Parse up to one of the `stop` characters outside the `nest` pair, or to the end.

        `quoted` gives the rules inside double quotes; with no `stop` as well, those of a here-document.
        """
        in_braces = "}" in stop
        plain = _plain_run(stop + nest + "<>" * in_braces).match
        parts: list[Part] = []
        literal, depth, in_apostrophes = "", 0, False
        while self.pos < len(self.text):
            text, pos = self.text, self.pos
            if pos > self.checkpoint:
                self.progress()
            if run := plain(text, pos):
                literal += run[0]
                self.pos = run.end()
                continue
            char, part = text[pos], None
            if char in stop and not depth and not in_apostrophes:
                break
            if char == "$":
                part = self._dollar(quoted, "'\"" if not quoted or in_braces else '"' if nest else "")
            elif char == "\\":
                escaped = text[pos + 1 : pos + 2]
                if escaped == "\n":
                    self.pos += 2
                    continue
                if escaped and (not quoted or escaped in "$`\\" + '"' * bool(stop) + "}" * in_braces):
                    part, self.pos = Quoted(escaped), pos + 2
                elif escaped == "'":
                    literal += char
                    char, self.pos = escaped, pos + 1
            elif char == '"' and (stop or not quoted):
                part = DoubleQuoted(self.enclosed(1, '"', quoted=True))
                if quoted and in_braces:  # in "${name:-"..."}" a backslash quotes any character
                    part = DoubleQuoted(tuple(map(_without_backslashes, part.parts)))
            elif char == "'" and not quoted:
                end = text.find("'", pos + 1)
                if end < 0:
                    raise self.unclosed("'", pos)
                part, self.pos = Quoted(text[pos + 1 : end]), end + 1
            elif char == "'":  # in "${name:-'}'}" they stay, but still hide the brace
                in_apostrophes = in_braces and not in_apostrophes and text.find("'", pos + 1) >= 0
            elif char == "`":
                part = self._backquoted(quoted and bool(stop))
            elif char in nest:
                depth += 1 if char == nest[0] else -1
            elif not quoted and text.startswith(("<(", ">("), pos):
                part = self._process_substitution()
            if part is None:
                literal += char
                self.pos += 1
                continue
            if literal:
                parts.append(new_node(Literal, (literal,)))
                literal = ""
            parts.append(part)
        return (*parts, new_node(Literal, (literal,))) if literal else tuple(parts)

    def arithmetic(self, opener: int) -> Parts | None:
        """The inside of `((...))`. None, with nothing consumed, if these are two separate pairs of parentheses."""
        start = self.pos
        if start not in self._not_arithmetic:
            parts = self.enclosed(opener, ")", quoted=True, nest="()")
            if self.text.startswith(")", self.pos):
                self.pos += 1
                return parts
            self._not_arithmetic |= {start}
            self.progress()
            self.pos = start
        return None

    def _dollar(self, quoted: bool, quotes: str) -> Part | None:
        """`quotes` are those that start a string after a dollar sign here."""
        while self.text.startswith("\\\n", self.pos + 1):
            self.text = self.text[: self.pos] + "\\\n$" + self.text[self.pos + 3 :]  # the same, once lines are joined
            self.pos += 2
        text, start = self.text, self.pos
        if short := _SHORT_PARAMETER.match(text, start):
            self.pos = short.end()
            return Parameter(short[0], short[1])
        opener = text[start + 1 : start + 2]
        part: Part | None = None
        self.descend()
        if opener == "{":
            part = self._braced_parameter(quoted)
        elif opener == "(":
            if text.startswith("(", start + 2) and (parts := self.arithmetic(3)) is not None:
                part = ArithmeticExpansion(self.text[start : self.pos], parts)
            else:
                self.pos += 2
                body = self.substitution_body()
                part = CommandSubstitution(self.text[start : self.pos], body)
        elif opener == "[":
            parts = self.enclosed(2, "]", quoted=True, nest="[]")
            part = ArithmeticExpansion(self.text[start : self.pos], parts)
        elif opener == '"' and opener in quotes:
            part = DoubleQuoted(self.enclosed(2, '"', quoted=True))
        elif opener == "'" and opener in quotes:
            ansi = _ANSI_QUOTED.match(text, start)
            if ansi is None:
                raise self.unclosed("'", start)
            part, self.pos = Quoted(unescape(ansi[1], "ansi")[0].partition("\0")[0]), ansi.end()
        self.room += 1
        return part

    def _braced_parameter(self, quoted: bool) -> Part:
        start = self.pos
        subscript = operator = second = None
        if head := _PARAMETER.match(self.text, start):
            prefix, name = head.groups()
            self.pos = head.end()
            if self.text.startswith("[", self.pos) and name.isidentifier():
                subscript = self.subscript()
            if found := _OPERATOR.match(self.text, self.pos):
                operator, self.pos = found[0], found.end()
        else:
            self.pos += 2
        if operator is None or subscript == "" or (prefix == "#" and operator):
            self.enclosed(0, "}", quoted)
            return BadSubstitution(self.text[start : self.pos])
        if operator == ":":
            operand = self.parts(":}", True, nest="?:")
        elif operator[:1] == "/":
            leading: Parts = ()
            if operator == "//" and self.text.startswith("/", self.pos):
                leading, self.pos = (Literal("/"),), self.pos + 1
            operand = leading + self.parts("/}")
        else:
            operand = self.parts("}", quoted and operator[-1:] in "-=?+")
        if self.text.startswith(("/", ":"), self.pos):
            self.pos += 1
            second = self.parts("}", operator == ":")
        if self.pos == len(self.text):
            raise self.unclosed("}", start)
        self.pos += 1
        text = self.text[start : self.pos]
        if operator == "@" and not prefix:
            operator = "@?"  # an unknown transformation
        if operator in ("@", "*") and (prefix != "!" or subscript or not name.isidentifier()):
            return BadSubstitution(text)
        return Parameter(text, name, subscript, prefix, operator, operand, second)

    def _backquoted(self, in_double_quotes: bool) -> Backquoted:
        found = _BACKQUOTED.match(self.text, self.pos)
        if found is None:
            raise self.unclosed("`", self.pos)
        self.pos = found.end()
        return Backquoted(found[0], re.sub(r'\\([$`\\"])' if in_double_quotes else r"\\([$`\\])", r"\1", found[1]))

    def _process_substitution(self) -> ProcessSubstitution:
        start = self.pos
        self.pos += 2
        body = self.substitution_body()
        return ProcessSubstitution(self.text[start : self.pos], body)


def _without_backslashes(part: Part) -> Part:
    return Literal(part.text.replace("\\", "")) if isinstance(part, Literal) else part


def _ends_with_extglob(parts: Parts) -> bool:
    return bool(parts) and isinstance(parts[-1], Literal) and parts[-1].text[-1] in "?*+@!"


def _merged(parts: Parts) -> Parts:
    merged: list[Part] = []
    for part in parts:
        if merged and isinstance(part, Literal) and isinstance(merged[-1], Literal):
            merged[-1] = Literal(merged[-1].text + part.text)
        else:
            merged.append(part)
    return tuple(merged)
