"""Running a script on many lines at once, if it treats every line alike and carries nothing from one to the next."""

from collections.abc import Callable
from itertools import compress, repeat
from operator import not_
from typing import Any

from pybash.commands.sed.script import Instruction, Replacement, Substitution
from pybash.commands.sed.substitution import expand_columns
from pybash.pattern import Regex, tree, watchdog
from pybash.pattern.lines import (
    WORTHWHILE,
    LineSearch,
    each_matches,
    is_endless_run,
    lines_at,
    lines_between,
    members_in,
)
from pybash.text import decode, encode

Step = Callable[[str], str | None]
"""Edits a block that ends with a newline, or gives None if that has to be done line by line."""

_MOST_GROWTH = 1 << 24


def block_editor(script: list[Instruction], quiet: bool) -> Step | None:
    steps = [_step(item, quiet and item is script[-1]) for item in script]
    if not steps or not all(steps) or not all(map(_keeps_lines, script[:-1])):
        return None

    def edit(block: str) -> str | None:
        edited: Any = block
        for step in filter(None, steps):
            watchdog.check()
            if edited:
                edited = step(edited)
        return edited  # type: ignore[no-any-return]

    return edit


def _keeps_lines(item: Instruction) -> bool:
    """Whether it never puts a newline in the pattern space, which later steps would take for two lines."""
    return item.letter != "s" or not any("\n" in part for part in item.substitution.replacement if type(part) is str)


def _step(item: Instruction, has_to_print: bool) -> Step | None:
    """With -n, the last command has to be the one that prints."""
    if item.first:
        if not item.first.regex or item.last or item.letter != ("p" if has_to_print else "d"):
            return None
        return _Filter(item.first.regex, keeps=has_to_print != item.negated)
    if item.letter == "y" and not (item.negated or has_to_print):
        codes = [*item.table, *item.table.values()]
        if all(code < 128 and code != 10 for code in codes):
            table = bytes.maketrans(bytes(item.table), bytes(item.table.values()))
            return lambda block: decode(encode(block).translate(table))
    if item.letter == "s" and not item.negated:
        command = item.substitution
        if command.regex and command.occurrence == 1 and command.actions == "p" * has_to_print:
            return _Substitution(command.regex, command)
    return None


class _Searching:
    def __init__(self, regex: Regex) -> None:
        self.regex = regex
        self._search: LineSearch | None = None

    def select(self, block: str, keeps: bool) -> str:
        """The lines that match, or unless `keeps` the others."""
        if len(block) >= WORTHWHILE:
            self._search = self._search or LineSearch(self.regex, block)
            if (ends := self._search.ends(block)) is not None:
                return "\n".join([*lines_at(block, ends), ""]) if keeps else lines_between(block, ends)
        lines = block[:-1].split("\n")
        flags = each_matches(self.regex, lines, not block.isascii())
        return "\n".join([*compress(lines, flags if keeps else map(not_, flags)), ""])


class _Filter(_Searching):
    def __init__(self, regex: Regex, keeps: bool) -> None:
        super().__init__(regex)
        self.keeps = keeps

    def __call__(self, block: str) -> str | None:
        return self.select(block, self.keeps)


class _Substitution(_Searching):
    def __init__(self, regex: Regex, command: Substitution) -> None:
        super().__init__(regex)
        self.parts: Replacement = command.replacement
        self._cutter = LineSearch(regex, "")
        self.prints = bool(command.actions)
        self.text = "".join(part for part in self.parts if type(part) is str)
        self.is_constant = all(type(part) is str for part in self.parts)
        first, *_ = items = tree.flatten(regex.root)
        self.every = command.every and first is not tree.START and regex.root is not tree.END
        self.trimmed = first if len(items) == 2 and items[1] is tree.END and not self.parts else None

    def __call__(self, text: str) -> str | None:
        regex, block = self.regex, self.select(text, True) if self.prints else text
        if not block or len(block) * (len(self.text) + len(self.parts)) > _MOST_GROWTH:
            return None if block else block
        if self.is_constant:
            if regex.literal and self.every and "\n" not in regex.literal:
                return block.replace(regex.literal, self.text)
            if regex.literal and not self.every and len(block) < WORTHWHILE:
                return "\n".join([line.replace(regex.literal, self.text, 1) for line in block.split("\n")])
            if regex.root is tree.END:
                return block.replace("\n", self.text + "\n")
            if regex.root is tree.START:
                return self.text + block[:-1].replace("\n", "\n" + self.text) + "\n"
        if isinstance(run := self.trimmed, tree.Repeat) and (is_endless_run(run, 0) or is_endless_run(run, 1)):
            return "\n".join(map(str.rstrip, block.split("\n"), repeat(members_in(run.body, block))))
        cut = self._cutter.cut(block, self.every, 0 in self.parts)
        if cut is None:
            return None
        before, groups, after = cut
        if self.is_constant and after is None:
            return self.text.join(before)
        count = len(before) - 1
        watchdog.check(16 * count * len(self.parts))
        columns = [before[:-1], *expand_columns(self.parts, groups, count), *([after] if after else [])]
        pieces = [""] * (count * len(columns))
        for place, column in enumerate(columns):
            pieces[place :: len(columns)] = column
        return "".join(pieces) + before[-1]
