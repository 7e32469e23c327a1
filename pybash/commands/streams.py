"""A command's inputs and outputs. They work on blocks, and give other processes a turn between blocks."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable

from pybash.fs import Stat
from pybash.kernel.budget import OBJECT_SIZE, Budget
from pybash.kernel.files import BLOCK, OpenFile, RegularFile
from pybash.kernel.waiting import give_way
from pybash.text import encode

_BATCH = 1 << 12  # lines: `join` takes 80 bytes for each, which should stay in the cache


def _lines(block: bytes, end: bytes) -> list[bytes]:
    lines = block.split(end)
    if not lines[-1]:
        lines.pop()
    return lines


class Input:
    """`name` is the operand as it was written, or "-" for standard input."""

    def __init__(self, file: OpenFile, name: str, budget: Budget, hold: Callable[[int], None]) -> None:
        self.file = file
        self.name = name
        self._budget = budget
        self._hold = hold
        self._unread = b""

    def stat(self) -> Stat:
        return self.file.stat()

    async def read_block(self, size: int = BLOCK) -> bytes:
        """Up to `size` bytes, as soon as there are any. Empty at the end."""
        if self._unread:
            block, self._unread = self._unread[:size], self._unread[size:]
            return block
        if self._budget.check_time():
            await give_way()
        try:
            return await self.file.read(size)
        except OSError as error:
            error.filename = self.name
            raise

    def unread(self, data: bytes) -> None:
        """Give back the end of what was read. In a regular file, the next command will see it too."""
        if isinstance(self.file, RegularFile):
            self.file.seek(-len(data), os.SEEK_CUR)
        else:
            self._unread = data + self._unread

    async def read(self, size: int | None = None) -> bytes:
        """Exactly `size` bytes, fewer only at the end. With no size, all the rest, held until the command ends."""
        blocks: list[bytes] = []
        wanted = self._budget.limits.filesystem if size is None else size
        total = 0
        while total < wanted and (block := await self.read_block(wanted - total)):
            total += len(block)
            if size is None:
                self._hold(len(block))
                wanted += len(block)
            elif total > BLOCK:
                self._budget.reserve(total)
            blocks.append(block)
        return b"".join(blocks)

    async def read_line(self, end: bytes = b"\n") -> bytes:
        """One line with its end, taking nothing more from a shared descriptor. Not for bulk work."""
        line, found, self._unread = self._unread.partition(end)
        parts = bytearray(line + found)
        while not parts.endswith(end) and (part := await self.file.read(BLOCK, end)):
            self._budget.reserve(len(parts))
            parts += part
        return bytes(parts)

    async def blocks(self) -> AsyncIterator[bytes]:
        while block := await self.read_block():
            yield block

    async def line_blocks(self, end: bytes = b"\n") -> AsyncIterator[bytes]:
        """Blocks of whole lines. Each finishes with the one-byte `end`, except perhaps the last."""
        partial: list[bytes] = []
        while block := await self.read_block():
            cut = block.rfind(end) + 1
            if cut:
                whole = b"".join([*partial, block[:cut]]) if partial else block[:cut]
                partial = [block[cut:]] if cut < len(block) else []
                yield whole
            else:
                partial.append(block)
                if not len(partial) % 16:
                    self._budget.reserve(sum(map(len, partial)))
        if partial:
            yield b"".join(partial)

    async def line_lists(self, end: bytes = b"\n") -> AsyncIterator[list[bytes]]:
        """The lines of each block, without their ends."""
        async for block in self.line_blocks(end):
            yield _lines(block, end)

    async def read_lines(self, end: bytes = b"\n") -> list[bytes]:
        """All the remaining lines without their ends, held until the command ends."""
        lines: list[bytes] = []
        async for block in self.line_blocks(end):
            batch = _lines(block, end)
            self._hold(len(block) + OBJECT_SIZE * len(batch))
            lines += batch
        return lines


class Output:
    """Nothing is buffered here: join a block's worth of output, then write it."""

    def __init__(self, file: OpenFile, budget: Budget) -> None:
        self.file = file
        self._budget = budget

    async def write(self, data: bytes) -> None:
        await self.file.write(data)
        if self._budget.check_time():
            await give_way()

    def print(self, text: str) -> Awaitable[None]:
        """Write `text`, adding no newline."""
        return self.write(encode(text))

    async def write_lines(self, lines: list[bytes], end: bytes = b"\n") -> None:
        for start in range(0, len(lines), _BATCH):
            await self.write(end.join(lines[start : start + _BATCH]) + end)
