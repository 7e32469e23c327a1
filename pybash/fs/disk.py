"""A directory of the host, as `Storage`. This is the only place that turns the sandbox's paths into the host's."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike, stat_result
from typing import TYPE_CHECKING, Any

from pybash.fs.deferred import sandboxed
from pybash.fs.errors import os_error
from pybash.fs.storage import Entry

KINDS: dict[int, Any] = {stat.S_IFREG: "file", stat.S_IFDIR: "directory", stat.S_IFLNK: "symlink"}


@contextmanager
def host_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise sandboxed(error) from None


class Disk:
    """The sandbox resolves symbolic links itself, so the host must never meet one on the way to a file."""

    blocking = False

    if TYPE_CHECKING:
        import os
    else:
        os = os  # on Node, pybash/browser/node_disk.py puts its own here

    def __init__(self, root: str | PathLike[str]) -> None:
        self.open_flags = sum(getattr(self.os, name, 0) for name in ("O_NOFOLLOW", "O_BINARY", "O_NONBLOCK"))
        self.create_flags = self.os.O_WRONLY | self.os.O_CREAT | self.os.O_EXCL
        self.root = self.os.path.realpath(root)
        if not self._is_directory(self.root):
            raise NotADirectoryError(errno.ENOTDIR, "not a directory", os.fspath(root))

    def _is_directory(self, full: str) -> bool:
        try:
            return stat.S_ISDIR(self.os.lstat(full).st_mode)
        except OSError:
            return False

    def host_path(self, path: str) -> str:
        if not path:
            return self.root
        if "\0" in path or (self.os.name == "nt" and ("\\" in path or ":" in path)):
            raise os_error(errno.EINVAL)
        full = self.os.path.join(self.root, *path.split("/"))
        parent = self.os.path.dirname(full)
        if ".." in path.split("/") or self.os.path.normcase(self.os.path.realpath(parent)) != self.os.path.normcase(
            parent
        ):
            raise os_error(errno.EACCES)
        return full

    def _contains(self, full: str) -> bool:
        return self.os.path.join(full, "").startswith(self.os.path.join(self.root, ""))

    def check_link(self, path: str, target: str) -> None:
        """Programs on the host would follow a link that leads out, so none is made."""
        end = self.os.path.realpath(self.os.path.join(self.os.path.dirname(self.host_path(path)), target))
        if self.os.path.isabs(target) or not self._contains(end):
            raise os_error(errno.EPERM)

    def entry(self, full: str, status: stat_result) -> Entry | None:
        """None for a device, socket or FIFO: they stay out of sight."""
        kind, target = KINDS.get(stat.S_IFMT(status.st_mode)), ""
        if kind == "symlink":
            target = self.os.readlink(full)
            if self.os.path.isabs(target) and self._contains(target):
                target = self.os.path.relpath(target, self.os.path.dirname(full))
        name, mode = self.os.path.basename(full), stat.S_IMODE(status.st_mode)
        return kind and Entry(name, kind, status.st_size, status.st_mtime_ns, mode, target.replace(self.os.sep, "/"))

    def names(self, path: str) -> tuple[str, list[str]]:
        """A directory's path on the host, and what it holds."""
        full = self.os.path.dirname(self.host_path(f"{path}/." if path else "."))
        return full, self.os.listdir(full)

    def list(self, path: str) -> list[Entry]:
        directory, names = self.names(path)
        entries = []
        for full in (self.os.path.join(directory, name) for name in names):
            with suppress(FileNotFoundError):
                entries.append(self.entry(full, self.os.lstat(full)))
        return [entry for entry in entries if entry]

    @contextmanager
    def opened(self, full: str, flags: int, mode: int = 0o600) -> Iterator[int]:
        fd = self.os.open(full, flags | self.open_flags, mode)
        try:
            yield fd
        finally:
            self.os.close(fd)

    def write_all(self, fd: int, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self.os.write(fd, rest) :]

    def read(self, path: str, start: int, end: int) -> bytes:
        blocks = []
        with self.opened(self.host_path(path), self.os.O_RDONLY) as fd:
            self.os.lseek(fd, start, os.SEEK_SET)
            while start < end and (block := self.os.read(fd, end - start)):
                blocks.append(block)
                start += len(block)
        return b"".join(blocks)

    def write(self, path: str, entry: Entry, data: bytes) -> None:
        """A file is replaced in one step, so a failure leaves the old one whole."""
        full, mode = self.host_path(path), (entry.mode or 0) & 0o777
        if entry.kind == "directory":
            if not self._is_directory(full):
                self.os.mkdir(full)
            return self.os.chmod(full, mode | 0o700)
        temporary = self.os.path.join(self.os.path.dirname(full), f".pybash-{os.urandom(8).hex()}")
        try:
            if entry.kind == "symlink":
                self.check_link(path, entry.target)
                self.os.symlink(entry.target, temporary)
            else:
                with self.opened(temporary, self.create_flags) as fd:
                    self.os.chmod(temporary, mode)
                    self.write_all(fd, data)
            self.os.replace(temporary, full)
        finally:
            with suppress(FileNotFoundError):
                self.os.unlink(temporary)

    def remove(self, path: str) -> None:
        full = self.host_path(path)
        (self.os.rmdir if self._is_directory(full) else self.os.unlink)(full)
