"""GNU's date phrases, as in `date -d "last friday 5pm"`."""

import re
from collections.abc import Callable
from time import time_ns

from pybash.runtime.clock import DAY, MONTHS, SECOND, WEEKDAYS, from_wall, local_time, wall_seconds

_MONTHS = {name.lower()[:size]: n for n, name in enumerate(MONTHS, 1) for size in (3, 9)} | {"sept": 9}
_WEEKDAYS = {name.lower()[:size]: n for n, name in enumerate(WEEKDAYS) for size in (3, 9)}
_WEEKDAYS |= {"tues": 2, "wednes": 3, "thur": 4, "thurs": 4}
_COUNTED = "this first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ORDINALS = {word: n for n, word in enumerate(_COUNTED.split()) if word != "second"} | {"last": -1, "next": 1}
_NEAR_DAYS = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
_UNITS = {  # months, days and seconds
    "year": (12, 0, 0), "month": (1, 0, 0), "fortnight": (0, 14, 0), "week": (0, 7, 0), "day": (0, 1, 0),
    "hour": (0, 0, 3600), "minute": (0, 0, 60), "min": (0, 0, 60), "second": (0, 0, 1), "sec": (0, 0, 1),
}  # fmt: skip
_ZONES = {
    -12: "y", -11: "sst x", -10: "hst hast w", -9: "akst hadt v", -8: "pst akdt u", -7: "mst pdt t", -6: "cst mdt s",
    -5: "est cdt r", -4: "ast clt edt q", -3.5: "nst", -3: "art brt adt clst p", -2.5: "ndt", -2: "brst o", -1: "n",
    0: "gmt ut utc wet z", 1: "west bst wat cet met mez a", 2: "cest mest mesz eet cat sast b", 3: "eest eat msk c",
    4: "msd d", 5: "e", 5.5: "ist", 6: "f", 7: "g", 8: "sgt h", 9: "kst jst i", 10: "gst k", 11: "l", 12: "nzst m",
    13: "nzdt",
}  # fmt: skip
_OFFSETS = {name: int(hours * 3600) for hours, names in _ZONES.items() for name in names.split()}

_WORD_END = r"(?![a-z])"
_MONTH = rf"({'|'.join(_MONTHS)}){_WORD_END}\.?"
_UNIT = rf"({'|'.join(_UNITS)})s?{_WORD_END}"
_ORDINAL = "|".join(_ORDINALS)
_OFFSET = r"[-+]\s*\d+(?:\s*:\s*\d+)?"
_MERIDIAN = rf"([ap])\.?m{_WORD_END}\.?"
_NO_TIME = rf"(?![\d:]|\s*(?:[ap]\.?m|(?:{'|'.join(_UNITS)})s?){_WORD_END})"  # after a number that may be a year
_LATEST = 67767976233532799  # where the year no longer fits a C int


def _nanoseconds(number: str) -> int:
    whole, _, fraction = "".join(number.replace(",", ".").split()).partition(".")
    return int(whole + fraction[:9].ljust(9, "0"))


def _offset(text: str) -> int:
    hours, colon, minutes = text[1:].strip().partition(":")
    if not colon and len(hours) > 2:
        hours, minutes = hours[:-2], hours[-2:]
    seconds = int(hours) * 3600 + int(minutes or 0) * 60
    if seconds > DAY:
        raise ValueError(text)
    return -seconds if text[0] == "-" else seconds


def _full_year(digits: str) -> int:
    """Two digits stand for 1969 to 2068."""
    year = int(digits)
    return year if len(digits) != 2 else year + (2000 if year < 69 else 1900)


def _is_date(year: int, month: int, day: int) -> bool:
    return 1 <= month <= 12 and day >= 1 and wall_seconds(year, month, day) < wall_seconds(year, month + 1, 1)


def _local_instant(wall: int, tz: str | None) -> int:
    """Raises `ValueError` for a time that the clocks skip."""
    instant = from_wall(wall, tz)
    if instant + local_time(instant * SECOND, tz).offset != wall:
        raise ValueError("no such time")
    return instant


