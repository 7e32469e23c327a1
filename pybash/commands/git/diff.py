"""git diff."""

from pybash.commands import flag
from pybash.commands.git.base import Snapshot, fatal, subcommand
from pybash.commands.git.changes import Delta
from pybash.commands.git.combined import combined_patch
from pybash.commands.git.no_index import between_paths
from pybash.commands.git.objects import Objects
from pybash.commands.git.patches import DiffOptions, render_deltas, selected
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.repository import Repository
from pybash.commands.git.revisions import ends_of, head_tree, resolve, split_words
from pybash.commands.git.whitespace import complaints
from pybash.commands.git.worktree import Worktree


class Diff(DiffOptions):
    cached: bool = flag("--cached", "--staged", help="compare with the index, not the work tree")
    exit_code: bool = flag("--exit-code", help="exit with 1 if there are differences")
    quiet: bool = flag("--quiet", help="print nothing, and exit as with --exit-code")
    check: bool = flag("--check", help="report conflict markers and faulty white space, and exit with 2 if any")
    no_index: bool = flag("--no-index", help="compare two files or directories; implies --exit-code")


async def _conflicts(work: Worktree, paths: list[str], files: Snapshot, options: Diff) -> str:
    if options.letters and ("u" in options.letters or not (options.letters.islower() or "U" in options.letters)):
        return ""
    form = "{}\n" if options.name_only else "U\t{}\n" if options.name_status else "* Unmerged path {}\n"
    if options.has_table and not options.wants_patch:
        form = "0\t0\t{}\n" * options.numstat + " {} | Unmerged\n" * (options.stat and not options.numstat)
    text = ""
    for path in paths:
        sides = [entry for stage, entry in sorted(work.conflicts[path].items()) if stage > 1]
        if options.wants_patch and not options.cached and len(sides) == 2 and path in files:
            text += await combined_patch(work.repo, path, sides, files[path], options, is_stored=False)
        else:
            text += path + "\0" if options.nul else form.format(work.repo.quote(path))
    return text


async def _in_repository(repo: Repository, options: Diff) -> tuple[str, list[Delta]]:
    """What to print of the conflicts, and the other changes."""
    repo.require()
    words, paths = await split_words(repo, options)
    spec, objects, text = Pathspec(repo, paths), repo.objects, ""
    if len(words) == 1 and ".." in words[0]:
        starts, stops = await ends_of(repo, words)
        words = [*stops[:1], starts[-1]] if stops else [*words] * 3
    if len(words) > 2 - options.cached:
        raise fatal("diff takes at most two commits, with a common ancestor if they are joined by ...")
    trees = [await resolve(repo, word, "tree") for word in words]
    if len(trees) == 2:
        old, new = await objects.differing(*trees)
    else:
        work = await Worktree.open(repo)
        if trees or options.cached:
            old = await objects.flatten(trees[0] if trees else await head_tree(repo))
        else:
            old = work.index | {path: stages[2] for path, stages in work.conflicts.items() if 2 in stages}
        new = work.index if options.cached else await work.files(spec.select(work.tracked))
        unmerged = spec.select(work.conflicts) if options.cached or not trees else []
        text = await _conflicts(work, unmerged, new, options)
        if options.cached or (options.wants_patch and not options.check):
            old, new = ({path: side[path] for path in side.keys() - unmerged} for side in (old, new))
    return text, await selected(objects, spec.narrow(old), spec.narrow(new), options)


@subcommand("diff", "Show changes between commits, the index and the work tree.", needs_repository=False)
async def diff(repo: Repository, options: Diff) -> int:
    options.patch |= not options.has_format
    if options.no_index or (not repo.directory and len(options.operands) == 2):
        if not repo.directory:
            repo.objects = Objects(repo.ctx, "/dev/null", set())
        options.exit_code, text, found = True, "", await between_paths(repo, options)
    else:
        text, found = await _in_repository(repo, options)
    if options.check:
        text = "".join([await complaints(repo, delta) for delta in found])
    elif not options.no_patch:
        text += await render_deltas(repo, found, options)
    if not options.quiet:
        await repo.ctx.stdout.print(text)
    differs = bool(text or ((options.no_patch or options.check) and found))
    return (differs and (options.quiet or options.exit_code)) + 2 * bool(options.check and text)
