"""Puts the sandbox's files behind `open` and `os`. Only the standard library is read from the runtime's own."""

import builtins
import importlib._bootstrap_external
import io
import os
import posix
import stat
import sys
import tokenize
from _io import FileIO as NativeFile
from collections.abc import Callable
from typing import Any, Self
from weakref import WeakSet

from .bridge import BLOCK, call, pack, replace, unpack

Path = Any  # text, bytes, a path object or, for some calls, a descriptor
Opener = Callable[[Path, int], int]
LIBRARY = "/python-stdlib"
BUFFER = 1 << 16
_native_stat, _native_listdir = posix.stat, posix.listdir
_open_files: WeakSet[io.IOBase] = WeakSet()


def _in_library(path: Path) -> bool:
    return isinstance(path, str) and path.startswith(LIBRARY)


def _on_path(name: str, path: Path, *arguments: object, **options: object) -> Any:
    if any(value is not None for value in options.values()):
        raise NotImplementedError(f"{name}: {', '.join(options)} unavailable on this platform")
    return call(name, path if isinstance(path, int) else os.fsdecode(path), *arguments, names=(path,))


def _on_two(name: str) -> Callable[..., None]:
    return lambda src, dst, *_, **__: call(name, os.fsdecode(src), os.fsdecode(dst), names=(src, dst))


def _like(path: Path, name: str) -> str | bytes:
    return os.fsencode(name) if isinstance(path, bytes) else name


