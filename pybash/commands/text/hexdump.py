"""hexdump: dump files in hexadecimal, or in a format of your own."""

import re
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.shared.bulk import Memo, cut_into, format_rows
from pybash.commands.text.dumps import C_NAMES, CONTROL_NAMES, DOTTED, Stretch, byte_count, dotted
from pybash.runtime.printf import Directive, parse_format
from pybash.syntax.escapes import unescape
from pybash.text import decode, encode

_UNIT = re.compile(r'\s*([0-9]{0,7})\s*(?:/\s*([0-9]{1,7}))?\s*"((?:[^"\\]|\\.)*)"\s*')
_CONVERSION = re.compile(r"(%[-+ #0]*[0-9]{0,4}(?:\.[0-9]{0,4})?)(_[aA][dox]|_.|.?)")
_NAMES = [*CONTROL_NAMES.replace("nl", "lf").split(), *map(chr, range(32, 127)), "del"]
_NAMES += [f"{byte:x}" for byte in range(128, 256)]
_CHARACTERS = {"c": list(map(chr, range(256))), "_c": C_NAMES, "_p": list(DOTTED.decode()), "_u": _NAMES}
_SIZES = dict.fromkeys("diouxX", (4, 1, 2, 8)) | dict.fromkeys("eEfgG", (8, 4)) | dict.fromkeys(_CHARACTERS, (1,))
_CANONICAL = '"%08.8_Ax\\n"\n"%08.8_ax  " 8/1 "%02x " "  " 8/1 "%02x "\n"  |" 16/1 "%_p" "|\\n"'


def _standard(cells: str) -> str:
    return f'"%07.7_Ax\\n"\n"%07.7_ax " {cells} "\\n"'


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    formats: list[str | tuple[str]] = either(
        flag("-b", "--one-byte-octal", value=_standard('16/1 "%03o "'), help="bytes in octal"),
        flag("-c", "--one-byte-char", value=_standard('16/1 "%3_c "'), help="bytes as characters"),
        flag("-C", "--canonical", value=_CANONICAL, help="bytes in hexadecimal, and as text"),
        flag("-d", "--two-bytes-decimal", value=_standard('8/2 "  %05u "'), help="pairs of bytes in decimal"),
        flag("-o", "--two-bytes-octal", value=_standard('8/2 " %06o "'), help="pairs of bytes in octal"),
        flag("-x", "--two-bytes-hex", value=_standard('8/2 "   %04x "'), help="pairs of bytes in hexadecimal"),
        option("-e", "--format", metavar="FORMAT", parse=str, help='units such as 16/1 "%02x " "\\n"'),
        option("-f", "--format-file", metavar="FILE", parse=lambda path: (path,), help="read formats from FILE"),
    )
    limit: int | None = option(
        "-n", "--length", metavar="N", parse=byte_count("failed to parse length: '{}'"), help="dump at most N bytes"
    )
    skip: int = option(
        "-s", "--skip", metavar="N", parse=byte_count("failed to parse offset: '{}'"), default=0, help="skip N bytes"
    )
    verbose: bool = flag("-v", "--no-squeezing", help="print lines that repeat, instead of *")
    color: None = refused("-L", "--color")
    files: list[str] = operands("FILE")


class Piece(NamedTuple):
    """Text, then perhaps a conversion. With a `code` for `struct` it shows a value, and without one the offset."""

    text: str
    code: str = ""
    show: Callable[[Any], str] | None = None
    width: int = 0

    @property
    def size(self) -> int:
        return struct.calcsize("<" + self.code)


class Unit(NamedTuple):
    count: int | None  # type: ignore[assignment]
    pieces: list[Piece]
    at_end: bool

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)


def _piece(text: str, start: str, kind: str, size: int | None) -> Piece:
    if kind[:2] not in ("_a", "_A", "s") and kind not in _SIZES:
        raise CommandError(f"bad conversion character %{kind}")
    directive = parse_format(start + ("s" if kind in _CHARACTERS else kind[-1]))[0]
    assert isinstance(directive, Directive)
    if kind[:2] in ("_a", "_A"):
        plain = re.fullmatch(r"%0?([1-9])\.\1", start)  # Python's % means the same by these, and is far quicker
        return Piece(text, "", f"%0{plain[1]}{kind[-1]}".__mod__ if plain else directive.integer, directive.width)
    if kind == "s":
        if not (size := size or directive.precision):
            raise CommandError("%s requires a precision or a byte count")
        return Piece(
            text, f"{size}s", lambda data: directive.string(data.split(b"\0")[0].decode("latin-1")), directive.width
        )
    if (size := size or _SIZES[kind][0]) not in _SIZES[kind]:
        raise CommandError(f"bad byte count for conversion character {kind}")
    if kind in _CHARACTERS:
        return Piece(
            text, "B", Memo[int, str](lambda byte: directive.pad(_CHARACTERS[kind][byte])).__getitem__, directive.width
        )
    if kind in "eEfgG":
        return Piece(text, "d" if size == 8 else "f", directive.real, directive.width)
    code = ("bhiq" if kind in "di" else "BHIQ")[size.bit_length() - 1]
    return Piece(text, code, Memo(directive.integer).__getitem__ if size <= 2 else directive.integer, directive.width)


