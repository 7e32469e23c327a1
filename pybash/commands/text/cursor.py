"""Reading files side by side, for comm, join and paste."""

from pybash.commands import Input


class Cursor:
    """`lines[index:]` have been read and not yet used. Call `fill` when there are none."""

    def __init__(self, source: Input, end: bytes) -> None:
        self.name = source.name
        self.lines: list[bytes] = []
        self.index = 0
        self.ended = False
        self._batches = source.line_lists(end)

    async def fill(self) -> bool:
        """Whether a line is at hand, after reading more if need be."""
        if self.index >= len(self.lines) and not self.ended:
            self.lines, self.index = await anext(self._batches, []), 0
            self.ended = not self.lines
        return self.index < len(self.lines)

    async def take(self, count: int) -> list[bytes]:
        """Up to `count` of the lines at hand; none only at the end."""
        await self.fill()
        lines = self.lines[self.index : self.index + count]
        self.index += len(lines)
        return lines
