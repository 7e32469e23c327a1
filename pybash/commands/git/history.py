"""git log, rev-list and show."""

import re
from collections import Counter
from collections.abc import AsyncIterator

from pybash.commands import either, flag, option
from pybash.commands.git.base import TREE, Snapshot, fatal, subcommand
from pybash.commands.git.changes import content, deltas
from pybash.commands.git.combined import combined_patch
from pybash.commands.git.objects import EMPTY_TREE, Commit, Person, split_headers
from pybash.commands.git.patches import DiffOptions, render, selected
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.pretty import NAMED_FORMATS, Formatter, Graph, show_date
from pybash.commands.git.repository import Repository
from pybash.commands.git.revisions import ancestors, ends_of, peel, resolve, split_words, walk
from pybash.commands.git.worktree import PLACEHOLDER
from pybash.pattern import compile_regex
from pybash.text import encode


class Log(DiffOptions):
    count: int = option("-n", "--max-count", "-NUM", metavar="N", default=-1, help="show at most N commits")
    skip: int = option("--skip", metavar="N", default=0, help="leave out the first N")
    oneline: bool = flag("--oneline", help="one short line for each commit")
    format: str | None = option("--pretty", "--format", metavar="FORMAT", implied="medium", help="a name, or %h %s ...")
    date: str = option("--date", metavar="STYLE", default="default", help="short, iso, relative, format:..., and so on")
    abbreviate: bool = flag("--abbrev-commit", help="shorten the commits' names")
    decorate: str = either(
        option("--decorate", metavar="HOW", implied="short", choices=("short", "auto", "no"), help="show references"),
        flag("--no-decorate", value="no", help="do not"),
    )
    graph: bool = flag("--graph", help="draw the history")
    topological: bool = flag("--topo-order", help="keep each line of history together")
    reverse: bool = flag("--reverse", help="oldest first")
    sources: list[str] = either(
        flag("--all", value="refs/", help="start from every reference"),
        flag("--branches", value="refs/heads/", help="start from every branch"),
        flag("--tags", value="refs/tags/", help="start from every tag"),
    )
    first_parent: bool = flag("--first-parent", help="follow only first parents")
    merges: bool | None = either(
        flag("--merges", help="show only merges"), flag("--no-merges", value=False, help="show no merges")
    )
    authors: list[str] = option("--author", metavar="REGEX", help="keep commits by a matching author")
    patterns: list[str] = option("--grep", metavar="REGEX", help="keep commits with a matching message")
    ignore_case: bool = flag("-i", "--regexp-ignore-case", help="ignore case in those")
    extended: bool = flag("-E", "--extended-regexp", help="take those as extended expressions")
    since: str | None = option("--since", "--after", metavar="DATE", help="keep commits from DATE on")
    until: str | None = option("--until", "--before", metavar="DATE", help="keep commits up to DATE")
    pickaxe: str | None = option("-S", metavar="TEXT", help="keep commits that change how often TEXT occurs")
    follow: bool = flag("--follow", help="follow one file through renames")
    quiet: bool = flag("-q", "--quiet", help="the same as --no-patch")


