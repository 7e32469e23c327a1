"""git branch and tag."""

from collections.abc import Awaitable, Callable

from pybash.commands import either, flag, option
from pybash.commands.git.base import GitError, Words, fatal, subcommand
from pybash.commands.git.commit import tidy
from pybash.commands.git.objects import split_headers
from pybash.commands.git.repository import Repository, is_ref_name, short_ref
from pybash.commands.git.revisions import ancestors, find, full_ref, resolve
from pybash.commands.git.status import distance, divergence, position
from pybash.commands.shared.versions import version_key
from pybash.pattern.glob import compile_glob
from pybash.text import encode


async def check_new(repo: Repository, name: str, force: bool) -> None:
    if not is_ref_name(name) or name == "HEAD":
        raise fatal(f"'{name}' is not a valid branch name")
    if not force and await repo.ref(f"refs/heads/{name}"):
        raise fatal(f"a branch named '{name}' already exists")


async def create_branch(repo: Repository, name: str, start: str, sha: str, track: bool | None, quiet: bool) -> None:
    await repo.set_ref(f"refs/heads/{name}", sha, f"branch: Created from {start}")
    origin = (await repo.follow(await full_ref(repo, start) or "HEAD"))[0]
    if track or (track is None and origin.startswith("refs/remotes/")):
        await repo.say(*[await repo.track(name, origin)] * (not quiet))


class Listing(Words):
    listing: bool = flag("-l", "--list", help="list those that match the patterns")
    contains: str | None = option("--contains", metavar="COMMIT", help="list those that have COMMIT")
    points_at: str | None = option("--points-at", metavar="COMMIT", help="list those at COMMIT")
    merged: bool | None = either(
        flag("--merged", help="list those that HEAD, or the operand, has"),
        flag("--no-merged", value=False, help="list the others"),
    )
    order: str = option(
        "--sort",
        metavar="KEY",
        default="refname",
        choices=[
            sign + key for sign in ("", "-") for key in ("refname", "v:refname", "version:refname", "committerdate")
        ],
        help="refname, v:refname or committerdate; - reverses",
    )
    force: bool = flag("-f", "--force", help="replace one that exists")

    @property
    def lists(self) -> bool:
        return bool(self.listing or self.contains or self.points_at or self.merged is not None or not self.operands)


async def _listed(repo: Repository, options: Listing, prefix: str) -> list[tuple[str, str]]:
    """Each reference with its commit."""
    words, found = options.operands, []
    within = set() if options.merged is None else await ancestors(repo, await resolve(repo, (words or ["HEAD"]).pop(0)))
    for name in await repo.refs(prefix):
        sha = await find(repo, name, "commit") or ""
        if (
            (not words or any(compile_glob(word).matches(short_ref(name)) for word in words))
            and options.merged in (None, sha in within)
            and (not options.points_at or sha == await resolve(repo, options.points_at))
            and (not options.contains or (sha and await resolve(repo, options.contains) in await ancestors(repo, sha)))
        ):
            found.append((name, sha))
    descending = options.order[0] == "-"
    if options.order.endswith("date"):
        times = {sha: (await repo.objects.commit(sha)).committer.seconds if sha else 0 for _, sha in found}
        return sorted(found, key=lambda item: times[item[1]], reverse=descending)
    return sorted(
        found, key=lambda item: version_key(encode(item[0])) if ":" in options.order else item, reverse=descending
    )


TRACK = either(
    flag("-t", "--track", help="make the starting branch the upstream"),
    flag("--no-track", value=False, help="set no upstream"),
)


class Branch(Listing):
    action: str = either(
        flag("-d", "--delete", value="d", help="delete merged branches"),
        flag("-D", value="D", help="delete branches, merged or not"),
        flag("-m", "--move", value="m", help="rename a branch"),
        flag("-M", value="M", help="rename it even over another"),
        flag("--show-current", value="show", help="print the current branch"),
        default="",
    )
    upstream: str | None = option("-u", "--set-upstream-to", metavar="BRANCH", help="track BRANCH")
    track: bool | None = TRACK
    all: bool = flag("-a", "--all", help="list the remotes' branches too")
    remote: bool = flag("-r", "--remotes", help="list only those")
    verbose: int = flag("-v", "--verbose", default=0, help="show each one's commit; twice, its upstream")
    quiet: bool = flag("-q", "--quiet", help="print nothing")
    plain: bool = flag("--no-color", help="changes nothing here")


async def _list_branches(repo: Repository, options: Branch) -> None:
    current, head = await repo.follow("HEAD")
    rows = [(current, head)] if current == "HEAD" and head and not (options.remote or options.operands) else []
    for prefix in ["refs/heads/"] * (not options.remote) + ["refs/remotes/"] * (options.all or options.remote):
        rows += await _listed(repo, options, prefix)
    labels = [
        f"({await position(repo)})"
        if name == "HEAD"
        else "remotes/" * (options.all and name[5] == "r") + short_ref(name)
        for name, _ in rows
    ]
    width = max(map(len, labels), default=0) * bool(options.verbose)
    for label, (name, sha) in zip(labels, rows, strict=True):
        text = label.ljust(width)
        if (target := (await repo.follow(name))[0]) != name:
            text += f" -> {short_ref(target)}"
        elif options.verbose:
            found = await divergence(repo, short_ref(name))
            note = ": ".join(filter(None, [found[0] * (options.verbose > 1), distance(*found[1:])])) if found else ""
            text += " " + (await repo.objects.oneline(sha)).replace(" ", f" [{note}] " if note else " ", 1)
        await repo.say(("* " if name == current else "  ") + text)


