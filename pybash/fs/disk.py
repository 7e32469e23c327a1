"""A directory of the host, as `Storage`. This is the only place that turns the sandbox's paths into the host's."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pybash.fs.deferred import sandboxed
from pybash.fs.errors import os_error
from pybash.fs.storage import Entry

OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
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

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = os.path.realpath(root)
        if not os.path.isdir(self.root):
            raise NotADirectoryError(errno.ENOTDIR, "not a directory", os.fspath(root))

    def host_path(self, path: str) -> str:
        if not path:
            return self.root
        if "\0" in path or (os.name == "nt" and ("\\" in path or ":" in path)):
            raise os_error(errno.EINVAL)
        full = os.path.join(self.root, *path.split("/"))
        parent = os.path.dirname(full)
        if ".." in path.split("/") or os.path.normcase(os.path.realpath(parent)) != os.path.normcase(parent):
            raise os_error(errno.EACCES)
        return full

    def _contains(self, full: str) -> bool:
        return os.path.join(full, "").startswith(os.path.join(self.root, ""))

    def check_link(self, path: str, target: str) -> None:
        """Programs on the host would follow a link that leads out, so none is made."""
        end = os.path.realpath(os.path.join(os.path.dirname(self.host_path(path)), target))
        if os.path.isabs(target) or not self._contains(end):
            raise os_error(errno.EPERM)

    def entry(self, full: str, status: os.stat_result) -> Entry | None:
        """None for a device, socket or FIFO: they stay out of sight."""
        kind, target = KINDS.get(stat.S_IFMT(status.st_mode)), ""
        if kind == "symlink":
            target = os.readlink(full)
            if os.path.isabs(target) and self._contains(target):
                target = os.path.relpath(target, os.path.dirname(full))
        name, mode = os.path.basename(full), stat.S_IMODE(status.st_mode)
        return kind and Entry(name, kind, status.st_size, status.st_mtime_ns, mode, target.replace(os.sep, "/"))

    def list(self, path: str) -> list[Entry]:
        full = os.path.dirname(self.host_path(f"{path}/." if path else "."))
        entries = []
        with os.scandir(full) as found:
            for item in found:
                with suppress(FileNotFoundError):
                    entries.append(self.entry(item.path, item.stat(follow_symlinks=False)))
        return [entry for entry in entries if entry]

    def read(self, path: str, start: int, end: int) -> bytes:
        with open(os.open(self.host_path(path), os.O_RDONLY | OPEN_FLAGS), "rb") as file:
            file.seek(start)
            return file.read(end - start)

    def write(self, path: str, entry: Entry, data: bytes) -> None:
        """A file is replaced in one step, so a failure leaves the old one whole."""
        full, mode = self.host_path(path), (entry.mode or 0) & 0o777
        if entry.kind == "directory":
            if not os.path.isdir(full) or os.path.islink(full):
                os.mkdir(full)
            return os.chmod(full, mode | 0o700)
        temporary = os.path.join(os.path.dirname(full), f".pybash-{os.urandom(8).hex()}")
        try:
            if entry.kind == "symlink":
                self.check_link(path, entry.target)
                os.symlink(entry.target, temporary)
            else:
                with open(temporary, "xb") as file:
                    os.chmod(temporary, mode)
                    file.write(data)
            os.replace(temporary, full)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(temporary)

    def remove(self, path: str) -> None:
        full = self.host_path(path)
        (os.rmdir if stat.S_ISDIR(os.lstat(full).st_mode) else os.unlink)(full)
