"""git add, rm, mv, restore, reset and clean."""

import posixpath

from pybash.commands import either, flag, option
from pybash.commands.git.base import GitError, Snapshot, Words, fatal, parents_of, subcommand
from pybash.commands.git.changes import deltas
from pybash.commands.git.pathspec import Pathspec, relative
from pybash.commands.git.repository import Repository
from pybash.commands.git.revisions import find, head_tree, resolve, split_words
from pybash.commands.git.worktree import Worktree

MERGE_FILES = "MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD"


class Add(Words):
    all: bool = flag("-A", "--all", help="with no paths, add everything")
    update: bool = flag("-u", "--update", help="add only tracked files")
    force: bool = flag("-f", "--force", help="add ignored files too")
    dry_run: bool = flag("-n", "--dry-run", help="only say what would be added")
    verbose: bool = flag("-v", "--verbose", help="say what is added")
    intend: bool = flag("-N", "--intent-to-add", help="record only that the files will be added")


@subcommand("add", "Stage the contents of files.")
async def add(repo: Repository, options: Add) -> int:
    work, spec = await Worktree.open(repo), Pathspec(repo, options.operands)
    if not (spec or options.all or options.update):
        await repo.tell("Nothing specified, nothing added.")
        return 0
    new, ignored = ([], []) if options.update else await work.others(spec, ignore=not options.force)
    tracked = spec.select(work.tracked)
    for word in spec.unmatched(tracked + new):
        if not await repo.fs.probe(word, False):
            raise fatal(f"pathspec '{word}' did not match any files")
    for path in (*([] if options.intend else tracked), *new):
        if path.endswith("/"):
            await repo.tell(f"warning: not adding the embedded git repository {path}")
            continue
        entry = await work.look(path, store=not (options.dry_run or options.intend))
        if (options.verbose or options.dry_run) and entry != work.index.get(path):
            await repo.say(f"{'add' if entry else 'remove'} '{path}'")
        work.intended.add(path) if options.intend else work.stage(path, entry)
    if not options.dry_run:
        await work.save()
    named = {part for item in spec.wanted for part in (item.path, *parents_of(item.path))}
    if refused := [path.rstrip("/") for path in ignored if path.rstrip("/") in named]:
        title = "The following paths are ignored by one of your .gitignore files:"
        await repo.tell(title, *refused, "hint: Use -f if you really want to add them.")
    return int(bool(refused))


class Remove(Words):
    cached: bool = flag("--cached", help="keep the files in the work tree")
    recursive: bool = flag("-r", help="remove directories")
    force: bool = flag("-f", "--force", help="remove files that have changes")
    quiet: bool = flag("-q", "--quiet", help="print nothing")
    dry_run: bool = flag("-n", "--dry-run", help="only say what would be removed")
    lenient: bool = flag("--ignore-unmatch", help="succeed even if nothing matches")


@subcommand("rm", "Remove files from the index and the work tree.")
async def rm(repo: Repository, options: Remove) -> None:
    work, spec = await Worktree.open(repo), Pathspec(repo, options.operands)
    if not spec:
        raise fatal("No pathspec was given. Which files should I remove?")
    paths, head = spec.select(work.tracked), await repo.objects.files_of(await repo.ref("HEAD"))
    unmatched = spec.unmatched(paths)
    if unmatched and not options.lenient:
        raise fatal(f"pathspec '{unmatched[0]}' did not match any files")
    for item in spec.wanted:
        if not (options.recursive or item.glob or item.path in paths or item.word in unmatched):
            raise fatal(f"not removing '{item.word}' recursively without -r")
    for path in () if options.force else paths:
        if path not in work.conflicts and (now := await work.look(path)):
            staged, edited = work.index.get(path) != head.get(path), now != work.index.get(path)
            if (staged and edited) or ((staged or edited) and not options.cached):
                what = "local modifications" if edited else "changes staged in the index"
                hint = "(use --cached to keep the file, or -f to force removal)"
                raise GitError(f"error: the following file has {what}:\n    {path}\n{hint}")
    if not options.quiet:
        await repo.say(*(f"rm '{path}'" for path in paths))
    if not options.dry_run:
        for path in paths:
            work.stage(path, None)
            if not options.cached:
                await work.erase(path)
        await work.save()


class Move(Words):
    force: bool = flag("-f", "--force", help="replace a file that exists")
    verbose: bool = flag("-v", "--verbose", help="say what is renamed")


@subcommand("mv", "Move tracked files.")
async def mv(repo: Repository, options: Move) -> None:
    options.one_of(2, 1 << 30)
    work, moves = await Worktree.open(repo), dict[str, str]()
    *sources, target = (item.path for item in Pathspec(repo, options.operands).wanted)
    is_into = bool((stat := await work.stat(target)) and stat.is_dir)
    if not is_into and (len(sources) > 1 or (options.operands[-1].endswith("/") and sources[0] in work.index)):
        raise fatal(f"destination '{options.operands[-1]}' is not a directory")
    for source in sources:
        goal = posixpath.join(target, posixpath.basename(source)) if is_into else target
        for is_wrong, problem in (
            (not await work.stat(source), "bad source"),
            ((goal + "/").startswith(source + "/"), "can not move directory into itself"),
            (any((path + "/").startswith(source + "/") for path in work.conflicts), "conflicted"),
            (not any((path + "/").startswith(source + "/") for path in work.index), "not under version control"),
            (goal in moves.values() or (await work.stat(goal) and not options.force), "destination exists"),
            (not await work.stat(posixpath.dirname(goal)) or ".git" in goal.split("/"), "bad destination"),
        ):
            if is_wrong:
                raise fatal(f"{problem}, source={source}, destination={goal}")
        moves[source] = goal
    for source, goal in moves.items():
        await repo.fs.rename(work.place(source), work.place(goal))
        for path in [path for path in work.index if (path + "/").startswith(source + "/")]:
            work.stage(goal + path[len(source) :], work.index.pop(path))
        await work.save()
        await repo.say(*[f"Renaming {source} to {goal}"] * options.verbose)


