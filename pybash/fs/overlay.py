"""A real directory, or other storage, whose changes stay in memory."""

import errno
import os
from collections import deque
from collections.abc import Awaitable, Iterable, Iterator
from functools import partial
from stat import S_IFDIR, S_IFREG
from time import time_ns
from typing import Literal, NamedTuple, Self
from weakref import WeakValueDictionary

from pybash.fs.deferred import Fetch, is_async, when_loaded
from pybash.fs.disk import KINDS, Disk
from pybash.fs.errors import os_error
from pybash.fs.layers import Layer
from pybash.fs.memory import InMemoryFs, Unloaded
from pybash.fs.nodes import TYPE, Node
from pybash.fs.storage import Entry, Storage, WritableStorage

_TYPES = {kind: bits for bits, kind in KINDS.items()}
_BLOCK = 1 << 20


class Change(NamedTuple):
    """`path` starts with a slash, at the overlay's root."""

    path: str
    kind: Literal["added", "modified", "deleted"]
    is_dir: bool = False


class _Stored(Unloaded):
    """Content that is still only in the storage."""

    def __init__(self, path: str) -> None:
        self.path = path


def _mode(entry: Entry) -> int:
    return _TYPES[entry.kind] | ((0o644 if entry.kind == "file" else 0o755) if entry.mode is None else entry.mode)


def _by_name(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.name: entry for entry in entries if entry.name not in ("", ".", "..") and "/" not in entry.name}


