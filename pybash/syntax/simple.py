"""Parsing simple commands: assignments, words, redirections, here-documents and aliases."""

import re
from collections.abc import Sequence

from pybash.lazy import regex
from pybash.syntax.nodes import (
    Assignment,
    DoubleQuoted,
    HereDocument,
    Literal,
    Parameter,
    Part,
    Parts,
    Quoted,
    Redirect,
    Simple,
    Word,
    new_node,
)
from pybash.syntax.quoting import single_quote
from pybash.syntax.scanner import NAME, WORD_END, ParseError
from pybash.syntax.words import WordParser

DECLARATIONS = frozenset(["alias", "declare", "export", "local", "readonly", "typeset"])
_ASSIGNMENT = regex(rf"{NAME}(?=\[|\+?=)")
_REDIRECT = regex(rf"(?:([0-9]{{1,9}})|\{{({NAME}(?:\[[^]\s]+\])?)\}})?(<<[<-]?|<[&>]|>[>|&]|[<>](?!\())|(&>>?)")
_BARE_WORD = regex(rf"""[^ \t\n;&|()<>\\$`'"]++{WORD_END}""")
_TAKE_ASSIGNMENTS = DECLARATIONS | {"eval", "let"}
# Most words are plain text, or one quoted string with at most plain variables in it, and take only one match.
_VARIABLE = rf"\$(?:{NAME}|[1-9]|\{{{NAME}\}})"
_WORD_OR_END = regex(
    r"""[ \t]*+(?:(?:((?!#)[^ \t\n;&|()<>\\$`'"]++)|('[^']*+')|"""
    rf"""("(?:[^"\\$`]++|{_VARIABLE}){{1,99}}+")|({_VARIABLE}))"""
    r"(?![^ \t\n;&|)])|(\n|\Z|\)|(?:;|\|\|?|&&)(?![;&|\\])))"
)
_PLAIN, _SINGLE_QUOTED, _DOUBLE_QUOTED, _LONE_VARIABLE, _END = range(1, 6)
_VARIABLES = regex(f"({_VARIABLE})")
_EMPTY_LINES = regex(r"(?:[ \t]*+(?:#[^\n]*+)?\n){0,999}+")
_QUOTING = regex(r"""\\(.)|\$?'([^']*)'|\$?"((?:[^"\\]|\\.)*)\"""", re.DOTALL)


def _variable(text: str) -> Part:
    return new_node(Parameter, (text, text.strip("${}"), None, "", "", (), None))


def _double_quoted(text: str) -> Part:
    if "$" not in text:
        parts: list[Part] = [new_node(Literal, (text,))]
    else:
        parts = [
            _variable(run) if run[0] == "$" else new_node(Literal, (run,)) for run in _VARIABLES.split(text) if run
        ]
    return new_node(DoubleQuoted, (tuple(parts),))


class ArrayError(ParseError):
    """A misplaced token in an array's value. Bash drops only the rest of that line."""


