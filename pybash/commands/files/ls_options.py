"""The options of ls."""

from pybash.commands import Arguments, UsageError, either, flag, operands, option, refused
from pybash.commands.shared.sizes import HUMAN, SI, Unit, parse_unit

_WHEN = ("always", "yes", "force", "never", "no", "none", "auto", "tty", "if-tty")
_FORMATS = ("verbose", "long", "commas", "horizontal", "across", "vertical", "single-column")
_TIMES = ("atime", "access", "use", "ctime", "status", "birth", "creation", "mtime", "modification")
_QUOTING = ("literal", "locale", "shell", "shell-always", "shell-escape", "shell-escape-always", "c", "escape")
_TIME_STYLES = {  # for old files, then for recent ones
    "full-iso": "%Y-%m-%d %H:%M:%S.%N %z",
    "long-iso": "%Y-%m-%d %H:%M",
    "iso": "%Y-%m-%d \n%m-%d %H:%M",
    "locale": "%b %e  %Y\n%b %e %H:%M",
}


class Options(Arguments):
    dots: str = either(
        flag("-a", "--all", value="all", help="list the names that begin with a dot"),
        flag("-A", "--almost-all", value="most", help="the same, without . and .."),
    )
    author: bool = flag("--author", help="with -l, print the author, who is the owner")
    no_backups: bool = flag("-B", "--ignore-backups", help="leave out names that end with ~")
    color: str = option("--color", metavar="WHEN", implied="always", choices=_WHEN, help="colour names by their type")
    itself: bool = flag("-d", "--directory", help="list directories themselves, not their contents")
    raw: bool = flag("-f", help="the same as -aU")
    directories_first: bool = flag("--group-directories-first", help="put directories before other files")
    no_group: bool = flag("-G", "--no-group", help="with -l, leave out the group")
    hide: list[str] = option("--hide", metavar="PATTERN", help="leave out matching names, unless with -a or -A")
    ignore: list[str] = option("-I", "--ignore", metavar="PATTERN", help="leave out matching names")
    inode: bool = flag("-i", "--inode", help="print each file's number")
    kibibytes: bool = flag("-k", "--kibibytes", help="count space in KiB (default)")
    layout: str = either(
        flag("-l", value="long", help="print mode, links, owner, group, size and time"),
        flag("-g", value="no-owner", help="like -l, without the owner"),
        flag("-o", value="no-group", help="like -l, without the group"),
        flag("-n", "--numeric-uid-gid", value="numeric", help="like -l, with numbers for owner and group"),
        flag("--full-time", value="full-time", help="like -l --time-style=full-iso"),
        flag("-C", value="vertical", help="list down columns"),
        flag("-x", value="across", help="list across columns"),
        flag("-m", value="commas", help="separate names with commas"),
        option("--format", metavar="WORD", choices=_FORMATS, help="long, commas, across, vertical or single-column"),
    )
    single: bool = flag("-1", help="list one name on each line")
    end: str = flag("--zero", value="\0", default="\n", help="end each line with NUL")
    indicators: str = either(
        flag("-F", value="classify", help="mark directories, links, pipes and programs with / @ | *"),
        option("--classify", metavar="WHEN", implied="always", choices=_WHEN, help="the same"),
        flag("--file-type", value="file-type", help="the same, without *"),
        flag("-p", value="slash", help="mark directories with /"),
        option(
            "--indicator-style", metavar="WORD", choices=("none", "slash", "file-type", "classify"), help="one of those"
        ),
        default="none",
    )
    follow: str = either(
        flag("-H", "--dereference-command-line", value="operands", help="follow the links that are operands"),
        flag("--dereference-command-line-symlink-to-dir", value="directories", help="follow those to directories"),
        flag("-L", "--dereference", value="always", help="follow all symbolic links"),
    )
    unit: Unit | None = either(
        option("--block-size", metavar="SIZE", parse=parse_unit, help="print sizes in units of SIZE"),
        flag("-h", "--human-readable", value=HUMAN, help="print sizes such as 1.5K and 20M"),
        flag("--si", value=SI, help="the same, in powers of 1000"),
    )
    quoting: str = either(
        flag("-b", "--escape", value="escape", help="escape unprintable characters as C does"),
        flag("-N", "--literal", value="literal", help="print names as they are"),
        flag("-Q", "--quote-name", value="c", help="put names in double quotes"),
        option("--quoting-style", metavar="WORD", choices=_QUOTING, help="literal, shell-escape, c and so on"),
    )
    mask: bool = either(
        flag("-q", "--hide-control-chars", help="print ? for unprintable characters"),
        flag("--show-control-chars", value=False, help="print them as they are (default)"),
    )
    reverse: bool = flag("-r", "--reverse", help="reverse the order")
    recursive: bool = flag("-R", "--recursive", help="list the directories inside too")
    space: bool = flag("-s", "--size", help="print the space that each file takes")
    order: str = either(
        flag("-S", value="size", help="sort by size, largest first"),
        flag("-t", value="time", help="sort by time, newest first"),
        flag("-U", value="none", help="do not sort"),
        flag("-v", value="version", help="sort numbers in names by value"),
        flag("-X", value="extension", help="sort by extension"),
        option(
            "--sort",
            metavar="WORD",
            choices=("none", "time", "size", "extension", "version", "width"),
            help="one of those",
        ),
    )
    time: str = either(
        flag("-c", value="ctime", help="use the time of the last change of status"),
        flag("-u", value="atime", help="use the time of the last access"),
        option("--time", metavar="WORD", choices=_TIMES, help="atime, ctime or mtime"),
    )
    time_style: str | None = option("--time-style", metavar="STYLE", help="full-iso, long-iso, iso, locale or +FORMAT")
    tab_size: int = option("-T", "--tabsize", metavar="N", default=8, help="assume tab stops every N columns")
    width: int | None = option("-w", "--width", metavar="N", help="fit columns in N characters; 0 for no limit")
    unsupported: None = refused("-D", "--dired", "--hyperlink", "-Z", "--context")
    files: list[str] = operands("FILE")

    def settle(self, env: dict[str, str], terminal: bool) -> None:
        """Reduce the spellings to one each, and fill in the defaults that depend on other options."""
        self.layouts = {value for field, value in self.given if field == "layout"}
        self.long = self.layout in ("long", "verbose", "no-owner", "no-group", "numeric", "full-time")
        last = next((field for field, _ in reversed(self.given) if field in ("single", "layout")), None)
        if not self.long and (last == "single" or (last is None and not terminal) or self.end != "\n"):
            self.layout = "single-column"
        self.layout = {None: "vertical", "horizontal": "across"}.get(self.layout, self.layout)
        active = _WHEN[:3] + _WHEN[6:] * terminal
        self.colored = self.color in active
        if self.indicators in _WHEN:
            self.indicators = "classify" if self.indicators in active else "none"
        if self.raw:
            self.dots, self.order = "all", "none"
        self.time_field = (
            "atime_ns" if self.time in _TIMES[:3] else "ctime_ns" if self.time in _TIMES[3:7] else "mtime_ns"
        )
        self.order = self.order or ("time" if self.time and not self.long else "name")
        self.follow = self.follow or (
            "never" if self.itself or self.long or self.indicators == "classify" else "directories"
        )
        self.quoting = self.quoting or env.get("QUOTING_STYLE") or ("shell-escape" if terminal else "literal")
        if self.width is None:
            columns = env.get("COLUMNS", "")
            self.width = int(columns) if columns.isascii() and columns.isdigit() and len(columns) < 9 else 80
        if self.width < 0 or self.tab_size < 0:
            raise UsageError("invalid line width or tab size")
        style = self.time_style or ("full-iso" if "full-time" in self.layouts else env.get("TIME_STYLE", "locale"))
        style = "locale" if style.startswith("posix-") else style
        if self.long and not style.startswith("+") and style not in _TIME_STYLES:
            raise UsageError(f"invalid argument ‘{style}’ for ‘time style’")
        self.time_formats = _TIME_STYLES.get(style, style[1:]).split("\n")
