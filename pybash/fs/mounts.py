"""Several filesystems joined into one tree."""

import errno
import posixpath
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, Self

from pybash.fs.base import DEVICE_BITS, MAX_LINKS, FileSystem
from pybash.fs.deferred import Fetch, LazyStat, Pending
from pybash.fs.errors import os_error
from pybash.fs.memory import InMemoryFs
from pybash.fs.nodes import Node, Stat
from pybash.limits import Limits

_INNER = (1 << DEVICE_BITS) - 1


class Mount(NamedTuple):
    path: str
    fs: FileSystem
    read_only: bool = False


class MountableFs(FileSystem):
    """`base`, by default in memory, with others mounted in it. Symbolic links lead across them."""

    def __init__(self, base: FileSystem | None = None) -> None:
        super().__init__()
        if isinstance(base, MountableFs):
            raise ValueError("mount on that filesystem itself instead")
        self.mounts = [Mount("/", InMemoryFs() if base is None else base)]
        self.root = self.mounts[0].fs.root
        self._points: dict[str, int] = {}  # real path -> the mount there
        self._joints: dict[tuple[int, str], int] = {}  # a directory and a name in it -> the root mounted there
        self._fallback: int | None = None
        self._linked: list[int] = []  # the generation of each mount, when the joints were found

    def mount(self, path: str, fs: FileSystem, read_only: bool = False) -> Self:
        """Put the root of `fs` at `path`, making the directories that lead there."""
        if isinstance(fs, MountableFs):
            raise ValueError("mount each of its filesystems here instead")
        self.makedirs(posixpath.dirname(path.rstrip("/")))
        real = self.realpath(path)
        if real == "/" or real in self._points:
            raise os_error(errno.EBUSY, path)
        self._points[real] = len(self.mounts)
        self.mounts.append(Mount(real, fs, read_only))  # `locate` will see that it is new
        self._directories.clear()
        return self

    def unmount(self, path: str) -> None:
        """Files that are open there stay open."""
        number = self._points.pop(posixpath.normpath(path), None)
        if number is None:
            raise os_error(errno.EINVAL, path)
        self.mounts[number] = self.mounts[number]._replace(path="", read_only=True)  # inode numbers name its place
        self._linked = []
        self._directories.clear()

    def fall_back_on(self, fs: FileSystem) -> None:
        """Names that the root lacks are looked for in the root of `fs`. They are not listed.

        /dev and /usr always come from `fs`.
        """
        self._fallback = len(self.mounts)
        self.mounts.append(Mount("system", fs))

    def _link_up(self) -> None:
        """Find each mount point by its path, which stays the same when inode numbers do not."""
        self._directories.clear()
        self._joints, self._linked = {}, [mount.fs.generation for mount in self.mounts]
        try:
            for path, number in self._points.items():
                self.makedirs(posixpath.dirname(path))
                parent, name = posixpath.split(path)
                self._joints[self.find(parent).ino, name] = number << DEVICE_BITS | self.mounts[number].fs.root
        except Pending:
            self._linked = []
            raise

    def locate(self, path: str, follow: bool = True, links: int = MAX_LINKS) -> tuple[Node, str, str, Node | None]:
        if self._linked != [mount.fs.generation for mount in self.mounts]:  # as after an overlay's `discard`
            self._link_up()
        return super().locate(path, follow, links)

    def _with(self, filesystems: list[FileSystem]) -> Self:
        twin = type(self)(filesystems[0])
        twin.mounts = [mount._replace(fs=fs) for mount, fs in zip(self.mounts, filesystems, strict=True)]
        twin._points, twin._fallback = dict(self._points), self._fallback
        return twin

    def copy(self) -> Self:
        with self.lock:
            twin = self._with([mount.fs.copy() for mount in self.mounts])
            twin._joints, twin._linked = self._joints, self._linked
        return twin

    def blank(self) -> Self:
        return self._with([mount.fs.blank() for mount in self.mounts])

    def adopt(self, other: Self) -> None:
        for mine, theirs in zip(self.mounts, other.mounts, strict=False):
            mine.fs.adopt(theirs.fs)
        self._directories.clear()

    def volumes(self) -> dict[str, FileSystem]:
        return {mount.path: mount.fs for mount in self.mounts if mount.path}

    @property
    def writes_through(self) -> bool:  # type: ignore[override]
        return any(mount.fs.writes_through and not mount.read_only for mount in self.mounts)

    def refresh(self, limits: Limits) -> None:
        super().refresh(limits)
        self._directories.clear()
        for mount in self.mounts:
            mount.fs.refresh(limits)

    @contextmanager
    def suspending(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(self.lock)
            for mount in self.mounts:
                stack.enter_context(mount.fs.suspending())
            yield

    # Inode numbers here are a mount's number and its own inode number, side by side.

    def _reader(self, ino: int) -> tuple[FileSystem, int]:
        return self.mounts[ino >> DEVICE_BITS].fs, ino & _INNER

    def _writer(self, ino: int) -> tuple[FileSystem, int]:
        self.check_writable(ino)
        return self._reader(ino)

    def _inner(self, node: Node) -> Node:
        fs, ino = self._reader(node.ino)
        return fs.node(ino)

    def _outer(self, node: Node, sibling: int) -> Node:
        if sibling > _INNER:
            node = node.copy()
            node.ino |= sibling & ~_INNER
        return node

    def check_writable(self, ino: int) -> None:
        _, fs, read_only = self.mounts[ino >> DEVICE_BITS]
        if read_only:
            raise os_error(errno.EROFS)
        fs.check_writable(ino & _INNER)

    def node(self, ino: int) -> Node:
        fs, inner = self._reader(ino)
        return self._outer(fs.node(inner), ino)

    def load(self, node: Node) -> Node:
        return self._outer(self._reader(node.ino)[0].load(self._inner(node)), node.ino)

    def defer(self, ino: int, content: Fetch[bytes]) -> None:
        fs, ino = self._writer(ino)
        fs.defer(ino, content)

    def describe(self, node: Node) -> Stat:
        stat = self._reader(node.ino)[0].describe(node if node.ino <= _INNER else self._inner(node))
        if node.ino <= _INNER:
            return stat
        outer = type(stat)(node.ino, *stat[1:])
        if isinstance(stat, LazyStat):
            vars(outer).update(vars(stat))
        return outer

    def child(self, directory: Node, name: str) -> Node | None:
        if (joint := self._joints.get((directory.ino, name))) is not None:
            return self.node(joint)
        falls_back = self._fallback is not None and directory.ino == self.root
        fs = self._reader(directory.ino)[0]
        node = None if falls_back and name in ("dev", "usr") else fs.child(self._inner(directory), name)
        if node is None and falls_back:
            assert self._fallback is not None
            return self.child(self.node(self._fallback << DEVICE_BITS | self.mounts[self._fallback].fs.root), name)
        return node and self._outer(node, directory.ino)

    def children(self, directory: Node) -> dict[str, int]:
        found, device = self._reader(directory.ino)[0].children(self._inner(directory)), directory.ino & ~_INNER
        mounted = {name: root for (parent, name), root in self._joints.items() if parent == directory.ino}
        return {name: device | ino for name, ino in found.items()} | mounted

    def create(self, directory: Node, name: str, mode: int, target: str = "") -> Node:
        return self._outer(
            self._writer(directory.ino)[0].create(self._inner(directory), name, mode, target), directory.ino
        )

    def attach(self, directory: Node, name: str, node: Node) -> None:
        self._writer(directory.ino)[0].attach(self._inner(directory), name, self._inner(node))

    def _check_unmounted(self, directory: Node, node: Node | None) -> None:
        if node is not None and (node.ino ^ directory.ino) > _INNER:
            raise os_error(errno.EBUSY)

    def detach(self, directory: Node, name: str, node: Node) -> None:
        self._check_unmounted(directory, node)
        self._writer(directory.ino)[0].detach(self._inner(directory), name, self._inner(node))

    def move(self, origin: Node, old_name: str, directory: Node, name: str, node: Node, victim: Node | None) -> None:
        self._check_unmounted(origin, node)
        self._check_unmounted(directory, victim)
        inner = self._inner
        fs = self._writer(directory.ino)[0]
        fs.move(inner(origin), old_name, inner(directory), name, inner(node), victim and inner(victim))

    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        fs, ino = self._reader(ino)
        return fs.read_at(ino, offset, size, stop)

    def write_at(self, ino: int, offset: int | None, data: bytes) -> int:
        fs, ino = self._writer(ino)
        return fs.write_at(ino, offset, data)

    def resize(self, ino: int, size: int) -> None:
        fs, ino = self._writer(ino)
        fs.resize(ino, size)

    def update(self, ino: int, **fields: int) -> None:
        fs, ino = self._writer(ino)
        fs.update(ino, **fields)

    def pin(self, ino: int, change: int, access: int = 0) -> None:
        fs, ino = self._reader(ino)
        fs.pin(ino, change, access)
