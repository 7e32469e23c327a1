"""A directory of the host, on Node: `Disk` keeps its rules, over the few calls of `os` that it makes.

Pyodide's own mounts will not do. They remember files that other programs have since replaced, and ignore O_NOFOLLOW.
"""

import errno
import ntpath
import posixpath
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import js
from pyodide.ffi import JsException, to_js

from pybash.fs.base import MAX_LINKS
from pybash.fs.disk import Disk
from pybash.text import decode, encode

if not hasattr(getattr(js, "process", None), "getBuiltinModule"):
    raise RuntimeError("a real directory needs Node 20.16 or later")

_FS = js.process.getBuiltinModule("fs")
_PATH: Any = ntpath if js.process.platform == "win32" else posixpath
_EXACT = js.JSON.parse('{"bigint": true}')
_RAW = "latin1"  # names are bytes, which need not be UTF-8


def _call(function: Any, *args: Any) -> Any:
    try:
        return function(*args)
    except JsException as error:
        code = str(getattr(error, "code", ""))
        raise OSError(getattr(errno, code, errno.EIO), code) from None


def _path(path: str) -> Any:
    return path if path.isascii() else to_js(encode(path))


def _name(raw: str) -> str:
    return decode(raw.encode(_RAW))


def _status(found: Any) -> SimpleNamespace:
    numbers = {f"st_{name}": int(getattr(found, name)) for name in ("dev", "ino", "mode", "nlink", "size")}
    times = {f"st_{name}_ns": int(getattr(found, name + "Ns")) for name in ("atime", "mtime", "ctime")}
    return SimpleNamespace(**numbers, **times)


class NodeOs:
    name, sep = "nt" if _PATH is ntpath else "posix", _PATH.sep

    def __init__(self) -> None:
        self.path = SimpleNamespace(**vars(_PATH) | {"realpath": self._realpath})
        self._offsets: dict[int, int] = {}  # Node has no lseek
        for flag in ("O_RDONLY", "O_WRONLY", "O_RDWR", "O_CREAT", "O_EXCL", "O_NOFOLLOW", "O_NONBLOCK"):
            setattr(self, flag, getattr(_FS.constants, flag, 0))

    def _realpath(self, path: str) -> str:
        """As Python's, it also takes a path that does not exist."""
        with suppress(OSError):
            return _name(_call(_FS.realpathSync.native, _path(path), _RAW))
        from pathlib import PurePosixPath, PureWindowsPath

        pure = PureWindowsPath if _PATH is ntpath else PurePosixPath
        real, rest, links = str(js.process.cwd()), list(reversed(pure(path).parts)), 0
        while rest:
            following = _PATH.normpath(_PATH.join(real, rest.pop()))
            try:
                rest += reversed(pure(self.readlink(following)).parts)
            except OSError:
                real = following
            else:
                if (links := links + 1) > MAX_LINKS:
                    raise OSError(errno.ELOOP, "ELOOP")
        return real

    def lstat(self, path: str) -> SimpleNamespace:
        return _status(_call(_FS.lstatSync, _path(path), _EXACT))

    def fstat(self, fd: int) -> SimpleNamespace:
        return _status(_call(_FS.fstatSync, fd, _EXACT))

    def listdir(self, path: str) -> list[str]:
        return list(map(_name, _call(_FS.readdirSync, _path(path), _RAW)))

    def readlink(self, path: str) -> str:
        return _name(_call(_FS.readlinkSync, _path(path), _RAW))

    def open(self, path: str, flags: int, mode: int = 0o666) -> int:
        fd: int = _call(_FS.openSync, _path(path), flags, mode)
        self._offsets[fd] = 0
        return fd

    def close(self, fd: int) -> None:
        del self._offsets[fd]
        _call(_FS.closeSync, fd)

    def lseek(self, fd: int, offset: int, from_end: int) -> int:
        self._offsets[fd] = offset + (int(_call(_FS.fstatSync, fd).size) if from_end else 0)
        return self._offsets[fd]

    def read(self, fd: int, size: int) -> bytes:
        buffer = js.Uint8Array.new(size)
        count = _call(_FS.readSync, fd, buffer, 0, size, self._offsets[fd])
        self._offsets[fd] += count
        return bytes(buffer.subarray(0, count).to_bytes())

    def write(self, fd: int, data: memoryview) -> int:
        count: int = _call(_FS.writeSync, fd, to_js(data), 0, len(data), self._offsets[fd])
        self._offsets[fd] += count
        return count

    def ftruncate(self, fd: int, size: int) -> None:
        _call(_FS.ftruncateSync, fd, size)

    def mkdir(self, path: str, mode: int = 0o777) -> None:
        _call(_FS.mkdirSync, _path(path), mode)

    def chmod(self, path: str, mode: int) -> None:
        _call(_FS.chmodSync, _path(path), mode)

    def utime(self, path: str, ns: tuple[int, int]) -> None:
        _call(_FS.utimesSync, _path(path), *(str(time / 1e9) for time in ns))  # a number below 0 would mean now

    def symlink(self, target: str, path: str) -> None:
        _call(_FS.symlinkSync, _path(target), _path(path))

    def link(self, source: str, path: str) -> None:
        _call(_FS.linkSync, _path(source), _path(path))

    def replace(self, source: str, path: str) -> None:
        _call(_FS.renameSync, _path(source), _path(path))

    def unlink(self, path: str) -> None:
        _call(_FS.unlinkSync, _path(path))

    def rmdir(self, path: str) -> None:
        _call(_FS.rmdirSync, _path(path))


class NodeDisk(Disk):
    os: Any = NodeOs()
