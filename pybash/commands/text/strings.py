"""strings: print the runs of printable characters in files."""

import re

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.text import encode

_BYTES = bytes(range(256))
_UNITS = {"s": b"%b", "S": b"%b", "b": b"\0%b", "l": b"%b\0", "B": b"\0\0\0%b", "L": b"%b\0\0\0"}


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-v", "-V")
    whole: bool = flag("-a", "--all", help="scan the whole file, as is the default")
    names: bool = flag("-f", "--print-file-name", help="print the file's name before each string")
    least: int = option("-n", "-NUM", "--bytes", metavar="N", default=4, help="the least length of a string")
    radix: str | None = either(
        option("-t", "--radix", metavar="RADIX", choices=("o", "d", "x"), help="print offsets, in base o, d or x"),
        flag("-o", value="o", help="the same as -t o"),
    )
    whitespace: bool = flag("-w", "--include-all-whitespace", help="let strings hold newlines and the like")
    encoding: str = option(
        "-e", "--encoding", choices=list(_UNITS), default="s", help="s: 7 bits, S: 8, b or l: 16, B or L: 32"
    )
    separator: bytes = option("-s", "--output-separator", metavar="STRING", default=b"\n", help="end strings so")
    objects: None = refused("-d", "--data", "-T", "--target", "-U", "--unicode")
    files: list[str] = operands("FILE")


@command("strings")
async def strings(ctx: Context, options: Options) -> None:
    if not 0 < options.least < 1 << 30:
        raise CommandError(f"invalid minimum string length {options.least}")
    printable = b"\t -~" + b"\n-\r" * options.whitespace + b"\x80-\xff" * (options.encoding == "S")
    unit = _UNITS[options.encoding] % b"[%b]" % printable
    narrow = options.encoding in "sS"
    pattern, whole = re.compile(unit + b"+" if narrow else b"(?:%b)+" % unit), unit + b"{%d,}" % options.least
    members = b"".join(pattern.findall(_BYTES))
    async for source in ctx.inputs(options.files, "'{path}': No such file", "Warning: '{path}' is a directory"):
        name = encode(("{standard input}" if source.name == "-" else source.name) + ": ") * options.names
        pending, offset = b"", 0
        while data := pending + (block := await source.read_block(max(len(pending), 1 << 16))):
            ctx.budget.reserve(len(data))
            output, done = [], max(len(data) - 3, 0) if block else len(data)
            if narrow and not (options.radix or name):
                done = len(data.rstrip(members) if block else data)
                output = re.findall(whole, data[:done])
            else:
                for match in pattern.finditer(data):
                    if block and match.end() > len(data) - 4:  # it may go on in the next block
                        done = match.start()
                        break
                    if len(text := match[0].replace(b"\0", b"")) >= options.least:
                        place = f"{offset + match.start():7{options.radix}} ".encode() if options.radix else b""
                        output.append(name + place + text)
            await ctx.stdout.write_lines(output, options.separator)
            pending, offset = data[done:], offset + done
