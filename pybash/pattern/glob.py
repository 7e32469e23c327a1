"""The shell's patterns. The commonest shapes are a `str` method or two; the rest go to the regex engine.

A backslash quotes the next character. Wildcards match slashes, leading dots and newlines: callers split paths.
"""

import re

from pybash.lazy import script_cache

_SPECIAL = re.compile(r"[\\*?\[\]()|!+@^-]")
_PLAIN = r"((?:[^\\*?\[(]|\\.)*+)"
_SIMPLE = re.compile(rf"{_PLAIN}(\**+){_PLAIN}(\**+)", re.DOTALL)
_QUOTED = re.compile(r"\\(.)", re.DOTALL)


class Glob:
    """`literal` is the text, if the pattern has no wildcard."""

    literal: str | None = None

    def matches(self, text: str) -> bool:
        raise NotImplementedError

    def prefix(self, text: str, longest: bool) -> int | None:
        """The length of the longest or shortest prefix that matches."""
        raise NotImplementedError

    def suffix(self, text: str, longest: bool) -> int | None:
        """The start of the longest or shortest suffix that matches."""
        raise NotImplementedError

    def search(self, text: str, start: int = 0) -> tuple[int, int] | None:
        """The span of the leftmost-longest match from `start` on."""
        raise NotImplementedError


class _Literal(Glob):
    literal: str

    def __init__(self, literal: str) -> None:
        self.literal = literal

    def matches(self, text: str) -> bool:
        return text == self.literal

    def prefix(self, text: str, longest: bool) -> int | None:
        return len(self.literal) if text.startswith(self.literal) else None

    def suffix(self, text: str, longest: bool) -> int | None:
        return len(text) - len(self.literal) if text.endswith(self.literal) else None

    def search(self, text: str, start: int = 0) -> tuple[int, int] | None:
        at = text.find(self.literal, start)
        return None if at < 0 else (at, at + len(self.literal))


class _OneStar(Glob):
    """`head*tail`, where either may be empty."""

    def __init__(self, head: str, tail: str) -> None:
        self.head = head
        self.tail = tail

    def matches(self, text: str) -> bool:
        return text.startswith(self.head) and text.endswith(self.tail, len(self.head))

    def prefix(self, text: str, longest: bool) -> int | None:
        head, tail = self.head, self.tail
        at = text.rfind(tail, len(head)) if longest else text.find(tail, len(head))
        return at + len(tail) if at >= 0 and text.startswith(head) else None

    def suffix(self, text: str, longest: bool) -> int | None:
        end = len(text) - len(self.tail)
        at = text.find(self.head, 0, end) if longest else text.rfind(self.head, 0, end)
        return at if at >= 0 and text.endswith(self.tail) else None

    def search(self, text: str, start: int = 0) -> tuple[int, int] | None:
        at = text.find(self.head, start)
        end = text.rfind(self.tail, at + len(self.head))
        return None if at < 0 or end < 0 else (at, end + len(self.tail))


class _Containing(Glob):
    """`*middle*`."""

    def __init__(self, middle: str) -> None:
        self.middle = middle

    def matches(self, text: str) -> bool:
        return self.middle in text

    def prefix(self, text: str, longest: bool) -> int | None:
        at = text.find(self.middle)
        return None if at < 0 else len(text) if longest else at + len(self.middle)

    def suffix(self, text: str, longest: bool) -> int | None:
        at = text.rfind(self.middle)
        return None if at < 0 else 0 if longest else at

    def search(self, text: str, start: int = 0) -> tuple[int, int] | None:
        return None if text.find(self.middle, start) < 0 else (start, len(text))


@script_cache(maxsize=1024)
def compile_glob(pattern: str, extglob: bool = False, ignore_case: bool = False) -> Glob:
    if not ignore_case and (simple := _SIMPLE.fullmatch(pattern)):
        head, star, tail, last_star = simple.groups()
        if "\\" in pattern:
            head, tail = _QUOTED.sub(r"\1", head), _QUOTED.sub(r"\1", tail)
        if not star:
            return _Literal(head)
        if not last_star:
            return _OneStar(head, tail)
        if not head:
            return _Containing(tail)
    from pybash.pattern.wildcards import Wildcards

    return Wildcards(pattern, extglob, ignore_case)


def escape_glob(text: str) -> str:
    """A pattern that matches only `text`, also inside brackets."""
    return _SPECIAL.sub(r"\\\g<0>", text) if _SPECIAL.search(text) else text


def has_wildcard(pattern: str, extglob: bool = False) -> bool:
    if "*" in pattern or "?" in pattern or ("[" in pattern and "]" in pattern) or (extglob and "(" in pattern):
        return compile_glob(pattern, extglob).literal is None
    return False
