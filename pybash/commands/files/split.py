"""split: cut a file into pieces."""

import re
from collections.abc import AsyncIterator, Iterator
from itertools import count, product

from pybash.commands import (
    Arguments,
    CommandError,
    Context,
    Input,
    Output,
    UsageError,
    command,
    either,
    flag,
    operands,
    option,
)
from pybash.commands.shared.failures import Failing, quoted
from pybash.commands.shared.sizes import parse_size
from pybash.kernel.files import RegularFile
from pybash.kernel.pipes import BrokenPipe, open_pipe
from pybash.kernel.process import Process

Parts = AsyncIterator[tuple[int, bytes]]  # data, with the number of the piece that it goes to
_NOTES = "CHUNKS is N for equal pieces, l/N to keep lines whole, or r/N to deal lines out. K/N prints only the Kth."


class Options(Arguments):
    length: int | None = option("-a", "--suffix-length", metavar="N", help="use suffixes of N characters")
    extension: str = option("--additional-suffix", metavar="SUFFIX", default="", help="end each name with SUFFIX")
    size: str | None = option("-b", "--bytes", metavar="SIZE", help="put SIZE bytes in each piece")
    line_size: str | None = option("-C", "--line-bytes", metavar="SIZE", help="put whole lines up to SIZE in each")
    lines: str | None = option("-l", "-NUM", "--lines", metavar="N", help="put N lines in each piece (default 1000)")
    chunks: str | None = option("-n", "--number", metavar="CHUNKS", help="make a number of pieces")
    decimal: str | None = either(
        flag("-d", value="0", help="use decimal suffixes"),
        option("--numeric-suffixes", metavar="FROM", implied="0", help="the same, starting at FROM"),
    )
    hexadecimal: str | None = either(
        flag("-x", value="0", help="use hexadecimal suffixes"),
        option("--hex-suffixes", metavar="FROM", implied="0", help="the same, starting at FROM"),
    )
    elide: bool = flag("-e", "--elide-empty-files", help="make no empty pieces")
    filter: str | None = option(
        "--filter", metavar="COMMAND", help="pipe each piece to COMMAND, with its name in $FILE"
    )
    separator: bytes = option("-t", "--separator", metavar="CHAR", default=b"\n", help="end lines with CHAR")
    unbuffered: bool = flag("-u", "--unbuffered", help="write without delay, as always")
    verbose: bool = flag("--verbose", help="name each piece")
    words: list[str] = operands("WORD", most=2)


def _positive(text: str, what: str) -> int:
    try:
        if size := parse_size(text if what == "bytes" or text.isdigit() else ""):
            return size
    except ValueError:
        pass
    raise CommandError(f"invalid number of {what}: ‘{text}’")


def _suffixes(options: Options, pieces: int) -> Iterator[str]:
    digits = (
        "0123456789abcdef" if options.hexadecimal else "0123456789" if options.decimal else "abcdefghijklmnopqrstuvwxyz"
    )
    start = options.hexadecimal or options.decimal or "0"
    if not re.fullmatch("[0-9a-f]{1,9}" if options.hexadecimal else "[0-9]{1,9}", start):
        raise UsageError(f"‘{start}’: invalid start value for numerical suffix")
    first = int(start, 16 if options.hexadecimal else 10)
    needed = next(size for size in count(1) if len(digits) ** size >= pieces + first)
    if options.length and not needed <= options.length < 256:
        raise CommandError(f"the suffix length needs to be at least {needed}, and under 256")
    if options.length or first or pieces:
        length = options.length or max(2, needed)
        if options.hexadecimal or options.decimal:
            return (f"{n:0{length}{'x' if options.hexadecimal else 'd'}}" for n in range(first, len(digits) ** length))
        return map("".join, product(digits, repeat=length))
    # The names grow so that they stay in order: yz is followed by zaaa.
    return (digits[-1] * n + "".join(tail) for n in count() for tail in product(digits[:-1], *[digits] * (n + 1)))


async def _by_bytes(source: Input, size: int) -> Parts:
    position = 0
    while block := await source.read_block(min(1 << 20, size - position % size)):
        yield position // size, block
        position += len(block)


def _with_ends(block: bytes, end: bytes) -> list[bytes]:
    *lines, rest = block.split(end)
    return [line + end for line in lines] + [rest] * bool(rest)


