"""Builtins for regular expressions."""

from collections.abc import Iterator
from itertools import islice

from pybash.commands.jq.natives import native
from pybash.commands.jq.operators import add
from pybash.commands.jq.values import TYPE_NAMES, JqError, Value
from pybash.commands.jq.writer import type_error
from pybash.lazy import script_cache
from pybash.pattern import Match, PatternError, Regex, compile_regex
from pybash.pattern.watchdog import check


@script_cache(maxsize=256)
def _compile(source: str, flags: str) -> Regex:
    if flags.strip("gixnspl"):
        raise JqError(f"{flags} is not a valid modifier string")
    try:
        return compile_regex(
            source,
            "pcre",
            ignore_case="i" in flags,
            extended="x" in flags,
            dot_all="p" in flags,
            longest="l" in flags,
        )
    except PatternError as error:
        raise JqError(f"Regex failure: {error}") from None


def _regex(text: Value, source: Value, flags: Value) -> Regex:
    if type(text) is not str:
        raise type_error(text, "cannot be matched, as it is not a string")
    if type(source) is not str or (flags is not None and type(flags) is not str):
        raise type_error(flags if type(source) is str else source, "is not a string")
    return _compile(source, flags or "")


def _find(text: Value, source: Value, flags: Value, every: bool = False) -> tuple[Regex, list[Match]]:
    regex, flags = _regex(text, source, flags), flags or ""
    matches: Iterator[Match] = regex.finditer(text)
    if "n" in flags:
        matches = (match for match in matches if match.end() > match.start())
    if not every and "g" not in flags:
        return regex, list(islice(matches, 1))
    found: list[Match] = []
    while len(batch := list(islice(matches, 4096))) == 4096:
        found += batch
        check(512 * len(found))
    return regex, found + batch


@native("_regex/1")
def _unpack(_: Value, given: Value) -> list[Value]:
    """The one-argument forms take a pattern, or an array of a pattern and flags."""
    if type(given) is not str and (type(given) is not list or not given):
        raise JqError(f"{TYPE_NAMES[type(given)]} not a string or array")
    return [given, None] if type(given) is str else [*given, None][:2]


@native("test/1", "test/2")
def _test(text: Value, source: Value, *flags: Value) -> bool:
    if not flags and type(text) is type(source) is str:
        return _compile(source, "").test(text)
    return bool(_find(text, *((source, flags[0]) if flags else _unpack(text, source)))[1])


@native("_matches/2")
def _matches(text: Value, source: Value, flags: Value) -> list[Value]:
    regex, found = _find(text, source, flags)
    names = {number: name for name, number in regex.groupindex.items()}

    def describe(match: Match, group: int) -> dict[str, Value]:
        start, string = match.start(group), match[group]
        if group and not string:
            return {"offset": start, "string": string, "length": 0}
        return {"offset": start, "length": len(string), "string": string}

    groups = range(1, regex.groups + 1)
    return [
        describe(match, 0) | {"captures": [describe(match, group) | {"name": names.get(group)} for group in groups]}
        for match in found
    ]


@native("_named/0")
def _named(match: Value) -> Value:
    return {group["name"]: group["string"] for group in match["captures"] if group["name"] is not None}


@native("_scan/2")
def _scan(text: Value, source: Value, flags: Value) -> list[Value]:
    regex, found = _find(text, source, flags, every=True)
    return [[match[group + 1] for group in range(regex.groups)] or match[0] for match in found]


def _gaps(text: str, found: list[Match]) -> list[str]:
    gaps, end = [], 0
    for match in found:
        gaps.append(text[end : match.start()])
        end = match.end()
    return [*gaps, text[end:]]


@native("split/2")
def _split(text: Value, source: Value, flags: Value) -> list[str]:
    return _gaps(text, _find(text, source, flags, every=True)[1])


@native("_cut/2")
def _cut(text: Value, source: Value, flags: Value) -> list[Value]:
    """The text around the matches, and each match's named groups."""
    regex, found = _find(text, source, flags)
    return [_gaps(text, found), [{name: match[group] for name, group in regex.groupindex.items()} for match in found]]


@native("_splice/2")
def _splice(text: str, gaps: list[str], replacements: list[list[Value]]) -> Iterator[str]:
    """One result from the first replacement of each match, one from the second, and so on."""
    if not any(replacements):
        yield text
    for turn in range(max(map(len, replacements), default=0)):
        parts = [add(gap, each[turn]) for gap, each in zip(gaps, replacements, strict=False) if turn < len(each)]
        yield "".join(parts) + gaps[-1]
