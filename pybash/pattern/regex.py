"""Compiled regular expressions, and the choice of an engine for each search."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Literal

from pybash.lazy import script_cache
from pybash.pattern import tree, watchdog
from pybash.pattern.charsets import Boundary
from pybash.pattern.cost import Cost
from pybash.pattern.longest import first_is_longest, takes_the_rest
from pybash.pattern.matcher import Match, Matcher
from pybash.pattern.native import led_by_character, source_of
from pybash.pattern.parser import TOO_BIG, FixedParser, Parser
from pybash.pattern.posix import PosixParser
from pybash.pattern.tree import ENDLESS, INVALID, Node, PatternError, flatten, mask_of
from pybash.text import decode

__all__ = ["Match", "PatternError", "Regex", "Syntax", "compile_regex"]

Syntax = Literal["bre", "ere", "grep", "egrep", "egrep -o", "sed", "awk", "pcre", "fixed"]

MAX_SIZE = 2_000_000


class Regex:
    """Matches are leftmost-longest if `longest`, and otherwise the first in Perl's order.

    `literal` is the pattern's text if it has no operator, and `required` the longest text that every match contains.
    """

    def __init__(self, root: Node, parser: Parser, longest: bool) -> None:
        if root.size > MAX_SIZE:
            raise PatternError(TOO_BIG)
        self.root = root
        self.longest = longest
        self.groups = parser.count - len(parser.marks)
        self.groupindex = parser.names
        self._all_groups, self._referenced, self.marks = parser.count, parser.referenced, parser.marks
        self.has_references = bool(parser.referenced)
        items = flatten(root)
        self.literal = root.text if isinstance(root, tree.Text) and not root.fold else None
        texts = [item.text for item in items if isinstance(item, tree.Text) and not item.fold]
        self.required = max(texts, key=len, default="")
        self.can_be_empty = not root.least or bool(self.marks)
        # Whether the match that `re` finds ends where it should, and whether it also starts there.
        self.is_longest = not longest or len(texts) == len(items) or first_is_longest(root, self.has_references)
        self.is_exact = self.is_longest and not self.marks
        self._lead = None if self.has_references else _skippable_loop(items[0], root)
        self.skips_runs = self._lead is not None
        self._natives: dict[tuple[bool, str], re.Pattern[str]] = {}
        self._matchers: dict[bool, Matcher] = {}

    # Engines. Each is made when first needed, and a literal needs none.

    @cached_property
    def _cost(self) -> Cost:
        return Cost(self.root, self.skips_runs)

    @cached_property
    def safe_length(self) -> int:
        return self._cost.safe_length

    @cached_property
    def for_scanning(self) -> Node:
        """The pattern in the form in which `re` finds its starts soonest."""
        if self._lead:
            return tree.concat([tree.Look(self._lead, behind=True, negated=True), self.root])
        return led_by_character(self.root)

    def native(self, wide: bool, use: str = "scan") -> re.Pattern[str]:
        """The pattern in `re`: for texts up to `safe_length`, ASCII unless `wide`, and POSIX's match if `is_exact`.

        It is made to `scan` a text from its start, or to `match` at one place.
        """
        if (pattern := self._natives.get((wide, use))) is None:
            source = source_of(self.for_scanning if use == "scan" else self.root, wide)
            pattern = self._natives[wide, use] = re.compile(source, re.DOTALL)
        return pattern

    def matcher(self, wide: bool) -> Matcher:
        if wide not in self._matchers:
            self._matchers[wide] = Matcher(self.root, self._all_groups, self._referenced, wide)
        return self._matchers[wide]

    @cached_property
    def _narrow(self) -> re.Pattern[str]:
        return self.native(False)

    def _is_cheap(self, text: str) -> bool:
        length = len(text)
        if length <= self.safe_length:
            return True
        watchdog.check(64 * length if self._cost.keeps_frames else 0)
        return self._cost.allows(text)

    def _lacks_required(self, text: str, pos: int) -> bool:
        return text.find(self.required, pos) < 0

    # Searching.

    def test(self, text: str) -> bool:
        """Whether there is a match. It is quicker than `search`, as any match will do."""
        if self.literal:
            return self.literal in text
        if len(text) <= self.safe_length and text.isascii():
            return self._narrow.search(text) is not None
        if self._lacks_required(text, 0):
            return False
        if self._is_cheap(text):
            return self.native(not text.isascii()).search(text) is not None
        return next(self.matcher(not text.isascii()).matches(text, 0, False), None) is not None

    def search(self, text: str, pos: int = 0) -> Match | None:
        """The leftmost match from `pos` on. For many matches in a long text, `finditer` is much quicker."""
        if len(text) <= self.safe_length and self.is_exact and not pos and text.isascii():
            return self._narrow.search(text)  # type: ignore[return-value]
        if pos > len(text) or self._lacks_required(text, pos):
            return None
        if self._is_cheap(text):
            return self._search_natively(text, pos)
        return next(self._search_ourselves(text, pos), None)

    def match(self, text: str, pos: int = 0) -> Match | None:
        wide = not text.isascii()
        if self._is_cheap(text):
            return self._correct(self.native(wide, "match").match(text, pos))
        return self._without_marks(self.matcher(wide).match(text, pos, self.longest))

    def fullmatch(self, text: str) -> Match | None:
        return self._anchored.search(text)

    @cached_property
    def _anchored(self) -> "Regex":
        parser = Parser(False, False)
        parser.count, parser.referenced, parser.marks = self._all_groups, self._referenced, self.marks
        return Regex(tree.concat([tree.START, self.root, tree.END]), parser, False)

    def finditer(self, text: str, pos: int = 0) -> Iterator[Match]:
        """Successive matches. After an empty one, the search goes on from the next character."""
        if not self._is_cheap(text):
            return iter(()) if self._lacks_required(text, pos) else self._search_ourselves(text, pos)
        if self.is_exact and not pos and (self.longest or not self.can_be_empty):
            return self.native(not text.isascii()).finditer(text)  # type: ignore[return-value]
        return self._each_natively(text, pos)

    def findall(self, text: str) -> list[str]:
        """The text of each match that is not empty."""
        if len(text) <= self.safe_length and self.is_exact and not (self.groups or self.can_be_empty):
            return (self._narrow if text.isascii() else self.native(True)).findall(text)
        return [part for found in self.finditer(text) if (part := found[0])]

    def _each_natively(self, text: str, pos: int) -> Iterator[Match]:
        while pos <= len(text) and (found := self._search_natively(text, pos)):
            yield found
            pos = found.end() + (found.end() == found.start() and (not self.marks or found.end() == pos))

    def _search_natively(self, text: str, pos: int) -> Match | None:
        wide = not text.isascii()
        found = self.native(wide, "match").match(text, pos) if pos and self._lead else None
        return self._correct(found or self.native(wide).search(text, pos))

    def _search_ourselves(self, text: str, pos: int) -> Iterator[Any]:
        return map(self._without_marks, self.matcher(not text.isascii()).matches(text, pos, self.longest))

    def _correct(self, found: Any) -> Match | None:
        """Turn what `re` found into the match that is wanted, which starts at the same place."""
        if found is None or self.is_exact:
            return found  # type: ignore[no-any-return]
        text, end = found.string, found.end()
        if self.longest and end < len(text) and mask_of(text[end]) & self.root.alphabet:
            watchdog.check()
            return self.matcher(not text.isascii()).match(text, found.start(), True)
        return self._without_marks(found)

    def _without_marks(self, found: Any) -> Match | None:
        r"""Move the start to the last `\K` that was passed."""
        if found is None or not self.marks:
            return found  # type: ignore[no-any-return]
        regs = [span for number, span in enumerate(found.regs) if number not in self.marks]
        regs[0] = min(found.end(), max(found.start(number) for number in (0, *self.marks))), found.end()
        return Match(found.string, regs)

    # Editing, by the rule of sed and awk: an empty match does not count right after another match.

    def separate_matches(self, text: str) -> Iterator[Match]:
        return _separate(self.finditer(text)) if self.can_be_empty else self.finditer(text)

    def replace(self, text: str, replacement: str | Callable[[Match], str]) -> tuple[str, int]:
        """Replace every match, and count them. A string is inserted as it is."""
        plain = isinstance(replacement, str)
        if isinstance(replacement, str) and len(text) * len(replacement) > 1 << 20:
            watchdog.check(len(replacement) * sum(1 for _ in self.finditer(text)))
        if self.is_exact and not self.can_be_empty and self._is_cheap(text) and (plain or len(text) < 1024):
            escaped: Any = replacement.replace("\\", r"\\") if isinstance(replacement, str) else replacement
            return (self._narrow if text.isascii() else self.native(True)).subn(escaped, text)
        pieces: list[str] = []
        end = size = 0
        for found in self.separate_matches(text):
            pieces += text[end : found.start()], replacement if isinstance(replacement, str) else replacement(found)
            end = found.end()
            size += 64 + len(pieces[-1])
            if size > 1 << 20 and not len(pieces) % 128:
                watchdog.check(size)
        return "".join([*pieces, text[end:]]), len(pieces) // 2

    def replacer(self, replacement: str | Callable[[Match], str]) -> Callable[[str], tuple[str, int]]:
        """`replace`, with the choices that do not depend on the text already made."""
        if not self.is_exact or self.can_be_empty or (isinstance(replacement, str) and len(replacement) > 256):
            return lambda text: self.replace(text, replacement)
        if (literal := self.literal) and isinstance(replacement, str):
            growth = len(replacement) - len(literal)

            def replace_literal(text: str) -> tuple[str, int]:
                if len(text) >= 4096:
                    return self.replace(text, replacement)
                changed = text.replace(literal, replacement)
                return changed, (len(changed) - len(text)) // growth if growth else text.count(literal)

            return replace_literal
        escaped: Any = replacement.replace("\\", r"\\") if isinstance(replacement, str) else replacement
        subn, safe_length = self._narrow.subn, min(self.safe_length, 1023)
        return lambda text: (
            subn(escaped, text) if len(text) <= safe_length and text.isascii() else self.replace(text, replacement)
        )

    def split(self, text: str) -> list[str]:
        """The text between matches that are not empty."""
        if self.literal:
            return text.split(self.literal)
        if self.is_exact and not self.can_be_empty and self._is_cheap(text):
            pieces = (self._narrow if text.isascii() else self.native(True)).split(text)
            return pieces[:: self.groups + 1] if self.groups else pieces
        edges = [0, *(edge for found in self.finditer(text) if found[0] for edge in found.span()), len(text)]
        return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _separate(matches: Iterator[Match]) -> Iterator[Match]:
    end = -1
    for found in matches:
        if found.end() != end:
            end = found.end()
            yield found


def _skippable_loop(first: Node, root: Node) -> Node | None:
    """The set of a leading loop, as in `.*x`, if no match need start right after one of its characters.

    Such a match could have started one earlier, unless the previous match ended there. That cannot be if matches end
    outside the set, or if the loop would have run on to the later match.
    """
    if not (isinstance(first, tree.Repeat) and first.is_simple and first.high == ENDLESS and root.least):
        return None
    if not first.low and not root.last & first.alphabet:
        return first.body
    return first.body if takes_the_rest(first) and not first.lazy and not root.alphabet & INVALID else None


@script_cache(maxsize=512)
def compile_regex(
    source: str | bytes | tuple[str, ...],
    syntax: Syntax,
    *,
    ignore_case: bool = False,
    multiline: bool = False,
    dot_all: bool = False,
    extended: bool = False,
    ascii_classes: bool = False,
    longest: bool | None = None,
    whole: Literal["word", "line"] | None = None,
) -> Regex:
    """Raises `PatternError`. Several sources are alternatives. Whatever the source's type, texts are `str`.

    With `multiline`, `^` and `$` match at each line, and in POSIX's syntaxes `.` and `[^x]` match no newline.
    `dot_all`, `extended` (spaces and comments are ignored) and `ascii_classes` are for "pcre" alone. `longest` is
    true by default for all the others. `whole` is what a match has to fill, as in grep's -w and -x.
    """
    parser: Parser
    if syntax == "pcre":
        from pybash.pattern.perl import PerlParser

        parser = PerlParser(ignore_case, multiline, dot_all, extended, ascii_classes)
    else:
        parser = FixedParser(ignore_case, False) if syntax == "fixed" else PosixParser(syntax, ignore_case, multiline)
    sources = source if isinstance(source, tuple) else (decode(source) if isinstance(source, bytes) else source,)
    if sum(map(len, sources)) > MAX_SIZE:
        raise PatternError(TOO_BIG)
    longest = syntax != "pcre" if longest is None else longest
    root = tree.choice([parser.parse(text) for text in sources] or [tree.Assertion("(?!)")], reorder=longest)
    if whole == "word":
        word = "word" if longest else "ascii-word" if ascii_classes else "marked word"  # GNU's, PCRE's or ripgrep's
        root = tree.concat([Boundary("none before", word), root, Boundary("none after", word)])
    elif whole == "line":
        root = tree.concat([tree.LINE_START, root, tree.LINE_END] if multiline else [tree.START, root, tree.END])
    return Regex(root, parser, longest)
