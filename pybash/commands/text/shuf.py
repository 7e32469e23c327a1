"""shuf: print lines in random order."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import mod

from pybash.commands import CommandError, Context, UsageError, command, flag, operands, option
from pybash.commands.shared.bulk import Memo
from pybash.commands.text.options import UNBOUNDED, LineOptions, integer
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import encode

_BATCH = 8192
_LISTED = 1 << 20  # a range up to this size may be made all at once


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


def _random_below(limits: Iterable[int], count: int, largest: int) -> Iterator[int]:
    if largest >> 40:  # a remainder of 64 bits would not be even enough
        return (int.from_bytes(os.urandom(16)) % limit for limit in limits)
    return map(mod, memoryview(os.urandom(8 * count)).cast("Q"), limits)


@command("shuf")
async def shuf(ctx: Context, options: Options) -> None:
    if options.echo and options.range:
        raise UsageError("cannot combine -e and -i options")
    if not options.echo and (extra := options.operands[not options.range :]):
        raise UsageError(f"extra operand ‘{extra[0]}’")
    wanted = min(options.counts, default=UNBOUNDED)
    pool: list[bytes] | Memo[int, bytes]
    if options.range:
        low, total = options.range[0], options.range[1] + 1 - options.range[0]
        if total <= min(4 * wanted, _LISTED):
            ctx.hold(total * OBJECT_SIZE)
            pool = [b"%d" % number for number in range(low, low + total)]
        else:
            pool = Memo(lambda index: b"%d" % (low + index))  # only what the shuffle touches is stored
    else:
        pool = list(map(encode, options.operands)) if options.echo else []
        if wanted and not options.echo:
            pool = await (await ctx.open([*options.operands, "-"][0])).read_lines(options.end)
        total = len(pool)
    if options.repeat and wanted and not total:
        raise CommandError("no lines to repeat")
    source = await ctx.open(options.random_source) if options.random_source else None
    drawn = ByteSource(options.random_source or "")
    output = ctx.stdout if options.output is None else await ctx.create(options.output)
    wanted = wanted if options.repeat else min(wanted, total)
    for start in range(0, wanted, _BATCH):
        count = min(_BATCH, wanted - start)
        limits = repeat(total, count) if options.repeat else range(total - start, total - start - count, -1)
        if source:
            drawn.data += await source.read(max(count * 16 + 64 - len(drawn.data), 0))
        offsets = map(drawn.below, limits) if source else _random_below(limits, count, total)
        if isinstance(pool, Memo):
            ctx.budget.reserve(len(pool) * 3 * OBJECT_SIZE)
        if options.repeat:
            picks = list(map(pool.function if isinstance(pool, Memo) else pool.__getitem__, offsets))
        else:
            picks = []
            for place, offset in enumerate(offsets, start):  # Fisher and Yates's shuffle
                picks.append(pool[offset := place + offset])
                pool[offset] = pool[place]
        await output.write_lines(picks, options.end)
