"""numfmt: write numbers with units such as K and Mi, or without them."""

import re

from pybash.commands import CommandError, Context, command, flag, operands, option
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.bulk import Memo
from pybash.commands.shared.sizes import PREFIXES
from pybash.commands.text.options import UNBOUNDED, LineOptions, integer, parse_ranges
from pybash.text import decode

_ROUNDINGS = ("up", "down", "from-zero", "towards-zero", "nearest")
_NUMBER = re.compile(r"(-?(?:[0-9]*\.([0-9]{1,40})|[0-9]{1,40}(?![.0-9])))[ \t]*(.?)(i?)(.*)", re.DOTALL)
_FIELD = re.compile(r"(?:^|[ \t\n])([ \t\n]*[^ \t\n]*)")
_FORMAT = re.compile(r"((?:[^%]|%%)*)%([ '0]*)(-?[0-9]{0,6})(?:\.([0-9]{0,3}))?f((?:[^%]|%%)*)")


def _unit(text: str) -> int:
    match = re.fullmatch(rf"([0-9]{{0,19}})(?:([{PREFIXES}])(i?))?", text)
    if not match or not text or not int(match[1] or 1):
        raise ValueError(f"invalid unit size: ‘{text}’")
    return int(match[1] or 1) * int((1024 if match[3] else 1000) ** (PREFIXES.index(match[2]) + 1 if match[2] else 0))


class Options(LineOptions):
    debug: bool = flag("--debug", help="has no effect")
    delimiter: str | None = option("-d", "--delimiter", metavar="CHAR", help="split fields at CHAR, not at blanks")
    fields: str = option("--field", metavar="LIST", default="1", help="convert these fields, as in cut; - for all")
    format: str = option("--format", metavar="FORMAT", default="%f", help="a printf format with one %f")
    source: str = option(
        "--from", metavar="UNIT", choices=("none", "auto", "si", "iec", "iec-i"), default="none", help="read units"
    )
    source_size: int = option("--from-unit", metavar="N", parse=_unit, default=1, help="multiply the input by N")
    grouping: bool = flag("--grouping", help="has no effect in this locale")
    header: int = option(
        "--header", metavar="N", implied="1", parse=integer("header value", 1), default=0, help="copy the first N lines"
    )
    invalid: str = option(
        "--invalid",
        metavar="MODE",
        choices=("abort", "fail", "warn", "ignore"),
        default="abort",
        help="on a bad number: abort, fail, warn or ignore",
    )
    padding: int = option("--padding", metavar="N", default=0, help="pad to N columns; on the right if N is negative")
    rounding: str = option(
        "--round", metavar="METHOD", choices=_ROUNDINGS, default="from-zero", help=", ".join(_ROUNDINGS)
    )
    suffix: str = option("--suffix", metavar="SUFFIX", default="", help="add SUFFIX, and allow it in the input")
    target: str = option(
        "--to", metavar="UNIT", choices=("none", "si", "iec", "iec-i"), default="none", help="write units"
    )
    target_size: int = option("--to-unit", metavar="N", parse=_unit, default=1, help="divide the output by N")
    numbers: list[str] = operands("NUMBER")


def _read(text: str, unit: str) -> tuple[int, int, int]:
    """The value as a fraction, and how many decimals to keep."""
    if text.isdigit() and text.isascii() and len(text) <= 40:
        return int(text), 1, 0
    if not (match := _NUMBER.fullmatch(text)):
        raise ValueError(f"invalid number: ‘{text}’")
    digits, decimals, prefix, binary, rest = match.groups()
    top, places = int(digits.replace(".", "")), len(decimals or "")
    if not prefix:
        return top, 10**places, places
    if prefix not in PREFIXES:
        raise ValueError(f"invalid suffix in input: ‘{text}’")
    if unit == "none":
        raise ValueError(f"rejecting suffix in input: ‘{text}’ (consider using --from)")
    if unit == "iec-i" and not binary:
        raise ValueError(f"missing 'i' suffix in input: ‘{text}’ (e.g Ki/Mi/Gi)")
    if rest := binary * (unit in ("si", "iec")) + rest:
        raise ValueError(f"invalid suffix in input ‘{text}’: ‘{rest}’")
    return top * (1024 if binary or unit == "iec" else 1000) ** (PREFIXES.index(prefix) + 1), 10**places, 0


