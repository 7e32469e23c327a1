"""The filesystem as one process sees it: awaitable, relative to its directory, and with its descriptors and umask."""

import errno
from collections.abc import Awaitable, Callable
from stat import S_IFCHR, S_IFIFO, S_IFREG
from typing import TYPE_CHECKING, Any, TypeVar

from pybash.fs import Pending, Stat, os_error
from pybash.fs.deferred import LazyStat
from pybash.fs.nodes import EXECUTE, READ, TYPE, WRITE, Node
from pybash.kernel.files import Device, OpenFile, RegularFile
from pybash.kernel.pipes import Pipe, open_fifo

if TYPE_CHECKING:
    from pybash.kernel.scheduler import Kernel

T = TypeVar("T")
_ACCESS = {"r": READ, "w": WRITE, "a": WRITE, "x": WRITE, "+": READ | WRITE, "u": WRITE}


class Files:
    """Methods are those of `FileSystem`. Failures are `OSError`s whose `strerror` is glibc's."""

    __slots__ = ("cwd", "fds", "kernel", "storage", "umask")

    def __init__(self, kernel: "Kernel", fds: dict[int, OpenFile], cwd: str, umask: int) -> None:
        self.kernel = kernel
        self.storage = kernel.fs
        self.fds = fds
        self.cwd = cwd  # a real path: no links, no dots
        self.umask = umask

    def absolute(self, path: str) -> str:
        """`path` joined to the working directory, and not normalised."""
        if not path:
            raise os_error(errno.ENOENT, path)
        return path if path[0] == "/" else f"{self.cwd}/{path}" if self.cwd != "/" else "/" + path

    async def _retry(self, operation: Callable[..., T], *args: Any) -> T:
        while True:
            try:
                return operation(*args)
            except Pending as pending:
                await self.kernel.host.wait(pending.load)

    def _descriptor(self, node: Node, path: str) -> OpenFile:
        """What /dev/fd/N stands for."""
        file = self.fds.get(int(node.content))
        if file is None:
            raise os_error(errno.ENOENT, path)
        return file

    async def open(self, path: str, how: str = "r", mode: int = 0o666) -> OpenFile:
        """`how` is r, w, a or x as in Python; + reads and writes, and u writes, both without truncating."""
        fs, access = self.storage, _ACCESS[how]
        create = None if how == "r" else mode & ~self.umask
        absolute = self.absolute(path)
        try:
            node = fs.open_node(absolute, access, create, how == "x")
        except Pending:
            node = await self._retry(fs.open_node, absolute, access, create, how == "x")
        kind = node.mode & TYPE
        if kind == S_IFCHR:
            if node.ino:
                if node.content == "tty":
                    raise os_error(errno.ENXIO, path)
                return Device(node.content)
            file = self._descriptor(node, path)
            if not isinstance(file, RegularFile):
                return file.retain()
            node, kind = fs.node(file.ino), S_IFREG  # Linux opens the file afresh
        if kind == S_IFIFO:
            return await open_fifo(self.kernel.fifos.setdefault(node.ino, Pipe()), access)
        if how == "w":
            fs.resize(node.ino, 0)
        elif kind == S_IFREG and (access & WRITE or not node.size):  # a lazy file looks empty
            await self._retry(fs.load, node)
        return RegularFile(fs, node, access, how == "a", absolute)

    async def chdir(self, path: str) -> None:
        try:
            self.cwd = self.storage.real_directory(self.absolute(path))
        except Pending:
            self.cwd = await self._retry(self.storage.real_directory, self.absolute(path))

    async def at(self, directory: str) -> "Files":
        """The same view from another working directory."""
        view = Files(self.kernel, self.fds, self.cwd, self.umask)
        await view.chdir(directory)
        return view

    def stat(self, path: str, follow: bool = True) -> Awaitable[Stat]:
        return self._retry(self._stat, self.absolute(path), follow)

    def _stat(self, path: str, follow: bool) -> Stat:
        node = self.storage.find(path, follow)
        return self.storage.describe(node) if node.ino else self._descriptor(node, path).stat()

    async def measured(self, stat: Stat, path: str) -> Stat:
        """Await this before using the `size` of a file that has not been opened: a lazy one has to be loaded."""
        if type(stat) is not LazyStat:
            return stat
        try:
            return await self._retry(stat.measured, True)
        except OSError as error:
            error.filename = path
            raise

    async def size(self, path: str, follow: bool = True) -> int:
        """0 where there is no file."""
        stat = await self.probe(path, follow)
        return 0 if stat is None else (await self.measured(stat, path)).size

    async def probe(self, path: str, follow: bool = True) -> Stat | None:
        """`stat`, or None where that fails."""
        try:
            return await self._retry(self._stat, self.absolute(path), follow)
        except OSError:
            return None

    async def access(self, path: str, access: int) -> bool:
        """Whether the user has `access`, a sum of READ, WRITE and EXECUTE."""
        try:
            await self._retry(self.storage.find, self.absolute(path), True, access)
        except OSError:
            return False
        return True

    def executable_head(self, path: str) -> Awaitable[bytes]:
        """The first bytes of a file that the user may execute."""
        return self._retry(self._executable_head, self.absolute(path))

    def _executable_head(self, path: str) -> bytes:
        node = self.storage.find(path, True, EXECUTE)
        if node.mode & TYPE != S_IFREG:
            raise os_error(errno.EACCES, path)
        return self.storage.read_at(node.ino, 0, 256)

    async def read_bytes(self, path: str) -> bytes:
        file, budget = await self.open(path), self.kernel.budget
        blocks, size = [], 0
        try:
            while block := await file.read(budget.limits.filesystem):
                blocks.append(block)
                budget.hold(len(block))
                size += len(block)
        finally:
            budget.release(size)
            file.close()
        return b"".join(blocks)

    def read_small(self, path: str) -> Awaitable[bytes]:
        """All of a file that is known to be regular and small. It is not charged to the budget."""
        return self._retry(self.storage.read_bytes, self.absolute(path))

    async def write_bytes(self, path: str, data: bytes, how: str = "w", mode: int = 0o666) -> None:
        file = await self.open(path, how, mode)
        try:
            await file.write(data)
        finally:
            file.close()

    def listdir(self, path: str) -> Awaitable[list[str]]:
        return self._retry(self.storage.listdir, self.absolute(path))

    def scandir(self, path: str) -> Awaitable[list[tuple[str, Stat]]]:
        return self._retry(self.storage.scandir, self.absolute(path))

    def readlink(self, path: str) -> Awaitable[str]:
        return self._retry(self.storage.readlink, self.absolute(path))

    def realpath(self, path: str) -> Awaitable[str]:
        return self._retry(self.storage.realpath, self.absolute(path))

    def truncate(self, path: str, size: int) -> Awaitable[None]:
        return self._retry(self.storage.truncate, self.absolute(path), size)

    def mkdir(self, path: str, mode: int = 0o777) -> Awaitable[None]:
        return self._retry(self.storage.mkdir, self.absolute(path), mode & ~self.umask)

    def makedirs(self, path: str) -> Awaitable[None]:
        return self._retry(self.storage.makedirs, self.absolute(path), 0o777 & ~self.umask | 0o300)

    def mkfifo(self, path: str, mode: int = 0o666) -> Awaitable[None]:
        return self._retry(self.storage.mkfifo, self.absolute(path), mode & ~self.umask)

    def symlink(self, target: str, path: str) -> Awaitable[None]:
        return self._retry(self.storage.symlink, target, self.absolute(path))

    def link(self, source: str, path: str) -> Awaitable[None]:
        return self._retry(self.storage.link, self.absolute(source), self.absolute(path))

    def unlink(self, path: str) -> Awaitable[None]:
        return self._retry(self.storage.unlink, self.absolute(path))

    def rmdir(self, path: str) -> Awaitable[None]:
        return self._retry(self.storage.rmdir, self.absolute(path))

    def rename(self, source: str, path: str) -> Awaitable[None]:
        return self._retry(self.storage.rename, self.absolute(source), self.absolute(path))

    def chmod(self, path: str, mode: int) -> Awaitable[None]:
        return self._retry(self.storage.chmod, self.absolute(path), mode)

    def chown(self, path: str, uid: int | None, gid: int | None, follow: bool = True) -> Awaitable[None]:
        return self._retry(self.storage.chown, self.absolute(path), uid, gid, follow)

    def utime(
        self, path: str, atime_ns: int | None = None, mtime_ns: int | None = None, follow: bool = True
    ) -> Awaitable[None]:
        return self._retry(self.storage.utime, self.absolute(path), atime_ns, mtime_ns, follow)
