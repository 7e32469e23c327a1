"""The jq command's inputs: the values or lines of its files, read as they are needed."""

from collections import deque
from collections.abc import AsyncIterator, Iterator

from pybash.commands import Context, Input
from pybash.commands.jq.reader import JsonError, values_in
from pybash.commands.jq.values import JqError, Value
from pybash.kernel.budget import OBJECT_SIZE

_BATCH = 1024


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "replace")


class Inputs:
    """`waiting` has the values that have been read, each with where it ends in the text at hand."""

    def __init__(self, ctx: Context, paths: list[str], raw: bool, streamed: bool, slurp: bool) -> None:
        self.ctx, self.paths, self.raw, self.streamed, self.slurp = ctx, paths, raw, streamed, slurp
        self.waiting: deque[tuple[Value, int]] = deque()
        self.name: str | None = None
        self._text, self._lines_before, self._end = "", 0, 0
        self._counted = 0, 0  # a place in the text, and the lines before it
        self._batches = self._slurped() if slurp else self._read()

    @property
    def line(self) -> int:
        """How many whole lines jq would have read by now."""
        start, lines = self._counted if self._counted[0] <= self._end else (0, 0)
        self._counted = self._end, lines + self._text.count("\n", start, self._end)
        return self._lines_before + self._counted[1] + (self._text.find("\n", self._end) >= 0)

    def take(self) -> Iterator[Value]:
        while self.waiting:
            value, self._end = self.waiting.popleft()
            yield value

    async def fill(self) -> bool:
        """Whether a value is waiting, after reading more if need be. Bad JSON raises `JqError`."""
        while not self.waiting and (batch := await anext(self._batches, None)) is not None:
            self.waiting.extend(batch)
        return bool(self.waiting)

    async def _slurped(self) -> AsyncIterator[list[tuple[Value, int]]]:
        values: list[Value] = []
        async for batch in self._read():
            values += [value for value, _ in batch]
        self._end = len(self._text)
        yield [("".join(values) if self.raw else values, self._end)]

    async def _read(self) -> AsyncIterator[list[tuple[Value, int]]]:
        async for source in self.ctx.inputs(self.paths, "error: Could not open file {path}: {reason}"):
            self.name, self._text, self._lines_before = "<stdin>" if source.name == "-" else source.name, "", 0
            async for batch in self._lines(source) if self.raw else self._values(source):
                yield batch

    async def _lines(self, source: Input) -> AsyncIterator[list[tuple[Value, int]]]:
        async for block in source.line_blocks():
            self._lines_before += self._text.count("\n")
            self._text = text = text_of(block)
            self._counted = 0, 0
            self.ctx.hold(len(block) * self.slurp)
            lines, end = [text] if self.slurp else text.removesuffix("\n").split("\n"), -1
            yield [(line, end := end + len(line) + 1) for line in lines]

    async def _blocks(self, source: Input) -> AsyncIterator[tuple[bytes, bool]]:
        """The input in whole lines, and whether it is over. A file comes at once, as it is in memory anyway."""
        if source.stat().is_file and source.stat().size < 1 << 24:
            yield await source.read(1 << 30), True
            return
        async for block in source.line_blocks():
            yield block, not block.endswith(b"\n")
        yield b"", True

    async def _values(self, source: Input) -> AsyncIterator[list[tuple[Value, int]]]:
        pending, used, wanted = bytearray(), 0, 0
        async for block, complete in self._blocks(source):
            pending += block
            self.ctx.hold(len(block))
            # A large value is tried again when it has doubled, or when a line at the margin may have closed it.
            if not complete and len(pending) < wanted and not (len(block) < 1 << 16 and _may_close(block)):
                continue
            self.ctx.hold(-len(pending))
            self._lines_before += self._text.count("\n", 0, used)
            text = self._text[used:] + text_of(bytes(pending))
            self._text = text = text if self._lines_before or self._text else text.removeprefix("\ufeff")
            self.ctx.hold(4 * len(pending) * self.slurp)
            self.ctx.budget.reserve(2 * len(text) + OBJECT_SIZE * sum(map(text.count, ",[{")) * (len(text) > 1 << 22))
            pending.clear()
            self._counted = 0, 0
            batch, used, fault = [], 0, None
            try:
                for pair in values_in(text, complete):
                    batch.append(pair)
                    used = pair[1]
                    if len(batch) == _BATCH:
                        yield self._in_form(batch)
                        await self.ctx.step(_BATCH)
                        batch = []
            except JsonError as error:
                fault = error.locate(text, self._lines_before)
            yield self._in_form(batch)
            if fault:
                raise JqError(fault)
            wanted = 3 * (len(text) - used) * (len(text) - used > 1 << 12)

    def _in_form(self, batch: list[tuple[Value, int]]) -> list[tuple[Value, int]]:
        if not self.streamed:
            return batch
        from pybash.commands.jq.library.collections import events

        return [(event, end) for value, end in batch for event in events(value)]


def _may_close(block: bytes) -> bool:
    return block.endswith((b"\n}\n", b"\n]\n")) or block in (b"}\n", b"]\n")
