"""base64 and base32: encode bytes as text, or decode them."""

import base64
import re

from pybash.commands import Arguments, CommandError, Context, Input, command, flag, operands, option
from pybash.commands.text.options import integer

_LETTERS = bytes(range(65, 91))
_ALPHABETS = {"base64": _LETTERS + _LETTERS.lower() + b"0123456789+/", "base32": _LETTERS + b"234567"}
_PADDED = {
    "base64": rb"[^=]{2}==|[^=]{3}=",
    "base32": rb"[^=]{2}={6}|[^=]{4}={4}|[^=]{5}={3}|[^=]{7}=",
}


class Options(Arguments):
    decode: bool = flag("-d", "--decode", help="decode")
    ignore_garbage: bool = flag("-i", "--ignore-garbage", help="when decoding, skip what is not in the alphabet")
    wrap: int = option(
        "-w", "--wrap", metavar="COLS", parse=integer("wrap size"), default=76, help="line length; 0 for one line"
    )
    files: list[str] = operands("FILE", most=1)


async def _encode(ctx: Context, source: Input, wrap: int) -> None:
    encode, column = base64.b64encode if ctx.name == "base64" else base64.b32encode, 0
    while text := encode(await source.read(15 * 57 * 128)):
        if wrap:
            first = wrap - column
            lines = [text[:first], *(text[start : start + wrap] for start in range(first, len(text) + 1, wrap))]
            text, column = b"\n".join(lines), (column + len(text)) % wrap
        await ctx.stdout.write(text)
    if column:
        await ctx.stdout.write(b"\n")


async def _decode(ctx: Context, source: Input, ignore_garbage: bool) -> None:
    alphabet, (decode, group) = _ALPHABETS[ctx.name], (base64.b64decode, 4)
    if ctx.name == "base32":
        decode, group = base64.b32decode, 8  # type: ignore[assignment]
    garbage = bytes(range(256)).translate(None, alphabet + b"=")
    letters = re.compile(b"[%b]*" % alphabet)
    pending = b""
    async for block in source.blocks():
        text, position, output = pending + block.translate(None, garbage if ignore_garbage else b"\n"), 0, []
        while run := letters.match(text, position):
            position += len(run[0]) // group * group
            last = text[position : position + group]
            padded = re.fullmatch(_PADDED[ctx.name], last) and len(last.translate(None, garbage)) == group
            position += group * bool(padded)
            output.append(decode(text[run.start() : position]))
            if not padded:
                break
        await ctx.stdout.write(b"".join(output))
        if len(pending := text[position:]) >= group:
            break
    if pending:
        good = pending[: len(pending) - len(pending.lstrip(alphabet))]
        if ctx.name == "base64":  # it writes the bytes that were complete before the fault
            await ctx.stdout.write(decode(good.ljust(4, b"A"))[: len(good) * 3 // 4])
        raise CommandError("invalid input")


@command("base64", "base32", summary="encode bytes as text, or decode them.")
async def basenc(ctx: Context, options: Options) -> None:
    async for source in ctx.inputs(options.files, cannot_read="read error: {reason}"):
        await (_decode(ctx, source, options.ignore_garbage) if options.decode else _encode(ctx, source, options.wrap))
