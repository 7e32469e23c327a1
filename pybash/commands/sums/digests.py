"""md5sum, b2sum and the sha*sum family: print or check digests."""

from pybash.commands import Context, UsageError, command, option
from pybash.commands.sums.lists import Algorithm, ModeOptions, blake2_bits, check_lists, write_list


class Blake2Options(ModeOptions):
    bits: int = option("-l", "--length", metavar="BITS", parse=blake2_bits, default=512, help="the digest's length")


async def _run(ctx: Context, options: ModeOptions, algorithm: Algorithm) -> None:
    if not options.check:
        await write_list(ctx, options, algorithm, options.mark)
    elif options.mark:
        raise UsageError("the --binary and --text options are meaningless when verifying checksums")
    else:
        await check_lists(ctx, options, [algorithm.name])


@command("md5sum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum")
async def digest(ctx: Context, options: ModeOptions) -> None:
    await _run(ctx, options, Algorithm(ctx.name.removesuffix("sum")))


@command("b2sum")
async def b2sum(ctx: Context, options: Blake2Options) -> None:
    await _run(ctx, options, Algorithm("blake2b", options.bits))
