"""touch: set files' times, making those that are missing."""

import re
from time import time_ns

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands, option
from pybash.commands.shared.failures import Failing, for_each

_TIMES = ("atime", "access", "use", "mtime", "modify")


class Options(Arguments):
    access: bool = flag("-a", help="change only the access time")
    no_create: bool = flag("-c", "--no-create", help="make no files")
    date: str | None = option("-d", "--date", metavar="STRING", help="use this time, written as for date -d")
    force: bool = flag("-f", help="has no effect, as in GNU's")
    no_dereference: bool = flag("-h", "--no-dereference", help="change a symbolic link itself")
    modification: bool = flag("-m", help="change only the modification time")
    reference: str | None = option("-r", "--reference", metavar="FILE", help="use this file's times")
    stamp: str | None = option("-t", metavar="STAMP", help="use the time [[CC]YY]MMDDhhmm[.ss]")
    which: str = option("--time", metavar="WORD", choices=_TIMES, help="atime is -a, and mtime is -m")
    files: list[str] = operands("FILE")


async def _times(ctx: Context, options: Options) -> tuple[int, int]:
    times = (time_ns(),) * 2
    if options.reference is not None:
        with Failing("failed to get attributes of {}", options.reference):
            stat = await ctx.fs.stat(options.reference, not options.no_dereference)
        times = stat.atime_ns, stat.mtime_ns
    if options.date is None and options.stamp is None:
        return times
    if options.stamp is not None and (options.date is not None or options.reference is not None):
        raise UsageError("cannot specify times from more than one source")
    from pybash.commands.shared.dates import parse_date, parse_stamp

    tz = ctx.env.get("TZ")
    try:
        if options.date is not None:
            return parse_date(options.date, tz, times[0]), parse_date(options.date, tz, times[1])
        if stamp := re.fullmatch(r"(\d\d|\d{4})?(\d{8})(?:\.(\d\d))?", options.stamp or "", re.ASCII):
            return (parse_stamp(stamp[1], stamp[2], stamp[3], tz),) * 2
    except ValueError:
        pass
    raise CommandError(f"invalid date format ‘{options.date or options.stamp}’")


@command("touch")
async def touch(ctx: Context, options: Options) -> None:
    fs, follow = ctx.fs, not options.no_dereference
    atime, mtime = await _times(ctx, options)
    if not options.files:
        raise UsageError("missing file operand")
    access = options.access or options.which in _TIMES[:3]
    modification = options.modification or options.which in _TIMES[3:]
    plain = len(options.given) == len(options.files)

    async def set_times(path: str) -> None:
        stat = await fs.probe(path, follow)
        if path == "-" or (stat is None and options.no_create):
            return
        if stat is None and follow and not path.endswith("/"):
            with Failing("cannot touch {}", path):
                (await fs.open(path, "u")).close()
            if plain:
                return
        with Failing("setting times of {}", path):
            stat = stat or await fs.stat(path, follow)
            new_atime = atime if access or not modification else stat.atime_ns
            await fs.utime(path, new_atime, mtime if modification or not access else stat.mtime_ns, follow)

    await for_each(ctx, options.files, set_times)
