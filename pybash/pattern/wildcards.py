"""Globs of any shape, parsed as bash does and run by the regex engine."""

from functools import cached_property

from pybash.limits import LimitExceeded
from pybash.pattern import tree
from pybash.pattern.charsets import ANY_BYTE, POSIX_CLASSES, CharSet, Range
from pybash.pattern.glob import Glob
from pybash.pattern.parser import Parser
from pybash.pattern.regex import MAX_SIZE, Regex
from pybash.pattern.tree import ENDLESS, MAX_NESTING, Node, Repeat

_STAR = Repeat(ANY_BYTE, 0, ENDLESS)
_BOUNDS = {"?": (0, 1), "*": (0, ENDLESS), "+": (1, ENDLESS)}
_NAMED = {"space": " ", "hyphen": "-", "period": ".", "underscore": "_", "slash": "/", "tab": "\t", "newline": "\n"}


class _GlobParser(Parser):
    """Nothing is an error: what does not close stands for itself."""

    def __init__(self, extglob: bool, fold: bool) -> None:
        super().__init__(fold, False)
        self.extglob = extglob
        self.unclosed = False

    def items(self) -> list[Node | str]:
        items: list[Node | str] = []
        while self.at < len(self.source) and not (self.depth and self.source[self.at] in "|)"):
            char = self.next_char("")
            if self.extglob and char in "?*+@!" and self.source.startswith("(", self.at):
                items.append(self._extended(char))
            elif char == "*":
                items += [] if items and items[-1] is _STAR else [_STAR]
            elif char == "[":
                items.append(self._bracket())
            elif char == "(" and self.depth:  # bash pairs plain parentheses too, and a bar between them is plain
                items += self._parenthesized()
            elif char == "\\" and self.at < len(self.source):
                items.append(self.next_char(""))
            else:
                items.append(ANY_BYTE if char == "?" else char)
        return items

    def _lists(self) -> list[list[Node | str]] | None:
        """What stands between the bars, up to the closing parenthesis."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitExceeded("nesting")
        lists = [self.items()]
        while self.take("|"):
            lists.append(self.items())
        self.depth -= 1
        return lists if self.take(")") else None

    def _parenthesized(self) -> list[Node | str]:
        return ["(", *[item for items in self._lists() or () for item in ("|", *items)][1:], ")"]

    def _extended(self, operator: str) -> Node | str:
        start = self.at
        self.at += 1
        lists = self._lists()
        if lists is None:
            return operator + self.source[start:]
        body = tree.choice([tree.concat(items, self.fold) for items in lists], reorder=True)
        return (
            body if operator == "@" else tree.Complement(body) if operator == "!" else Repeat(body, *_BOUNDS[operator])
        )

    def _bracket(self) -> Node | str:
        opened = self.at
        negated = self.take("!") or self.take("^")
        start = self.at
        ranges: list[Range] = []
        classes: list[str] = []
        while self.at < len(self.source) and not self.unclosed:
            if self.at > start and self.take("]"):
                return CharSet(ranges, classes, negated, self.fold and not classes, binary=True)
            if (name := self._delimited(":")) is not None:
                classes += [name] if name in (*POSIX_CLASSES, "word", "ascii") else []
                continue
            low = high = self._delimited("=") or self._member()
            if not self.source.startswith("-]", self.at) and self.take("-"):
                high = self._member()
            if len(low) == len(high) == 1 and low <= high:
                ranges.append((low, high))
                ranges += [(low.swapcase()[0], high.swapcase()[0])] * (self.fold and low.isalpha() and low == high)
        self.at, self.unclosed = opened, "]" not in self.source[opened:]
        return "["

    def _delimited(self, mark: str) -> str | None:
        if self.source.startswith("[" + mark, self.at) and (end := self.source.find(mark + "]", self.at + 2)) >= 0:
            name, self.at = self.source[self.at + 2 : end], end + 2
            return name
        return None

    def _member(self) -> str:
        if (name := self._delimited(".")) is not None:
            return _NAMED.get(name, name)
        self.take("\\")
        self.at += 1
        return self.source[self.at - 1 : self.at]


def _reverse(node: Node) -> Node:
    match node:
        case tree.Text():
            return tree.Text(node.text[::-1], node.fold)
        case tree.Concat():
            return tree.Concat([_reverse(item) for item in reversed(node.items)])
        case tree.Choice():
            return tree.Choice([_reverse(option) for option in node.options])
        case tree.Repeat():
            return Repeat(_reverse(node.body), node.low, node.high)
        case tree.Complement():
            return tree.Complement(_reverse(node.body))
    return node


def _regex(*items: Node, longest: bool = True) -> Regex:
    return Regex(tree.concat(items), Parser(False, False), longest)


class _Prefixes:
    def __init__(self, root: Node) -> None:
        self._root = root

    @cached_property
    def _greedy(self) -> Regex:
        return _regex(tree.START, self._root)

    @cached_property
    def _lazy(self) -> Regex | None:
        """With only fixed widths and loops over one character, the laziest match is the shortest."""
        items = list(tree.flatten(self._root))
        for index, item in enumerate(items):
            if isinstance(item, Repeat) and item.is_simple:
                items[index] = Repeat(item.body, item.low, item.high, lazy=True)
            elif item.least != item.most:
                return None
        return _regex(tree.START, *items, longest=False)

    def length(self, text: str, longest: bool) -> int | None:
        if regex := self._greedy if longest else self._lazy:
            found = regex.search(text)
            return found.end() if found else None
        return min((end for end, _ in self._greedy.matcher(not text.isascii()).ends(text, 0)), default=None)


class Wildcards(Glob):
    def __init__(self, pattern: str, extglob: bool, ignore_case: bool) -> None:
        parser = _GlobParser(extglob, ignore_case)
        parser.source = pattern
        items = parser.items()
        self._root = tree.concat(items, ignore_case)
        if self._root.size >= MAX_SIZE - 8:
            raise LimitExceeded("script_size")
        if all(isinstance(item, str) for item in items):
            self.literal = "".join(map(str, items))

    @cached_property
    def _whole(self) -> Regex:
        # A star at either end is what a search does anyway.
        items = tree.flatten(self._root)
        items = items[1:] if items[0] is _STAR else [tree.START, *items]
        return _regex(*(items[:-1] if items and items[-1] is _STAR else [*items, tree.END]), longest=False)

    @cached_property
    def _forward(self) -> _Prefixes:
        return _Prefixes(self._root)

    @cached_property
    def _backward(self) -> _Prefixes:
        return _Prefixes(_reverse(self._root))

    @cached_property
    def _anywhere(self) -> Regex:
        return _regex(self._root)

    def matches(self, text: str) -> bool:
        return self._whole.test(text)

    def prefix(self, text: str, longest: bool) -> int | None:
        return self._forward.length(text, longest)

    def suffix(self, text: str, longest: bool) -> int | None:
        length = self._backward.length(text[::-1], longest)
        return None if length is None else len(text) - length

    def search(self, text: str, start: int = 0) -> tuple[int, int] | None:
        found = self._anywhere.search(text, start)
        return found.span() if found else None
