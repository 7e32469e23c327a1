"""awk's built-in functions and operators, apart from input, output and sorting."""

import math
import operator
import re
import time
from collections.abc import Callable
from functools import reduce
from itertools import islice
from typing import TYPE_CHECKING

from pybash.commands.awk.fields import split_text
from pybash.commands.awk.values import Array, Datum, FatalError, NumberTexts, Value, from_source, is_true, number, whole
from pybash.lazy import script_cache
from pybash.pattern import Match, Regex, watchdog

if TYPE_CHECKING:
    from pybash.commands.awk.machine import Machine

_NAN = math.copysign(math.nan, -1)  # what an invalid operation gives on x86
_KEYS = [str(index) for index in range(1, 257)]
_PLAIN_SEPARATORS = frozenset(map(chr, range(128))) - {" "}
ELEMENT_SIZE = 160


# Numbers.


def remainder(left: float, right: float) -> float:
    if left >= 0 and right > 0:
        return left % right
    if not right:
        raise FatalError("division by zero attempted in `%'")
    return _NAN if math.isinf(left) else math.fmod(left, right)


def power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError) as error:
        if base and isinstance(error, ValueError):
            return _NAN
        return math.copysign(math.inf, base if exponent % 2 == 1 else 1)


def _total(function: Callable[[float], float]) -> Callable[[float], float]:
    """As in C, with a result where Python raises."""

    def call(value: float) -> float:
        try:
            return function(value)
        except OverflowError:
            return math.inf
        except ValueError:
            return _NAN if value else -math.inf

    return call


def _bitwise(name: str, combine: Callable[[int, int], int]) -> Callable[..., float]:
    def call(*values: float) -> float:
        if not all(0 <= value < math.inf for value in values):
            raise FatalError(f"{name}: negative or infinite values are not allowed")
        return float(reduce(combine, [min(int(value), 2**64 - 1) for value in values]) % 2**64)

    return call


_exclusive_or = _bitwise("compl", operator.xor)
NUMERIC: dict[str, Callable[..., float]] = {
    **{name: _total(getattr(math, name)) for name in ("sin", "cos", "exp", "log", "sqrt")},
    **{name: _bitwise(name, getattr(operator, f"__{name}__")) for name in ("and", "or", "xor")},
    "lshift": _bitwise("lshift", lambda value, places: value << min(places, 64)),
    "rshift": _bitwise("rshift", lambda value, places: value >> min(places, 64)),
    "compl": lambda value: _exclusive_or(value, 2**53 - 1),
    "atan2": math.atan2,
}


def strtonum(value: Value) -> float:
    return from_source(value) if isinstance(value, str) else number(value)


# Strings.


def length(texts: NumberTexts, value: Value) -> float:
    return float(len(value if isinstance(value, dict) else texts.text(value)))


def substr(text: str, start: float, count: float = 1e9) -> str:
    if 1 <= start < 1e9 and 0 <= count <= 1e9:
        first = math.trunc(start) - 1
        return text[first : first + math.trunc(count)]
    first = max(whole(start), 1) - 1
    return text[first : first + max(whole(count), 0)]


def index(folds: bool, text: str, part: str) -> float:
    return (text.lower().find(part.lower()) if folds else text.find(part)) + 1.0


def upper(text: str) -> str:
    changed = text.upper()
    return changed if len(changed) == len(text) else "".join(c if len(c.upper()) > 1 else c.upper() for c in text)


def fill(array: Array, values: list[Value], first: int = 1) -> float:
    """Make `array` hold `values` under the keys from `first` up."""
    array.clear()
    if len(values) <= len(_KEYS) and first == 1:
        array.update(zip(_KEYS, values, strict=False))
    else:
        watchdog.check(ELEMENT_SIZE * len(values))
        array.update(zip(map(str, range(first, first + len(values))), values, strict=True))
    return float(len(values))


def split(
    machine: "Machine", text: str, array: Array, separator: str | Regex, separators: Array | None, as_parts: bool
) -> float:
    if separators is not None:
        _fill_separators(machine, text, separator, separators)
    is_usual = separator in _PLAIN_SEPARATORS and 0 < len(text) < 4096
    parts = text.split(separator) if is_usual else split_text(text, separator, machine.regex)  # type: ignore[arg-type]
    if len(parts) > len(_KEYS):
        return fill(array, parts if as_parts else list(map(Datum, parts)))
    array.clear()
    for key, part in zip(_KEYS, parts if as_parts else map(Datum, parts)):  # noqa: B905 - a keyword is slow
        array[key] = part
    return len(parts) + 0.0


