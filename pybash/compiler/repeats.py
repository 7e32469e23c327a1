"""Keeping the plans of text that one `exec` runs repeatedly, such as a script file, `sh -c` under xargs, or a trap."""

from pybash.compiler.plan import Plan
from pybash.syntax.parser import Parser

ROOM = 1 << 16  # characters: no budget covers what is kept, and a tree is some hundred times its text


class Repeats:
    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._lines: dict[tuple[str, int, int, bool], tuple[Plan, int]] = {}
        self._room = ROOM

    def has_seen(self, text: str) -> bool:
        """Whether it is worth using `next_line`. Most text runs once, and keeping that would only slow it down."""
        if hash(text) in self._seen:
            return len(text) < ROOM
        if len(self._seen) > 1000:
            self._seen.clear()
        self._seen.add(hash(text))
        return False

    def next_line(self, parser: Parser, line: int) -> Plan | None:
        """`Parser.next_line`, ready to run. `line` is the number at which the text starts."""
        text, start = parser.text, parser.pos
        key = text, line, start, parser.extglob
        if known := self._lines.get(key):
            plan, parser.pos = known
            return plan
        if (body := parser.next_line()) is None:
            return None
        plan = Plan(body)
        if not parser.warnings and parser.text is text:
            self._room -= parser.pos - start + 16 + len(text) // 128  # the key keeps the whole text
            if self._room < 0:
                self._lines, self._room = {}, ROOM
            self._lines[key] = plan, parser.pos
        return plan