async def restore_paths(
    work: Worktree, words: list[str], source: Snapshot | None, staged: bool, files: bool, side: int, overlay: bool
) -> None:
    """Take files from `source`, or else from the index. With `overlay`, those that it lacks are left alone."""
    spec = Pathspec(work.repo, words)
    known = {*source} if overlay and source is not None else {*work.tracked, *(source or ())}
    paths = spec.select(known)
    for word in spec.unmatched(paths):
        raise GitError(f"error: pathspec '{word}' did not match any file(s) known to git")
    if source is None:
        source, paths = work.index.copy(), [path for path in paths if path not in work.intended]
        for path in spec.select(work.conflicts):
            if side not in work.conflicts[path]:
                raise GitError(f"error: path '{path}' {'does not have that version' if side else 'is unmerged'}")
            source[path] = work.conflicts[path][side]
    if files:
        await work.force(source, paths, stage=False)
    for path in paths if staged else ():
        work.stage(path, source.get(path))
    await work.save()


class Sided(Words):
    side: int = either(
        flag("--ours", value=2, help="take our version of a conflicted file"),
        flag("--theirs", value=3, help="take their version"),
        default=0,
    )
    quiet: bool = flag("-q", "--quiet", help="print nothing")


class Restore(Sided):
    source: str | None = option("-s", "--source", metavar="COMMIT", help="take the files from COMMIT")
    staged: bool = flag("-S", "--staged", help="restore the index, by default from HEAD")
    files: bool = flag("-W", "--worktree", help="restore the work tree (the default)")


@subcommand("restore", "Put files back as they are in the index or a commit.")
async def restore(repo: Repository, options: Restore) -> None:
    if not options.operands:
        raise fatal("you must specify path(s) to restore")
    revision = options.source or "HEAD" * options.staged
    source = await repo.objects.flatten(await resolve(repo, revision, "tree")) if revision else None
    work, files = await Worktree.open(repo), options.files or not options.staged
    await restore_paths(work, options.operands, source, options.staged, files, options.side, overlay=False)


async def reset_hard(work: Worktree, target: Snapshot) -> None:
    await work.force(target, {*work.tracked, *target})
    await work.save()


class Reset(Words):
    mode: str = either(
        flag("--soft", value="soft", help="move only the branch"),
        flag("--mixed", value="mixed", help="reset the index too (the default)"),
        flag("--hard", value="hard", help="reset the index and the work tree too"),
        default="mixed",
    )
    quiet: bool = flag("-q", "--quiet", help="print nothing")


@subcommand("reset", "Move the branch to a commit, or unstage files.")
async def reset(repo: Repository, options: Reset) -> None:
    words, paths = await split_words(repo, options)
    work, head, revision = await Worktree.open(repo), await repo.ref("HEAD"), words[0] if words else "HEAD"
    spec = Pathspec(repo, words[1:] + paths)
    if spec and options.mode != "mixed":
        raise fatal(f"Cannot do {options.mode} reset with paths.")
    target = await repo.objects.flatten(await resolve(repo, revision, "tree") if words else await head_tree(repo))
    commit = None if spec else await (resolve if words else find)(repo, revision, "commit")
    if options.mode == "hard":
        await reset_hard(work, target)
    elif options.mode == "mixed":
        for path in spec.select({*work.tracked, *target}):
            work.stage(path, target.get(path))
        await work.save()
    elif work.conflicts or await repo.ref("MERGE_HEAD"):
        raise fatal("Cannot do a soft reset in the middle of a merge.")
    if commit:
        await repo.set_ref("ORIG_HEAD", head or commit)
        await repo.set_ref("HEAD", commit, f"reset: moving to {revision}")
        await repo.remove(*MERGE_FILES)
    if options.quiet:
        return
    if options.mode == "hard" and commit:
        await repo.say(f"HEAD is now at {await repo.objects.oneline(commit)}")
    elif options.mode == "mixed" and (left := await deltas(repo.objects, work.index, await work.files(work.index))):
        await repo.say("Unstaged changes after reset:", *(f"{delta.status}\t{delta.path}" for delta in left))


class Clean(Words):
    force: bool = flag("-f", "--force", help="do remove them")
    dry_run: bool = flag("-n", "--dry-run", help="only say what would be removed")
    directories: bool = flag("-d", help="remove untracked directories too")
    ignored: bool = flag("-x", help="remove ignored files too")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


@subcommand("clean", "Remove untracked files.")
async def clean(repo: Repository, options: Clean) -> None:
    if not (options.force or options.dry_run):
        raise fatal("clean.requireForce defaults to true and neither -i, -n, nor -f given; refusing to clean")
    work, spec = await Worktree.open(repo), Pathspec(repo, options.operands or ["."])
    untracked, ignored = await work.others(spec, ignore=not options.ignored)
    embedded = [path for path in untracked if path.endswith("/")]
    files = [path for path in untracked if not path.endswith("/")]
    if not (options.directories or options.operands):
        files = sorted({*files} & {*work.collapse(files, spec, [repo.prefix])})
    for path in work.collapse(files, spec, [*ignored, *embedded, repo.prefix]):
        if not options.quiet:
            await repo.say(f"{'Would remove' if options.dry_run else 'Removing'} {repo.quote(relative(repo, path))}")
        if not options.dry_run:
            await work.clear(path.rstrip("/"))
