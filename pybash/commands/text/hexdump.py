"""hexdump: dump files in hexadecimal, or in a format of your own."""

import re
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.text.dumps import C_NAMES, CONTROL_NAMES, DOTTED, Stretch, byte_count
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
    """Text, then a conversion that takes `size` bytes."""

    text: str
    size: int = 0
    show: Callable[[int, bytes], str] = lambda offset, data: ""
    width: int = 0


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
        return Piece(text, 0, lambda offset, _: directive.integer(offset), directive.width)
    if kind == "s":
        if not (size := size or directive.precision):
            raise CommandError("%s requires a precision or a byte count")
        return Piece(
            text, size, lambda _, data: directive.string(data.split(b"\0")[0].decode("latin-1")), directive.width
        )
    if (size := size or _SIZES[kind][0]) not in _SIZES[kind]:
        raise CommandError(f"bad byte count for conversion character {kind}")

    def show(data: bytes) -> str:
        if kind in _CHARACTERS:
            return directive.pad(_CHARACTERS[kind][data[0]])
        if kind in "eEfgG":
            return directive.real(struct.unpack("<d" if size == 8 else "<f", data)[0])
        return directive.integer(int.from_bytes(data, "little", signed=kind in "di"))

    shown = lru_cache(maxsize=1 << 16)(show)
    return Piece(text, size, lambda _, data: shown(data), directive.width)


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


def _render(pieces: list[Piece], offset: int, row: bytes, block: int) -> str:
    output, position, padded = list[str](), 0, row.ljust(block, b"\0")
    for text, size, show, width in pieces:
        past_end = position >= len(row) and len(row) < block
        output += text, " " * width if past_end else show(offset + position, padded[position : position + size])
        position += size
    return "".join(output)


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

    canonical = options.formats == [_CANONICAL]

    def show(offset: int, row: bytes) -> str:
        if canonical and len(row) == block:  # by far the commonest, and thirty times as fast so
            return f"{offset:08x}  {row[:8].hex(' ')}  {row[8:].hex(' ')}  |{row.translate(DOTTED).decode()}|\n"
        return "".join([_render(pieces, offset, row, block) for pieces in unrolled])

    stretch = Stretch(ctx, options.files, options.skip, options.limit)
    end = await stretch.dump(block, options.skip, show, not options.verbose) - stretch.unskipped
    if end and (endings := [unit for units in formats for unit in units if unit.at_end]):
        await ctx.stdout.write(_render(endings[-1].pieces, end, b"", 0).encode("latin-1"))
