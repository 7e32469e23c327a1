"""iconv: convert text from one encoding to another."""

import codecs
import re
from encodings.aliases import aliases
from unicodedata import combining, normalize

from pybash.commands import Arguments, CommandError, Context, Input, Output, command, flag, operands, option
from pybash.kernel.pipes import Collector

_SYNONYMS = {"": "utf-8", "UCS-2": "utf-16-le", "UCS-2LE": "utf-16-le", "UCS-2BE": "utf-16-be", "UCS-4": "utf-32-be"}
_SYNONYMS |= {"UCS-4LE": "utf-32-le", "UCS-4BE": "utf-32-be", "UNICODE": "utf-16", "LATIN-9": "iso8859-15"}
_CHARSETS = r"ascii|utf-(7|8|16|32)(-[bl]e)?|(iso|cp|koi8|mac|euc|gb|big5|shift_jis|tis|hp|johab|kz|ptcp).*"
# What has no plain form by Unicode's decomposition.
_PAIRS = """ß=ss æ=ae Æ=AE œ=oe Œ=OE ø=o Ø=O đ=d Đ=D ð=d Ð=D ł=l Ł=L þ=th Þ=TH ı=i €=EUR £=GBP ¥=JPY ¢=c ©=(C)
    ®=(R) ™=(TM) «=<< »=>> ‹=< ›=> ‘=' ’=' ‚=, “=" ”=" „=,, ‐=- ‑=- –=- —=-- −=- •=o ×=x ÷=/ ·=. µ=u →=-> ←=<- ≤=<=
    ≥=>= ≠=!= ±=+/- ¡=!"""
_LOOKALIKES = {pair[0]: pair[2:] for pair in _PAIRS.split()}


class Options(Arguments):
    help_spellings = ("-?", "--usage")
    version_spellings = ("-V",)
    source: str = option("-f", "--from-code", metavar="NAME", default="", help="the input's encoding")
    target: str = option("-t", "--to-code", metavar="NAME", default="", help="the output's; add //TRANSLIT or //IGNORE")
    listing: bool = flag("-l", "--list", help="list the encodings")
    omit: bool = flag("-c", help="leave out what cannot be converted")
    output: str = option("-o", "--output", metavar="FILE", default="-", help="write to FILE")
    silent: bool = flag("-s", "--silent", help="has no effect")
    verbose: bool = flag("--verbose", help="name each file on standard error")
    files: list[str] = operands("FILE")


def _codec(text: str) -> codecs.CodecInfo | None:
    name = text.upper().partition("/")[0]
    try:
        codec = codecs.lookup(re.sub(r"^UTF(16|32)", r"UTF-\1", _SYNONYMS.get(name, name)))
    except (LookupError, ValueError):
        return None
    return codec if re.fullmatch(_CHARSETS, codec.name) else None


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    plain = _LOOKALIKES.get(char) or "".join(part for part in normalize("NFKD", char) if not combining(part))
    return plain if plain.isascii() else "?", error.start + 1


codecs.register_error("pybash.transliterate", _transliterate)


async def _convert(
    source: Input, output: Output, options: Options, old: codecs.CodecInfo, new: codecs.CodecInfo
) -> None:
    lenient = options.omit or "IGNORE" in options.target.upper()
    unencodable = "pybash.transliterate" if "TRANSLIT" in options.target.upper() else "ignore" if lenient else "strict"
    decoder, encoder = old.incrementaldecoder("ignore" if lenient else "strict"), new.incrementalencoder(unencodable)
    block, offset = await source.read(4), 0
    if old.name in ("utf-16", "utf-32") and not block.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        decoder.decode("".encode(old.name))  # no byte order mark means little-endian
    while block:
        state, fault = decoder.getstate(), None
        try:
            text = decoder.decode(block)
        except UnicodeDecodeError as error:
            decoder.setstate((b"", state[1]))
            text, fault = decoder.decode(error.object[: error.start]), offset - len(state[0]) + error.start
        try:
            await output.write(encoder.encode(text) if text else b"")
        except UnicodeEncodeError as error:
            await output.write(encoder.encode(text[: error.start]))
            fault = offset - len(state[0]) + len(text[: error.start].encode(old.name, "replace"))
        if fault is not None:
            raise CommandError(f"illegal input sequence at position {fault}")
        offset += len(block)
        block = await source.read_block()
    if decoder.getstate()[0]:
        raise CommandError("incomplete character or shift sequence at end of buffer")
    await output.write(encoder.encode("", True) if offset else b"")


@command("iconv")
async def iconv(ctx: Context, options: Options) -> None:
    if options.listing:
        names = {codec.name.upper().replace("ISO8", "ISO-8") for codec in map(_codec, aliases.values()) if codec}
        return await ctx.stdout.print("".join(f"{name}//\n" for name in sorted(names)))
    old, new = _codec(options.source), _codec(options.target)
    if not (old and new):
        which = f"to `{options.target}'" if old else f"from `{options.source}'"
        raise CommandError(f"conversion {which} is not supported")
    # Converting a file onto itself must not lose it.
    converted = Collector(ctx.budget)
    output = ctx.stdout if options.output == "-" else Output(converted, ctx.budget)
    try:
        async for source in ctx.inputs(options.files, "cannot open input file `{path}': {reason}"):
            if options.verbose:
                await ctx.stderr.print(f"{source.name}:\n")
            await _convert(source, output, options, old, new)
    finally:
        data = await converted.collect()
    if options.output != "-":
        await (await ctx.create(options.output)).write(data)