class OverlayFs(InMemoryFs):
    """Reads `root` only where a script looks, and never changes it until `apply`.

    A directory is listed once; `discard` also forgets the listings.
    """

    def __init__(self, root: str | os.PathLike[str] | Storage, read_only: bool = False) -> None:
        super().__init__()
        self.storage = Disk(root) if isinstance(root, str | os.PathLike) else root
        self.read_only = read_only
        self._blocking = getattr(self.storage, "blocking", True) and not is_async(self.storage.list)
        self._listings: dict[str, Fetch[dict[str, Entry]]] = {}
        self._blocks: WeakValueDictionary[tuple[str, int, int], Fetch[bytes]] = WeakValueDictionary()
        self._recent: deque[Fetch[bytes]] = deque(maxlen=32)  # keeps them, as does whoever waits for one
        self.node(self.root).content = _Stored("")

    def blank(self) -> Self:
        twin = type(self)(self.storage, self.read_only)
        twin._listings = self._listings
        return twin

    def __reduce__(self) -> tuple[type[Self], tuple[object, bool]]:
        """Without the changes, which travel in a snapshot."""
        return type(self), (self.storage, self.read_only)

    def discard(self) -> None:
        """Forget all changes."""
        self.adopt(type(self)(self.storage, self.read_only))

    # Reading from the storage.

    def _listed(self, path: str) -> dict[str, Entry]:
        if path not in self._listings:
            self._listings[path] = Fetch(partial(self.storage.list, path), self._blocking, _by_name)
        return self._listings[path].result(self.may_suspend)

    def _read(self, path: str, start: int, end: int) -> bytes:
        key = path, start, end
        if (block := self._blocks.get(key)) is None:
            block = self._blocks[key] = Fetch(partial(self.storage.read, *key), self._blocking)
            self._recent.append(block)
        return block.result(self.may_suspend)

    def load(self, node: Node) -> Node:
        if not isinstance(node.content, _Stored):
            return super().load(node)
        path = node.content.path
        if node.mode & TYPE == S_IFREG:
            self._reserve(node.size)
            return self._fill(node, self._read(path, 0, node.size) if node.size else b"")
        entries, node = self._listed(path), self._own(node.ino)
        node.content = Layer()
        for name, entry in entries.items():
            content = entry.target if entry.kind == "symlink" else _Stored(f"{path}/{name}".lstrip("/"))
            ino = node.content[name] = self._last_ino = self._last_ino + 1
            size = 4096 if entry.kind == "directory" else entry.size
            child = self._nodes[ino] = Node(ino, _mode(entry), entry.mtime_ns or time_ns(), content, size)
            child.nlink += entry.kind == "directory"
            node.nlink += entry.kind == "directory"
        return node

    def read_at(self, ino: int, offset: int, size: int, stop: bytes = b"") -> bytes:
        node = self.node(ino)
        if not isinstance(node.content, _Stored):
            return super().read_at(ino, offset, size, stop)
        if offset >= node.size:
            return b""
        start = offset - offset % _BLOCK
        block = self._read(node.content.path, start, min(start + _BLOCK, node.size))
        end = offset - start + size
        return block[offset - start : (block.find(stop, offset - start, end) + 1 or end) if stop else end]

    # Changes.

    def differences(self) -> Iterator[tuple[str, Entry | None, Node | None]]:
        """Each path that differs, with what is stored and what is there now. A directory comes before its contents."""
        pending: list[tuple[str, Entry | None, Node | None]] = [("", Entry("", "directory"), self.node(self.root))]
        while pending:
            path, old, new = pending.pop()
            if new is not None and new.mode & TYPE not in KINDS:
                new = None
            if old and new and old.kind != KINDS[new.mode & TYPE]:
                pending += [(path, None, new), (path, old, None)]
                continue
            untouched = new is not None and isinstance(new.content, _Stored) and new.content.path == path
            if (old or new) and path and not (old and new and self._same(path, old, new, untouched)):
                yield path, old, new
            if not (untouched and old):
                was = self._listed(path) if old and old.kind == "directory" else {}
                now = self.children(new) if new and new.mode & TYPE == S_IFDIR else {}
                for name in sorted({*was, *now}, reverse=True):
                    pending.append(
                        (f"{path}/{name}".lstrip("/"), was.get(name), self.node(now[name]) if name in now else None)
                    )

    def _same(self, path: str, old: Entry, new: Node, untouched: bool) -> bool:
        if old.kind == "symlink":
            return bool(old.target == new.content)
        if _mode(old) != new.mode or old.kind == "directory" or untouched:
            return _mode(old) == new.mode
        return old.size == new.size and self._read(path, 0, old.size) == self.contents(new.ino)

    def changes(self) -> list[Change]:
        with self.lock:
            return [
                Change("/" + path, "modified" if old and new else "added" if new else "deleted", is_dir)
                for path, old, new in self.differences()
                for is_dir in [new.mode & TYPE == S_IFDIR if new else old is not None and old.kind == "directory"]
            ]

    def diff(self) -> str:
        """The changes to files and links as a unified diff, which `patch -p1` takes."""
        from pybash.fs.diff import describe_change

        parts = []
        with self.lock:
            for path, old, new in self.differences():
                before = self._read(path, 0, old.size) if old and old.kind == "file" else b""
                entry, after = self._as_stored(path, new) if new else (None, b"")
                parts.append(
                    describe_change(path, old and old._replace(mode=_mode(old) & 0o7777), before, entry, after)
                )
        return "".join(parts)

    def _as_stored(self, path: str, node: Node) -> tuple[Entry, bytes]:
        kind = KINDS[node.mode & TYPE]
        target = node.content if kind == "symlink" else ""
        entry = Entry(path.rpartition("/")[2], kind, node.size, node.mtime_ns, node.mode & 0o7777, target)
        return entry, self.contents(node.ino) if kind == "file" else b""

    def _plan(self) -> list[tuple[str, Entry | None, bytes]]:
        """What to write or, with no entry, to remove. Removals come last, unless they are in the way."""
        differences = list(self.differences())
        # A moved file is loaded before its old name goes.
        writes = [(path, *self._as_stored(path, self.load(new))) for path, _, new in differences if new]
        gone = [path for path, _, new in reversed(differences) if not new]
        replaced = tuple(f"{path}/" for path in {path for path, _, _ in writes}.intersection(gone))
        first = [(path, None, b"") for path in gone if f"{path}/".startswith(replaced)]
        return [*first, *writes, *((path, None, b"") for path in gone if not f"{path}/".startswith(replaced))]

    def _carry_out(self, plan: list[tuple[str, Entry | None, bytes]]) -> Iterator[object]:
        """Yields the storage's answer to each step. Listings are amended, since in new ones the files that others
        have added would pass for files that a script deleted.
        """
        storage = self.storage
        if not isinstance(storage, WritableStorage):
            raise os_error(errno.EROFS)
        self._listings = dict(self._listings)  # copies of this overlay share it
        amended: dict[str, dict[str, Entry]] = {}

        def amend(directory: str, listing: dict[str, Entry]) -> None:
            amended[directory], self._listings[directory] = listing, Fetch(lambda: listing)

        for path, entry, data in plan:
            parent, _, name = path.rpartition("/")
            if parent not in amended:
                amend(parent, dict(self._listed(parent)))
            self._blocks.clear()
            yield storage.write(path, entry, data) if entry else storage.remove(path)
            old = amended[parent].pop(name, None)
            if entry:
                amended[parent][name] = entry
                if entry.kind == "directory" and old is None:
                    amend(path, {})

    def apply(self) -> None:
        """Write the changes to the storage. If that fails part way, the overlay still has all of them."""
        with self.lock:
            for answer in self._carry_out(self._plan()):
                if isinstance(answer, Awaitable):
                    Fetch(lambda: answer).result(False)  # noqa: B023 - called at once
            self.discard()

    async def apply_async(self) -> None:
        """The same, awaiting async storage on this event loop. What scripts change meanwhile stays in the overlay."""
        plan = await when_loaded(self, self._plan)
        self.copy()  # from here on, any change shows in `_nodes`
        untouched = self._nodes
        for answer in self._carry_out(plan):
            if isinstance(answer, Awaitable):
                await answer
        if self._nodes is untouched and not untouched and not self._pins:
            self.discard()
