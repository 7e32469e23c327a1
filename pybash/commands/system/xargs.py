"""xargs: run a command with arguments read from standard input."""

import re
from bisect import bisect_right
from collections.abc import AsyncIterator
from itertools import accumulate

from pybash.commands import (
    Arguments,
    CommandError,
    Context,
    Input,
    UsageError,
    command,
    either,
    flag,
    operands,
    option,
    refused,
)
from pybash.commands.system.running import cannot_start, outcome, run_in_turn, start
from pybash.kernel.files import Device, OpenFile
from pybash.kernel.process import Process
from pybash.kernel.waiting import WaitQueue
from pybash.syntax.escapes import unescape
from pybash.syntax.quoting import quote_name
from pybash.text import decode, encode

MAX_CHARS = 1 << 17
_PIECE = re.compile(r"""(?s)([ \t\n])|'([^'\n]*)'|"([^"\n]*)"|\\(.?)|([^ \t\n'"\\]+)|(.)""")


class Options(Arguments):
    stop_at_operand = True
    delimiter: str | None = either(
        flag("-0", "--null", value="\0", help="items end with NUL, and quotes are plain text"),
        option("-d", "--delimiter", metavar="CHAR", help="items end with CHAR, and quotes are plain text"),
    )
    file: str = option("-a", "--arg-file", metavar="FILE", default="-", help="read the items from FILE")
    last: str | None = either(
        option("-E", metavar="END", help="stop at the item END"),
        option("-e", "--eof", metavar="END", implied="", help="the same"),
    )
    replace: str | None = either(
        option("-I", metavar="TEXT", help="run once for each line, which replaces TEXT in the arguments"),
        option("-i", "--replace", metavar="TEXT", implied="{}", help="the same; TEXT is {} by default"),
    )
    lines: int | None = either(
        option("-L", metavar="N", help="use at most N lines for each command"),
        option("-l", "--max-lines", metavar="N", implied="1", help="the same; N is 1 by default"),
    )
    items: int | None = option("-n", "--max-args", metavar="N", help="use at most N items for each command")
    processes: int = option("-P", "--max-procs", metavar="N", default=1, help="run N commands at once; 0 for no limit")
    slot_variable: str | None = option("--process-slot-var", metavar="NAME", help="number the commands running at once")
    skip_empty: bool = flag("-r", "--no-run-if-empty", help="run nothing if there are no items")
    size: int = option("-s", "--max-chars", metavar="N", default=MAX_CHARS, help="keep each command within N bytes")
    verbose: bool = flag("-t", "--verbose", help="print each command on standard error")
    strict: bool = flag("-x", "--exit", help="stop if the items of -n do not fit in -s")
    terminal: None = refused("-o", "--open-tty", "-p", "--interactive", why="needs a terminal")
    limits: None = refused("--show-limits")
    words: list[str] = operands("WORD")


class Splitter:
    """Cuts text into lines of items, by the rules for blanks and quotes. Its input ends at the end of a line."""

    def __init__(self, whole_lines: bool) -> None:
        self.whole_lines = whole_lines
        self.item: str | None = None
        self.line: list[str] = []
        self.problem = ""

    def split(self, text: str) -> list[list[str]]:
        lines: list[list[str]] = []
        for match in _PIECE.finditer(text):
            blank = match[1]
            if match[6]:
                kind = "single" if match[6] == "'" else "double"
                self.problem = (
                    f"unmatched {kind} quote; by default quotes are special to xargs unless you use the -0 option"
                )
                return [*lines, self.line] if self.line else lines
            if not blank or (self.whole_lines and blank != "\n" and self.item is not None):
                self.item = (self.item or "") + match[match.lastindex or 0]
            elif self.item is not None:
                self.line.append(self.item)
                self.item = None
                if blank == "\n":  # after a blank, the line goes on
                    lines.append(self.line)
                    self.line = []
        return lines


async def _groups(ctx: Context, source: Input, options: Options) -> AsyncIterator[list[list[str]]]:
    """The items of each block of input, by line where lines matter."""
    by_line = options.replace is not None or options.lines is not None
    if options.delimiter is not None:
        end = encode(unescape(options.delimiter, "format")[0] if options.delimiter != "\\" else "\\")
        if len(end) != 1:
            raise CommandError(
                f"Invalid input delimiter specification {options.delimiter}: it must be a single character"
            )
        async for pieces in source.line_lists(end):
            items = list(map(decode, pieces))
            yield [[item] for item in items] if by_line else [items]
        return
    splitter = Splitter(options.replace is not None)
    async for block in source.line_blocks():
        special = any(map(block.__contains__, b"'\"\\\r\f\v\0"))
        if special or options.lines or splitter.item is not None or splitter.line:
            yield splitter.split(decode(re.sub(b"\0[^ \t\n]*", b"", block)))
        elif by_line:
            yield [[item] for line in decode(block).split("\n") if (item := line.lstrip(" \t"))]
        else:
            yield [decode(b" ".join(block.split())).split(" ") if block.strip() else []]
        if splitter.problem:
            await ctx.error(splitter.problem)
            return
    line = splitter.line if splitter.item is None else [*splitter.line, splitter.item]
    yield [line] if line else []


