"""xxd: make a hex dump, or turn one back into bytes."""

import re
from collections.abc import Sequence

from pybash.commands import Arguments, CommandError, Context, Input, Output, command, either, flag, operands, option
from pybash.commands.shared.bulk import cut_into, format_rows
from pybash.commands.text.dumps import DOTTED, Stretch, dotted

_NAMES = "autoskip bits cols EBCDIC group groupsize include len name offset plain postscript ps revert seek skip upper"
_LONG_NAMES = {name: "-" + name[0] for name in _NAMES.split()} | {"capitalize": "-C"}
_NOT_HEX = bytes(range(256)).translate(None, b"0123456789abcdefABCDEF")


def _number(text: str) -> int:
    """As C's strtol reads it."""
    match = re.match(r"\s*([-+]?)(?:0[xX]([0-9a-fA-F]{1,16})|(0[0-7]{0,21})|([0-9]{1,19}))", text)
    if not match:
        return 0
    return int(match[1] + (match[2] or match[3] or match[4]), 16 if match[2] else 8 if match[3] else 10)


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-v",)
    autoskip: bool = flag("-a", help="print * for rows of zeros")
    style: str = either(
        flag("-b", value="bits", help="dump binary digits"),
        flag("-e", value="little", help="dump little-endian groups"),
        flag("-i", value="include", help="write a C array"),
        flag("-p", value="plain", help="dump only the digits"),
        default="hex",
    )
    capitalize: bool = flag("-C", help="put the array's name in capitals")
    columns: int | None = option("-c", metavar="N", parse=_number, help="dump N bytes on each line")
    ebcdic: bool = flag("-E", help="show the text as EBCDIC")
    group: int | None = option("-g", metavar="N", parse=_number, help="put N bytes in each group")
    limit: int | None = option("-l", metavar="N", parse=_number, help="stop after N bytes")
    name: str | None = option("-n", metavar="NAME", help="the array's name")
    shift: int = option("-o", metavar="N", parse=_number, default=0, help="add N to the offsets shown")
    revert: bool = flag("-r", help="turn a dump back into bytes")
    decimal: bool = flag("-d", help="show offsets in decimal")
    seek: int = option("-s", metavar="N", parse=_number, default=0, help="start at byte N; from the end if negative")
    upper: bool = flag("-u", help="use capital hex digits")
    files: list[str] = operands("FILE", most=2)

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """Options have longer names too, behind one dash or two."""
        return [_LONG_NAMES.get(word.lstrip("-"), word) if word.startswith("-") else word for word in words]


class Rows:
    """The usual layout: offset, groups of digits, text."""

    def __init__(self, options: Options, columns: int) -> None:
        self.options, self.columns = options, columns
        default = {"bits": 1, "little": 4}.get(options.style, 2)
        group = default if options.group is None or options.group < 0 else options.group
        self.group = group = min(group or columns, columns)
        if options.style == "little" and group & group - 1:
            raise CommandError("number of octets per group must be a power of 2 with -e.")
        self.width = (((8 if options.style == "bits" else 2) * group + 1) * columns - 1) // group
        self.glyphs = (
            bytes(range(256)).decode("cp037").encode("latin-1").translate(DOTTED) if options.ebcdic else DOTTED
        )

    def _digits(self, row: bytes) -> str:
        if self.options.style == "hex":
            return row.hex(" ", -self.group)
        if self.options.style == "bits":
            return " ".join("".join(f"{byte:08b}" for byte in part) for part in cut_into(row, self.group))
        return " ".join(part[::-1].hex().rjust(2 * self.group) for part in cut_into(row, self.group))

    def show(self, offset: int, rows: bytes) -> str:
        options, columns = self.options, self.columns
        if columns % self.group:
            digits = list(map(self._digits, cut_into(rows, columns)))
        else:
            digits = cut_into(self._digits(rows), self.width + 1)
        addresses: Sequence[int] = range(offset, offset + len(rows), columns)
        if offset < 0 or offset >> 63:
            addresses = [address % 2**64 for address in addresses]
        template = f"%08{'d' if options.decimal and options.style != 'bits' else 'x'}: %-{self.width + 1}s %s\n"
        digits = list(map(str.upper, digits)) if options.upper else digits
        return format_rows(template, addresses, digits, dotted(rows, columns, self.glyphs))


