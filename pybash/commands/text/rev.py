"""rev: reverse the characters of each line."""

from pybash.commands import Arguments, Context, command, operands
from pybash.text import decode, encode


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    files: list[str] = operands("FILE")


@command("rev")
async def rev(ctx: Context, options: Options) -> None:
    async for source in ctx.inputs(options.files, "cannot open {path}: {reason}"):
        async for block in source.line_blocks():
            await ctx.stdout.write(encode("\n".join(decode(block)[::-1].split("\n")[::-1])))
