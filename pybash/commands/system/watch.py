"""watch: run a command again and again, printing what it says."""

import shlex
from time import time_ns

from pybash.commands import Arguments, Context, command, flag, operands, option, refused
from pybash.fs.layout import HOSTNAME
from pybash.runtime.clock import strftime

_NOTES = "There is no screen to redraw, so each round is printed after the last. End it with -g, -q, -e or timeout."


class Options(Arguments):
    help_spellings, version_spellings = ("-h",), ("-v",)
    stop_at_operand = True
    interval: float = option("-n", "--interval", metavar="SECONDS", default=2.0, help="wait this long between rounds")
    no_title: bool = flag("-t", "--no-title", help="print no heading")
    until_error: bool = flag("-e", "--errexit", help="stop, with status 8, when the command fails")
    until_change: bool = flag("-g", "--chgexit", help="stop when the output changes")
    until_steady: int | None = option("-q", "--equexit", metavar="N", help="stop when it has not changed N times")
    direct: bool = flag("-x", "--exec", help="run the words as they are, not as a shell script")
    defaults: bool = flag("-c", "--color", "-w", "--no-wrap", help="output is passed on as it is anyway")
    unsupported: None = refused("-d", "--differences", "-b", "--beep", "-p", "--precise")
    words: list[str] = operands("WORD", least=1)


@command("watch", usage="[OPTION]... COMMAND [ARG]...", notes=_NOTES)
async def watch(ctx: Context, options: Options) -> int:
    script = shlex.join(options.words) if options.direct else " ".join(options.words)
    interval, previous, steady = max(0.1, options.interval), None, 0
    while True:
        status, output = await ctx.capture(f"exec 2>&1\n{script}")
        if not options.no_title:
            now = strftime("%c", time_ns(), ctx.env.get("TZ"))
            await ctx.stdout.print(f"Every {interval:.1f}s: {script}  {HOSTNAME}: {now}\n\n")
        await ctx.stdout.write(output)
        steady = steady + 1 if output == previous else 0
        if status and options.until_error:
            return 8
        if (options.until_change and previous not in (None, output)) or steady == options.until_steady:
            return 0
        previous = output
        await ctx.sleep(interval)
