"""What a filesystem's storage provides: operations on inodes, and copies of itself."""

import errno
from _thread import RLock
from abc import ABC, abstractmethod
from collections.abc import Container
from contextlib import AbstractContextManager
from typing import Any, Self

from pybash.fs.deferred import Fetch
from pybash.fs.errors import os_error
from pybash.fs.nodes import Node, Stat
from pybash.limits import Limits


class Volume(ABC):
    read_only = False
    writes_through = False  # its files are outside, where no copy or snapshot can take them
    may_suspend = False
    intact_programs: Container[str] = ()  # those known to be in /usr/bin as installed, which saves looking
    generation = 0  # goes up when its inode numbers lose their meaning

    def __init__(self) -> None:
        self.limits = Limits()
        self.lock = RLock()  # a script holds it for one time slice at a time
        self._directories: dict[str, tuple[int, str]] = {}  # path as written -> inode number and real path

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock())

    # Copies, and use by scripts.

    @abstractmethod
    def copy(self) -> Self:
        """A copy, made in constant time, of what is held in memory."""

    @abstractmethod
    def blank(self) -> Self:
        """The same arrangement, with nothing held in memory."""

    @abstractmethod
    def adopt(self, other: Self) -> None:
        """Take over what `other`, a `copy` or `blank` of this, holds in memory."""

    def refresh(self, limits: Limits) -> None:
        """A script is about to start."""
        self.limits = limits

    def suspending(self) -> AbstractContextManager[None]:
        """Lock out other threads. Within this, storage raises `Pending` rather than wait for the host."""
        return self

    def __enter__(self) -> None:
        self.lock.acquire()
        self.may_suspend = True

    def __exit__(self, *_: object) -> None:
        self.may_suspend = False
        self.lock.release()

    # Storage. These take nodes and check nothing.

    root: int

    @abstractmethod
    def node(self, ino: int) -> Node: ...

    @abstractmethod
    def child(self, directory: Node, name: str) -> Node | None: ...

    @abstractmethod
    def children(self, directory: Node) -> dict[str, int]: ...

    @abstractmethod
    def create(self, directory: Node, name: str, mode: int, target: str = "") -> Node: ...

    @abstractmethod
    def attach(self, directory: Node, name: str, node: Node) -> None: ...

    @abstractmethod
    def detach(self, directory: Node, name: str, node: Node) -> None: ...

    @abstractmethod
    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        """At most `size` bytes, ending after the first `stop` byte."""

    @abstractmethod
    def write_at(self, ino: int, offset: int | None, data: bytes) -> int:
        """Write at `offset`, or at the end for None, and return the offset after the data."""

    @abstractmethod
    def resize(self, ino: int, size: int) -> None: ...

    @abstractmethod
    def update(self, ino: int, **fields: int) -> None: ...

    @abstractmethod
    def pin(self, ino: int, change: int, access: int = 0) -> None:
        """Count an opening (+1) or closing (-1): an open file outlives its last name."""

    def move(self, origin: Node, old_name: str, directory: Node, name: str, node: Node, victim: Node | None) -> None:
        if victim is not None:
            self.detach(directory, name, victim)
        self.attach(directory, name, node)
        self.detach(origin, old_name, node)

    def load(self, node: Node) -> Node:
        """Bring a node's content into memory, so that changing it cannot have to wait."""
        return node

    def describe(self, node: Node) -> Stat:
        return node.stat()

    def check_writable(self, ino: int) -> None:
        if self.read_only:
            raise os_error(errno.EROFS)

    def contents(self, ino: int) -> bytes:
        blocks, offset = [], 0
        while block := self.read_at(ino, offset, self.limits.filesystem):
            blocks.append(block)
            offset += len(block)
        return b"".join(blocks)

    def defer(self, ino: int, content: Fetch[bytes]) -> None:
        """Storage that cannot put it off writes the content at once."""
        self.resize(ino, 0)
        self.write_at(ino, None, content.result(self.may_suspend))
