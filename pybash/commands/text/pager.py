"""less and more: print files. There is no terminal to page on."""

from pybash.commands import Arguments, Context, command, either, flag, operands, option

_HELP = "has no effect without a terminal"


class Options(Arguments):
    display: bool = either(
        flag(*(f"-{letter}" for letter in "cdeEfFgGiIJKlLmMnNpqQrRsSuUwWX"), help=_HELP),
        flag("--LINE-NUMBERS", "--RAW-CONTROL-CHARS", "--chop-long-lines", "--ignore-case", help=_HELP),
        flag("--no-init", "--quit-if-one-screen", "--quit-at-eof", "--squeeze-blank-lines", help=_HELP),
        option("-NUM", "-P", "-x", "-z", "--lines", "--tabs", parse=bool, help=_HELP),
    )
    files: list[str] = operands("FILE")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        return [word for word in words if not word.startswith("+")]  # commands for the screen, such as +G


@command("less", "more", summary="print files. There is no terminal to page on.")
async def pager(ctx: Context, options: Options) -> int:
    more, printed = ctx.name == "more", False
    async for source in ctx.inputs(options.files, "cannot open {path}: {reason}" if more else "{path}: {reason}"):
        if more and len(options.files) > 1:
            await ctx.stdout.print(f"::::::::::::::\n{source.name}\n::::::::::::::\n")
        async for block in source.blocks():
            await ctx.stdout.write(block)
        printed = True
    return int(not (more or printed))
