"""ln: make links to files."""

from pybash.commands import CommandError, Context, command, either, flag
from pybash.commands.files.targets import Backups, TargetOptions, pair_operands
from pybash.commands.shared.failures import Failing, confirm, for_each, quoted
from pybash.commands.shared.paths import base_name, canonical, dir_name, relative
from pybash.syntax.quoting import quote_name


class Options(TargetOptions):
    directories: bool = flag("-d", "-F", "--directory", help="try to hard link directories, which is not permitted")
    clobber: str = either(
        flag("-f", "--force", value="yes", help="replace what exists"),
        flag("-i", "--interactive", value="ask", help="ask before replacing"),
        default="",
    )
    logical: bool = either(
        flag("-L", "--logical", help="hard link to what a symbolic link points to"),
        flag("-P", "--physical", value=False, help="hard link to a symbolic link itself (default)"),
    )
    no_dereference: bool = flag("-n", "--no-dereference", help="take a link to a directory as a plain NAME")
    relative: bool = flag("-r", "--relative", help="with -s, point there from the link's own directory")
    symbolic: bool = flag("-s", "--symbolic", help="make symbolic links")


@command("ln", usage="[OPTION]... TARGET [NAME] | TARGET... DIRECTORY")
async def ln(ctx: Context, options: Options) -> None:
    fs, backups = ctx.fs, Backups(ctx, options)
    if options.relative and not options.symbolic:
        raise CommandError("cannot do --relative without --symbolic")
    if len(options.files) == 1 and options.target_directory is None and not options.no_target_directory:
        options.target_directory = "."

    async def place(path: str) -> tuple[str, str]:
        return await canonical(fs, dir_name(path), "none"), base_name(path)

    async def link(pair: tuple[str, str]) -> None:
        target, path = pair
        backup = ""
        if not options.symbolic:
            with Failing("failed to access {}", target):
                if (await fs.stat(target, bool(options.logical))).is_dir and not options.directories:
                    raise CommandError(f"{quote_name(target)}: hard link not allowed for directory")
        if (options.clobber or backups) and (existing := await fs.probe(path, False)):
            if existing.is_dir:
                raise CommandError(f"{quote_name(path)}: cannot overwrite directory")
            if not (existing.is_symlink and options.symbolic) and await place(target) == await place(path):
                raise CommandError(f"{quoted(target)} and {quoted(path)} are the same file")
            if options.clobber == "ask" and not await confirm(ctx, f"ln: replace {quoted(path)}? "):
                return
            if backups:
                backup = quoted(await backups.make(path, target)) + " ~ "
            elif target:
                with Failing("cannot remove {}", path):
                    await fs.unlink(path)
        if options.symbolic:
            with Failing("failed to create symbolic link {}", path):
                if options.relative:
                    target = relative(await canonical(fs, target, "none"), (await place(path))[0])
                await fs.symlink(target, path)
        else:
            taken = await fs.probe(path, False)
            with Failing("failed to create hard link {}" + ("" if taken else " => {}"), path, target):
                await fs.link(await fs.realpath(target) if options.logical else target, path)
        if options.verbose:
            await ctx.stdout.print(f"{backup}{quoted(path)} {'->' if options.symbolic else '=>'} {quoted(target)}\n")

    await for_each(ctx, await pair_operands(ctx, options, not options.no_dereference), link)
