"""JavaScript's `bash.fs`. Paths are absolute, and times are milliseconds."""

import errno
import posixpath
from typing import Any

from pybash.browser.wire import PageFunction
from pybash.fs import FileSystem, Stat, os_error
from pybash.fs.deferred import Fetch, LazyStat, when_loaded

MILLISECOND = 1_000_000
Initial = tuple[str, bytes | PageFunction, int | None, int | None]  # a path, its content, mode and time


async def operate(fs: FileSystem, operation: str, *args: Any) -> Any:
    return await when_loaded(fs, lambda: getattr(Operations(fs), operation)(*args))


async def install(fs: FileSystem, directory: str, initial: list[Initial]) -> None:
    for name, content, mode, mtime in initial:
        lazy = Fetch[bytes](content.call) if isinstance(content, PageFunction) else None
        await operate(fs, "install", posixpath.join(directory, name), lazy or content, mode, mtime)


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
        return _kind(stat) | {"mode": stat.mode & 0o7777, "size": stat.size, "mtime": stat.mtime_ns // MILLISECOND}

    def entries(self, path: str) -> list[dict[str, Any]]:
        return [{"name": name, **_kind(stat)} for name, stat in self.fs.scandir(path)]

    def install(self, path: str, content: bytes | Fetch[bytes], mode: int | None, mtime: int | None) -> None:
        self.fs.write_bytes(path, content if isinstance(content, bytes) else b"")
        if isinstance(content, Fetch):
            self.fs.defer(self.fs.find(path).ino, content)
        if mtime is not None:
            self.utimes(path, mtime, mtime)
        if mode is not None:
            self.fs.chmod(path, mode)

    def utimes(self, path: str, atime: int, mtime: int) -> None:
        self.fs.utime(path, atime * MILLISECOND, mtime * MILLISECOND)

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
        try:
            self.fs.rename(source, path)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            self.copy(source, path, recursive=True)
            self.remove(source, recursive=True, force=False)
