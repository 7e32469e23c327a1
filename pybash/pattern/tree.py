"""The tree that every syntax parses to. Each node knows its width and which characters it can match.

A set of characters is summarised as a mask: a bit for each ASCII character, and shared bits for the rest. Masks may
hold too much and never too little, so two that do not overlap prove that the sets do not.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

ENDLESS = 1 << 60
MAX_NESTING = 100

ASCII = (1 << 128) - 1
WIDE = ((1 << 64) - 1) << 128
INVALID = 1 << 192  # a byte that is not UTF-8
ANY = ASCII | WIDE | INVALID
TEXT_END = 1 << 193
ACCEPT = 1 << 194  # the pattern may end here
NEWLINE = 1 << 10


class PatternError(Exception):
    """A pattern that cannot be compiled. The message is glibc's or PCRE's."""


def mask_of(char: str, fold: bool = False) -> int:
    code = ord(char)
    if code < 128:
        return 1 << code | 1 << ord(char.swapcase()) if fold else 1 << code
    if 0xDC80 <= code <= 0xDCFF:
        return INVALID
    return WIDE_FOLDED if fold else 1 << (128 + code % 64)


WIDE_FOLDED = WIDE | mask_of("i", True) | mask_of("k", True) | mask_of("s", True)  # İ, the kelvin sign and ſ


class Node:
    """The base class matches the empty string."""

    least = most = 0  # the width of a match
    first = last = alphabet = 0  # masks
    passes = True  # what follows may see the same next character
    infallible = True
    size = 1  # with counted repeats written out


EMPTY = Node()


class Text(Node):
    passes = infallible = False

    def __init__(self, text: str, fold: bool = False) -> None:
        self.text = text
        self.fold = fold and text.lower() != text.upper()
        self.least = self.most = self.size = len(text)
        self.first, self.last = mask_of(text[0], fold), mask_of(text[-1], fold)
        for char in set(text):
            self.alphabet |= mask_of(char, fold)


class Chars(Node):
    """One character of a set."""

    least = most = 1
    passes = infallible = False
    ascii: int  # the exact mask of its ASCII members
    has_all_wide = False

    def source(self, wide: bool, lines: bool) -> str:
        """As in `native.source_of`."""
        raise NotImplementedError


class Assertion(Node):
    """A test of the neighbouring characters, given as `re` source. `ahead` is a mask, if it decides the next one."""

    infallible = False

    def __init__(self, source: str, ahead: int = 0) -> None:
        self.source = source
        self.first = ahead
        self.passes = not ahead

    def wide_source(self) -> str:
        return self.source


START = Assertion(r"\A")
END = Assertion(r"\Z", TEXT_END)
END_OR_LAST_NEWLINE = Assertion("$", TEXT_END | NEWLINE)
LINE_START = Assertion("(?m:^)")
LINE_END = Assertion("(?m:$)", TEXT_END | NEWLINE)


class Concat(Node):
    def __init__(self, items: list[Node]) -> None:
        self.items = items
        for item in items:
            self.least += item.least
            self.most = min(ENDLESS, self.most + item.most)
            self.size += item.size
            self.alphabet |= item.alphabet
            self.last = item.last if item.least else item.last | self.last
            self.infallible &= item.infallible
            if self.passes:
                self.first |= item.first
                self.passes = item.passes


class Choice(Node):
    passes = infallible = False

    def __init__(self, options: list[Node]) -> None:
        self.options = options
        self.least = min(option.least for option in options)
        self.most = max(option.most for option in options)
        for option in options:
            self.size += option.size
            self.first |= option.first
            self.last |= option.last
            self.alphabet |= option.alphabet
            self.passes |= option.passes
            self.infallible |= option.infallible


class Wrapper(Node):
    def __init__(self, body: Node) -> None:
        self.body = body
        self.least, self.most, self.size = body.least, body.most, body.size + 1
        self.first, self.last, self.alphabet = body.first, body.last, body.alphabet
        self.passes, self.infallible = body.passes, body.infallible


class Repeat(Wrapper):
    def __init__(self, body: Node, low: int, high: int, lazy: bool = False) -> None:
        super().__init__(body)
        self.low, self.high, self.lazy = low, high, lazy
        self.least, self.most = body.least * low, min(ENDLESS, body.most * high)
        self.size *= max(1, low if high == ENDLESS else high)
        self.passes |= not low
        self.infallible |= not low
        self.is_simple = isinstance(body, Chars) or (isinstance(body, Text) and body.most == 1)


class Group(Wrapper):
    def __init__(self, body: Node, number: int) -> None:
        super().__init__(body)
        self.number = number


class Atomic(Wrapper):
    """Keeps the body's first match, and tries no other."""


