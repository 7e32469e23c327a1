"""which: find programs on PATH."""

from pybash.commands import Arguments, Context, command, flag, operands
from pybash.fs.nodes import EXECUTE
from pybash.kernel.loader import candidates


class Options(Arguments):
    stop_at_operand = True
    every: bool = flag("-a", help="print every match, not just the first")
    silent: bool = flag("-s", help="give only the status")
    names: list[str] = operands("NAME")


@command("which", failure=2)
async def which(ctx: Context, options: Options) -> int:
    fs, missing = ctx.fs, not options.names
    for name in options.names:
        paths = [name] if "/" in name else [path async for path in candidates(fs, name, ctx.env.get("PATH", ""))]
        found = [path for path in paths if await fs.access(path, EXECUTE) and (await fs.stat(path)).is_file]
        missing = missing or not found
        if not options.silent:
            await ctx.stdout.print("".join(path + "\n" for path in (found if options.every else found[:1])))
    return int(missing)
