"""rg: search files and directories for a pattern, skipping hidden, ignored and binary files."""

import re
from collections.abc import AsyncIterator
from time import monotonic

from pybash.commands import CommandError, Context, UsageError, command
from pybash.commands.arguments import Asked
from pybash.commands.search.rg_files import Selection, file_types
from pybash.commands.search.rg_options import Options
from pybash.commands.search.rg_printer import NO_TIME, TOTALS, JsonPrinter, Printer
from pybash.commands.shared.walk import Messages
from pybash.fs import Stat
from pybash.kernel.files import Device, Text
from pybash.pattern import PatternError, Regex, compile_regex
from pybash.text import decode

_TOKENS = r"\\[pP]\{[^}]*\}|\\[pP].|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*+\]?|\(\?<?[=!]|\(\?P?<\w+>"
_TIMES = {"modified": "mtime_ns", "accessed": "atime_ns", "created": "ctime_ns"}

Found = tuple[str, str, Stat | None, bool]
"""A path, the name to show, its metadata, and whether it was an operand."""


def _check_syntax(pattern: str, options: Options) -> None:
    """Refuse what ripgrep's own engine does, so that scripts that work here work there."""
    for token in re.findall(_TOKENS, pattern):
        if token == "\\n" and not options.multiline and not options.null_data:
            raise PatternError("the literal '\"\\n\"' is not allowed in a regex; use -U (--multiline) to match lines")
        if token[0] == "(" and token[-1] != ">":
            raise PatternError("look-around, including look-ahead and look-behind, is not supported; use -P (--pcre2)")
        if re.fullmatch(r"\\[0-9K]", token):
            raise PatternError("backreferences and \\K are not supported; use -P (--pcre2)")


async def _regex(ctx: Context, options: Options) -> Regex:
    if not options.patterns and not options.pattern_files:
        if not options.operands:
            raise UsageError("a pattern is required")
        options.patterns.append(options.operands.pop(0))
    patterns = options.patterns
    for path in options.pattern_files:
        patterns += map(decode, await (await ctx.open(path)).read_lines())
    fold = options.case == "ignore"
    if options.case == "smart":
        plain = "".join(patterns) if options.fixed else re.sub(r"\\[pP]\{[^}]*\}|\\.|\(\?P", "", "".join(patterns))
        fold = plain == plain.lower()
    try:
        if not (options.fixed or options.pcre or options.engine != "default"):
            _check_syntax("".join(patterns), options)
        return compile_regex(
            tuple(patterns),
            "fixed" if options.fixed else "pcre",
            ignore_case=fold,
            multiline=options.multiline or options.null_data,
            dot_all=options.multiline and options.dot_all,
            longest=False,
            whole=options.whole,
        )
    except PatternError as error:
        raise CommandError(f"regex parse error: {error}") from None


def _has_input(ctx: Context) -> bool:
    """With nothing piped or redirected in, rg searches the working directory."""
    file = ctx.stdin.file
    return not (file.is_terminal or isinstance(file, Device) or (isinstance(file, Text) and not file.data))


async def _files(ctx: Context, options: Options, messages: Messages) -> AsyncIterator[Found]:
    selection = Selection(ctx, options)
    reads_input = _has_input(ctx) and not options.list_files and "-" not in options.pattern_files
    for operand in options.operands or ["-" if reads_input else "."]:
        stat = None if operand == "-" else await ctx.fs.probe(operand)
        if stat and stat.is_dir:
            async for entry in selection.below(operand, messages):
                yield entry.path, entry.path if options.operands else entry.path[2:], entry.stat, False
        else:
            yield operand, "<stdin>" if operand == "-" else operand, stat, True


async def _sorted(files: AsyncIterator[Found], options: Options) -> AsyncIterator[Found]:
    field = _TIMES.get(options.reverse_sort or options.sort or "")
    found = [file async for file in files]
    found.sort(key=lambda file: getattr(file[2], field, 0) if field else 0)
    for file in reversed(found) if options.reverse_sort else found:
        yield file


def _statistics(totals: list[int], seconds: float) -> str:
    searches, with_match, searched, printed, lines, matches = totals
    return (
        f"\n{matches} matches\n{lines} matched lines\n{with_match} files contained matches\n{searches} files searched\n"
        f"{printed} bytes printed\n{searched} bytes searched\n"
        f"{seconds:.6f} seconds spent searching\n{seconds:.6f} seconds\n"
    )


@command("rg", usage="[OPTION]... PATTERN [PATH]...", failure=2, version="ripgrep 13.0.0")
async def rg(ctx: Context, options: Options) -> int:
    if options.version or options.short_help:
        raise Asked("--version" if options.version else "--help")
    if options.list_types:
        types = sorted(file_types(options).items())
        await ctx.stdout.print("".join(f"{name}: {', '.join(sorted(globs))}\n" for name, globs in types))
        return 0
    options.ignores &= not options.unrestricted
    options.hidden |= options.unrestricted > 1
    options.binary |= options.unrestricted > 2
    if options.mode == "lines" and options.only_matching:
        options.mode = "matches"
    if options.mode == "matches" and options.invert:
        options.mode = "lines"
    regex = compile_regex("", "fixed") if options.list_files else await _regex(ctx, options)
    printer = (JsonPrinter if options.mode == "json" else Printer)(ctx, regex, options)
    failure = "" if options.no_messages else "{path}: {reason}"
    loop = failure and "File system loop found: {path} points to an ancestor {ancestor}"
    files = _files(ctx, options, Messages(failure, failure, loop, printer.drain))
    if options.reverse_sort or options.sort in _TIMES:
        files = _sorted(files, options)
    started = monotonic()
    async for path, name, stat, is_explicit in files:
        try:
            if options.list_files:
                stat = stat or await ctx.fs.stat(path)
                printer.pieces.append((name + ("\0" if options.null else "\n")) * (not options.quiet))
                printer.succeeded = True
                continue
            source = await printer.open(path, stat)
        except OSError as error:
            ctx.status = 2
            if not options.no_messages:
                await printer.drain()
                await ctx.stderr.print(f"{name}: {error.strerror} (os error {error.errno})\n")
            continue
        many = len(options.operands) > 1 or not is_explicit or options.vimgrep
        shows_name = many if options.with_name is None else options.with_name
        if isinstance(source, bytes) and shows_name and not (is_explicit or options.quiet or options.multiline):
            if printer.enqueue(name, source):
                await printer.drain()
            continue
        await printer.catch_up()
        await printer.report(source, name, shows_name, is_explicit)
        printer.close(source)
        if printer.succeeded and options.quiet and not printer.counts_matches:
            return 0
    await printer.drain()
    totals = printer.totals
    if isinstance(printer, JsonPrinter):
        stats = {"elapsed": NO_TIME, **dict(zip(TOTALS, totals, strict=True)), "bytes_printed": printer.printed}
        printer.emit({"type": "summary", "data": {"elapsed_total": NO_TIME, "stats": stats}}, sort_keys=True)
    elif options.stats:
        totals[3] = printer.written
        printer.pieces.append(_statistics(totals, monotonic() - started))
    await printer.flush()
    return ctx.status or int(not printer.succeeded)
