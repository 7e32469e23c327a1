"""The part of a snapshot for one filesystem: all of one in memory, or an overlay's changes."""

import posixpath
import re
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterator
from stat import S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG
from typing import Any

from pybash.fs import FileSystem
from pybash.fs.layout import DEVICES, PROGRAM_MAGIC
from pybash.fs.nodes import TYPE, USER, Node
from pybash.fs.overlay import OverlayFs
from pybash.snapshot.shapes import LONG, Optional, SnapshotError
from pybash.text import encode

_TYPES = {"file": S_IFREG, "directory": S_IFDIR, "symlink": S_IFLNK, "fifo": S_IFIFO, "device": S_IFCHR}
_NAMES = {bits: name for name, bits in _TYPES.items()}
_TIMES = ("atime_ns", "mtime_ns")
_PATH = re.compile("/|(?:/(?!\\.\\.?(?:/|\\Z))[^/\0\ud800-\udc7f\udd00-\udfff]+)+")
_ENTRY = {
    "path": _PATH,
    "type": {*_TYPES, "link"},
    "mode": range(0o10000),
    "owner": Optional(range(1 << 32)),
    "times": (LONG, LONG),
    "content": Optional(str),
}
SHAPE = {"entries": [_ENTRY], "removed": [_PATH], "programs": bool}


def walk(fs: FileSystem) -> Iterator[tuple[str, Node]]:
    """Every node, whatever its permissions. A directory comes before its contents."""
    pending = [("/", fs.node(fs.root))]
    while pending:
        path, node = pending.pop()
        yield path, node
        if node.mode & TYPE == S_IFDIR:
            children = sorted(fs.children(node).items(), reverse=True)
            pending += [(posixpath.join(path, name), fs.node(ino)) for name, ino in children]


def dump(fs: FileSystem, programs: Collection[str]) -> dict[str, Any]:
    nodes, removed = [], []
    if isinstance(fs, OverlayFs):
        for path, _, node in fs.differences():
            nodes += [("/" + path, node)] if node else []
            removed += [] if node else ["/" + path]
    else:
        nodes = list(walk(fs))
    entries = []
    first_names: dict[int, str] = {}
    stock = {f"/usr/bin/{name}": PROGRAM_MAGIC + encode(name) for name in programs}
    present = [path for path, _ in nodes if path in stock]
    for path, node in nodes:
        kind, content = _NAMES[node.mode & TYPE], node.content if isinstance(node.content, str) else None
        if path in stock and node.content == stock[path] and (node.mode, node.nlink) == (S_IFREG | 0o755, 1):
            continue
        if node.ino in first_names:
            kind, content = "link", first_names[node.ino]
        elif kind == "file":
            content = b64encode(fs.contents(node.ino)).decode()
        first_names.setdefault(node.ino, path)
        entry = {
            "path": path,
            "type": kind,
            "mode": node.mode & 0o7777,
            "times": [str(getattr(node, t)) for t in _TIMES],
        }
        entries.append(
            entry
            | ({} if content is None else {"content": content})
            | ({} if node.uid == USER else {"owner": node.uid})
        )
    if present:
        removed += sorted(stock.keys() - set(present))
    return {"entries": entries, "removed": removed[::-1], "programs": bool(present)}


def _place(fs: FileSystem, path: str) -> tuple[Node, str, Node | None]:
    """Like `locate`, without links or permissions."""
    *parents, name = path[1:].split("/")
    directory = fs.node(fs.root)
    for parent in parents:
        found = fs.child(directory, parent)
        if found is None or found.mode & TYPE != S_IFDIR:
            raise SnapshotError(f"the snapshot has {path}, but no directory for it")
        directory = found
    return directory, name, fs.child(directory, name) if name else directory


def load(data: dict[str, Any], fs: FileSystem, programs: Collection[str]) -> None:
    """`fs` is blank. It gets the programs of this version, so that an old snapshot does not hide new commands."""
    for path in data["removed"] if isinstance(fs, OverlayFs) else ():
        directory, name, node = _place(fs, path)
        if node is not None and name:
            fs.detach(directory, name, node)
    made = [(_create(fs, entry), entry) for entry in data["entries"]]
    for name in programs if data["programs"] else ():
        directory, _, node = _place(fs, path := f"/usr/bin/{name}")
        if node is None and path not in data["removed"]:
            fs.write_at(fs.create(directory, name, S_IFREG | 0o755).ino, 0, PROGRAM_MAGIC + encode(name))
    for node, entry in made:
        owner, times = entry.get("owner", USER), dict(zip(_TIMES, map(int, entry["times"]), strict=True))
        owner = USER if owner is None else owner
        fs.update(node.ino, mode=node.mode & TYPE | entry["mode"], uid=owner, gid=owner, **times)


def _create(fs: FileSystem, entry: dict[str, Any]) -> Node:
    path, kind, content = entry["path"], entry["type"], entry.get("content") or ""
    directory, name, node = _place(fs, path)
    if node is not None and node.mode & TYPE == S_IFDIR == _TYPES.get(kind):
        return node
    if (node is not None and (node.mode & TYPE == S_IFDIR or not isinstance(fs, OverlayFs))) or not name:
        raise SnapshotError(f"the snapshot's {path} clashes with another file")
    if (kind == "device" and content not in DEVICES) or (kind == "symlink" and not content):
        raise SnapshotError(f"the snapshot's {path} leads nowhere")
    if node is not None:
        fs.detach(directory, name, node)
    if kind == "link":
        original = _place(fs, content)[2] if _PATH.fullmatch(content) else None
        if original is None or original.mode & TYPE == S_IFDIR:
            raise SnapshotError(f"the snapshot's {path} is a link to no file")
        fs.attach(directory, name, original)
        return original
    node = fs.create(directory, name, _TYPES[kind], content if kind in ("symlink", "device") else "")
    if kind == "file":
        fs.write_at(node.ino, 0, b64decode(content, validate=True))
    elif kind == "device":
        fs.update(node.ino, size=0)
    return node
