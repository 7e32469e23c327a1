"""Keeping work out of `import pybash`."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(re.compile(*self._arguments), name)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, put off until a method is first used. A script needs few of the shell's many patterns."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
