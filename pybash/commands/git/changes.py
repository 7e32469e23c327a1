"""Which files differ between two snapshots, and which of them were renamed."""

import posixpath
import re
from collections import Counter
from typing import NamedTuple

from pybash.commands.git.base import SUBMODULE, Entry, Snapshot
from pybash.commands.git.objects import Objects
from pybash.text import encode

_RENAME_LIMIT = 1000  # git's: above this many files on each side, only exact renames are found


class Delta(NamedTuple):
    """`status` is a letter of --name-status. `source` is the old path, which differs for a rename and --no-index."""

    status: str
    path: str
    old: Entry | None
    new: Entry | None
    source: str
    score: int = 0


async def content(objects: Objects, entry: Entry | None) -> bytes:
    if entry and entry.mode == SUBMODULE:
        return encode(f"Subproject commit {entry.sha}\n")
    return await objects.blob(entry.sha) if entry else b""


async def _fingerprint(objects: Objects, entry: Entry) -> Counter[int]:
    """How many bytes the file has in each distinct line, or piece of a long line."""
    sizes: Counter[int] = Counter()
    data = await content(objects, entry)
    objects.ctx.hold(2 * len(data))
    for piece, count in Counter(re.findall(rb"[^\n]{0,63}\n|[^\n]{1,64}", data)).items():
        sizes[hash(piece)] += count * len(piece)
    return sizes


async def _renames(objects: Objects, gone: Snapshot, come: Snapshot) -> list[Delta]:
    """The paths that it pairs are taken out of `gone` and `come`."""
    found = []

    def pair(source: str, path: str, score: int) -> None:
        if source in gone and path in come:
            found.append(Delta("R", path, gone.pop(source), come.pop(path), source, score))

    by_content: dict[str, list[str]] = {}
    for source in sorted(gone):
        by_content.setdefault(gone[source].sha, []).append(source)
    for path in sorted(come):
        if sources := by_content.get(come[path].sha):
            name = posixpath.basename(path)
            source = next((other for other in sources[:100] if posixpath.basename(other) == name), sources[0])
            sources.remove(source)
            pair(source, path, 100)
    if 0 < len(gone) * len(come) <= _RENAME_LIMIT**2:
        prints = {path: await _fingerprint(objects, entry) for path, entry in (gone | come).items()}
        sizes = {path: pieces.total() for path, pieces in prints.items()}
        candidates = []
        for path in come:
            for source in gone:
                small, large = sorted((sizes[source], sizes[path]))
                if small and 2 * small >= large:
                    await objects.ctx.budget.pause()
                    if (share := (prints[source] & prints[path]).total() / large) >= 0.5:
                        candidates.append((-share, path, source))
        for share, path, source in sorted(candidates):
            pair(source, path, int(-share * 100))
    return found


async def deltas(objects: Objects, old: Snapshot, new: Snapshot, renames: bool = True) -> list[Delta]:
    gone = {path: old[path] for path in old.keys() - new.keys()}
    come = {path: new[path] for path in new.keys() - old.keys()}
    found = await _renames(objects, gone, come) if renames and gone and come else []
    found += [Delta("D", path, entry, None, path) for path, entry in gone.items()]
    found += [Delta("A", path, None, entry, path) for path, entry in come.items()]
    for path, entry in old.items():
        if (other := new.get(path, entry)) != entry:
            found.append(Delta("M" if entry.mode >> 12 == other.mode >> 12 else "T", path, entry, other, path))
    return sorted(found, key=lambda delta: encode(delta.path))
