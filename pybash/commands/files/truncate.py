"""truncate: shrink or extend files."""

import re
from collections.abc import Callable

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands, option
from pybash.commands.shared.failures import Failing, for_each
from pybash.commands.shared.metadata import BLOCK_SIZE
from pybash.commands.shared.sizes import parse_size

_NOTES = "Before SIZE, + extends, - shrinks, < is at most, > is at least, and / and % round down and up to a multiple."
_CHANGES: dict[str, Callable[[int, int], int]] = {
    "": lambda old, size: size,
    "+": lambda old, size: old + size,
    "-": lambda old, size: max(0, old - size),
    "<": min,
    ">": max,
    "/": lambda old, size: old - old % size,
    "%": lambda old, size: old + -old % size,
}


class Options(Arguments):
    no_create: bool = flag("-c", "--no-create", help="make no files")
    blocks: bool = flag("-o", "--io-blocks", help=f"count SIZE in blocks of {BLOCK_SIZE} bytes")
    reference: str | None = option("-r", "--reference", metavar="FILE", help="start from the size of FILE")
    size: str | None = option("-s", "--size", metavar="SIZE", help="set or adjust the size")
    files: list[str] = operands("FILE")


@command("truncate", notes=_NOTES)
async def truncate(ctx: Context, options: Options) -> None:
    if options.size is None and options.reference is None:
        raise UsageError("you must specify either ‘--size’ or ‘--reference’")
    text = "+0" if options.size is None else options.size.lstrip()
    change = text[0] if re.match("[-+<>/%]", text) else ""
    try:
        size = parse_size(text[len(change) :]) * (BLOCK_SIZE if options.blocks else 1)
    except ValueError:
        raise CommandError(f"Invalid number: ‘{text}’") from None
    if size >> 63:
        raise CommandError(f"Invalid number: ‘{text}’: Value too large for defined data type")
    if change in ("/", "%") and not size:
        raise CommandError("division by zero")
    if options.reference is not None and not change:
        raise UsageError("you must specify a relative ‘--size’ with ‘--reference’")
    if not options.files:
        raise UsageError("missing file operand")
    with Failing("cannot stat {}", options.reference or ""):
        reference = (
            None
            if options.reference is None
            else await ctx.fs.measured(await ctx.fs.stat(options.reference), options.reference)
        )

    async def resize(path: str) -> None:
        stat = await ctx.fs.probe(path)
        if stat is None and options.no_create:
            return
        with Failing("cannot open {} for writing", path):
            if not (stat and stat.is_fifo):
                await ctx.fs.write_bytes(path, b"", "u")
        old = reference or stat
        with Failing("failed to truncate {}", path):
            await ctx.fs.truncate(path, _CHANGES[change](old.size if old else 0, size))

    await for_each(ctx, options.files, resize)