async def _for_each(repo: Repository, names: list[str], action: Callable[[str], Awaitable[None]]) -> None:
    """One that fails does not stop the rest."""
    problems = []
    for name in names:
        try:
            await action(name)
        except GitError as error:
            problems.append(str(error))
    if problems:
        raise GitError("\n".join(problems))


async def _delete(repo: Repository, name: str, options: Branch) -> None:
    ref = f"refs/{'remotes' if options.remote else 'heads'}/{name}"
    if not (sha := await repo.ref(ref)):
        raise GitError(f"error: branch '{name}' not found.")
    if ref == (await repo.follow("HEAD"))[0]:
        raise GitError(f"error: Cannot delete branch '{name}' checked out at '{repo.top}'")
    keeper = await repo.ref(repo.upstream(name) or "HEAD") or await repo.ref("HEAD")
    if options.action == "d" and not (
        options.force or options.remote or (keeper and sha in await ancestors(repo, keeper))
    ):
        hint = f"If you are sure you want to delete it, run 'git branch -D {name}'."
        raise GitError(f"error: The branch '{name}' is not fully merged.\n{hint}")
    await repo.delete_ref(ref)
    await repo.move_section("branch", name, None)
    await repo.say(*[f"Deleted branch {name} (was {await repo.objects.abbreviate(sha)})."] * (not options.quiet))


async def _rename(repo: Repository, old: str | None, new: str, force: bool) -> None:
    await check_new(repo, new, old == new or (force and new != await repo.branch()))
    sha, is_current = await repo.ref(f"refs/heads/{old}"), old == await repo.branch()
    if not old or not (sha or is_current):
        raise fatal(f"No branch named '{old or 'HEAD'}'.")
    if sha and old != new:
        await repo.set_ref(f"refs/heads/{new}", sha)
        await repo.write(f"logs/refs/heads/{new}", await repo.read(f"logs/refs/heads/{old}"))
        await repo.delete_ref(f"refs/heads/{old}")
        await repo.move_section("branch", old, new)
    if is_current:
        await repo.write("HEAD", f"ref: refs/heads/{new}\n")


@subcommand("branch", "List, make, rename and delete branches.")
async def branch(repo: Repository, options: Branch) -> None:
    words, current = options.operands, await repo.branch()
    if options.action == "show":
        await repo.say(*filter(None, [current]))
    elif options.action in ("d", "D"):
        options.one_of(1, len(words))
        await _for_each(repo, words, lambda name: _delete(repo, name, options))
    elif options.action:
        first = options.one_of(1, 2)
        await _rename(repo, first if words[1:] else current, words[-1], options.force or options.action == "M")
    elif options.upstream:
        if not (ref := await full_ref(repo, options.upstream)):
            raise fatal(f"the requested upstream branch '{options.upstream}' does not exist")
        await repo.say(*[await repo.track(options.one_of(0, 1, current or "HEAD"), ref)] * (not options.quiet))
    elif options.lists or options.all or options.remote:
        await _list_branches(repo, options)
    else:
        name, start = options.one_of(1, 2), words[1] if words[1:] else "HEAD"
        await check_new(repo, name, options.force and name != current)
        await create_branch(repo, name, start, await resolve(repo, start), options.track, options.quiet)


class Tag(Listing):
    annotate: bool = flag("-a", "--annotate", help="make a tag object")
    messages: list[str] = option("-m", "--message", metavar="TEXT", help="a paragraph of its message")
    delete: bool = flag("-d", "--delete", help="delete tags")
    subjects: bool = flag("-n", help="list each with the first line of its message")


async def _delete_tag(repo: Repository, name: str) -> None:
    if not (old := await repo.ref(f"refs/tags/{name}")):
        raise GitError(f"error: tag '{name}' not found.")
    await repo.delete_ref(f"refs/tags/{name}")
    await repo.say(f"Deleted tag '{name}' (was {await repo.objects.abbreviate(old)})")


@subcommand("tag", "List, make and delete tags.")
async def tag(repo: Repository, options: Tag) -> None:
    objects, words = repo.objects, options.operands
    if options.delete:
        return await _for_each(repo, words, lambda name: _delete_tag(repo, name))
    if options.lists or options.subjects:
        for ref, _ in await _listed(repo, options, "refs/tags/"):
            subject = split_headers(await objects.blob(await resolve(repo, ref, "object")))[1].partition("\n")[0]
            await repo.say(f"{short_ref(ref):15} {subject}" if options.subjects else short_ref(ref))
        return
    name, sha = options.one_of(1, 2), await resolve(repo, words[1] if words[1:] else "HEAD", "object")
    if (old := await repo.ref(f"refs/tags/{name}")) and not options.force:
        raise fatal(f"tag '{name}' already exists")
    if options.annotate and not options.messages:
        raise fatal("there is no editor here: give the tag's message with -m")
    if options.messages:
        head = f"object {sha}\ntype {(await objects.read(sha))[0]}\ntag {name}\ntagger {repo.person('COMMITTER')}\n\n"
        sha = await objects.write("tag", encode(head + tidy("\n\n".join(options.messages))))
    await repo.set_ref(f"refs/tags/{name}", sha)
    if old and old != sha:
        await repo.say(f"Updated tag '{name}' (was {await objects.abbreviate(old)})")
