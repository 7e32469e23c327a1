"""An upper bound on the steps that a backtracking search takes. A step is about ten nanoseconds of `re`.

The bound is a polynomial in measures of the text, none greater than its length. For a short text the length will do
for all of them. For a long one they are measured, which shows that `"[^"]*"` is cheap even in a megabyte of JSON.
"""

import re
from bisect import bisect_right
from collections import Counter
from math import comb, inf, prod
from typing import NamedTuple

from pybash.pattern import tree
from pybash.pattern.charsets import mask_source
from pybash.pattern.longest import are_distinct
from pybash.pattern.tree import ACCEPT, ANY, ENDLESS, Node, flatten, opening

Measure = str | int
"""How often a string occurs ("" gives the length), or the longest run of a mask's characters."""

Polynomial = dict[tuple[Measure, ...], float]

ZERO: Polynomial = {}
ONE: Polynomial = {(): 1}
_CHARACTER = 0.2
_MAX_DEGREE = 16
_MAX_TERMS = 200
_MAX_UNROLLED = 16
# What `re` may be risked on. Our matcher takes some hundreds of steps for each character, so below these figures it
# would hardly be quicker in the worst case, and in the usual one it would be far slower.
_STEPS_PER_CHARACTER = 2000
_STEPS_PER_SEARCH = 10_000_000
_LONGEST_WAIT = 200_000_000
_UNCHECKED_LENGTHS = (0, 16, 32, 48, 64, 96, 128, 192, 256, 512, 1024, 4096, 1 << 14, 1 << 16)


class _UnboundedError(Exception):
    """The search may take exponential time, or `re` cannot do it."""


class _After(NamedTuple):
    """What is known of the rest of the pattern."""

    mask: int = ACCEPT
    prefix: str = ""
    infallible: bool = False

    def behind(self, node: Node) -> "_After":
        first = node
        while isinstance(first, tree.Group | tree.Concat):
            first = first.body if isinstance(first, tree.Group) else first.items[0]
        prefix = ""
        if isinstance(first, tree.Text) and not first.fold:
            # Cut it where it could overlap itself, which `str.count` would miss.
            prefix = first.text[0] + first.text[1:].partition(first.text[0])[0]
        return _After(opening(node, self.mask), prefix, self.infallible and node.infallible)


def _add(left: Polynomial, right: Polynomial) -> Polynomial:
    return left | {term: factor + left.get(term, 0) for term, factor in right.items()}


def _greater(left: Polynomial, right: Polynomial) -> Polynomial:
    return left | {term: max(factor, left.get(term, 0)) for term, factor in right.items()}


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if left is ONE or right is ONE:
        return right if left is ONE else left
    result: Polynomial = {}
    for one, first in left.items():
        for other, second in right.items():
            term = tuple(sorted(one + other, key=repr))
            result[term] = result.get(term, 0) + first * second
            if len(term) > _MAX_DEGREE or len(result) > _MAX_TERMS or result[term] > 1e12:
                raise _UnboundedError
    return result


