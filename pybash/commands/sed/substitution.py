"""The `s` command in full. The compiler writes out its commonest forms instead."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from pybash.commands import CommandError
from pybash.commands.sed.script import CaseChange, Replacement, Substitution
from pybash.pattern import Match, Regex, watchdog

_CASES: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}


def _change_case(text: str, letter: str) -> str:
    """One character at a time where Python would change the length, as of ß."""
    changed = _CASES[letter](text)
    if len(changed) == len(text):
        return changed
    return "".join(new if len(new := _CASES[letter](char)) == 1 else char for char in text)


def expand(replacement: Replacement, found: Match) -> str:
    if len(found.string) * len(replacement) > 1 << 20:
        watchdog.check(len(found[0]) * len(replacement))
    return _expand(replacement, found)


def _expand(replacement: Replacement, found: Match | dict[int, Any]) -> str:
    pieces, case, next_case = [], "E", ""
    for part in replacement:
        if isinstance(part, CaseChange):
            case, next_case = (case, part.letter.upper()) if part.letter in "ul" else (part.letter, next_case)
        elif text := part if isinstance(part, str) else found[part]:
            text = _change_case(text, case)
            pieces.append(_change_case(text[0], next_case) + text[1:] if next_case else text)
            next_case = ""
    return "".join(pieces)


def expand_columns(replacement: Replacement, groups: list[list[Any]], count: int) -> list[list[str]]:
    """The replacements of `count` matches, each in parts, from the texts of their groups."""
    numbers = sorted({part for part in replacement if isinstance(part, int)})
    if numbers and any(isinstance(part, CaseChange) for part in replacement):
        rows = list(zip(*[groups[number] for number in numbers], strict=True))
        known = {row: _expand(replacement, dict(zip(numbers, row, strict=True))) for row in set(rows)}
        return [list(map(known.__getitem__, rows))]
    return [
        [text or "" for text in groups[part]] if isinstance(part, int) else [str(part)] * count
        for part in (replacement if numbers else [_expand(replacement, {})])
    ]


def last_regex(regex: Regex | None) -> Regex:
    if regex is None:
        raise CommandError("-e expression #1, char 0: no previous regular expression")
    return regex


def substitute(command: Substitution, regex: Regex, text: str) -> tuple[str, int]:
    """The new text, and how many matches were replaced."""
    replacement = tuple(part for part in command.replacement if not isinstance(part, int) or part <= regex.groups)
    first = min(command.occurrence - 1, len(text) + 1)
    pieces: list[str] = []
    end = size = 0
    for found in islice(regex.separate_matches(text), first, None if command.every else first + 1):
        pieces += text[end : found.start()], expand(replacement, found)
        end = found.end()
        size += 64 + len(pieces[-1])
        if size > 1 << 20 and not len(pieces) % 128:
            watchdog.check(size)
    return "".join([*pieces, text[end:]]), len(pieces) // 2
