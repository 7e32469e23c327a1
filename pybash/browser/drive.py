"""JupyterLite's files. There each descriptor has a private copy of its file, written back when it is closed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pybash.fs.disk import Disk, host_errors
from pybash.fs.nodes import WRITE, Node
from pybash.fs.readwrite import ReadWriteFs


class DriveFs(ReadWriteFs):
    """Reopens a file's descriptors whenever one of them, or the drive, would be out of date."""

    def __init__(self, root: str | os.PathLike[str] | Disk) -> None:
        self._written: set[int] = set()
        super().__init__(root)
        self.disk.open_flags = 0  # with O_NONBLOCK the drive takes a reader for a writer

    @contextmanager
    def _closed(self, ino: int) -> Iterator[None]:
        self._written.discard(ino)
        entries = {access: self._open[ino, access] for access in (WRITE, 0) if (ino, access) in self._open}
        with host_errors():
            for entry in entries.values():
                os.close(entry[0])
            try:
                yield
            finally:
                for access, entry in entries.items():
                    entry[0] = os.open(self._host(ino), os.O_RDWR if access else os.O_RDONLY)

    def _settle(self, ino: int) -> None:
        if ino in self._written:
            with self._closed(ino):
                pass

    def flush(self) -> None:
        for ino in list(self._written):
            self._settle(ino)

    def _at(self, path: str) -> Node | None:
        node = super()._at(path)
        return self.node(node.ino) if node is not None and node.ino in self._written else node

    def node(self, ino: int) -> Node:
        self._settle(ino)
        return super().node(ino)

    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        self._settle(ino)
        return super().read_at(ino, offset, size, stop)

    def write_at(self, ino: int, offset: int | None, data: bytes) -> int:
        end = super().write_at(ino, offset, data)
        self._written.add(ino)
        return end

    def resize(self, ino: int, size: int) -> None:
        self._charge(size - self.node(ino).size)
        with self._closed(ino):
            os.truncate(self._host(ino), size)

    def _abandon(self, node: Node) -> None:
        """Closing a writer later would bring its file back."""
        self._settle(node.ino)
        if writer := self._open.get((node.ino, WRITE)):
            os.close(writer[0])
            writer[0] = os.open(os.devnull, os.O_RDWR)

    def detach(self, directory: Node, name: str, node: Node) -> None:
        self._abandon(node)
        super().detach(directory, name, node)

    def move(self, origin: Node, old_name: str, directory: Node, name: str, node: Node, victim: Node | None) -> None:
        self.flush()
        if victim is not None:
            self._abandon(victim)
        super().move(origin, old_name, directory, name, node, victim)
