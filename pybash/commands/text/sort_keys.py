"""sort's keys: where each lies in a line, and what it is compared as. They are worked out for many lines at once."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from pybash.commands.shared.versions import version_keys
from pybash.lazy import script_cache

_MONTHS = {name: number for number, name in enumerate(b"JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(), 1)}
_UNITS = {bytes([unit]): power for power, unit in enumerate(b"KMGTPEZY", 1)} | {b"k": 1}
_NOT_PRINTABLE = bytes([*range(32), *range(127, 256)])
_NOT_DICTIONARY = bytes(byte for byte in range(256) if not bytes([byte]).isalnum() and byte not in b" \t\n")
_REAL = rb"(?i)\s*([-+]?(?:(0x(?:[0-9a-f]+\.?|\.[0-9a-f])[0-9a-f]*(?:p[-+]?\d{1,3})?)|%b|inf|(nan)))" % (
    rb"(?:\d+\.?|\.\d)\d*(?:e[-+]?\d{1,8})?"
)
_FAR = 1 << 30  # past the end of any line, and still a count that `re` takes


class TooPreciseError(Exception):
    """A number has more digits than a float holds."""


class Key(NamedTuple):
    """Fields and characters count from 1. A `last_field` of 0 is the line's end, and a `last_char` of 0 the field's.

    `letters` are those of the ordering options, with `e` for a `b` on the key's end.
    """

    letters: str = ""
    field: int = 1
    char: int = 1
    last_field: int = 0
    last_char: int = 0


@script_cache(maxsize=64)
def parse_key(text: str) -> Key:
    rest = text

    def invalid(why: str) -> ValueError:
        return ValueError(f"{why}: invalid field specification ‘{text}’")

    def take_number(where: str) -> int:
        nonlocal rest
        digits = rest[: len(rest) - len(rest.lstrip("0123456789"))]
        if not digits:
            raise ValueError(f"invalid number {where}: invalid count at start of ‘{rest}’")
        rest = rest[len(digits) :]
        return min(int(digits.lstrip("0")[:11] or 0), _FAR)

    def take_position(where: str, char: int) -> tuple[int, int, str]:
        nonlocal rest
        if not (field := take_number(where)):
            raise invalid("field number is zero")
        if rest.startswith("."):
            rest = rest[1:]
            char = take_number("after '.'")
        letters, rest = rest, rest.lstrip("bdfgiMhnRrV")
        return field, char, letters.removesuffix(rest)

    field, char, letters = take_position("at field start", 1)
    if not char:
        raise invalid("character offset is zero")
    last_field, last_char, more = 0, 0, ""
    if rest.startswith(","):
        rest = rest[1:]
        last_field, last_char, more = take_position("after ','", 0)
    if rest:
        raise invalid("stray character in field spec")
    return Key(letters + more.replace("b", "e"), field, char, last_field, last_char)


@script_cache(maxsize=64)
def with_letters(key: Key, default: str) -> Key:
    """A key without ordering options of its own takes the command's."""
    key = key if key.letters else key._replace(letters=default)
    letters = set(key.letters)
    if len(letters & set("nghM")) + bool(letters & set("VRdi")) > 1:
        raise ValueError(f"options '-{''.join(each for each in 'dfghiMnRV' if each in letters)}' are incompatible")
    return key


def _blanks(end: bytes) -> bytes:
    return rb" \t" if end == b"\n" else rb" \t\n"


@script_cache(maxsize=64)
def _locator(key: Key, separator: bytes | None, end: bytes) -> re.Pattern[bytes]:
    """Matches each line. Its group is the key, or else its two groups are the line up to the key's start and end."""
    blanks, char = b"[%b]*" % _blanks(end), b"[^%b]" % end
    if separator:
        field, gap = b"[^%b%b]*" % (re.escape(separator), end), re.escape(separator) + b"?"
    else:
        field, gap = b"%b[^%b%b]*" % (blanks, _blanks(end), end), b""

    def skip(count: int) -> bytes:
        return (field + gap) * count if count < 20 else b"(?:%b%b){0,%d}" % (field, gap, count)

    start, rest = skip(key.field - 1), char + b"*" + end
    if key.char == 1 and not key.last_char and "b" not in key.letters and not 0 < key.last_field < key.field:
        inside = skip(key.last_field - key.field) + field if key.last_field else char + b"*"
        return re.compile(b"%b(%b)%b" % (start, inside, rest))
    start += blanks * ("b" in key.letters) + b"%b{0,%d}" % (char, key.char - 1)
    last = blanks * ("e" in key.letters) + b"%b{0,%d}" % (char, key.last_char) if key.last_char else field
    stop = skip(key.last_field - 1) + last if key.last_field else char + b"*"
    return re.compile(b"(?=(%b))(%b)%b" % (start, stop, rest))


