"""Merging two snapshots that have a common base."""

from typing import NamedTuple

from pybash.commands.git.base import FILE, Entry, GitError, Snapshot, fatal, parents_of
from pybash.commands.git.changes import deltas
from pybash.commands.git.lines import is_binary, merge_text
from pybash.commands.git.objects import Objects
from pybash.commands.git.repository import Repository
from pybash.commands.git.revisions import merge_bases
from pybash.commands.git.worktree import Worktree
from pybash.text import encode


class Merged(NamedTuple):
    """`files` has what the work tree should hold, conflict markers and all."""

    files: Snapshot
    conflicts: dict[str, dict[int, Entry]]
    messages: list[str]


async def _follow_renames(objects: Objects, base: Snapshot, sides: list[Snapshot]) -> None:
    """Give a file that one side renamed its new name in all three snapshots."""
    moves = [{d.source: d.path for d in await deltas(objects, base, side) if d.status == "R"} for side in sides]
    for own, others, other in (moves[0], moves[1], sides[1]), (moves[1], moves[0], sides[0]):
        for source, path in own.items():
            if source in base:
                if others.get(source) != path and (source not in other or path in other):
                    raise fatal(
                        f"{source} was renamed to {path} on one side, and the other side conflicts with that; "
                        "pybash cannot merge this, and has changed nothing"
                    )
                base[path] = base.pop(source)
                if source in other:
                    other[path] = other.pop(source)


async def _merge_file(
    objects: Objects, base: Entry | None, ours: Entry, theirs: Entry, labels: tuple[str, str]
) -> tuple[Entry, bool]:
    if ours.mode >> 12 != FILE >> 12 or theirs.mode >> 12 != FILE >> 12:
        return ours, False
    mode = theirs.mode if base and ours.mode == base.mode else ours.mode
    texts = [await objects.blob(entry.sha) if entry else b"" for entry in (base, ours, theirs)]
    if any(map(is_binary, texts)):
        return ours, False
    text, is_clean = await merge_text(texts, (encode(labels[0]), encode(labels[1])), objects.ctx.budget)
    return Entry(mode, await objects.write("blob", text)), is_clean


async def merge_snapshots(objects: Objects, base: Snapshot, sides: list[Snapshot], labels: tuple[str, str]) -> Merged:
    base, sides, merged = base.copy(), [side.copy() for side in sides], Merged({}, {}, [])
    await _follow_renames(objects, base, sides)
    for path in sorted({*sides[0], *sides[1]}, key=encode):
        versions = old, ours, theirs = base.get(path), sides[0].get(path), sides[1].get(path)
        entry, problem = theirs if ours == old else ours, ""
        if len(set(versions)) == 3 and ours and theirs:
            merged.messages.append(f"Auto-merging {path}")
            entry, is_clean = await _merge_file(objects, old, ours, theirs, labels)
            problem = "" if is_clean else f"({'content' if old else 'add/add'}): Merge conflict in {path}"
        elif len(set(versions)) == 3:
            entry, (keeper, remover) = ours or theirs, labels if ours else labels[::-1]
            problem = f"(modify/delete): {path} deleted in {remover} and modified in {keeper}.  "
            problem += f"Version {keeper} of {path} left in tree."
        if problem:
            merged.messages.append(f"CONFLICT {problem}")
            merged.conflicts[path] = {stage: version for stage, version in enumerate(versions, 1) if version}
        if entry:
            merged.files[path] = entry
    for clash in merged.files.keys() & {parent for path in merged.files for parent in parents_of(path)}:
        raise fatal(f"{clash} is a file on one side and a directory on the other; pybash cannot merge this")
    return merged


async def common_files(repo: Repository, bases: list[str], depth: int = 0) -> Snapshot:
    """Several merge bases are merged with each other first."""
    if depth > 20:
        raise fatal("the history is too tangled to merge")
    files = await repo.objects.files_of(next(iter(bases), None))
    for other in bases[1:]:
        older = await common_files(repo, await merge_bases(repo, bases[0], other), depth + 1)
        sides = [files, await repo.objects.files_of(other)]
        files = (await merge_snapshots(repo.objects, older, sides, ("Temporary 1", "Temporary 2"))).files
    return files


async def merge_into(work: Worktree, base: Snapshot, theirs: Snapshot, labels: tuple[str, str]) -> Merged:
    """Merge with the index, and put the outcome there and in the work tree."""
    merged = await merge_snapshots(work.objects, base, [work.index, theirs], labels)
    for path in merged.conflicts:
        if path in work.index and await work.look(path) not in (None, work.index[path]):
            raise GitError(f"error: Your local changes to {path} would be overwritten by merge.\nAborting")
    await work.switch(work.index.copy(), merged.files, "merge")
    for path, stages in merged.conflicts.items():
        work.stage(path, None)
        work.conflicts[path] = stages
    await work.save()
    return merged
