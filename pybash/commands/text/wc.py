"""wc: count lines, words and bytes."""

import re
from codecs import getincrementaldecoder
from contextlib import suppress

from pybash.commands import Arguments, Context, Input, command, flag, operands, option
from pybash.commands.text.options import listed_files
from pybash.commands.text.widths import width
from pybash.syntax.quoting import quote_name

# Control characters neither start a word nor end one.
_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_SHAPE = bytes(32 if byte in b" \t\n\v\f\r" else 120 for byte in range(256))
_WIDE_SPACES = "[\xa0\u1680\u2000-\u200a\u202f\u205f\u2060\u3000]"
_WIDE_CONTROLS = "[\x80-\x9f\u2028\u2029]"


class Options(Arguments):
    lines: bool = flag("-l", "--lines", help="count newlines")
    words: bool = flag("-w", "--words", help="count words")
    chars: bool = flag("-m", "--chars", help="count characters")
    size: bool = flag("-c", "--bytes", help="count bytes")
    longest: bool = flag("-L", "--max-line-length", help="measure the widest line")
    listing: str | None = option("--files0-from", metavar="FILE", help="take NUL-terminated names from FILE")
    files: list[str] = operands("FILE")


def _advance(column: int, line: str) -> int:
    *cells, last = line.split("\t")
    for cell in cells:
        column = (column + width(cell)) // 8 * 8 + 8
    return column + width(last)


async def _count(source: Input, options: Options) -> list[int]:
    lines = words = chars = size = longest = column = 0
    decoder = getincrementaldecoder("utf-8")("ignore") if options.words or options.chars or options.longest else None
    previous = b" "
    while block := await source.read_block():
        size += len(block)
        if options.lines:
            lines += block.count(b"\n")
        if not decoder:
            continue
        text = decoder.decode(block)
        chars += len(text)
        if options.words:
            if not block.isascii():
                block = re.sub(_WIDE_SPACES, " ", re.sub(_WIDE_CONTROLS, "", text)).encode()
            shape = previous + block.translate(_SHAPE, _CONTROLS)
            words += shape.count(b" x")
            previous = shape[-1:]
        if options.longest:
            first, *others = text.replace("\r", "\n").replace("\f", "\n").split("\n")
            columns = [_advance(column, first), *(_advance(0, line) for line in others)]
            longest, column = max(longest, *columns), columns[-1]
    return [lines, words, chars, size, longest]


async def _column_width(ctx: Context, paths: list[str]) -> int:
    stats = [ctx.stdin.stat() if path == "-" else await ctx.fs.probe(path) for path in paths or ["-"]]
    total = 0
    for path, stat in zip(paths or ["-"], stats, strict=True):
        with suppress(OSError):  # it is reported when the file is read
            total += (await ctx.fs.measured(stat, path)).size if stat and stat.is_file else 0
    digits = len(str(total))
    return digits if all(stat.is_file for stat in stats if stat) else max(digits, 7)


@command("wc")
async def wc(ctx: Context, options: Options) -> None:
    if not (options.lines or options.words or options.chars or options.size or options.longest):
        options.lines = options.words = options.size = True
    wanted = options.lines, options.words, options.chars, options.size, options.longest
    paths = await listed_files(ctx, options.listing, options.files)
    streamed = options.listing == "-" and not ctx.stdin.stat().is_file
    pad = 1 if streamed or (sum(wanted) == 1 and len(paths) < 2) else await _column_width(ctx, paths)
    rows = []

    async def report(counts: list[int], name: str) -> None:
        cells = [str(count).rjust(pad) for count, shown in zip(counts, wanted, strict=True) if shown]
        await ctx.stdout.print(" ".join(cells + [quote_name(name) if "\n" in name else name] * bool(paths)) + "\n")

    for path in paths or ["-"] * (options.listing is None):
        try:
            source = await ctx.open(path)
            rows.append(await _count(source, options))
            ctx.release(source.file)
            await report(rows[-1], path)
        except OSError as error:
            if error.filename is None:
                raise
            await ctx.error(f"{quote_name(path)}: {error.strerror}")
            if isinstance(error, IsADirectoryError):
                await report([0] * 5, path)
    if len(paths) > 1:
        *sums, longest = zip([0] * 5, *rows, strict=True)
        await report([*map(sum, sums), max(longest)], "total")
