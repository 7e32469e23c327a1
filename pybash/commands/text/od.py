"""od: dump files in octal and other formats."""

import math
import re
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.shared.bulk import Memo, cut_into, format_rows, interleaved
from pybash.commands.text.dumps import C_NAMES, CONTROL_NAMES, Stretch, byte_count, dotted
from pybash.lazy import script_cache

_NAMES = [*CONTROL_NAMES.split(), "sp", *map(chr, range(33, 127)), "del"] * 2
_SIZES = {"C": 1, "S": 2, "I": 4, "L": 8, "": 4}
_REAL_SIZES = {"F": 4, "D": 8, "L": 16, "": 8}
_SHORTHANDS = {"a": "a", "b": "o1", "c": "c", "d": "u2", "f": "fF", "i": "dI", "l": "dL", "o": "o2", "s": "d2"}
_SHORTHANDS |= {"x": "x2", "B": "o2", "D": "u4", "e": "fD", "F": "fD", "h": "x2", "H": "x4", "I": "dL", "L": "dL"}
_SHORTHANDS |= {"O": "o4", "X": "x4"}
_ADDRESSES = {"o": "%07o", "d": "%07d", "x": "%06x", "n": "%.0s"}
_OLD_OFFSET = re.compile(r"\+?(?:0[xX]([0-9a-fA-F]+)|([0-7]+)([bB]?))")


def _radix(text: str) -> str:
    if text[:1] not in _ADDRESSES:
        raise ValueError(f"invalid output address radix '{text[:1]}'; it must be one character from [doxn]")
    return text[0]


class Options(Arguments):
    radix: str = option("-A", "--address-radix", metavar="RADIX", parse=_radix, default="o", help="d, o, x or n (none)")
    endian: str = option("--endian", metavar="ORDER", choices=("big", "little"), help="big or little")
    skip: int = option(
        "-j", "--skip-bytes", metavar="N", parse=byte_count("invalid -j argument '{}'"), default=0, help="skip N bytes"
    )
    limit: int | None = option(
        "-N", "--read-bytes", metavar="N", parse=byte_count("invalid -N argument '{}'"), help="dump at most N bytes"
    )
    strings: int | None = either(
        option("-S", metavar="N", help="print NUL-terminated strings of at least N characters"),
        option("--strings", metavar="N", implied="3", help="the same as -S, with 3 by default"),
    )
    types: list[str] = either(
        option("-t", "--format", metavar="TYPE", help="a, c, or d, f, o, u or x with a size; z adds the text"),
        *(flag("-" + letter, value=kind, help=f"the same as -t {kind}") for letter, kind in _SHORTHANDS.items()),
    )
    verbose: bool = flag("-v", "--output-duplicates", help="print lines that repeat, instead of *")
    width: int | None = option("-w", "--width", metavar="N", implied="32", help="dump N bytes on each line")
    traditional: None = refused("--traditional")
    files: list[str] = operands("FILE")


class Format(NamedTuple):
    code: str  # for `struct`
    size: int
    width: int
    show: Callable[[Any], str]
    with_text: bool


def _shortest(number: float, code: str) -> str:
    """With the fewest digits that read back as the same number."""
    if math.isnan(number):
        return "-nan" if math.copysign(1, number) < 0 else "nan"
    digits, smallest = (6, 2.0**-126) if code == "f" else (15, 2.0**-1022)
    for precision in range(1 if abs(number) < smallest else digits, 18):
        text = f"{number:.{precision}g}"
        if struct.pack(code, float(text)) == struct.pack(code, number):
            break
    return text


