"""Tab stops, for expand and unexpand."""

import re
from bisect import bisect_right

from pybash.commands import CommandError


class TabStops:
    """From lists such as `4`, `3,8,20`, `3,8,/4` (then multiples of 4) and `3,8,+4` (then every 4)."""

    def __init__(self, lists: list[str]) -> None:
        self.stops: list[int] = []
        self.interval = self.origin = 0
        for item in filter(None, re.split("[, \t]", ",".join(lists))):
            digits = item.lstrip("/+")
            if not (digits.isascii() and digits.isdigit()):
                raise CommandError(f"tab size contains invalid character(s): ‘{digits.lstrip('0123456789')}’")
            if len(digits) > 18:
                raise CommandError(f"tab stop is too large ‘{digits}’")
            if self.interval:
                raise CommandError("'/' and '+' specifiers are only allowed with the last value")
            if digits != item:
                self.interval, self.origin = int(digits), self.stops[-1] if self.stops and item[0] == "+" else 0
            elif not int(digits):
                raise CommandError("tab size cannot be 0")
            elif self.stops and int(digits) <= self.stops[-1]:
                raise CommandError("tab sizes must be ascending")
            else:
                self.stops.append(int(digits))
        if len(self.stops) < 2 and not self.interval:
            self.interval = self.stops.pop() if self.stops else 8

    @property
    def widest(self) -> int:
        return max([self.interval, *self.stops])

    def after(self, column: int) -> int | None:
        """The next stop, if there is one."""
        if (index := bisect_right(self.stops, column)) < len(self.stops):
            return self.stops[index]
        return column + self.interval - (column - self.origin) % self.interval if self.interval else None


def advance(column: int, text: bytes) -> int:
    """The column after `text`, which has no tabs."""
    first, *others = text.split(b"\b")
    column += len(first)
    for part in others:
        column = max(column - 1, 0) + len(part)
    return column
