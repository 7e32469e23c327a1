"""nohup, nice and stdbuf. The sandbox has no terminal, priorities or stdio buffers, so they have little to change."""

from pybash.commands import Arguments, Context, UsageError, command, operands, option
from pybash.commands.system.running import start
from pybash.kernel import signals

_USAGE = "[OPTION]... COMMAND [ARG]..."


class Options(Arguments):
    stop_at_operand = True
    words: list[str] = operands("WORD")


class NiceOptions(Options):
    adjustment: int | None = option("-n", "-NUM", "--adjustment", metavar="N", help="all processes take equal turns")


class BufferOptions(Options):
    input: str = option("-i", "--input", metavar="MODE", help="input is never read ahead")
    output: str = option("-o", "--output", metavar="MODE", help="output is never held back")
    error: str = option("-e", "--error", metavar="MODE", help="nor are errors")


async def _run(ctx: Context, words: list[str]) -> int:
    if not words:
        raise UsageError("missing operand")
    child = await start(ctx, words, "failed to run command ‘{}’")
    return await child.wait()


@command("nohup", summary="run a command that ignores the signal HUP.", usage="COMMAND [ARG]...", failure=125)
async def nohup(ctx: Context, options: Options) -> int:
    process, before = ctx.process, ctx.process.ignored
    process.ignored |= {signals.HUP}  # the real one becomes the command, so both must survive
    try:
        return await _run(ctx, options.words)
    finally:
        process.ignored = before


@command("nice", summary="run a command, or print the niceness.", usage=_USAGE, failure=125)
async def nice(ctx: Context, options: NiceOptions) -> int:
    if not options.given:
        await ctx.stdout.print("0\n")
        return 0
    return await _run(ctx, options.words)


@command("stdbuf", summary="run a command without buffering.", usage=_USAGE, failure=125)
async def stdbuf(ctx: Context, options: BufferOptions) -> int:
    if len(options.given) == len(options.words) > 0:
        raise UsageError("you must specify a buffering mode option")
    return await _run(ctx, options.words)
