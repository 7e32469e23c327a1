"""The commands for scripts: ls-files, ls-tree, rev-parse, symbolic-ref, cat-file, hash-object and merge-base."""

import posixpath

from pybash.commands import either, flag, option
from pybash.commands.git.base import SUBMODULE, TREE, Entry, GitError, Words, fatal, subcommand
from pybash.commands.git.objects import name_of
from pybash.commands.git.pathspec import Pathspec, relative
from pybash.commands.git.repository import Repository, short_ref
from pybash.commands.git.revisions import ancestors, find, full_ref, merge_bases, resolve, unknown
from pybash.commands.git.worktree import PLACEHOLDER, Worktree


class Naming(Words):
    nul: bool = flag("-z", help="end names with NUL, and do not quote them")
    full_name: bool = flag("--full-name", help="show paths from the top")

    def row(self, repo: Repository, facts: str, path: str) -> str:
        path = path if self.full_name else relative(repo, path)
        return facts + (path + "\0" if self.nul else repo.quote(path) + "\n")


class LsFiles(Naming):
    cached: bool = flag("-c", "--cached", help="show tracked files (the default)")
    others: bool = flag("-o", "--others", help="show untracked files")
    modified: bool = flag("-m", "--modified", help="show changed files")
    deleted: bool = flag("-d", "--deleted", help="show missing files")
    stage: bool = flag("-s", "--stage", help="show modes, objects and stages")
    unmerged: bool = flag("-u", "--unmerged", help="that, for conflicts only")
    standard: bool = flag("--exclude-standard", help="leave out ignored files")
    strict: bool = flag("--error-unmatch", help="fail if a path matches nothing")


@subcommand("ls-files", "List the files of the index or the work tree.")
async def ls_files(repo: Repository, options: LsFiles) -> None:
    work, spec = await Worktree.open(repo), Pathspec(repo, options.operands or ["."])
    rows = [("", path) for path in (await work.others(spec, options.standard))[0]] if options.others else []
    detailed = options.stage or options.unmerged
    cached = options.cached or detailed or not (options.others or options.modified or options.deleted)
    for path in spec.select(work.conflicts if options.unmerged else work.tracked):
        now = await work.look(path) if options.modified or options.deleted else None
        for stage, entry in sorted(work.conflicts.get(path, {0: work.index.get(path, PLACEHOLDER)}).items()):
            times = cached + (options.deleted and not now) + (options.modified and now != entry)
            rows += [(f"{entry.mode:o} {entry.sha} {stage}\t" * detailed, path)] * times
    await repo.ctx.stdout.print("".join(options.row(repo, *row) for row in rows))
    for word in spec.unmatched([path for _, path in rows]) if options.strict else ():
        raise GitError(f"error: pathspec '{word}' did not match any file(s) known to git")


def _tree_facts(entry: Entry) -> str:
    return f"{entry.mode:06o} { {TREE: 'tree', SUBMODULE: 'commit'}.get(entry.mode, 'blob') } {entry.sha}\t"


class LsTree(Naming):
    recursive: bool = flag("-r", help="go into directories")
    name_only: bool = flag("--name-only", help="show only the names")


@subcommand("ls-tree", "List a tree.")
async def ls_tree(repo: Repository, options: LsTree) -> None:
    top = await resolve(repo, options.one_of(1, 1 << 30), "tree")
    words = options.operands[1:] or ["."]
    wanted = [item.path + "/" * item.word.endswith(("/", ".")) for item in Pathspec(repo, words).wanted]
    todo = [*(await repo.objects.tree(top)).items()][::-1]
    while todo:
        path, entry = todo.pop()
        is_inside = any(f"/{path}/".startswith(posixpath.join("/", item, "")) for item in wanted)
        leads_on = any(item.startswith(path + "/") for item in wanted)
        if entry.mode == TREE and (leads_on or (is_inside and options.recursive)):
            todo += [(f"{path}/{name}", child) for name, child in (await repo.objects.tree(entry.sha)).items()][::-1]
        elif is_inside:
            await repo.ctx.stdout.print(options.row(repo, "" if options.name_only else _tree_facts(entry), path))


_QUESTIONS = {
    "--show-toplevel": "the top of the work tree",
    "--show-prefix": "the way from there to here",
    "--show-cdup": "the way back",
    "--git-dir": "the repository's directory",
    "--absolute-git-dir": "that, as an absolute path",
    "--is-inside-work-tree": "true or false",
    "--is-bare-repository": "true or false",
}


