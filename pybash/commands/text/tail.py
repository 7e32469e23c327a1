"""tail: print the last part of files, and follow them as they grow."""

import os
import re

from pybash.commands import CommandError, Context, Input, command, either, flag, option
from pybash.commands.text import ends
from pybash.commands.text.ends import Amount
from pybash.commands.text.options import integer
from pybash.kernel.files import RegularFile
from pybash.kernel.pipes import BrokenPipe, PipeEnd
from pybash.syntax.quoting import quote_name

_OLD_COUNT = re.compile(r"([-+])([0-9]*)([bcl]?)(f?)")
_POLL = 0.02  # GNU's tail is told of changes at once, whatever its interval


def _seconds(text: str) -> float:
    if not re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e-?[0-9]+)?", text):
        raise ValueError(f"invalid number of seconds: ‘{text}’")
    return float(text)


class Options(ends.EndOptions):
    amount: Amount = either(
        option("-c", "--bytes", metavar="[+]NUM", parse=ends.byte_amount, help="print NUM bytes, or from byte NUM on"),
        option("-n", "--lines", metavar="[+]NUM", parse=ends.line_amount, help="print NUM lines, or from line NUM on"),
        default=Amount(10),
    )
    follow: str | None = either(
        flag("-f", value="descriptor", help="go on printing what is appended"),
        option("--follow", metavar="HOW", choices=("descriptor", "name"), implied="d", help="by descriptor or name"),
        flag("-F", value="name", help="the same as --follow=name --retry"),
    )
    retry: bool = flag("--retry", help="keep trying to open a file that is missing")
    pid: int = option("--pid", metavar="PID", parse=integer("PID"), help="stop following when process PID ends")
    interval: float = option("-s", "--sleep-interval", metavar="N", parse=_seconds, default=1, help="longest wait")
    unchanged: int = option("--max-unchanged-stats", metavar="N", help="has no effect: names are always checked")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        match = _OLD_COUNT.fullmatch(words[0]) if words and words[0] not in ("-", "-c", "-f") else None
        rest = words[2:] if words[1:2] == ["--"] else words[1:]
        if not match or len(rest) > 1 or (rest and rest[0] != "-" and rest[0].startswith("-") and words[1] != "--"):
            if match and match[1] == "-" and match[2]:
                raise ValueError(f"option used in invalid context -- {match[2][0]}")
            return words
        sign, number, unit, follow = match.groups()
        count = sign + (number or "10") + "b" * (unit == "b")
        return ["-c" if unit in ("b", "c") else "-n", count, *["-f"] * len(follow), "--", *rest]


class Followed:
    """A name that is being followed, with its open file if there is one."""

    def __init__(self, name: str, source: Input | None) -> None:
        self.name = name
        self.source = source


async def _print_end(ctx: Context, source: Input, amount: Amount, end: bytes) -> None:
    if amount.sign == "+":
        async for _ in ends.first_part(source, amount._replace(number=max(amount.number - 1, 0)), end):
            pass
        async for block in source.blocks():
            await ctx.stdout.write(block)
        return
    if isinstance(source.file, RegularFile):
        await _seek_near_end(source, amount, end)
    last = ends.LastPart(ctx, amount, end)
    while block := await source.read_block():
        last.feed(block)
    await ctx.stdout.write(last.finish()[1])


async def _seek_near_end(source: Input, amount: Amount, end: bytes) -> None:
    """Go back from the end of a file until at least `amount` lies ahead."""
    start, position, count = source.file.seek(0, os.SEEK_CUR), source.stat().size, 0
    while position - start > 8192 and count <= amount.number:
        position = source.file.seek(position - 8192)
        count += 8192 if amount.in_bytes else (await source.read_block(8192)).count(end)
    source.file.seek(position if count > amount.number else start)


async def _reopen(ctx: Context, followed: Followed) -> None:
    """Make the open file the one that the name stands for now."""
    stat, old, quoted = await ctx.fs.probe(followed.name), followed.source, quote_name(followed.name, True)
    if (stat and stat.ino) == (old and old.stat().ino) or (stat and not stat.is_file):
        return
    if old:
        ctx.release(old.file)
    try:
        followed.source = await ctx.open(followed.name)
        await ctx.warn(f"{quoted} has {'been replaced' if old else 'appeared'};  following new file")
    except OSError as error:
        followed.source = None
        if old:
            await ctx.warn(f"{quoted} has become inaccessible: {error.strerror}")


async def _follow(ctx: Context, options: Options, files: list[Followed], headers: ends.Headers) -> None:
    while True:
        last_round = options.pid and options.pid not in ctx.process.kernel.processes
        for followed in files:
            if followed.name != "-" and (options.follow == "name" or not followed.source):
                await _reopen(ctx, followed)
        for followed in sorted(files, key=lambda each: each.source.stat().mtime_ns if each.source else 0):
            if source := followed.source:
                if source.stat().is_file and source.stat().size < source.file.seek(0, os.SEEK_CUR):
                    await ctx.warn(f"{quote_name(followed.name)}: file truncated")
                    source.file.seek(0)
                async for block in source.blocks():
                    await headers.show(followed.name, followed)
                    await ctx.stdout.write(block)
        files = [followed for followed in files if followed.source or options.retry]
        if not files:
            raise CommandError("no files remaining")
        if last_round:
            return
        if isinstance(ctx.stdout.file, PipeEnd) and not ctx.stdout.file.pipe.readers:
            raise BrokenPipe
        await ctx.sleep(min(options.interval, _POLL))


@command("tail")
async def tail(ctx: Context, options: Options) -> None:
    headers, files = ends.Headers(ctx, options), []
    for name in options.files or ["-"]:
        followed = Followed(name, None)
        async for source in ctx.inputs([name], ends.CANNOT_OPEN, ends.CANNOT_READ):
            await headers.show(name, followed)
            await _print_end(ctx, source, options.amount, options.end)
            if options.follow:
                ctx.adopt(source.file.retain())
                followed.source = source
        if options.follow and (name != "-" or isinstance(ctx.stdin.file, RegularFile)):
            files.append(followed)
    if files:
        options.retry = options.retry or any("-F" in option.spellings for option, _ in options.used)
        await _follow(ctx, options, files, headers)