async def _by_lines(source: Input, size: int, end: bytes) -> Parts:
    done = 0
    while block := await source.read_block(1 << 15):
        while block:
            *lines, rest = block.split(end, min(size - done % size, len(block)))
            full = len(lines) == size - done % size
            yield done // size, block[: len(block) - len(rest)] if full else block
            done, block = done + len(lines), rest * full


async def _by_line_bytes(source: Input, size: int, end: bytes) -> Parts:
    held = b""
    for piece in count():
        if not (held := held + await source.read(size - len(held))):
            return
        cut = len(held) if len(held) < size else held.rfind(end) + 1 or size
        yield piece, held[:cut]
        held = held[cut:]


async def _by_number(source: Input, how: str, pieces: int, end: bytes) -> Parts:
    data = await source.read()
    lines = _with_ends(data, end) if how == "r/" else []
    size, start = max(1, len(data) // pieces), 0
    for piece in range(pieces):
        stop = len(data) if piece == pieces - 1 else size * (piece + 1)
        if how == "l/":
            stop = start if start >= stop else data.find(end, stop - 1) + 1 or len(data)
        yield piece, b"".join(lines[piece::pieces]) if how == "r/" else data[start:stop]
        start = stop


class Pieces:
    """Writes to one file, or filter, after another."""

    output: Output | None = None
    child: Process | None = None

    def __init__(self, ctx: Context, options: Options, source: Input, names: Iterator[str]) -> None:
        self.ctx = ctx
        self.options = options
        self.source = source
        self.names = names

    async def start_next(self) -> Output:
        ctx, options = self.ctx, self.options
        await self.finish()
        if (name := next(self.names, None)) is None:
            raise CommandError("output file suffixes exhausted")
        if options.verbose:
            await ctx.stdout.print(
                f"executing with FILE={name}\n" if options.filter else f"creating file {quoted(name)}\n"
            )
        if options.filter is None:
            if isinstance(self.source.file, RegularFile) and await ctx.fs.probe(name) == self.source.stat():
                raise CommandError(f"{quoted(name)} would overwrite input; aborting")
            with Failing("{}", name):
                self.output = await ctx.create(name)
        else:
            reader, writer = map(ctx.adopt, open_pipe())
            self.child = await ctx.spawn(
                ["/bin/sh", "-c", options.filter], fds={0: reader}, env=ctx.env | {"FILE": name}
            )
            ctx.release(reader)
            self.output = Output(writer, ctx.budget)
        return self.output

    async def finish(self) -> None:
        if self.output:
            self.ctx.release(self.output.file)
        if self.child and (status := await self.child.wait()):
            raise CommandError(f"exit {status} from command: {self.options.filter}", status)


@command("split", usage="[OPTION]... [FILE [PREFIX]]", notes=_NOTES)
async def split(ctx: Context, options: Options) -> None:
    if sum(way is not None for way in (options.size, options.line_size, options.lines, options.chunks)) > 1:
        raise UsageError("cannot split in more than one way")
    end = b"\0" if options.separator == b"\\0" else options.separator
    if len(end) != 1:
        raise CommandError("the separator must be one character")
    path, prefix = [*options.words, *["-", "x"][len(options.words) :]]
    with Failing("cannot open {} for reading", path):
        source = await ctx.open(path)
    total = only = 0
    if options.chunks is not None:
        how = options.chunks[:2] if options.chunks.startswith(("l/", "r/")) else ""
        chosen, slash, number = options.chunks.removeprefix(how).rpartition("/")
        total, only = _positive(number, "chunks"), _positive(chosen, "chunks") if slash else 0
        if only > total:
            raise CommandError(f"invalid chunk number: ‘{chosen}’")
        parts = _by_number(source, how, total, end)
    elif options.size is not None:
        parts = _by_bytes(source, _positive(options.size, "bytes"))
    elif options.line_size is not None:
        parts = _by_line_bytes(source, _positive(options.line_size, "bytes"), end)
    else:
        parts = _by_lines(source, _positive("1000" if options.lines is None else options.lines, "lines"), end)
    pieces = Pieces(ctx, options, source, (prefix + suffix + options.extension for suffix in _suffixes(options, total)))
    current, output = -1, ctx.stdout
    async for piece, data in parts:
        if (only and piece + 1 != only) or (options.elide and not data):
            await ctx.budget.pause()
            continue
        if piece != current and not only:
            current, output = piece, await pieces.start_next()
        try:
            await output.write(data)
        except BrokenPipe:  # a filter need not read all of its piece
            if not pieces.child:
                raise
    await pieces.finish()