def _units(text: str) -> list[Unit]:
    units, position = [], 0
    while position < len(text):
        if not (match := _UNIT.match(text, position)):
            raise CommandError(f"bad format {{{text}}}")
        position = match.end()
        *parts, last = _CONVERSION.split(encode(unescape(match[3], "format")[0]).decode("latin-1"))
        size = int(match[2]) if match[2] else None
        pieces = [_piece(parts[at], parts[at + 1], parts[at + 2], size) for at in range(0, len(parts), 3)]
        if size and sum(bool(piece.size) for piece in pieces) > 1:
            raise CommandError("byte count with multiple conversion characters")
        units.append(Unit(int(match[1]) if match[1] else None, [*pieces, Piece(last)], "_A" in "".join(parts[2::3])))
    return units


def _size(units: list[Unit]) -> int:
    return sum(unit.size * (unit.count or 1) for unit in units)


def _unroll(units: list[Unit], block: int) -> list[Piece]:
    """A last unit without a count repeats to fill the block. The last of a unit's repeats drops a trailing blank."""
    pieces: list[Piece] = []
    for unit in units:
        if unit.at_end:
            break
        count = unit.count or 1 + ((block - _size(units)) // unit.size if unit is units[-1] and unit.size else 0)
        pieces += unit.pieces * count
        if count > 1 and pieces[-1].text[-1:].isspace():
            pieces[-1] = Piece(pieces[-1].text[:-1])
    return pieces


def _render(formats: list[list[Piece]], offset: int, rows: bytes, block: int) -> str:
    """A column at a time. Past the end of a short row, conversions give blanks."""
    template, columns, count = [], list[Sequence[str]](), max(len(rows) // block, 1)
    for pieces in formats:
        codes = "".join([piece.code for piece in pieces])
        layout = f"<{codes}{block - struct.calcsize('<' + codes)}x"
        values = zip(*struct.iter_unpack(layout, rows.ljust(block, b"\0")), strict=True)
        position = 0
        for piece in pieces:
            template.append(piece.text.replace("%", "%%"))
            if piece.show and len(rows) < block and position >= len(rows):
                template.append(" " * piece.width)
            elif piece.show:
                places = range(offset + position, offset + position + count * block, block)
                columns.append(list(map(piece.show, next(values) if piece.code else places)))
                template.append("%s")
            position += piece.size
    return format_rows("".join(template), *columns) if columns else "".join(template) % () * count


@command("hexdump")
async def hexdump(ctx: Context, options: Options) -> None:
    lines: list[str] = []
    for given in options.formats or [_standard('8/2 "%04x "')]:
        text = given if isinstance(given, str) else decode(await (await ctx.open(given[0])).read())
        lines += [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    formats = list(map(_units, lines))
    block = max(map(_size, formats), default=0)
    ctx.budget.reserve(sum((unit.count or block) * len(unit.pieces) * 64 for units in formats for unit in units))
    if not block:
        return
    unrolled = [_unroll(units, block) for units in formats]
    row_size = sum(len(piece.text) + piece.width + 64 for pieces in unrolled for piece in pieces)
    canonical = options.formats == [_CANONICAL]

    def show(offset: int, rows: bytes) -> str:
        ctx.budget.reserve(len(rows) // block * row_size)
        if canonical and len(rows) >= block:  # by far the commonest, and five times as fast so
            halves, addresses = cut_into(rows.hex(" ") + " ", 24), range(offset, offset + len(rows), block)
            return format_rows("%08x  %s %s |%s|\n", addresses, halves[::2], halves[1::2], dotted(rows, block))
        return _render(unrolled, offset, rows, block)

    stretch = Stretch(ctx, options.files, options.skip, options.limit)
    end = await stretch.dump(block, options.skip, show, not options.verbose) - stretch.unskipped
    if end and (endings := [unit for units in formats for unit in units if unit.at_end]):
        zeros = bytes(max(endings[-1].size, 1))
        await ctx.stdout.write(_render([endings[-1].pieces], end, zeros, len(zeros)).encode("latin-1"))
