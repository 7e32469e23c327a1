"""Parsing find's expression."""

import re

from pybash.commands.arguments import Asked
from pybash.commands.files import find_actions, find_tests
from pybash.commands.files.find_state import Search, Test
from pybash.commands.shared.walk import Entry
from pybash.limits import LimitExceeded
from pybash.runtime.clock import DAY, SECOND, local_time

_TRUE = Test(lambda entry: True)
_OPERATORS = ("-a", "-and", "-o", "-or", ",")
_NO_EFFECT = ("-xdev", "-mount", "-noleaf", "-warn", "-nowarn", "-ignore_readdir_race", "-noignore_readdir_race")


def _chain(tests: list[Test], stop_at: bool | None) -> Test:
    """Run `tests` in turn until one gives `stop_at`."""
    tests = [test for test in tests if test is not _TRUE or stop_at is not False] or [_TRUE]
    if len(tests) == 1:
        return tests[0]
    runs = [test.run for test in tests]

    def run(entry: Entry) -> bool:
        for each in runs:
            if (result := bool(each(entry))) is stop_at:
                break
        return result

    async def run_waiting(entry: Entry) -> bool:
        for each, waits in tests:
            if (result := bool(await each(entry) if waits else each(entry))) is stop_at:
                break
        return result

    return Test(run_waiting, True) if any(test.waits for test in tests) else Test(run)


def _negation(test: Test) -> Test:
    async def run_waiting(entry: Entry) -> bool:
        return not await test.run(entry)

    return Test(run_waiting, True) if test.waits else Test(lambda entry: not test.run(entry))


class Parser:
    """`rest` is the words in reverse. A mistake raises `ValueError`."""

    def __init__(self, search: Search, rest: list[str]) -> None:
        self.search = search
        self.rest = rest
        self.actions: set[str] = set()

    async def parse(self) -> Test:
        test = await self._expression(0) if self.rest else _TRUE
        if self.rest:
            raise ValueError("you have too many ')'")
        if {"-delete", "-prune"} <= self.actions and not self.search.contents_first:
            raise ValueError("-delete turns on -depth, under which -prune does nothing; to go on anyway, add -depth")
        self.search.contents_first |= "-delete" in self.actions
        if self.actions - {"-prune", "-quit"}:
            return test
        return _chain([test, await find_actions.parse(self.search, "-print", [])], False)

    async def _expression(self, depth: int) -> Test:
        if depth > self.search.ctx.budget.limits.nesting:
            raise LimitExceeded("nesting")
        rest = self.rest
        lists = [[[await self._term(depth, "")]]]  # commas between alternatives between terms
        while rest and rest[-1] != ")":
            operator = rest.pop() if rest[-1] in _OPERATORS else ""
            if operator == ",":
                lists.append([[]])
            elif operator in ("-o", "-or"):
                lists[-1].append([])
            lists[-1][-1].append(await self._term(depth, operator))
        return _chain([_chain([_chain(terms, False) for terms in choices], True) for choices in lists], None)

    async def _term(self, depth: int, after: str) -> Test:
        rest, negated = self.rest, False
        while rest and rest[-1] in ("!", "-not"):
            after, negated = rest.pop(), not negated
        if not rest or rest[-1] == ")":
            raise ValueError(
                f"expected an expression after '{after}'"
                if after
                else "invalid expression; expected one within parentheses"
            )
        word = rest.pop()
        if word in _OPERATORS:
            raise ValueError(f"invalid expression; you have used a binary operator '{word}' with nothing before it.")
        if word == "(":
            test = await self._expression(depth + 1)
            if not rest:
                raise ValueError("invalid expression; I was expecting to find a ')' somewhere but did not see one.")
            rest.pop()
        else:
            test = await self._primary(word)
        return _negation(test) if negated else test

    def _argument(self, word: str) -> str:
        if not self.rest:
            raise ValueError(f"missing argument to `{word}'")
        return self.rest.pop()

    async def _primary(self, word: str) -> Test:
        search = self.search
        if word in find_actions.ARGUMENTS:
            self.actions.add(word)
            count = find_actions.ARGUMENTS[word]
            words = self._command(word) if count is None else [self._argument(word) for _ in range(count)]
            return await find_actions.parse(search, word, words)
        if word in find_tests.PLAIN:
            return find_tests.plain(search, word)
        if word in find_tests.WITH_ARGUMENT:
            return await find_tests.parse(search, word, self._argument(word))
        if word in ("-maxdepth", "-mindepth"):
            text = self._argument(word)
            if not re.fullmatch("[0-9]{1,9}", text):
                raise ValueError(f"Expected a positive decimal integer argument to {word}, but got ‘{text}’")
            setattr(search, "max_depth" if word == "-maxdepth" else "min_depth", int(text))
        elif word in ("-depth", "-d"):
            search.contents_first = True
        elif word == "-follow":
            search.follow = "always"
        elif word == "-daystart":
            offset = local_time(search.now, search.ctx.env.get("TZ")).offset * SECOND
            search.now += -(search.now + offset) % (DAY * SECOND)
        elif word == "-regextype":
            search.regex_type = self._argument(word)
            if search.regex_type not in find_tests.REGEX_TYPES:
                raise ValueError(f"Unknown regular expression type ‘{search.regex_type}’")
        elif word == "-files0-from":
            search.roots_file = self._argument(word)
        elif word in ("-help", "--help", "-version", "--version"):
            raise Asked("--" + word.lstrip("-"))
        elif word in ("-D", "-context") or re.fullmatch("-newer(B[aBcmt]|[acm]B)", word):
            raise ValueError(f"`{word}' is not supported")
        elif word not in _NO_EFFECT:
            raise ValueError(
                f"unknown predicate `{word}'" if word[:1] == "-" else f"paths must precede expression: `{word}'"
            )
        return _TRUE

    def _command(self, action: str) -> list[str]:
        """Its words, with the one that ends it."""
        words = [self._argument(action)]
        while words[-1] != ";" and not (words[-1] == "+" and "exec" in action and "{}" in "".join(words[-2:-1])):
            words.append(self._argument(action))
        if len(words) == 1:
            raise ValueError(f"invalid argument `;' to `{action}'")
        return words
