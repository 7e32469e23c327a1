"""shasum: print or check SHA digests."""

from pybash.commands import Context, command, either, flag, option, refused
from pybash.commands.sums.lists import Algorithm, ModeOptions, check_lists, write_list

_SIZES = ("1", "224", "256", "384", "512")


def _size(text: str) -> str:
    if text not in _SIZES:
        raise ValueError(f"algorithm {text} is not supported" if text.startswith("5122") else "Unrecognized algorithm")
    return text


class Options(ModeOptions):
    help_spellings = ("-h",)
    version_spellings = ("-v",)
    size: str | None = option("-a", "--algorithm", metavar="N", parse=_size, help="1 (the default), 224, 256, 384, 512")
    report: str = either(
        flag("-q", "--quiet", value="quiet", help="with -c, print only failures"),
        flag("-s", "--status", value="status", help="with -c, print nothing"),
        flag("-w", "--warn", value="warn", help="with -c, report each malformed line"),
        default="",
    )
    modes: None = refused("-U", "--UNIVERSAL", "-0", "--01")


@command("shasum")
async def shasum(ctx: Context, options: Options) -> None:
    names = [f"sha{size}" for size in ([options.size] if options.size else _SIZES)]
    if options.check:
        await check_lists(ctx, options, names)
    else:
        await write_list(ctx, options, Algorithm(names[0]), options.mark)
