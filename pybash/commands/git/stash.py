"""git stash."""

import re

from pybash.commands import flag, option
from pybash.commands.git import status
from pybash.commands.git.base import GitError, Snapshot, fatal, subcommand
from pybash.commands.git.objects import Commit
from pybash.commands.git.patches import DiffOptions, render
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.repository import Repository
from pybash.commands.git.threeway import merge_into
from pybash.commands.git.worktree import Worktree

_REF = "refs/stash"


class Options(DiffOptions):
    patch: bool = flag("-p", "--patch", help="with show, show the patch")
    message: str = option("-m", "--message", metavar="TEXT", default="", help="describe the stash")
    untracked: bool = flag("-u", "--include-untracked", help="stash untracked files too")
    keep_index: bool = flag("-k", "--keep-index", help="leave staged changes in place")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


async def _push(repo: Repository, options: Options, message: str, words: list[str]) -> None:
    work, objects, spec = await Worktree.open(repo), repo.objects, Pathspec(repo, words)
    if not (head := await repo.ref("HEAD")):
        raise GitError("You do not have the initial commit yet")
    if work.conflicts or work.intended or options.has_format:
        raise GitError("error: cannot stash with conflicts, with files from add -N, or with --patch")
    base = await objects.files_of(head)
    paths = spec.select({*base, *work.index})
    others = [path for path in (await work.others(spec))[0] if not path.endswith("/")] if options.untracked else []
    for word in spec.unmatched(paths + others):
        raise GitError(f"error: pathspec '{word}' did not match any file(s) known to git")
    files = {path: entry for path, entry in work.index.items() if path not in spec} | await work.files(paths, True)
    if not others and spec.narrow(base) == spec.narrow(work.index) == spec.narrow(files):
        return await repo.say(*["No local changes to save"] * (not options.quiet))
    branch = await repo.branch() or "(no branch)"
    place = f"{branch}: {await objects.oneline(head)}"

    async def record(snapshot: Snapshot, parents: list[str], text: str) -> str:
        people = repo.person("AUTHOR"), repo.person("COMMITTER")
        return (await objects.write_commit(await objects.write_tree(snapshot), parents, *people, text)).sha

    parents = [head, await record(work.index, [head], f"index on {place}\n")]
    if others:
        parents.append(await record(await work.files(others, True), [], f"untracked files on {place}\n"))
    title = f"On {branch}: {message}" if message else f"WIP on {place}"
    await repo.set_ref(_REF, await record(files, parents, title), title)
    await work.force(work.index.copy() if options.keep_index else base, {*paths, *others})
    await work.save()
    await repo.say(*[f"Saved working directory and index state {title}"] * (not options.quiet))


async def _apply(repo: Repository, stashed: Commit, quiet: bool) -> bool:
    """Whether it went without conflict."""
    work, objects = await Worktree.open(repo), repo.objects
    work.require_merged("Applying a stash")
    base, before = await objects.files_of(stashed.parents[0]), work.index.copy()
    others = await objects.files_of(stashed.parents[2]) if stashed.parents[2:] else {}
    for path in others:
        if await work.is_obstructed(path):
            raise GitError(f"{path} already exists, no checkout\nerror: could not restore untracked files from stash")
    merged = await merge_into(work, base, await objects.flatten(stashed.tree), ("Updated upstream", "Stashed changes"))
    if not merged.conflicts:
        work.index |= before  # only new files stay staged
    await work.force(others, others, stage=False)
    await work.save()
    if stashed.tree == (await objects.commit(stashed.parents[0])).tree:
        await repo.say("Already up to date.")
    if not quiet:
        await repo.say(*merged.messages, *await status.long_status(work, status.Options.parse([])))
    return not merged.conflicts


async def _drop(repo: Repository, position: int) -> None:
    lines = (await repo.read(f"logs/{_REF}")).split("\n")[:-1]
    del lines[-1 - position]
    if not lines:
        return await repo.delete_ref(_REF)
    await repo.write(f"logs/{_REF}", "\n".join(lines) + "\n")
    await repo.set_ref(_REF, lines[-1][41:81])


@subcommand("stash", "Put changes aside: push (the default), save, list, show, apply, pop, drop or clear.")
async def stash(repo: Repository, options: Options) -> int:
    action, *words = options.words or ["push"]
    entries = await repo.moves(_REF)
    if action in ("push", "save"):
        message, paths = (options.message, words + options.paths) if action == "push" else (" ".join(words), [])
        await _push(repo, options, message or options.message, paths)
    elif action == "list":
        if options.has_format:
            raise fatal("stash list shows no changes here: use stash show")
        await repo.say(*(f"stash@{{{position}}}: {why}" for position, (_, why) in enumerate(entries)))
    elif action == "clear":
        await repo.delete_ref(_REF)
    elif action not in ("show", "apply", "pop", "drop"):
        raise fatal(f"unknown subcommand: {action}")
    elif not entries:
        raise GitError("No stash entries found.")
    else:
        name = " ".join(words) or "0"
        if not (found := re.fullmatch(r"(\d{1,9})|stash@\{(\d{1,9})\}", name)) or int(found[1] or found[2]) >= len(
            entries
        ):
            raise GitError(f"error: {name} is not a valid reference")
        stashed = await repo.objects.commit(entries[position := int(found[1] or found[2])][0])
        if action == "show":
            options.stat |= not options.has_format
            sides = await repo.objects.differing((await repo.objects.commit(stashed.parents[0])).tree, stashed.tree)
            await repo.ctx.stdout.print(await render(repo, *sides, options))
        elif action != "drop" and not await _apply(repo, stashed, options.quiet):
            await repo.say(*["The stash entry is kept in case you need it again."] * (action == "pop"))
            return 1
        elif action != "apply":
            await _drop(repo, position)
            shown = name if found[2] else f"refs/stash@{{{position}}}"
            await repo.say(*[f"Dropped {shown} ({stashed.sha})"] * (not options.quiet))
    return 0
