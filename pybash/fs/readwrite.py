"""A real directory, written through."""

import errno
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from stat import S_IFDIR, S_IFLNK, S_IFREG
from typing import Self

from pybash.fs.base import FileSystem
from pybash.fs.disk import Disk, host_errors
from pybash.fs.errors import os_error
from pybash.fs.nodes import TYPE, WRITE, Node
from pybash.limits import LimitExceeded, Limits

_LINE = 512  # the first guess at a line's length


class ReadWriteFs(FileSystem):
    """Scripts change the files under `root` on the host's disk. `Limits` count what each `exec` adds."""

    root = 1
    writes_through = True

    def __init__(self, root: str | os.PathLike[str] | Disk) -> None:
        super().__init__()
        self.disk = root if isinstance(root, Disk) else Disk(root)
        self._numbers: dict[tuple[int, int], int] = {}  # the host's device and inode -> ours
        self._paths: dict[int, str] = {}  # where each was last seen
        self._open: dict[tuple[int, int], list[int]] = {}  # (inode, access) -> the host's descriptor and its users
        self._added_bytes = self._added_files = 0
        self._at("")

    def refresh(self, limits: Limits) -> None:
        super().refresh(limits)
        self._directories.clear()
        self._added_bytes = self._added_files = 0

    def copy(self) -> Self:
        return self

    def blank(self) -> Self:
        return type(self)(self.disk)

    def adopt(self, other: Self) -> None:
        """Nothing is held in memory."""

    def _node(self, ino: int, status: os.stat_result, target: str = "") -> Node:
        size = 4096 if status.st_mode & TYPE == S_IFDIR else status.st_size
        node = Node(ino, status.st_mode, status.st_mtime_ns, target, size)
        node.nlink, node.atime_ns, node.ctime_ns = status.st_nlink, status.st_atime_ns, status.st_ctime_ns
        return node

    def _at(self, path: str) -> Node | None:
        with host_errors():
            full = self.disk.host_path(path)
            try:
                status = self.disk.os.lstat(full)
            except FileNotFoundError:
                return None
            entry = self.disk.entry(full, status)
        if entry is None:
            return None
        ino = self._numbers.setdefault((status.st_dev, status.st_ino), len(self._numbers) + 1)
        self._paths[ino] = path
        return self._node(ino, status, entry.target)

    def _below(self, directory: Node, name: str) -> str:
        return f"{self._paths[directory.ino]}/{name}".lstrip("/")

    def _host(self, ino: int) -> str:
        return self.disk.host_path(self._paths[ino])

    @contextmanager
    def _descriptor(self, ino: int, access: int) -> Iterator[int]:
        self.pin(ino, +1, access)
        try:
            with host_errors():
                yield self._open[ino, access][0]
        finally:
            self.pin(ino, -1, access)

    def _charge(self, size: int, files: int = 0) -> None:
        self._added_bytes += size
        self._added_files += files
        if self._added_bytes > self.limits.filesystem or self._added_files > self.limits.files:
            raise LimitExceeded("files" if files else "filesystem")

    def node(self, ino: int) -> Node:
        if opened := self._open.get((ino, 0)) or self._open.get((ino, WRITE)):
            return self._node(ino, self.disk.os.fstat(opened[0]))
        node = self._at(self._paths[ino])
        if node is None:
            raise os_error(errno.ENOENT)
        return node

    def child(self, directory: Node, name: str) -> Node | None:
        return self._at(self._below(directory, name))

    def children(self, directory: Node) -> dict[str, int]:
        with host_errors():
            names = self.disk.names(self._paths[directory.ino])[1]
        return {name: node.ino for name in names if (node := self.child(directory, name))}

    def create(self, directory: Node, name: str, mode: int, target: str = "") -> Node:
        path = self._below(directory, name)
        self._charge(0, 1)
        with host_errors():
            full = self.disk.host_path(path)
            if mode & TYPE == S_IFLNK:
                self.disk.check_link(path, target)
                self.disk.os.symlink(target, full)
            elif mode & TYPE == S_IFDIR:
                self.disk.os.mkdir(full, mode & 0o777)
            elif mode & TYPE == S_IFREG:
                with self.disk.opened(full, self.disk.create_flags, mode & 0o777):
                    pass
            else:
                raise os_error(errno.EPERM)
        return self._at(path) or self.node(directory.ino)

    def attach(self, directory: Node, name: str, node: Node) -> None:
        if node.mode & TYPE == S_IFLNK:  # the host might follow it
            raise os_error(errno.EPERM)
        with host_errors():
            self.disk.os.link(self._host(node.ino), self.disk.host_path(self._below(directory, name)))

    def detach(self, directory: Node, name: str, node: Node) -> None:
        with host_errors():
            self.disk.remove(self._below(directory, name))

    def move(self, origin: Node, old_name: str, directory: Node, name: str, node: Node, victim: Node | None) -> None:
        old, new = self._below(origin, old_name), self._below(directory, name)
        with host_errors():
            if old.rpartition("/")[0] != new.rpartition("/")[0]:
                for path, target in self._links(old, node):
                    inside = posixpath.dirname(name + path[len(old) :])
                    self.disk.check_link(new, posixpath.join(inside, target))
            self.disk.os.replace(self.disk.host_path(old), self.disk.host_path(new))
        for ino, path in list(self._paths.items()) if node.mode & TYPE == S_IFDIR else [(node.ino, old)]:
            if f"{path}/".startswith(old + "/"):
                self._paths[ino] = new + path[len(old) :]

    def _links(self, path: str, node: Node) -> Iterator[tuple[str, str]]:
        """The relative symbolic links at or below `path`, with their targets."""
        pending = [(path, node)]
        while pending:
            path, node = pending.pop()
            if node.mode & TYPE == S_IFLNK and not node.content.startswith("/"):
                yield path, node.content
            elif node.mode & TYPE == S_IFDIR:
                pending += [(f"{path}/{name}", self.node(ino)) for name, ino in self.children(node).items()]

    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        with self._descriptor(ino, 0) as fd:
            size = min(size, _LINE if stop else max(self.disk.os.lseek(fd, 0, os.SEEK_END) - offset, 0))
            self.disk.os.lseek(fd, offset, os.SEEK_SET)
            data: bytes = self.disk.os.read(fd, size)
        return data[: data.find(stop) + 1 or size] if stop else data

    def write_at(self, ino: int, offset: int | None, data: bytes) -> int:
        with self._descriptor(ino, WRITE) as fd:
            end = self.disk.os.lseek(fd, 0, os.SEEK_END)
            offset = int(self.disk.os.lseek(fd, end if offset is None else offset, os.SEEK_SET))
            self._charge(max(offset + len(data) - end, 0))
            self.disk.write_all(fd, data)
        return offset + len(data)

    def resize(self, ino: int, size: int) -> None:
        with self._descriptor(ino, WRITE) as fd:
            self._charge(size - self.disk.os.fstat(fd).st_size)
            self.disk.os.ftruncate(fd, size)

    def update(self, ino: int, **fields: int) -> None:
        if self.node(ino).mode & TYPE == S_IFLNK:  # the host would follow it
            return
        with host_errors():
            if "mode" in fields:
                self.disk.os.chmod(self._host(ino), fields["mode"] & 0o777)
            if "mtime_ns" in fields:
                self.disk.os.utime(self._host(ino), ns=(fields["atime_ns"], fields["mtime_ns"]))

    def pin(self, ino: int, change: int, access: int = 0) -> None:
        key = ino, access & WRITE
        if key not in self._open:
            if change < 0 or self.node(ino).mode & TYPE == S_IFDIR:
                return
            with host_errors():
                flags = (self.disk.os.O_RDWR if key[1] else self.disk.os.O_RDONLY) | self.disk.open_flags
                self._open[key] = [self.disk.os.open(self._host(ino), flags), 0]
        self._open[key][1] += change
        if not self._open[key][1]:
            self.disk.os.close(self._open.pop(key)[0])
