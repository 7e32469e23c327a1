"""retry: run a command again until it succeeds."""

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands, option


class Options(Arguments):
    stop_at_operand = True
    attempts: int = option("-n", "--times", metavar="N", default=3, help="try at most N times (3)")
    delay: float = option("-d", "--delay", metavar="SECONDS", default=1.0, help="wait this long in between (1)")
    backoff: bool = flag("--backoff", help="double the wait each time")
    quiet: bool = flag("-q", "--quiet", help="report no failed attempt")
    verbose: bool = flag("-v", "--verbose", help="report every attempt")
    words: list[str] = operands("COMMAND", least=1)


@command("retry", usage="[OPTION]... [--] COMMAND [ARGUMENT]...", notes="The status is that of the last attempt.")
async def retry(ctx: Context, options: Options) -> int:
    if options.attempts < 1 or not options.delay >= 0:
        raise UsageError("the attempts must be at least 1, and the delay at least 0")
    delay = options.delay
    for attempt in range(1, options.attempts + 1):
        try:
            status = await ctx.run(options.words)
        except OSError as error:
            missing = isinstance(error, FileNotFoundError)
            raise CommandError(f"{options.words[0]}: {error.strerror}", 127 if missing else 126) from None
        if options.verbose or (status and not options.quiet):
            await ctx.warn(f"attempt {attempt}/{options.attempts} ended with status {status}")
        if not status or attempt == options.attempts:
            break
        await ctx.sleep(delay)
        delay *= 1 + options.backoff
    return status
