"""Where things came from: git blame, describe and reflog."""

from pybash.commands import flag, option
from pybash.commands.git.base import NO_SHA, Words, fatal, subcommand
from pybash.commands.git.changes import deltas
from pybash.commands.git.lines import compare, split_lines
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.pretty import show_date
from pybash.commands.git.repository import Repository, short_ref
from pybash.commands.git.revisions import ancestors, full_ref, peel, resolve, unknown, walk
from pybash.commands.git.worktree import Worktree
from pybash.text import decode

Places = dict[int, int]
"""For each line of the blamed file that is still unexplained, where it is in some version."""


class Blame(Words):
    span: str = option("-L", metavar="FIRST,LAST", default="1", help="only those lines; LAST may be +COUNT")


async def _inherited(repo: Repository, places: Places, old: str, new: str) -> Places:
    """Move those that the blob `old` has too out of `places`."""
    budget = repo.ctx.budget
    before, after = [split_lines(await repo.objects.blob(sha), budget) for sha in (old, new)]
    origins: list[int | None] = list(range(len(before)))
    for a, b, c, d in reversed(await compare(before, after, budget) if old != new else []):
        origins[a:b] = [None] * (d - c)
    moved = {line: origin for line, at in places.items() if (origin := origins[at]) is not None}
    for line in moved:
        del places[line]
    return moved


async def _earlier_path(repo: Repository, parent: str, commit: str, path: str) -> str | None:
    trees = [(await repo.objects.commit(sha)).tree for sha in (parent, commit)]
    old, new = await repo.objects.differing(*trees)
    if path in old or path not in new:
        return path
    return next((delta.source for delta in await deltas(repo.objects, old, {path: new[path]}) if delta.score), None)


@subcommand("blame", "Show the commit that last changed each line of a file.")
async def blame(repo: Repository, options: Blame) -> None:
    options.one_of(1, 2)
    (*revisions, word), objects = options.operands, repo.objects
    head, path = await resolve(repo, "".join(revisions) or "HEAD"), Pathspec(repo, [word]).wanted[0].path
    stored = await resolve(repo, f"{head}:{path}", "blob")
    current = entry.sha if not revisions and (entry := await (await Worktree.open(repo)).look(path)) else stored
    lines = split_lines(await objects.blob(current), repo.ctx.budget)
    first, _, last = options.span.partition(",")
    if not (first.isdecimal() and (last.removeprefix("+") or "1").isdecimal() and 0 < int(first) <= max(len(lines), 1)):
        raise fatal(f"-L takes line numbers, and {path} has {len(lines)} lines")
    wanted = range(len(lines))[int(first) - 1 : int(last or len(lines)) + (int(first) - 1) * last.startswith("+")]
    todo = {(head, path): await _inherited(repo, {at: at for at in wanted}, stored, current)}
    owners: dict[int, tuple[str, str]] = {}
    while todo:
        times = {key: (await objects.commit(key[0])).committer.seconds for key in todo}
        places = todo.pop(key := max(times, key=times.__getitem__))
        for parent in (await objects.commit(key[0])).parents:
            if places and (source := await _earlier_path(repo, parent, *key)):
                blobs = [await resolve(repo, ":".join(version), "blob") for version in ((parent, source), key)]
                todo.setdefault((parent, source), {}).update(await _inherited(repo, places, *blobs))
        owners |= dict.fromkeys(places, key)
    rows = []
    for at in wanted:
        sha, name = owners.get(at, (NO_SHA, path))
        commit = await objects.commit(sha) if at in owners else None
        author = commit.author if commit else repo.person("AUTHOR")._replace(name="Not Committed Yet")
        label = ("^" * bool(commit and not commit.parents) + sha)[:8]
        rows.append((label, name, author.name, show_date(author, "iso"), at))
    paths, names = (max((len(row[column]) for row in rows), default=0) for column in (1, 2))  # type: ignore[arg-type]
    was_renamed = any(row[1] != path for row in rows)
    for label, name, who, date, at in rows:
        facts = f"{name:{paths}} " * was_renamed + f"({who:{names}} {date} {at + 1:{len(str(wanted[-1] + 1))}})"
        await repo.say(f"{label} {facts} " + decode(lines[at]).removesuffix("\n"))


class Describe(Words):
    tags: bool = flag("--tags", help="use tags that are not annotated too")
    always: bool = flag("--always", help="with no tag, print the commit")
    abbreviate: int | None = option("--abbrev", metavar="N", help="show N digits of the commit; 0 for only the tag")


@subcommand("describe", "Name a commit by the nearest tag before it.")
async def describe(repo: Repository, options: Describe) -> None:
    sha, names = await resolve(repo, options.one_of(0, 1, "HEAD")), dict[str | None, tuple[bool, str]]()
    for ref, target in (await repo.refs("refs/tags/")).items():
        is_annotated = (commit := await peel(repo, target, "commit")) != target
        if (is_annotated or options.tags) and is_annotated >= names.get(commit, (False,))[0] + (commit in names):
            names[commit] = is_annotated, short_ref(ref)
    history = [commit.sha async for commit in walk(repo, [sha])]
    tagged = [other for other in history if other in names][:10]  # git's number of candidates
    found = [(len(history) - len(await ancestors(repo, other)), at, names[other][1]) for at, other in enumerate(tagged)]
    short = await repo.objects.abbreviate(sha, options.abbreviate and min(max(options.abbreviate, 4), 40))
    if not (found or options.always):
        raise fatal(f"No tags can describe '{sha}'.")
    distance, _, name = min(found, default=(0, 0, short))
    await repo.say(f"{name}-{distance}-g{short}" if distance and options.abbreviate != 0 else name)


class Reflog(Words):
    count: int | None = option("-n", "--max-count", "-NUM", metavar="N", help="show at most N entries")


@subcommand("reflog", "Show where HEAD, or a branch, has been.")
async def reflog(repo: Repository, options: Reflog) -> None:
    options.words = options.words[options.words[:1] == ["show"] :]
    if not (ref := await full_ref(repo, name := options.one_of(0, 1, "HEAD"))):
        raise unknown(name)
    for at, (sha, why) in enumerate((await repo.moves(ref))[: options.count]):
        await repo.say(f"{await repo.objects.abbreviate(sha)} {name}@{{{at}}}: {why}")
