"""Puts the sandbox's files behind `open` and `os`. Only the standard library is read from the runtime's own."""

import builtins
import io
import os
import posix
import stat
import sys
import tokenize
from _io import FileIO as NativeFile
from weakref import WeakSet

from _pybash_bridge import BLOCK, call, pack, unpack

LIBRARY = "/python-stdlib"
BUFFER = 1 << 16
_native_stat, _native_listdir = posix.stat, posix.listdir
_open_files = WeakSet()
_Unbound = staticmethod  # like a built-in function, it does not become a method when a class keeps it


def _in_library(path) -> bool:
    return isinstance(path, str) and path.startswith(LIBRARY)


def _on_path(name: str, path, *arguments, **options):
    if any(value is not None for value in options.values()):
        raise NotImplementedError(f"{name}: {', '.join(options)} unavailable on this platform")
    return call(name, path if isinstance(path, int) else os.fsdecode(path), *arguments, names=(path,))


def _on_two(name: str):
    return lambda src, dst, *_, **__: call(name, os.fsdecode(src), os.fsdecode(dst), names=(src, dst))


def _like(path, name: str):
    return os.fsencode(name) if isinstance(path, bytes) else name


def _result(facts: list[int]) -> os.stat_result:
    ino, mode, size, nlink, uid, gid, *times = facts
    extra = {"st_blksize": 4096, "st_blocks": -(-size // 512), "st_rdev": 0}
    for letter, ns in zip("amc", times, strict=True):
        extra |= {f"st_{letter}time": ns / 1e9, f"st_{letter}time_ns": ns}
    return os.stat_result((mode, ino, 1, nlink, uid, gid, size, *(ns // 10**9 for ns in times)), extra)


def _stat(path, *, follow_symlinks=True, **options):
    return _native_stat(path) if _in_library(path) else _result(_on_path("stat", path, follow_symlinks, **options))


class DirEntry:
    def __init__(self, directory, name, facts):
        self.name, self._facts = _like(directory, name), facts
        self.path = os.path.join(directory, self.name)

    def stat(self, *, follow_symlinks=True):
        return _stat(self.path) if follow_symlinks and self.is_symlink() else _result(self._facts)

    def is_symlink(self):
        return stat.S_ISLNK(self._facts[1])

    def is_dir(self, *, follow_symlinks=True):
        return os.path.isdir(self.path) if follow_symlinks and self.is_symlink() else stat.S_ISDIR(self._facts[1])

    def is_file(self, *, follow_symlinks=True):
        return os.path.isfile(self.path) if follow_symlinks and self.is_symlink() else stat.S_ISREG(self._facts[1])

    def is_junction(self):
        return False

    def inode(self):
        return self._facts[0]

    def __fspath__(self):
        return self.path

    def __repr__(self):
        return f"<DirEntry {self.name!r}>"


class _Scan(map):
    def close(self, *_):
        pass

    __exit__ = close

    def __enter__(self):
        return self


def _scandir(path="."):
    path = os.fspath("." if path is None else path)
    return _Scan(lambda row: DirEntry(path, *row), _on_path("scandir", path))


def _listdir(path="."):
    return _native_listdir(path) if _in_library(path) else [entry.name for entry in _scandir(path)]


def _open(path, flags, mode=0o777, **options):
    names = "WRONLY", "RDWR", "CREAT", "EXCL", "TRUNC", "APPEND"
    wanted = [name for name in names if flags & getattr(os, f"O_{name}") == getattr(os, f"O_{name}")]
    return _on_path("open", path, wanted, mode, **options)


def _utime(path, times=None, *, ns=None, follow_symlinks=True, **options):
    _on_path("utime", path, *(ns or [time and int(time * 1e9) for time in times or (None, None)]), **options)


class FileIO(io.RawIOBase):
    _fd = None

    def __init__(self, file, mode="r", closefd=True, opener=None):
        self.name = file if isinstance(file, int) else os.fspath(file)
        self.mode, self.closefd = mode.replace("b", "").replace("+", "") + "b" + "+" * ("+" in mode), closefd
        flags = os.O_RDWR if "+" in mode else os.O_RDONLY if "r" in mode else os.O_WRONLY
        flags |= {"r": 0, "w": os.O_TRUNC, "a": os.O_APPEND, "x": os.O_EXCL}[self.mode[0]] | os.O_CREAT * (
            "r" not in mode
        )
        self._fd = file if isinstance(file, int) else opener(self.name, flags) if opener else _open(file, flags, 0o666)
        self._seekable = None

    def fileno(self):
        if self.closed:
            raise ValueError("I/O operation on closed file")
        return self._fd

    def readable(self):
        return self.mode[0] == "r" or "+" in self.mode

    def writable(self):
        return self.mode != "rb"

    def seekable(self):
        if self._seekable is None:
            self._seekable = stat.S_ISREG(_stat(self._fd).st_mode)
        return self._seekable

    def readinto(self, buffer):
        data = os.read(self.fileno(), len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self):
        return b"".join(iter(lambda: os.read(self.fileno(), BLOCK), b""))

    def write(self, data):
        return os.write(self.fileno(), data)

    def seek(self, offset, whence=0):
        return call("seek", self.fileno(), offset, whence)

    def truncate(self, size=None):
        call("truncate", self.fileno(), size := self.tell() if size is None else size)
        return size

    def close(self):
        if not self.closed and self._fd is not None and self.closefd:
            call("close", self._fd)
        super().close()


def open(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None):
    if sum(map(mode.count, "rwax")) != 1 or mode.strip("rwaxbt+") or ("b" in mode and "t" in mode):
        raise ValueError(f"invalid mode: {mode!r}")
    if "b" in mode and (encoding or errors or newline):
        raise ValueError("binary mode doesn't take an encoding, errors or newline argument")
    stream = NativeFile(file) if _in_library(file) else FileIO(file, mode.replace("t", ""), closefd, opener)
    if buffering or "b" not in mode:
        kind = io.BufferedRandom if "+" in mode else io.BufferedReader if "r" in mode else io.BufferedWriter
        stream = kind(stream, BUFFER)
    if "b" not in mode:
        stream = io.TextIOWrapper(stream, encoding or "utf-8", errors, newline, buffering == 1)
        stream.mode = mode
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


def _write(fd, data):
    view = memoryview(data).cast("B")
    for start in range(0, len(view), BLOCK):
        call("write", fd, pack(view[start : start + BLOCK]))
    return len(view)


def install() -> None:
    functions = {
        "stat": _stat,
        "lstat": lambda path, **options: _stat(path, follow_symlinks=False, **options),
        "fstat": _stat,
        "scandir": _scandir,
        "listdir": _listdir,
        "DirEntry": DirEntry,
        "open": _open,
        "read": lambda fd, size: unpack(call("read", fd, min(size, BLOCK))),
        "write": _write,
        "close": lambda fd: call("close", fd),
        "lseek": lambda fd, offset, whence: call("seek", fd, offset, whence),
        "fsync": lambda fd: None,
        "isatty": lambda fd: False,
        "utime": _utime,
        "getcwd": lambda: call("getcwd"),
        "umask": lambda mask: call("umask", mask),
        "mkdir": lambda path, mode=0o777, **options: _on_path("mkdir", path, mode, **options),
        "chmod": lambda path, mode, follow_symlinks=True, **options: _on_path("chmod", path, mode, **options),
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
        vars(module).update(
            {name: _Unbound(function) if name != "DirEntry" else function for name, function in functions.items()}
        )
    os.supports_follow_symlinks = {os.stat}
    os.supports_dir_fd, os.supports_fd = set(), set()
    builtins.open = io.open = sys.modules["_io"].open = _Unbound(open)
    io.FileIO, tokenize._builtin_open = FileIO, open
