"""readlink: print where symbolic links point."""

from pybash.commands import Arguments, Context, command, either, flag, operands
from pybash.commands.shared.paths import MustExist, canonical
from pybash.syntax.quoting import quote_name


class Options(Arguments):
    must_exist: MustExist = either(
        flag("-f", "--canonicalize", value="parents", help="print the real path; its last name may be missing"),
        flag("-e", "--canonicalize-existing", value="all", help="the same, but all of it must exist"),
        flag("-m", "--canonicalize-missing", value="none", help="the same, but none of it need exist"),
    )
    no_newline: bool = flag("-n", "--no-newline", help="print no newline after a single name")
    verbose: bool = either(
        flag("-q", "-s", "--quiet", "--silent", value=False, help="print no error messages (default)"),
        flag("-v", "--verbose", help="print error messages"),
    )
    end: str = flag("-z", "--zero", value="\0", default="\n", help="end each name with NUL")
    files: list[str] = operands("FILE", least=1)


@command("readlink")
async def readlink(ctx: Context, options: Options) -> None:
    if options.no_newline and len(options.files) > 1:
        await ctx.warn("ignoring --no-newline with multiple arguments")
    elif options.no_newline:
        options.end = ""
    for path in options.files:
        try:
            name = await (canonical(ctx.fs, path, options.must_exist) if options.must_exist else ctx.fs.readlink(path))
        except OSError as error:
            ctx.status = 1
            if options.verbose:
                await ctx.warn(f"{quote_name(path)}: {error.strerror}")
        else:
            await ctx.stdout.print(name + options.end)
