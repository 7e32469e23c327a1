"""git merge, cherry-pick and revert."""

from pybash.commands import either, flag, option
from pybash.commands.git import commit
from pybash.commands.git.base import GitError, Snapshot, Words, fatal, subcommand
from pybash.commands.git.patches import DiffOptions, render
from pybash.commands.git.pretty import Formatter
from pybash.commands.git.repository import Repository, short_ref
from pybash.commands.git.revisions import ancestors, find, full_ref, merge_bases, previous_branch, resolve, walk
from pybash.commands.git.staging import MERGE_FILES
from pybash.commands.git.threeway import Merged, common_files, merge_into
from pybash.commands.git.worktree import Worktree

_KINDS = {"heads": "branch", "tags": "tag", "remotes": "remote-tracking branch"}


class Resumable(Words):
    step: str = either(
        flag("--abort", value="abort", help="give up after a conflict"),
        flag("--continue", value="continue", help="commit once the conflicts are resolved"),
        default="",
    )
    no_commit: bool = flag("--no-commit", help="stop before committing")
    no_edit: bool = flag("--no-edit", help="changes nothing: there is no editor")


class Merge(Resumable):
    messages: list[str] = option("-m", "--message", metavar="TEXT", help="a paragraph of the message")
    forward: str = either(
        flag("--ff", value="allowed", help="fast-forward where possible (the default)"),
        flag("--no-ff", value="never", help="always make a merge commit"),
        flag("--ff-only", value="only", help="fast-forward or fail"),
        default="",
    )
    squash: bool = flag("--squash", help="stage the outcome, and record no merge")
    unrelated: bool = flag("--allow-unrelated-histories", help="merge without a common ancestor")
    no_stat: bool = flag("-n", "--no-stat", help="show no statistics")
    quiet: bool = flag("-q", "--quiet", help="print only conflicts")


async def _resume(repo: Repository, step: str, marker: str) -> int:
    if not await repo.ref(marker):
        raise fatal(f"There is nothing to {step} ({marker} missing).")
    if step == "continue":
        return await commit.commit(repo, commit.Options.parse([]))
    work, head = await Worktree.open(repo), await repo.objects.files_of(await repo.ref("HEAD"))
    await work.force(head, {*work.conflicts, *(path for path, _ in head.items() ^ work.index.items())})
    await work.save()
    await repo.remove(*MERGE_FILES)
    return 0


def _require_nothing_staged(work: Worktree, head: Snapshot, status: int) -> None:
    if staged := sorted({path for path, _ in head.items() ^ work.index.items()}):
        title = "error: Your local changes to the following files would be overwritten by merge:"
        raise GitError("\n  ".join([title, *staged]), status)


def _conflict_note(merged: Merged) -> str:
    return commit.CONFLICTS * bool(merged.conflicts) + "".join(f"#\t{path}\n" for path in merged.conflicts)


def configured_forward(repo: Repository, key: str) -> str:
    """What merge.ff or pull.ff says, as a value of `Merge.forward`."""
    value = repo.setting(key)
    return value if value in ("", "only") else "allowed" if repo.enabled(key) else "never"


