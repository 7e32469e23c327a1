"""git status."""

from typing import NamedTuple

from pybash.commands import either, flag, option
from pybash.commands.git.base import Words, plural, subcommand
from pybash.commands.git.changes import Delta, deltas
from pybash.commands.git.pathspec import Pathspec, relative
from pybash.commands.git.repository import Repository, short_ref
from pybash.commands.git.revisions import ancestors, find, full_ref
from pybash.commands.git.worktree import Worktree
from pybash.text import encode

_VERBS = {"A": "new file:", "D": "deleted:", "M": "modified:", "R": "renamed:", "T": "typechange:"}
_CONFLICTS = {
    (1,): ("DD", "both deleted:"),
    (2,): ("AU", "added by us:"),
    (3,): ("UA", "added by them:"),
    (1, 2): ("UD", "deleted by them:"),
    (1, 3): ("DU", "deleted by us:"),
    (2, 3): ("AA", "both added:"),
    (1, 2, 3): ("UU", "both modified:"),
}


class Options(Words):
    style: str = either(
        flag("-s", "--short", value="short", help="two letters and a path for each file"),
        option("--porcelain", metavar="VERSION", implied="v1", choices=("v1", "1"), help="that, from the top"),
        flag("--long", value="", help="the default format"),
        default="",
    )
    branch: bool = flag("-b", "--branch", help="show the branch in the short formats too")
    nul: bool = flag("-z", help="as --porcelain, with entries that end in NUL")
    untracked: str = option(
        "-u",
        "--untracked-files",
        metavar="MODE",
        default="",
        implied="all",
        choices=("no", "normal", "all"),
        help="no, normal or all",
    )
    ignored: bool = flag("--ignored", help="show ignored files too")
    no_renames: bool = flag("--no-renames", help="show a rename as a removal and an addition")


class State(NamedTuple):
    staged: list[Delta]
    unmerged: dict[str, tuple[str, str]]
    unstaged: list[Delta]
    untracked: list[str]
    ignored: list[str]


async def survey(work: Worktree, options: Options) -> State:
    repo, objects = work.repo, work.objects
    spec = Pathspec(repo, options.operands)
    options.untracked = options.untracked or repo.setting("status.showuntrackedfiles", "normal")
    head = spec.narrow(await objects.files_of(await repo.ref("HEAD")))
    index, merged = spec.narrow(work.index), {path: head[path] for path in head.keys() - work.conflicts.keys()}
    files = await work.files([*index, *spec.select(work.intended)])
    untracked, ignored = await work.others(spec) if options.untracked != "no" else ([], [])
    if options.ignored:
        inside = [await work.below(path[:-1]) if path.endswith("/") else [] for path in ignored]
        leaves = [path for found in inside for path, stat in found if not stat.is_dir]
        ignored = sorted(leaves + [path for path in ignored if not path.endswith("/")], key=encode)
    if options.untracked == "normal":
        untracked, ignored = work.collapse(untracked, spec), work.collapse(ignored, spec, untracked)
    return State(
        await deltas(objects, merged, index, not options.no_renames),
        {path: _CONFLICTS[tuple(sorted(work.conflicts[path]))] for path in spec.select(work.conflicts)},
        await deltas(objects, index, files, not options.no_renames),
        untracked,
        ignored * options.ignored,
    )


async def divergence(repo: Repository, branch: str | None) -> tuple[str, int, int] | None:
    """The upstream's name, and how far the branch is ahead and behind. Both are -1 if the upstream is gone."""
    if not (upstream := repo.upstream(branch)):
        return None
    here, there = await repo.ref(f"refs/heads/{branch}"), await repo.ref(upstream)
    if not here or not there or here == there:
        return short_ref(upstream), -(not there), -(not there)
    ours, theirs = await ancestors(repo, here), await ancestors(repo, there)
    return short_ref(upstream), len(ours - theirs), len(theirs - ours)


def distance(ahead: int, behind: int) -> str:
    return "gone" if ahead < 0 else ", ".join([f"ahead {ahead}"] * bool(ahead) + [f"behind {behind}"] * bool(behind))


async def tracking_lines(repo: Repository) -> list[str]:
    if not (found := await divergence(repo, await repo.branch())):
        return []
    name, ahead, behind = found
    if ahead < 0:
        text = f"is based on '{name}', but the upstream is gone.", '"git branch --unset-upstream" to fixup'
    elif ahead and behind:
        counts = f"and have {ahead} and {behind} different commits each, respectively."
        text = f"and '{name}' have diverged,\n{counts}", '"git pull" to merge the remote branch into yours'
    elif ahead:
        text = f"is ahead of '{name}' by {plural(ahead, 'commit')}.", '"git push" to publish your local commits'
    elif behind:
        lag = f"is behind '{name}' by {plural(behind, 'commit')}, and can be fast-forwarded."
        text = lag, '"git pull" to update your local branch'
    else:
        return [f"Your branch is up to date with '{name}'."]
    return [f"Your branch {text[0]}", f"  (use {text[1]})"]


