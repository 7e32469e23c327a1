"""basename and dirname."""

from pybash.commands import Arguments, Context, UsageError, command, flag, operands, option
from pybash.commands.shared.paths import base_name, dir_name


class Options(Arguments):
    end: str = flag("-z", "--zero", value="\0", default="\n", help="end each name with NUL")
    names: list[str] = operands("NAME", least=1)


class BaseOptions(Options):
    stop_at_operand = True
    multiple: bool = flag("-a", "--multiple", help="take every operand as a NAME")
    suffix: str | None = option("-s", "--suffix", metavar="SUFFIX", help="remove SUFFIX too; implies -a")


@command("basename", summary="print the last name of a path.", usage="NAME [SUFFIX] | OPTION... NAME...")
async def basename(ctx: Context, options: BaseOptions) -> None:
    names, suffix = options.names, options.suffix
    if suffix is None and not options.multiple and len(names) > 1:
        if len(names) > 2:
            raise UsageError(f"extra operand ‘{names[2]}’")
        suffix = names.pop()
    shown = [name.removesuffix(suffix or "") or name for name in map(base_name, names)]
    await ctx.stdout.print(options.end.join(shown) + options.end)


@command("dirname", summary="print a path without its last name.")
async def dirname(ctx: Context, options: Options) -> None:
    await ctx.stdout.print(options.end.join(map(dir_name, options.names)) + options.end)
