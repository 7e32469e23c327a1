"""The syntax that PCRE, Oniguruma and ripgrep share, with most of what each adds."""

import re

from pybash.pattern import tree
from pybash.pattern.charsets import ANY_CHAR, CLASSES, NOT_NEWLINE, Boundary, CharSet, Range, property_name
from pybash.pattern.parser import Parser
from pybash.pattern.tree import EMPTY, ENDLESS, Atomic, Choice, Group, Look, Node, PatternError, Repeat, Text

_ANCHORS = {"A": tree.START, "z": tree.END, "Z": tree.END_OR_LAST_NEWLINE}
_CLASSES = {"d": "decimal", "w": "word", "s": "whitespace", "h": "horizontal", "v": "vertical"}
_CONTROLS = dict(zip("abefnrt", "\a\b\x1b\f\n\r\t", strict=True))
_LOOKS = {"=": (False, False), "!": (False, True), "<=": (True, False), "<!": (True, True)}
_QUANTIFIER = re.compile(r"[*+?]|\{([0-9]+)(,?)([0-9]*)\}")
_IGNORED = re.compile(r"(?:\s|#.*)*")
_FLAGS = re.compile(r"([imsxuU]*)(?:-([imsxuU]*))?([:)])")
_NAME = re.compile(r"P?<(\w+)>|'(\w+)'")
_REFERENCE = re.compile(r"k<(\w+)>|k'(\w+)'|[kg]\{(-?\w+)\}|g(-?[0-9]+)|([1-9][0-9]?)(?![0-9])")
_CODE = re.compile(r"[xu]\{([0-9a-fA-F]{1,6})\}|x([0-9a-fA-F]{0,2})|u([0-9a-fA-F]{4})|o\{([0-7]{1,7})\}|([0-7]{1,3})")
_PROPERTY = re.compile(r"([pP])(?:\{(\^?)([^}]*)\}|([A-Za-z]))")
_POSIX_CLASS = re.compile(r"\[:(\^?)([a-z]+):\]")
_UNCLOSED = "missing closing parenthesis"
_NO_GROUP = "reference to non-existent subpattern"


