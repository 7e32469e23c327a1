"""mkfifo: make named pipes."""

from pybash.commands import Arguments, CommandError, Context, command, operands, option, refused
from pybash.commands.shared.failures import Failing, for_each
from pybash.runtime.modes import apply_mode


class Options(Arguments):
    mode: str | None = option("-m", "--mode", metavar="MODE", help="set the permissions, written as for chmod")
    context: None = refused("-Z", "--context")
    names: list[str] = operands("NAME", least=1)


@command("mkfifo")
async def mkfifo(ctx: Context, options: Options) -> None:
    try:
        mode = 0o666 & ~ctx.fs.umask if options.mode is None else apply_mode(options.mode, 0o666, ctx.fs.umask)
    except ValueError:
        raise CommandError("invalid mode") from None
    if mode > 0o777:
        raise CommandError("mode must specify only file permission bits")

    async def make(path: str) -> None:
        with Failing("cannot create fifo {}", path):
            await ctx.fs.mkfifo(path)
            await ctx.fs.chmod(path, mode)

    await for_each(ctx, options.names, make)
