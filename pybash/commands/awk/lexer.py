"""The tokens of awk. Only the parser knows whether a slash starts a pattern, so it asks for that itself."""

import re
from typing import NoReturn

from pybash.commands import CommandError
from pybash.text import decode, encode

_TOKEN = re.compile(
    r"""(?:[ \t\r]|\\\r?\n|\#.*)*+(?:
    (?P<number>0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*)
    |(?P<string>"(?:[^"\\\n]|\\[\s\S])*+")
    |(?P<symbol>\*\*=?|[-+*/%^<>!=]=|&&|\|[|&]|\+\+|--|>>|!~|[\s\S]|\Z))""",
    re.VERBOSE,
)
_PATTERN = re.compile(r"((?:\\[\s\S]|\[\^?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]\n])*+\]|[^/\\\n])*+)/")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|[\s\S])")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)) | {"\n": ""}

# The least and most arguments of each built-in function.
ARITIES = {
    name: (int(counts[0]), 1 << 30 if counts[1] == "n" else int(counts[1]))
    for counts, names in {
        "00": "rand systime",
        "01": "fflush length srand",
        "03": "strftime",
        "11": "compl cos exp int isarray log sin sqrt strtonum system tolower toupper typeof",
        "12": "close mktime",
        "13": "asort asorti",
        "1n": "sprintf",
        "22": "atan2 index lshift rshift",
        "23": "gsub match sub substr",
        "24": "patsplit split",
        "2n": "and or xor",
        "34": "gensub",
    }.items()
    for name in names.split()
}
_WORDS = """BEGIN BEGINFILE END ENDFILE break case continue default delete do else exit for func function getline if in
next nextfile print printf return switch while"""
KEYWORDS = frozenset(_WORDS.split())


def _escaped(escape: re.Match[str]) -> str:
    text = escape[1]
    if text[0] in "01234567" or len(text) > 1:
        return decode(bytes([int(text[1:], 16) if text[0] == "x" else int(text, 8) & 0xFF]))
    return _CONTROLS.get(text, text)


def unescape(text: str) -> str:
    return decode(encode(_ESCAPE.sub(_escaped, text))) if "\\" in text else text


class Lexer:
    """`kind` is "number", "name", "builtin", "string", "" at the end, or else the keyword or symbol itself."""

    def __init__(self, source: str, origin: str) -> None:
        self.source, self.origin = source, origin
        self.kind = self.text = ""
        self.start = self.end = 0
        self._line, self._counted = 1, 0
        self.advance()

    def advance(self) -> str:
        """Move on, and give the text of the token that was passed."""
        passed = self.text
        token = _TOKEN.match(self.source, self.end)
        assert token and token.lastgroup
        kind = token.lastgroup
        self.text = text = token[kind]
        self.start, self.end = token.span(kind)
        self.kind = text if kind == "symbol" or text in KEYWORDS else "builtin" if text in ARITIES else kind
        return passed

    def pattern(self) -> str:
        """The current token starts with a slash: read it again as a pattern."""
        found = _PATTERN.match(self.source, self.start + 1)
        if not found:
            self.start += 1
            self.fail("unterminated regexp")
        self.end = found.end()
        self.advance()
        return found[1].replace("\\\n", "")

    @property
    def place(self) -> str:
        self._line += self.source.count("\n", self._counted, self.start)
        self._counted = max(self._counted, self.start)
        return f"{self.origin}:{self._line}"

    def fail(self, message: str = "") -> NoReturn:
        """Report a syntax error, with a mark under the token."""
        usual = {'"': "unterminated string", "\n": "unexpected newline or end of string"}
        message = message or usual.get(self.kind or "\n", "syntax error")
        start = self.source.rfind("\n", 0, self.start) + 1
        line = self.source[start:].partition("\n")[0]
        raise CommandError(f"{self.place}: {line}\nawk: {self.place}: {' ' * (self.start - start)}^ {message}", 1)

    def reject(self, message: str) -> NoReturn:
        raise CommandError(f"{self.place}: error: {message}", 1)
