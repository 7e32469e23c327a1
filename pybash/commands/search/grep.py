"""grep: print the lines that match patterns."""

import re
from collections.abc import AsyncIterator
from itertools import chain
from stat import S_IFREG
from typing import Any

from pybash.commands import Arguments, CommandError, Context, Input, command, either, flag, operands, option
from pybash.commands.arguments import Asked
from pybash.commands.search.searcher import UNLIMITED, Lines, Searcher, parse_count
from pybash.fs import Stat
from pybash.kernel.files import RegularFile
from pybash.pattern import PatternError, Regex, compile_regex
from pybash.pattern.glob import Glob, compile_glob
from pybash.text import decode, encode

_COLORS = {"ms": "01;31", "mc": "01;31", "fn": "35", "ln": "32", "bn": "32", "se": "36", "sl": "", "cx": ""}
_INVALID = "[\udc80-\udcff]"


def _context(text: str) -> int:
    return parse_count(text, f"{text}: invalid context length argument")


def _max_count(text: str) -> int:
    number = parse_count(text.removeprefix("-"), "invalid max count")
    return UNLIMITED if text.startswith("-") and number else number


class Options(Arguments):
    syntaxes: list[str] = either(
        flag("-E", "--extended-regexp", value="egrep", help="patterns are extended regular expressions"),
        flag("-F", "--fixed-strings", value="fixed", help="patterns are plain text"),
        flag("-G", "--basic-regexp", value="grep", help="patterns are basic regular expressions (the default)"),
        flag("-P", "--perl-regexp", value="pcre", help="patterns are Perl's regular expressions"),
    )
    patterns: list[str] = option("-e", "--regexp", metavar="PATTERNS", help="search for PATTERNS, one a line")
    pattern_files: list[str] = option("-f", "--file", metavar="FILE", help="read patterns from FILE")
    ignore_case: bool = either(
        flag("-i", "-y", "--ignore-case", help="match either case"),
        flag("--no-ignore-case", value=False, help="tell the cases apart (the default)"),
        default=False,
    )
    words: bool = flag("-w", "--word-regexp", help="a match has to be whole words")
    whole_lines: bool = flag("-x", "--line-regexp", help="a match has to be the whole line")
    null_data: bool = flag("-z", "--null-data", help="lines end with a zero byte")
    no_messages: bool = flag("-s", "--no-messages", help="say nothing of files that cannot be read")
    invert: bool = flag("-v", "--invert-match", help="select the lines that do not match")
    version: bool = flag("-V", help="show the version")
    most: int = option(
        "-m", "--max-count", metavar="NUM", parse=_max_count, default=UNLIMITED, help="stop after NUM lines"
    )
    byte_offset: bool = flag("-b", "--byte-offset", help="show where each line starts, in bytes")
    line_number: bool = flag("-n", "--line-number", help="show each line's number")
    line_buffered: bool = flag("--line-buffered", help="write output as input arrives (always so)")
    with_name: bool | None = either(
        flag("-H", "--with-filename", help="show the file's name before each line"),
        flag("-h", "--no-filename", value=False, help="never show it"),
    )
    label: str = option("--label", metavar="LABEL", default="(standard input)", help="call standard input LABEL")
    only_matching: bool = flag("-o", "--only-matching", help="show each match alone on a line")
    quiet: bool = flag("-q", "--silent", "--quiet", help="print nothing, and stop at the first match")
    binary: str = either(
        option("--binary-files", metavar="TYPE", help="treat binary files as binary, text or without-match"),
        flag("-a", "--text", value="text", help="treat binary files as text"),
        flag("-I", value="without-match", help="skip binary files"),
        default="binary",
    )
    directories: str = either(
        option(
            "-d", "--directories", metavar="ACTION", choices=("read", "recurse", "skip"), help="read, recurse, skip"
        ),
        flag("-r", "--recursive", value="recurse", help="search directories and all below them"),
        flag("-R", "--dereference-recursive", value="follow", help="the same, following symbolic links"),
        default="read",
    )
    devices: str | None = option(
        "-D", "--devices", metavar="ACTION", choices=("read", "skip"), help="read or skip them"
    )
    globs: list[Any] = either(
        option("--include", metavar="GLOB", parse=lambda glob: ("+", glob), help="search only files that match GLOB"),
        option("--exclude", metavar="GLOB", parse=lambda glob: ("-", glob), help="skip files that match GLOB"),
        option("--exclude-from", metavar="FILE", parse=lambda path: ("<", path), help="read such globs from FILE"),
    )
    excluded_directories: list[str] = option("--exclude-dir", metavar="GLOB", help="skip directories that match GLOB")
    listing: bool | None = either(
        flag("-l", "--files-with-matches", help="show only the names of files with a selected line"),
        flag("-L", "--files-without-match", value=False, help="show only the names of the others"),
    )
    count: bool = flag("-c", "--count", help="show only how many lines each file has selected")
    initial_tab: bool = flag("-T", "--initial-tab", help="start each line's text at a tab stop")
    null: bool = flag("-Z", "--null", help="put a zero byte after each file name")
    before: int | None = option("-B", "--before-context", metavar="NUM", parse=_context, help="show NUM lines before")
    after: int | None = option("-A", "--after-context", metavar="NUM", parse=_context, help="show NUM lines after")
    context: int | None = option("-C", "-NUM", "--context", metavar="NUM", parse=_context, help="show NUM on each side")
    group_separator: str | None = either(
        option("--group-separator", metavar="SEP", help="put SEP between groups of context"),
        flag("--no-group-separator", value=None, help="put nothing between them"),
        default="--",
    )
    color: str = option(
        "--colour", "--color", metavar="WHEN", implied="auto", default="never", help="always, never, auto"
    )
    untranslated: bool = flag("-U", "--binary", help="keep carriage returns (always so)")
    operands: list[str] = operands("FILE")


