"""cksum: print a checksum and the size of files, or print or check digests."""

import zlib

from pybash.commands import CommandError, Context, Input, command, flag, option
from pybash.commands.sums.lists import TAGS, Algorithm, ListOptions, blake2_bits, check_lists, write_list

_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Options(ListOptions):
    algorithm: str | None = option(
        "-a",
        "--algorithm",
        metavar="TYPE",
        choices=("bsd", "sysv", "crc", *TAGS),
        help="crc (the default), bsd, sysv, " + ", ".join(TAGS),
    )
    bits: int | None = option("-l", "--length", metavar="BITS", parse=blake2_bits, help="the length for blake2b")
    untagged: bool = flag("--untagged", help="write DIGEST  FILE")
    debug: bool = flag("--debug", help="has no effect")


async def _crc(source: Input) -> str:
    """POSIX's CRC is zlib's with the bits in the other order, over the data and then its length."""
    crc, size = 0xFFFFFFFF, 0
    while block := await source.read_block():
        crc, size = zlib.crc32(block.translate(_MIRRORED), crc), size + len(block)
    crc = zlib.crc32(size.to_bytes((size.bit_length() + 7) // 8, "little").translate(_MIRRORED), crc)
    return f"{int.from_bytes(crc.to_bytes(4, 'little').translate(_MIRRORED), 'big')} {size}"


async def _bsd(source: Input) -> str:
    total = size = 0
    while block := await source.read_block(1 << 15):
        size += len(block)
        for byte in block:
            total = ((total >> 1 | (total & 1) << 15) + byte) & 0xFFFF
    return f"{total:05} {-(-size // 1024):5}"


async def _sysv(source: Input) -> str:
    total = size = 0
    while block := await source.read_block():
        total, size = (total + sum(block)) & 0xFFFFFFFF, size + len(block)
    return f"{total and (total - 1) % 0xFFFF + 1} {-(-size // 512)}"


@command("cksum")
async def cksum(ctx: Context, options: Options) -> None:
    name = options.algorithm or "crc"
    if options.bits and name != "blake2b":
        raise CommandError("--length is only supported with --algorithm=blake2b")
    if options.check:
        if options.algorithm and name not in TAGS:
            raise CommandError("--check is not supported with --algorithm={bsd,sysv,crc}")
        await check_lists(ctx, options, [name] if options.algorithm else list(TAGS), needs_tag=not options.algorithm)
    elif name in TAGS:
        options.tag = not options.untagged
        await write_list(ctx, options, Algorithm(name, options.bits or 512))
    else:
        async for source in ctx.inputs(options.files):
            line = await {"crc": _crc, "bsd": _bsd, "sysv": _sysv}[name](source)
            await ctx.stdout.print(line + f" {source.name}" * bool(options.files) + ("\0" if options.zero else "\n"))
