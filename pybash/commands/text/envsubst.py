"""envsubst: replace $NAME and ${NAME} in standard input with the environment's values."""

import re

from pybash.commands import Arguments, CommandError, Context, command, flag, operands
from pybash.text import decode

_REFERENCE = re.compile(r"\$(\{)?([A-Za-z_][A-Za-z0-9_]*)(?(1)\})")


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    variables: bool = flag("-v", "--variables", help="only list the variables in SHELL-FORMAT")
    formats: list[str] = operands("SHELL-FORMAT", most=1)


@command("envsubst", notes="With SHELL-FORMAT, only the variables that it mentions are replaced.")
async def envsubst(ctx: Context, options: Options) -> None:
    names = [name for text in options.formats for _, name in _REFERENCE.findall(text)]
    if options.variables:
        if not options.formats:
            raise CommandError("missing arguments")
        return await ctx.stdout.print("".join(name + "\n" for name in names))

    def value(match: re.Match[str]) -> str:
        return match[0] if options.formats and match[2] not in names else ctx.env.get(match[2], "")

    async for block in ctx.stdin.line_blocks():
        text = decode(block)
        ctx.budget.reserve(sum(len(value(match)) for match in _REFERENCE.finditer(text)))
        await ctx.stdout.print(_REFERENCE.sub(value, text))