class PerlParser(Parser):
    r"""With `ascii_classes`, as in `grep -P`, that is all that `\w`, `\d`, `\s`, `\b` and POSIX's classes know."""

    is_posix = False
    ungreedy = False

    def __init__(self, fold: bool, multiline: bool, dot_all: bool, extended: bool, ascii_classes: bool) -> None:
        super().__init__(fold, multiline)
        self.dot_all = dot_all
        self.extended = extended
        self.ascii_classes = ascii_classes

    def parse(self, source: str) -> Node:
        flags = self._flags
        node = super().parse(source)
        if self.at < len(source):
            raise PatternError("unmatched closing parenthesis")
        self._flags = flags
        return node

    @property
    def _flags(self) -> dict[str, bool]:
        return {"i": self.fold, "m": self.multiline, "s": self.dot_all, "x": self.extended, "U": self.ungreedy}

    @_flags.setter
    def _flags(self, flags: dict[str, bool]) -> None:
        self.fold, self.multiline, self.dot_all, self.extended, self.ungreedy = (flags[key] for key in "imsxU")

    def _read(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.source, self.at):
            self.at = found.end()
        return found

    def _more(self) -> bool:
        if self.extended:
            self._read(_IGNORED)
        return self.at < len(self.source) and self.source[self.at] not in "|)"

    def branch(self) -> Node:
        done: list[Node] = []
        items: list[Node | str] = []
        while self._more():
            fold = self.fold
            if self.take("\\Q"):
                quoted = self.source[self.at :].partition("\\E")[0]
                self.at = min(self.at + len(quoted) + 2, len(self.source))
                items.append(quoted[:-1])
                item: Node | str = quoted[-1:]
            else:
                item = self._atom()
            if fold != self.fold:
                done.append(tree.concat(items, fold))
                items = []
            while self._more() and (quantifier := self._read(_QUANTIFIER)):
                item = self._repeat(self.node(item), quantifier)
            items.append(item)
        return tree.concat([*done, *items], self.fold)

    def _repeat(self, body: Node, quantifier: re.Match[str]) -> Node:
        first, comma, second = quantifier.groups()
        if first is None:
            low, high = int(quantifier[0] == "+"), 1 if quantifier[0] == "?" else ENDLESS
        else:
            low = int(first[:9])
            high = int(second[:9]) if second else ENDLESS if comma else low
        if low > 65535 or 65535 < high < ENDLESS:
            raise PatternError("number too big in {} quantifier")
        if low > high:
            raise PatternError("numbers out of order in {} quantifier")
        if isinstance(body, Repeat) and isinstance(body.body, Repeat | Atomic):
            raise PatternError("quantifier does not follow a repeatable item")
        if self.take("+"):
            return Repeat(Atomic(Repeat(body, low, high)), 1, 1)
        return Repeat(body, low, high, self.take("?") != self.ungreedy)

    def _atom(self) -> Node | str:
        if _QUANTIFIER.match(self.source, self.at):
            raise PatternError("quantifier does not follow a repeatable item")
        char = self.next_char("")
        if char == "(":
            return self._parenthesis()
        if char == "[":
            return self._bracket()
        if char == ".":
            return ANY_CHAR if self.dot_all else NOT_NEWLINE
        if char == "^":
            return tree.LINE_START if self.multiline else tree.START
        if char == "$":
            return tree.LINE_END if self.multiline else tree.END_OR_LAST_NEWLINE
        return self._escaped() if char == "\\" else char

    def _parenthesis(self) -> Node:
        outer = self._flags
        if not self.take("?"):
            node: Node = self.group(")", _UNCLOSED)
        elif name := self._read(_NAME):
            self.names[name[1] or name[2]] = self.count + 1 - len(self.marks)
            node = self.group(")", _UNCLOSED)
        elif flags := self._read(_FLAGS):
            self._flags = outer | dict.fromkeys(flags[1], True) | dict.fromkeys(flags[2] or "", False)
            if flags[3] == ")":
                return EMPTY
            node = self.nested(")", _UNCLOSED)
            if isinstance(node, Repeat):  # so that it may be repeated again
                node = Choice([node])
        elif look := next((kind for opener, kind in _LOOKS.items() if self.take(opener)), None):
            node = Look(self.nested(")", _UNCLOSED), *look)
        elif self.take(">"):
            node = Atomic(self.nested(")", _UNCLOSED))
        elif self.source.startswith(("#", "P="), self.at):
            inside, closer, _ = self.source[self.at :].partition(")")
            if not closer:
                raise PatternError(_UNCLOSED)
            self.at += len(inside) + 1
            node = EMPTY if inside[0] == "#" else self._reference(inside[2:])
        else:
            raise PatternError("unrecognized character after (? (recursion and conditions are not supported)")
        self._flags = outer
        return node

    def _reference(self, name: str) -> Node:
        visible = [number for number in range(1, self.count + 1) if number not in self.marks]
        if re.fullmatch("-?[0-9]{1,5}", name):
            index = len(visible) + int(name) if name[0] == "-" else self.base + int(name) - 1
        else:
            index = self.names.get(name, 0) - 1
        return self.reference(visible[index] if 0 <= index < len(visible) else 0, _NO_GROUP)

    def _escaped(self) -> Node | str:
        char = self.source[self.at : self.at + 1]
        if reference := _REFERENCE.match(self.source, self.at):
            name = reference[reference.lastindex or 0]
            if char in "kg" or int(name) <= max(9, self.count):
                self.at = reference.end()
                return self._reference(name)
        if key := self._class():
            return CharSet(classes=[key.lstrip("!")], negated=key[0] == "!")
        if not char or char not in "AzZbBKNRE":
            return self._character()
        self.at += 1
        if char in "bB":
            return Boundary(char, "ascii-word" if self.ascii_classes else "marked word")
        if char == "K":
            self.count += 1
            self.marks.append(self.count)
            return Group(EMPTY, self.count)
        if char == "R":
            return Atomic(Choice([Text("\r\n"), CharSet(classes=["vertical"])]))
        return NOT_NEWLINE if char == "N" else _ANCHORS.get(char, EMPTY)

    def _class(self) -> str | None:
        """The name of the class after a backslash, if it is one."""
        char = self.source[self.at : self.at + 1]
        if char.lower() in _CLASSES:
            self.at += 1
            kind = "ascii-" * (char in "dDwWsS") if self.ascii_classes else "marked " * (char in "wW")
            return "!" * char.isupper() + kind + _CLASSES[char.lower()]
        if found := self._read(_PROPERTY):
            key = property_name(found[3] or found[4] or "")
            if key is None:
                raise PatternError("unknown property after \\P or \\p")
            return "!" * ((found[1] == "P") != bool(found[2])) + key
        return None

    def _character(self) -> str:
        """The one character that an escape stands for."""
        if code := self._read(_CODE):
            group = code.lastindex or 0
            number = int(code[group] or "0", 16 if group < 4 else 8)
            if number > 0x10FFFF or 0xD800 <= number < 0xE000:
                raise PatternError("character code point value in \\x{} or \\o{} is too large")
            return chr(number)
        char = self.next_char("\\ at end of pattern")
        if char == "c":
            return chr(ord(self.next_char("\\c at end of pattern").upper()[0]) ^ 0x40)
        if char.isascii() and char.isalpha() and char not in _CONTROLS:
            raise PatternError("unrecognized character follows \\")
        return _CONTROLS.get(char, char)

    def _bracket(self) -> Node:
        negated = self.take("^")
        start = self.at
        ranges: list[Range] = []
        classes: list[str] = []
        while self.at == start or not self.take("]"):
            is_class, low = self._member()
            if is_class:
                classes.append(low)
            elif not self.source.startswith("-]", self.at) and self.take("-"):
                is_class, high = self._member()
                if is_class:
                    raise PatternError("invalid range in character class")
                if high < low:
                    raise PatternError("range out of order in character class")
                ranges.append((low, high))
            else:
                ranges.append((low, low))
        return CharSet(ranges, classes, negated, self.fold)

    def _member(self) -> tuple[bool, str]:
        """Whether it is a class, and the class's name or the character."""
        if posix := self._read(_POSIX_CLASS):
            if posix[2] not in CLASSES:
                raise PatternError("unknown POSIX class name")
            return True, "!" * len(posix[1]) + "ascii-" * self.ascii_classes + posix[2]
        char = self.next_char("missing terminating ] for character class")
        if char != "\\":
            return False, char
        key = self._class()
        return (True, key) if key else (False, self._character())
