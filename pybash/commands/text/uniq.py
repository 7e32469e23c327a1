"""uniq: report or drop adjacent lines that repeat."""

import re
from itertools import compress
from operator import ne, not_

from pybash.commands import Context, UsageError, command, either, flag, operands, option
from pybash.commands.shared.bulk import Memo, interleaved
from pybash.commands.text.options import LineOptions, integer

_LONG_RUN = 128
_BATCH = 1 << 11  # lines: `join` is quickest on lists that stay in the cache


class Options(LineOptions):
    count: bool = flag("-c", "--count", help="put the number of occurrences before each line")
    repeated: bool = flag("-d", "--repeated", help="print only lines that repeat, once each")
    all_repeated: str | None = either(
        flag("-D", value="none", help="print every line that repeats"),
        option(
            "--all-repeated",
            metavar="METHOD",
            choices=("none", "prepend", "separate"),
            implied="none",
            help="-D, with empty lines around groups: none, prepend or separate",
        ),
    )
    group: str | None = option(
        "--group",
        metavar="METHOD",
        choices=("prepend", "append", "separate", "both"),
        implied="separate",
        help="print all lines, with empty lines around groups: separate, prepend, append or both",
    )
    fields: int = option(
        "-f", "-NUM", "--skip-fields", metavar="N", parse=integer("number of fields to skip"), help="skip N fields"
    )
    skip: int = option("-s", "--skip-chars", metavar="N", parse=integer("number of bytes to skip"), help="skip N bytes")
    width: int | None = option(
        "-w", "--check-chars", metavar="N", parse=integer("number of bytes to compare"), help="compare at most N bytes"
    )
    ignore_case: bool = flag("-i", "--ignore-case", help="treat upper and lower case alike")
    unique: bool = flag("-u", "--unique", help="print only lines that do not repeat")
    files: list[str] = operands("FILE", most=2)


def _keys(lines: list[bytes], options: Options) -> list[bytes]:
    if options.fields:
        skipped = re.compile(rb"(?:[ \t\n]*[^ \t\n]*){0,%d}(.*)" % min(options.fields, 1 << 30), re.DOTALL)
        lines = [match[1] for match in map(skipped.match, lines) if match]
    if options.skip or options.width is not None:
        lines = [line[options.skip :][: options.width] for line in lines]
    return list(map(bytes.lower, lines)) if options.ignore_case else lines


def _leading_runs(block: bytes, end: bytes) -> tuple[list[tuple[bytes, int]], bytes]:
    """The long runs of one line that a block starts with, and the rest. Comparing is far quicker than splitting."""
    runs, start = [], 0
    while line := block[start : block.find(end, start) + 1]:
        count, step = 0, _LONG_RUN
        if len(line) * step > len(block) or not block.startswith(line * step, start):
            break
        while step:
            if block.startswith(line * step, start):
                start, count, step = start + len(line) * step, count + step, step * 2 if step > count else step // 2
            else:
                step //= 2
        runs.append((line[:-1], count))
    return runs, block[start:]


class Groups:
    """Turns batches of lines into output. The last group of a batch may go on in the next."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.key: bytes | None = None
        self.line = b""
        self.size = 0
        self.started = False

    def _starts(self, lines: list[bytes]) -> list[bool]:
        keys = _keys(lines, self.options)
        starts = list(map(ne, keys, [self.key, *keys]))
        self.key = keys[-1]
        return starts

    def firsts(self, lines: list[bytes]) -> bytes:
        return self.options.end.join([*compress(lines, self._starts(lines)), b""])

    def close(self) -> bytes:
        """The open group, for -c, -d and -u."""
        options, size = self.options, self.size
        if size <= options.repeated or (options.unique and size > 1):
            return b""
        return b"%7d " % size * options.count + self.line + options.end

    def counted(self, lines: list[bytes]) -> bytes:
        """The groups that this batch ends."""
        options, starts = self.options, self._starts(lines)
        # For each group, a zero byte for each line that repeats. That is quicker than subtracting positions.
        carried, *repeats = bytes(starts).split(b"\1")
        self.size += len(carried)
        if not repeats:
            return b""
        closed, firsts = self.close(), list(compress(lines, starts))
        self.line, self.size = firsts.pop(), len(repeats.pop()) + 1
        if options.repeated:
            firsts, repeats = list(compress(firsts, repeats)), list(filter(None, repeats))
        if options.unique:
            firsts = list(compress(firsts, map(not_, repeats)))
            repeats = [b""] * len(firsts)
        if not (options.count and firsts):
            return closed + options.end.join([*firsts, b""])
        labels = Memo[bytes, bytes](lambda zeros: b"%b%7d " % (options.end, len(zeros) + 1))
        return closed + b"".join(interleaved(list(map(labels.__getitem__, repeats)), firsts))[1:] + options.end

    def whole(self, lines: list[bytes]) -> bytes:
        """For --group and -D."""
        options, output = self.options, list[bytes]()
        method, shown_from = options.group or options.all_repeated, 1 if options.group else 2
        for line, starts in zip(lines, self._starts(lines), strict=True):
            self.size = 1 if starts else self.size + 1
            if self.size == shown_from:
                output += [b""] * (method != "none" and (self.started or method in ("prepend", "both")))
                output += [self.line] * (shown_from == 2 and not options.unique)
                self.started = True
            if self.size >= shown_from:
                output.append(self.line if options.unique else line)
            self.line = line
        return options.end.join([*output, b""])


@command("uniq", usage="[OPTION]... [INPUT [OUTPUT]]")
async def uniq(ctx: Context, options: Options) -> None:
    selects = options.count or options.repeated or options.unique
    if options.group and (selects or options.all_repeated):
        raise UsageError("--group is mutually exclusive with -c/-d/-D/-u")
    if options.all_repeated and options.count:
        raise UsageError("printing all duplicated lines and repeat counts is meaningless")
    groups, end, keeps_all = Groups(options), options.end, options.group or options.all_repeated
    handle = groups.whole if keeps_all else groups.counted if selects else groups.firsts
    async for source in ctx.inputs(options.files[:1], cannot_read="error reading {quoted}"):
        output = ctx.stdout if options.files[1:] in ([], ["-"]) else await ctx.create(options.files[1])
        async for block in source.line_blocks(end):
            runs, rest = ([], block) if keeps_all else _leading_runs(block, end)
            pieces = []
            for line, count in runs:
                pieces.append(handle([line]))
                groups.size += count - 1
            lines = rest.removesuffix(end).split(end) if rest else []
            pieces += [handle(lines[start : start + _BATCH]) for start in range(0, len(lines), _BATCH)]
            await output.write(b"".join(pieces))
        if handle == groups.counted:
            await output.write(groups.close())
        elif groups.started and options.group in ("append", "both"):
            await output.write(end)
