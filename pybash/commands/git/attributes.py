"""What .gitattributes says of a file: whether it is text, and how its lines end."""

import posixpath
from collections.abc import Awaitable, Callable

from pybash.commands.git.base import parents_of
from pybash.commands.shared.ignores import Rule, parse_rule, verdict

Values = dict[str, str | bool]


def _values(words: list[str]) -> Values:
    found: Values = {}
    for word in words:
        name, _, value = word.partition("=")
        found |= {"text": False, "diff": False} if word == "binary" else {name.lstrip("-!"): value or word[0] != "-"}
    return found


class Attributes:
    def __init__(self, top: str, read: Callable[[str], Awaitable[str]]) -> None:
        self._top, self._read = top, read
        self._rules: dict[str, list[tuple[list[Rule], Values]]] = {}

    async def of(self, path: str) -> Values:
        found: Values = {}
        for directory in ["", *parents_of(path)] if self._top else ():
            if directory not in self._rules:
                text = await self._read(posixpath.join(self._top, directory, ".gitattributes"))
                rows = filter(None, map(str.split, text.splitlines()))
                self._rules[directory] = [(parse_rule(glob, braces=False), _values(words)) for glob, *words in rows]
            for rules, values in self._rules[directory]:
                if verdict(rules, path[len(directory) :].lstrip("/"), posixpath.basename(path), False):
                    found |= values
        return found

    async def text_rule(self, path: str, data: bytes) -> tuple[str | bool, str | bool]:
        """True, False or "auto", which says whether line ends are converted; and the work tree's end of line."""
        values = await self.of(path)
        text = values.get("text", "eol" in values)
        is_binary = text == "auto" and (b"\0" in data or data.count(b"\r") != data.count(b"\r\n"))
        return not is_binary and text, values.get("eol", "lf")
