"""Time zones and time formats, without the host's zone database, C library or locale."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from io import BytesIO
from typing import NamedTuple

from pybash.lazy import script_cache
from pybash.limits import LimitExceeded

SECOND = 10**9
DAY = 86400
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
MONTHS = ("January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
          "November", "December")  # fmt: skip

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CYCLE = 146097 * DAY  # the calendar repeats after 400 years, which takes us past the years that datetime knows
_LONGEST_TEXT = 1 << 26


def zone_file(name: str) -> bytes | None:
    if not re.fullmatch(r"[A-Z][\w+-]{0,40}(/[A-Za-z][\w+-]{0,40}){0,2}", name, re.ASCII):
        return None
    from importlib.resources import files

    place = files("tzdata") / "zoneinfo"
    for part in name.split("/"):  # by listing, so that letter case counts on every host
        if not place.is_dir() or part not in {child.name for child in place.iterdir()}:
            return None
        place /= part
    return None if place.is_dir() else place.read_bytes()


def _from_database(name: str) -> tzinfo | None:
    if not (data := zone_file(name)):
        return None
    from zoneinfo import ZoneInfo

    return ZoneInfo.from_file(BytesIO(data), name)


def _from_rule(rule: str) -> tzinfo:
    """A POSIX string such as CET-1CEST,M3.5.0,M10.5.0/3. As in glibc, a bad one is UTC under another name."""
    import io
    import struct
    from zoneinfo import ZoneInfo

    if "," not in rule and re.search(r"\d(<.*>|[A-Za-z]{3,})[-+\d:]*$", rule):
        rule += ",M3.2.0,M11.1.0"
    # A zone file with no transitions leaves everything to the rule in its footer.
    block = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 1, 4) + bytes(6) + b"UTC\0"
    try:
        if re.match(r"(<[-+\w]{3,}>|[A-Za-z]{3,})[-+]?\d", rule) and rule.isprintable():
            found = ZoneInfo.from_file(io.BytesIO(block * 2 + f"\n{rule}\n".encode("ascii")))
            for month in (1, 7):
                datetime(2000, month, 1, tzinfo=found).utcoffset()  # raises for an offset of a day or more
            return found
    except ValueError:
        pass
    name = re.match(r"[A-Za-z]{3,}", rule)
    return timezone(timedelta(0), name[0] if name else "")


@script_cache(maxsize=64)
def zone(tz: str | None) -> tzinfo:
    """The zone that a TZ variable names."""
    name = (tz or "").removeprefix(":").removeprefix("/usr/share/zoneinfo/")
    return UTC if name in ("", "UTC", "UTC0", "Etc/UTC") else _from_database(name) or _from_rule(name[:200])


class LocalTime(NamedTuple):
    """`clock` is right but for its year, which may be off by a multiple of 400."""

    ns: int
    year: int
    clock: datetime

    @property
    def offset(self) -> int:
        """Seconds east of Greenwich."""
        return int((self.clock.utcoffset() or timedelta()).total_seconds())

    @property
    def weekday(self) -> int:
        """0 is Sunday."""
        return self.clock.isoweekday() % 7

    @property
    def yearday(self) -> int:
        """0 is the first of January."""
        return self.clock.toordinal() - date(self.clock.year, 1, 1).toordinal()


def _cycles(seconds: int) -> int:
    """How many times 400 years to take off to come within datetime's range, leaving recorded history alone."""
    cycles = seconds // _CYCLE
    return cycles - 2 if cycles > 2 else cycles + 2 if cycles < -2 else 0


def local_time(ns: int, tz: str | None) -> LocalTime:
    seconds = ns // SECOND
    cycles = _cycles(seconds)
    clock = (_EPOCH + timedelta(0, seconds - cycles * _CYCLE)).astimezone(zone(tz))
    return LocalTime(ns, clock.year + 400 * cycles, clock)


