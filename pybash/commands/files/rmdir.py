"""rmdir: remove empty directories."""

import errno

from pybash.commands import Arguments, CommandError, Context, command, flag, operands
from pybash.commands.shared.failures import for_each, quoted


class Options(Arguments):
    ignore: bool = flag("--ignore-fail-on-non-empty", help="say nothing about a directory that is not empty")
    parents: bool = flag("-p", "--parents", help="then remove each parent named in the path")
    verbose: bool = flag("-v", "--verbose", help="name each directory")
    directories: list[str] = operands("DIRECTORY", least=1)


@command("rmdir")
async def rmdir(ctx: Context, options: Options) -> None:
    async def remove(path: str) -> None:
        what = ""
        while True:
            if options.verbose:
                await ctx.stdout.print(f"rmdir: removing directory, {quoted(path)}\n")
            try:
                await ctx.fs.rmdir(path)
            except OSError as error:
                if options.ignore and error.errno == errno.ENOTEMPTY:
                    return
                raise CommandError(f"failed to remove {what}{quoted(path)}: {error.strerror}") from None
            parent, slash, _ = path.rstrip("/").rpartition("/")
            if not (options.parents and slash):
                return
            path, what = parent.rstrip("/") or "/", "directory "

    await for_each(ctx, options.directories, remove)
