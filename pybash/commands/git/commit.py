"""git commit."""

import re

from pybash.commands import flag, option
from pybash.commands.git import status
from pybash.commands.git.base import GitError, Snapshot, Words, fatal, subcommand
from pybash.commands.git.objects import EMPTY_TREE, Commit, Person
from pybash.commands.git.patches import DiffOptions, render
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.pretty import show_date
from pybash.commands.git.repository import Repository
from pybash.commands.git.staging import MERGE_FILES
from pybash.commands.git.worktree import Worktree
from pybash.text import decode

CONFLICTS = "\n# Conflicts:\n"


class Options(Words):
    messages: list[str] = option("-m", "--message", metavar="TEXT", help="a paragraph of the message")
    file: str | None = option("-F", "--file", metavar="FILE", help="read the message from FILE, or - for stdin")
    all: bool = flag("-a", "--all", help="stage the tracked files first")
    amend: bool = flag("--amend", help="replace the last commit")
    no_edit: bool = flag("--no-edit", help="keep the # lines of a prepared message")
    unsigned: bool = flag("--no-gpg-sign", help="changes nothing: there is no signing")
    author: str | None = option("--author", metavar="'NAME <EMAIL>'", help="set the author")
    date: str | None = option("--date", metavar="DATE", help="set the author's date")
    reset_author: bool = flag("--reset-author", help="with --amend, become the author")
    sign_off: bool = flag("-s", "--signoff", help="add a Signed-off-by line")
    allow_empty: bool = flag("--allow-empty", help="commit even with no changes")
    allow_no_message: bool = flag("--allow-empty-message", help="commit even with no message")
    no_verify: bool = flag("-n", "--no-verify", help="skip the pre-commit and commit-msg hooks")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


def tidy(message: str) -> str:
    """Without spaces at the ends of lines, or needless empty lines."""
    text = re.sub("\n{3,}", "\n\n", "\n".join(line.rstrip(" \t\r") for line in message.split("\n"))).strip("\n")
    return text and text + "\n"


async def announce(repo: Repository, made: Commit, with_date: bool) -> None:
    objects = repo.objects
    place = (await repo.branch() or "detached HEAD") + " (root-commit)" * (not made.parents and not with_date)
    lines = [f"[{place} {await objects.abbreviate(made.sha)}] {made.subject}"]
    lines += [f" Author: {made.author.address}"] * (made.author.address != made.committer.address)
    await repo.say(*lines, *[f" Date: {show_date(made.author)}"] * with_date)
    if len(made.parents) < 2:
        before = (await objects.commit(made.parents[0])).tree if made.parents else EMPTY_TREE
        sides = await objects.differing(before, made.tree)
        await repo.ctx.stdout.print(await render(repo, *sides, DiffOptions.parse(["--shortstat", "--summary"])))


async def _message(repo: Repository, options: Options, earlier: Commit | None) -> str:
    if options.file:
        text = decode(await (repo.ctx.stdin.read() if options.file == "-" else repo.fs.read_bytes(options.file)))
    elif options.messages:
        text = "\n\n".join(options.messages)
    else:
        text = earlier.message if earlier else await repo.read("SQUASH_MSG") + await repo.read("MERGE_MSG")
        if not (text or earlier):
            raise GitError("error: there is no editor here\nPlease supply the message using either -m or -F option.")
        text = text if options.no_edit else re.sub("(?m)^#.*\n?", "", text)  # as after an editor that changed nothing
    text, *conflicts = tidy(text).partition(CONFLICTS)
    sign_off = f"Signed-off-by: {repo.person('COMMITTER').address}\n"
    if options.sign_off and not text.endswith(sign_off):
        text += "\n" * (not re.search(r"\n\n([\w-]+: .*\n)+$", text)) + sign_off
    await repo.write("COMMIT_EDITMSG", text + "".join(conflicts))
    if not options.no_verify and await repo.run_hook("commit-msg", repo.directory + "/COMMIT_EDITMSG"):
        raise GitError("error: the commit-msg hook failed")
    text = tidy(await repo.read("COMMIT_EDITMSG"))
    if not text and not options.allow_no_message:
        raise GitError("Aborting commit due to empty commit message.")
    return text


def _author(repo: Repository, options: Options, earlier: Commit | None) -> Person:
    author = earlier.author if earlier and not options.reset_author else repo.person("AUTHOR")
    if options.author:
        if not (parts := re.fullmatch(r"([^<>\n]+)<([^<>\n]*)>", options.author)):
            raise fatal(f"--author '{options.author}' is not 'Name <email>'")
        author = author._replace(name=parts[1].strip(), email=parts[2])
    return Person(author.name, author.email, *repo.moment(options.date)) if options.date else author


async def _contents(work: Worktree, options: Options, head: str | None) -> Snapshot:
    spec = Pathspec(work.repo, options.operands)
    if spec and (options.all or await work.repo.ref("MERGE_HEAD")):
        raise fatal("cannot do a partial commit with -a or during a merge.")
    files = await work.objects.files_of(head) if spec else {}
    paths = spec.select({*work.tracked, *files}) if spec or options.all else []
    for word in spec.unmatched(paths):
        raise GitError(f"error: pathspec '{word}' did not match any file(s) known to git")
    for path in paths:
        work.stage(path, await work.look(path, store=True))
    await work.repo.say(*(f"U\t{path}" for path in work.conflicts))
    work.require_merged("Committing")
    return {path: entry for path, entry in files.items() if path not in spec} | spec.narrow(work.index)


@subcommand("commit", "Record the staged files.")
async def commit(repo: Repository, options: Options) -> int:
    work, objects = await Worktree.open(repo), repo.objects
    if not options.no_verify and await repo.has_hook("pre-commit"):
        if options.all or options.operands:  # the hook has to see what will be committed
            await _contents(work, options, await repo.ref("HEAD"))
            await work.save()
        if await repo.run_hook("pre-commit"):
            return 1
        work = await Worktree.open(repo)
    head, merged, picked = [await repo.ref(name) for name in ("HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD")]
    if options.amend and (merged or not head):
        raise fatal("You are in the middle of a merge -- cannot amend." if merged else "You have nothing to amend.")
    earlier = await objects.commit(head) if head and options.amend else None
    parents = earlier.parents if earlier else [sha for sha in (head, merged) if sha]
    tree = await objects.write_tree(await _contents(work, options, head))
    before = (await objects.commit(parents[0])).tree if parents else EMPTY_TREE
    if tree == before and len(parents) < 2 and not options.allow_empty:
        await repo.say(*await status.long_status(work, status.Options.parse([]), "Initial commit"))
        return 1
    message = await _message(repo, options, earlier)
    author = _author(repo, options, await objects.commit(picked) if picked else earlier)
    made = await objects.write_commit(tree, parents, author, repo.person("COMMITTER"), message)
    kind = " (amend)" if earlier else " (merge)" if merged else "" if head else " (initial)"
    await work.save()
    await repo.set_ref("HEAD", made.sha, f"commit{kind}: {made.subject}")
    await repo.remove(*MERGE_FILES)
    await repo.run_hook("post-commit")
    if not options.quiet:
        await announce(repo, made, bool(options.date or picked or (earlier and not options.reset_author)))
    return 0
