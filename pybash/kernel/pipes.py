"""Bounded pipes, for pipelines and FIFOs, and the unbounded one that collects a command's output."""

import errno

from pybash.fs import os_error
from pybash.fs.nodes import READ, WRITE
from pybash.kernel.budget import Budget
from pybash.kernel.files import BLOCK, OpenFile
from pybash.kernel.waiting import WaitQueue

CAPACITY = 1 << 16


class BrokenPipe(Exception):  # noqa: N818
    """A write with no reader. It is no `OSError`, so that a command's handling of files does not hide SIGPIPE."""


class Pipe:
    __slots__ = ("changed", "chunks", "head", "offset", "openings", "readers", "size", "writers")

    def __init__(self) -> None:
        self.head = b""  # what readers are working through, from `offset`
        self.offset = 0
        self.chunks: list[bytes] = []  # what was written since
        self.size = 0
        self.readers = self.writers = self.openings = 0
        self.changed = WaitQueue()


class PipeEnd(OpenFile):
    def __init__(self, pipe: Pipe, access: int) -> None:
        self.pipe = pipe
        self.access = access
        pipe.openings += 1
        self._count(+1)

    def _count(self, change: int) -> None:
        pipe = self.pipe
        if self.access & READ:
            pipe.readers += change
        if self.access & WRITE:
            pipe.writers += change
        if pipe.changed:
            pipe.changed.wake()

    def dispose(self) -> None:
        self._count(-1)

    def buffered(self) -> int:
        return self.pipe.size if self.access & READ else 0

    def would_block(self) -> bool:
        return not self.pipe.size and self.pipe.writers > 0

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        if not self.access & READ:
            raise os_error(errno.EBADF)
        pipe = self.pipe
        while not pipe.size:
            if not pipe.writers:
                return b""
            await pipe.changed
        if pipe.offset == len(pipe.head):
            pipe.head, pipe.offset, pipe.chunks = b"".join(pipe.chunks), 0, []
        start = pipe.offset
        end = start + size
        if stop:
            end = pipe.head.find(stop, start, end) + 1 or end
        data = pipe.head[start:end]
        pipe.offset += len(data)
        pipe.size -= len(data)
        if pipe.changed and pipe.size <= CAPACITY:
            pipe.changed.wake()
        return data

    def unread(self, data: bytes) -> None:
        pipe = self.pipe
        pipe.head, pipe.offset = data + pipe.head[pipe.offset :], 0
        pipe.size += len(data)

    def put(self, data: bytes) -> None:
        """The pipe takes all of `data`, which exists already. The bound comes from holding the writer back."""
        if not self.access & WRITE:
            raise os_error(errno.EBADF)
        pipe = self.pipe
        if not pipe.readers and (data or self.congested):
            raise BrokenPipe
        if data:
            pipe.chunks.append(data)
            pipe.size += len(data)
            if pipe.changed:
                pipe.changed.wake()
        self.congested = pipe.size > CAPACITY

    async def drain(self) -> None:
        pipe = self.pipe
        while pipe.size > CAPACITY and pipe.readers:
            await pipe.changed
        self.congested = pipe.size > CAPACITY


def open_pipe() -> tuple[OpenFile, OpenFile]:
    """The reading and the writing end of a new pipe."""
    pipe = Pipe()
    return PipeEnd(pipe, READ), PipeEnd(pipe, WRITE)


async def open_fifo(pipe: Pipe, access: int) -> OpenFile:
    """Open a named pipe, which waits until its other side has been opened too."""
    end = PipeEnd(pipe, access)
    opened_before = pipe.openings - (pipe.readers + pipe.writers)
    try:
        while not (pipe.readers and pipe.writers) and pipe.openings - (pipe.readers + pipe.writers) == opened_before:
            await pipe.changed
    except BaseException:
        end.close()
        raise
    return end


class Collector(OpenFile):
    """Keeps all that is written to it, charged as memory."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.data = bytearray()
        self.closed = WaitQueue()

    def dispose(self) -> None:
        if self.closed:
            self.closed.wake()

    def put(self, data: bytes) -> None:
        self.budget.hold(len(data))
        self.data += data

    async def collect(self) -> bytes:
        """Close the maker's reference, wait for all other writers to close theirs, and return the data."""
        self.close()
        try:
            while self.references:
                await self.closed
        finally:
            self.budget.release(len(self.data))
        return bytes(self.data)
