"""Local time by `TZ`. The runtime's C library knows only UTC, so the shell is asked for the zone's rules."""

import gc
import logging
import os
import re
import sys
import time
from functools import cache
from typing import Any

from .bridge import call, replace

_BLOCK = 1 << 25  # as in services.py
_DAY = 86400
_gmtime, _timegm, _strftime, _asctime = time.gmtime, time.mktime, time.strftime, time.asctime
# What musl gets right comes first. For a directive that it lacks, it would return nothing at all.
_DIRECTIVE = re.compile(r"(?s)%(?:([%aAbBcdDeFhHIjmMnprRStTuUVwWxXyY]|-[dHIjmMS])|[-_0^#]*\d{0,3}[EO]?(.?))")
_GLIBC_LETTERS = set("aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyY")
zone = ""  # TZ as `tzset` found it, or nothing for UTC


@cache
def _periods(tz: str, block: int) -> Any:
    return call("periods", tz, block * _BLOCK)[::-1]


def _rule(seconds: int) -> tuple[int, bool, str]:
    """The offset, whether it is daylight saving time, and the name."""
    for start, offset, is_dst, name in _periods(zone, seconds // _BLOCK) if zone else ():
        if start <= seconds:
            return offset, is_dst, name
    return 0, False, "UTC"


def offset_at(seconds: int) -> int:
    return _rule(seconds)[0]


def wall_offset(wall: int, fold: int = 0) -> int:
    """Where the clocks show that time twice or never, the offset before the change; with `fold`, the one after it."""
    wanted, other = (offset_at(wall - _DAY), offset_at(wall + _DAY))[:: -1 if fold else 1]
    return other if offset_at(wall - wanted) != wanted and offset_at(wall - other) == other else wanted


def _localtime(seconds: float | None = None) -> time.struct_time:
    whole = int((time.time() if seconds is None else seconds) // 1)
    offset, is_dst, name = _rule(whole)
    return time.struct_time((*_gmtime(whole + offset)[:8], int(is_dst), name, offset))


def _wall(fields: Any) -> int:
    return int(_timegm(time.struct_time((*fields[:8], 0))))


def _mktime(fields: Any) -> float:
    wall = _wall(fields)
    offset = wall_offset(wall)
    if fields[8] >= 0:  # as in glibc, the offset of the nearest period of that kind
        rules = (_rule(wall - offset + days * _DAY) for days in sorted(range(-364, 365, 7), key=abs))
        offset = next(
            (found for found, is_dst, _ in rules if is_dst == bool(fields[8])), offset + 3600 * bool(fields[8])
        )
    return float(wall - offset)


def _format(format: str, fields: Any = None) -> str:
    fields = _localtime() if fields is None else fields

    def convert(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        if match[2] == "s":
            return str(int(_mktime(fields)))
        if match[2] == "Z":
            text = getattr(fields, "tm_zone", None) or ("" if fields[8] < 0 else time.tzname[fields[8] > 0])
        elif match[2] == "z":
            offset = getattr(fields, "tm_gmtoff", None) or 0
            text = f"{'-' if offset < 0 else '+'}{abs(offset) // 3600:02}{abs(offset) // 60 % 60:02}" * (fields[8] >= 0)
        else:
            text = call("strftime", match[0], _wall(fields)) if match[2] in _GLIBC_LETTERS else match[0]
        return text.replace("%", "%%")

    return _strftime(_DIRECTIVE.sub(convert, format), fields)


@cache
def _fit_datetime() -> None:
    """Its C types call the C library. Their methods are replaced in place, since other C modules know those types."""
    from datetime import UTC, date, datetime, timedelta, timezone

    now, from_timestamp = vars(datetime)["now"], vars(datetime)["fromtimestamp"]
    timestamp, astimezone = datetime.timestamp, datetime.astimezone
    epoch, second = datetime(1970, 1, 1, tzinfo=UTC), timedelta(seconds=1)

    def naive(utc: datetime) -> datetime:
        offset = offset_at(seconds := (utc - epoch) // second)
        return (utc + offset * second).replace(tzinfo=None, fold=int(wall_offset(seconds + offset) != offset))

    def aware(moment: datetime) -> datetime:
        if moment.utcoffset() is not None:
            return moment
        offset = wall_offset((moment.replace(tzinfo=UTC) - epoch) // second, moment.fold)
        return moment.replace(tzinfo=timezone(offset * second))

    def in_zone(self: datetime, tz: Any = None) -> datetime:
        self = aware(self)
        if tz is None:
            offset, _, name = _rule((self - epoch) // second)
            tz = timezone(offset * second, name)
        return astimezone(self, tz)

    def at(cls: type, timestamp: float, tz: Any = None) -> Any:
        return from_timestamp(cls, timestamp, tz) if tz else naive(from_timestamp(cls, timestamp, UTC))

    def change(kind: type, **methods: object) -> None:
        gc.get_referents(vars(kind))[0].update(methods)

    change(datetime, now=classmethod(lambda cls, tz=None: now(cls, tz) if tz else naive(now(cls, UTC))))
    change(datetime, fromtimestamp=classmethod(at), timestamp=lambda self: timestamp(aware(self)), astimezone=in_zone)
    change(date, fromtimestamp=classmethod(lambda cls, seconds: cls(*_localtime(seconds)[:3])))
    change(date, today=classmethod(lambda cls: cls.fromtimestamp(time.time())))
    sys._clear_internal_caches()  # type: ignore[attr-defined]


def _tzset() -> None:
    global zone
    zone = os.environ.get("TZ", "")
    zone = "" if zone == "UTC" else zone
    if zone:
        _fit_datetime()
    year = 31557600
    january = int(time.time()) // year * year
    winter, summer = sorted((_rule(january), _rule(january + year // 2)))
    vars(time).update(timezone=-winter[0], altzone=-summer[0], daylight=int(winter[0] != summer[0]))
    time.tzname = winter[2], summer[2]


def install() -> None:
    replace(time, localtime=_localtime, mktime=_mktime, strftime=_format, tzset=_tzset)
    replace(time, gmtime=lambda seconds=None: time.struct_time((*_gmtime(seconds), "GMT", 0)))
    replace(time, asctime=lambda fields=None: _asctime(fields or _localtime()))
    replace(time, ctime=lambda seconds=None: _asctime(_localtime(seconds)))
    logging.Formatter.converter = time.localtime  # it was imported earlier
    _tzset()
