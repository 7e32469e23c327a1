"""How ls writes names, and lays them out."""

from itertools import pairwise
from stat import S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK
from time import time_ns

from pybash.commands import Context
from pybash.commands.files.ls_options import Options
from pybash.commands.shared.metadata import device_numbers, disk_usage
from pybash.commands.shared.owners import group_name, user_name
from pybash.commands.shared.sizes import BYTES, KIBIBYTES
from pybash.commands.text.widths import width
from pybash.fs import Stat
from pybash.fs.nodes import TYPE
from pybash.runtime.clock import SECOND, strftime
from pybash.runtime.modes import mode_string
from pybash.syntax.quoting import ansi_quote, is_printable, quote_name, single_quote

Listed = tuple[str, str, Stat]  # the name to show, and the path to reach it by

_HALF_YEAR = 31556952 * SECOND // 2
_MARKS = {S_IFDIR: "/", S_IFLNK: "@", S_IFIFO: "|"}
_COLOR_KEYS = {S_IFDIR: "di", S_IFLNK: "ln", S_IFIFO: "pi", S_IFCHR: "cd"}
_COLORS = {"di": "01;34", "ln": "01;36", "pi": "33", "cd": "01;33", "ex": "01;32"}


def c_escape(name: str) -> str:
    return ansi_quote(name)[2:-1].replace("\\'", "'")