class _Estimator:
    """Each method gives the ways out of a node that get past the next character, and the work wasted inside it."""

    def __init__(self, root: Node) -> None:
        self.retreat = 1 + min(root.size, 4096) / 64  # giving back one character, and seeing the rest fail at once
        self.forks = 0  # places where the next character does not decide
        self.keeps_frames = False

    def effort(self, node: Node, after: _After) -> tuple[Polynomial, Polynomial]:
        ways, work = self._effort(node, after)
        return ONE if after.infallible else ways, work

    def _effort(self, node: Node, after: _After) -> tuple[Polynomial, Polynomial]:
        match node:
            case tree.Concat():
                ways, work = ONE, ZERO
                for item in reversed(node.items):
                    item_ways, item_work = self.effort(item, after)
                    ways, work = _times(item_ways, ways), _add(item_work, _times(item_ways, work))
                    after = after.behind(item)
                return ways, work
            case tree.Choice():
                return self._choice(node.options, after)
            case tree.Repeat():
                return self._run(node, after) if node.is_simple else self._loop(node, after)
            case tree.Group():
                return self.effort(node.body, after)
            case tree.Look() if node.behind and node.body.least != node.body.most:
                raise _UnboundedError
            case tree.Atomic() | tree.Look():
                self.forks += 1
                return ONE, _add(*self.effort(node.body, _After(ANY | ACCEPT)))
            case tree.Backreference():
                self.forks += 1
                return ONE, {(node.alphabet,): _CHARACTER} if node.most == ENDLESS else {(): node.most * _CHARACTER}
            case tree.Complement():
                raise _UnboundedError
        return ONE, {(): node.size * _CHARACTER}

    def _choice(self, options: list[Node], after: _After) -> tuple[Polynomial, Polynomial]:
        if sum(option.passes for option in options) > 1:  # `retreat` assumes one way to match nothing
            raise _UnboundedError
        distinct = are_distinct(sorted(options, key=lambda option: option.passes), after.mask)
        self.forks += not distinct
        combine = _greater if distinct else _add
        ways, work = self.effort(options[0], after)
        for option in options[1:]:
            option_ways, option_work = self.effort(option, after)
            ways, work = combine(ways, option_ways), combine(work, option_work)
        return ONE if ways == ONE else ways, _add(work, {(): 1 + len(options) * _CHARACTER})

    def _run(self, node: tree.Repeat, after: _After) -> tuple[Polynomial, Polynomial]:
        work: Polynomial = {(): 1 + node.low * _CHARACTER}
        if after.infallible or node.low == node.high:
            return ONE, work
        span: Polynomial = {(node.alphabet,): 1} if node.high == ENDLESS else {(): node.high - node.low + 1}
        work = _add(work, _times(span, {(): self.retreat}))
        if not node.alphabet & after.mask:
            return ONE, work
        self.forks += 1
        return {(after.prefix,): 1} if after.prefix and node.high == ENDLESS else span, work

    def _loop(self, node: tree.Repeat, after: _After) -> tuple[Polynomial, Polynomial]:
        body = node.body
        if node.high <= 1:
            return self.effort(body, after) if node.low else self._choice([body, tree.EMPTY], after)
        if not body.least:
            raise _UnboundedError
        self.keeps_frames = True
        forks = self.forks
        ways, work = self.effort(body, _After(body.first | after.mask, "", after.infallible and node.low <= 1))
        rounds: Polynomial = {(body.alphabet,): 1} if node.high == ENDLESS else {(): node.high}
        work = _add(work, {(): 3 + self.retreat})
        if self.forks == forks and node.high == ENDLESS:  # no character is read twice
            work = {(): sum(work.values())}
        if ways != ONE:
            if node.high > _MAX_UNROLLED:
                raise _UnboundedError
            one_round = ways
            for _ in range(node.high - 1):
                work, ways = _add(work, _times(one_round, work)), _times(one_round, ways)
        else:
            work = _times(rounds, work)
        if node.low != node.high and body.first & after.mask:
            self.forks += 1
            ways = _times(rounds, ways)
        return ways, work


class Cost:
    """The worst case of searching for `root`. With `skip`, its leading loop starts only where a run does.

    Up to `safe_length`, any number of texts may go to `re` unexamined.
    """

    def __init__(self, root: Node, skip: bool) -> None:
        estimator, items = _Estimator(root), flatten(root)
        after = _After(infallible=True)
        anchored = items[0] is tree.START
        if skip:  # which leaves as much work as a search for the rest
            root = tree.concat(items[1:])
        try:
            _, work = estimator.effort(root, after)
            total = _add(
                work if anchored else _times({(after.behind(root).prefix,): 1}, work), {("",): estimator.retreat}
            )
        except _UnboundedError:
            total = {(): inf}
        self.keeps_frames = estimator.keeps_frames
        self._terms = [(factor, list(Counter(term).items())) for term, factor in total.items()]
        self._measures = {measure for term in total for measure in term}
        self._by_degree: dict[int, float] = {}
        for term, factor in total.items():
            self._by_degree[len(term)] = self._by_degree.get(len(term), 0) + factor
        index = bisect_right(
            _UNCHECKED_LENGTHS, False, key=lambda n: self._for_length(n) > _STEPS_PER_CHARACTER * (n + 16)
        )
        self.safe_length = _UNCHECKED_LENGTHS[index - 1] if index else -1
        self._longest_allowed = -1

    def _for_length(self, length: int) -> float:
        # The measures of a term stand for places in the text that are in order, hence combinations and not powers.
        return sum(factor * comb(length + degree, degree) for degree, factor in self._by_degree.items())

    def allows(self, text: str) -> bool:
        """Whether `re` may be risked on this one text."""
        length = len(text)
        if length <= self._longest_allowed:
            return True
        allowance = min(_STEPS_PER_SEARCH + _STEPS_PER_CHARACTER * length, _LONGEST_WAIT + 20 * length)
        if self._for_length(length) <= allowance:
            self._longest_allowed = length
            return True
        sizes = {key: text.count(key) if isinstance(key, str) else len(text) for key in self._measures}
        if self._for_sizes(sizes) <= allowance:
            return True
        sizes |= {key: _longest_run(key, text) for key in self._measures if isinstance(key, int)}
        return self._for_sizes(sizes) <= allowance

    def _for_sizes(self, sizes: dict[Measure, int]) -> float:
        return sum(
            factor
            * prod([comb(sizes[key] + n, n) if isinstance(key, str) else (sizes[key] + 1) ** n for key, n in term])
            for factor, term in self._terms
        )


def _longest_run(mask: int, text: str) -> int:
    """Or 15, if that is more: long runs are few."""
    return max(map(len, re.findall(mask_source(mask) + "{16,}", text, re.DOTALL)), default=15)
