"""date: print a time."""

import re
from time import time_ns

from pybash.commands import (
    Arguments,
    CommandError,
    Context,
    UsageError,
    command,
    either,
    flag,
    operands,
    option,
    refused,
)
from pybash.commands.shared.dates import parse_date, parse_stamp
from pybash.runtime.clock import strftime
from pybash.text import decode

_ISO = {
    "hours": "%Y-%m-%dT%H%:z",
    "minutes": "%Y-%m-%dT%H:%M%:z",
    "date": "%Y-%m-%d",
    "seconds": "%Y-%m-%dT%T%:z",
    "ns": "%Y-%m-%dT%T,%N%:z",
}
_RFC_3339 = {"date": "%Y-%m-%d", "seconds": "%Y-%m-%d %T%:z", "ns": "%Y-%m-%d %T.%N%:z"}
_NOTES = """FORMAT has the directives of GNU's date, such as %F (2024-03-01), %T (17:05:09), %s, %N, %z and %Z.
STRING may be "2024-03-01 17:05", "@1700000000", "yesterday", "last friday 5pm", "2 weeks ago" and so on.
The variable TZ chooses the time zone."""


class Options(Arguments):
    date: str | None = option("-d", "--date", metavar="STRING", help="print this time, not the present")
    file: str | None = option("-f", "--file", metavar="FILE", help="like -d, for each line of FILE")
    iso: list[str] = option(
        "-I", "--iso-8601", metavar="PRECISION", implied="date", choices=tuple(_ISO), help="print as ISO 8601"
    )
    rfc_3339: list[str] = option("--rfc-3339", metavar="PRECISION", choices=tuple(_RFC_3339), help="print as RFC 3339")
    email: list[str] = either(
        flag("-R", "--rfc-822", "--rfc-2822", "--rfc-email", value="%a, %d %b %Y %T %z", help="print as in an email")
    )
    resolution: bool = flag("--resolution", help="print the clock's smallest step")
    reference: str | None = option("-r", "--reference", metavar="FILE", help="print when FILE was last changed")
    new_time: str | None = option("-s", "--set", metavar="STRING", help="set the clock, which is not permitted")
    utc: bool = flag("-u", "--utc", "--universal", help="use UTC, whatever TZ says")
    debug: None = refused("--debug")
    words: list[str] = operands("+FORMAT", most=1)


@command("date", notes=_NOTES)
async def date(ctx: Context, options: Options) -> None:
    tz = None if options.utc else ctx.env.get("TZ")
    formats = [*map(_ISO.__getitem__, options.iso), *map(_RFC_3339.__getitem__, options.rfc_3339), *options.email]
    stamp = options.words.pop() if options.words and not options.words[0].startswith("+") else None
    formats += [word[1:] for word in options.words]
    sources = [
        source for source in (options.date, options.file, options.reference, options.new_time) if source is not None
    ]
    if len(formats) > 1:
        raise CommandError("multiple output formats specified")
    if len(sources) + options.resolution > 1:
        raise UsageError("the options to specify dates for printing are mutually exclusive")
    if stamp is not None and sources:
        raise UsageError(f"the argument ‘{stamp}’ lacks a leading '+'")
    layout = formats[0] if formats else "%s.%N" if options.resolution else "%a %b %e %T %Z %Y"

    async def show(text: str) -> None:
        try:
            moment = parse_date(text, tz)
        except ValueError as error:
            return await ctx.error(str(error))
        await ctx.stdout.print(strftime(layout, moment, tz) + "\n")

    if options.file is not None:
        async for lines in (await ctx.open(options.file)).line_lists():
            for line in lines:
                await show(decode(line))
    elif options.date is not None or options.new_time is not None:
        await show(sources[0])
    else:
        moment = 1 if options.resolution else time_ns() if stamp is None else _stamp(stamp, tz)
        if options.reference is not None:
            moment = (await ctx.fs.stat(options.reference)).mtime_ns
        await ctx.stdout.print(strftime(layout, moment, tz) + "\n")
    if (stamp is not None or options.new_time is not None) and not ctx.status:
        raise CommandError("cannot set date: Operation not permitted")


def _stamp(text: str, tz: str | None) -> int:
    try:
        if match := re.fullmatch(r"(\d{8})(\d\d|\d{4})?(?:\.(\d\d))?", text, re.ASCII):
            return parse_stamp(match[2], match[1], match[3], tz)
    except ValueError:
        pass
    raise CommandError(f"invalid date ‘{text}’")