class RevParse(Words):
    question: str = either(*(flag(name, value=name, help=f"print {text}") for name, text in _QUESTIONS.items()))
    verify: bool = flag("--verify", help="insist on exactly one object")
    quiet: bool = flag("-q", "--quiet", help="with that, fail without a message")
    short: int | None = option("--short", metavar="N", implied="0", help="shorten names, to at least N digits")
    symbolic: str = either(
        flag("--abbrev-ref", value="short", help="print references' short names"),
        flag("--symbolic-full-name", value="full", help="print their full names"),
        default="",
    )


@subcommand("rev-parse", "Turn names into objects, and describe the repository.")
async def rev_parse(repo: Repository, options: RevParse) -> int:
    local = "." if repo.directory == repo.fs.cwd else repo.directory if repo.prefix else ".git"
    facts = repo.top, repo.prefix, "../" * repo.prefix.count("/"), local, repo.directory
    answers = dict(zip(_QUESTIONS, [*facts, str(bool(repo.top)).lower(), str(not repo.top).lower()], strict=True))
    if (options.verify or options.short is not None) and (
        len(options.words) != 1 or not await find(repo, options.words[0])
    ):
        if options.quiet:
            return 1
        raise fatal("Needed a single revision")
    for field, word in options.given:
        if field == "question":
            await repo.say(answers[word])
        elif field == "words":
            if not (sha := await find(repo, word)):
                await repo.say(word)
                raise unknown(word)
            if not options.symbolic:
                least = min(max(options.short, 4), 40) if options.short else None
                await repo.say(sha if options.short is None else await repo.objects.abbreviate(sha, least))
            elif ref := await full_ref(repo, word):
                ref = (await repo.follow(ref))[0]
                await repo.say(short_ref(ref) if options.symbolic == "short" else ref)
    return 0


class SymbolicRef(Words):
    short: bool = flag("--short", help="print its short name")
    quiet: bool = flag("-q", "--quiet", help="fail without a message")


@subcommand("symbolic-ref", "Print the reference that another, such as HEAD, stands for.")
async def symbolic_ref(repo: Repository, options: SymbolicRef) -> int:
    target, _ = await repo.follow(name := options.one_of(1, 1))
    if target != name:
        await repo.say(short_ref(target) if options.short else target)
    elif not options.quiet:
        raise fatal(f"ref {name} is not a symbolic ref")
    return int(target == name)


class CatFile(Words):
    part: str = either(
        flag("-p", value="content", help="print the content"),
        flag("-t", value="kind", help="print the kind"),
        flag("-s", value="size", help="print the size"),
        flag("-e", value="exists", help="only check that it exists"),
        default="",
    )


@subcommand("cat-file", "Show an object.")
async def cat_file(repo: Repository, options: CatFile) -> int:
    first = options.one_of(1, 1) if options.part else options.one_of(2, 2)
    sha = await resolve(repo, options.operands[-1], "object" if options.part else first)
    if options.part == "exists":
        return int(not await repo.objects.has(sha))
    kind, data = await repo.objects.read(sha)
    if options.part in ("kind", "size"):
        await repo.say(kind if options.part == "kind" else str(len(data)))
    elif kind == "tree" and options.part:
        await repo.say(
            *(_tree_facts(entry) + repo.quote(name) for name, entry in (await repo.objects.tree(sha)).items())
        )
    else:
        await repo.ctx.stdout.write(data)
    return 0


class HashObject(Words):
    write: bool = flag("-w", help="store the objects")
    stdin: bool = flag("--stdin", help="read standard input")


@subcommand("hash-object", "Print the names that files would have as objects.", needs_repository=False)
async def hash_object(repo: Repository, options: HashObject) -> None:
    if options.write:
        repo.require()
    for path in [""] * options.stdin + options.operands:
        data = await (repo.fs.read_bytes(path) if path else repo.ctx.stdin.read())
        await repo.say(await repo.objects.write("blob", data) if options.write else name_of("blob", data))


class MergeBase(Words):
    all: bool = flag("-a", "--all", help="print all of them")
    test: bool = flag("--is-ancestor", help="only say, by the status, whether the first leads to the second")


@subcommand("merge-base", "Find the nearest common ancestor of two commits.")
async def merge_base(repo: Repository, options: MergeBase) -> int:
    one, other = await resolve(repo, options.one_of(2, 2)), await resolve(repo, options.operands[1])
    if options.test:
        return int(one not in await ancestors(repo, other))
    bases = await merge_bases(repo, one, other)
    await repo.say(*bases[: None if options.all else 1])
    return int(not bases)
