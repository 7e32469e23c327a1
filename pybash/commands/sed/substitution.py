"""The `s` command in full. The compiler writes out its commonest forms instead."""

from collections.abc import Callable
from itertools import islice

from pybash.commands import CommandError
from pybash.commands.sed.script import CaseChange, Instruction, Replacement, Substitution
from pybash.pattern import Match, Regex, watchdog

_CASES: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}


def _change_case(text: str, letter: str) -> str:
    """One character at a time where Python would change the length, as of ß."""
    changed = _CASES[letter](text)
    if len(changed) == len(text):
        return changed
    return "".join(new if len(new := _CASES[letter](char)) == 1 else char for char in text)


def expand(replacement: Replacement, found: Match) -> str:
    pieces, case, next_case = [], "E", ""
    if len(found.string) * len(replacement) > 1 << 20:
        watchdog.check(len(found[0]) * len(replacement))
    for part in replacement:
        if isinstance(part, CaseChange):
            case, next_case = (case, part.letter.upper()) if part.letter in "ul" else (part.letter, next_case)
        elif text := part if isinstance(part, str) else found[part]:
            text = _change_case(text, case)
            pieces.append(_change_case(text[0], next_case) + text[1:] if next_case else text)
            next_case = ""
    return "".join(pieces)


def block_editor(script: list[Instruction]) -> Callable[[str], str | None] | None:
    """For a script of nothing but `s/regex/text/g`, a function that edits many lines at once, or gives None."""
    steps: list[tuple[Regex, str]] = []
    for item in script:
        if item.letter != "s" or item.first or item.negated:
            return None
        regex, parts, every, occurrence, actions = item.substitution
        text = "".join(part for part in parts if isinstance(part, str))
        if not (regex and every) or occurrence > 1 or actions or parts not in ((), (text,)) or "\n" in text:
            return None
        steps.append((regex, text))

    def edit(block: str) -> str | None:
        for regex, text in steps:
            watchdog.check()
            if len(block) * len(text) > 1 << 24:
                return None
            if regex.literal and "\n" not in regex.literal:
                block = block.replace(regex.literal, text)
            elif pattern := len(block) > 4096 and regex.for_lines(block):
                block = pattern.sub(text.replace("\\", r"\\"), block)
            else:
                return None
        return block

    return edit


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
