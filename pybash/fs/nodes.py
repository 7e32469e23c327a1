"""Inodes, and the read-only view of them that callers get."""

from stat import S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG
from typing import Any, NamedTuple

USER = 1000
TYPE = 0o170000
READ, WRITE, EXECUTE = 4, 2, 1


class Stat(NamedTuple):
    """A file's metadata at one moment. `mode` includes the type bits, and times are nanoseconds since 1970."""

    ino: int
    mode: int
    size: int = 0
    nlink: int = 1
    uid: int = USER
    gid: int = USER
    atime_ns: int = 0
    mtime_ns: int = 0
    ctime_ns: int = 0

    @property
    def is_file(self) -> bool:
        return self.mode & TYPE == S_IFREG

    @property
    def is_dir(self) -> bool:
        return self.mode & TYPE == S_IFDIR

    @property
    def is_symlink(self) -> bool:
        return self.mode & TYPE == S_IFLNK

    @property
    def is_fifo(self) -> bool:
        return self.mode & TYPE == S_IFIFO

    @property
    def is_device(self) -> bool:
        return self.mode & TYPE == S_IFCHR


class Node:
    """An inode. `content` is a link's target or a device's name; for other types it belongs to the storage."""

    __slots__ = ("atime_ns", "content", "ctime_ns", "gid", "ino", "mode", "mtime_ns", "nlink", "size", "uid")

    def __init__(self, ino: int, mode: int, now: int, content: Any = None, size: int = 0) -> None:
        self.ino = ino
        self.mode = mode
        self.size = size
        self.nlink = 1
        self.uid = self.gid = USER
        self.atime_ns = self.mtime_ns = self.ctime_ns = now
        self.content = content

    def copy(self) -> "Node":
        twin = Node(self.ino, self.mode, self.mtime_ns, self.content, self.size)
        twin.nlink, twin.uid, twin.gid = self.nlink, self.uid, self.gid
        twin.atime_ns, twin.ctime_ns = self.atime_ns, self.ctime_ns
        return twin

    def stat(self) -> Stat:
        atime, mtime, ctime = self.atime_ns, self.mtime_ns, self.ctime_ns
        return tuple.__new__(
            Stat, (self.ino, self.mode, self.size, self.nlink, self.uid, self.gid, atime, mtime, ctime)
        )

    def allows(self, access: int) -> bool:
        """Whether the sandbox's user has all of `access`, a sum of READ, WRITE and EXECUTE."""
        shift = 6 if self.uid == USER else 3 if self.gid == USER else 0
        return self.mode >> shift & access == access
