"""tee: copy standard input to files and to standard output."""

from pybash.commands import Arguments, Context, command, either, flag, operands, option
from pybash.kernel import signals
from pybash.kernel.pipes import BrokenPipe
from pybash.syntax.quoting import quote_name

_MODES = ("warn", "warn-nopipe", "exit", "exit-nopipe")


class Options(Arguments):
    append: bool = flag("-a", "--append", help="add to the files instead of replacing them")
    ignore_interrupts: bool = flag("-i", "--ignore-interrupts", help="ignore SIGINT")
    on_error: str = either(
        flag("-p", value="warn-nopipe", help="go on when a pipe's reader has gone"),
        option("--output-error", metavar="MODE", choices=_MODES, implied="warn-nopipe", help=", ".join(_MODES)),
        default="",
    )
    files: list[str] = operands("FILE")


async def _copy(ctx: Context, options: Options) -> None:
    outputs = {ctx.stdout: "standard output"}
    for path in options.files:
        try:
            outputs[await ctx.create(path, "a" if options.append else "w")] = path
        except OSError as error:
            await ctx.error(f"{quote_name(path)}: {error.strerror}")
            if options.on_error.startswith("exit"):
                return
    while outputs and (block := await ctx.stdin.read_block()):
        for output in list(outputs):
            try:
                await output.write(block)
            except (OSError, BrokenPipe) as error:
                name, broken = outputs.pop(output), isinstance(error, BrokenPipe)
                if broken and not options.on_error:
                    raise
                if not (broken and options.on_error.endswith("nopipe")):
                    await ctx.error(f"{quote_name(name)}: {getattr(error, 'strerror', 'Broken pipe')}")
                    if options.on_error.startswith("exit"):
                        return


@command("tee")
async def tee(ctx: Context, options: Options) -> None:
    ignored = ctx.process.ignored
    if options.ignore_interrupts:
        ctx.process.ignored = ignored | {signals.INT}
    try:
        await _copy(ctx, options)
    finally:
        ctx.process.ignored = ignored
