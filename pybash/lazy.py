"""Doing work late, and only once."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
LONG = 1 << 14


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(re.compile(*self._arguments), name)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, put off until a method is first used. A script needs few of the shell's many patterns."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))


def _length(value: object) -> int:
    return len(value) if isinstance(value, str | bytes) else sum(map(_length, value)) if type(value) is tuple else 0


def script_cache(maxsize: int) -> Callable[[Function], Function]:
    """`lru_cache` for text that scripts supply. No budget covers a cache, so it keeps at most one long text."""

    def decorate(function: Function) -> Function:
        @lru_cache(maxsize)
        @wraps(function, updated=())
        def cached(*arguments: Any, **keywords: Any) -> Any:
            if _length(arguments) > LONG:
                cached.cache_clear()
            return function(*arguments, **keywords)

        return cast(Function, cached)

    return decorate
