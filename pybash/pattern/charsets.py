"""Sets of characters: ranges, POSIX classes as glibc's C.UTF-8 has them, and Unicode properties."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from unicodedata import category, combining, name

from pybash.pattern.tree import ASCII, INVALID, NEWLINE, WIDE, WIDE_FOLDED, Assertion, Chars, mask_of

Range = tuple[str, str]

_BLANKS = " \t\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u205f\u3000"
_SPACES = _BLANKS + "\n\v\f\r\u2028\u2029"
_MARKS = ("Mn", "Mc", "Me", "Pc")  # with connectors, such as the underscore


def _is_vowel_mark(char: str) -> bool:
    """Unicode counts these as letters, unlike accents, viramas and tones. This is close to its list."""
    is_tone = "\u0e47" <= char <= "\u0e4e" or "\u0ec8" <= char <= "\u0ecc"
    is_vowel = combining(char) == 0 or 10 <= combining(char) < 200 or "\u0610" <= char <= "\u065f"
    return is_vowel and not is_tone and "\u05b0" <= char < "\ufe00" and category(char) in ("Mn", "Mc")


def _is_alpha(char: str) -> bool:
    return char.isalpha() or (char > "\x7f" and (category(char) in ("Nd", "Nl", "Mc") or _is_vowel_mark(char)))


def _is_print(char: str) -> bool:
    return category(char) not in ("Cc", "Cs", "Cn", "Zl", "Zp")


POSIX_CLASSES: dict[str, Callable[[str], bool]] = {
    "alnum": lambda char: _is_alpha(char) or "0" <= char <= "9",
    "alpha": _is_alpha,
    "blank": _BLANKS.__contains__,
    "cntrl": lambda char: category(char) in ("Cc", "Zl", "Zp"),
    "digit": "0123456789".__contains__,
    "graph": lambda char: _is_print(char) and char not in _SPACES,
    "lower": str.islower,
    "print": _is_print,
    "punct": lambda char: _is_print(char) and not (char in _SPACES or _is_alpha(char) or "0" <= char <= "9"),
    "space": _SPACES.__contains__,
    "upper": str.isupper,
    "xdigit": "0123456789abcdefABCDEF".__contains__,
}
CLASSES = POSIX_CLASSES | {
    "ascii": str.isascii,
    "word": lambda char: char.isalnum() or char == "_" or _is_vowel_mark(char),
    "marked word": lambda char: char.isalnum() or category(char) in _MARKS,
    "decimal": str.isdecimal,
    "whitespace": lambda char: char in _SPACES or char in "\x85\xa0\u2007\u202f",
    "horizontal": lambda char: char in _BLANKS or char in "\xa0\u2007\u202f",
    "vertical": "\n\v\f\r\x85\u2028\u2029".__contains__,
    "any": lambda char: True,
}
_SHORTCUTS = {"decimal": r"\d", "any": "\x80-\U0010ffff"}
_ONLY_ASCII = ("digit", "xdigit", "ascii")
_CATEGORIES = "l lu ll lt lm lo m mn mc me n nd nl no p pc pd ps pe pi pf po s sm sc sk so z zs zl zp c cc cf co cn"
_SCRIPTS = "arabic armenian bengali cyrillic devanagari georgian greek hangul hebrew hiragana katakana latin tamil thai"
_ALIASES = {"letter": "l", "alphabetic": "alpha", "uppercase": "upper", "lowercase": "lower", "number": "n"}
_ALIASES |= {"uppercaseletter": "lu", "lowercaseletter": "ll", "punctuation": "p", "symbol": "s", "mark": "m"}


def property_name(text: str) -> str | None:
    r"""The class that `\p{text}` stands for."""
    key = re.sub(r"[ _-]|^(?:script|sc|gc)=", "", text.lower())
    key = _ALIASES.get(key, key)
    return key if key in CLASSES or key in f"{_CATEGORIES} {_SCRIPTS} han".split() else None


def _predicate(key: str) -> Callable[[str], bool]:
    """A class's name may start with `!` for its complement, and then with `ascii-` for its ASCII part."""
    if key.startswith("!"):
        inside = _predicate(key[1:])
        return lambda char: not inside(char)
    if key.startswith("ascii-"):
        whole = _predicate(key[6:])
        return lambda char: char < "\x80" and whole(char)
    if key in CLASSES:
        return CLASSES[key]
    if len(key) <= 2:
        return lambda char: category(char).lower().startswith(key)
    # unicodedata has no scripts, but a letter's name starts with its own.
    prefix = ("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH") if key == "han" else key.upper() + " "
    return lambda char: name(char, "").startswith(prefix)


def _runs(flags: bytes, offset: int = 0) -> str:
    """The inside of an `re` set that has the characters whose flag is 1."""
    runs = [(chr(run.start() + offset), chr(run.end() - 1 + offset)) for run in re.finditer(b"\1+", flags)]
    return "".join(map(_range, runs))


