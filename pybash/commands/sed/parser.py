"""Reading a sed script, with GNU's messages."""

import re
from typing import NoReturn

from pybash.commands import CommandError
from pybash.commands.sed.script import Address, CaseChange, Instruction, Piece, Replacement, Substitution
from pybash.limits import LimitExceeded
from pybash.pattern import PatternError, Regex, compile_regex
from pybash.pattern.regex import Syntax
from pybash.text import decode, encode

_ESCAPE = re.compile(r"\\(d[0-9]{1,3}|o[0-7]{1,3}|x[0-9a-fA-F]{1,2}|c\\\\|c[^\\]|.)", re.DOTALL)
_CONTROLS = dict(zip("afnrtv\n", "\a\f\n\r\t\v\n", strict=True))
_BASES = {"d": 10, "o": 8, "x": 16}
_SEPARATORS = re.compile(r"[\s;]*", re.ASCII)
_BLANKS = re.compile(r"[ \t]*")
_DIGITS = re.compile(r"[0-9]*")
_LABEL = re.compile(r"[^\s;}#]*", re.ASCII)
_REST_OF_LINE = re.compile(r"[^\n]*")
_TEXT = re.compile(r"(?:[^\\\n]|\\.)*+", re.DOTALL)
_BRACKET = re.compile(r"\[\^?+\]?+(?:\[([:.=])[^\n]*?\1\]|[^\]\n])*+\]")


def _special(escape: str) -> str | None:
    """The character that a backslash and `escape` stand for everywhere, if any."""
    if len(escape) == 1:
        return _CONTROLS.get(escape)
    code = (ord(escape[1].upper()[0]) ^ 0x40 if escape[0] == "c" else int(escape[1:], _BASES[escape[0]])) & 0xFF
    return decode(bytes([code]))


def _unescape(text: str, keep: str = "") -> str:
    """Other escapes lose their backslash, unless `keep` is one. Escaped bytes that spell a character become it."""
    if "\\" not in text:
        return text
    return decode(encode(_ESCAPE.sub(lambda escape: _special(escape[1]) or keep + escape[1], text)))


def _replacement(text: str) -> Replacement:
    parts: list[str | int | CaseChange] = []
    for index, piece in enumerate(_ESCAPE.split(text)):
        if index % 2 == 0:
            parts += [part for literal in piece.split("&") for part in (0, literal)][1:]
        elif piece in "0123456789":
            parts.append(int(piece))
        else:
            parts.append(CaseChange(piece) if piece in "ULEul" else _special(piece) or piece)
    merged: list[str | int | CaseChange] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] = decode(encode(merged[-1] + part))
        elif part != "":
            merged.append(part)
    return tuple(merged)


