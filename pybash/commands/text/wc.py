"""wc: count lines, words and bytes."""

import re
from contextlib import suppress
from encodings.utf_8 import IncrementalDecoder

from pybash.commands import Arguments, Context, Input, command, flag, operands, option
from pybash.commands.text.options import listed_files
from pybash.commands.text.widths import is_narrow, width
from pybash.syntax.quoting import quote_name

# Control characters neither start a word nor end one.
_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_SHAPE = bytes(32 if byte in b" \t\n\v\f\r" else 120 for byte in range(256))
_WIDE = (  # the other controls and spaces, by their first byte in UTF-8
    (b"\xc2[\x80-\x9f]", b""),
    (b"\xe2\x80[\xa8\xa9]", b""),
    (b"\xc2\xa0", b" "),
    (b"\xe1\x9a\x80", b" "),
    (b"\xe2(?:\x80[\x80-\x8a\xaf]|\x81[\x9f\xa0])", b" "),
    (b"\xe3\x80\x80", b" "),
)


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
    decoder = IncrementalDecoder("ignore") if options.words or options.chars or options.longest else None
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
                block = text.encode()
                for pattern, replacement in _WIDE:
                    block = re.sub(pattern, replacement, block) if pattern[0] in block else block
            shape = previous + block.translate(_SHAPE, _CONTROLS)
            words += shape.count(b" x")
            previous = shape[-1:]
        if options.longest:
            first, *others = text.replace("\r", "\n").replace("\f", "\n").split("\n")
            widths = map(len, others) if is_narrow("".join(others)) else (_advance(0, line) for line in others)
            columns = [_advance(column, first), *widths]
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
