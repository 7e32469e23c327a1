"""tac: print lines in reverse order."""

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option
from pybash.commands.shared.regexes import basic_regex, emacs_to_basic
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import decode, encode

_LONGEST_SEPARATOR = 4096
_BLOCK = 1 << 15


class Options(Arguments):
    before: bool = flag("-b", "--before", help="attach the separator before each record instead of after")
    regex: bool = flag("-r", "--regex", help="take the separator as a regular expression")
    separator: bytes = option("-s", "--separator", metavar="STRING", default=b"\n", help="end records with STRING")
    files: list[str] = operands("FILE")


async def _reverse_by_regex(ctx: Context, text: str, options: Options) -> str:
    """Separators are looked for from the end, so each match starts as late as it can."""
    if not options.separator:
        raise CommandError("separator cannot be empty")
    pattern = basic_regex(emacs_to_basic(decode(options.separator)))
    records: list[str] = []
    record_end = limit = len(text)
    for position in reversed(range(len(text))):
        start = max(position - 1, 0)  # one character of context, for anchors
        if match := pattern.match(text[start : min(limit, position + _LONGEST_SEPARATOR)], position - start):
            cut = position if options.before else start + match.end()
            records.append(text[cut:record_end])
            record_end, limit = cut, position
        if not position % 4096:
            await ctx.budget.pause()
    return "".join(records) + text[:record_end]


@command("tac")
async def tac(ctx: Context, options: Options) -> None:
    separator = options.separator or b"\0"
    messages = "failed to open {quoted} for reading: {reason}", "{name}: read error: Invalid argument"
    async for source in ctx.inputs(options.files, *messages):
        data = await source.read()
        if options.regex:
            ctx.budget.reserve(len(data) * OBJECT_SIZE)
            await ctx.stdout.write(encode(await _reverse_by_regex(ctx, decode(data), options)))
            continue
        stop = len(data)
        while stop:  # a block at a time, unless separators could overlap
            start = data.rfind(separator, 0, max(stop - _BLOCK, 0)) if len(separator) == 1 else -1
            start = 0 if start < 0 else start + (not options.before)
            block, stop = data[start:stop], start
            ctx.budget.reserve(2 * len(block) + OBJECT_SIZE * block.count(separator))
            records = block.rsplit(separator)[::-1]
            if options.before:
                await ctx.stdout.write(separator.join([b"", *records[:-1]]) + records[-1])
            else:
                await ctx.stdout.write(records[0] + separator.join([*records[1:], b""]))
