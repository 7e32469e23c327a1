"""mv: move or rename files."""

import errno

from pybash.commands import CommandError, Context, UsageError, command, either, flag, refused
from pybash.commands.files.copying import EVERYTHING, Copier, may_replace
from pybash.commands.files.rm import remove_tree
from pybash.commands.files.targets import USAGE, Backups, TargetOptions, arrow, pair_operands
from pybash.commands.shared.failures import Failing, for_each, quoted
from pybash.commands.shared.paths import base_name


class Options(TargetOptions):
    clobber: str = either(
        flag("-f", "--force", value="yes", help="overwrite without asking"),
        flag("-i", "--interactive", value="ask", help="ask before overwriting"),
        flag("-n", "--no-clobber", value="no", help="never overwrite"),
        default="yes",
    )
    strip_slashes: bool = flag("--strip-trailing-slashes", help="drop the slashes after each source")
    update: bool = flag("-u", "--update", help="move only what is missing or newer")
    context: None = refused("-Z", "--context")


async def _rename(ctx: Context, source: str, path: str) -> None:
    try:
        await ctx.fs.rename(source, path)
    except OSError as error:
        if error.errno == errno.EXDEV:
            return await _copy_and_remove(ctx, source, path)
        if error.errno != errno.EINVAL:
            raise
        if base_name(source) in (".", ".."):
            raise OSError(errno.EBUSY, "Device or resource busy") from None
        raise CommandError(f"cannot move {quoted(source)} to a subdirectory of itself, {quoted(path)}") from None


async def _copy_and_remove(ctx: Context, source: str, path: str) -> None:
    if existing := await ctx.fs.probe(path, False):
        await (ctx.fs.rmdir(path) if existing.is_dir else ctx.fs.unlink(path))
    copier = Copier(ctx)
    copier.recursive, copier.follow, copier.preserve = True, "never", EVERYTHING
    status, ctx.status = ctx.status, 0
    await copier.copy(source, path)
    if not ctx.status:
        await remove_tree(ctx, source)
    ctx.status = ctx.status or status


@command("mv", usage=USAGE)
async def mv(ctx: Context, options: Options) -> None:
    fs, backups = ctx.fs, Backups(ctx, options)
    if backups and options.clobber == "no":
        raise UsageError("options --backup and --no-clobber are mutually exclusive")
    moved = set()

    async def move(pair: tuple[str, str]) -> None:
        source, path = pair
        if options.strip_slashes:
            source = source.rstrip("/") or source
        with Failing("cannot stat {}", source):
            stat = await fs.stat(source, False)
        backup = ""
        if existing := await fs.probe(path, False):
            same = existing.ino == stat.ino or (not existing.is_symlink and await fs.probe(source) == existing)
            if same and options.clobber != "no":
                raise CommandError(f"{quoted(source)} and {quoted(path)} are the same file")
            if not await may_replace(ctx, stat, path, existing, options.clobber, options.update):
                return
            if path in moved and not existing.is_dir and backups.control not in ("numbered", "t"):
                raise CommandError(f"will not overwrite just-created {quoted(path)} with {quoted(source)}")
            if backups:
                backup = await backups.make(path, source)
            elif stat.is_dir and not existing.is_dir:
                raise CommandError(f"cannot overwrite non-directory {quoted(path)} with directory {quoted(source)}")
            elif existing.is_dir and not stat.is_dir:
                raise CommandError(f"cannot overwrite directory {quoted(path)} with non-directory")
        with Failing("cannot move {} to {}", source, path):
            await _rename(ctx, source, path)
        moved.add(path)
        if options.verbose:
            await ctx.stdout.print("renamed " + arrow(source, path, backup))

    await for_each(ctx, await pair_operands(ctx, options), move)
