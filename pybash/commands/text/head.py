"""head: print the first part of files."""

import re

from pybash.commands import Context, UsageError, command, either, option
from pybash.commands.text import ends
from pybash.commands.text.ends import Amount

_OLD_COUNT = re.compile(r"-([0-9]+)(.*)", re.DOTALL)


class Options(ends.EndOptions):
    amount: Amount = either(
        option("-c", "--bytes", metavar="[-]NUM", parse=ends.byte_amount, help="print NUM bytes, or all but the last"),
        option("-n", "--lines", metavar="[-]NUM", parse=ends.line_amount, help="print NUM lines, or all but the last"),
        default=Amount(10),
    )

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        if not words or not (match := _OLD_COUNT.fullmatch(words[0])):
            return words
        count, flags = ["-n", match[1]], []
        for letter in match[2]:
            if letter in "cbkml":
                count = ["-n" if letter == "l" else "-c", match[1] + letter.strip("cl")]
            elif letter in "qvz":
                flags.append("-" + letter)
            else:
                raise UsageError(f"invalid trailing option -- {letter}")
        return [*count, *flags, *words[1:]]


@command("head")
async def head(ctx: Context, options: Options) -> None:
    headers = ends.Headers(ctx, options)
    async for source in ctx.inputs(options.files, ends.CANNOT_OPEN, ends.CANNOT_READ):
        await headers.show(source.name, object())
        if options.amount.sign != "-":
            async for block in ends.first_part(source, options.amount, options.end):
                await ctx.stdout.write(block)
            continue
        last = ends.LastPart(ctx, options.amount, options.end)
        async for block in source.blocks():
            await ctx.stdout.write(b"".join(last.feed(block)))
        before, rest = last.finish()
        source.unread(rest)
        await ctx.stdout.write(before)
