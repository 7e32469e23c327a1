"""tac: print lines in reverse order."""

from pybash.commands import Arguments, Context, command, flag, operands, option


class Options(Arguments):
    before: bool = flag("-b", "--before", help="attach the separator before each record instead of after")
    separator: bytes = option("-s", "--separator", metavar="STRING", default=b"\n", help="end records with STRING")
    files: list[str] = operands("FILE")


@command("tac")
async def tac(ctx: Context, options: Options) -> None:
    separator = options.separator or b"\0"
    async for source in ctx.inputs(options.files, "failed to open {quoted} for reading: {reason}"):
        records = (await source.read()).split(separator)[::-1]
        if options.before:
            await ctx.stdout.write(separator.join([b"", *records[:-1]]) + records[-1])
        else:
            await ctx.stdout.write(records[0] + separator.join([*records[1:], b""]))
