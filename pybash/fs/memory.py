"""Files held in memory."""

from stat import S_IFDIR, S_IFREG
from time import time_ns

from pybash.fs.base import FileSystem
from pybash.fs.layers import Layer
from pybash.fs.nodes import TYPE, Node
from pybash.limits import LimitExceeded
from pybash.text import encode


class InMemoryFs(FileSystem):
    """A filesystem in memory. Copies share their nodes, and each clones a node when it first changes it."""

    root = 1

    def __init__(self) -> None:
        super().__init__()
        self._nodes: Layer[int, Node] = Layer()
        self._pins: dict[int, int] = {}
        self._last_ino = self.root
        self.used_bytes = 0
        self.used_files = 1
        root = self._nodes[self.root] = Node(self.root, S_IFDIR | 0o755, time_ns(), Layer(), 4096)
        root.nlink = 2

    def copy(self) -> "InMemoryFs":
        """An independent copy, made in constant time."""
        shared = self._nodes.frozen()
        known = self._directories.copy() if len(self._directories) < 32 else {}
        twin = InMemoryFs.__new__(InMemoryFs)
        twin.__dict__.update(self.__dict__, _nodes=Layer(shared), _pins={}, _directories=known)
        self._nodes = Layer(shared)
        return twin

    def _own(self, ino: int) -> Node:
        """The node, safe to change."""
        node = self._nodes.get(ino)
        if node is None:
            node = self._nodes[ino] = self.node(ino).copy()
            if node.mode & TYPE == S_IFDIR:
                node.content = Layer(node.content.frozen())
            elif type(node.content) is bytearray:
                node.content = bytes(node.content)
        return node

    def _grow(self, node: Node, size: int) -> None:
        used = self.used_bytes + size - node.size
        if used > self.limits.filesystem and size > node.size:
            raise LimitExceeded("filesystem")
        self.used_bytes, node.size = used, size

    def _drop_if_unused(self, node: Node) -> None:
        if not node.nlink and node.ino not in self._pins:
            self.used_files -= 1
            self.used_bytes -= node.size if node.mode & TYPE == S_IFREG else 0
            self._nodes.remove(node.ino)

    def node(self, ino: int) -> Node:
        return self._nodes[ino]  # type: ignore[return-value]

    def child(self, directory: Node, name: str) -> Node | None:
        ino = directory.content[name]
        return None if ino is None else self._nodes[ino]

    def children(self, directory: Node) -> dict[str, int]:
        entries: Layer[str, int] = directory.content
        return entries.flat()

    def create(self, directory: Node, name: str, mode: int, target: str = "") -> Node:
        if self.used_files >= self.limits.files:
            raise LimitExceeded("files")
        self.used_files += 1
        ino = self._last_ino = self._last_ino + 1
        if mode & TYPE == S_IFDIR:
            node = Node(ino, mode, time_ns(), Layer(), 4096)
        else:
            node = Node(ino, mode, time_ns(), target or b"", len(encode(target)))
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

    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        content = self.node(ino).content
        end = offset + size
        if stop:
            end = content.find(stop, offset, end) + 1 or end
        return bytes(content[offset:end])

    def write_at(self, ino: int, offset: int | None, data: bytes) -> int:
        node = self._own(ino)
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
        node = self._own(ino)
        self._grow(node, size)
        node.content = node.content[:size].ljust(size, b"\0") if size else b""
        node.mtime_ns = node.ctime_ns = time_ns()

    def update(self, ino: int, **fields: int) -> None:
        node = self._own(ino)
        node.ctime_ns = time_ns()
        for name, value in fields.items():
            setattr(node, name, value)

    def pin(self, ino: int, change: int) -> None:
        count = self._pins[ino] = self._pins.get(ino, 0) + change
        if not count:
            del self._pins[ino]
            self._drop_if_unused(self.node(ino))
