"""diff's command line."""

from collections.abc import Sequence
from typing import Self

from pybash.commands import Arguments, either, flag, operands, option, refused
from pybash.commands.text.options import integer

_length = integer("context length")


def _context(text: str) -> tuple[str, int]:
    return "context", _length(text)


def _unified(text: str) -> tuple[str, int]:
    return "unified", _length(text)


class Options(Arguments):
    version_spellings = ("-v",)
    styles: list[tuple[str, int | None]] = either(
        flag("--normal", value=("normal", None), help="print a normal diff, as is the default"),
        flag("-c", value=("context", None), help="print copied context"),
        option("-C", metavar="N", parse=_context, help="print N lines of copied context"),
        option("--context", metavar="N", implied="3", parse=_context, help="the same as -C"),
        flag("-u", value=("unified", None), help="print unified context"),
        option("-U", metavar="N", parse=_unified, help="print N lines of unified context"),
        option("--unified", metavar="N", implied="3", parse=_unified, help="the same as -U"),
        flag("-e", "--ed", value=("ed", None), help="print an ed script"),
        flag("-n", "--rcs", value=("rcs", None), help="print an RCS diff"),
        flag("-y", "--side-by-side", value=("side", None), help="print two columns"),
    )
    old_context: int | None = option("-NUM", parse=_length, help="with -c or -u, print NUM lines of context")
    brief: bool = flag("-q", "--brief", help="say only whether files differ")
    report_same: bool = flag("-s", "--report-identical-files", help="say when files are the same")
    width: int = option("-W", "--width", metavar="N", parse=integer("width", 1), default=130, help="the width of -y")
    left_column: bool = flag("--left-column", help="with -y, print common lines only on the left")
    hide_common: bool = flag("--suppress-common-lines", help="with -y, leave out common lines")
    headings: list[str] = either(
        flag("-p", "--show-c-function", value="^[[:alpha:]$_]", help="show the C function that each hunk is in"),
        option("-F", "--show-function-line", metavar="RE", help="show the last line before each hunk that matches"),
    )
    labels: list[str] = option("-L", "--label", metavar="LABEL", help="show LABEL for a file's name and time")
    expand_tabs: bool = flag("-t", "--expand-tabs", help="print spaces for tabs")
    initial_tab: bool = flag("-T", "--initial-tab", help="put a tab before each line's text")
    tab_size: int = option("--tabsize", metavar="N", parse=integer("tabsize", 1), default=8, help="columns in a tab")
    bare_empty: bool = flag("--suppress-blank-empty", help="print no blank before an empty line")
    recursive: bool = flag("-r", "--recursive", help="compare subdirectories too")
    follow: bool = flag("--no-dereference", value=False, default=True, help="compare symbolic links themselves")
    new_file: bool = flag("-N", "--new-file", help="take a missing file as empty")
    new_first: bool = flag("-P", "--unidirectional-new-file", help="take a missing first file as empty")
    fold_names: bool = either(
        flag("--ignore-file-name-case", help="pair names whatever their case"),
        flag("--no-ignore-file-name-case", value=False, help="pair only equal names"),
        default=False,
    )
    excluded: list[str] = option("-x", "--exclude", metavar="GLOB", help="skip names that match")
    excluded_from: list[str] = option("-X", "--exclude-from", metavar="FILE", help="skip names that match a line")
    first_name: str = option("-S", "--starting-file", metavar="NAME", default="", help="start directories at NAME")
    from_file: str | None = option("--from-file", metavar="FILE", help="compare FILE with each operand")
    to_file: str | None = option("--to-file", metavar="FILE", help="compare each operand with FILE")
    ignore_case: bool = flag("-i", "--ignore-case", help="ignore case")
    ignore_tabs: bool = flag("-E", "--ignore-tab-expansion", help="ignore tabs against spaces")
    ignore_trailing: bool = flag("-Z", "--ignore-trailing-space", help="ignore white space at the end of lines")
    ignore_amount: bool = flag("-b", "--ignore-space-change", help="ignore the amount of white space")
    ignore_space: bool = flag("-w", "--ignore-all-space", help="ignore all white space")
    ignore_blank: bool = flag("-B", "--ignore-blank-lines", help="ignore changes of only empty lines")
    ignored: list[str] = option("-I", "--ignore-matching-lines", metavar="RE", help="ignore changes of only such lines")
    text: bool = flag("-a", "--text", help="take all files as text")
    strip_cr: bool = flag("--strip-trailing-cr", help="drop the carriage return at the end of lines")
    macro: bytes | None = option("-D", "--ifdef", metavar="NAME", help="merge the files with #ifdef NAME")
    old_group: bytes | None = option("--old-group-format", metavar="FORMAT", help="print removed groups so")
    new_group: bytes | None = option("--new-group-format", metavar="FORMAT", help="print added groups so")
    changed_group: bytes | None = option("--changed-group-format", metavar="FORMAT", help="print changed groups so")
    same_group: bytes | None = option("--unchanged-group-format", metavar="FORMAT", help="print common groups so")
    any_line: bytes | None = option("--line-format", metavar="FORMAT", help="print all lines so")
    old_line: bytes | None = option("--old-line-format", metavar="FORMAT", help="print removed lines so")
    new_line: bytes | None = option("--new-line-format", metavar="FORMAT", help="print added lines so")
    same_line: bytes | None = option("--unchanged-line-format", metavar="FORMAT", help="print common lines so")
    minimal: bool = flag("-d", "--minimal", help="find the fewest changes, however long that takes")
    horizon: int = option(
        "--horizon-lines", metavar="N", parse=integer("horizon length"), default=0, help="search N common end lines"
    )
    hasty: bool = flag("-H", "--speed-large-files", "--binary", help="has no effect")
    color: str = option(
        "--color", metavar="WHEN", choices=("never", "always", "auto"), implied="auto", help="never, always or auto"
    )
    pages: None = refused("-l", "--paginate", "--palette")
    files: list[str] = operands("FILE")

    style = "normal"
    context = 0
    switches: Sequence[str] = ()  # the options as they were typed

    @classmethod
    def parse(cls, words: list[str]) -> Self:
        self = super().parse(words)
        switches = words[::-1]
        for path in self.files:
            switches.remove(path)
        self.switches = switches[::-1]
        return self

    @property
    def loose_ends(self) -> bool:
        """Whether white space at the end of a line is ignored."""
        return self.ignore_trailing or self.ignore_amount or self.ignore_space
