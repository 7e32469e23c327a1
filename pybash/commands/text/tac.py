"""tac: print lines in reverse order."""

import re

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import decode, encode

_LONGEST_SEPARATOR = 4096


class Options(Arguments):
    before: bool = flag("-b", "--before", help="attach the separator before each record instead of after")
    regex: bool = flag("-r", "--regex", help="take the separator as a regular expression")
    separator: bytes = option("-s", "--separator", metavar="STRING", default=b"\n", help="end records with STRING")
    files: list[str] = operands("FILE")


async def _reverse_by_regex(ctx: Context, text: str, options: Options) -> str:
    """Separators are looked for from the end, so each match starts as late as it can."""
    from pybash.pattern import PatternError, compile_regex

    if not options.separator:
        raise CommandError("separator cannot be empty")
    # This is Emacs's syntax: a basic expression in which + and ? are the operators.
    parts = decode(options.separator).split("\\\\")
    swapped = {"+": "\\+", "?": "\\?", "\\+": "+", "\\?": "?"}
    source = "\\\\".join(re.sub(r"\[\^?\]?[^]]*\]|\\?[+?]", lambda m: swapped.get(m[0], m[0]), part) for part in parts)
    try:
        pattern = compile_regex(source, "bre")
    except PatternError as error:
        raise CommandError(str(error)) from None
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
        ctx.budget.reserve(data.count(separator) * OBJECT_SIZE + 2 * len(data))
        records = data.rsplit(separator)[::-1]
        if options.before:
            await ctx.stdout.write(separator.join([b"", *records[:-1]]) + records[-1])
        else:
            await ctx.stdout.write(records[0] + separator.join([*records[1:], b""]))
