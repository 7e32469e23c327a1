"""realpath: print absolute paths without links or dots."""

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option
from pybash.commands.shared.paths import MustExist, canonical, join, relative
from pybash.syntax.quoting import quote_name


class Options(Arguments):
    must_exist: MustExist = either(
        flag("-e", "--canonicalize-existing", value="all", help="all of the path must exist"),
        flag("-m", "--canonicalize-missing", value="none", help="none of the path need exist"),
        default="parents",
    )
    passes: tuple[bool, ...] = either(  # whether each follows links
        flag("-L", "--logical", value=(False, True), help="resolve .. before symbolic links"),
        flag("-P", "--physical", value=(True,), help="resolve symbolic links as they come (default)"),
        flag("-s", "--strip", "--no-symlinks", value=(False,), help="leave symbolic links alone"),
        default=(True,),
    )
    quiet: bool = flag("-q", "--quiet", help="print no error messages")
    relative_to: str | None = option("--relative-to", metavar="DIR", help="print the way there from DIR")
    relative_base: str | None = option("--relative-base", metavar="DIR", help="be relative only for paths below DIR")
    end: str = flag("-z", "--zero", value="\0", default="\n", help="end each name with NUL")
    files: list[str] = operands("FILE", least=1)


@command("realpath")
async def realpath(ctx: Context, options: Options) -> None:
    async def resolve(path: str, suffix: str = "") -> str:
        real = path and path + suffix
        try:
            for follow in options.passes:
                real = await canonical(ctx.fs, real, options.must_exist, follow)
        except OSError as error:
            raise CommandError(f"{quote_name(path)}: {error.strerror}") from None
        return real

    slash = "/" * (options.must_exist == "all")  # then they have to be directories
    base = "/" if options.relative_base is None else await resolve(options.relative_base, slash)
    start = options.relative_base if options.relative_to is None else options.relative_to
    start = None if start is None else await resolve(start, slash)
    for path in options.files:
        try:
            real = await resolve(path)
        except CommandError as error:
            ctx.status = 1
            if not options.quiet:
                await ctx.warn(str(error))
            continue
        if start and all(join(each, "").startswith(join(base, "")) for each in (start, real)):
            real = relative(real, start)
        await ctx.stdout.print(real + options.end)