class _Phrase:
    """Takes in a phrase's items, one method for each kind, then works out the moment."""

    def __init__(self, now: int, tz: str | None) -> None:
        self.tz = tz
        self.now = local_time(now, tz)
        self.year, self.month, self.day = self.now.year, self.now.clock.month, self.now.clock.day
        self.time = 0  # nanoseconds after midnight
        self.offset: int | None = None
        self.weekday = self.weeks = 0
        self.shift = [0, 0, 0]  # months, days and nanoseconds
        self.seen: set[str] = set()

    def once(self, kind: str) -> None:
        if kind in self.seen:
            raise ValueError(kind)
        self.seen.add(kind)

    def date(self, year: str | None, month: str, day: str) -> None:
        self.once("date")
        self.month, self.day = _MONTHS.get(month) or int(month), int(day)
        if year:
            self.once("year")
            self.year = _full_year(year)

    def month_first(self, month: str, day: str, year: str | None) -> None:
        self.date(year, month, day)

    def day_first(self, day: str, month: str, year: str | None) -> None:
        self.date(year, month, day)

    def clock(self, hours: str, minutes: str, seconds: str, meridian: str = "", offset: str = "") -> None:
        self.once("time")
        hour, minute, ns = int(hours), int(minutes or 0), _nanoseconds(seconds or "0")
        if not (1 <= hour <= 12 if meridian else hour < 24) or minute > 59 or ns >= 60 * SECOND:
            raise ValueError(hours)
        if meridian:
            hour = hour % 12 + 12 * (meridian == "p")
        self.time = (hour * 60 + minute) * 60 * SECOND + ns
        if offset:
            self.zone("utc", offset)

    def zone(self, name: str, offset: str | None, summer: str | None = None) -> None:
        self.once("zone")
        if name not in ("utc", "gmt") and not offset:  # the zone's own names come first: CST is also Chinese
            for months in (0, 3, 6, 9):
                local = local_time(self.now.ns + months * 30 * DAY * SECOND, self.tz)
                if (local.clock.tzname() or "").lower() == name:
                    self.offset = local.offset
                    return
        if name not in _OFFSETS:
            raise ValueError(name)
        self.offset = _OFFSETS[name] + (_offset(offset) if offset else 3600 if summer else 0)

    def named_day(self, ordinal: str | None, name: str) -> None:
        self.once("weekday")
        self.weekday = _WEEKDAYS[name]
        self.weeks = _ORDINALS[ordinal] if ordinal in _ORDINALS else int(ordinal or 0)

    def relative(self, count: str | None, unit: str, direction: str | None = None) -> None:
        self.seen.add("relative")
        amount = _ORDINALS[count] * SECOND if count in _ORDINALS else _nanoseconds(count or "1")
        amount *= -1 if direction == "ago" else 1
        if amount % SECOND and not unit.startswith("sec"):
            raise ValueError(unit)
        months, days, seconds = _UNITS[unit]
        self.shift[0] += amount // SECOND * months
        self.shift[1] += amount // SECOND * days
        self.shift[2] += amount * seconds

    def near_day(self, word: str) -> None:
        self.relative(str(_NEAR_DAYS[word]), "day")

    def number(self, digits: str) -> None:
        seen = self.seen
        if "date" in seen and not seen & {"year", "relative"} and ("time" in seen or len(digits) > 2):
            self.once("year")
            self.year = _full_year(digits)
        elif len(digits) > 4:
            self.date(digits[:-4], digits[-4:-2], digits[-2:])
        elif len(digits) > 2:
            self.clock(digits[:-2], digits[-2:], "")
        else:
            self.clock(digits, "", "")

    def moment(self) -> int:
        seen, (months, days, ns) = self.seen, self.shift
        if not _is_date(self.year, self.month, self.day):
            raise ValueError("no such day")
        keeps_time = "relative" in seen and not seen & {"date", "time", "weekday"}
        if keeps_time:
            self.time = (self.now.ns + self.now.offset * SECOND) % (DAY * SECOND)
        seconds, fraction = divmod(self.time, SECOND)
        wall = wall_seconds(self.year, self.month, self.day, second=seconds)
        if self.offset is None and keeps_time and not (months or days):
            return self.now.ns + ns
        if self.offset is None:
            _local_instant(wall, self.tz)
        if "weekday" in seen and "date" not in seen:
            ahead = (self.weekday - self.now.weekday) % 7
            days += ahead + 7 * (self.weeks - (self.weeks > 0 and ahead > 0))
        moved = wall_seconds(self.year, self.month + months, self.day + days, second=seconds)
        if self.offset is not None:
            instant = moved - self.offset
        elif seen & {"date", "time", "weekday"}:
            instant = from_wall(moved, self.tz)
        else:
            instant = moved - self.now.offset  # mktime keeps the present's daylight saving
        return instant * SECOND + fraction + ns


