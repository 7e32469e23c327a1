"""timeout: run a command, and signal it if it takes too long."""

from contextlib import suppress

from pybash.commands import Arguments, Context, UsageError, command, flag, operands, option
from pybash.commands.system.running import start
from pybash.commands.system.sleep import parse_duration
from pybash.kernel import signals


class Options(Arguments):
    stop_at_operand = True
    preserve_status: bool = flag("--preserve-status", help="end with the command's status even after a timeout")
    foreground: bool = flag("--foreground", help="signal the command alone, not what it started")
    kill_after: float = option(
        "-k", "--kill-after", metavar="DURATION", parse=parse_duration, help="send KILL that much later"
    )
    signal: str = option("-s", "--signal", metavar="SIGNAL", default="TERM", help="send this signal, not TERM")
    verbose: bool = flag("-v", "--verbose", help="report each signal sent")
    words: list[str] = operands("WORD", least=2)


@command(
    "timeout", usage="[OPTION]... DURATION COMMAND [ARG]...", failure=125, notes="After a timeout the status is 124."
)
async def timeout(ctx: Context, options: Options) -> int:
    duration, first = parse_duration(options.words[0]), signals.parse_signal(options.signal)
    if first is None:
        raise UsageError(f"‘{options.signal}’: invalid signal")
    child = await start(ctx, options.words[1:], "failed to run command ‘{}’")
    sent = None
    for seconds, signal in ((duration, first), (options.kill_after, signals.KILL)):
        if not seconds:
            break
        with suppress(TimeoutError), ctx.process.time_limit(seconds):
            await child.wait()
        if child.status is not None:
            break
        if options.verbose:
            await ctx.warn(f"sending signal {signals.NAMES.get(signal, 'EXIT')} to command ‘{options.words[1]}’")
        for process in [child] if options.foreground else [child, *child.descendants()]:
            process.send_signal(signal)
            process.send_signal(signals.CONT)
        sent = signal
    status = await child.wait()
    return status if sent in (None, signals.KILL) or options.preserve_status else 124