def _result(facts: list[int]) -> os.stat_result:
    ino, mode, size, nlink, uid, gid, *times = facts
    extra: dict[str, float] = {"st_blksize": 4096, "st_blocks": -(-size // 512), "st_rdev": 0}
    for letter, ns in zip("amc", times, strict=True):
        extra |= {f"st_{letter}time": ns / 1e9, f"st_{letter}time_ns": ns}
    return os.stat_result((mode, ino, 1, nlink, uid, gid, size, *(ns // 10**9 for ns in times)), extra)


def _stat(path: Path, *, follow_symlinks: bool = True, **options: object) -> os.stat_result:
    return _native_stat(path) if _in_library(path) else _result(_on_path("stat", path, follow_symlinks, **options))


class DirEntry:
    def __init__(self, directory: Path, name: str, facts: list[int]) -> None:
        self.name, self._facts = _like(directory, name), facts
        self.path: Path = os.path.join(directory, self.name)

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        if (follow_symlinks and self.is_symlink()) or not self._facts[2]:  # a lazy file is listed as empty
            return _stat(self.path, follow_symlinks=follow_symlinks)
        return _result(self._facts)

    def is_symlink(self) -> bool:
        return stat.S_ISLNK(self._facts[1])

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) if follow_symlinks and self.is_symlink() else stat.S_ISDIR(self._facts[1])

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) if follow_symlinks and self.is_symlink() else stat.S_ISREG(self._facts[1])

    def is_junction(self) -> bool:
        return False

    def inode(self) -> int:
        return self._facts[0]

    def __fspath__(self) -> Path:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"


class _Scan(map):  # type: ignore[type-arg]  # it cannot be subscripted at run time
    def close(self, *_: object) -> None:
        pass

    __exit__ = close

    def __enter__(self) -> Self:
        return self


def _scandir(path: Path = ".") -> _Scan:
    path = os.fspath("." if path is None else path)
    return _Scan(lambda row: DirEntry(path, *row), _on_path("scandir", path))


def _listdir(path: Path = ".") -> list[Any]:
    return _native_listdir(path) if _in_library(path) else [entry.name for entry in _scandir(path)]


def _open(path: Path, flags: int, mode: int = 0o777, **options: object) -> Any:
    """The descriptor, and its position if it has one."""
    names = "WRONLY", "RDWR", "CREAT", "EXCL", "TRUNC", "APPEND"
    wanted = [name for name in names if flags & getattr(os, f"O_{name}") == getattr(os, f"O_{name}")]
    return _on_path("open", path, wanted, mode, **options)


def _followed(path: Path, follow_symlinks: bool) -> Path:
    if not follow_symlinks and os.path.islink(path):
        raise NotImplementedError("follow_symlinks unavailable on this platform")
    return path


def _chmod(path: Path, mode: int, *, follow_symlinks: bool = True, **options: object) -> None:
    _on_path("chmod", _followed(path, follow_symlinks), mode, **options)


def _utime(path: Path, times: Any = None, *, ns: Any = None, follow_symlinks: bool = True, **options: object) -> None:
    path = _followed(path, follow_symlinks)
    _on_path("utime", path, *(ns or [time and int(time * 1e9) for time in times or (None, None)]), **options)


class FileIO(io.RawIOBase):
    _fd = -1  # until it is open
    _seekable: bool | None = None
    _opened_at: int | None = None
    _start: int | None = None  # its position, while `open` adds layers that each ask for it

    def __init__(self, file: Path, mode: str = "r", closefd: bool = True, opener: Opener | None = None) -> None:
        self.name = file if isinstance(file, int) else os.fspath(file)
        self.mode, self.closefd = mode.replace("b", "").replace("+", "") + "b" + "+" * ("+" in mode), closefd
        flags = os.O_RDWR if "+" in mode else os.O_RDONLY if "r" in mode else os.O_WRONLY
        if "r" not in mode:
            flags |= os.O_CREAT | {"w": os.O_TRUNC, "a": os.O_APPEND, "x": os.O_EXCL}[self.mode[0]]
        if isinstance(file, int) or opener:
            self._fd = opener(self.name, flags) if opener and not isinstance(file, int) else file
        else:
            self._fd, self._opened_at = _open(file, flags, 0o666)
            self._seekable = self._opened_at is not None

    def fileno(self) -> int:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        return self._fd

    def readable(self) -> bool:
        return self.mode[0] == "r" or "+" in self.mode

    def writable(self) -> bool:
        return self.mode != "rb"

    def seekable(self) -> bool:
        if self._seekable is None:
            self._seekable = stat.S_ISREG(_stat(self._fd).st_mode)
        return self._seekable

    def readinto(self, buffer: Any) -> int:
        data = os.read(self.fileno(), len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        blocks = [os.read(self.fileno(), BLOCK)]
        while len(blocks[-1]) >= (BLOCK if self._seekable else 1):
            blocks.append(os.read(self.fileno(), BLOCK))
        return b"".join(blocks)

    def write(self, data: Any) -> int:
        return os.write(self.fileno(), data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return os.lseek(self.fileno(), offset, whence)

    def tell(self) -> int:
        return self.seek(0, os.SEEK_CUR) if self._start is None else self._start

    def truncate(self, size: int | None = None) -> int:
        call("truncate", self.fileno(), size := self.tell() if size is None else size)
        return size

    def close(self) -> None:
        if not self.closed and self._fd >= 0 and self.closefd:
            call("close", self._fd)
        super().close()


def open(
    file: Path, mode: str = "r", buffering: int = -1, encoding: str | None = None, errors: str | None = None,
    newline: str | None = None, closefd: bool = True, opener: Opener | None = None,
) -> Any:  # fmt: skip
    if sum(map(mode.count, "rwax")) != 1 or mode.strip("rwaxbt+") or ("b" in mode and "t" in mode):
        raise ValueError(f"invalid mode: {mode!r}")
    if "b" in mode and (encoding or errors or newline):
        raise ValueError("binary mode doesn't take an encoding, errors or newline argument")
    stream: Any = NativeFile(file) if _in_library(file) else FileIO(file, mode.replace("t", ""), closefd, opener)
    raw = stream
    raw._start = getattr(raw, "_opened_at", None)
    if buffering or "b" not in mode:
        kind = io.BufferedRandom if "+" in mode else io.BufferedReader if "r" in mode else io.BufferedWriter
        stream = kind(stream, BUFFER)
    if "b" not in mode:
        stream = io.TextIOWrapper(stream, encoding or "utf-8", errors, newline, buffering == 1)
        stream.mode = mode
    raw._start = None
    if stream.writable():
        _open_files.add(stream)
    return stream


def flush_all() -> None:
    """The interpreter is never finalised, so files that a program left open are flushed here."""
    for stream in list(_open_files):
        try:
            stream.flush()
        except ValueError:  # closed or detached
            pass


def _write(fd: int, data: Any) -> int:
    view = memoryview(data).cast("B")
    for start in range(0, len(view), BLOCK):
        call("write", fd, pack(view[start : start + BLOCK]))
    return len(view)


def install() -> None:
    functions: dict[str, Callable[..., object]] = {
        "stat": _stat,
        "lstat": lambda path, **options: _stat(path, follow_symlinks=False, **options),
        "fstat": _stat,
        "scandir": _scandir,
        "listdir": _listdir,
        "DirEntry": DirEntry,
        "open": lambda *arguments, **options: _open(*arguments, **options)[0],
        "read": lambda fd, size: unpack(call("read", fd, min(size, BLOCK))),
        "write": _write,
        "close": lambda fd: call("close", fd),
        "lseek": lambda fd, offset, whence: call("seek", fd, offset, whence),
        "fsync": lambda fd: None,
        "isatty": lambda fd: False,
        "utime": _utime,
        "getcwd": lambda: call("getcwd"),
        "getcwdb": lambda: os.fsencode(call("getcwd")),
        "umask": lambda mask: call("umask", mask),
        "mkdir": lambda path, mode=0o777, **options: _on_path("mkdir", path, mode, **options),
        **dict.fromkeys(("chmod", "fchmod"), _chmod),
        "access": lambda path, mode, **_: _on_path("access", path, mode),
        "readlink": lambda path, **options: _like(path, _on_path("readlink", path, **options)),
        **dict.fromkeys(("truncate", "ftruncate"), lambda path, length: _on_path("truncate", path, length)),
        **dict.fromkeys(("remove", "unlink"), lambda path, **options: _on_path("unlink", path, **options)),
        **dict.fromkeys(("rename", "replace"), _on_two("rename")),
        **{name: _on_two(name) for name in ("symlink", "link")},
        **{name: lambda path, name=name, **options: _on_path(name, path, **options) for name in ("chdir", "rmdir")},
        **dict.fromkeys(("getuid", "geteuid", "getgid", "getegid"), lambda: 1000),
    }
    for module in posix, os:
        replace(module, **functions)
    os.supports_follow_symlinks = {os.stat}
    os.supports_dir_fd, os.supports_fd = set(), set()
    for module in builtins, io, sys.modules["_io"]:
        replace(module, open=open)
    vars(importlib._bootstrap_external)["_io"] = io  # where py_compile writes
    vars(io)["FileIO"], vars(tokenize)["_builtin_open"] = FileIO, open
