"""link and unlink: the bare system calls."""

from pybash.commands import Arguments, Context, command, operands
from pybash.commands.shared.failures import Failing


class LinkOptions(Arguments):
    files: list[str] = operands("FILE", least=2, most=2)


class UnlinkOptions(Arguments):
    files: list[str] = operands("FILE", least=1, most=1)


@command("link", summary="give a file a second name.", usage="FILE NEW")
async def link(ctx: Context, options: LinkOptions) -> None:
    source, path = options.files
    with Failing("cannot create link {} to {}", path, source):
        await ctx.fs.link(source, path)


@command("unlink", summary="remove one name of a file.")
async def unlink(ctx: Context, options: UnlinkOptions) -> None:
    with Failing("cannot unlink {}", options.files[0]):
        await ctx.fs.unlink(options.files[0])