class History:
    """Chooses commits, and prints them."""

    def __init__(self, repo: Repository, options: Log, paths: list[str]) -> None:
        self.repo, self.options, self.spec = repo, options, Pathspec(repo, paths)
        if options.follow and len(paths) != 1:
            raise fatal("--follow requires exactly one pathspec")
        options.no_patch |= options.quiet
        self.format = ("oneline" if options.oneline else "medium") if options.format is None else options.format
        abbreviate = options.oneline or options.abbreviate
        self.formatter = Formatter(repo, self.format, options.date, abbreviate, options.decorate == "short")
        self.graph = Graph() if options.graph else None
        self.has_printed = False
        self.parents: dict[str, list[str]] = {}  # of every commit that was visited, shown or not
        self._followed: dict[str, tuple[Snapshot, Snapshot]] = {}

    async def _changes(self, commit: Commit, parent: str | None) -> tuple[Snapshot, Snapshot]:
        objects, wanted = self.repo.objects, self.options.pickaxe
        if commit.sha in self._followed:
            return self._followed[commit.sha]
        whole = await objects.differing((await objects.commit(parent)).tree if parent else EMPTY_TREE, commit.tree)
        old, new = map(self.spec.narrow, whole)
        for delta in await deltas(objects, *whole) if self.options.follow and new and not old else ():
            if delta.path in new and delta.old:
                old, self.spec = {delta.source: delta.old}, Pathspec(self.repo, [f":(top,literal){delta.source}"])
        for delta in await deltas(objects, old, new) if wanted else ():
            before, after = await content(objects, delta.old), await content(objects, delta.new)
            if before.count(encode(wanted or "")) == after.count(encode(wanted or "")):
                old.pop(delta.source, None)
                new.pop(delta.path, None)
        if self.options.follow:
            self._followed[commit.sha] = old, new
        return old, new

    async def _touches(self, commit: Commit) -> bool:
        """If a merge took the paths whole from one parent, the walk goes on through that one alone."""
        if len(commit.parents) > 1 and (self.options.follow or self.options.pickaxe):
            return False
        parents = commit.parents[: 1 if self.options.first_parent else None]
        for parent in parents:
            if not any(await self._changes(commit, parent)):
                commit.parents[:] = [parent]
                return False
        return bool(parents) or any(await self._changes(commit, None))

    async def _passes_filter(self, commit: Commit) -> bool:
        if len(commit.parents) > 1 and not self.options.first_parent:
            return False
        sides = await self._changes(commit, next(iter(commit.parents), None))
        return bool(await selected(self.repo.objects, *sides, self.options))

    async def _matching(self, words: list[str]) -> AsyncIterator[Commit]:
        repo, options = self.repo, self.options
        if not words and not options.sources and not await repo.ref("HEAD"):
            raise fatal(f"your current branch '{await repo.branch()}' does not have any commits yet")
        starts, stops = await ends_of(repo, words or ["HEAD"] * (not options.sources))
        for source in options.sources:
            tips = [*(await repo.refs(source)).values(), await repo.ref("HEAD") if source == "refs/" else None]
            starts += [sha for tip in tips if tip and (sha := await peel(repo, tip, "commit"))]
        authors, patterns = (
            compile_regex(
                tuple(texts), "ere" if options.extended else "bre", ignore_case=options.ignore_case, multiline=True
            )
            if texts
            else None
            for texts in (options.authors, options.patterns)
        )
        since, until = (repo.moment(date)[0] if date else None for date in (options.since, options.until))
        async for commit in walk(repo, starts, await ancestors(repo, *stops), options.first_parent):
            if since is not None and commit.committer.seconds < since:
                commit.parents.clear()
                continue
            touches = not (self.spec or options.pickaxe) or await self._touches(commit)
            self.parents[commit.sha] = commit.parents[: 1 if options.first_parent else None]
            if (
                touches
                and options.merges in (None, len(commit.parents) > 1)
                and (until is None or commit.committer.seconds <= until)
                and (authors is None or authors.test(commit.author.address))
                and (patterns is None or patterns.test(commit.message))
                and (not options.letters or await self._passes_filter(commit))
            ):
                yield commit

    def _by_lines(self, commits: list[Commit]) -> list[Commit]:
        """Children first. Afterwards `parents` leads from shown commits to shown commits."""
        shown, order = {commit.sha: commit for commit in commits}, []
        children = Counter(parent for parents in self.parents.values() for parent in parents)
        ready = [sha for sha in reversed(self.parents) if not children[sha]]
        while ready:
            order.append(sha := ready.pop())
            children.subtract(self.parents[sha])
            ready += [parent for parent in self.parents[sha] if not children[parent] and parent in self.parents]
        for sha in reversed(order):
            nearest = ([up] if up in shown else self.parents.get(up, []) for up in self.parents[sha])
            self.parents[sha] = list(dict.fromkeys(parent for group in nearest for parent in group))
        return [shown[sha] for sha in order if sha in shown]

    async def commits(self, words: list[str]) -> list[Commit]:
        options, found = self.options, []
        end = options.skip + options.count if options.count >= 0 else None
        is_sorted = options.graph or options.topological
        async for commit in self._matching(words):
            found.append(commit)
            if end is not None and len(found) >= end and not is_sorted:
                break
        return (self._by_lines(found) if is_sorted else found)[options.skip : end][:: -1 if options.reverse else 1]

    async def _combined(self, commit: Commit) -> str:
        sides, text = [await self._changes(commit, parent) for parent in commit.parents], ""
        for path in self.spec.select(path for path in sides[0][1] if all(path in new for _, new in sides)):
            parents = [old.get(path, PLACEHOLDER) for old, _ in sides]
            text += await combined_patch(self.repo, path, parents, sides[0][1][path], self.options, True)
        return text

    async def print(self, commit: Commit, merges_too: bool = False) -> None:
        options, changes = self.options, ""
        is_merge = len(commit.parents) > 1 and not options.first_parent
        if options.has_format and not options.no_patch and (not is_merge or (merges_too and options.has_table)):
            sides = await self._changes(commit, next(iter(commit.parents), None))
            changes = await render(self.repo, *sides, options)
        if is_merge and merges_too and options.wants_patch and not options.no_patch:
            changes += await self._combined(commit)
        is_long, separates = self.format in NAMED_FORMATS[1:], self.format.startswith("format:")
        text = await self.formatter.show(commit)
        is_blank = self.format in ("", "format:", "tformat:")
        if not is_blank and (changes or not separates):
            text += "\n"
        if changes and not is_blank and self.format != "oneline" and not separates:
            text += "---\n" if options.stat and options.patch else "\n"
        elif is_merge and merges_too and not is_blank and self.format != "oneline" and not options.no_patch:
            text += "\n"
        text += changes
        gap = "\n" * (self.has_printed and (is_long or separates))
        if self.graph:
            gap = self.graph.padding + gap if gap and is_long else gap
            rows = self.graph.draw(commit.sha, self.parents[commit.sha], text.removesuffix("\n").split("\n"))
            text = "\n".join(rows) + "\n" * text.endswith("\n")
        self.has_printed = True
        await self.repo.ctx.stdout.print(gap + text)


