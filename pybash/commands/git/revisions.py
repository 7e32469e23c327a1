"""Naming objects, and walking history."""

import posixpath
import re
from collections.abc import AsyncIterator, Iterable
from heapq import heappop, heappush

from pybash.commands.git.base import TREE, Words, fatal
from pybash.commands.git.objects import EMPTY_TREE, Commit, split_headers
from pybash.commands.git.repository import Repository

_PLACES = ("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD")
_STEP = r"\^\{\w*\}|[~^]\d{0,9}"


def unknown(word: str) -> Exception:
    return fatal(
        f"ambiguous argument '{word}': unknown revision or path not in the working tree.\n"
        "Use '--' to separate paths from revisions, like this:\n'git <command> [<revision>...] -- [<file>...]'"
    )


async def previous_branch(repo: Repository, back: int = 1) -> str:
    left = [found[1] for _, why in await repo.moves("HEAD") if (found := re.match(r"checkout: moving from (\S+)", why))]
    return left[back - 1] if 0 < back <= len(left) else ""


async def full_ref(repo: Repository, name: str) -> str | None:
    if tracking := re.fullmatch(r"(.*)@\{(?:u|upstream)\}", name):
        branch = tracking[1] if tracking[1] not in ("", "HEAD") else await repo.branch()
        if not (upstream := repo.upstream(branch)):
            raise fatal(f"no upstream configured for branch '{branch}'")
        return upstream
    if earlier := re.fullmatch(r"@\{-(\d{1,9})\}", name):
        name = await previous_branch(repo, int(earlier[1]))
    for place in _PLACES:
        full = place.format("HEAD" if name == "@" else name)
        if (full.startswith("refs/") or full.endswith("HEAD")) and await repo.ref(full):
            return full
    return None


async def peel(repo: Repository, sha: str, wanted: str = "") -> str | None:
    """Go through tags, and from a commit to its tree, to an object of the `wanted` kind or else to any but a tag."""
    for _ in range(repo.ctx.budget.limits.nesting):
        kind, data = await repo.objects.read(sha)
        if kind == wanted or wanted == "object" or (not wanted and kind != "tag"):
            return sha
        if kind != "tag" and (kind, wanted) != ("commit", "tree"):
            break
        sha = split_headers(data)[0]["object" if kind == "tag" else "tree"][0]
    return None


async def _named(repo: Repository, name: str) -> str | None:
    if logged := re.fullmatch(r"(.*)@\{(\d{1,9})\}", name):
        ref = await full_ref(repo, logged[1] or await repo.branch() or "HEAD")
        moves = await repo.moves(ref) if ref else []
        return moves[int(logged[2])][0] if int(logged[2]) < len(moves) else None
    if re.fullmatch("[0-9a-f]{40}", name):
        return name
    if ref := await full_ref(repo, name):
        return await repo.ref(ref)
    found = await repo.objects.starting_with(name.lower()) if re.fullmatch("[0-9a-fA-F]{4,40}", name) else set()
    if len(found) > 1:
        raise fatal(f"short object ID {name} is ambiguous")
    return found.pop() if found else None


async def _in_tree(repo: Repository, revision: str, path: str) -> str | None:
    from pybash.commands.git.worktree import Worktree

    stage = 0
    if not revision and re.match("[0-3]:", path):
        stage, path = int(path[0]), path[2:]
    if path.startswith(("./", "../")):
        path = posixpath.normpath("/" + repo.prefix + path)[1:]
    if not revision:
        work = await Worktree.open(repo)
        entry = work.conflicts.get(path, {}).get(stage) if stage else work.index.get(path)
        return entry.sha if entry else None
    if not (sha := await find(repo, revision, "tree")):
        return None
    mode = TREE
    for name in filter(None, path.split("/")):
        if mode != TREE or name not in (level := await repo.objects.tree(sha)):
            raise fatal(f"path '{path}' does not exist in '{revision}'")
        mode, sha = level[name]
    return sha


