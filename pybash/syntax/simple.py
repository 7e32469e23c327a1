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
)
from pybash.syntax.quoting import single_quote
from pybash.syntax.scanner import NAME, WORD_END, ParseError
from pybash.syntax.words import WordParser

DECLARATIONS = frozenset(["alias", "declare", "export", "local", "readonly", "typeset"])
_ASSIGNMENT = regex(rf"{NAME}(?=\[|\+?=)")
_REDIRECT = regex(rf"(?:([0-9]{{1,9}})|\{{({NAME}(?:\[[^]\s]+\])?)\}})?(<<[<-]?|<[&>]|>[>|&]|[<>](?!\())|(&>>?)")
_BARE_WORD = regex(rf"""[^ \t\n;&|()<>\\$`'"]++{WORD_END}""")
_TAKE_ASSIGNMENTS = DECLARATIONS | {"eval", "let"}
# Most words are plain text, or one quoted string with at most a variable in it, and take only one match.
_ENDS = r"(?![^ \t\n;&|)])"
_COMMAND_NAME = regex(rf"""[ \t]*+(([^ \t\n;&|()<>\\$`'"#=[]++)){_ENDS}""")
_ORDINARY = regex(
    rf"""[ \t]*+((?!#)([^ \t\n;&|()<>\\$`'"]++)|'([^']*+)'|"([^"\\$`]++)"|"\$({NAME}|[1-9])"|\$({NAME})){_ENDS}"""
)
_QUOTING = regex(r"""\\(.)|\$?'([^']*)'|\$?"((?:[^"\\]|\\.)*)\"""", re.DOTALL)


def _ordinary_word(found: re.Match[str]) -> Word:
    text = found[1]
    part: Part
    if text[0] == '"':
        part = DoubleQuoted((Literal(found[4]) if found[4] else Parameter(text[1:-1], found[5]),))
    else:
        part = Quoted(found[3]) if text[0] == "'" else Parameter(text, found[6]) if text[0] == "$" else Literal(text)
    return Word(text, (part,), found.start(1))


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
        while True:
            if (
                (
                    shortcut := _COMMAND_NAME
                    if not words
                    else _ORDINARY
                    if words[0].text not in _TAKE_ASSIGNMENTS
                    else None
                )
                and self.pos <= self.checkpoint
                and not self.aliases
                and (found := shortcut.match(self.text, self.pos))
            ):
                words.append(_ordinary_word(found))
                self.pos = found.end()
                continue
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
        leading = [*assignments, *words][: 1 if assignments else 2]  # bash has read this far when it notes the line
        line = self.line(leading[-1].start + len(leading[-1].text) if leading else start)
        if self.extra_arguments and words and not self.in_substitution and not self.text.startswith("(", self.pos):
            words += [Word(single_quote(text), (Quoted(text),)) for text in self.extra_arguments]
            self.extra_arguments = ()
        return Simple(tuple(assignments), tuple(words), tuple(redirects), line, start)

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
        self.pos = min(self.pos + 1, len(self.text))
        if self.documents:
            for document in self.documents:
                self._read_document(document)
            self.documents = ()

    def skip_newlines(self) -> str:
        while (token := self.peek()) == "\n":
            self.newline()
        return token

    def _read_document(self, document: HereDocument) -> None:
        text, first_line, lines = self.text, self.line() - 1, []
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
