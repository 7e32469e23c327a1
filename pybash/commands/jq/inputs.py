"""The jq command's inputs: the values or lines of its files, read as they are needed."""

from collections.abc import AsyncIterator, Iterator
from itertools import accumulate
from operator import length_hint

from pybash.commands import Context, Input
from pybash.commands.jq.reader import Batch, JsonError, batches_in
from pybash.commands.jq.values import JqError, Value
from pybash.kernel.budget import OBJECT_SIZE


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "replace")


class Inputs:
    """`waiting` has the values that have been read and not yet taken."""

    def __init__(self, ctx: Context, paths: list[str], raw: bool, streamed: bool, slurp: bool) -> None:
        self.ctx, self.paths, self.raw, self.streamed, self.slurp = ctx, paths, raw, streamed, slurp
        self.waiting: Iterator[Value] = iter(())
        self._ends: list[int] = []  # of its values, in the text at hand
        self.name: str | None = None
        self._text, self._lines_before = "", 0
        self._counted = 0, 0  # a place in the text, and the lines before it
        self._batches = self._slurped() if slurp else self._read()

    @property
    def line(self) -> int:
        """How many whole lines jq would have read by now."""
        taken = len(self._ends) - length_hint(self.waiting)
        end = self._ends[taken - 1] if taken else 0
        start, lines = self._counted if self._counted[0] <= end else (0, 0)
        self._counted = end, lines + self._text.count("\n", start, end)
        return self._lines_before + self._counted[1] + (self._text.find("\n", end) >= 0)

    async def fill(self) -> bool:
        """Whether a value is waiting, after reading more if need be. Bad JSON raises `JqError`."""
        while not length_hint(self.waiting):
            if (batch := await anext(self._batches, None)) is None:
                return False
            if batch[0]:
                self.waiting, self._ends = iter(batch[0]), batch[1]
        return True

    async def _slurped(self) -> AsyncIterator[Batch]:
        values: list[Value] = []
        async for batch in self._read():
            values += batch[0]
        yield ["".join(values) if self.raw else values], [len(self._text)]

    async def _read(self) -> AsyncIterator[Batch]:
        async for source in self.ctx.inputs(self.paths, "error: Could not open file {path}: {reason}"):
            self.name, self._text, self._lines_before = "<stdin>" if source.name == "-" else source.name, "", 0
            async for batch in self._lines(source) if self.raw else self._values(source):
                yield batch

    async def _lines(self, source: Input) -> AsyncIterator[Batch]:
        async for block in source.line_blocks():
            self._lines_before += self._text.count("\n")
            self._text = text = text_of(block)
            self._counted = 0, 0
            self.ctx.hold(len(block) * self.slurp)
            lines = [text] if self.slurp else text.removesuffix("\n").split("\n")
            yield lines, list(accumulate([len(line) + 1 for line in lines], initial=-1))[1:]

    async def _blocks(self, source: Input) -> AsyncIterator[tuple[bytes, bool]]:
        """The input in whole lines, and whether it is over. A file comes at once, as it is in memory anyway."""
        if source.stat().is_file and source.stat().size < 1 << 24:
            yield await source.read(1 << 30), True
            return
        async for block in source.line_blocks():
            yield block, not block.endswith(b"\n")
        yield b"", True

    async def _values(self, source: Input) -> AsyncIterator[Batch]:
        pending, used, wanted = bytearray(), 0, 0
        async for block, complete in self._blocks(source):
            pending += block
            self.ctx.hold(len(block))
            # A large value is tried again when it has grown a lot, or a line at the margin may have closed it.
            if not complete and len(pending) < wanted and not (len(block) < 1 << 16 and _may_close(block)):
                continue
            self.ctx.hold(-len(pending))
            self._lines_before += self._text.count("\n", 0, used)
            text = self._text[used:] + text_of(bytes(pending))
            self._text = text = text if self._lines_before or self._text else text.removeprefix("\ufeff")
            self.ctx.hold(4 * len(pending) * self.slurp)
            objects = sum(map(text.count, ",[{")) if len(text) > 1 << 22 else 0
            self.ctx.budget.reserve(2 * len(text) + OBJECT_SIZE * objects)
            pending.clear()
            self._counted = 0, 0
            used = 0
            try:
                for batch in batches_in(text, complete):
                    used = batch[1][-1] if batch[1] else used
                    yield self._in_form(batch)
                    await self.ctx.budget.pause()
            except JsonError as error:
                raise JqError(error.locate(text, self._lines_before)) from None
            wanted = 15 * (len(text) - used) * (len(text) - used > 1 << 12)

    def _in_form(self, batch: Batch) -> Batch:
        if not self.streamed:
            return batch
        from pybash.commands.jq.library.collections import events

        pairs = [(event, end) for value, end in zip(*batch, strict=True) for event in events(value)]
        return [event for event, _ in pairs], [end for _, end in pairs]


def _may_close(block: bytes) -> bool:
    return block.endswith((b"\n}\n", b"\n]\n")) or block in (b"}\n", b"]\n")