@subcommand("log", "Show commits, newest first.")
async def log(repo: Repository, options: Log) -> None:
    words, paths = await split_words(repo, options)
    history = History(repo, options, paths)
    for commit in await history.commits(words):
        await history.print(commit)


class RevList(Log):
    only_count: bool = flag("--count", help="print only how many there are")


@subcommand("rev-list", "List the names of commits.")
async def rev_list(repo: Repository, options: RevList) -> None:
    words, paths = await split_words(repo, options)
    if options.format is not None or options.graph or not (words or options.sources):
        raise fatal("rev-list needs a commit, and takes neither --format nor --graph here")
    history = History(repo, options, paths)
    commits = await history.commits(words)
    if options.only_count:
        return await repo.say(str(len(commits)))
    if not options.oneline:
        history.formatter.format = "%h" if options.abbreviate else "%H"
    await repo.say(*[await history.formatter.show(commit) for commit in commits])


class Shortlog(Log):
    count: int = option("--max-count", "-NUM", metavar="N", default=-1, help="take at most N commits")
    no_patch: bool = flag("-s", "--summary", help="show only how many commits each author has")
    summary: bool = flag("--no-patch", help="changes nothing here")
    numbered: bool = flag("-n", "--numbered", help="put the authors with most commits first")
    email: bool = flag("-e", "--email", help="show the authors' addresses")


@subcommand("shortlog", "List commits by author.")
async def shortlog(repo: Repository, options: Shortlog) -> None:
    words, paths = await split_words(repo, options)
    if not (words or options.sources):
        raise fatal("shortlog does not read a log from standard input here: name a commit, such as HEAD")
    if await repo.text(repo.top + "/.mailmap"):
        raise fatal(".mailmap is not supported")
    options.format = "%s" if options.format is None else options.format
    history, groups = History(repo, options, paths), dict[str, list[str]]()
    for commit in reversed(await history.commits(words)):
        subject = re.sub(r"^\[PATCH[^]]*\]", "", (await history.formatter.show(commit)).strip()).strip()
        groups.setdefault(commit.author.address if options.email else commit.author.name, []).append(subject)
    for name in sorted(groups, key=lambda name: (-len(groups[name]) * options.numbered, encode(name))):
        if options.no_patch:
            await repo.say(f"{len(groups[name]):6}\t{name}")
        else:
            await repo.say(f"{name} ({len(groups[name])}):", *(" " * 6 + subject for subject in groups[name]), "")


@subcommand("show", "Show commits with their changes, tags, trees and files.")
async def show(repo: Repository, options: Log) -> None:
    words, paths = await split_words(repo, options)
    options.patch |= not options.has_format
    history = History(repo, options, paths)
    if options.graph:
        raise fatal("options '--no-walk' and '--graph' cannot be used together")
    if not words or options.count >= 0 or any(".." in word and ":" not in word for word in words):
        options.count = 1 if not words and options.count < 0 else options.count
        words = [commit.sha for commit in await history.commits(words)]
    for word in words:
        kind, data = await repo.objects.read(sha := await resolve(repo, word, "object"))
        if kind == "tag":
            fields, message = split_headers(data)
            lines = [f"tag {fields['tag'][0]}"]
            for tagger in map(Person.parse, fields.get("tagger", []) if history.format != "oneline" else ()):
                lines.append(f"Tagger: {tagger.address}")
                lines += [f"Date:   {show_date(tagger, options.date)}"] * (history.format in ("medium", "fuller"))
            await repo.ctx.stdout.print("\n".join([*lines, "", message]))
            history.has_printed = True
            kind, data = await repo.objects.read(sha := await peel(repo, sha) or sha)
        if kind == "commit":
            await history.print(await repo.objects.commit(sha), merges_too=True)
        elif kind == "tree":
            level = await repo.objects.tree(sha)
            await repo.say(f"tree {word}", "", *(name + "/" * (entry.mode == TREE) for name, entry in level.items()))
        else:
            await repo.ctx.stdout.write(data)
