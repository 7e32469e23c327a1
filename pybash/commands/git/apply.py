"""git apply."""

from pybash.commands import flag, option
from pybash.commands.git.base import FILE, Entry, GitError, Snapshot, Words, fatal, subcommand
from pybash.commands.git.lines import split_lines
from pybash.commands.git.objects import Objects, name_of
from pybash.commands.git.patches import DiffOptions, render
from pybash.commands.git.repository import Repository
from pybash.commands.git.worktree import Worktree
from pybash.commands.text.patch.hunks import locate
from pybash.commands.text.patch.reader import FilePatch, Reader


class Options(Words):
    check: bool = flag("--check", help="only see whether the patch applies")
    stat: bool = flag("--stat", help="only show a histogram")
    numstat: bool = flag("--numstat", help="only show the numbers of added and removed lines")
    reverse: bool = flag("-R", "--reverse", help="undo the patch")
    strip: int = option("-p", metavar="N", default=1, help="drop N directories from names (default: 1)")
    index: bool = flag("--index", help="apply to the index too")
    cached: bool = flag("--cached", help="apply to the index alone")
    verbose: bool = flag("-v", "--verbose", help="say what is done")
    whitespace: str = option("--whitespace", metavar="HOW", choices=("nowarn", "warn"), help="changes nothing here")


def _path(repo: Repository, patch: FilePatch, side: int, strip: int) -> str:
    """Empty where the file is absent."""
    if patch.absent[side]:
        return ""
    path = repo.prefix * (not patch.is_git) + patch.names[side].split("/", max(strip, 0))[-1]
    if {"", ".", "..", ".git"} & set(path.lower().split("/")):
        raise GitError(f"error: invalid path '{path}'", 128)
    return path


async def _patched(repo: Repository, patch: FilePatch, data: bytes, path: str) -> bytes:
    lines, output, done, drift = split_lines(data, repo.ctx.budget), list[bytes](), 0, 0
    for hunk in patch.hunks:
        old = hunk.old
        start = await locate(lines, old, hunk, hunk.old_start + drift, done, 0, repo.ctx.budget)
        if start is None or start < done or (lines and not old):
            raise GitError(f"error: patch failed: {path}:{hunk.old_start + 1}\nerror: {path}: patch does not apply")
        output += lines[done:start] + [text for mark, text in hunk.lines if mark != b"-"]
        done, drift = start + len(old), start - hunk.old_start
    return b"".join(output + lines[done:])


@subcommand("apply", "Apply a patch: all of it, or nothing.", needs_repository=False)
async def apply(repo: Repository, options: Options) -> None:
    if options.index or options.cached:
        repo.require()
    if not repo.directory:
        repo.top, repo.directory = repo.fs.cwd, repo.fs.absolute(".git")
        repo.objects = Objects(repo.ctx, repo.directory + "/objects", set())
    work, patches = await Worktree.open(repo), list[FilePatch]()
    for name in options.operands or ["-"]:
        patches += Reader(await (repo.ctx.stdin.read() if name == "-" else repo.fs.read_bytes(name)))
    if not patches:
        raise GitError("error: No valid patches in input", 128)
    touched, before, after = set[str](), Snapshot(), Snapshot()
    for patch in patches[:: -1 if options.reverse else 1]:
        if patch.is_binary or any(line.startswith(b"Binary files ") for line in patch.leading):
            raise fatal("binary patches are not supported")
        if options.reverse:
            patch.reverse()
        source, target = (_path(repo, patch, side, options.strip) for side in (0, 1))
        source = target if source and target and not patch.is_git else source
        for path in {source, target} - touched - {""}:
            touched.add(path)
            entry = work.index.get(path) if options.cached else await work.look(path)
            if options.index and entry != work.index.get(path):
                raise GitError(f"error: {path}: does not match index")
            if entry:
                before[path] = after[path] = entry
        if source and source not in after:
            raise GitError(f"error: {source}: No such file or directory")
        if (
            target
            and target != source
            and (target in after or await work.is_obstructed(target, before.keys() - after.keys() | {source}))
        ):
            raise GitError(f"error: {target}: already exists in working directory")
        old = after.get(source) if patch.transfer == "copied" else after.pop(source, None)
        data = await _patched(repo, patch, await repo.objects.blob(old.sha) if old else b"", source or target)
        if target:
            repo.ctx.hold(len(data))
            after[target] = Entry(patch.modes[1] or (old.mode if old else FILE), name_of("blob", data))
            repo.objects.unsaved[after[target].sha] = "blob", data
        elif data:
            raise GitError(f"error: removal patch leaves file contents\nerror: {source}: patch does not apply")
    if options.stat or options.numstat:
        table = DiffOptions.parse(["--stat" if options.stat else "--numstat"])
        await repo.ctx.stdout.print(await render(repo, before, after, table))
    elif not options.check:
        if not options.cached:
            await work.force(after, touched, stage=False)
        for path in touched if options.index or options.cached else ():
            if path in after:
                await repo.objects.write("blob", await repo.objects.blob(after[path].sha))
            work.stage(path, after.get(path))
        if options.index or options.cached:
            await work.save()
        await repo.tell(*(f"Applied patch {path} cleanly." for path in sorted(touched) if options.verbose))
