"""yes: print a line again and again."""

from pybash.commands import Arguments, Context, command, operands
from pybash.text import encode


class Options(Arguments):
    words: list[str] = operands("STRING")


@command("yes")
async def yes(ctx: Context, options: Options) -> None:
    line = encode(" ".join(options.words or ["y"]) + "\n")
    block = line * ((1 << 16) // len(line) + 1)
    while True:
        await ctx.stdout.write(block)
