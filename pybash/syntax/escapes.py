"""Backslash escapes, in the dialects of $'...', echo -e and printf."""

import re
from typing import Literal

from pybash.text import decode, encode

Dialect = Literal["ansi", "echo", "format", "argument"]
"""`ansi` is $'...', `format` is printf's first operand, and `argument` is what printf's %b takes."""

_SIMPLE = dict(zip(b"abeEfnrtv\\'\"?", b"\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_COMMON = rb"\\([abeEfnrtv\\]|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|%b)"
_ESCAPES: dict[Dialect, bytes] = {
    "ansi": _COMMON % rb"""[0-7]{1,3}|['"?]|c\\\\|c[\s\S]""",
    "echo": _COMMON % rb"0[0-7]{0,3}|c",
    "format": _COMMON % rb"""[0-7]{1,3}|['"?]""",
    "argument": _COMMON % rb"0?[0-7]{1,3}|c",
}


def _code_point(number: int) -> bytes:
    """UTF-8 in its original form, which bash still writes for numbers that Unicode does not have."""
    if number < 0x110000:
        return chr(number).encode("utf-8", "surrogatepass")
    if number >> 31:
        return b""
    tail = 3 if number < 1 << 21 else 4 if number < 1 << 26 else 5
    lead = 0xFF80 >> tail & 0xFF | number >> 6 * tail
    return bytes([lead, *(0x80 | number >> 6 * place & 0x3F for place in reversed(range(tail)))])


def _value(escape: bytes) -> bytes:
    kind, rest = escape[:1], escape[1:]
    if kind in b"uU":
        return _code_point(int(rest, 16))
    if kind == b"c":
        return bytes([0x7F if rest == b"?" else rest[0] & 0x1F])
    return bytes([int(rest, 16) if kind == b"x" else int(escape, 8) & 0xFF if kind.isdigit() else _SIMPLE[kind[0]]])


def unescape(text: str, dialect: Dialect) -> tuple[str, bool]:
    r"""The text with its escapes replaced, and whether `\c` cut it short."""
    if "\\" not in text:
        return text, False
    pieces = re.split(_ESCAPES[dialect], encode(text))
    for place in range(1, len(pieces), 2):
        if pieces[place] == b"c":
            return decode(b"".join(pieces[:place])), True
        pieces[place] = _value(pieces[place])
    return decode(b"".join(pieces)), False
