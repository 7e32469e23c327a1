"""git check-ignore."""

import posixpath

from pybash.commands import flag
from pybash.commands.git.base import Words, fatal, parents_of, subcommand
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.repository import Repository
from pybash.commands.git.worktree import Worktree
from pybash.commands.shared.ignores import parse_rule, verdict
from pybash.text import decode


class Options(Words):
    verbose: bool = flag("-v", "--verbose", help="show the rule that matches, even a negated one")
    others: bool = flag("-n", "--non-matching", help="with -v, show the other paths too")
    quiet: bool = flag("-q", "--quiet", help="print nothing")
    stdin: bool = flag("--stdin", help="read the paths from standard input")
    no_index: bool = flag("--no-index", help="check tracked files too")


async def _last_rule(work: Worktree, path: str, is_directory: bool) -> tuple[bool, str] | None:
    """Whether the rule that decides ignores the path, and where it stands."""
    files = [("", file) for file in work.exclude_files]
    files += [(up, up + ".gitignore") for up in ["", *(parent + "/" for parent in parents_of(path))]]
    for prefix, file in reversed(files):
        for number, line in reversed(list(enumerate(await work.ignore_lines(file), 1))):
            found = verdict(parse_rule(line, braces=False), path[len(prefix) :], posixpath.basename(path), is_directory)
            if found is not None:
                return found, f"{work.repo.quote(file)}:{number}:{line.rstrip()}"
    return None


async def _reason(work: Worktree, path: str, is_directory: bool) -> tuple[bool, str] | None:
    for parent in parents_of(path):
        if (found := await _last_rule(work, parent, True)) and found[0]:
            return found
    stat = await work.stat(path)
    return await _last_rule(work, path, is_directory or bool(stat and stat.is_dir))


@subcommand("check-ignore", "Print the paths that are ignored.")
async def check_ignore(repo: Repository, options: Options) -> int:
    if options.stdin == bool(options.operands):
        raise fatal("cannot specify pathnames with --stdin" if options.stdin else "no path specified")
    if options.others and not options.verbose:
        raise fatal("--non-matching is only valid with --verbose")
    work, status = await Worktree.open(repo), 1
    tracked = set() if options.no_index else {name for path in work.tracked for name in (path, *parents_of(path))}
    for word in options.operands or decode(await repo.ctx.stdin.read()).splitlines():
        await repo.ctx.budget.pause()
        path = Pathspec(repo, [":(literal)" + word]).wanted[0].path
        found = await _reason(work, path, word.endswith("/")) if path and path not in tracked else None
        matches = found and (found[0] or options.verbose)
        status = 0 if matches else status
        if (matches or options.others) and not options.quiet:
            await repo.say(f"{found[1] if found else '::'}\t" * options.verbose + repo.quote(word))
    return status
