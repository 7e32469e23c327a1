"""Our own matcher: a backtracker that never tries one fork twice at one place, and so takes linear time.

Back-references add the captured text to what makes a place the same, and each look-around is a search of its own.
Those can take longer, and end with the `exec`'s time or memory.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from pybash.pattern import tree, watchdog
from pybash.pattern.charsets import mask_source
from pybash.pattern.native import source_of
from pybash.pattern.tree import ENDLESS, Node

Marks = tuple[int, ...]  # where each group starts and ends, or -1
Instruction = tuple[int, Any, Any]

_TEXT, _LEAF, _FORK, _JUMP, _MARK, _DONE, _SPECIAL = range(7)
_ONCE: Instruction = _FORK, 1, None  # a fork with one way on, so that paths that meet here go on as one
_STATE_SIZE = 160
_CHECK_EVERY = 4096


class Match:
    """The part of `re.Match` that callers may rely on. Groups go by number; `Regex.groupindex` has the names."""

    __slots__ = ("regs", "string")

    def __init__(self, string: str, regs: list[tuple[int, int]]) -> None:
        self.string = string
        self.regs = regs

    def span(self, group: int = 0) -> tuple[int, int]:
        return self.regs[group]

    def start(self, group: int = 0) -> int:
        return self.regs[group][0]

    def end(self, group: int = 0) -> int:
        return self.regs[group][1]

    def group(self, group: int = 0) -> Any:
        """The text, or None for a group that took no part."""
        start, end = self.regs[group]
        return None if start < 0 else self.string[start:end]

    __getitem__ = group

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple(default if start < 0 else self.string[start:end] for start, end in self.regs[1:])


class Matcher:
    def __init__(self, root: Node, groups: int, referenced: Collection[int], wide: bool) -> None:
        self._wide = wide
        self._program = self._compile(root)
        self._unset = (-1,) * (2 * groups + 2)
        self._recalled = [2 * number + side for number in referenced for side in (0, 1)]
        self._find_start = re.compile(mask_source(root.first) if root.least else "", re.DOTALL).search

    def _compile(self, node: Node) -> list[Instruction]:
        return [*self._code(node), (_DONE, None, None)]

    def _code(self, node: Node) -> list[Instruction]:
        """Jumps are relative, so a repeat can copy its body's code."""
        match node:
            case tree.Text() if not node.fold:
                return [(_TEXT, node.text, node.most)]
            case tree.Text() | tree.Chars() | tree.Assertion():
                return [(_LEAF, re.compile(source_of(node, self._wide), re.DOTALL).match, node.most)]
            case tree.Concat():
                return [instruction for item in node.items for instruction in self._code(item)]
            case tree.Choice():
                *others, last = map(self._code, node.options)
                code: list[Instruction] = []
                total = sum(len(option) + 2 for option in others) + len(last)
                for option in others:
                    code += [(_FORK, 1, len(option) + 2), *option]
                    code.append((_JUMP, total - len(code), None))
                return code + last
            case tree.Repeat():
                return self._repeat(node)
            case tree.Group():
                return [(_MARK, 2 * node.number, None), *self._code(node.body), (_MARK, 2 * node.number + 1, None)]
            case tree.Look() | tree.Atomic() | tree.Complement():
                return [(_SPECIAL, node, self._compile(node.body)), _ONCE]
            case tree.Backreference():
                return [(_SPECIAL, node, None)]
        return []

    def _repeat(self, node: tree.Repeat) -> list[Instruction]:
        def fork(again: int, onward: int) -> Instruction:
            return (_FORK, onward, again) if node.lazy else (_FORK, again, onward)

        body = self._code(node.body)
        if node.high == ENDLESS:
            code = [*body * max(node.low, 1), fork(-len(body), 1)]
            return code if node.low else [fork(1, len(code) + 1), *code]
        code = body * node.low
        for left in range(node.high - node.low, 0, -1):
            code += [fork(1, left * (len(body) + 1)), *body]
        return code

    def ends(self, text: str, start: int) -> Iterator[tuple[int, Marks]]:
        """Every end of a match that starts at `start`, in Perl's order."""
        return self._explore(self._program, text, start, self._unset, set())

    def match(self, text: str, start: int, longest: bool, seen: set[Any] | None = None) -> Match | None:
        best: tuple[int, Marks] = -1, ()
        for found in self._explore(self._program, text, start, self._unset, set() if seen is None else seen):
            if found[0] > best[0]:
                best = found
            if not longest or found[0] == len(text):
                break
        return _to_match(text, start, *best) if best[1] else None

    def matches(self, text: str, at: int, longest: bool) -> Iterator[Match]:
        """Successive matches. A fork that was tried beyond the end of one has failed, and stays failed for the next."""
        seen: set[Any] = set()
        while at <= len(text) and (candidate := self._find_start(text, at)):
            at = candidate.start()
            if not at % _CHECK_EVERY:
                watchdog.check()
            if found := self.match(text, at, longest, seen):
                yield found
                at = max(found.end(), at + 1)
                size = len(self._program)
                seen = set() if self._recalled else seen
                seen.difference_update(range(at * size, (at + 1) * size))
            else:
                at += 1

    def _explore(
        self, program: list[Instruction], text: str, at: int, marks: Marks, seen: set[Any]
    ) -> Iterator[tuple[int, Marks]]:
        size, recalled = len(program), self._recalled
        pending = [(0, at, marks)]
        while pending:
            counter, at, marks = pending.pop()
            while True:
                kind, first, second = program[counter]
                if kind == _FORK:
                    state: Any = at * size + counter
                    if recalled:
                        state = state, *[marks[index] for index in recalled]
                    if state in seen:
                        break
                    seen.add(state)
                    if not len(seen) % _CHECK_EVERY:
                        watchdog.check(len(seen) * _STATE_SIZE + len(pending) * 8 * len(marks))
                    if second is not None:
                        pending.append((counter + second, at, marks))
                    counter += first
                    continue
                if kind <= _LEAF:
                    if not (first(text, at) if kind else text.startswith(first, at)):
                        break
                    at += second
                elif kind == _JUMP:
                    counter += first - 1
                elif kind == _MARK:
                    marks = (*marks[:first], at, *marks[first + 1 :])
                elif kind == _DONE:
                    yield at, marks
                    break
                else:
                    watchdog.check(len(pending) * _STATE_SIZE)
                    pending += [(counter + 1, *way) for way in self._special(first, second, text, at, marks)]
                    break
                counter += 1

    def _special(
        self, node: Node, program: list[Instruction], text: str, at: int, marks: Marks
    ) -> list[tuple[int, Marks]]:
        """The ways past a node that needs more than the next few characters."""
        if isinstance(node, tree.Backreference):
            start, end = marks[2 * node.number : 2 * node.number + 2]
            wanted, here = text[start:end], text[at : at + end - start]
            same = here == wanted or (node.fold and here.lower() == wanted.lower())
            return [(at + len(here), marks)] if same and 0 <= start <= end else []
        ends = self._explore(program, text, at, marks, set())
        if isinstance(node, tree.Complement):
            matched = {end for end, _ in ends}
            return [(end, marks) for end in range(at, len(text) + 1) if end not in matched]
        if isinstance(node, tree.Look) and node.behind:
            starts = range(at - node.body.least, max(at - node.body.most, 0) - 1, -1)
            ends = (
                way for start in starts for way in self._explore(program, text, start, marks, set()) if way[0] == at
            )
        found = next(ends, None)
        if not isinstance(node, tree.Look):
            return [found] if found else []
        return [(at, found[1] if found else marks)] if (found is None) == node.negated else []


def _to_match(text: str, start: int, end: int, marks: Marks) -> Match:
    return Match(text, [(start, end), *zip(marks[2::2], marks[3::2], strict=True)])
