"""mkdir: make directories."""

import errno
import re

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option, refused
from pybash.commands.shared.failures import for_each, quoted
from pybash.commands.shared.paths import dir_name
from pybash.fs import os_error
from pybash.runtime.modes import apply_mode


class Options(Arguments):
    mode: str | None = option("-m", "--mode", metavar="MODE", help="set the mode, written as for chmod")
    parents: bool = flag("-p", "--parents", help="make missing parents too, and accept a directory that exists")
    verbose: bool = flag("-v", "--verbose", help="name each directory made")
    context: None = refused("-Z", "--context")
    directories: list[str] = operands("DIRECTORY", least=1)


async def make_parents(ctx: Context, path: str, announce: str = "") -> None:
    """Make the directories that lead to `path`. `announce` is a format for naming each one."""
    for slash in re.finditer(r"(?<=[^/])/+(?=[^/])", path):
        parent = path[: slash.start()]
        if await make_directory(ctx, parent, True, announce, errno.ENOTDIR) and ctx.fs.umask & 0o300:
            await ctx.fs.chmod(parent, 0o777 & ~ctx.fs.umask | 0o300)


async def make_directory(
    ctx: Context, path: str, may_exist: bool, announce: str = "", if_file: int = errno.EEXIST
) -> bool:
    """Whether it had to be made."""
    try:
        await ctx.fs.mkdir(path)
    except OSError as error:
        stat = await ctx.fs.probe(path) if may_exist else None
        if stat and stat.is_dir:
            return False
        raise CommandError(
            f"cannot create directory ‘{path}’: {(os_error(if_file) if stat else error).strerror}"
        ) from None
    if announce:
        await ctx.stdout.print(announce.format(quoted(path)))
    return True


@command("mkdir")
async def mkdir(ctx: Context, options: Options) -> None:
    try:
        mode = None if options.mode is None else apply_mode(options.mode, 0o777, ctx.fs.umask, is_dir=True)
    except ValueError:
        raise CommandError(f"invalid mode ‘{options.mode}’") from None
    announce = "mkdir: created directory {}\n" * options.verbose

    async def make(path: str) -> None:
        if options.parents and not await ctx.fs.probe(dir_name(path) + "/."):
            await make_parents(ctx, path, announce)
        if await make_directory(ctx, path, options.parents, announce) and mode is not None:
            await ctx.fs.chmod(path, mode)

    await for_each(ctx, options.directories, make)