async def _short(repo: Repository, state: State, options: Options) -> str:
    def shown(path: str) -> str:
        return path if options.nul else repo.quote(relative(repo, path) if options.style == "short" else path, " ")

    rows = []
    if options.branch:
        branch = await repo.branch()
        title = "No commits yet on " * (not await repo.ref("HEAD")) + (branch or "HEAD (no branch)")
        if found := await divergence(repo, branch):
            title += f"...{found[0]}" + f" [{distance(*found[1:])}]" * any(found[1:])
        rows.append(f"## {title}")
    staged, unstaged = ({delta.path: delta for delta in side} for side in (state.staged, state.unstaged))
    for path in sorted({*staged, *unstaged, *state.unmerged}, key=encode):
        letters = "".join(side[path].status if path in side else " " for side in (staged, unstaged))
        name = shown(path)
        if "R" in letters:
            source = (staged if letters[0] == "R" else unstaged)[path].source
            name = f"{path}\0{source}" if options.nul else f"{shown(source)} -> {name}"
        rows.append(f"{state.unmerged.get(path, [letters])[0]} {name}")
    rows += [f"?? {shown(path)}" for path in state.untracked] + [f"!! {shown(path)}" for path in state.ignored]
    return "".join(row + ("\0" if options.nul else "\n") for row in rows)


async def position(repo: Repository) -> str:
    if branch := await repo.branch():
        return f"On branch {branch}"
    for sha, why in await repo.moves("HEAD"):
        if why.startswith("checkout: moving from "):
            name = why.rpartition(" to ")[2]
            if name == "HEAD" or not await full_ref(repo, name) or await find(repo, name, "commit") != sha:
                name = await repo.objects.abbreviate(sha)
            return f"HEAD detached {'at' if sha == await repo.ref('HEAD') else 'from'} {name}"
    return "Not currently on any branch."


async def _in_progress(repo: Repository, has_conflicts: bool) -> list[str]:
    if await repo.ref("MERGE_HEAD"):
        if has_conflicts:
            hints = '  (fix conflicts and run "git commit")', '  (use "git merge --abort" to abort the merge)'
            return ["You have unmerged paths.", *hints, ""]
        return ["All conflicts fixed but you are still merging.", '  (use "git commit" to conclude merge)', ""]
    for ref, name in ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert"):
        if sha := await repo.ref(ref):
            return [
                f"You are currently {name}ing commit {await repo.objects.abbreviate(sha)}.",
                f'  ({"fix conflicts and" if has_conflicts else "all conflicts fixed:"} run "git {name} --continue")',
                f'  (use "git {name} --abort" to cancel the {name} operation)',
                "",
            ]
    return []


def _verdict(state: State, is_initial: bool, options: Options) -> list[str]:
    if state.staged:
        return ["Untracked files not listed (use -u option to show untracked files)"] * (options.untracked == "no")
    if state.unstaged or state.unmerged:
        return ['no changes added to commit (use "git add" and/or "git commit -a")']
    if state.untracked:
        return ['nothing added to commit but untracked files present (use "git add" to track)']
    if is_initial:
        return ['nothing to commit (create/copy files and use "git add" to track)']
    if options.untracked == "no":
        return ["nothing to commit (use -u to show untracked files)"]
    return ["nothing to commit, working tree clean"]


async def long_status(work: Worktree, options: Options, initial: str = "No commits yet") -> list[str]:
    repo, state = work.repo, await survey(work, options)
    is_initial = not await repo.ref("HEAD")
    is_merging = await repo.ref("MERGE_HEAD") or await repo.ref("CHERRY_PICK_HEAD")
    tracking = [] if is_initial else await tracking_lines(repo)
    lines = [await position(repo), *tracking, *[""] * bool(tracking)]
    lines += await _in_progress(repo, bool(state.unmerged)) + ["", initial, ""] * is_initial

    def shown(path: str) -> str:
        return repo.quote(relative(repo, path))

    def row(delta: Delta) -> str:
        return f"{_VERBS[delta.status]:12}" + f"{shown(delta.source)} -> " * bool(delta.score) + shown(delta.path)

    def section(title: str, hints: list[str], rows: list[str]) -> None:
        if rows:
            lines.extend([title, *(f"  (use {hint})" for hint in hints), *("\t" + row for row in rows), ""])

    unstage = (
        [] if is_merging else [f'"git {"rm --cached" if is_initial else "restore --staged"} <file>..." to unstage']
    )
    section("Changes to be committed:", unstage, list(map(row, state.staged)))
    has_removal = any("D" in letters for letters, _ in state.unmerged.values())
    mark = '"git add/rm <file>..." as appropriate' if has_removal else '"git add <file>..."'
    rows = [f"{verb:17}{shown(path)}" for path, (_, verb) in state.unmerged.items()]
    section("Unmerged paths:", [*unstage, mark + " to mark resolution"], rows)
    add = "add/rm" if any(delta.status == "D" for delta in state.unstaged) else "add"
    hints = [
        f'"git {add} <file>..." to update what will be committed',
        '"git restore <file>..." to discard changes in working directory',
    ]
    section("Changes not staged for commit:", hints, list(map(row, state.unstaged)))
    for title, add, paths in ("Untracked", "add", state.untracked), ("Ignored", "add -f", state.ignored):
        section(
            f"{title} files:", [f'"git {add} <file>..." to include in what will be committed'], [*map(shown, paths)]
        )
    return lines + _verdict(state, is_initial, options)


@subcommand("status", "Show what is staged, changed and untracked.")
async def status(repo: Repository, options: Options) -> None:
    work = await Worktree.open(repo)
    if options.style or options.nul:
        await repo.ctx.stdout.print(await _short(repo, await survey(work, options), options))
    else:
        await repo.say(*await long_status(work, options))
