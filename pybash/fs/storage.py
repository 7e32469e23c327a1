"""What `OverlayFs` needs from any place that keeps files, and the adapter for fsspec."""

from collections.abc import Awaitable, Iterable
from datetime import datetime
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable


class Entry(NamedTuple):
    """One name in a directory. `mode` is just the permissions; None means the usual ones."""

    name: str
    kind: Literal["file", "directory", "symlink"] = "file"
    size: int = 0
    mtime_ns: int = 0
    mode: int | None = None
    target: str = ""


class Storage(Protocol):
    """Paths are relative, with forward slashes, and "" is the root. Either method may be async.

    Sync methods run on a helper thread, unless the storage has an attribute `blocking` that is false.
    """

    def list(self, path: str) -> Iterable[Entry] | Awaitable[Iterable[Entry]]: ...

    def read(self, path: str, start: int, end: int) -> bytes | Awaitable[bytes]: ...


@runtime_checkable
class WritableStorage(Protocol):
    """What `OverlayFs.apply` needs as well. These may be async too."""

    def write(self, path: str, entry: Entry, data: bytes) -> Awaitable[None] | None:
        """Make or replace a file or symbolic link, or make a directory, whose parent exists."""

    def remove(self, path: str) -> Awaitable[None] | None:
        """Remove a file, a symbolic link or an empty directory."""


class FsspecStorage:
    """The files under `root` in an fsspec filesystem: S3, a zip file and so on. Listing downloads nothing."""

    def __init__(self, filesystem: Any, root: str = "") -> None:
        self.filesystem = filesystem
        self.root = root.rstrip("/")

    def _full(self, path: str) -> str:
        return f"{self.root}/{path}".rstrip("/") if self.root else path

    def list(self, path: str) -> Iterable[Entry]:
        entries = []
        directory = self.filesystem._strip_protocol(self._full(path)).strip("/")
        for info in self.filesystem.ls(self._full(path), detail=True):
            if info["name"].strip("/") == directory or info.get("islink"):  # a link could lead out of the root
                continue
            time = info.get("mtime") or info.get("LastModified") or 0
            seconds = time.timestamp() if isinstance(time, datetime) else time if isinstance(time, int | float) else 0
            name = info["name"].rstrip("/").rpartition("/")[2]
            kind: Any = "directory" if info["type"] == "directory" else "file"
            entries.append(Entry(name, kind, info.get("size") or 0, int(seconds * 1e9)))
        return entries

    def read(self, path: str, start: int, end: int) -> bytes:
        return bytes(self.filesystem.cat_file(self._full(path), start=start, end=end))

    def write(self, path: str, entry: Entry, data: bytes) -> None:
        if entry.kind == "symlink":
            raise ValueError(f"{path}: fsspec cannot store a symbolic link")
        if entry.kind == "directory":
            self.filesystem.makedirs(self._full(path), exist_ok=True)
        else:
            self.filesystem.pipe_file(self._full(path), data)

    def remove(self, path: str) -> None:
        if self.filesystem.isdir(self._full(path)):
            self.filesystem.rmdir(self._full(path))
        elif self.filesystem.exists(self._full(path)):  # in an object store, a directory goes with its last file
            self.filesystem.rm_file(self._full(path))