def _fill_separators(machine: "Machine", text: str, separator: str | Regex, separators: Array) -> None:
    if isinstance(separator, str) and len(separator) < 2 and separator != " ":
        fill(separators, [Datum(separator)] * (text.count(separator) - 2 * (not separator)))
        return
    regex = separator if isinstance(separator, Regex) else machine.regex("[ \t\n]+" if separator == " " else separator)
    leads = separator == " " and text.startswith((" ", "\t", "\n"))
    fill(separators, [Datum(found[0]) for found in regex.finditer(text) if found[0]], first=int(not leads))


def patsplit(
    machine: "Machine", text: str, array: Array, regex: Regex | None = None, separators: Array | None = None
) -> float:
    regex = regex or machine.regex(machine.texts.text(machine.specials["FPAT"]))
    watchdog.check(len(text) * ELEMENT_SIZE)
    matches = list(regex.separate_matches(text)) if text else []
    if separators is not None:
        edges = [0, *(edge for found in matches for edge in found.span()), len(text)]
        fill(separators, [Datum(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)], first=0)
    return fill(array, [Datum(found[0]) for found in matches])


def matched(machine: "Machine", found: Match | None, groups: Array | None = None) -> float:
    """What `match` does with the result of its search."""
    start, end = found.span() if found else (-1, -2)
    machine.matched = slice(start, end)
    machine.specials["RSTART"], machine.specials["RLENGTH"] = start + 1.0, end - start + 0.0
    if groups is not None:
        groups.clear()
        for group in range(len(found.regs) if found else 0):
            if found and (part := found[group]) is not None:
                groups[str(group)] = Datum(part)
                groups[f"{group}{machine.subsep}start"] = found.start(group) + 1.0
                groups[f"{group}{machine.subsep}length"] = float(len(part))
    return start + 1.0


def _expander(parts: list[str | int]) -> Callable[[Match], str]:
    def expand(found: Match) -> str:
        if len(found.string) * len(parts) > 1 << 20:
            watchdog.check(len(found[0]) * len(parts))
        return "".join([part if isinstance(part, str) else found[part] or "" for part in parts])

    return expand


def _replace_one(text: str, found: Match | None, replacement: str | Callable[[Match], str]) -> tuple[str, int]:
    if not found:
        return text, 0
    new = replacement if isinstance(replacement, str) else replacement(found)
    return text[: found.start()] + new + text[found.end() :], 1


_SUB_ESCAPES: dict[str, list[str | int]] = {"\\\\\\&": ["\\&"], "\\\\&": ["\\", 0], "\\&": ["&"], "&": [0]}


@script_cache(maxsize=256)
def editor(regex: Regex, template: str, every: bool) -> Callable[[str], tuple[str, int]]:
    """sub or gsub, as a function from a text to the new text and a count."""
    tokens = re.split(r"(\\\\\\[&\\]|\\{0,2}&)", template)
    parts = [part for token in tokens for part in _SUB_ESCAPES.get(token, ["\\\\" if token == "\\" * 4 else token])]
    replacement = _expander(parts) if 0 in parts else "".join(map(str, parts))
    return regex.replacer(replacement) if every else lambda text: _replace_one(text, regex.search(text), replacement)


def gensub(texts: NumberTexts, regex: Regex, template: str, which: Value, text: str) -> str:
    parts: list[str | int] = re.split(r"(?s)(\\.|&)", template)
    for place in range(1, len(parts), 2):
        token = str(parts[place])
        group = 0 if token == "&" else int(token[1]) if token[1] in "0123456789" else None
        parts[place] = token[1] if group is None else group if group <= regex.groups else ""
    if texts.text(which).startswith(("g", "G")):
        return regex.replace(text, _expander(parts))[0]
    skipped = min(max(whole(number(which)), 1) - 1, len(text) + 1)
    return _replace_one(text, next(islice(regex.separate_matches(text), skipped, None), None), _expander(parts))[0]


# Time.


def systime() -> float:
    return float(int(time.time()))


def strftime(machine: "Machine", template: str | None = None, seconds: float | None = None, utc: Value = 0.0) -> str:
    from pybash.runtime import clock

    if template is None:
        template = machine.texts.text(machine.array("PROCINFO")["strftime"])
    moment = whole(systime() if seconds is None else seconds)
    if abs(moment) > 6e16:
        return ""
    return clock.strftime(template, moment * 10**9, "GMT0" if is_true(utc) else machine.environment().get("TZ"))


def mktime(machine: "Machine", text: str, utc: float = 0) -> float:
    from pybash.runtime import clock

    found = re.match(r"\s*([-+]?[0-9]{1,9})" + r"\s+([-+]?[0-9]{1,9})" * 5, text)
    if not found:
        return -1.0
    seconds = clock.wall_seconds(*map(int, found.groups()))
    return float(seconds if utc else clock.from_wall(seconds, machine.environment().get("TZ")))
