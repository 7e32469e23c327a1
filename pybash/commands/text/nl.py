"""nl: number lines."""

from collections.abc import Callable

from pybash.commands import Arguments, Context, UsageError, command, flag, operands, option
from pybash.commands.shared.bulk import format_rows
from pybash.commands.shared.regexes import basic_regex
from pybash.commands.text.options import integer
from pybash.text import decode

_FORMATS = {"ln": b"%%-%dd", "rn": b"%%%dd", "rz": b"%%0%dd"}


class Options(Arguments):
    body: str = option("-b", "--body-numbering", metavar="STYLE", default="t", help="which body lines to number")
    header: str = option("-h", "--header-numbering", metavar="STYLE", default="n", help="which header lines to number")
    footer: str = option("-f", "--footer-numbering", metavar="STYLE", default="n", help="which footer lines to number")
    delimiter: bytes = option("-d", "--section-delimiter", metavar="CC", default=b"\\:", help="CC marks the sections")
    increment: int = option(
        "-i", "--line-increment", metavar="N", parse=integer("line number increment", None), default=1, help="the step"
    )
    blanks: int = option(
        "-l",
        "--join-blank-lines",
        metavar="N",
        parse=integer("line number of blank lines", 1),
        default=1,
        help="count N empty lines as one",
    )
    format: str = option("-n", "--number-format", metavar="FORMAT", default="rn", help="ln (left), rn or rz (zeros)")
    keep_counting: bool = flag("-p", "--no-renumber", help="do not start again in each section")
    separator: bytes = option("-s", "--number-separator", metavar="STRING", default=b"\t", help="follows the number")
    start: int = option(
        "-v",
        "--starting-line-number",
        metavar="N",
        parse=integer("starting line number", None),
        default=1,
        help="the first number",
    )
    width: int = option(
        "-w", "--number-width", metavar="N", parse=integer("line number field width", 1), default=6, help="its width"
    )
    files: list[str] = operands("FILE")


def _always(line: bytes) -> bool:
    return True


def _chooser(style: str, section: str, blanks: int) -> Callable[[bytes], object]:
    """A test of whether a line gets a number."""
    run = 0

    def every(line: bytes) -> bool:
        nonlocal run
        run = 0 if line else (run + 1) % blanks
        return not run

    if style.startswith("p"):
        pattern = basic_regex(style[1:])
        return lambda line: pattern.search(decode(line))
    if style[:1] not in ("a", "t", "n"):
        raise UsageError(f"invalid {section} numbering style: ‘{style}’")
    return (every if blanks > 1 else _always) if style[0] == "a" else len if style[0] == "t" else lambda line: False


@command("nl", notes="A STYLE is a (all lines), t (those that are not empty), n (none) or pBRE (those that match).")
async def nl(ctx: Context, options: Options) -> None:
    if options.format not in _FORMATS:
        raise UsageError(f"invalid line numbering format: ‘{options.format}’")
    styles = {"footer": options.footer, "body": options.body, "header": options.header}
    choosers = [_chooser(style, section, options.blanks) for section, style in styles.items()]
    mark = options.delimiter + b":" * (len(options.delimiter) == 1)
    sections = {mark * times: chooser for times, chooser in enumerate(choosers, 1) if mark}
    template = _FORMATS[options.format] % options.width + options.separator.replace(b"%", b"%%") + b"%b"
    number, chosen, width = options.start, choosers[1], options.width
    async for source in ctx.inputs(options.files):
        async for lines in source.line_lists():
            ctx.budget.reserve(len(lines) * (width + len(options.separator)))
            numbers_all = chosen is _always or (chosen is len and all(lines))
            if numbers_all and options.increment and sections.keys().isdisjoint(lines):
                numbers = range(number, number := number + options.increment * len(lines), options.increment)
                await ctx.stdout.write(format_rows(template + b"\n", numbers, lines))
                continue
            for index, line in enumerate(lines):
                if line in sections:
                    chosen, lines[index] = sections[line], b""
                    number = number if options.keep_counting else options.start
                elif chosen(line):
                    lines[index] = template % (number, line)
                    number += options.increment
                else:
                    lines[index] = b" " * (width + len(options.separator)) + line
            await ctx.stdout.write_lines(lines)
