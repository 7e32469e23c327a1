"""git checkout and switch."""

from pybash.commands import flag, option
from pybash.commands.git.base import GitError, fatal, subcommand
from pybash.commands.git.branches import TRACK, check_new, create_branch
from pybash.commands.git.changes import deltas
from pybash.commands.git.repository import Repository
from pybash.commands.git.revisions import find, previous_branch, resolve
from pybash.commands.git.settings import remotes
from pybash.commands.git.staging import MERGE_FILES, Sided, reset_hard, restore_paths
from pybash.commands.git.status import tracking_lines
from pybash.commands.git.worktree import Worktree


class Switching(Sided):
    detach: bool = flag("-d", "--detach", help="go to a commit, on no branch")
    force: bool = flag("-f", "--force", "--discard-changes", help="throw local changes away")
    track: bool | None = TRACK
    new: str | None
    renew: str | None


class Checkout(Switching):
    new: str | None = option("-b", metavar="BRANCH", help="make BRANCH and go there")
    renew: str | None = option("-B", metavar="BRANCH", help="the same, even if it exists")


class Switch(Switching):
    new: str | None = option("-c", "--create", metavar="BRANCH", help="make BRANCH and go there")
    renew: str | None = option("-C", "--force-create", metavar="BRANCH", help="the same, even if it exists")


async def _on_one_remote(repo: Repository, name: str) -> str | None:
    found = [f"{remote}/{name}" for remote in remotes(repo) if await repo.ref(f"refs/remotes/{remote}/{name}")]
    return found[0] if len(found) == 1 else None


async def _go(repo: Repository, options: Switching, target: str, may_detach: bool) -> None:
    work, head, current = await Worktree.open(repo), await repo.ref("HEAD"), await repo.branch()
    target = await previous_branch(repo) or target if target == "-" else target
    new = options.new or options.renew or (target.partition("/")[2] if options.track else None)
    if not new and not await find(repo, target) and (remote := await _on_one_remote(repo, target)):
        new, target = target, remote
    stays = target == "HEAD" and not options.detach
    name = new or (
        current if stays else target if await repo.ref(f"refs/heads/{target}") and not options.detach else None
    )
    sha = await find(repo, f"refs/heads/{name}" if name and not new else target, "commit")
    if new:
        await check_new(repo, new, bool(options.renew))
    if not sha and not (new and stays):
        raise fatal(f"invalid reference: {target}")
    if not (name or may_detach or options.detach):
        raise fatal(f"a branch is expected, got '{target}'")
    files = await repo.objects.files_of(sha)
    if options.force:
        await reset_hard(work, files)
    elif work.conflicts:
        raise GitError("error: you need to resolve your current index first")
    elif sha != head:
        await work.switch(await repo.objects.files_of(head), files, "checkout")
        await work.save()
    if not (options.quiet or (new and stays)):
        left = await deltas(repo.objects, files, await work.files(work.index), renames=False)
        await repo.say(*(f"{delta.status}\t{delta.path}" for delta in left))
    if new and sha:
        await create_branch(repo, new, target, sha, options.track, options.quiet)
    await repo.write("HEAD", f"ref: refs/heads/{name}\n" if name else f"{sha}\n")
    await repo.remove(*MERGE_FILES)
    if sha:
        await repo.log_move("HEAD", head, sha, f"checkout: moving from {current or head} to {name or target}")
    if options.quiet or (stays and not new):
        return
    if name:
        await repo.tell(
            f"{'Already on' if name == current else 'Switched to' + ' a new' * bool(new) + ' branch'} '{name}'"
        )
        await repo.say(*([] if new else await tracking_lines(repo)))
    elif sha:
        await repo.tell(f"HEAD is now at {await repo.objects.oneline(sha)}")


@subcommand("switch", "Go to another branch.")
async def switch(repo: Repository, options: Switch) -> None:
    least = 0 if options.new or options.renew or options.detach else 1
    await _go(repo, options, options.one_of(least, 1, "HEAD"), may_detach=False)


@subcommand("checkout", "Go to another branch or commit, or put files back.")
async def checkout(repo: Repository, options: Checkout) -> None:
    first = next(iter(options.words), "")
    if options.new or options.renew or not options.operands:
        return await _go(repo, options, options.one_of(0, 1, "HEAD"), may_detach=True)
    is_revision = first and (
        options.separated or first == "-" or await find(repo, first) or await _on_one_remote(repo, first)
    )
    paths = options.operands[bool(is_revision) :]
    if not paths:
        return await _go(repo, options, first, may_detach=True)
    source = await repo.objects.flatten(await resolve(repo, first, "tree")) if is_revision else None
    await restore_paths(await Worktree.open(repo), paths, source, bool(is_revision), True, options.side, overlay=True)