def _divide(top: int, bottom: int, negative: bool, method: str) -> int:
    """The size of a quotient, rounded."""
    if method == "nearest":
        return (2 * top + bottom) // (2 * bottom)
    return -(-top // bottom) if method == "from-zero" or method == ("down" if negative else "up") else top // bottom


class Converter:
    def __init__(self, options: Options) -> None:
        self.options = options
        if not (match := _FORMAT.fullmatch(options.format)):
            if "%" not in options.format.replace("%%", ""):
                raise CommandError(f"format ‘{options.format}’ has no % directive")
            raise CommandError(f"invalid format ‘{options.format}’, directive must be %[0]['][-][N][.][N]f")
        self.before, self.after, width = match[1].replace("%%", "%"), match[5], int(match[3].rstrip("-") or 0)
        self.zeros = width if "0" in match[2] and width > 0 else 0
        self.padding = options.padding if self.zeros else width or options.padding
        self.decimals = None if match[4] is None else int(match[4] or 0)

    def _write(self, value: int, bottom: int, decimals: int) -> str:
        options, prefix, negative, top = self.options, "", value < 0, abs(value)
        if options.target == "none":
            decimals = decimals if self.decimals is None else self.decimals
            if top * 10**decimals >= 10**19 * bottom:
                raise ValueError(f"value too large to be printed: '{value / bottom:g}' (consider using --to)")
            units = top = _divide(top * 10**decimals, bottom, negative, options.rounding)
        else:
            base, power = 1000 if options.target == "si" else 1024, 0
            if top >= 10**27 * bottom:
                raise ValueError(f"value too large to be printed: '{value / bottom:g}' (cannot handle values > 999Y)")
            while top >= base * bottom:
                bottom, power = bottom * base, power + 1
            scale = 10 ** (top < 10 * bottom if self.decimals is None else min(power * 3, self.decimals))
            if (top := _divide(top * scale, bottom, negative, options.rounding)) >= base * scale:
                scale, power = scale * base, power + 1
            decimals = int(0 < top < 10 * scale and power > 0) if self.decimals is None else self.decimals
            units, rest = divmod(top * 10**decimals, scale)
            units += 2 * rest + units % 2 > scale  # printf rounds a half to even
            prefix = PREFIXES[power - 1 : power] + "i" * (options.target == "iec-i") if power else ""
        text = str(units).zfill(decimals + 1)
        text = "-" * (negative and top > 0) + (f"{text[:-decimals]}.{text[-decimals:]}" if decimals else text)
        return text.zfill(self.zeros) + prefix + options.suffix

    def convert(self, field: str, aligned: bool) -> str:
        options = self.options
        top, bottom, decimals = _read(field.removesuffix(options.suffix).lstrip(" \t"), options.source)
        text = self._write(top * options.source_size, bottom * options.target_size, decimals)
        padding = self.padding or len(field.removesuffix(options.suffix)) * aligned
        return self.before + text.rjust(padding).ljust(-padding) + self.after


@command("numfmt", notes="A UNIT is none, si (1K = 1000), iec (1K = 1024), iec-i (1Ki = 1024) or, for --from, auto.")
async def numfmt(ctx: Context, options: Options) -> int:
    if len(options.delimiter or "") > 1:
        raise CommandError("the delimiter must be a single character")
    ctx.budget.reserve(abs(options.padding))
    converter, end = Converter(options), decode(options.end)
    ranges = [(0, UNBOUNDED)] if options.fields == "-" else parse_ranges(options.fields, fields=True)
    delimiter, status = None if options.delimiter is None else options.delimiter or "\0", 0
    output, wanted = (
        Batch(ctx.stdout),
        Memo[int, bool](lambda index: any(start <= index < stop for start, stop in ranges)),
    )

    async def convert_line(line: str, ending: str) -> None:
        nonlocal status
        fields = line.split(delimiter) if delimiter else _FIELD.findall(line)
        for index, field in enumerate(fields):
            if wanted[index]:
                try:
                    fields[index] = converter.convert(field, not delimiter and (index > 0 or field[:1].isspace()))
                except ValueError as error:
                    await output.flush()
                    if options.invalid == "abort":
                        await ctx.stdout.print((delimiter or " ").join([*fields[:index], ""]))
                        raise CommandError(str(error), 2) from None
                    if options.invalid != "ignore":
                        await ctx.warn(str(error))
                    status = 2 if options.invalid == "fail" else 0
        output.append((delimiter or " ").join(fields) + ending)
        if len(output) > output.FULL or len(output[-1]) > 1000:
            await output.flush()

    for number in options.numbers:
        await convert_line(number, end)
    if not options.numbers:
        for _ in range(options.header):
            if not (header := await ctx.stdin.read_line(options.end)):
                break
            await ctx.stdout.write(header)
        async for block in ctx.stdin.line_blocks(options.end):
            for line in decode(block).removesuffix(end).split(end):
                await convert_line(line, end * block.endswith(options.end))
            await output.flush()
    await output.flush()
    return status
