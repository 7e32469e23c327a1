"""dd: copy and convert data in blocks."""

import math
import os
from time import monotonic

from pybash.commands import Arguments, CommandError, Context, Input, Output, UsageError, command, operands
from pybash.commands.shared.bulk import cut_into
from pybash.commands.shared.failures import Failing, quoted
from pybash.commands.shared.sizes import parse_size
from pybash.kernel.files import BLOCK, RegularFile

_NOTES = """Operands: if=FILE of=FILE bs= ibs= obs= cbs=BYTES count= skip= seek=BLOCKS status=none|noxfer|progress
  conv=lcase,ucase,swab,sync,block,unblock,excl,nocreat,notrunc,noerror,sparse,fsync,fdatasync
  iflag= and oflag=append,fullblock,count_bytes,skip_bytes,seek_bytes,direct,sync,dsync,nocache,noatime,nonblock
A number may end in c, w, b, K, M, G, KB and so on, or be a product such as 2x512. A count ending in B is of bytes."""
_FLAGS = "append fullblock count_bytes skip_bytes seek_bytes direct sync dsync nocache noatime nonblock noctty binary"
_WORDS = {
    "conv": ("conversion", "lcase ucase swab sync block unblock excl nocreat notrunc noerror sparse fsync fdatasync"),
    "iflag": ("input flag", _FLAGS),
    "oflag": ("output flag", _FLAGS),
    "status": ("status level", "none noxfer progress"),
}
_NUMBERS = {"bs": "bs", "ibs": "ibs", "obs": "obs", "cbs": "cbs", "count": "count", "skip": "skip", "seek": "seek"}
_NUMBERS |= {"iseek": "skip", "oseek": "seek"}


class Options(Arguments):
    settings: list[str] = operands("OPERAND")


def _number(text: str) -> int:
    def factor(part: str) -> int:
        if part[-1:] in ("c", "w", "B") and part[-2:-1].isdigit():
            return parse_size(part[:-1]) * (2 if part[-1] == "w" else 1)
        return parse_size(part)

    try:
        number = math.prod(map(factor, text.split("x", 20)))
    except ValueError:
        number = -1
    if not 0 <= number < 1 << 63:
        raise CommandError(f"invalid number: ‘{text}’")
    return number


class Settings:
    def __init__(self, words: list[str]) -> None:
        self.paths: dict[str, str] = {}
        self.numbers: dict[str, int] = {}
        self.words: dict[str, set[str]] = {name: set() for name in _WORDS}
        for word in words:
            name, equals, text = word.partition("=")
            if equals and name in ("if", "of"):
                self.paths[name] = text
            elif equals and name in _NUMBERS:
                name = _NUMBERS[name]
                self.numbers[name] = _number(text)
                if name.endswith("bs") and not self.numbers[name]:
                    raise CommandError(f"invalid number: ‘{text}’")
                self.words["iflag"].update([name + "_bytes"] * text.endswith("B"))
            elif equals and name in _WORDS:
                for item in text.split(","):
                    if item not in _WORDS[name][1].split():
                        raise UsageError(f"invalid or unsupported {_WORDS[name][0]}: ‘{item}’")
                    self.words[name].add(item)
            else:
                raise UsageError(f"unrecognized operand ‘{word}’")
        self.conv, self.flags = self.words["conv"], self.words["iflag"] | self.words["oflag"]
        self.ibs, self.obs = (self.numbers.get("bs") or self.numbers.get(name, 512) for name in ("ibs", "obs"))
        for first, second in (("lcase", "ucase"), ("block", "unblock"), ("excl", "nocreat")):
            if {first, second} <= self.conv:
                raise CommandError(f"cannot combine {first} and {second}")
        if "cbs" not in self.numbers:
            self.conv -= {"block", "unblock"}

    def in_bytes(self, name: str, block: int) -> int:
        return self.numbers.get(name, 0) * (1 if name + "_bytes" in self.flags else block)


class Converter:
    """The conversions that change the data. They hold back what is not yet a whole pair or record."""

    def __init__(self, ctx: Context, settings: Settings) -> None:
        self.ctx = ctx
        self.conv = settings.conv
        self.size = settings.numbers.get("cbs", 0)
        self.odd = self.partial = b""
        self.truncated = 0

    def convert(self, data: bytes, last: bool = False) -> bytes:
        conv, size = self.conv, self.size
        data = data.lower() if "lcase" in conv else data.upper() if "ucase" in conv else data
        if "swab" in conv:
            pairs = bytearray(self.odd + data)
            self.odd = bytes([pairs.pop()]) if len(pairs) % 2 else b""
            pairs[::2], pairs[1::2] = pairs[1::2], pairs[::2]
            data = bytes(pairs) + self.odd * last
        if "block" in conv:
            *lines, rest = (self.partial + data).split(b"\n")
            self.partial = rest[: size + 1]
            lines += [rest] * (last and bool(rest))
            self.truncated += sum(len(line) > size for line in lines)
            self.ctx.budget.reserve(size * len(lines))
            return b"".join([line[:size].ljust(size) for line in lines])
        if "unblock" in conv:
            data = self.partial + data
            end = len(data) if last else len(data) - len(data) % size
            self.partial = data[end:]
            return b"".join([record.rstrip(b" ") + b"\n" for record in cut_into(data[:end], size)])
        return data


