"""uniq: report or drop adjacent lines that repeat."""

import re
from itertools import compress
from operator import ne, sub

from pybash.commands import Context, UsageError, command, either, flag, operands, option
from pybash.commands.text.options import LineOptions, integer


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

    def firsts(self, lines: list[bytes]) -> list[bytes]:
        return list(compress(lines, self._starts(lines)))

    def counted(self, lines: list[bytes]) -> list[bytes]:
        """The groups that this batch ends. No lines stands for the end of the input."""
        flags = self._starts(lines) if lines else [True]
        starts = list(compress(range(len(flags)), flags))
        firsts = [self.line, *compress(lines or [b""], flags)]
        *sizes, self.size = map(sub, [*starts, len(lines)], [-self.size, *starts])
        self.line = firsts.pop()
        least, most = 1 + self.options.repeated, 1 if self.options.unique else 1 << 62
        # Few sizes occur, so each is judged and formatted only once.
        prefixes = {size: b"%7d " % size for size in set(sizes) if least <= size <= most}
        if not self.options.count:
            return list(compress(firsts, map(prefixes.__contains__, sizes)))
        return [prefixes[size] + line for size, line in zip(sizes, firsts, strict=True) if size in prefixes]

    def whole(self, lines: list[bytes]) -> list[bytes]:
        """For --group and -D."""
        options, output = self.options, []
        method, shown_from = options.group or options.all_repeated, 1 if options.group else 2
        if not lines:
            return [b""] * (self.started and method in ("append", "both"))
        for line, starts in zip(lines, self._starts(lines), strict=True):
            self.size = 1 if starts else self.size + 1
            if self.size == shown_from:
                output += [b""] * (method != "none" and (self.started or method in ("prepend", "both")))
                output += [self.line] * (shown_from == 2 and not options.unique)
                self.started = True
            if self.size >= shown_from:
                output.append(self.line if options.unique else line)
            self.line = line
        return output


@command("uniq", usage="[OPTION]... [INPUT [OUTPUT]]")
async def uniq(ctx: Context, options: Options) -> None:
    selects = options.count or options.repeated or options.unique
    if options.group and (selects or options.all_repeated):
        raise UsageError("--group is mutually exclusive with -c/-d/-D/-u")
    if options.all_repeated and options.count:
        raise UsageError("printing all duplicated lines and repeat counts is meaningless")
    groups = Groups(options)
    handle = groups.whole if options.group or options.all_repeated else groups.counted if selects else groups.firsts
    async for source in ctx.inputs(options.files[:1], cannot_read="error reading {quoted}"):
        output = ctx.stdout if options.files[1:] in ([], ["-"]) else await ctx.create(options.files[1])
        async for lines in source.line_lists(options.end):
            await output.write_lines(handle(lines), options.end)
        if handle != groups.firsts:
            await output.write_lines(handle([]), options.end)
