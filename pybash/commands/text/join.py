"""join: join the lines of two sorted files on a common field."""

import re
from bisect import bisect_right

from pybash.commands import CommandError, Context, Input, command, flag, option
from pybash.commands.text.options import MergeOptions, field_separator
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import decode

_BLANKS = re.compile(rb"[ \t\n]+")
_BATCH = 1 << 12  # lines of output


def _field(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,18}", text):
        raise ValueError(f"invalid field number: ‘{text}’")
    return int(text) - 1


def _file(text: str) -> int:
    if text not in ("1", "2"):
        raise ValueError(f"invalid field number: ‘{text}’")
    return int(text) - 1


def _layout(text: str) -> list[tuple[int, int]]:
    """Pairs of a file, which is 0 for the join field, and a field."""
    layout = []
    for spec in re.split("[, \t]", text) if text != "auto" else ():
        if spec[:1] not in ("0", "1", "2"):
            raise ValueError(f"invalid file number in field spec: ‘{spec}’")
        if spec != "0" and spec[:2] not in ("1.", "2."):
            raise ValueError(f"invalid field specifier: ‘{spec}’")
        layout.append((0, 0) if spec == "0" else (int(spec[0]), _field(spec[2:])))
    return layout


class Options(MergeOptions):
    also: list[int] = option("-a", metavar="FILENUM", parse=_file, help="also print unpaired lines of file 1 or 2")
    only: list[int] = option("-v", metavar="FILENUM", parse=_file, help="print only unpaired lines of file 1 or 2")
    empty: bytes = option("-e", metavar="STRING", default=b"", help="print STRING for missing fields")
    ignore_case: bool = flag("-i", "--ignore-case", help="treat upper and lower case alike")
    first: int | None = option("-1", metavar="FIELD", parse=_field, help="join on this field of FILE1")
    second: int | None = option("-2", metavar="FIELD", parse=_field, help="join on this field of FILE2")
    both: int = option("-j", metavar="FIELD", parse=_field, default=0, help="join on this field of both files")
    layouts: list[list[tuple[int, int]]] = option(
        "-o", metavar="FORMAT", parse=_layout, help="print these fields (FILENUM.FIELD, or 0 for the key), or auto"
    )
    separator: bytes | None = option("-t", metavar="CHAR", parse=field_separator, help="fields are separated by CHAR")
    header: bool = flag("--header", help="take the first lines as headers, and print them joined")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """The fields of `-o` may be several words."""
        joined: list[str] = []
        for place, word in enumerate(words):
            if joined[-2:-1] == ["-o"] and re.fullmatch(r"[12]\.[0-9]+|0", word) and place < len(words) - 2:
                joined[-1] += "," + word
            else:
                joined.append(word)
        return joined


class Side:
    """One of the files. `line` is its current line, as `_arrange` leaves it, or None at the end."""

    def __init__(self, join: "Join", source: Input, field: int | None) -> None:
        self.join, self.options, self.name = join, join.options, source.name
        self.batches = source.line_lists(join.options.end)
        self.field = join.options.both if field is None else field
        self.raw: list[bytes] = []
        self.lines: list[bytes] = []
        self.keys: list[bytes] = []
        self.index = self.earlier = 0  # of `line`, and how many lines came before this batch
        self.orderly = self.disordered = False  # this batch; anything so far
        self.line: bytes | None = None
        self.key = b""
        self.width = 0  # of the first line, for -o auto

    def _arrange(self, lines: list[bytes]) -> None:
        """Leave one separator between fields. For the plain format, the key also moves to the front."""
        gap, field = self.join.gap, self.field
        if self.options.separator is None:
            text = b" ".join([b"", *lines])
            if b"\t" in text or b"\n" in text or b"  " in text:
                lines = [_BLANKS.sub(b" ", line.lstrip(b" \t\n")) for line in lines]
        if field:
            rows = [line.split(gap, field + 1) if line else [] for line in lines]
            keys = [row.pop(field) if field < len(row) else b"" for row in rows]
            if self.join.is_plain:
                lines = [gap.join([key, *row]) for key, row in zip(keys, rows, strict=True)]
        else:
            keys = [line.partition(gap)[0] for line in lines]
        self.lines, self.keys = lines, list(map(bytes.upper, keys)) if self.options.ignore_case else keys
        self.orderly = self.keys == sorted(self.keys)

    def move_to(self, index: int) -> None:
        self.index, self.line, self.key = index, self.lines[index], self.keys[index]

    async def advance(self) -> None:
        options, previous, index = self.options, self.key, self.index + 1
        if index >= len(self.lines):
            await self.join.flush()
            self.earlier, self.raw, index = self.earlier + len(self.raw), await anext(self.batches, []), 0
            self._arrange(self.raw)
            if not self.raw:
                self.line = None
                return
        self.move_to(index)
        checking = self.join.unpaired if options.check is None else options.check
        if checking and self.key < previous and not self.disordered:
            await self.join.flush()
            message = f"{self.name}:{self.earlier + index + 1}: is not sorted: {decode(self.raw[index])}"
            if options.check:
                raise CommandError(message)
            self.disordered = True
            await self.join.ctx.warn(message)

    async def take_group(self) -> list[bytes]:
        key, lines, size = self.key, [], 0
        while self.line is not None and self.key == key:
            lines.append(self.line)
            size += len(self.line) + OBJECT_SIZE
            if not self.index:
                self.join.ctx.budget.reserve(size)
            await self.advance()
        return lines

    def others(self, row: list[bytes]) -> list[bytes]:
        if self.options.layouts:
            row = (row + [b""] * self.width)[: self.width]
        return row[: self.field] + row[self.field + 1 :]