class Formatter:
    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx = ctx
        self.options = options
        self.also_measured: list[Listed] = []  # GNU's columns are wide enough for the directories among the operands
        self.colors = {}
        if options.colored:
            self.colors = _COLORS | dict(item.partition("=")[::2] for item in ctx.env.get("LS_COLORS", "").split(":"))
        self._reset = "\x1b[0m"  # goes before the first colour

    def quote(self, name: str) -> str:
        style = self.options.quoting
        if style in ("c", "escape", "locale"):
            text = c_escape(name)
            return (
                text.replace(" ", "\\ ")
                if style == "escape"
                else f"‘{text}’"
                if style == "locale"
                else '"' + text.replace('"', '\\"') + '"'
            )
        if style.startswith("shell"):
            name = (
                quote_name(name, style.endswith("always"))
                if "escape" in style or is_printable(name)
                else single_quote(name)
            )
        return "".join(char if is_printable(char) else "?" for char in name) if self.options.mask else name

    def _mark(self, stat: Stat | None) -> str:
        style = self.options.indicators
        if style == "none" or stat is None or (style == "slash" and not stat.is_dir):
            return ""
        return _MARKS.get(stat.mode & TYPE, "*" if style == "classify" and stat.is_file and stat.mode & 0o111 else "")

    def _colored(self, text: str, stat: Stat) -> str:
        key = _COLOR_KEYS.get(stat.mode & TYPE) or ("ex" if stat.mode & 0o111 else "*" + text[text.rfind(".") :])
        if not (color := self.colors.get(key)):
            return text
        reset, self._reset = self._reset, ""
        return f"{reset}\x1b[{color}m{text}\x1b[0m"

    def _leading_columns(self, files: list[Listed]) -> list[list[str]]:
        """Every column before the name but the time, padded."""
        options, stats = self.options, [file[2] for file in files + self.also_measured]
        columns: list[tuple[list[str], bool]] = []  # and whether it is aligned to the right
        if options.inode:
            columns.append(([str(stat.ino) for stat in stats], True))
        if options.space:
            columns.append(([(options.unit or KIBIBYTES).show(disk_usage(stat)) for stat in stats], True))
        if options.long:
            numeric = "numeric" in options.layouts
            owners = [str(stat.uid) if numeric else user_name(stat.uid) for stat in stats], numeric
            columns += [([mode_string(stat.mode) for stat in stats], True), ([str(stat.nlink) for stat in stats], True)]
            columns += [owners] * ("no-owner" not in options.layouts)
            if "no-group" not in options.layouts and not options.no_group:
                columns.append(([str(stat.gid) if numeric else group_name(stat.gid) for stat in stats], numeric))
            columns += [owners] * options.author
            show = (options.unit or BYTES).show
            sizes = [
                "{}, {}".format(*device_numbers(path, stat)) if stat.is_device else show(stat.size)
                for _, path, stat in files + self.also_measured
            ]
            columns.append((sizes, True))
        padded = []
        for cells, right in columns:
            size = 0 if options.layout == "commas" else max(map(len, cells), default=0)
            padded.append([cell.rjust(size) if right else cell.ljust(size) for cell in cells[: len(files)]])
        return padded

    def _times(self, files: list[Listed]) -> list[str]:
        formats, tz, now = self.options.time_formats, self.ctx.env.get("TZ"), time_ns()
        grain = 1 if "N" in "".join(formats) else SECOND
        times = [getattr(stat, self.options.time_field) // grain * grain for _, _, stat in files]
        shown = {time: strftime(formats[-(now - _HALF_YEAR < time <= now)], time, tz) for time in set(times)}
        return [shown[time] for time in times]

    async def format(self, files: list[Listed], total: bool) -> str:
        options, fs, end = self.options, self.ctx.fs, self.options.end
        heading = ""
        if total and (options.long or options.space):
            heading = f"total {(options.unit or KIBIBYTES).show(sum(disk_usage(file[2]) for file in files))}{end}"
        if not files:
            return heading
        names = [file[0] for file in files]
        if options.quoting != "literal" or options.mask:
            names = list(map(self.quote, names))
        plain = names
        if self.colors:
            names = [self._colored(name, file[2]) for name, file in zip(names, files, strict=True)]
        hidden = [len(name) - len(text) for name, text in zip(names, plain, strict=True)] if self.colors else None
        if options.long or options.indicators != "none":
            for place, (_, path, stat) in enumerate(files):
                if options.long and stat.is_symlink:
                    mark = self._mark(await fs.probe(path)) if options.indicators != "slash" else ""
                    names[place] += f" -> {self.quote(await fs.readlink(path))}{mark}"
                elif options.indicators != "none":
                    names[place] += self._mark(stat)
        if options.long or options.inode or options.space:
            columns = self._leading_columns(files) + ([self._times(files)] if options.long else [])
            names = list(map(" ".join, zip(*columns, names, strict=True)))
        if options.long or options.layout == "single-column":
            return heading + end.join(names) + end
        widths = [width(name) for name in names]
        if hidden:  # escape characters have no width of their own
            widths = [
                size - extra + name.count("\x1b") for size, extra, name in zip(widths, hidden, names, strict=True)
            ]
        if options.layout == "commas" or not options.width:
            return heading + _filled(names, widths, options.width or 0, "," if options.layout == "commas" else " ")
        return heading + _columns(
            names, widths, options.width, 0 if self.colors else options.tab_size, options.layout == "across"
        )


def _filled(names: list[str], widths: list[int], line_width: int, separator: str) -> str:
    pieces, position = [names[0]], widths[0]
    for name, size in zip(names[1:], widths[1:], strict=True):
        fits = not line_width or position + size + 2 < line_width
        pieces += [separator, " " if fits else "\n", name]
        position = position + size + 2 if fits else size
    return "".join(pieces) + "\n"


def _columns(names: list[str], widths: list[int], line_width: int, tab: int, across: bool) -> str:
    total = len(names)
    for count in range(min(total, line_width // 3 + bool(line_width % 3), 1000), 0, -1):
        rows = -(-total // count)
        members = [widths[n::count] if across else widths[n * rows : (n + 1) * rows] for n in range(count)]
        sizes = [max(3, max(member, default=0) + 2 * (n < count - 1)) for n, member in enumerate(members)]
        if sum(sizes) < line_width or max(sizes) == 3:
            break
    lines = []
    for row in range(rows):
        places = range(row * count, min(total, (row + 1) * count)) if across else range(row, total, rows)
        line, position = names[places[0]], 0
        for size, (previous, place) in zip(sizes, pairwise(places), strict=False):
            line += _gap(position + widths[previous], position + size, tab) + names[place]
            position += size
        lines.append(line + "\n")
    return "".join(lines)


def _gap(start: int, end: int, tab: int) -> str:
    gap = ""
    while start < end:
        use_tab = tab and end // tab > (start + 1) // tab
        gap += "\t" if use_tab else " "
        start += tab - start % tab if use_tab else 1
    return gap
