"""What chmod, chown and chgrp share."""

from collections.abc import Awaitable, Callable

from pybash.commands import Arguments, CommandError, Context, either, flag, operands, option
from pybash.commands.shared.failures import Failing, for_each, quoted
from pybash.commands.shared.walk import Entry, Follow, Messages, walk
from pybash.fs import Stat

_MESSAGES = Messages("cannot access {quoted}: {reason}", "cannot read directory {quoted}: {reason}", "")


class ChangeOptions(Arguments):
    report: str = either(
        flag("-c", "--changes", value="changes", help="name each file that changes"),
        flag("-v", "--verbose", value="all", help="name every file"),
    )
    quiet: bool = flag("-f", "--silent", "--quiet", help="leave out most error messages")
    preserve_root: bool = either(
        flag("--no-preserve-root", value=False, help="allow -R on / (default)"),
        flag("--preserve-root", help="refuse -R on /"),
    )
    reference: str | None = option("--reference", metavar="FILE", help="make the files like FILE")
    recursive: bool = flag("-R", "--recursive", help="change all that is in directories too")
    files: list[str] = operands("FILE", least=1)


async def reference_stat(ctx: Context, path: str) -> Stat:
    with Failing("failed to get attributes of {}", path):
        return await ctx.fs.stat(path)


async def change_all(
    ctx: Context, options: ChangeOptions, follow: Follow, change: Callable[[Entry], Awaitable[None]]
) -> None:
    async def change_tree(root: str) -> None:
        if options.quiet and not await ctx.fs.probe(root, False):
            ctx.status = 1
            return
        async for entry in walk(ctx, root, follow, messages=_MESSAGES):
            entry.descend = entry.descend and options.recursive
            if entry.descend and options.preserve_root and await ctx.fs.realpath(entry.path) == "/":
                raise CommandError(f"it is dangerous to operate recursively on {quoted(entry.path)}")
            try:
                await change(entry)
            except CommandError as error:
                ctx.status = 1
                if not options.quiet:
                    await ctx.warn(str(error))

    await for_each(ctx, options.files, change_tree)