class Join:
    def __init__(self, ctx: Context, options: Options, first: Input, second: Input) -> None:
        self.ctx, self.options = ctx, options
        self.left, self.right = Side(self, first, options.first), Side(self, second, options.second)
        self.gap = b" " if options.separator is None else options.separator or b"\n"
        self.layout = [pair for layout in options.layouts for pair in layout]
        self.is_plain = not (options.layouts or options.empty)
        self.shown = options.also + options.only
        self.output: list[bytes] = []
        self.unpaired = False

    async def flush(self) -> None:
        lines, self.output = self.output, []
        await self.ctx.stdout.write_lines(lines, self.options.end)

    def format(self, one: bytes | None, two: bytes | None) -> bytes:
        gap = self.gap
        if self.is_plain:
            return one or two or b"" if one is None or two is None else one + b"".join(two.partition(gap)[1:])
        first, second = one.split(gap) if one else [], two.split(gap) if two else []
        key_row, key_field = (second, self.right.field) if one is None else (first, self.left.field)
        rows = key_row[key_field : key_field + 1] or [b""], first, second
        if self.layout:
            fields = [rows[file][field] if field < len(rows[file]) else b"" for file, field in self.layout]
        else:
            fields = rows[0] + self.left.others(first) + self.right.others(second)
        return gap.join([field or self.options.empty for field in fields] if self.options.empty else fields)

    def pair_all(self, ones: list[bytes], twos: list[bytes]) -> None:
        if not self.options.only:
            self.ctx.budget.reserve(sum(map(len, ones)) * len(twos) + sum(map(len, twos)) * len(ones))
            self.output += [self.format(one, two) for one in ones for two in twos]

    def hurry(self) -> None:
        """Do what `run` would, for as long as the lines are at hand and so known to be in order."""
        left, right, output, plain = self.left, self.right, self.output, self.is_plain
        ones, left_keys, i = left.lines, left.keys, left.index
        twos, right_keys, j = right.lines, right.keys, right.index
        pairs, lone_left, lone_right = not self.options.only, 0 in self.shown, 1 in self.shown
        unpaired, last_i, last_j = self.unpaired, len(ones) - 1, len(twos) - 1
        while i < last_i and j < last_j:
            key, other = left_keys[i], right_keys[j]
            if key == other:
                if key != left_keys[i + 1] and key != right_keys[j + 1]:
                    if pairs:
                        output.append(ones[i] + twos[j][len(key) :] if plain else self.format(ones[i], twos[j]))
                    i, j = i + 1, j + 1
                    continue
                end_i, end_j = bisect_right(left_keys, key, i), bisect_right(right_keys, key, j)
                if end_i > last_i or end_j > last_j or len(output) + (end_i - i) * (end_j - j) > _BATCH:
                    break
                self.pair_all(ones[i:end_i], twos[j:end_j])
                i, j = end_i, end_j
            elif key < other:
                if lone_left:
                    output.append(ones[i] if plain else self.format(ones[i], None))
                i, unpaired = i + 1, True
            else:
                if lone_right:
                    output.append(twos[j] if plain else self.format(None, twos[j]))
                j, unpaired = j + 1, True
        self.unpaired = unpaired
        left.move_to(i)
        right.move_to(j)

    async def run(self) -> None:
        left, right, options = self.left, self.right, self.options
        for side in left, right:
            await side.advance()
            side.width = side.line.count(self.gap) + 1 if side.line else 0
        if options.header and (left.line is not None or right.line is not None):
            self.output.append(self.format(left.line, right.line))
            for side in left, right:
                side.key = b""
                await side.advance()
        while left.line is not None or right.line is not None:
            both = left.line is not None and right.line is not None
            if both and left.orderly and right.orderly:
                self.hurry()
            if both and left.key == right.key:
                ones, twos = await left.take_group(), await right.take_group()
                for one in () if options.only else ones:
                    self.pair_all([one], twos)
                    if len(self.output) > _BATCH // 2:
                        await self.flush()
                continue
            side = left if right.line is None or (both and left.key < right.key) else right
            if (side is right) in self.shown:
                self.output.append(self.format(side.line, None) if side is left else self.format(None, side.line))
            await side.advance()
            self.unpaired = self.unpaired or both
        await self.flush()
        if left.disordered or right.disordered:
            raise CommandError("input is not in sorted order")


@command("join", usage="[OPTION]... FILE1 FILE2")
async def join(ctx: Context, options: Options) -> None:
    if options.files == ["-", "-"]:
        raise CommandError("both files cannot be standard input")
    await Join(ctx, options, await ctx.open(options.files[0]), await ctx.open(options.files[1])).run()
