"""cat: print files one after another."""

import re
from itertools import count

from pybash.commands import Arguments, Context, command, flag, operands
from pybash.commands.text.widths import caret_name
from pybash.kernel.files import RegularFile
from pybash.syntax.quoting import quote_name

_PLAIN = b"\t\n" + bytes(range(32, 127))


class Options(Arguments):
    show_all: bool = flag("-A", "--show-all", help="the same as -vET")
    number_nonblank: bool = flag("-b", "--number-nonblank", help="number the lines that are not empty")
    visible_ends: bool = flag("-e", help="the same as -vE")
    ends: bool = flag("-E", "--show-ends", help="show $ at the end of each line")
    number: bool = flag("-n", "--number", help="number all lines")
    squeeze: bool = flag("-s", "--squeeze-blank", help="print one empty line for a run of them")
    visible_tabs: bool = flag("-t", help="the same as -vT")
    tabs: bool = flag("-T", "--show-tabs", help="show tabs as ^I")
    unbuffered: bool = flag("-u", help="write without delay, as always")
    visible: bool = flag("-v", "--show-nonprinting", help="show other unprintable bytes with ^ and M-")
    files: list[str] = operands("FILE")


class Decorator:
    """Applies the options to a stream whose lines may span blocks and files."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.ends = options.ends or options.visible_ends or options.show_all
        self.tabs = options.tabs or options.visible_tabs or options.show_all
        self.visible = options.visible or options.visible_ends or options.visible_tabs or options.show_all
        self.numbers = count(1)
        self.before = b"\n"  # the last two bytes seen

    def decorate(self, block: bytes) -> bytes:
        options, before = self.options, self.before
        self.before = (before + block[-2:])[-2:]
        if options.squeeze:
            block = re.sub(b"\n\n\n+", b"\n\n", before + block)[len(before) :]
        if self.visible:
            for byte in set(block.translate(None, _PLAIN)):
                block = block.replace(bytes([byte]), caret_name(byte).encode())
        if self.tabs:
            block = block.replace(b"\t", b"^I")
        if options.number or options.number_nonblank:
            block = self._number(block, before.endswith(b"\n"))
        return block.replace(b"\r\n", b"^M\n").replace(b"\n", b"$\n") if self.ends else block

    def _number(self, block: bytes, starts_line: bool) -> bytes:
        lines = block.split(b"\n")
        whole = slice(0 if starts_line else 1, None if lines[-1] else -1)
        if self.options.number_nonblank:
            lines[whole] = [line and b"%6d\t%b" % (next(self.numbers), line) for line in lines[whole]]
        else:
            lines[whole] = [b"%6d\t%b" % (n, line) for line, n in zip(lines[whole], self.numbers, strict=False)]
        return b"\n".join(lines)


@command("cat")
async def cat(ctx: Context, options: Options) -> None:
    decorator = Decorator(options) if len(options.given) > len(options.files) else None
    sink = ctx.stdout.file
    async for source in ctx.inputs(options.files):
        file = source.file
        same = isinstance(sink, RegularFile) and isinstance(file, RegularFile) and file.ino == sink.ino
        if same and file.seek(0, 1) < file.stat().size:
            await ctx.error(f"{quote_name(source.name)}: input file is output file")
            continue
        while block := await source.read_block():
            if decorator:
                if block.endswith(b"\r") and decorator.ends:
                    block += await source.read_block(1)
                block = decorator.decorate(block)
            await ctx.stdout.write(block)
