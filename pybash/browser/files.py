"""JavaScript's `bash.fs`. Paths are absolute, and times are milliseconds."""

import errno
import posixpath
from collections.abc import Callable
from typing import Any, TypeVar

from pybash.browser.wire import PageFunction
from pybash.fs import FileSystem, Pending, Stat, os_error
from pybash.fs.deferred import LazyStat

T = TypeVar("T")
_MILLISECOND = 1_000_000


async def when_loaded(fs: FileSystem, operation: Callable[[], T]) -> T:
    """Try `operation` again each time that it meets a lazy file."""
    while True:
        try:
            with fs.suspending():
                return operation()
        except Pending as pending:
            await pending.load()


def install(fs: FileSystem, path: str, content: bytes | PageFunction, mode: int | None, mtime: int | None) -> None:
    if isinstance(content, PageFunction):
        fs.write_lazy(path, content.call)
    else:
        fs.write_bytes(path, content)
    if mtime is not None:
        Operations(fs).utimes(path, mtime, mtime)
    if mode is not None:
        fs.chmod(path, mode)


def _kind(stat: Stat) -> dict[str, bool]:
    return {"isFile": stat.is_file, "isDirectory": stat.is_dir, "isSymbolicLink": stat.is_symlink}


class Operations:
    """Those that are not defined here are the filesystem's own."""

    def __init__(self, fs: FileSystem) -> None:
        self.fs = fs

    def __getattr__(self, name: str) -> Any:
        return getattr(self.fs, name)

    def stat(self, path: str, follow: bool) -> dict[str, Any]:
        stat = self.fs.stat(path, follow)
        stat = stat.measured(True) if isinstance(stat, LazyStat) else stat
        return _kind(stat) | {"mode": stat.mode & 0o7777, "size": stat.size, "mtime": stat.mtime_ns // _MILLISECOND}

    def entries(self, path: str) -> list[dict[str, Any]]:
        return [{"name": name, **_kind(stat)} for name, stat in self.fs.scandir(path)]

    def utimes(self, path: str, atime: int, mtime: int) -> None:
        self.fs.utime(path, atime * _MILLISECOND, mtime * _MILLISECOND)

    def realpath(self, path: str) -> str:
        self.fs.find(path)
        return self.fs.realpath(path)

    def _is_directory(self, path: str) -> bool:
        return self.fs.stat(path, False).is_dir

    def tree(self, path: str) -> list[str]:
        """`path` and all below it, parents first."""
        paths = [path]
        for parent in paths:
            if self._is_directory(parent):
                paths += [posixpath.join(parent, name) for name in self.fs.listdir(parent)]
        return paths

    def remove(self, path: str, recursive: bool, force: bool) -> None:
        try:
            paths = self.tree(path) if recursive else [path]
            for victim in reversed(paths):
                (self.fs.rmdir if self._is_directory(victim) else self.fs.unlink)(victim)
        except FileNotFoundError:
            if not force:
                raise

    def copy(self, source: str, path: str, recursive: bool) -> None:
        fs = self.fs
        if self._is_directory(source) and not recursive:
            raise os_error(errno.EISDIR, source)
        stats = {old: fs.stat(old, False) for old in self.tree(source)}
        contents = {old: fs.read_bytes(old) for old, stat in stats.items() if stat.is_file}  # a wait starts all again
        for old, stat in stats.items():
            new = path + old.removeprefix(source)
            if stat.is_dir:
                fs.makedirs(new)
            elif stat.is_symlink:
                self.remove(new, recursive=False, force=True)
                fs.symlink(fs.readlink(old), new)
            else:
                fs.write_bytes(new, contents.get(old, b""))
                fs.chmod(new, stat.mode)

    def move(self, source: str, path: str) -> None:
        self.fs.find(source, False)
        self.fs.makedirs(posixpath.dirname(path))
        self.fs.rename(source, path)