class Runner:
    """Collects items into commands, and runs those."""

    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx = ctx
        self.options = options
        self.command = options.words or ["echo"]
        self.room = options.size - len(encode(" ".join(self.command))) - 1
        self.replacements = sum(word.count(options.replace) for word in self.command[1:]) if options.replace else 0
        self.items: list[str] = []
        self.used = self.lines = self.started = 0
        self.running: dict[int, Process] = {}  # by slot
        self.slots = min(options.processes or MAX_CHARS, ctx.budget.limits.processes // 4 or 1)
        self.fds: dict[int, OpenFile] = {0: Device()} if options.file == "-" else {}
        if self.room < 0:
            raise CommandError("cannot fit single argument within argument list size limit")

    async def add(self, line: list[str]) -> None:
        options = self.options
        if (mark := options.replace) is not None:
            if self.replacements * (len(line[0]) - len(mark)) > self.room:
                raise CommandError("command too long")
            return await self.run([self.command[0], *[word.replace(mark, line[0]) for word in self.command[1:]]])
        sizes = map(len, line if "".join(line).isascii() else map(encode, line))
        totals, start, most = [0, *accumulate([size + 1 for size in sizes])], 0, options.items or self.room + 1
        while start < len(line):
            stop = min(start + most - len(self.items), len(line))
            if self.used + totals[stop] - totals[start] > self.room:
                stop = bisect_right(totals, totals[start] + self.room - self.used) - 1
            self.items += line[start:stop]
            self.used += totals[stop] - totals[start]
            start = stop
            if len(self.items) == most:
                await self.flush()
            elif start < len(line):
                if options.lines or (options.strict and options.items):
                    raise CommandError("argument list too long")
                if not self.items:
                    raise CommandError("argument line too long")
                await self.flush()
        self.lines += 1
        if self.lines == options.lines:
            await self.flush()

    async def flush(self) -> None:
        items, self.items, self.used, self.lines = self.items, [], 0, 0
        if items:
            await self.run(self.command + items)

    async def run(self, argv: list[str]) -> None:
        ctx, options = self.ctx, self.options
        if options.verbose:
            await ctx.stderr.print(" ".join(map(quote_name, argv)) + "\n")
        self.started += 1
        if self.slots == 1 and not options.slot_variable:
            try:
                status = await run_in_turn(ctx, argv, self.fds.get(0))
            except OSError as error:
                raise cannot_start(error, argv[0]) from None
            return self._judge(status)
        slot = 0
        while slot in self.running:
            slot += 1
        env = ctx.env | {options.slot_variable: str(slot)} if options.slot_variable else None
        self.running[slot] = await start(ctx, argv, "{}", self.fds, env)
        await self.wait(self.slots - 1)

    def _judge(self, status: int) -> None:
        if status < 0:
            raise CommandError(f"{self.command[0]}: terminated by signal {-status}", 125)
        if status == 255:
            raise CommandError(f"{self.command[0]}: exited with status 255; aborting", 124)
        if status:
            self.ctx.status = 123

    async def wait(self, at_most: int) -> None:
        """Until no more than that many are running."""
        while len(self.running) > at_most:
            for slot, child in self.running.items():  # noqa: B007 - the first that has ended
                if child.status is not None:
                    break
            else:
                me = self.ctx.process
                for child in self.running.values():
                    if me not in child.ended:
                        child.ended.append(me)
                await WaitQueue()
                continue
            del self.running[slot]
            self._judge(outcome(self.ctx, child.status, child.signal))


def _settle(options: Options) -> None:
    """Of -I, -L and -n the last one counts, except that -n 1 leaves -I alone."""
    for letter, number, least in (("n", options.items, 1), ("L", options.lines, 1), ("P", options.processes, 0)):
        if number is not None and number < least:
            raise UsageError(f"value {number} for -{letter} option should be >= {least}")
    modes = ("replace", "lines", "items")
    chosen = ""
    for field, value in options.given:
        if field in modes and (chosen, field, value) != ("replace", "items", 1):
            chosen = field
    for field in modes:
        if field != chosen:
            setattr(options, field, None)
    if options.replace == "":
        raise CommandError("command too long")


@command("xargs", usage="[OPTION]... [COMMAND [ARG]...]")
async def xargs(ctx: Context, options: Options) -> None:
    _settle(options)
    runner = Runner(ctx, options)
    last = [options.last] if options.last and options.delimiter is None else []
    try:
        async for lines in _groups(ctx, await ctx.open(options.file), options):
            if last and (stop := next((n for n, line in enumerate(lines) if last[0] in line), None)) is not None:
                for line in filter(None, [*lines[:stop], lines[stop][: lines[stop].index(last[0])]]):
                    await runner.add(line)
                break
            for line in lines:
                await runner.add(line)
        await runner.flush()
        if not (runner.started or options.skip_empty or options.replace or ctx.status):
            await runner.run(runner.command)
        await runner.wait(0)
    except CommandError:
        for child in runner.running.values():
            await child.wait()
        raise
