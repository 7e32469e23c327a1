"""Brace expansion. It works on a word's source text, before any other expansion."""

import re
from collections.abc import Callable

from pybash.lazy import regex
from pybash.syntax.parser import Parser

_SEQUENCE = regex(r"(?:([-+]?[0-9]{1,18})\.\.([-+]?[0-9]{1,18})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.([-+]?[0-9]{1,18}))?")
Check = Callable[[int, int], None]


def may_have_braces(text: str) -> bool:
    return "{" in text and "}" in text and ("," in text or ".." in text)


def expand_braces(text: str, check: Check) -> list[str]:
    """The source texts of the words. `check(count, length)` is called before that many words of that length exist."""
    scanner, tokens = Parser(text), []
    while scanner.pos < len(text):  # each token is an unquoted brace or comma, or the text between two
        start = scanner.pos
        scanner.parts("{,}")
        tokens += [text[start : scanner.pos], text[scanner.pos : scanner.pos + 1]]
        scanner.pos += 1
    tokens = list(filter(None, tokens))
    partners: dict[int, list[int]] = {}  # for each opening brace, where its commas and its closing brace are
    unclosed: list[list[int]] = []
    for place, token in enumerate(tokens):
        if token == "{":
            unclosed.append([place])
        elif token in ",}" and unclosed:
            unclosed[-1].append(place)
            if token == "}":
                opening, *marks = unclosed.pop()
                partners[opening] = marks
    return _expand(tokens, partners, 0, len(tokens), check)


def _expand(tokens: list[str], partners: dict[int, list[int]], start: int, end: int, check: Check) -> list[str]:
    words = [""]
    while start < end:
        marks = partners.get(start, [])
        choices: list[str] | None = None
        if len(marks) > 1:
            choices = []
            for left, right in zip([start, *marks], marks, strict=False):
                choices += _expand(tokens, partners, left + 1, right, check)
                check(len(choices), 0)
        elif marks == [start + 2]:
            choices = _sequence(tokens[start + 1], check)
        start, choices = (start + 1, [tokens[start]]) if choices is None else (marks[-1] + 1, choices)
        check(len(words) * len(choices), len(words[-1]) + len(choices[-1]))
        words = choices if words == [""] else [word + choice for word in words for choice in choices]
    return words


def _sequence(text: str, check: Check) -> list[str] | None:
    found = _SEQUENCE.fullmatch(text)
    if found is None:
        return None
    first, last = (int(found[1]), int(found[2])) if found[1] else (ord(found[3]), ord(found[4]))
    step = abs(int(found[5] or 1)) or 1
    check(abs(last - first) // step + 1, 0)
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    if found[3]:
        return [{"\\": "''", "`": "\\`"}.get(char, char) for char in map(chr, values)]
    if any(re.match(r"-?0[0-9]", end) for end in found.group(1, 2)):
        width = max(len(found[1]), len(found[2]))
        return [f"{value:0{width}}" for value in values]
    return list(map(str, values))