class Grep(Searcher):
    def __init__(self, ctx: Context, patterns: list[str], options: Options) -> None:
        super().__init__(ctx, _compile(ctx, patterns, options))
        has_bare_operator = options.only_matching and re.search(r"(?m)(?:^|[(|^$])[*+?{]", "\n".join(patterns))
        self.finder = _compile(ctx, patterns, options, "egrep -o") if has_bare_operator else self.regex
        self.options = options
        self.invert, self.most = options.invert, options.most
        self.needs_numbers, self.needs_offsets = options.line_number, options.byte_offset
        self.end = "\0" if options.null_data else "\n"
        self.colors = _colors(ctx, options.color)
        self.only_matching = options.only_matching
        self.is_plain = not (self.colors or options.byte_offset or options.initial_tab or options.null)
        self.is_plain &= self.finder is self.regex
        self.reports_every_file = options.count or options.listing is False
        self.shows_lines = self.wants_lines = not (options.quiet or options.count or options.listing is not None)
        if options.quiet or options.listing is not None:
            self.most = min(self.most, 1)
        if self.shows_lines and (options.before, options.after, options.context) != (None, None, None):
            self.before = (options.context or 0) if options.before is None else options.before
            self.after = (options.context or 0) if options.after is None else options.after
            separator = options.group_separator
            self.group_separator = separator and self._paint("se", separator)

    async def report(self, source: Input | bytes, name: str, shows_name: bool) -> None:
        options = self.options
        shown = name if name.isascii() else encode(name).decode(self.encoding, "surrogateescape")
        self.labels = (self._label(shown, "-"), self._label(shown, ":")) if shows_name else ("", "")
        self.shows_lines, self._is_binary, self._withheld = self.wants_lines, False, False
        self._width = 0
        if options.initial_tab:
            stat = Stat(0, S_IFREG, len(source)) if isinstance(source, bytes) else source.stat()
            self._width = len(str(stat.size + 1 if stat.is_file else 1 << 63))
        found = await self.search(source)
        if self._is_binary and options.binary == "without-match":
            found = 0
        self.succeeded |= found > 0
        if not self.wants_lines:
            self.pieces.append(self.summary(shown, found, shows_name))
        elif (self._withheld or (self._is_binary and found > self._found_in_text)) and options.binary == "binary":
            await self.flush()
            await self.ctx.warn(f"{name}: binary file matches")

    def summary(self, name: str, found: int, shows_name: bool = True) -> str:
        options = self.options
        self.succeeded |= found > 0
        if options.quiet or options.listing == (not found):
            return ""
        if options.listing is None:
            return f"{self._label(name, ':') if shows_name else ''}{found}\n"
        return self._paint("fn", name) + ("\0" if options.null else "\n")

    def inspect(self, block: bytes) -> bytes | None:
        if 0 not in block or self.options.binary == "text" or self.end == "\0":
            return block
        if not self._is_binary:
            self._is_binary, self.shows_lines, self._found_in_text = True, False, self.found
            if self.wants_lines:
                self.limit = min(self.limit, self.found + 1)
        return None if self.options.binary == "without-match" else block.replace(b"\0", b"\n")

    def _paint(self, kind: str, text: str) -> str:
        if not self.colors or not self.colors[kind] or not text:
            return text
        erase = "" if "ne" in self.colors else "\33[K"
        return f"\33[{self.colors[kind]}m{erase}{text}\33[m{erase}"

    def _label(self, name: str, mark: str) -> str:
        if self.is_plain:
            return name + mark
        return self._paint("fn", name) + ("\0" if self.options.null else self._paint("se", mark))

    def show(self, lines: Lines, selected: bool) -> None:
        options, (texts, numbers, _) = self.options, lines
        if options.only_matching and selected == self.invert:
            return
        if self.colors or options.byte_offset or options.initial_tab:
            rows = [row for line in zip(*lines, strict=False) for row in self._decorated(*line, selected)]
        elif options.only_matching:
            parts = list(map(self.finder.findall, texts))
            numbers = [number for number, found in zip(numbers, parts, strict=False) for _ in found]
            rows = self.rows(list(chain.from_iterable(parts)), numbers, selected)
        else:
            rows = self.rows(texts, numbers, selected)
        if options.binary != "text" and not all(map(str.isascii, rows)):
            valid = [row for row in rows if not re.search(_INVALID, row)]
            self._withheld |= len(valid) < len(rows)
            rows = valid
        self.add_rows(rows, selected)

    def _decorated(self, text: str, number: int, offset: int, selected: bool) -> list[str]:
        options, mark = self.options, self._paint("se", ":" if selected else "-")

        def head(offset: int) -> str:
            numbers = [("ln", number)] * options.line_number + [("bn", offset)] * options.byte_offset
            shown = "".join(self._paint(kind, str(value).rjust(self._width)) + mark for kind, value in numbers)
            return shown + "\t" * (options.initial_tab and bool(text) and bool(shown or self.labels[selected]))

        match_color, line_color = ("ms", "sl") if selected else ("mc", "cx")
        parts: list[str] = []
        rows, done, position = [], 0, offset
        for found in self.finder.finditer(text) if selected != self.invert else ():
            if found[0]:
                gap = text[done : found.start()]
                parts += self._paint(line_color, gap), self._paint(match_color, found[0])
                position += len(gap.encode(self.encoding, "surrogateescape"))
                rows.append(head(position) + parts[-1])
                position += len(found[0].encode(self.encoding, "surrogateescape"))
                done = found.end()
        return rows if options.only_matching else [head(offset) + "".join(parts) + self._paint(line_color, text[done:])]