class SimpleParser(WordParser):
    documents: tuple[HereDocument, ...] = ()  # those that wait for the end of the line
    warnings: tuple[tuple[int, str], ...] = ()
    in_substitution = False
    extra_arguments: Sequence[str] = ()  # added, unparsed, to the first command that has a name
    _expanding: tuple[tuple[str, int], ...] = ()  # aliases, and how far from the script's end their text stops
    _alias_chain: tuple[int, ...] = ()  # the same distances, for those after which the next word may be an alias too

    def simple(self) -> Simple:
        start = self.pos
        assignments: list[Assignment] = []
        words: list[Word | Assignment] = []
        redirects: list[Redirect] = []
        while self.aliases or not self._ordinary_words(words):
            if self.peek() in ("", "\n", ";", "|", "&&", "||", ")"):
                break
            if redirect := self.redirect():
                redirects.append(redirect)
            elif self.aliases and self.expand_alias(command_position=not words):
                continue
            elif not words and (assignment := self.assignment()):
                assignments.append(assignment)
            elif word := self._argument(words[0].text if words else ""):
                words.append(word)
            else:
                break
        read = assignments[0] if assignments else words[len(words) > 1] if words else None  # when bash notes the line
        line = self.line(start if read is None else read.start + len(read.text))
        if self.extra_arguments and words and not self.in_substitution and not self.text.startswith("(", self.pos):
            words += [Word(single_quote(text), (Quoted(text),)) for text in self.extra_arguments]
            self.extra_arguments = ()
        return new_node(Simple, (tuple(assignments), tuple(words), tuple(redirects), line, start))

    def _ordinary_words(self, words: list[Word | Assignment]) -> bool:
        """Add the words that need no more than a regex, and say whether the command ends after them."""
        part: Part
        script, pos, match = self.text, self.pos, _WORD_OR_END.match
        while pos <= self.checkpoint and (found := match(script, pos)):
            kind: int = found.lastindex  # type: ignore[assignment]
            text = found[kind]
            if kind == _END:
                self.pos = self._peeked = found.start(kind)
                self._token = text
                return True
            if kind == _PLAIN:
                if ("=" in text or "[" in text[1:]) and (not words or words[0].text in _TAKE_ASSIGNMENTS):
                    break
                part = new_node(Literal, (text,))
            elif kind == _SINGLE_QUOTED:
                part = new_node(Quoted, (text[1:-1],))
            else:
                part = _double_quoted(text[1:-1]) if kind == _DOUBLE_QUOTED else _variable(text)
            start, pos = found.span(kind)
            words.append(new_node(Word, (text, (part,), start)))
        self.pos = pos
        return False

    def _argument(self, command: str) -> Word | Assignment | None:
        start = self.pos
        if command in _TAKE_ASSIGNMENTS:
            assignment = self.assignment(blanks_in_subscript=False)
            if assignment and command in DECLARATIONS:
                return assignment
            if assignment and assignment.elements is not None:
                return Word(assignment.text, self._as_word(assignment.text), start)
            self.pos = start
        return self.word()

    def _as_word(self, text: str) -> Parts:
        return (Quoted(""), *type(self)(text).parts(""))

    def assignment(self, blanks_in_subscript: bool = True, element: bool = False) -> Assignment | None:
        """`name=value` if that comes next, or in an array's `element` `[subscript]=value`."""
        start, name, subscript = self.pos, "", None
        if not element:
            found = _ASSIGNMENT.match(self.text, start)
            if found is None:
                return None
            name, self.pos = found[0], found.end()
        if self.text.startswith("[", self.pos) and (blanks_in_subscript or self._word_has_subscript()):
            subscript = self.subscript()
        append = self.text.startswith("+=", self.pos)
        if not (name or subscript is not None) or not (append or self.text.startswith("=", self.pos)):
            self.pos = start
            return None
        self.pos += 1 + append
        elements = self.elements() if name and self.text.startswith("(", self.pos) else None
        value_start = self.pos
        value = self.word_parts()
        if elements is not None and value:  # `a=(1)x` is a string after all
            value = self._as_word(self.text[self.text.index("=(", start) + 1 : value_start]) + value
            elements = None
        return Assignment(self.text[start : self.pos], name, subscript, append, value, elements, start)

    def _word_has_subscript(self) -> bool:
        start, word = self.pos, self.word()
        self.pos = start
        return word is not None and word.text.count("]") >= word.text.count("[")

    def elements(self) -> tuple[Word | Assignment, ...]:
        """An array's value, from its opening parenthesis."""
        start = self.pos
        self.pos += 1
        elements: list[Word | Assignment] = []
        layout, self.layout = self.layout, None  # its comments are part of the word
        while token := self.skip_newlines():
            if self.accept(")"):
                self.layout = layout
                return tuple(elements)
            element = (token[0] == "[" and self.assignment(element=True)) or self.word()
            if not element:
                raise ArrayError(self.line(), *self.unexpected().messages)
            elements.append(element)
        raise self.unclosed(")", start)

    def redirect(self) -> Redirect | None:
        found = _REDIRECT.match(self.text, self.pos)
        if found is None:
            return None
        number, variable, operator = found[1], found[2], found[3] or found[4]
        self.pos = found.end()
        self.peek()
        target = self.word()
        if target is None:
            raise self.unexpected("newline")
        document = None
        if operator in ("<<", "<<-"):
            delimiter, quotes = _QUOTING.subn(lambda quoted: quoted[quoted.lastindex or 0], target.text)
            document = HereDocument(delimiter, quotes > 0, operator == "<<-")
            self.documents += (document,)
        return Redirect(int(number) if number else variable, operator, target, document)

    def newline(self) -> None:
        """Pass the line's end, and the here-documents that follow it."""
        self.pos += self.pos < len(self.text)
        if self.documents:
            for document in self.documents:
                self._read_document(document)
            self.documents = ()

    def skip_newlines(self) -> str:
        while (token := self.peek()) == "\n":
            if self.documents or self.layout is not None:
                self.newline()
            else:
                self.pos = _EMPTY_LINES.match(self.text, self.pos).end()  # type: ignore[union-attr]
        return token

    def _read_document(self, document: HereDocument) -> None:
        text, first_line, lines = self.text, self.line() - 1, []
        if not document.strip_tabs:  # all lines before the first that could be the last, or be continued
            end = text.find("\n" + document.delimiter, self.pos - 1) + 1
            if end > self.pos and (document.quoted or text.find("\\\n", self.pos, end) < 0):
                lines, self.pos = [text[self.pos : end]], end
        while self.pos < len(text):
            end = text.find("\n", self.pos) % (len(text) + 1)
            line = text[self.pos : end]
            while not document.quoted and (len(line) - len(line.rstrip("\\"))) % 2 and end < len(text):
                following, end = end + 1, text.find("\n", end + 1) % (len(text) + 1)
                line = line[:-1] + text[following:end]
            if document.strip_tabs:
                line = line.lstrip("\t")
            self.pos = min(end + 1, len(text))
            if line == document.delimiter:
                break
            if self.in_substitution and line.startswith(document.delimiter + ")"):
                self.pos = end - len(line) + len(document.delimiter)
                break
            lines.append(line + "\n")
        else:
            problem = f"here-document at line {first_line} delimited by end-of-file (wanted `{document.delimiter}')"
            self.warnings += ((self.line(max(self.pos - 1, 0)), problem),)
        document.text = "".join(lines)

    def expand_alias(self, command_position: bool) -> bool:
        """If an alias comes next and may be expanded here, put its text in its place."""
        left = len(self.text) - self.pos
        chained = any(left <= end for end in self._alias_chain)
        self._alias_chain = tuple(end for end in self._alias_chain if end < left)
        found = _BARE_WORD.match(self.text, self.pos)
        if not (command_position or chained) or found is None or found[0] not in self.aliases:
            return False
        self._expanding = tuple((name, end) for name, end in self._expanding if end < left)
        if any(name == found[0] for name, _ in self._expanding):
            return False
        value, rest = self.aliases[found[0]], self.text[found.end() :]
        self.line()
        self._line -= value.count("\n")
        self.text, self._peeked = self.text[: self.pos] + value + rest, -1
        self._expanding += ((found[0], len(rest)),)
        if value.endswith((" ", "\t")):
            self._alias_chain += (len(rest),)
        if chained:
            self._alias_chain += (len(self.text) - self.pos,)
        return True