class Parser:
    def __init__(self, pieces: tuple[Piece, ...], extended: bool, sandbox: bool, nesting: int) -> None:
        self.pieces = pieces
        self.source = "\n".join(piece.text for piece in pieces)
        self.extended, self.sandbox, self.nesting = extended, sandbox, nesting
        self.at = 0
        self.written: list[str] = []  # files to create before any input is read

    def fail(self, message: str, at_start: bool = False) -> NoReturn:
        at, expressions = self.at, 0
        for text, path in self.pieces:
            expressions += path is None
            if at <= len(text) + 1:
                at = min(at, len(text))
                place = f"-e expression #{expressions}, char {0 if at_start else len(encode(text[:at]))}"
                line = text.count("\n", 0, max(at - 1, 0)) + 1
                raise CommandError(f"{place if path is None else f'file {path} line {line}'}: {message}")
            at -= len(text) + 1
        raise CommandError(message)

    def read(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.source, self.at)
        assert found
        self.at = found.end()
        return found[0]

    def peek(self) -> str:
        """The next character that is not blank."""
        self.read(_BLANKS)
        return self.source[self.at : self.at + 1]

    def next(self) -> str:
        char = self.source[self.at : self.at + 1]
        self.at += len(char)
        return char

    def take(self, char: str) -> bool:
        return self.peek() == char and bool(self.next())

    def number(self) -> int:
        self.peek()
        return int(self.read(_DIGITS)[:19] or 0)

    def parse(self) -> list[Instruction]:
        blocks: list[list[Instruction]] = [[]]
        opened: list[int] = []
        self.read(_SEPARATORS)
        while self.peek():
            instruction = self._instruction(bool(opened))
            if instruction.letter == "}":
                del blocks[-1], opened[-1]
            elif instruction.letter not in "#v":
                blocks[-1].append(instruction)
            if instruction.letter == "{":
                instruction.body = []
                blocks.append(instruction.body)
                opened.append(self.at)
                if len(opened) > self.nesting:
                    raise LimitExceeded("nesting")
            self.read(_SEPARATORS)
        if opened:
            self.at = opened[-1]
            self.fail("unmatched `{'", at_start=True)
        return blocks[0]

    def _instruction(self, in_block: bool) -> Instruction:
        instruction = Instruction()
        self._addresses(instruction)
        instruction.negated = self.take("!")
        self.peek()
        letter = instruction.letter = self.next()
        if not letter:
            self.fail("missing command")
        if letter == "!":
            self.fail("multiple `!'s")
        if letter == "}" and not in_block:
            self.fail("unexpected `}'")
        if instruction.first and letter in "#:}":
            self.fail(
                {"#": "comments don't accept", ":": ": doesn't want", "}": "`}' doesn't want"}[letter]
                + " any addresses"
            )
        if letter == "#":
            self.read(_REST_OF_LINE)
        elif letter in ":btTv":
            self.peek()
            instruction.text = self.read(_LABEL)
            if letter == ":" and not instruction.text:
                self.fail('":" lacks a label')
            if letter == "v" and instruction.text > "4.9":
                self.fail("expected newer version of sed")
        elif letter in "aice":
            instruction.text = self._text(letter)
        elif letter in "rRwW":
            instruction.text = self._file_name(letter in "wW")
        elif letter == "s":
            self._substitution(instruction)
        elif letter in "qQl=dDFgGhHnNpPzxy}":
            if letter in "qQ" and instruction.last:
                self.fail("command only uses one address")
            if letter in "qQl" and self.peek().isdigit():
                instruction.number = self.number()
            if letter == "y":
                instruction.table = self._translation()
            if self.peek() not in ("}", "#") and self.next() not in ("", "\n", ";"):
                self.fail("extra characters after command")
        elif letter != "{":
            self.fail(f"unknown command: `{letter}'")
        return instruction

    def _addresses(self, instruction: Instruction) -> None:
        first = instruction.first = self._address()
        if first is None:
            return
        if first.kind in ("ahead", "multiple"):
            self.fail("invalid usage of +N or ~N as first address")
        if self.take(","):
            instruction.last = self._address()
            if instruction.last is None:
                self.next()
                self.fail("unexpected `,'")
        if first == Address("line", 0) and (
            instruction.last.kind != "regex" if instruction.last else self.peek() != "r"
        ):
            self.next()
            self.fail("invalid usage of line address 0")

    def _address(self) -> Address | None:
        char = self.peek()
        if "0" <= char <= "9":
            number = self.number()
            step = self.number() if self.take("~") else 0
            return Address("step" if step else "line", number, step)
        if not char or char not in "/\\$+~":
            return None
        self.at += 1
        if char in "+~":
            return Address("ahead" if char == "+" else "multiple", self.number())
        if char == "$":
            return Address("last")
        source = self._delimited(char if char == "/" else self.next(), True, "unterminated address regex")
        flags = ""
        while self.peek() in ("I", "M"):
            flags += self.next()
        return Address("regex", regex=self._regex(source, flags.lower()))

    def _delimited(self, delimiter: str, is_regex: bool, unterminated: str) -> str:
        if not delimiter.isascii():
            self.fail("delimiter character is not a single-byte character")
        text = []
        while (char := self.next()) != delimiter or not char:
            if char in ("", "\n"):
                self.at -= len(char)
                self.fail(unterminated)
            if char == "\\":
                char = self.next()
                char = char if char == delimiter and (is_regex or char != "&") else "\\" + char
            elif char == "[" and is_regex:
                if not _BRACKET.match(self.source, self.at - 1):
                    self.read(_REST_OF_LINE)
                    self.fail(unterminated)
                self.at -= 1
                char = self.read(_BRACKET)
            text.append(char)
        return "".join(text)

    def _regex(self, source: str, flags: str) -> Regex | None:
        if not source:
            if "i" in flags or "m" in flags:
                self.fail("cannot specify modifiers on empty regexp")
            return None
        if re.search(r"(?<![\[\\])\[:[a-z]+:\](?![^\[]*\])", source):
            raise CommandError("character class syntax is [[:space:]], not [:space:]", 4)
        syntax: Syntax = "sed" if self.extended else "bre"
        try:
            return compile_regex(_unescape(source, "\\"), syntax, ignore_case="i" in flags, multiline="m" in flags)
        except PatternError as error:
            self.fail(str(error))

    def _text(self, letter: str) -> str:
        """With its final newline. It is empty after a lone backslash at the end of the script."""
        if letter == "e":
            self._forbid_in_sandbox()
        if not self.peek() and letter != "e":
            self.fail("expected \\ after `a', `c' or `i'")
        lead = ""
        if self.take("\\"):
            lead = self.next()
            if not lead:
                return ""
        text = _unescape(lead.strip("\n") + self.read(_TEXT))
        self.take("\\")
        return text if letter == "e" else text + "\n"

    def _forbid_in_sandbox(self) -> None:
        if self.sandbox:
            self.fail("e/r/w commands disabled in sandbox mode")

    def _file_name(self, writes: bool) -> str:
        self._forbid_in_sandbox()
        self.peek()
        name = self.read(_REST_OF_LINE)
        if not name:
            self.fail("missing filename in r/R/w/W commands")
        self.written += [name] * writes
        return name

    def _substitution(self, instruction: Instruction) -> None:
        delimiter = self.next()
        source = self._delimited(delimiter, True, "unterminated `s' command")
        replacement = _replacement(self._delimited(delimiter, False, "unterminated `s' command"))
        flags, occurrence = "", 0
        while "w" not in flags and self.peek() not in ("}", "#") and (char := self.next()) not in ("", "\n", ";"):
            if "0" <= char <= "9":
                if occurrence:
                    self.fail("multiple number options to `s' command")
                self.at -= 1
                if not (occurrence := self.number()):
                    self.fail("number option to `s' command may not be zero")
            elif char not in "gpiImMew" and not self.source.startswith("\r\n", self.at - 1):
                self.fail("unknown option to `s'")
            elif char in "gp" and char in flags.rpartition("e" if char == "p" else " ")[2]:
                self.fail(f"multiple `{char}' options to `s' command")
            flags += char.lower()
        if "e" in flags:
            self._forbid_in_sandbox()
        if "w" in flags:
            instruction.text = self._file_name(True)
        regex = self._regex(source, flags)
        highest = max((part for part in replacement if isinstance(part, int)), default=0)
        if regex and highest > regex.groups:
            self.fail(f"invalid reference \\{highest} on `s' command's RHS")
        actions = "".join(flag for flag in flags if flag in "pew")
        instruction.substitution = Substitution(regex, replacement, "g" in flags, occurrence or 1, actions)

    def _translation(self) -> dict[int, int]:
        delimiter = self.next()
        old, new = (_unescape(self._delimited(delimiter, False, "unterminated `y' command")) for _ in range(2))
        if len(old) != len(new):
            self.fail("strings for `y' command are different lengths")
        return str.maketrans(old, new)
