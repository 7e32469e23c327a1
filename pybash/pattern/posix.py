"""POSIX's basic and extended syntaxes, with GNU's extensions and the dialects of egrep and awk."""

import re

from pybash.pattern import tree
from pybash.pattern.charsets import ANY_CHAR, NOT_NEWLINE, POSIX_CLASSES, Boundary, CharSet, Range
from pybash.pattern.parser import MAX_REPEAT, TOO_BIG, Parser
from pybash.pattern.tree import EMPTY, ENDLESS, MAX_NESTING, Assertion, Node, PatternError, Repeat, concat

_ASSERTIONS = {"`": tree.START, "'": tree.END}
_CLASSES = {"w": "word", "s": "space"}
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_INTERVAL = re.compile(r"([0-9]*)(,?)([0-9]*)")
_ORDINARY = re.compile(r"[^\\.*+?\[{()|^$]+(?![*+?{\\])")  # not one that may be repeated
_AWK_NUMBER = re.compile(r"[0-7]{1,3}|x[0-9a-fA-F]{1,2}")
_OPEN_BRACKET = "Unmatched [, [^, [:, [., or [="
_NOTHING_TO_REPEAT = "Invalid preceding regular expression"


class PosixParser(Parser):
    """`grep` and `egrep` are `bre` and `ere` as grep reads them: some errors are forgiven. `sed` is a strict `ere`.

    GNU grep finds the matches within a selected line by a second engine, which drops an operator that has nothing to
    repeat: that is `egrep -o`.
    """

    def __init__(self, syntax: str, fold: bool, multiline: bool) -> None:
        super().__init__(fold, multiline)
        self.syntax = syntax
        self.basic = syntax in ("bre", "grep")
        self.escape = "\\" * self.basic  # what comes before ( ) { } | + and ? as operators
        self.bar = self.escape + "|"
        self.closer = self.escape + ")"

    def branch(self) -> Node:
        items: list[Node | str] = []
        stacked = 0
        while not self._at_branch_end():
            if run := _ORDINARY.match(self.source, self.at):
                items.append(run[0])
                self.at, stacked = run.end(), 0
                continue
            bare = not items or (isinstance(items[-1], Assertion) and self.syntax != "egrep")
            if bounds := self._repetition(bare, stacked > 0):
                stacked += 1
                if stacked + self.depth > MAX_NESTING:
                    raise PatternError(TOO_BIG)
                if items and bounds != (1, 1):
                    items[-1] = Repeat(self.node(items[-1]), *bounds) if bounds[1] or self.count else EMPTY
            else:
                stacked = 0
                items.append(self._atom(not items))
        return concat(items, self.fold)

    def _at_branch_end(self) -> bool:
        source, at = self.source, self.at
        return at >= len(source) or source.startswith((self.bar, self.closer) if self.depth else self.bar, at)

    def _repetition(self, bare: bool, stacked: bool) -> tuple[int, int] | None:
        """The bounds of the operator at the cursor, if there is one. It is `bare` with nothing to repeat."""
        start, escape = self.at, self.escape
        if self.source[start] not in "*+?{\\":
            return None
        operator = "*" if self.take("*") else next((char for char in "+?{" if self.take(escape + char)), None)
        if operator is None:
            return None
        if self.syntax == "bre" and ((bare and operator == "{") or (stacked and operator in "*{")):
            raise PatternError(_NOTHING_TO_REPEAT)
        if bare and self.syntax in ("ere", "sed"):
            raise PatternError(_NOTHING_TO_REPEAT)
        if bare and self.syntax == "egrep -o":
            return 1, 1
        bounds = None
        if not bare or self.syntax == "egrep":
            bounds = (
                self._interval(bare) if operator == "{" else (int(operator == "+"), 1 if operator == "?" else ENDLESS)
            )
        if bounds is None:
            self.at = start
        return bounds

    def _interval(self, bare: bool) -> tuple[int, int] | None:
        found = _INTERVAL.match(self.source, self.at)
        assert found
        self.at, (first, comma, second) = found.end(), found.groups()
        if not self.take(self.escape + "}"):
            if self.syntax in ("egrep", "egrep -o", "awk") and not self.source.startswith(",", self.at):
                return None
            closed = self.escape + "}" in self.source[self.at :] or "," in self.source[self.at :]
            raise PatternError("Invalid content of \\{\\}" if closed else "Unmatched \\{")
        low = int(first[:9] or 0)
        high = int(second[:9]) if second else ENDLESS if comma else low
        if not found[0] or low > high:
            if bare:
                return None
            raise PatternError("Invalid content of \\{\\}")
        if low > MAX_REPEAT or MAX_REPEAT < high < ENDLESS:
            raise PatternError(TOO_BIG)
        return low, high

    def _atom(self, is_first: bool) -> Node | str:
        char = self.source[self.at]
        if self.take(self.escape + "("):
            return self.group(self.closer, "Unmatched ( or \\(")
        if (self.basic or self.syntax == "sed") and self.take(self.closer):
            raise PatternError("Unmatched ) or \\)")
        self.at += 1
        if char == ".":
            return NOT_NEWLINE if self.multiline else ANY_CHAR
        if char == "[":
            return self._bracket()
        if char == "^" and (is_first or not self.basic):
            return tree.LINE_START if self.multiline else tree.START
        if char == "$" and (not self.basic or self._at_branch_end()):
            return tree.LINE_END if self.multiline else tree.END
        return self._escaped() if char == "\\" else char

    def _escaped(self) -> Node | str:
        if self.syntax == "awk" and (value := self._awk_escape()):
            return value
        char = self.next_char("Trailing backslash")
        if char == ("y" if self.syntax == "awk" else "b"):
            return Boundary("b", "word")
        if char in "<>B":
            return Boundary(char, "word")
        if char in "wWsS":
            return CharSet(classes=[_CLASSES[char.lower()]], negated=char.isupper())
        if char in "123456789" and self.syntax != "awk":
            return self.reference(self.base + int(char), "Invalid back reference")
        return _ASSERTIONS.get(char, char)

    def _awk_escape(self) -> str | None:
        if number := _AWK_NUMBER.match(self.source, self.at):
            self.at = number.end()
            code = int(number[0][1:], 16) if number[0][0] == "x" else int(number[0], 8) & 0xFF
            return chr(code if code < 0x80 else 0xDC00 + code)
        control = _CONTROLS.get(self.source[self.at : self.at + 1])
        self.at += control is not None
        return control

    def _bracket(self) -> Node:
        negated = self.take("^")
        start = self.at
        if start == len(self.source):
            raise PatternError("Invalid regular expression")
        ranges: list[Range] = [("\n", "\n")] if negated and self.multiline else []
        classes: list[str] = []
        while self.at == start or not self.take("]"):
            kind, low = self._member()
            is_range = self.source.startswith("-", self.at) and not self.source.startswith("-]", self.at)
            high = low
            if is_range:
                self.at += 1
                end_kind, high = self._member()
                again = self.source.startswith("-", self.at) and not self.source.startswith("-]", self.at)
                if {kind, end_kind} & {":", "="} or low > high or again:
                    raise PatternError("Invalid range end")
            if kind == ":":
                classes.append("alpha" if self.fold and low in ("upper", "lower") else low)
            else:
                ranges.append((low, high))
        if self.syntax in ("grep", "egrep") and re.fullmatch(
            r":[^-\[]*[^-\[:][^-\[]*:\]", self.source[start : self.at][:64]
        ):
            raise PatternError("character class syntax is [[:space:]], not [:space:]")
        return CharSet(ranges, classes, negated, self.fold)

    def _member(self) -> tuple[str, str]:
        """One of `:`, `=`, `.` or nothing, and the class's name or the character."""
        char = self.next_char(_OPEN_BRACKET)
        if char == "\\" and self.syntax == "awk":
            return "", self._awk_escape() or self.next_char(_OPEN_BRACKET)
        if char != "[" or not self.source.startswith((":", "=", "."), self.at):
            return "", char
        kind = self.source[self.at]
        end = self.source.find(kind + "]", self.at + 1)
        if end < 0:
            raise PatternError(_OPEN_BRACKET)
        name, self.at = self.source[self.at + 1 : end], end + 2
        if kind == ":" and name not in POSIX_CLASSES:
            raise PatternError("Invalid character class name")
        if kind != ":" and len(name) != 1:
            raise PatternError("Invalid collation character")
        return kind, name
