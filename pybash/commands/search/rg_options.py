"""rg's command line."""

from typing import Any

from pybash.commands import Arguments, either, flag, operands, option, refused
from pybash.commands.search.searcher import UNLIMITED, parse_count

_UNITS = {"K": 10, "M": 20, "G": 30}


def _size(text: str) -> int:
    shift = _UNITS.get(text[-1:], 0)
    return parse_count(text[:-1] if shift else text, f"invalid format for size '{text}'") << shift


def _number(*spellings: str, help: str, default: int | None = None) -> Any:
    def parse(text: str) -> int:
        return parse_count(text, f"invalid value '{text}' for {spellings[-1]}: it is not a number")

    return option(*spellings, metavar="NUM", parse=parse, help=help, default=default)


def _switch(on: str, off: str, help: str, default: bool | None = False) -> Any:
    return either(flag(*on.split(), help=help), flag(*off.split(), value=False, help="do not"), default=default)


_SORT_KEYS = ("path", "modified", "accessed", "created", "none")


class Options(Arguments):
    patterns: list[str] = option("-e", "--regexp", metavar="PATTERN", help="search for PATTERN")
    pattern_files: list[str] = option("-f", "--file", metavar="FILE", help="read patterns from FILE")
    fixed: bool = _switch("-F --fixed-strings", "--no-fixed-strings", "patterns are plain text")
    pcre: bool = _switch("-P --pcre2 --auto-hybrid-regex", "--no-pcre2", "allow look-around and back-references")
    engine: str = option(
        "--engine", metavar="NAME", choices=("default", "pcre2", "auto"), default="default", help="as -P"
    )
    case: str = either(
        flag("-i", "--ignore-case", value="ignore", help="match either case"),
        flag("-s", "--case-sensitive", value="exact", help="tell the cases apart (the default)"),
        flag("-S", "--smart-case", value="smart", help="match either case unless a pattern has a capital"),
        default="exact",
    )
    whole: Any = either(
        flag("-w", "--word-regexp", value="word", help="a match has to be whole words"),
        flag("-x", "--line-regexp", value="line", help="a match has to be the whole line"),
    )
    invert: bool = flag("-v", "--invert-match", help="select the lines that do not match")
    multiline: bool = _switch("-U --multiline", "--no-multiline", "let a match span lines")
    dot_all: bool = flag("--multiline-dotall", help="with -U, let . match a newline")
    null_data: bool = flag("--null-data", help="lines end with a zero byte")
    most: int = _number("-m", "--max-count", default=UNLIMITED, help="stop each file after NUM lines")
    text: bool = _switch("-a --text", "--no-text", "treat binary files as text")
    binary: bool = _switch("--binary", "--no-binary", "report matches in binary files found in directories")

    globs: list[Any] = either(
        option(
            "-g", "--glob", metavar="GLOB", parse=lambda glob: (glob, False), help="take files that match; !GLOB skips"
        ),
        option("--iglob", metavar="GLOB", parse=lambda glob: (glob, True), help="the same in either case"),
    )
    fold_globs: bool = flag("--glob-case-insensitive", help="treat every -g as --iglob")
    types: list[Any] = either(
        option("-t", "--type", metavar="TYPE", parse=lambda name: (name, True), help="take only files of TYPE"),
        option("-T", "--type-not", metavar="TYPE", parse=lambda name: (name, False), help="skip files of TYPE"),
    )
    added_types: list[str] = option("--type-add", metavar="TYPE:GLOB", help="add GLOB to TYPE")
    cleared_types: list[str] = option("--type-clear", metavar="TYPE", help="forget TYPE's built-in globs")
    hidden: bool = _switch("-. --hidden", "--no-hidden", "take hidden files too")
    ignores: bool = _switch("--ignore", "--no-ignore", "obey .gitignore, .ignore and .rgignore (the default)", True)
    no_ignore_vcs: bool = flag("--no-ignore-vcs", help="do not obey git's ignore files")
    no_ignore_dot: bool = flag("--no-ignore-dot", help="do not obey .ignore and .rgignore")
    no_ignore_parent: bool = flag("--no-ignore-parent", help="do not obey ignore files above the starting point")
    no_require_git: bool = flag("--no-require-git", help="obey .gitignore outside repositories too")
    ignore_files: list[str] = option("--ignore-file", metavar="FILE", help="obey the rules in FILE as well")
    unrestricted: int = flag("-u", "--unrestricted", default=0, help="--no-ignore; twice, --hidden; thrice, --binary")
    follow: bool = _switch("-L --follow", "--no-follow", "follow symbolic links")
    max_depth: int = _number("--maxdepth", "--max-depth", default=UNLIMITED, help="go at most NUM levels down")
    max_size: int = option("--max-filesize", metavar="SIZE", parse=_size, default=UNLIMITED, help="skip larger files")
    sort: str | None = either(
        option("--sort", metavar="KEY", choices=_SORT_KEYS, help="order files by path, modified, accessed or created"),
        flag("--sort-files", value="path", help="order files by path"),
    )
    reverse_sort: str | None = option("--sortr", metavar="KEY", choices=_SORT_KEYS, help="the same, backwards")

    mode: str = either(
        flag("-l", "--files-with-matches", value="with", help="show only the names of files that match"),
        flag("--files-without-match", value="without", help="show only the names of the others"),
        flag("-c", "--count", value="lines", help="show how many lines match in each file"),
        flag("--count-matches", value="matches", help="show how many matches each file has"),
        flag("--json", value="json", help="show matches as JSON Lines"),
        default="text",
    )
    list_files: bool = flag("--files", help="show the files that would be searched")
    list_types: bool = flag("--type-list", help="show the file types")
    quiet: bool = flag("-q", "--quiet", help="print nothing, and stop at the first match")
    include_zero: bool = flag("--include-zero", help="show counts of zero too")
    line_number: bool | None = _switch("-n --line-number", "-N --no-line-number", "show each line's number", None)
    with_name: bool | None = _switch("-H --with-filename", "-I --no-filename", "show the file's name", None)
    heading: bool | None = _switch("--heading", "--no-heading", "show the name once, above the file's lines", None)
    column: bool = _switch("--column", "--no-column", "show the column of the first match")
    byte_offset: bool = flag("-b", "--byte-offset", help="show where each line starts, in bytes")
    vimgrep: bool = flag("--vimgrep", help="show the line once for each match, with its number and column")
    pretty: bool = flag("-p", "--pretty", help="use colours, headings and line numbers")
    color: str | None = option(
        "--color", metavar="WHEN", choices=("never", "auto", "always", "ansi"), help="use colours"
    )
    only_matching: bool = flag("-o", "--only-matching", help="show each match alone on a line")
    replacement: str | None = option("-r", "--replace", metavar="TEXT", help="show TEXT, with $1 or $name, for a match")
    trim: bool = flag("--trim", help="drop white space at the start of lines")
    max_columns: int = _number("-M", "--max-columns", default=0, help="leave out lines longer than NUM bytes")
    preview: bool = flag("--max-columns-preview", help="show the start of such lines")
    null: bool = flag("-0", "--null", help="put a zero byte after each file name")
    before: int | None = _number("-B", "--before-context", help="show NUM lines before a match")
    after: int | None = _number("-A", "--after-context", help="show NUM lines after it")
    context: int | None = _number("-C", "--context", help="show NUM lines on each side")
    passthru: bool = flag("--passthrough", "--passthru", help="show the lines that do not match too")
    group_separator: str | None = either(
        option("--context-separator", metavar="SEP", help="put SEP between groups of context"),
        flag("--no-context-separator", value=None, help="put nothing between them"),
        default="--",
    )
    match_mark: str = option(
        "--field-match-separator", metavar="SEP", default=":", help="follow names and numbers by SEP"
    )
    context_mark: str = option("--field-context-separator", metavar="SEP", default="-", help="the same for context")
    stats: bool = flag("--stats", help="end with totals")
    no_messages: bool = flag("--no-messages", help="say nothing of files that cannot be read")
    version: bool = flag("-V", help="show the version")
    short_help: bool = flag("-h", help="show this help")
    threads: int = _number("-j", "--threads", help="has no effect: files are searched in order")
    tuning: bool = flag(
        *("--no-config", "--mmap", "--no-mmap", "--line-buffered", "--block-buffered", "--no-ignore-global"),
        help="have no effect here",
    )
    unsupported: None = refused(
        *("-z", "--search-zip", "--pre", "--pre-glob", "-E", "--encoding", "--crlf", "--colors", "--no-unicode"),
        *("--path-separator", "--one-file-system", "--debug", "--dfa-size-limit", "--regex-size-limit"),
    )
    operands: list[str] = operands("PATH")
