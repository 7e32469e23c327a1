"""Files held in memory."""

from _thread import RLock
from collections.abc import Container
from stat import S_IFDIR, S_IFREG
from time import time_ns
from typing import Self

from pybash.fs.base import FileSystem
from pybash.fs.deferred import Fetch, LazyStat
from pybash.fs.layers import Layer
from pybash.fs.nodes import TYPE, Node, Stat
from pybash.limits import LimitExceeded
from pybash.text import encode


class Unloaded:
    """Stands for the content of a node until that is needed."""


class _Lazy(Unloaded):
    def __init__(self, fetch: Fetch[bytes]) -> None:
        self.fetch = fetch


class InMemoryFs(FileSystem):
    """A filesystem in memory. Copies share their nodes, and each clones a node when it first changes it."""

    root = 1
    _program_inodes: Container[int] = ()

    def __init__(self) -> None:
        super().__init__()
        self._nodes: Layer[int, Node] = Layer()
        self._pins: dict[int, int] = {}
        self._last_ino = self.root
        self.used_bytes = 0
        self.used_files = 1
        root = self._nodes[self.root] = Node(self.root, S_IFDIR | 0o755, time_ns(), Layer(), 4096)
        root.nlink = 2

    def copy(self) -> Self:
        with self.lock:
            shared = self._nodes.frozen()
            self._nodes = Layer(shared)
            known = self._directories.copy() if len(self._directories) < 32 else {}
            twin = object.__new__(type(self))
            vars(twin).update(vars(self), _nodes=Layer(shared), _pins={}, _directories=known, lock=RLock())
            twin.may_suspend = False
        return twin

    def blank(self) -> Self:
        return type(self)()

    def adopt(self, other: Self) -> None:
        with self.lock:
            vars(self).update(vars(other.copy()), lock=self.lock, limits=self.limits, generation=self.generation + 1)

    def watch_programs(self) -> None:
        """Let copies take what is in /usr/bin now for `intact_programs`, until they change any of it."""
        programs = self.children(self.find("/usr/bin"))
        self.intact_programs = frozenset(programs)
        self._program_inodes = {self.find("/usr").ino, self.find("/usr/bin").ino, *programs.values()}

    def _own(self, ino: int) -> Node:
        """The node, safe to change."""
        node = self._nodes.get(ino)
        if node is None:
            if ino in self._program_inodes:
                self.intact_programs = ()
            node = self._nodes[ino] = self.node(ino).copy()
            if type(node.content) is Layer:
                node.content = Layer(node.content.frozen())
            elif type(node.content) is bytearray:
                node.content = bytes(node.content)
        return node

    def _reserve(self, size: int) -> None:
        if self.used_bytes + size > self.limits.filesystem:
            raise LimitExceeded("filesystem")

    def _grow(self, node: Node, size: int) -> None:
        change = size - (0 if isinstance(node.content, Unloaded) else node.size)
        if change > 0:
            self._reserve(change)
        self.used_bytes += change
        node.size = size

    def _fill(self, node: Node, data: bytes) -> Node:
        node = self._own(node.ino)
        self._grow(node, len(data))
        node.content = data
        return node

    def _drop_if_unused(self, node: Node) -> None:
        if not node.nlink and node.ino not in self._pins:
            self.used_files -= 1
            if node.mode & TYPE == S_IFREG:
                self._grow(node, 0)
            self._nodes.remove(node.ino)

    def defer(self, ino: int, content: Fetch[bytes]) -> None:
        self.resize(ino, 0)
        self._own(ino).content = _Lazy(content)

    def load(self, node: Node) -> Node:
        if isinstance(node.content, _Lazy):
            return self._fill(node, node.content.fetch.result(self.may_suspend))
        return node

    def describe(self, node: Node) -> Stat:
        if type(node.content) is not _Lazy:
            return node.stat()
        stat = LazyStat(*node.stat())
        stat.fetch = node.content.fetch
        return stat

    def node(self, ino: int) -> Node:
        layer = self._nodes
        while ino not in layer and layer.below is not None:  # what indexing does, without a call for each layer
            layer = layer.below
        return layer[ino]  # type: ignore[return-value]

    def child(self, directory: Node, name: str) -> Node | None:
        ino = (directory if type(directory.content) is Layer else self.load(self.node(directory.ino))).content[name]
        return None if ino is None else self.node(ino)

    def children(self, directory: Node) -> dict[str, int]:
        entries: Layer[str, int] = self.load(self.node(directory.ino)).content
        return entries.flat()

    def create(self, directory: Node, name: str, mode: int, target: str = "") -> Node:
        if self.used_files >= self.limits.files:
            raise LimitExceeded("files")
        self.used_files += 1
        ino = self._last_ino = self._last_ino + 1
        if mode & TYPE == S_IFDIR:
            node = Node(ino, mode, time_ns(), Layer(), 4096)
        else:
            node = Node(ino, mode, time_ns(), target or b"", len(encode(target)) if target else 0)
            node.nlink = 0
        self._nodes[ino] = node
        self.attach(directory, name, node)
        return node

    def attach(self, directory: Node, name: str, node: Node) -> None:
        directory, node = self._own(directory.ino), self._own(node.ino)
        directory.content[name] = node.ino
        directory.mtime_ns = directory.ctime_ns = node.ctime_ns = time_ns()
        directory.nlink += node.mode & TYPE == S_IFDIR
        node.nlink += 1

    def detach(self, directory: Node, name: str, node: Node) -> None:
        directory, node = self._own(directory.ino), self._own(node.ino)
        directory.content.remove(name)
        directory.mtime_ns = directory.ctime_ns = node.ctime_ns = time_ns()
        node.nlink -= 1
        if node.mode & TYPE == S_IFDIR:
            directory.nlink -= 1
            if node.nlink == 1:  # only its own "." is left
                node.nlink = 0
        self._drop_if_unused(node)

    def contents(self, ino: int) -> bytes:
        content = self.node(ino).content
        return content if type(content) is bytes else super().contents(ino)

    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        content = self.node(ino).content
        if isinstance(content, Unloaded):
            content = self.load(self.node(ino)).content
        end = offset + size
        if stop:
            end = content.find(stop, offset, end) + 1 or end
        data: bytes = content[offset:end]
        return data if type(data) is bytes else bytes(data)

    def write_at(self, ino: int, offset: int | None, data: bytes) -> int:
        node = self._own(ino)
        if isinstance(node.content, Unloaded):
            self.load(node)
        length = node.size
        if offset is None:
            offset = length
        if not data:
            return offset
        end = offset + len(data)
        if end > length:
            self._grow(node, end)
        if not offset and end >= length:
            node.content = bytes(data)
        else:
            if type(node.content) is not bytearray:  # so that appending takes amortised constant time
                node.content = bytearray(node.content)
            if offset > length:
                node.content += bytes(offset - length)
            node.content[offset:end] = data
        node.mtime_ns = node.ctime_ns = time_ns()
        return end

    def resize(self, ino: int, size: int) -> None:
        node = self.load(self._own(ino)) if size else self._own(ino)
        self._grow(node, size)
        node.content = node.content[:size].ljust(size, b"\0") if size else b""
        node.mtime_ns = node.ctime_ns = time_ns()

    def update(self, ino: int, **fields: int) -> None:
        if ino == self.root:  # it may no longer be searchable
            self.intact_programs = ()
        node = self._own(ino)
        node.ctime_ns = time_ns()
        for name, value in fields.items():
            setattr(node, name, value)

    def pin(self, ino: int, change: int, access: int = 0) -> None:
        count = self._pins[ino] = self._pins.get(ino, 0) + change
        if count <= 0:
            del self._pins[ino]
            if not count and not self.node(ino).nlink:
                self._drop_if_unused(self._own(ino))
