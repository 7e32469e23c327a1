"""What stat(2) tells beyond `Stat`, as on a Linux filesystem with blocks of 4 KiB."""

from stat import S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG
from typing import NamedTuple

from pybash.commands.context import Context
from pybash.fs import Stat
from pybash.fs.nodes import TYPE

DEVICE = 2049
BLOCK_SIZE = 4096
FILESYSTEM = "pybashfs"
TYPE_LETTERS = {S_IFREG: "f", S_IFDIR: "d", S_IFLNK: "l", S_IFIFO: "p", S_IFCHR: "c"}
TYPE_NAMES = {
    S_IFREG: "regular file",
    S_IFDIR: "directory",
    S_IFLNK: "symbolic link",
    S_IFIFO: "fifo",
    S_IFCHR: "character special file",
}
_DEVICES = {"null": (1, 3), "zero": (1, 5), "full": (1, 7), "random": (1, 8), "urandom": (1, 9), "tty": (5, 0)}


def disk_usage(stat: Stat) -> int:
    """In bytes. A short link fits in its inode."""
    return 0 if stat.mode & TYPE == S_IFLNK and stat.size < 60 else -(-stat.size // BLOCK_SIZE) * BLOCK_SIZE


def type_name(stat: Stat) -> str:
    return "regular empty file" if stat.is_file and not stat.size else TYPE_NAMES[stat.mode & TYPE]


def device_numbers(path: str, stat: Stat) -> tuple[int, int]:
    """Major and minor."""
    return _DEVICES.get(path.rpartition("/")[2], (1, 3)) if stat.is_device else (0, 0)


class Capacity(NamedTuple):
    size: int
    used: int
    files: int
    used_files: int

    @property
    def free(self) -> int:
        return max(0, self.size - self.used)


def capacity(ctx: Context) -> Capacity:
    """The sandbox's limits, and what counts against them. A filesystem on the host's disk reports no use."""
    storage, limits = ctx.fs.storage, ctx.budget.limits
    return Capacity(
        limits.filesystem, getattr(storage, "used_bytes", 0), limits.files, getattr(storage, "used_files", 0)
    )