async def _open_ends(ctx: Context, settings: Settings) -> tuple[Input, Output]:
    source, output, conv = ctx.stdin, ctx.stdout, settings.conv
    if (path := settings.paths.get("if")) is not None:
        with Failing("failed to open {}", path):
            source = await ctx.open("./-" if path == "-" else path)
    seek = settings.in_bytes("seek", settings.obs)
    if (path := settings.paths.get("of")) is not None:
        with Failing("failed to open {}", path):
            if "nocreat" in conv:
                await ctx.fs.stat(path)
            output = await ctx.create(path, "x" if "excl" in conv else "a" if "append" in settings.flags else "u")
            if "notrunc" not in conv and isinstance(output.file, RegularFile):
                output.file.truncate(seek)
    if seek:
        with Failing("{}: cannot seek", path or "standard output"):
            output.file.seek(seek, os.SEEK_CUR)
    skip = settings.in_bytes("skip", settings.ibs)
    while skip and (block := await source.read_block(min(skip, 1 << 24))):
        skip -= len(block)
    if skip and "none" not in settings.words["status"]:
        await ctx.warn(f"{settings.paths.get('if') or quoted('standard input')}: cannot skip to specified offset")
    return source, output


def _amount(size: float, base: int) -> str:
    power = min(4, int(math.log(max(size, 1), base) + 1e-9))
    prefix = ("", "Ki", "Mi", "Gi", "Ti")[power] if base == 1024 else ("", "k", "M", "G", "T")[power]
    return f"{size / base**power:.{int(size / base**power < 9.95)}f} {prefix}B"


def _transfer(size: int, seconds: float) -> str:
    amounts = ", ".join(_amount(size, base) for base in (1000, 1024) if size >= base)
    rate = _amount(size / max(seconds, 1e-6), 1000)
    return f"{size} byte{'s' * (size != 1)}{amounts and f' ({amounts})'} copied, {seconds:g} s, {rate}/s\n"


@command("dd", notes=_NOTES)
async def dd(ctx: Context, options: Options) -> None:
    settings, started = Settings(options.settings), monotonic()
    ibs, obs, conv = settings.ibs, settings.obs, settings.conv
    ctx.hold(ibs * ("sync" in conv))
    source, output = await _open_ends(ctx, settings)
    converter = Converter(ctx, settings)
    left = settings.in_bytes("count", ibs) if "count" in settings.numbers else 1 << 63
    # Only from a pipe can a block come short, so other input is read many blocks at once.
    is_pipe = source.stat().is_fifo and "fullblock" not in settings.flags
    whole = partial = written = 0
    while left > 0:
        size = min(left, ibs if is_pipe else max(ibs, BLOCK - BLOCK % ibs))
        if not (data := await (source.read_block(size) if is_pipe else source.read(size))):
            break
        whole, partial = whole + len(data) // ibs, partial + bool(len(data) % ibs)
        left -= size
        if "sync" in conv:
            data += (b" " if conv & {"block", "unblock"} else b"\0") * (-len(data) % ibs)
        data = converter.convert(data) if conv else data
        written += len(data)
        with Failing("error writing {}", settings.paths.get("of", "standard output")):
            await output.write(data)
    data = converter.convert(b"", last=True)
    await output.write(data)
    written += len(data)
    if conv & {"fsync", "fdatasync"} and not isinstance(output.file, RegularFile):
        await ctx.error(f"fsync failed for {quoted(settings.paths.get('of', 'standard output'))}: Invalid argument")
    as_read = "bs" in settings.numbers and not conv & {"sync", "block", "unblock", "swab", "lcase", "ucase"}
    out = (whole, partial) if as_read else (written // obs, int(bool(written % obs)))
    report = f"{whole}+{partial} records in\n{out[0]}+{out[1]} records out\n"
    if converter.truncated:
        report += f"{converter.truncated} truncated record{'s' * (converter.truncated > 1)}\n"
    status = settings.words["status"]
    if "none" not in status:
        await ctx.stderr.print(report + ("" if "noxfer" in status else _transfer(written, monotonic() - started)))
