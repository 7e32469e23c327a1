"""cmp: compare two files byte by byte."""

from pybash.commands import Arguments, Context, Input, UsageError, command, flag, operands, option
from pybash.commands.text.dumps import byte_count
from pybash.commands.text.widths import caret_name

_skip = byte_count("invalid --ignore-initial value '{}'")
_BLOCK = 1 << 16


def _skips(text: str) -> tuple[int, int]:
    first, colon, second = text.partition(":")
    return _skip(first), _skip(second if colon else first)


class Options(Arguments):
    version_spellings = ("-v",)
    print_bytes: bool = flag("-b", "--print-bytes", help="show the bytes that differ")
    skips: tuple[int, int] = option(
        "-i", "--ignore-initial", metavar="N[:M]", parse=_skips, default=(0, 0), help="skip N bytes (M of FILE2)"
    )
    verbose: bool = flag("-l", "--verbose", help="list every difference")
    limit: int = option(
        "-n",
        "--bytes",
        metavar="N",
        parse=byte_count("invalid --bytes value '{}'"),
        default=1 << 63,
        help="compare at most N bytes",
    )
    quiet: bool = flag("-s", "--quiet", "--silent", help="print nothing")
    files: list[str] = operands("FILE", most=4)


async def _compare(ctx: Context, options: Options, one: Input, two: Input, width: int) -> int:
    offset = lines = status = 0
    at_line_start = True
    while size := min(options.limit - offset, _BLOCK):
        left, right = await one.read(size), await two.read(size)
        common = min(len(left), len(right))
        if options.quiet and left != right:
            return 1
        if left[:common] != right[:common]:
            status, output = 1, []
            for index in (index for index in range(common) if left[index] != right[index]):
                a, b, place = left[index], right[index], offset + index + 1
                if not options.verbose:
                    line = lines + left.count(b"\n", 0, index) + 1
                    detail = f" is {a:3o} {caret_name(a)} {b:3o} {caret_name(b)}" * options.print_bytes
                    await ctx.stdout.print(f"{one.name} {two.name} differ: byte {place}, line {line}{detail}\n")
                    return 1
                pair = f"{a:3o} {caret_name(a):4} {b:3o} {caret_name(b)}" if options.print_bytes else f"{a:3o} {b:3o}"
                output.append(f"{place:{width}} {pair}\n")
            await ctx.stdout.print("".join(output))
        offset += common
        lines += left.count(b"\n", 0, common)
        at_line_start = left[common - 1] == 10 if common else at_line_start
        if len(left) != len(right):
            line_note = "" if options.verbose else f", line {lines}" if at_line_start else f", in line {lines + 1}"
            where = f"after byte {offset}{line_note}" if offset else "which is empty"
            await ctx.warn(f"EOF on {one.name if len(left) == common else two.name} {where}")
            return 1
        if common < size:
            break
    return status


@command("cmp", usage="[OPTION]... FILE1 [FILE2 [SKIP1 [SKIP2]]]", failure=2)
async def cmp(ctx: Context, options: Options) -> int:
    if not options.files:
        raise UsageError("missing operand after 'cmp'")
    if options.quiet and options.verbose:
        raise UsageError("options -l and -s are incompatible")
    try:
        skips = [*map(_skip, options.files[2:]), *options.skips[len(options.files[2:]) :]]
        one, two = [await ctx.open(path) for path in [*options.files, "-"][:2]]
    except ValueError as error:
        raise UsageError(str(error)) from None
    except (FileNotFoundError, PermissionError):
        if options.quiet:
            return 2
        raise
    if one is two:
        return 0
    most = min(options.limit, (1 << 63) - 1)
    for source, skip in zip((one, two), skips, strict=True):
        if source.stat().is_file:
            most = min(most, max(source.stat().size - skip, 0))
        while skip and (block := await source.read_block(min(skip, _BLOCK))):
            skip -= len(block)
    return await _compare(ctx, options, one, two, len(str(most)))