def _colors(ctx: Context, when: str) -> dict[str, str]:
    when = when.lower()
    if when in ("never", "no", "none") or (when in ("auto", "tty", "if-tty") and not ctx.stdout.file.is_terminal):
        return {}
    if when not in ("always", "yes", "force", "auto", "tty", "if-tty"):
        raise Asked("--help")
    colors = dict(_COLORS)
    legacy = f"mt={ctx.env['GREP_COLOR']}:" if ctx.env.get("GREP_COLOR") else ""
    for setting in (legacy + ctx.env.get("GREP_COLORS", "")).split(":"):
        kind, _, value = setting.partition("=")
        colors |= dict.fromkeys(("ms", "mc") if kind == "mt" else (kind,), value)
    return colors


async def _read_list(ctx: Context, path: str) -> list[str]:
    return list(map(decode, await (await ctx.open(path)).read_lines()))


async def _patterns(ctx: Context, options: Options) -> list[str]:
    if not options.patterns and not options.pattern_files:
        options.patterns.append(options.operands.pop(0))
    patterns = [line for text in options.patterns for line in text.split("\n")]
    for path in options.pattern_files:
        patterns += await _read_list(ctx, path)
    return patterns


def _compile(ctx: Context, patterns: list[str], options: Options, extended: str = "egrep") -> Regex:
    syntaxes: Any = set(options.syntaxes) | ({"egrep": {"egrep"}, "fgrep": {"fixed"}}.get(ctx.name) or set())
    if len(syntaxes) > 1:
        raise CommandError("conflicting matchers specified")
    syntax: Any = extended if "egrep" in syntaxes else syntaxes.pop() if syntaxes else "grep"
    if syntax == "pcre" and len(set(patterns)) > 1:
        raise CommandError("the -P option only supports a single pattern")
    try:
        return compile_regex(
            tuple(patterns),
            syntax,
            ignore_case=options.ignore_case,
            ascii_classes=True,
            whole="line" if options.whole_lines else "word" if options.words else None,
        )
    except PatternError as error:
        raise CommandError(str(error)) from None