async def _dump(stretch: Stretch, output: Output, options: Options, columns: int, offset: int) -> None:
    show, zeros, run = Rows(options, columns).show, bytes(columns), 0

    def skipped(hidden: int, upto: int) -> str:
        return show(upto - columns, zeros) if hidden == 1 else "*\n" * (hidden > 1)

    async for chunk in stretch.chunks(columns):
        lines, step = [], columns if options.autoskip else len(chunk)
        for start in range(0, len(chunk), step):
            row = chunk[start : start + step]
            if options.autoskip and row == zeros:
                run += 1
            elif run:
                lines.append(skipped(run - 1, offset + start))
                run = 0
            if run < 2:
                lines.append(show(offset + start, row))
        offset += len(chunk)
        await output.print("".join(lines))
    if run > 1:  # the last row always shows
        await output.print(skipped(run - 2, offset - columns) + show(offset - columns, zeros))


async def _include(stretch: Stretch, output: Output, options: Options, columns: int) -> None:
    name = options.name or (stretch.paths[0] if stretch.paths[0] != "-" else "")
    name = "__" * name[:1].isdigit() + re.sub(r"[^A-Za-z0-9]", "_", name)
    name, length = (name.upper(), "LEN") if options.capitalize else (name, "len")
    await output.print(f"unsigned char {name}[] = {{\n" * bool(name))
    total = 0
    async for chunk in stretch.chunks(columns):
        rows = (row.hex(" ") for row in cut_into(chunk, columns))
        text = ",\n" * bool(total) + ",\n".join("  0x" + row.replace(" ", ", 0x") for row in rows)
        await output.print(text.upper() if options.upper else text)
        total += len(chunk)
    await output.print("\n" * bool(total) + f"}};\nunsigned int {name}_{length} = {total};\n" * bool(name))


async def _revert(ctx: Context, source: Input, output: Output, options: Options, columns: int) -> None:
    position, odd = 0, b""

    async def move(target: int) -> None:
        if output.file.stat().is_file and target >= 0:
            output.file.seek(target)
        elif target < position:
            raise CommandError("Sorry, cannot seek backwards.", 5)
        else:
            for start in range(position, target, 1 << 16):
                await output.write(bytes(min(target - start, 1 << 16)))

    if options.style == "plain":
        if options.seek:
            await move(options.seek)
        async for block in source.blocks():
            digits = odd + block.translate(None, _NOT_HEX)
            odd = digits[len(digits) // 2 * 2 :]
            await output.write(bytes.fromhex(digits.removesuffix(odd).decode()))
        return
    row = re.compile(
        rb"^[^0-9a-f\n]*([0-9a-f]{1,16})[^0-9a-f\n]((?:[^0-9a-f\n]?[0-9a-f]{2}){0,%d})" % columns, re.I | re.M
    )
    async for block in source.line_blocks():
        data = bytearray()
        for address, digits in row.findall(block):
            if (target := int(address, 16) + options.seek) != position:
                await output.write(bytes(data))
                await move(target)
                data.clear()
            part = bytes.fromhex(digits.translate(None, _NOT_HEX).decode())
            data += part
            position = target + len(part)
        await output.write(bytes(data))


@command("xxd", usage="[OPTION]... [INPUT [OUTPUT]]", failure=2)
async def xxd(ctx: Context, options: Options) -> None:
    path, target = [*options.files, "-", "-"][:2]
    columns = options.columns or {"plain": 30, "include": 12, "bits": 6}.get(options.style, 16)
    if columns < 0 or (columns > 256 and options.style not in ("plain", "include")):
        raise CommandError("invalid number of columns (max. 256).", 1)
    source = await ctx.open(path)
    output = ctx.stdout if target == "-" else await ctx.create(target, "u" if options.revert else "w")
    if options.revert:
        if options.style not in ("hex", "plain"):
            raise CommandError("Sorry, cannot revert this type of hexdump", 255)
        return await _revert(ctx, source, output, options, columns)
    start = options.seek if options.seek >= 0 else source.stat().size + options.seek
    if start < 0:
        raise CommandError("Sorry, cannot seek.", 4)
    stretch = Stretch(ctx, [path], start, options.limit if (options.limit or 0) >= 0 else None)
    if options.style == "include":
        await _include(stretch, output, options, columns)
    elif options.style == "plain":
        async for chunk in stretch.chunks(columns):
            text = chunk.hex() if options.columns == 0 else chunk.hex("\n", -columns) + "\n"
            await output.print(text.upper() if options.upper else text)
        await output.print("\n" * (options.columns == 0))
    else:
        await _dump(stretch, output, options, columns, start + options.shift)
