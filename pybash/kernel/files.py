"""Open files: what descriptors point to. Duplicates of a descriptor share one, and so its offset."""

import errno
import os
from collections.abc import Callable
from stat import S_IFCHR, S_IFDIR, S_IFIFO

from pybash.fs import FileSystem, Pending, Stat, os_error
from pybash.fs.nodes import READ, TYPE, WRITE, Node
from pybash.kernel.budget import Budget
from pybash.kernel.host import current_host
from pybash.limits import LimitExceeded

BLOCK = 1 << 17


class OpenFile:
    """The base class refuses everything, and so also stands for a closed descriptor."""

    references = 1
    is_terminal = False
    congested = False

    def retain(self) -> "OpenFile":
        self.references += 1
        return self

    def close(self) -> None:
        self.references -= 1
        if not self.references:
            self.dispose()

    def dispose(self) -> None:
        """Runs when the last reference is closed."""

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        """Up to `size` bytes, as soon as there are any, and none past the first `stop` byte. Empty at the end."""
        raise os_error(errno.EBADF)

    def unread(self, data: bytes) -> None:
        """Give back the end of what was read, for whoever reads next. A device has no use for it."""

    def put(self, data: bytes) -> None:
        """Write without waiting. If that leaves the file `congested`, the writer should soon `drain` it."""
        raise os_error(errno.EBADF)

    async def drain(self) -> None:
        """Wait until there is room, or no reader."""

    async def write(self, data: bytes) -> None:
        self.put(data)
        if self.congested:
            await self.drain()
            self.put(b"")  # fails if the reader left instead

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        raise os_error(errno.ESPIPE)

    def truncate(self, size: int) -> None:
        raise os_error(errno.EINVAL)

    def would_block(self) -> bool:
        return False

    def buffered(self) -> int:
        """The memory that it holds."""
        return 0

    def stat(self) -> Stat:
        return Stat(0, S_IFIFO | 0o600)


CLOSED = OpenFile()


class RegularFile(OpenFile):
    """A file or directory of a filesystem."""

    def __init__(self, fs: FileSystem, node: Node, access: int, append: bool, path: str) -> None:
        self.path = path  # where it was when it was opened
        self.fs = fs
        self.ino = node.ino
        self.access = access
        self.append = append
        self.is_directory = node.mode & TYPE == S_IFDIR
        self.offset = 0
        fs.pin(node.ino, +1, access)

    def dispose(self) -> None:
        self.fs.pin(self.ino, -1, self.access)

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        if self.is_directory or not self.access & READ:
            raise os_error(errno.EISDIR if self.is_directory else errno.EBADF)
        while True:
            try:
                data = self.fs.read_at(self.ino, self.offset, size, stop)
            except Pending as pending:
                await (await current_host()).wait(pending.load)
            else:
                self.offset += len(data)
                return data

    def unread(self, data: bytes) -> None:
        self.offset -= len(data)

    def put(self, data: bytes) -> None:
        if not self.access & WRITE:
            raise os_error(errno.EBADF)
        self.offset = self.fs.write_at(self.ino, None if self.append else self.offset, data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        offset += (0, self.offset, self.stat().size if whence == os.SEEK_END else 0)[whence]
        if offset < 0:
            raise os_error(errno.EINVAL)
        self.offset = offset
        return offset

    def truncate(self, size: int) -> None:
        if not self.access & WRITE:
            raise os_error(errno.EINVAL)
        self.fs.resize(self.ino, size)

    def stat(self) -> Stat:
        return self.fs.describe(self.fs.node(self.ino))


class Text(OpenFile):
    """Input that is known in advance, such as a here-document. It looks like a pipe."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def buffered(self) -> int:
        return len(self.data)

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        start = self.offset
        end = start + size
        if stop:
            end = self.data.find(stop, start, end) + 1 or end
        data = self.data[start:end]
        self.offset += len(data)
        return data

    def unread(self, data: bytes) -> None:
        self.offset -= len(data)


class Device(OpenFile):
    """/dev/null, zero, full, random or urandom."""

    def __init__(self, name: str = "null") -> None:
        self.name = name

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        if self.name == "null":
            return b""
        size = min(size, BLOCK)
        data = os.urandom(size) if self.name.endswith("random") else bytes(size)
        return data[: data.find(stop) + 1 or size] if stop else data

    def put(self, data: bytes) -> None:
        if self.name == "full" and data:
            raise os_error(errno.ENOSPC)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return 0

    def stat(self) -> Stat:
        return Stat(0, S_IFCHR | 0o666, uid=0, gid=0)


class Outlet(OpenFile):
    """Standard output or error of the whole `exec`: what is written goes to `deliver`, up to the output limit."""

    def __init__(self, budget: Budget, deliver: Callable[[bytes], None]) -> None:
        self.budget = budget
        self.deliver = deliver

    def put(self, data: bytes) -> None:
        room = self.budget.output = self.budget.output - len(data)
        if room < 0:
            self.deliver(data[:room])
            raise LimitExceeded("output")
        if data:
            self.deliver(data)