_ITEMS: list[tuple[str, Callable[..., None]]] = [
    (r"(\d+)-(\d+)-(\d+)(?:\s*t(?=\s*\d))?", _Phrase.date),
    (rf"(\d+):(\d+)(?::(\d+(?:[.,]\d+)?))?\s*(?:{_MERIDIAN}|({_OFFSET}))?", _Phrase.clock),
    (rf"(\d+)()()\s*{_MERIDIAN}", _Phrase.clock),
    (r"(\d{4,})/(\d+)/(\d+)", _Phrase.date),
    (r"(\d+)/(\d+)(?:/(\d+))?", _Phrase.month_first),
    (rf"(?:([-+]?\s*\d+(?:[.,]\d+)?|{_ORDINAL})\s*)?{_UNIT}(?:\s*(ago|hence))?", _Phrase.relative),
    (rf"(\d+)\s*-?{_MONTH}(?:\s*-?(\d+){_NO_TIME})?", _Phrase.day_first),
    (rf"{_MONTH}\s*-?(\d+)(?:\s*[-,]\s*(\d+){_NO_TIME})?", _Phrase.month_first),
    (rf"(?:({_ORDINAL}|\d+)\s*)?({'|'.join(_WEEKDAYS)}){_WORD_END}\.?\s*,?", _Phrase.named_day),
    (rf"({'|'.join(_NEAR_DAYS)}){_WORD_END}", _Phrase.near_day),
    (rf"(\d{{1,2}})()()()\s*({_OFFSET}){_NO_TIME}", _Phrase.clock),
    (r"(\d+)(?:t(?=\d))?", _Phrase.number),
    (rf"([a-z]+)(?:\s*({_OFFSET}){_NO_TIME}|\s+(dst))?", _Phrase.zone),
]


def parse_date(text: str, tz: str | None, now: int | None = None) -> int:
    """Nanoseconds since 1970. Relative items count from `now`. Raises `ValueError` with the message for the user."""
    invalid = ValueError(f"invalid date ‘{text}’")
    if len(text) > 1000:
        raise invalid
    if own_zone := re.match(r'\s*TZ="([^"]*)"', text):
        tz, text = own_zone[1], text[own_zone.end() :]
    text = re.sub(r"\([^()]*\)?", " ", text.lower()).strip()
    try:
        if not text.isascii():
            raise invalid
        if stamp := re.fullmatch(r"@\s*([-+]?\s*\d+(?:[.,]\d+)?)", text):
            moment = _nanoseconds(stamp[1])
        else:
            moment = _read(text, _Phrase(time_ns() if now is None else now, tz))
    except ValueError:
        raise invalid from None
    if abs(moment) // SECOND > _LATEST:
        raise invalid
    return moment


def _read(text: str, phrase: _Phrase) -> int:
    while text:
        for pattern, take in _ITEMS:
            if match := re.match(pattern, text):
                take(phrase, *match.groups())
                text = text[match.end() :].lstrip()
                break
        else:
            if text[0] not in "+-" or text[1:].lstrip()[:1].isdigit():
                raise ValueError(text)
            text = text[1:].lstrip()  # GNU passes over a sign with no number
    return phrase.moment()


def parse_stamp(year_digits: str | None, digits: str, seconds: str | None, tz: str | None) -> int:
    """The MMDDhhmm of `touch -t` and of `date`, by default in this year. Raises `ValueError`."""
    year = _full_year(year_digits) if year_digits else local_time(time_ns(), tz).year
    month, day, hour, minute = (int(digits[place : place + 2]) for place in range(0, 8, 2))
    if not _is_date(year, month, day) or hour > 23 or minute > 59 or int(seconds or 0) > 60:
        raise ValueError(digits)
    return (_local_instant(wall_seconds(year, month, day, hour, minute), tz) + int(seconds or 0)) * SECOND
