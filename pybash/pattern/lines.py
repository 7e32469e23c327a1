"""Searching a block of lines in a few calls of `re`, with the result that each line would give alone.

A block is text that ends with a newline. A method gives None when this block has to be searched line by line.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import add, contains, or_
from typing import TYPE_CHECKING, Any, NamedTuple

from pybash.pattern import tree, watchdog
from pybash.pattern.native import led_by_character, source_of
from pybash.pattern.probes import SHORTEST_SAFE, Probe, choose_probes
from pybash.pattern.tree import ENDLESS, Node, Text, flatten
from pybash.text import decode, encode

if TYPE_CHECKING:
    from pybash.pattern.regex import Regex

WORTHWHILE = 1 << 13  # characters that take as long to search line by line as a pattern for blocks takes to compile
_ASCII = bytes(range(128))
_end = re.Match.end


class Cut(NamedTuple):
    """A block in columns, with an item for each match. `before` has one more, for the end of the block."""

    before: list[str]
    groups: list[list[Any]]  # None for a group that took no part
    after: list[str] | None  # the rest of the line


class LineSearch:
    """`sample` is some of the text, which shows which of the pattern's literals are rare."""

    def __init__(self, regex: "Regex", sample: str) -> None:
        self.regex = regex
        self._sample = sample[:WORTHWHILE]
        self._scanners: dict[bool, list[tuple[Probe, re.Pattern[str]]]] = {}
        self._patterns: dict[tuple[object, bool], re.Pattern[str]] = {}

    # Which lines match.

    @cached_property
    def probes(self) -> list[Probe]:
        sample, self._sample = self._sample, ""
        return choose_probes(self.regex.root, self.regex.has_references, sample)

    @cached_property
    def is_literal(self) -> bool:
        """Whether the pattern is just a few words."""
        plain = [probe.is_sure and probe.rest is tree.EMPTY and not probe.folds for probe in self.probes]
        return bool(plain) and all(plain) and all(probe.needle != "\n" for probe in self.probes)

    def ends(self, block: str) -> list[int] | None:
        """Where the newline of each matching line is."""
        probes = self.probes
        if not probes or has_line_over(block, min([probe.safe_length for probe in probes])):
            return None
        wide = not block.isascii()
        if wide not in self._scanners:
            self._scanners[wide] = [(probe, probe.compile(wide)) for probe in self.probes]
        lowered = block
        if any(probe.folds for probe in probes):
            lowered = decode(encode(block).lower()) if wide else block.lower()
            if len(lowered) != len(block):  # editing has joined invalid bytes into a character
                return None
        ends: list[int] = []
        for probe, pattern in self._scanners[wide]:
            watchdog.check()
            if probe.needle == "\n":
                ends += [found.end() - 1 for found in pattern.finditer("\n" + block, 0, len(block))]
            elif (start := (text := lowered if probe.folds else block).find(probe.needle[:1])) >= 0:  # by memchr
                ends += map(_end, pattern.finditer(text, start))
        if len(self.probes) > 1:
            ends = sorted(dict.fromkeys(ends))
        if ends and not all(probe.is_sure for probe in probes):
            return list(compress(ends, each_matches(self.regex, lines_at(block, ends), wide)))
        return ends

    def flags(self, lines: list[str], wide: bool) -> Iterable[object]:
        """Whether each line matches. It beats `ends` when most do."""
        if not self.is_literal:
            return each_matches(self.regex, lines, wide)
        flags, *others = [map(contains, lines, repeat(probe.needle)) for probe in self.probes]
        for other in others:
            flags = map(or_, flags, other)
        return flags

    # The matches themselves.

    def _pattern(self, block: str, use: object, source: Callable[[Callable[[Node], str]], str]) -> re.Pattern[str]:
        """`source` is given the function that writes a node."""
        wide = not block.isascii()
        if (use, wide) not in self._patterns:
            self._patterns[use, wide] = re.compile(source(lambda node: source_of(node, wide, lines=True)))
        return self._patterns[use, wide]

    def _is_safe(self, block: str) -> bool:
        regex = self.regex
        return regex.is_longest and regex.safe_length >= SHORTEST_SAFE and not has_line_over(block, regex.safe_length)

    def findall(self, block: str) -> list[str] | None:
        """The text of every match."""
        regex = self.regex
        first, *rest = flatten(regex.root)
        if regex.has_references or not self._is_safe(block):
            return None
        if not regex.skips_runs:  # otherwise only `for_scanning` is known to be safe
            if parts := _around_mark(regex.root, regex.marks):
                return self._find(block, *parts)
            if not regex.can_be_empty and (lead := _consumable(first, regex.root)):
                return self._find(block, tree.concat([lead, first]), tree.concat(rest))
        if regex.can_be_empty:
            return None
        if (found := self._find_after_run(block, first, rest)) is not None:
            return found
        if self.probes and self.probes[0].needle and not isinstance(flatten(led_by_character(regex.root))[0], Text):
            ends = self.ends(block)
            block = block if ends is None else "\n".join(lines_at(block, ends))
        return self._find(block, tree.EMPTY, regex.root)

    def _find(self, block: str, hidden: Node, shown: Node) -> list[str]:
        def source(write: Callable[[Node], str]) -> str:
            if shown is self.regex.root:
                return f"({write(self.regex.for_scanning)})"
            return f"{write(hidden)}(?P<shown>{write(shown)})"

        pattern = self._pattern(block, "find", source)
        group = pattern.groupindex.get("shown", 1)
        return pattern.findall(block) if pattern.groups == 1 else [found[group] for found in pattern.finditer(block)]

    def _find_after_run(self, block: str, run: Node, rest: Sequence[Node]) -> list[str] | None:
        """For the likes of `[0-9]+ms`: find what follows the run, and then reach back."""
        if not (rest and is_endless_run(run, 1) and isinstance(rest[0], Text) and not rest[0].fold):
            return None
        assert isinstance(run, tree.Repeat)
        if run.alphabet & rest[0].first or not isinstance(run.body, tree.Chars):
            return None
        look = tree.Look(tree.concat([run.body, rest[0]]), behind=True, negated=False)
        pattern = self._pattern(block, "run", lambda write: f"({write(tree.concat([rest[0], look, *rest[1:]]))})")
        parts, members = pattern.split(block), members_in(run.body, block)
        step = pattern.groups + 1
        heads = [gap[len(gap.rstrip(members)) :] for gap in parts[:-1:step]]
        # An empty one belonged to the match before.
        return list(map(add, heads, parts[1::step])) if all(heads) else None

    def cut(self, block: str, every: bool, keeps_match: bool) -> Cut | None:
        """Cut at every match, or at each line's first. Group 0 is left empty unless `keeps_match`."""
        regex = self.regex
        if regex.marks or (every and regex.can_be_empty) or not self._is_safe(block):
            return None
        is_anchored = flatten(regex.root)[0] is tree.START  # it is then quickest to scan for newlines

        def source(write: Callable[[Node], str]) -> str:
            match = f"({write(regex.for_scanning)})" if keeps_match else write(regex.for_scanning)
            return f"(\n){match}" if is_anchored else match if every else f"{match}(.*\n)"

        pattern = self._pattern(block, (every, keeps_match), source)
        parts = pattern.split("\n" + block[:-1] if is_anchored else block)
        before, *groups = [parts[place :: pattern.groups + 1] for place in range(pattern.groups + 1)]
        if is_anchored:
            before[:-1] = map(add, before, groups.pop(0))
            before[0] = before[0][1:]
            before[-1] += "\n"
        after = None if every or is_anchored else groups.pop()
        return Cut(before, groups if keeps_match else [[], *groups], after)