async def find(repo: Repository, text: str, kind: str = "object") -> str | None:
    """The object that `text` names, in the syntax of gitrevisions, peeled to `kind`."""
    if ":" in text:
        sha = await _in_tree(repo, *text.split(":", 1))
        return sha and await peel(repo, sha, kind)
    name = re.split("[~^]", text)[0]
    if re.sub(_STEP, "", text[len(name) :]):
        return None
    sha = await _named(repo, name)
    for step in re.findall(_STEP, text[len(name) :]):
        if not sha:
            break
        if step.endswith("}"):
            sha = await peel(repo, sha, step[2:-1])
            continue
        sha, count = await peel(repo, sha, "commit"), int(step[1:] or 1)
        for _ in range(count if step[0] == "~" else min(count, 1)):
            parents = (await repo.objects.commit(sha)).parents if sha else []
            if not (sha := next(iter(parents[count - 1 if step[0] == "^" else 0 :]), None)):
                break
    return sha if kind == "object" or not sha else await peel(repo, sha, kind)


async def resolve(repo: Repository, text: str, kind: str = "commit") -> str:
    if not (sha := await find(repo, text, kind)):
        raise unknown(text)
    return sha


async def head_tree(repo: Repository) -> str:
    return await find(repo, "HEAD", "tree") or EMPTY_TREE


async def split_words(repo: Repository, options: Words) -> tuple[list[str], list[str]]:
    """The leading operands that name revisions or ranges, and the paths."""
    for count, word in enumerate(options.words):
        ends = [word] if ":" in word else re.split(r"\.\.\.?", word.removeprefix("^"), maxsplit=1)
        if word == ".." or not all([await find(repo, end or "HEAD") for end in ends]):
            if options.separated:
                raise fatal(f"bad revision '{word}'")
            for path in options.words[count:]:
                if not re.search(r"[*?\[]|^:", path) and not await repo.fs.probe(path, False):
                    raise unknown(path)
            return options.words[:count], options.words[count:]
    return options.words, options.paths


async def walk(
    repo: Repository, starts: Iterable[str], hidden: Iterable[str] = (), first_parent: bool = False
) -> AsyncIterator[Commit]:
    """Commits newest first, but for the `hidden` ones. One whose `parents` the caller changes is followed that way."""
    seen, queue = set(hidden), list[tuple[int, int, Commit]]()
    while True:
        for sha in starts:
            if sha not in seen:
                seen.add(sha)
                commit = await repo.objects.commit(sha)
                heappush(queue, (-commit.committer.seconds, len(seen), commit._replace(parents=commit.parents[:])))
        if not queue:
            return
        yield (commit := heappop(queue)[2])
        starts = commit.parents[:1] if first_parent else commit.parents


async def ancestors(repo: Repository, *starts: str) -> set[str]:
    """With the commits themselves."""
    return {commit.sha async for commit in walk(repo, starts)}


async def merge_bases(repo: Repository, one: str, other: str) -> list[str]:
    ours = await ancestors(repo, one)
    common = [commit async for commit in walk(repo, [other]) if commit.sha in ours]
    older = {parent for commit in common for parent in commit.parents}
    return [commit.sha for commit in common if commit.sha not in older]


async def ends_of(repo: Repository, words: list[str]) -> tuple[list[str], list[str]]:
    """The commits that ranges start from, and those whose history they leave out."""
    starts, stops = [], []
    for word in words:
        left, dots, right = word.partition("..." if "..." in word else "..")
        if dots:
            one, other = await resolve(repo, left or "HEAD"), await resolve(repo, right or "HEAD")
            starts += [other] if dots == ".." else [one, other]
            stops += [one] if dots == ".." else await merge_bases(repo, one, other)
        else:
            (stops if word[0] == "^" else starts).append(await resolve(repo, word.removeprefix("^")))
    return starts, stops
