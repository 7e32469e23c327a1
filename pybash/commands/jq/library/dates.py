"""Builtins for dates. A broken-down time is [year, month from 0, day, hour, minute, second, weekday, yearday]."""

import re
from time import time

from pybash.commands.jq.natives import NATIVES, native
from pybash.commands.jq.values import NUMBERS, JqError, Value, whole
from pybash.lazy import script_cache
from pybash.runtime.clock import MONTHS, SECOND, WEEKDAYS, from_wall, local_time, strftime, wall_seconds

_SHORTHANDS = {"T": "%H:%M:%S", "X": "%H:%M:%S", "R": "%H:%M", "F": "%Y-%m-%d", "D": "%m/%d/%y", "x": "%m/%d/%y"}
_SHORTHANDS |= {"r": "%I:%M:%S %p", "c": "%a %b %e %H:%M:%S %Y", "h": "%b", "B": "%b", "A": "%a", "e": "%d", "k": "%H"}
_SHORTHANDS |= {"l": "%I", "n": " ", "t": " "}
_RANGES = {"Y": (0, 9999), "y": (0, 99), "m": (1, 12), "d": (1, 31), "H": (0, 23), "I": (1, 12), "M": (0, 59)}
_RANGES |= {"S": (0, 61), "j": (1, 366), "u": (1, 7), "w": (0, 6), "s": (0, 10**15)}
_FIELDS = {letter: rf"\s*([0-9]{{1,{len(str(high))}}}+)" for letter, (_, high) in _RANGES.items()}
_FIELDS |= {"p": "(AM|PM)", "z": r"\s*(Z|[-+][0-9]{2}(?::?[0-9]{2})?)", "Z": r"\s*(\S*+)", "%": "(%)"}
_FIELDS |= {
    key: f"({'|'.join(f'{name}|{name[:3]}' for name in names)})" for key, names in (("b", MONTHS), ("a", WEEKDAYS))
}

NATIVES["now/0"] = lambda _: time()


@native("gmtime/0", "_localtime/1")
def _break_down(seconds: Value, zone: Value = None) -> list[Value]:
    if type(seconds) not in NUMBERS:
        raise JqError("gmtime() requires numeric inputs")
    if not abs(seconds) < 1 << 55:
        raise JqError("error converting number of seconds since epoch to datetime")
    moment = local_time(int(seconds) * SECOND, zone)
    clock = moment.clock
    second = clock.second + seconds % 1
    return [moment.year, clock.month - 1, clock.day, clock.hour, clock.minute, second, moment.weekday, moment.yearday]


@native("mktime/0")
def _seconds(parts: Value, caller: str = "mktime") -> int:
    if type(parts) is not list or not all(type(part) in NUMBERS and part == part for part in parts[:8]):
        wanted = "array" if caller == "mktime" and type(parts) is not list else "parsed datetime"
        raise JqError(f"{caller} requires {wanted} inputs")
    year, month, *rest = [whole(part, 1 << 31) for part in [*parts, *[1900, 0, 0, 0, 0, 0][len(parts) :]][:6]]
    return wall_seconds(year, month + 1, *rest)


@native("strftime/1", "_strflocaltime/2")
def _format(moment: Value, layout: Value, *zones: Value) -> str:
    caller, zone = ("strflocaltime/1", zones[0]) if zones else ("strftime/1", None)
    seconds = whole(moment) if type(moment) in NUMBERS else from_wall(_seconds(moment, caller), zone)
    if type(layout) is not str:
        raise JqError(f"{caller} requires a string format")
    return strftime(layout, seconds * SECOND, zone)


@script_cache(maxsize=64)
def _reader(layout: str) -> tuple[re.Pattern[str], list[str]]:
    layout = re.sub(r"%[-_0^#EO]*(.)", lambda match: _SHORTHANDS.get(match[1], "%" + match[1]), layout)
    letters, pattern = [], ""
    for letter, space, other in re.findall(r"%(.)|(\s+)|(.)", layout.replace("%e", "%d"), re.DOTALL):
        pattern += f"(?>{_FIELDS.get(letter, '((?!))')})" if letter else r"\s*+" if space else re.escape(other)
        letters += letter
    return re.compile(pattern + r"(?=\s|\Z)", re.IGNORECASE), letters


@native("strptime/1")
def _parse(text: Value, layout: Value) -> list[Value]:
    if type(text) is not str or type(layout) is not str:
        raise JqError("strptime/1 requires string inputs and arguments")
    pattern, letters = _reader(layout)
    match = pattern.match(text)
    found = dict(zip(letters, match.groups(), strict=True)) if match else {}
    numbers = {letter: int(digits) for letter, digits in found.items() if letter in _RANGES}
    if not match or any(not _RANGES[key][0] <= number <= _RANGES[key][1] for key, number in numbers.items()):
        raise JqError(f'date "{text}" does not match format "{layout}"')
    if "s" in numbers:
        return _break_down(numbers["s"])
    year = numbers.get("Y", (numbers["y"] - 69) % 100 + 1969 if "y" in numbers else 1900)
    month = [name[:3] for name in MONTHS].index(found["b"][:3].title()) if "b" in found else numbers.get("m", 1) - 1
    hour = numbers["I"] % 12 + 12 * (found.get("p", "").upper() == "PM") if "I" in numbers else numbers.get("H", 0)
    day = numbers.get("d", numbers.get("j", 0))
    date = _break_down(wall_seconds(year, month + 1, day))
    parts = date[:3] if "j" in numbers else [year, month, day]
    rest = [text[match.end() :]] * (match.end() < len(text))
    return [*parts, hour, numbers.get("M", 0), numbers.get("S", 0), *date[6:], *rest]