def _texts(lines: list[bytes], key: Key, separator: bytes | None, end: bytes) -> list[bytes]:
    if key[1:] == (1, 1, 0, 0) and "b" not in key.letters:
        return lines
    if separator and key[2:] == (1, key.field, 0) and "b" not in key.letters:
        count, index = key.field, key.field - 1
        with suppress(IndexError):
            return [line.split(separator, count)[index] for line in lines]
    if separator is None and end == b"\n" and key[2:] == (1, key.field, 0) and "n" in key.letters:
        count, index = key.field, key.field - 1  # a number does not mind the blanks that `split` drops
        joined = b"".join(lines)
        if not (b"\r" in joined or b"\v" in joined or b"\f" in joined):
            with suppress(IndexError):
                return [line.split(None, count)[index] for line in lines]
    locator = _locator(key, None if separator is None else b"\xff" if separator == end else separator, end)
    found = locator.findall(end.join(lines) + end)
    return found if locator.groups == 1 else [upto[len(before) :] for before, upto in found]


def _numbers(texts: list[bytes], exact: bool) -> list[Any]:
    """Floats tell apart all numbers of up to 15 digits. Longer ones need `exact`."""
    if not exact:
        if max(map(len, texts)) > 15:
            raise TooPreciseError
        return [float(text) if text.strip(b"-.") else 0.0 for text in texts]
    from decimal import Decimal

    return [Decimal(text.decode() if text.strip(b"-.") else 0) for text in texts]


def _general(text: bytes) -> tuple[int, Any]:
    from decimal import Decimal

    match = re.match(_REAL, text)
    if not match or match[3]:
        return bool(match), 0
    if match[2]:
        try:
            return 2, Decimal(float.fromhex(match[1].decode()))
        except OverflowError:
            return 2, Decimal("-inf" if match[1].startswith(b"-") else "inf")
    return 2, Decimal(match[1].decode())


def column(lines: list[bytes], key: Key, separator: bytes | None, end: bytes, salt: bytes, exact: bool) -> list[Any]:
    """The value of `key` in each of one or more lines, to be compared in ascending order."""
    texts, letters = _texts(lines, key, separator, end), key.letters
    if "d" in letters or "i" in letters:
        ignored = _NOT_DICTIONARY if "d" in letters else _NOT_PRINTABLE
        texts = [text.translate(None, ignored) for text in texts]
    if "f" in letters:
        texts = list(map(bytes.upper, texts))
    if "n" in letters or "h" in letters:
        joined = end.join(texts) + end
        if not exact and max(map(len, texts)) <= 15 and not joined.translate(None, b"0123456789-. " + end):
            try:
                values = list(map(float, texts))
                return values if "n" in letters else [(0, value) for value in values]
            except ValueError:
                pass
        pattern = rb"[%b]*(-?[0-9]*\.?[0-9]*)%b[^%b]*%b" % (_blanks(end), b"(\\w?)" * ("h" in letters), end, end)
        found = re.findall(pattern, joined)
        if "n" in letters:
            return _numbers(found, exact)
        pairs = zip(_numbers([number for number, _ in found], exact), found, strict=True)
        return [(_UNITS.get(unit, 0) * ((value > 0) - (value < 0)), value) for value, (_, unit) in pairs]
    if "g" in letters:
        return list(map(_general, texts))
    if "M" in letters:
        return [_MONTHS.get(text.lstrip(b" \t\n")[:3].upper(), 0) for text in texts]
    if "R" in letters:
        from hashlib import md5

        return [md5(salt + text, usedforsecurity=False).digest() for text in texts]
    return version_keys(texts) if "V" in letters else texts
