"""What `git diff --no-index` compares: two files or directories, anywhere."""

import posixpath

from pybash.commands.git.base import FILE, LINK, PROGRAM, Entry, GitError, Snapshot
from pybash.commands.git.changes import Delta, deltas
from pybash.commands.git.objects import name_of
from pybash.commands.git.patches import DiffOptions, filtered
from pybash.commands.git.repository import Repository
from pybash.text import encode

_NOTHING = "/dev/null"


async def _files(repo: Repository, top: str) -> Snapshot:
    """By the path from `top`, which is empty for `top` itself."""
    found, names = {}, [""] * (top != _NOTHING)
    for name in names:
        await repo.ctx.budget.pause()
        path = _join(top, name)
        if path == "-":
            mode, data = FILE, await repo.ctx.stdin.read()
        elif not (stat := await repo.fs.probe(path, False)):
            raise GitError(f"error: Could not access '{path}'")
        elif stat.is_dir:
            names += [posixpath.join(name, child) for child in await repo.fs.listdir(path)]
            continue
        elif stat.is_symlink:
            mode, data = LINK, encode(await repo.fs.readlink(path))
        else:
            mode, data = PROGRAM if stat.mode & 0o100 else FILE, await repo.fs.read_bytes(path)
        repo.ctx.hold(len(data))
        found[name] = entry = Entry(mode, name_of("blob", data))
        repo.objects.unsaved[entry.sha] = "blob", data
    return found


def _join(top: str, name: str) -> str:
    return posixpath.join(top, name) if name else top


async def between_paths(repo: Repository, options: DiffOptions) -> list[Delta]:
    options.one_of(2, 2)
    one, other = options.operands[:: -1 if options.swap else 1]
    kinds = [bool((stat := await repo.fs.probe(path, False)) and stat.is_dir) for path in (one, other)]
    if kinds == [True, False]:
        one = _join(one, posixpath.basename(other))
    elif kinds == [False, True]:
        other = _join(other, posixpath.basename(one))
    found = await deltas(repo.objects, await _files(repo, one), await _files(repo, other), options.renames)
    return [
        delta._replace(
            source=_join(one, delta.source) if delta.old else _NOTHING,
            path=_join(other, delta.path) if delta.new else _NOTHING,
        )
        for delta in filtered(found, options)
    ]
