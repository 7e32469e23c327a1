"""git grep."""

from pybash.commands import either, flag, option
from pybash.commands.git.base import FILE, Words, fatal, subcommand
from pybash.commands.git.lines import is_binary
from pybash.commands.git.pathspec import Pathspec, relative
from pybash.commands.git.repository import Repository
from pybash.commands.git.revisions import resolve, split_words
from pybash.commands.git.worktree import Worktree
from pybash.kernel.budget import OBJECT_SIZE
from pybash.pattern import Regex, compile_regex
from pybash.pattern.regex import Syntax
from pybash.text import decode


class Options(Words):
    patterns: list[str] = option("-e", metavar="PATTERN", help="look for PATTERN")
    syntax: Syntax = either(
        flag("-G", "--basic-regexp", value="grep", help="basic expressions (the default)"),
        flag("-E", "--extended-regexp", value="egrep", help="extended expressions"),
        flag("-P", "--perl-regexp", value="pcre", help="Perl's expressions"),
        flag("-F", "--fixed-strings", value="fixed", help="plain text"),
        default="grep",
    )
    ignore_case: bool = flag("-i", "--ignore-case", help="ignore case")
    word: bool = flag("-w", "--word-regexp", help="match whole words")
    invert: bool = flag("-v", "--invert-match", help="select the other lines")
    numbers: bool = flag("-n", "--line-number", help="show line numbers")
    no_names: bool = flag("-h", help="show no file names")
    show: str = either(
        flag("-l", "--files-with-matches", "--name-only", value="with", help="show the files that match"),
        flag("-L", "--files-without-match", value="without", help="show the files that do not"),
        flag("-c", "--count", value="count", help="show how many lines match"),
        flag("-o", "--only-matching", value="parts", help="show only the matches"),
        default="",
    )
    quiet: bool = flag("-q", "--quiet", help="print nothing")
    after: int | None = option("-A", "--after-context", metavar="N", help="show N lines after each")
    before: int | None = option("-B", "--before-context", metavar="N", help="show N lines before each")
    around: int = option("-C", "--context", metavar="N", default=0, help="both")
    text_only: bool = flag("-I", help="skip binary files")
    cached: bool = flag("--cached", help="search the index")
    untracked: bool = flag("--untracked", help="search untracked files too")
    plain: bool = flag("-r", "--no-color", help="changes nothing here")


def _report(name: str, data: bytes, regex: Regex, options: Options) -> list[str]:
    lines = decode(data).removesuffix("\n").split("\n") if data else []
    hits = {at for at, line in enumerate(lines) if regex.test(line) != options.invert}
    if options.show in ("with", "without") or not hits:
        return [name] * (bool(hits) != (options.show == "without"))
    if options.show == "count":
        return [f"{name}:" * (not options.no_names) + str(len(hits))]
    if is_binary(data):
        return [f"Binary file {name} matches"]
    before, after = (options.around if count is None else count for count in (options.before, options.after))
    rows, done = list[str](), 0
    for hit in sorted(hits):
        rows += ["--"] * bool((before or after) and (not rows or hit - before > done))
        for at in range(max(hit - before, done), done := min(hit + after + 1, len(lines))):
            labels = [name] * (not options.no_names) + [str(at + 1)] * options.numbers
            parts = [match[0] for match in regex.finditer(lines[at]) if match[0]] if options.show else [lines[at]]
            rows += [(":" if at in hits else "-").join([*labels, part]) for part in parts]
    return rows


@subcommand("grep", "Search tracked files.")
async def grep(repo: Repository, options: Options) -> int:
    if not options.patterns:
        if not options.operands:
            raise fatal("no pattern given")
        options.patterns.append((options.words or options.paths).pop(0))
    regex = compile_regex(
        tuple(options.patterns), options.syntax, ignore_case=options.ignore_case, whole="word" if options.word else None
    )
    revisions, words = await split_words(repo, options)
    spec, found = Pathspec(repo, words or ["."]), False
    for revision in revisions or [""]:
        work = None if revision else await Worktree.open(repo)
        files = work.index if work else await repo.objects.flatten(await resolve(repo, revision, "tree"))
        others = (await work.others(spec))[0] if work and options.untracked else []
        for path in spec.select(work.tracked + others if work and not options.cached else files):
            await repo.ctx.budget.pause()
            if work and not options.cached and (stat := await work.stat(path)) and stat.is_file:
                data = await repo.fs.read_bytes(work.place(path))
            elif (revision or options.cached) and files[path].mode >> 12 == FILE >> 12:
                data = await repo.objects.blob(files[path].sha)
            else:
                continue
            repo.ctx.budget.reserve(2 * len(data) + OBJECT_SIZE * data.count(b"\n"))
            name = f"{revision}:" * bool(revision) + repo.quote(relative(repo, path))
            if not (options.text_only and is_binary(data)) and (rows := _report(name, data, regex, options)):
                if options.quiet:
                    return 0
                await repo.say(*rows[not found and rows[0] == "--" :])
                found = True
    return int(not found)