def wall_seconds(year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0) -> int:
    """Seconds since 1970 on a clock that is never changed. Fields past their range carry over."""
    cycles, months = divmod((year - 2000) * 12 + month - 1, 4800)
    days = date(2000 + months // 12, months % 12 + 1, 1).toordinal() - _EPOCH.toordinal() + day - 1
    return cycles * _CYCLE + days * DAY + hour * 3600 + minute * 60 + second


def from_wall(seconds: int, tz: str | None) -> int:
    """When the zone's clocks show `wall_seconds`. Of a time that comes twice, the one that glibc's search finds."""
    guess = local_time(seconds * SECOND, tz).offset
    if local_time((seconds - guess) * SECOND, tz).offset == guess:
        return seconds - guess
    clock = (_EPOCH + timedelta(0, seconds - _cycles(seconds) * _CYCLE)).replace(tzinfo=zone(tz))
    return seconds - LocalTime(0, 0, clock).offset


def _iso_year(time: LocalTime) -> int:
    return time.year + time.clock.isocalendar().year - time.clock.year


# Each has its usual width and padding.
_NUMBERS: dict[str, tuple[int, str, Callable[[LocalTime], int]]] = {
    "C": (2, "0", lambda t: t.year // 100),
    "d": (2, "0", lambda t: t.clock.day),
    "e": (2, "_", lambda t: t.clock.day),
    "g": (2, "0", lambda t: _iso_year(t) % 100),
    "G": (4, "0", _iso_year),
    "H": (2, "0", lambda t: t.clock.hour),
    "I": (2, "0", lambda t: t.clock.hour % 12 or 12),
    "j": (3, "0", lambda t: t.yearday + 1),
    "k": (2, "_", lambda t: t.clock.hour),
    "l": (2, "_", lambda t: t.clock.hour % 12 or 12),
    "m": (2, "0", lambda t: t.clock.month),
    "M": (2, "0", lambda t: t.clock.minute),
    "q": (1, "0", lambda t: (t.clock.month + 2) // 3),
    "s": (1, "0", lambda t: t.ns // SECOND),
    "S": (2, "0", lambda t: t.clock.second),
    "u": (1, "0", lambda t: t.weekday or 7),
    "U": (2, "0", lambda t: (t.yearday + 7 - t.weekday) // 7),
    "V": (2, "0", lambda t: t.clock.isocalendar().week),
    "w": (1, "0", lambda t: t.weekday),
    "W": (2, "0", lambda t: (t.yearday + 7 - t.clock.weekday()) // 7),
    "y": (2, "0", lambda t: abs(t.year) % 100),
    "Y": (4, "0", lambda t: t.year),
}
_WORDS: dict[str, Callable[[LocalTime], str]] = {
    "a": lambda t: WEEKDAYS[t.weekday][:3],
    "A": lambda t: WEEKDAYS[t.weekday],
    "b": lambda t: MONTHS[t.clock.month - 1][:3],
    "B": lambda t: MONTHS[t.clock.month - 1],
    "c": lambda t: _format("%a %b %e %T %-Y", t),
    "D": lambda t: _format("%m/%d/%y", t),
    "n": lambda t: "\n",
    "p": lambda t: "AM" if t.clock.hour < 12 else "PM",
    "P": lambda t: "am" if t.clock.hour < 12 else "pm",
    "r": lambda t: _format("%I:%M:%S %p", t),
    "R": lambda t: _format("%H:%M", t),
    "t": lambda t: "\t",
    "T": lambda t: _format("%H:%M:%S", t),
    "Z": lambda t: t.clock.tzname() or "",
    "%": lambda t: "%",
}
_WORDS |= {"h": _WORDS["b"], "x": _WORDS["D"], "X": _WORDS["T"]}


def _padded(sign: str, digits: str, width: int, pad: str) -> str:
    if pad == "-":
        return sign + digits
    return (sign + digits).rjust(width) if pad == "_" else sign + digits.rjust(width - len(sign), "0")


def _offset(offset: int, colons: int, width: int, pad: str) -> str:
    hours, minutes, seconds = abs(offset) // 3600, abs(offset) // 60 % 60, abs(offset) % 60
    if colons == 3:
        colons = 2 if seconds else 1 if minutes else 3
    texts = (f"{hours * 100 + minutes}", f"{hours}:{minutes:02}", f"{hours}:{minutes:02}:{seconds:02}", f"{hours}")
    return _padded("-" if offset < 0 else "+", texts[colons], width or (5, 6, 9, 3)[colons], pad)


def _convert(time: LocalTime, flags: str, width: int, letter: str) -> str | None:
    pad = flags.replace("^", "").replace("#", "")[-1:]
    if letter in _NUMBERS:
        usual, usual_pad, field = _NUMBERS[letter]
        number = field(time)
        long_year = pad == "+" and letter in "CGY" and max(width, len(str(number))) > usual
        return _padded("-" if number < 0 else "+" * long_year, str(abs(number)), width or usual, pad or usual_pad)
    if letter == "F":
        year = _convert(time, pad, max(width - 6, 1), "Y") if pad or width else _convert(time, "+", 4, "Y")
        return f"{year}-{time.clock.month:02}-{time.clock.day:02}"
    if letter == "N":
        digits = f"{time.ns % SECOND:09}"[: width or 9]
        if pad == "_" or (pad == "-" and width):
            return (digits.rstrip("0") or "0").ljust((width or 9) * (pad == "_"))
        return digits.ljust(width, "0")
    if letter.endswith("z"):
        return _offset(time.offset, len(letter) - 1, width, pad)
    if letter not in _WORDS:
        return None
    text = _WORDS[letter](time)
    if "#" in flags and letter in "pZ":
        text = text.lower()
    elif ("^" in flags and letter != "P") or ("#" in flags and letter in "aAbBh"):
        text = text.upper()
    return _padded("", text, width, pad or "_")


@script_cache(maxsize=128)
def _directives(format: str) -> tuple[list[tuple[str, str, str, int, str]], str]:
    """For each directive the text before it, its own text, flags, width and letter. Then the text after the last."""
    parts = re.split(r"(?s)(%([-_0+^#]*)([0-9]*)[EO]?(:{1,3}z|.?))", format)
    widths = [int(digits[:12] or 0) for digits in parts[3::5]]
    if sum(widths) > _LONGEST_TEXT:
        raise LimitExceeded("memory")
    return list(zip(parts[::5], parts[1::5], parts[2::5], widths, parts[4::5], strict=False)), parts[-1]


def _format(format: str, time: LocalTime) -> str:
    directives, tail = _directives(format)
    pieces = []
    for before, text, flags, width, letter in directives:
        converted = _convert(time, flags, width, letter)
        pieces += [before, text.rjust(width) if converted is None else converted]
    return "".join(pieces) + tail


def strftime(format: str, ns: int, tz: str | None) -> str:
    """`ns` nanoseconds after 1970 with GNU's directives and flags, in the C locale. `tz` is the TZ variable."""
    return _format(format, local_time(ns, tz))
