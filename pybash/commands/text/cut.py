"""cut: print chosen parts of each line."""

from contextlib import suppress
from itertools import starmap
from operator import itemgetter

from pybash.commands import Context, UsageError, command, either, flag, operands, option
from pybash.commands.text.options import UNBOUNDED, LineOptions, Ranges, parse_ranges


class Options(LineOptions):
    positions: list[str] = either(
        option("-b", "--bytes", metavar="LIST", help="keep these bytes"),
        option("-c", "--characters", metavar="LIST", help="the same as -b"),
    )
    fields: list[str] = option("-f", "--fields", metavar="LIST", help="keep these fields")
    delimiter: bytes | None = option("-d", "--delimiter", metavar="CHAR", help="split fields at CHAR instead of tab")
    ignored: bool = flag("-n", help="has no effect")
    complement: bool = flag("--complement", help="keep all but what is listed")
    only_delimited: bool = flag("-s", "--only-delimited", help="drop lines that have no delimiter")
    joiner: bytes | None = option("--output-delimiter", metavar="STRING", help="put STRING between the parts")
    files: list[str] = operands("FILE")


def _ranges(options: Options) -> Ranges:
    lists = options.positions + options.fields
    if len(lists) != 1:
        many = "only one list may be specified"
        raise UsageError(many if lists else "you must specify a list of bytes, characters, or fields")
    if options.delimiter and len(options.delimiter) > 1:
        raise UsageError("the delimiter must be a single character")
    if options.positions and options.delimiter is not None:
        raise UsageError("an input delimiter may be specified only when operating on fields")
    if options.positions and options.only_delimited:
        raise UsageError("suppressing non-delimited lines makes sense\n\tonly when operating on fields")
    ranges = parse_ranges(lists[0], bool(options.fields))
    if options.complement:
        bounds = [0, *(bound for pair in ranges for bound in pair), UNBOUNDED]
        return [(start, stop) for start, stop in zip(bounds[::2], bounds[1::2], strict=True) if start < stop]
    return ranges


def _cut_bytes(lines: list[bytes], ranges: Ranges, joiner: bytes) -> list[bytes]:
    if len(ranges) == 1:
        return list(map(itemgetter(slice(*ranges[0])), lines))
    if ranges and not joiner:
        return list(map(b"".join, map(itemgetter(*starmap(slice, ranges)), lines)))
    return [joiner.join([line[start:stop] for start, stop in ranges if start < len(line)]) for line in lines]


def _cut_fields(lines: list[bytes], ranges: Ranges, delimiter: bytes, joiner: bytes, strict: bool) -> list[bytes]:
    start, last = ranges[-1] if ranges else (0, 1)
    if strict:
        lines = [line for line in lines if delimiter in line]
    if len(ranges) == 1:
        if last - start == 1 or (last == UNBOUNDED and joiner == delimiter):
            splits = start if last == UNBOUNDED else last
            return [
                row[start] if len(row := line.split(delimiter, splits)) > start else b"" if len(row) > 1 else line
                for line in lines
            ]
        return [joiner.join(row[start:last]) if len(row := line.split(delimiter, last)) > 1 else line for line in lines]
    if ranges and last < 256:
        pick = itemgetter(*(index for pair in ranges for index in range(*pair)))
        with suppress(IndexError):  # usually every line has the fields
            return [joiner.join(pick(line.split(delimiter, last))) for line in lines]
    return [
        joiner.join([field for start, stop in ranges for field in row[start:stop]]) if len(row) > 1 else row[0]
        for row in (line.split(delimiter, last) for line in lines)
    ]


def _cut_table(block: bytes, ranges: Ranges, delimiter: bytes, joiner: bytes, end: bytes) -> bytes:
    """If all lines have the same few fields, one split and some slices do the whole block. Otherwise empty."""
    width = block.count(delimiter, 0, block.find(end)) + 1
    if len(block) < 2048 or not 1 < width <= 8 or len(joiner) > 16 or not block.endswith(end):
        return b""
    outline = block.translate(None, bytes(range(256)).translate(None, delimiter + end))
    rows, columns = len(outline) // width, [column for pair in ranges for column in range(width)[slice(*pair)]]
    if not columns or outline != (delimiter * (width - 1) + end) * rows:
        return b""
    fields = block[:-1].replace(end, delimiter).split(delimiter)
    pieces = [*[b"", joiner] * (len(columns) - 1), b"", end] * rows
    for place, column in enumerate(columns):
        pieces[2 * place :: 2 * len(columns)] = fields[column::width]
    return b"".join(pieces)


@command("cut", notes="A LIST has numbers and ranges (N, N-, N-M, -M) with commas between them. They count from 1.")
async def cut(ctx: Context, options: Options) -> None:
    ranges, end = _ranges(options), options.end
    delimiter = b"\t" if options.delimiter is None else options.delimiter or b"\0"
    joiner = delimiter * len(options.fields) if options.joiner is None else options.joiner or b"\0"
    async for source in ctx.inputs(options.files):
        if options.fields and delimiter == end:  # the whole file is one record
            if fields := await source.read_lines(end):
                await ctx.stdout.write(joiner.join([field for pair in ranges for field in fields[slice(*pair)]]) + end)
            continue
        async for block in source.line_blocks(end):
            if options.fields and (output := _cut_table(block, ranges, delimiter, joiner, end)):
                await ctx.stdout.write(output)
                continue
            lines = block.removesuffix(end).split(end)
            if len(joiner) > 16:
                ctx.budget.reserve(len(joiner) * sum(map(len, lines)))
            if options.fields:
                await ctx.stdout.write_lines(_cut_fields(lines, ranges, delimiter, joiner, options.only_delimited), end)
            else:
                await ctx.stdout.write_lines(_cut_bytes(lines, ranges, joiner), end)
