"""Text that one `exec` runs again and again, such as a script file, `sh -c` under xargs or a trap, is parsed once."""

from pybash.compiler.plan import Plan
from pybash.syntax.parser import Parser

ROOM = 1 << 16  # characters: no budget covers what is kept, and a tree is some hundred times its text


class KnownLines:
    def __init__(self) -> None:
        self._lines: dict[tuple[str, int, int, bool], tuple[Plan, int]] = {}
        self._room = ROOM

    def next_line(self, parser: Parser, line: int) -> Plan | None:
        """`Parser.next_line`, ready to run. `line` is the number at which the text starts."""
        text, start = parser.text, parser.pos
        key, is_plain = (text, line, start, parser.extglob), not parser.aliases and not parser.extra_arguments
        if is_plain and (known := self._lines.get(key)):
            plan, parser.pos = known
            return plan
        if (body := parser.next_line()) is None:
            return None
        plan = Plan(body)
        if is_plain and not parser.warnings and parser.text is text and len(text) < ROOM:
            self._room -= parser.pos - start + 16 + len(text) // 128  # the key keeps the whole text
            if self._room < 0:
                self._lines, self._room = {}, ROOM
            self._lines[key] = plan, parser.pos
        return plan