@script_cache(maxsize=64)
def _formats(text: str) -> list[Format]:
    formats = []
    for kind, size_text, trailer in re.findall(
        r"(?s)(.)((?<=[doux])[CSIL]|(?<=f)[FDL]|(?<=[douxf])[0-9]{1,9}|)(z?)", text
    ):
        if kind in "ac":
            formats.append(Format("B", 1, 3, (_NAMES if kind == "a" else C_NAMES).__getitem__, bool(trailer)))
            continue
        if kind not in "douxf":
            raise CommandError(f"invalid character '{kind}' in type string ‘{text}’")
        size = (_REAL_SIZES if kind == "f" else _SIZES).get(size_text) or int(size_text)
        if size not in ((4, 8) if kind == "f" else (1, 2, 4, 8)):
            what = "floating point" if kind == "f" else "integral"
            raise CommandError(f"invalid type string ‘{text}’;\nthis system doesn't provide a {size}-byte {what} type")
        show: Callable[..., str]
        if kind == "f":
            code, width = ("f", 15) if size == 4 else ("d", 24)
            show = lambda number, code=code: _shortest(number, code)  # noqa: E731
        else:
            code = ("bhiq" if kind == "d" else "BHIQ")[size.bit_length() - 1]
            width = len(f"%{kind}" % (-(256**size) // 2 if kind == "d" else 256**size - 1))
            show = f"{{:0{width}{kind}}}".format if kind in "ox" else str
        formats.append(Format(code, size, width, show, bool(trailer)))
    return formats


def _row_printer(form: Format, width: int, line_width: int, order: str) -> Callable[[bytes], list[str]]:
    """Spare room is spread over the cells, so that the lines of all formats align."""
    count = width // form.size
    spare = line_width - (form.width + 1) * count
    pads = [" " * (spare * left // count - spare * (left - 1) // count) for left in range(count, 0, -1)]

    def cell(value: Any) -> str:
        return form.show(value).rjust(form.width + 1)

    shown = Memo(cell).__getitem__ if form.size <= 2 else cell

    def show(rows: bytes) -> list[str]:
        used = -(-len(rows) // form.size)
        cells = list(map(shown, struct.unpack(f"{order}{used}{form.code}", rows.ljust(used * form.size, b"\0"))))
        lines = cut_into(
            "".join(interleaved(pads * (used // count) or pads[:used], cells) if spare else cells), line_width
        )
        if form.with_text:
            return [f"{line:{line_width}}  >{text}<" for line, text in zip(lines, dotted(rows, width), strict=True)]
        return lines

    return show


async def _print_strings(ctx: Context, stretch: Stretch, least: int, address: str, offset: int) -> None:
    pending = b""
    async for chunk in stretch.chunks(1):
        ctx.budget.reserve(len(pending))
        *pieces, pending = (pending + chunk).split(b"\0")
        output = []
        for piece in pieces:
            text = piece[len(piece.rstrip(bytes(range(32, 127)))) :]
            offset += len(piece) + 1
            if len(text) >= least:
                output.append(f"{(start := address % (offset - 1 - len(text)))}{' ' * bool(start)}{text.decode()}\n")
        await ctx.stdout.print("".join(output))


@command("od", usage="[OPTION]... [FILE]... [+OFFSET]")
async def od(ctx: Context, options: Options) -> None:
    files, address = options.files, _ADDRESSES[options.radix]
    old = _OLD_OFFSET.fullmatch(files[-1]) if len(files) == 2 or (len(files) == 1 and files[0][:1] == "+") else None
    if old and all(field in ("files", "types") for field, _ in options.given):
        files.pop()
        options.skip = int(old[1], 16) if old[1] else int(old[2], 8) * {"": 1, "b": 512, "B": 1024}[old[3]]
    stretch = Stretch(ctx, files, options.skip, options.limit)
    if options.strings is not None:
        if options.types:
            raise CommandError("no type may be specified when dumping strings")
        return await _print_strings(ctx, stretch, options.strings, address, options.skip)
    formats = [form for text in options.types for form in _formats(text)] or _formats("o2")
    unit, width = max(form.size for form in formats), 16 if options.width is None else options.width
    if width <= 0 or width % unit:
        await ctx.warn(f"warning: invalid width {width}; using {unit} instead")
        width = unit
    ctx.budget.reserve(width * 128 * len(formats))
    line_width = max((form.width + 1) * (width // form.size) for form in formats)
    printers = [_row_printer(form, width, line_width, ">" if options.endian == "big" else "<") for form in formats]
    template = address + (" " * len(address % 0)).join(["%s\n"] * len(printers))

    def show(offset: int, rows: bytes) -> str:
        ctx.budget.reserve(len(rows) * 32 * len(formats))
        return format_rows(template, range(offset, offset + len(rows), width), *[each(rows) for each in printers])

    end = await stretch.dump(width, options.skip, show, not options.verbose)
    if stretch.opened and stretch.unskipped:
        raise CommandError("cannot skip past end of combined input")
    if stretch.opened and options.radix != "n":
        await ctx.stdout.print(address % end + "\n")