def each_matches(regex: "Regex", lines: list[str], wide: bool) -> Iterable[object]:
    if regex.literal:
        return map(contains, lines, repeat(regex.literal))
    is_safe = lines and max(map(len, lines)) <= regex.safe_length
    return map(regex.native(wide).search if is_safe else regex.test, lines)


def lines_at(block: str, ends: list[int]) -> list[str]:
    find = block.rfind
    return [block[find("\n", 0, end) + 1 : end] for end in ends]


def lines_between(block: str, ends: list[int]) -> str:
    """The block without the lines that end at `ends`."""
    find, after = block.rfind, [0, *[end + 1 for end in ends]]
    gaps = [block[start : find("\n", 0, end) + 1] for start, end in zip(after, ends, strict=False)]
    return "".join(gaps) + block[after[-1] :]


def has_line_over(block: str, length: int) -> bool:
    at, last = 0, len(block) - length
    while at < last:
        if not (at := block.rfind("\n", at, at + length + 1) + 1):
            return True
    return False


def is_endless_run(node: Node, low: int) -> bool:
    return (
        isinstance(node, tree.Repeat) and node.is_simple and (node.low, node.high, node.lazy) == (low, ENDLESS, False)
    )


def members_in(chars: Node, block: str) -> str:
    """The characters of a set, as far as `block` may have them, for `str.strip`."""
    wide = not block.isascii()
    others = "".join(set(decode(encode(block).translate(None, _ASCII)))) if wide else ""
    return "".join(re.findall(source_of(chars, wide, lines=True), _ASCII.decode() + others))


def _consumable(first: Node, root: Node) -> Node | None:
    """The last character of a leading `(?<=text)`, which can be scanned for if no match ends with it."""
    if isinstance(first, tree.Look) and first.behind and not first.negated:
        last = flatten(first.body)[-1]
        if isinstance(last, Text) and not last.fold and not last.last & root.last:
            return Text(last.text[-1])
    return None


def _around_mark(root: Node, marks: list[int]) -> tuple[Node, Node] | None:
    r"""What comes before and after a pattern's one `\K`, if the part after it cannot be empty."""
    items = root.items if isinstance(root, tree.Concat) else []
    for at, item in enumerate(items):
        if isinstance(item, tree.Group) and marks == [item.number] and (after := tree.concat(items[at + 1 :])).least:
            return tree.concat(items[:at]), after
    return None