class Backreference(Node):
    infallible = False

    def __init__(self, group: Group, fold: bool) -> None:
        self.number, self.fold = group.number, fold
        self.least, self.most = group.least, group.most
        self.first = self.last = self.alphabet = ANY if fold else group.alphabet
        self.passes = not group.least


class Look(Node):
    first = ANY | TEXT_END
    infallible = False

    def __init__(self, body: Node, behind: bool, negated: bool) -> None:
        self.body, self.behind, self.negated = body, behind, negated
        self.size = body.size + 1


class Complement(Node):
    """Any text that the body does not match: a glob's `!(...)`."""

    most = ENDLESS
    first = last = alphabet = ANY
    infallible = False

    def __init__(self, body: Node) -> None:
        self.body = body
        self.size = body.size + 1


def opening(node: Node, follow: int) -> int:
    """The mask of what can come first in `node` and what follows it."""
    return node.first | follow if node.passes else node.first


def concat(items: Iterable[Node | str], fold: bool = False) -> Node:
    """A sequence, in which neighbouring strings become one `Text`."""
    nodes: list[Node] = []
    run: list[str] = []
    for item in (*items, EMPTY):
        if isinstance(item, str):
            run.append(item)
            continue
        if text := "".join(run):
            nodes.append(Text(text, fold))
            run = []
        if isinstance(item, Concat):
            nodes += item.items
        elif item is not EMPTY:
            nodes.append(item)
    return Concat(nodes) if len(nodes) > 1 else nodes[0] if nodes else EMPTY


def choice(options: list[Node], reorder: bool = False) -> Node:
    """Alternatives. Plain words become a trie, unless their order matters and they may not be put longest first."""
    if len(options) == 1:
        return options[0]
    texts = [option for option in options if isinstance(option, Text)]
    if len(texts) == len(options):
        fold = any(text.fold for text in texts)
        if not fold or all(
            text.text.isascii() and (text.fold or text.text.lower() == text.text.upper()) for text in texts
        ):
            words = sorted({text.text.lower() if fold else text.text for text in texts})
            if reorder or not any(later.startswith(word) for word, later in pairwise(words)):
                return _trie(words, fold, 20)
    return Choice(options)


def _trie(words: list[str], fold: bool, depth: int) -> Node:
    if len(words) == 1:
        return Text(words[0], fold)
    first, last = words[0], words[-1]  # they are sorted
    prefix = first[: next((at for at, char in enumerate(first) if char != last[at]), len(first))]
    tails = [word[len(prefix) :] for word in words if word != prefix]
    if depth:
        options = [_trie(list(branch), fold, depth - 1) for _, branch in groupby(tails, lambda tail: tail[0])]
    else:
        options = [Text(tail, fold) for tail in sorted(tails, key=len, reverse=True)]
    return concat([prefix, Choice([*options, EMPTY] if len(tails) < len(words) else options)], fold)


def flatten(node: Node) -> Sequence[Node]:
    """The items that match one after another, looking through groups."""
    if isinstance(node, Group):
        return flatten(node.body)
    if isinstance(node, Concat):
        return [leaf for item in node.items for leaf in flatten(item)]
    return (node,)
