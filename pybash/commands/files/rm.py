"""rm: remove files and directories."""

import errno

from pybash.commands import Arguments, CommandError, Context, UsageError, command, either, flag, operands, option
from pybash.commands.shared.failures import confirm, for_each, quoted
from pybash.commands.shared.metadata import type_name
from pybash.commands.shared.paths import base_name
from pybash.commands.shared.walk import Entry, Messages, walk

_WHEN = ("never", "no", "none", "once", "always", "yes")
_MESSAGES = Messages(cannot_list="cannot remove {quoted}: {reason}")


class Options(Arguments):
    asking: str = either(
        flag("-f", "--force", value="force", help="pass over missing files, and never ask"),
        flag("-i", value="always", help="ask before each removal"),
        flag("-I", value="once", help="ask once, for more than three files or with -r"),
        option("--interactive", metavar="WHEN", choices=_WHEN, implied="always", help="ask never, once or always"),
        default="never",
    )
    one_file_system: bool = flag("--one-file-system", help="stay on one filesystem; the sandbox shows only one")
    preserve_root: str = either(
        flag("--no-preserve-root", value="", help="allow removing /"),
        option("--preserve-root", metavar="all", implied="all", choices=("all",), help="refuse to remove / (default)"),
        default="all",
    )
    recursive: bool = flag("-r", "-R", "--recursive", help="remove directories with their contents")
    empty_directories: bool = flag("-d", "--dir", help="remove empty directories")
    verbose: bool = flag("-v", "--verbose", help="name each file removed")
    files: list[str] = operands("FILE")


async def remove_tree(ctx: Context, root: str, ask: bool = False, verbose: bool = False) -> None:
    """A directory is left, with no further message, if something in it had to be."""
    fs = ctx.fs
    kept_depth = 0  # the open directories above this depth are not empty
    async for entry in walk(ctx, root, leave=True, messages=_MESSAGES):
        path, is_dir = entry.path, entry.descend
        if is_dir and not entry.leaving:
            kept_depth = min(kept_depth, entry.depth)
            if (
                ask
                and await _has_contents(ctx, path)
                and not await confirm(ctx, f"rm: descend into directory {quoted(path)}? ")
            ):
                entry.descend, kept_depth = False, entry.depth
        elif is_dir and kept_depth > entry.depth:
            kept_depth = entry.depth
        elif not ask or await _agrees(ctx, entry):
            try:
                await (fs.rmdir(path) if is_dir else fs.unlink(path))
            except OSError as error:
                if not is_dir or error.errno != errno.ENOTEMPTY or await _has_contents(ctx, path):
                    await ctx.error(f"cannot remove {quoted(path)}: {error.strerror}")
                kept_depth = entry.depth
            else:
                if verbose:
                    await ctx.stdout.print(f"removed {'directory ' * is_dir}{quoted(path)}\n")


async def _has_contents(ctx: Context, path: str) -> bool:
    try:
        return bool(await ctx.fs.scandir(path))
    except OSError:
        return False


async def _agrees(ctx: Context, entry: Entry) -> bool:
    stat = await ctx.fs.measured(entry.stat, entry.path)
    return await confirm(ctx, f"rm: remove {type_name(stat)} {quoted(entry.path)}? ")


@command("rm")
async def rm(ctx: Context, options: Options) -> None:
    files, ask = options.files, options.asking in ("always", "yes")
    force = next(
        (how == "force" for field, how in options.given[::-1] if field == "asking" and how not in _WHEN[:3]), False
    )
    if not files and not force:
        raise UsageError("missing operand")
    if options.asking == "once" and (len(files) > 3 or options.recursive):
        how = " recursively" * options.recursive
        if not await confirm(ctx, f"rm: remove {len(files)} argument{'s' * (len(files) != 1)}{how}? "):
            return

    async def remove(path: str) -> None:
        try:
            stat = await ctx.fs.stat(path, False)
            if not (stat.is_dir or ask or options.verbose):
                return await ctx.fs.unlink(path)
        except OSError as error:
            if force and error.errno in (errno.ENOENT, errno.ENOTDIR):
                return
            raise CommandError(f"cannot remove {quoted(path)}: {error.strerror}") from None
        if stat.is_dir:
            if not options.recursive and (not options.empty_directories or await _has_contents(ctx, path)):
                reason = "Directory not empty" if options.empty_directories else "Is a directory"
                raise CommandError(f"cannot remove {quoted(path)}: {reason}")
            if base_name(path) in (".", ".."):
                raise CommandError(f"refusing to remove '.' or '..' directory: skipping {quoted(path)}")
            if options.preserve_root and await ctx.fs.realpath(path) == "/":
                raise CommandError(
                    f"it is dangerous to operate recursively on {quoted(path)}\n"
                    "rm: use --no-preserve-root to override this failsafe"
                )
        await remove_tree(ctx, path, ask, options.verbose)

    await for_each(ctx, files, remove)
