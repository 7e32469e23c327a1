"""shuf: print lines in random order."""

import re
from collections.abc import Callable
from random import Random

from pybash.commands import CommandError, Context, UsageError, command, flag, operands, option
from pybash.commands.text.options import UNBOUNDED, LineOptions, integer
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import encode

_BATCH = 8192


def _range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,20})-([0-9]{1,20})", text)
    if not match or int(match[1]) > int(match[2]) + 1:
        raise ValueError(f"invalid input range: ‘{text}’")
    return int(match[1]), int(match[2])


class Options(LineOptions):
    echo: bool = flag("-e", "--echo", help="shuffle the operands")
    range: tuple[int, int] = option("-i", "--input-range", metavar="LO-HI", parse=_range, help="shuffle these numbers")
    counts: list[int] = option("-n", "--head-count", metavar="N", parse=integer("line count"), help="print at most N")
    output: str | None = option("-o", "--output", metavar="FILE", help="write to FILE, which may be the input")
    random_source: str | None = option("--random-source", metavar="FILE", help="take random bytes from FILE")
    repeat: bool = flag("-r", "--repeat", help="let lines come more than once")
    operands: list[str] = operands("FILE")


class ByteSource:
    """Draws numbers from a file's bytes as GNU's shuf does, so that the same file gives the same order."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.data = bytearray()
        self.value, self.span = 0, 1  # the randomness that is left over

    def below(self, choices: int) -> int:
        while True:
            while self.span < choices:
                if not self.data:
                    raise CommandError(f"‘{self.name}’: end of file")
                self.value, self.span = self.value << 8 | self.data[0], self.span << 8
                del self.data[0]
            usable = self.span - self.span % choices
            if self.value < usable:
                (self.value, drawn), self.span = divmod(self.value, choices), self.span // choices
                return drawn
            self.value, self.span = self.value - usable, self.span - usable


@command("shuf")
async def shuf(ctx: Context, options: Options) -> None:
    if options.echo and options.range:
        raise UsageError("cannot combine -e and -i options")
    if not options.echo and (extra := options.operands[not options.range :]):
        raise UsageError(f"extra operand ‘{extra[0]}’")
    wanted = min(options.counts, default=UNBOUNDED)
    line_at: Callable[[int], bytes]
    if options.range:
        total, line_at = options.range[1] + 1 - options.range[0], lambda index: b"%d" % (options.range[0] + index)
    else:
        lines = list(map(encode, options.operands)) if options.echo else []
        if wanted and not options.echo:
            lines = await (await ctx.open([*options.operands, "-"][0])).read_lines(options.end)
        total, line_at = len(lines), lines.__getitem__
    if options.repeat and wanted and not total:
        raise CommandError("no lines to repeat")
    source = await ctx.open(options.random_source) if options.random_source else None
    drawn = ByteSource(options.random_source or "")
    below = drawn.below if source else Random().randrange
    output = ctx.stdout if options.output is None else await ctx.create(options.output)
    wanted = wanted if options.repeat else min(wanted, total)
    moved: dict[int, int] = {}  # a Fisher-Yates shuffle that stores only what it has touched
    for start in range(0, wanted, _BATCH):
        places, picks = range(start, min(start + _BATCH, wanted)), []
        if source:
            drawn.data += await source.read(max(len(places) * 16 + 64 - len(drawn.data), 0))
        ctx.budget.reserve(len(moved) * 2 * OBJECT_SIZE)
        for place in places:
            if options.repeat:
                picks.append(below(total))
            else:
                other = place + below(total - place)
                picks.append(moved.get(other, other))
                moved[other] = moved.pop(place, place)
        await output.write_lines(list(map(line_at, picks)), options.end)