async def merge_commit(repo: Repository, options: Merge, theirs: str, label: str, description: str) -> int:
    work, objects, head = await Worktree.open(repo), repo.objects, await repo.ref("HEAD")
    work.require_merged("Merging")
    options.forward = options.forward or configured_forward(repo, "merge.ff")
    if await repo.ref("MERGE_HEAD"):
        raise fatal("You have not concluded your merge (MERGE_HEAD exists).")
    bases = await merge_bases(repo, head, theirs) if head else []
    if theirs in bases:
        await repo.say(*["Already up to date."] * (not options.quiet))
        return 0
    if head and not bases and not options.unrelated:
        raise fatal("refusing to merge unrelated histories")
    ours, other, branch = await objects.files_of(head), await objects.files_of(theirs), await repo.branch()
    into = "" if branch in ("main", "master") else f" into {branch or 'HEAD'}"
    message = commit.tidy("\n\n".join(options.messages) or f"Merge {description}{into}")
    if options.squash:
        formatter, hidden = (
            Formatter(repo, "medium", "default", False, False),
            await ancestors(repo, *filter(None, [head])),
        )
        shown = [await formatter.show(squashed) async for squashed in walk(repo, [theirs], hidden)]
        message = "\n\n".join(["Squashed commit of the following:", *shown]) + "\n"
    if not head or (head in bases and options.forward != "never"):
        if head and not options.quiet:
            await repo.say(f"Updating {await objects.abbreviate(head)}..{await objects.abbreviate(theirs)}")
        await work.switch(ours, other, "merge")
        await work.save()
        outcome, result = "Fast-forward", theirs
    elif options.forward == "only":
        raise fatal("Not possible to fast-forward, aborting.")
    else:
        _require_nothing_staged(work, ours, 2)
        merged = await merge_into(work, await common_files(repo, bases), other, ("HEAD", label))
        await repo.say(*merged.messages)
        if merged.conflicts or options.no_commit or options.squash:
            await repo.set_ref("ORIG_HEAD", head)
            await repo.write("MERGE_MSG", message * (not options.squash) + _conflict_note(merged))
            if options.squash:
                await repo.write("SQUASH_MSG", message)
                await repo.say("Squash commit -- not updating HEAD")
            else:
                await repo.set_ref("MERGE_HEAD", theirs)
            if merged.conflicts:
                await repo.say("Automatic merge failed; fix conflicts and then commit the result.")
                return 1
            await repo.tell("Automatic merge went well; stopped before committing as requested")
            return 0
        people, other = (repo.person("AUTHOR"), repo.person("COMMITTER")), merged.files
        made = await objects.write_commit(await objects.write_tree(other), [head, theirs], *people, message)
        outcome, result = "Merge made by the 'ort' strategy.", made.sha
    if options.squash:
        await repo.write("SQUASH_MSG", message)
    else:
        await repo.set_ref("ORIG_HEAD", head or result)
        await repo.set_ref("HEAD", result, f"merge {label}: {outcome}")
    if head and not options.quiet:
        await repo.say(outcome, *["Squash commit -- not updating HEAD"] * options.squash)
        table = DiffOptions.parse([] if options.no_stat else ["--stat", "--summary"])
        await repo.ctx.stdout.print(await render(repo, ours, other, table))
    return 0


@subcommand("merge", "Join another branch's history to this one.")
async def merge(repo: Repository, options: Merge) -> int:
    if options.step:
        return await _resume(repo, options.step, "MERGE_HEAD")
    name = options.one_of(0, 1, "@{upstream}")
    name = await previous_branch(repo) if name == "-" else name
    if not (theirs := await find(repo, name, "commit")):
        raise GitError(f"merge: {name} - not something we can merge")
    ref = await full_ref(repo, name) or ""
    kind = _KINDS.get([*ref.split("/"), ""][1])
    description = f"{kind} '{short_ref(ref) if options.operands else ref}'" if kind else f"commit '{name}'"
    return await merge_commit(repo, options, theirs, name, description)


class Pick(Resumable):
    no_commit: bool = flag("-n", "--no-commit", help="stop before committing")


async def _replay(repo: Repository, options: Pick, undo: bool) -> int:
    marker, objects = "REVERT_HEAD" if undo else "CHERRY_PICK_HEAD", repo.objects
    if options.step:
        return await _resume(repo, options.step, marker)
    if len(options.operands) != 1 or ".." in options.operands[0]:
        raise fatal("pybash takes one commit at a time here")
    work, source = await Worktree.open(repo), await objects.commit(await resolve(repo, options.operands[0]))
    work.require_merged("Reverting" if undo else "Cherry-picking")
    if len(source.parents) > 1:
        raise fatal(f"commit {source.sha} is a merge, which is not supported")
    if not options.no_commit:
        _require_nothing_staged(work, await objects.files_of(await repo.ref("HEAD")), 128)
    sides = [await objects.files_of(sha) for sha in (next(iter(source.parents), None), source.sha)]
    label = "parent of " * undo + f"{await objects.abbreviate(source.sha)} ({source.subject})"
    merged = await merge_into(work, sides[undo], sides[not undo], ("HEAD", label))
    await repo.say(*merged.messages)
    message = f'Revert "{source.subject}"\n\nThis reverts commit {source.sha}.\n' if undo else source.message
    await repo.write("MERGE_MSG", message + _conflict_note(merged))
    if undo or not options.no_commit:
        await repo.set_ref(marker, source.sha)
    if merged.conflicts:
        raise GitError(f"error: could not {'revert' if undo else 'apply'} {await objects.oneline(source.sha)}")
    if options.no_commit:
        return 0
    author = repo.person("AUTHOR")
    words = ["--no-verify", f"--message={message}"] + [f"--date=@{author.seconds} {author.zone}"] * undo
    return await commit.commit(repo, commit.Options.parse(words))


@subcommand("cherry-pick", "Commit the changes of another commit here.")
async def cherry_pick(repo: Repository, options: Pick) -> int:
    return await _replay(repo, options, undo=False)


@subcommand("revert", "Commit the opposite of a commit's changes.")
async def revert(repo: Repository, options: Pick) -> int:
    return await _replay(repo, options, undo=True)