def _range(ends: Range) -> str:
    return re.escape(ends[0]) if ends[0] == ends[1] else f"{re.escape(ends[0])}-{re.escape(ends[1])}"


@cache
def _ascii_mask(key: str) -> int:
    inside = _predicate(key)
    return sum(1 << code for code in range(128) if inside(chr(code)))


@cache
def _wide_members(key: str) -> str:
    """Scanning the planes that have letters takes tens of milliseconds, so ASCII text never asks for it."""
    if key in _SHORTCUTS:
        return _SHORTCUTS[key]
    inside = _predicate(key)
    if key in ("word", "marked word"):  # `re` would try each range of marks in the higher planes in turn, on every miss
        return r"\w" + _runs(bytes(category(char) in _MARKS and inside(char) for char in map(chr, range(0x10000))))
    limit = 128 if _is_ascii(key) else 0x3001 if key in ("blank", "space", "whitespace", "cntrl") else 0x32400
    members = _runs(bytes(map(inside, map(chr, range(128, limit)))), 128)
    return members + ("\U00032400-\U0010ffff" if key[0] == "!" else "")


def _is_ascii(key: str) -> bool:
    return key in _ONLY_ASCII or key.startswith("ascii-")


def _members(mask: int) -> str:
    return _runs(format(mask & ASCII, "b")[::-1].encode().replace(b"1", b"\1"))


@lru_cache(maxsize=256)
def mask_source(mask: int) -> str:
    """An `re` set that has at least the characters of `mask`."""
    if mask & (WIDE | INVALID):
        return f"[^{_members(~mask)}]" if ~mask & ASCII else "."
    return f"[{_members(mask)}]" if mask & ASCII else r"[^\s\S]"


class CharSet(Chars):
    """A negated set matches an invalid byte only if `binary`."""

    def __init__(
        self,
        ranges: Iterable[Range] = (),
        classes: Iterable[str] = (),
        negated: bool = False,
        fold: bool = False,
        binary: bool = False,
    ) -> None:
        self.ranges, self.classes, self.negated, self.binary = list(ranges), list(classes), negated, binary
        low = high = 0
        for start, end in self.ranges:
            if start < "\x80":
                low |= (2 << min(ord(end), 127)) - (1 << ord(start))
            if end >= "\x80":
                high |= mask_of(end) if start == end else WIDE | INVALID
        for key in self.classes:
            low |= _ascii_mask(key)
            high |= 0 if _is_ascii(key) else WIDE | INVALID * (key[0] == "!" or key == "any")
        if fold:
            letters = (low >> ord("A") | low >> ord("a")) & ((1 << 26) - 1)
            low |= letters << ord("A") | letters << ord("a")
        self.low, self.fold = low, fold and bool(high)
        self.has_all_wide = negated and not high
        mask = ASCII & ~low | WIDE | INVALID * binary if negated else low | high | WIDE_FOLDED * self.fold
        self.first = self.last = self.alphabet = mask
        self.ascii = ASCII & ~low if negated else low

    def source(self, wide: bool, lines: bool) -> str:
        newline = NEWLINE * lines
        if not wide:
            return mask_source(self.ascii & ~newline | WIDE * self.negated)
        members = _members(self.low | newline if self.negated else self.low & ~newline)
        members += "".join(_range((max(start, "\x80"), end)) for start, end in self.ranges if end >= "\x80")
        members += "".join(_wide_members(key) for key in self.classes if not _is_ascii(key))
        if self.negated and not self.binary:
            members += "\udc80-\udcff"
        if not members:
            return self.source(False, lines)
        source = f"[{'^' * self.negated}{members}]"
        return f"(?i:{source})" if self.fold else source


_BOUNDARIES = {
    "b": (r"\b", "(?:(?<=w)(?!w)|(?<!w)(?=w))"),
    "B": (r"(?!\b)", "(?!(?<=w)(?!w)|(?<!w)(?=w))"),  # before Python 3.14, \B fails in an empty string
    "<": (r"\b(?=\w)", "(?<!w)(?=w)"),
    ">": (r"\b(?<=\w)", "(?<=w)(?!w)"),
    "none before": (r"(?<!\w)", "(?<!w)"),
    "none after": (r"(?!\w)", "(?!w)"),
}


class Boundary(Assertion):
    r"""One of the `_BOUNDARIES`, for a class of word characters, which differs from `re`'s `\w` outside ASCII."""

    def __init__(self, kind: str, key: str) -> None:
        narrow, self._wide = _BOUNDARIES[kind]
        super().__init__(narrow)
        self._key = key

    def wide_source(self) -> str:
        if _is_ascii(self._key):
            return f"(?a:{self.source})"
        return self._wide.replace("w", f"[{_wide_members(self._key)}]")


ANY_BYTE = CharSet(negated=True, binary=True)
ANY_CHAR = CharSet(negated=True)
NOT_NEWLINE = CharSet([("\n", "\n")], negated=True)