class _Files:
    """The inputs that the operands stand for, with the names to show."""

    def __init__(self, ctx: Context, options: Options, searcher: Searcher) -> None:
        self.ctx, self.options, self.searcher = ctx, options, searcher
        self.globs: list[tuple[bool, Glob]] = []
        self.in_directory = False

    def _is_skipped(self, names: list[str], is_directory: bool) -> bool:
        if is_directory:
            globs = [compile_glob(glob.rstrip("/") or glob) for glob in self.options.excluded_directories]
            return any(glob.matches(name) for glob in globs for name in names)
        for included, glob in reversed(self.globs):
            for name in names:
                if glob.matches(name):
                    return not included
        return bool(self.globs) and self.globs[0][0]

    async def complain(self, message: str) -> None:
        self.ctx.status = 2
        if not self.options.no_messages:
            await self.searcher.drain()
            await self.ctx.warn(message)

    async def paths(self) -> AsyncIterator[tuple[str, str, Stat | None]]:
        options = self.options
        for kind, text in options.globs:
            texts = await _read_list(self.ctx, text) if kind == "<" else [text]
            self.globs += [(kind == "+", compile_glob(glob)) for glob in texts]
        recursive = options.directories in ("recurse", "follow")
        filters = self.globs or options.excluded_directories
        looks = options.directories != "read" or options.devices or filters or len(options.operands) > 1
        for operand in options.operands or ["." if recursive else "-"]:
            self.in_directory = False
            stat = await self.ctx.fs.probe(operand) if looks and operand != "-" else None
            if stat and filters and options.operands:
                parts = operand.rstrip("/").split("/")
                if self._is_skipped(["/".join(parts[start:]) for start in range(len(parts))], stat.is_dir):
                    continue
            if stat and stat.is_dir and recursive:
                self.in_directory = True
                async for path, below in self._below(operand):
                    yield path, path if options.operands else path[2:], below
            elif not stat or stat.is_file or (options.directories if stat.is_dir else options.devices) != "skip":
                yield operand, options.label if operand == "-" else operand, stat

    async def _below(self, root: str) -> AsyncIterator[tuple[str, Stat]]:
        from pybash.commands.shared.walk import Messages, walk

        options = self.options
        follows = options.directories == "follow"
        failure = "" if options.no_messages else "{path}: {reason}"
        messages = Messages(failure, failure, "", self.searcher.drain)
        filters = self.globs or options.excluded_directories
        reads_devices = options.devices == "read" or (follows and options.devices is None)
        async for entry in walk(self.ctx, root, "always" if follows else "root", messages=messages):
            if entry.descend:
                entry.descend = not (entry.depth and filters and self._is_skipped([entry.name], True))
            elif filters and self._is_skipped([entry.name], False):
                continue
            elif entry.stat.is_file or (follows if entry.stat.is_symlink else reads_devices):
                yield entry.path, entry.stat


def _reads_bytes(env: dict[str, str]) -> bool:
    return (env.get("LC_ALL") or env.get("LC_CTYPE") or env.get("LANG")) in ("C", "POSIX")


@command("grep", "egrep", "fgrep", usage="[OPTION]... PATTERNS [FILE]...", failure=2, version="grep (GNU grep) 3.8")
async def grep(ctx: Context, options: Options) -> int:
    if options.version:
        raise Asked("--version")
    if options.binary not in ("binary", "text", "without-match"):
        raise CommandError("unknown binary-files type")
    if not (options.patterns or options.pattern_files or options.operands):
        await ctx.stderr.print("Usage: grep [OPTION]... PATTERNS [FILE]...\nTry 'grep --help' for more information.\n")
        return 2
    patterns = await _patterns(ctx, options)
    encoding = "latin-1" if _reads_bytes(ctx.env) else "utf-8"
    if encoding != "utf-8":
        patterns = [encode(pattern).decode(encoding) for pattern in patterns]
    searcher = Grep(ctx, patterns, options)
    searcher.encoding = encoding
    selects_nothing = (
        set(patterns) == {""} and not (options.words or options.whole_lines) if options.invert else not patterns
    )
    if (selects_nothing or not options.most) and options.listing is not False:
        return 1
    files = _Files(ctx, options, searcher)
    output = ctx.stdout.file
    output_ino = output.ino if isinstance(output, RegularFile) and searcher.shows_lines and options.most > 1 else None
    async for path, name, stat in files.paths():
        try:
            source = await searcher.open(path, None if stat and stat.ino == output_ino else stat)
        except OSError as error:
            await files.complain(f"{name}: {error.strerror}")
            if not isinstance(error, IsADirectoryError):
                continue
            source = b""  # it still gets its count or its place in -L
        shows_name = len(options.operands) > 1 or files.in_directory if options.with_name is None else options.with_name
        if isinstance(source, bytes) and shows_name and name.isascii() and not options.quiet:
            if searcher.enqueue(name, source):
                await searcher.drain()
            continue
        await searcher.catch_up()
        if output_ino and not isinstance(source, bytes) and source.stat().ino == output_ino:
            await files.complain(f"{name}: input file is also the output")
        else:
            await searcher.report(source, name, shows_name)
        searcher.close(source)
        if searcher.succeeded and options.quiet:
            return 0
    await searcher.drain()
    return ctx.status or int(not searcher.succeeded)
