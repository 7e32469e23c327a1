"""du: add up the space that files take."""

from pybash.commands import Arguments, Context, UsageError, command, either, flag, operands, option
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.metadata import disk_usage
from pybash.commands.shared.sizes import BYTES, HUMAN, KIBIBYTES, SI, Unit, parse_size, parse_unit
from pybash.commands.shared.walk import Follow, Messages, walk
from pybash.pattern.glob import compile_glob
from pybash.runtime.clock import strftime
from pybash.text import decode

_TIME_STYLES = {"full-iso": "%F %T.%N %z", "long-iso": "%F %R", "iso": "%F"}
_TIMES = {
    "mtime": "mtime_ns",
    "atime": "atime_ns",
    "access": "atime_ns",
    "use": "atime_ns",
    "ctime": "ctime_ns",
    "status": "ctime_ns",
}


def _threshold(text: str) -> int:
    return -parse_size(text[1:]) if text.startswith("-") else parse_size(text)


class Options(Arguments):
    end: str = flag("-0", "--null", value="\0", default="\n", help="end each line with NUL")
    every: bool = flag("-a", "--all", help="print files too, not just directories")
    apparent: bool = flag("--apparent-size", help="count bytes, not whole blocks")
    unit: Unit = either(
        option("-B", "--block-size", metavar="SIZE", parse=parse_unit, help="print in units of SIZE"),
        flag("-b", "--bytes", value=BYTES, help="the same as --apparent-size -B1"),
        flag("-h", "--human-readable", value=HUMAN, help="print sizes such as 1.5K and 20M"),
        flag("--si", value=SI, help="the same, in powers of 1000"),
        flag("-k", value=KIBIBYTES, help="print KiB (default)"),
        flag("-m", value=Unit(1 << 20), help="print MiB"),
        default=KIBIBYTES,
    )
    total: bool = flag("-c", "--total", help="end with a total")
    follow: Follow = either(
        flag("-D", "-H", "--dereference-args", value="root", help="follow the symbolic links that are operands"),
        flag("-L", "--dereference", value="always", help="follow all symbolic links"),
        flag("-P", "--no-dereference", value="never", help="follow none (default)"),
        default="never",
    )
    depth: int | None = option("-d", "--max-depth", metavar="N", help="print only down to N levels")
    names_file: str | None = option("--files0-from", metavar="FILE", help="read NUL-terminated names from FILE")
    inodes: bool = flag("--inodes", help="count files instead")
    count_links: bool = flag("-l", "--count-links", help="count a file once for each of its names")
    separate: bool = flag("-S", "--separate-dirs", help="leave subdirectories out of each directory's size")
    summarize: bool = flag("-s", "--summarize", help="print only one line for each operand")
    threshold: int = option(
        "-t",
        "--threshold",
        metavar="SIZE",
        parse=_threshold,
        default=0,
        help="print only from SIZE up, or from -SIZE down",
    )
    time: str | None = option(
        "--time", metavar="WORD", implied="mtime", choices=tuple(_TIMES), help="print the latest time too"
    )
    time_style: str = option(
        "--time-style", metavar="STYLE", default="long-iso", help="full-iso, long-iso, iso or +FORMAT"
    )
    exclude: list[str] = option("--exclude", metavar="PATTERN", help="leave out what matches")
    exclude_files: list[str] = option("-X", "--exclude-from", metavar="FILE", help="read such patterns from FILE")
    one_file_system: bool = flag("-x", "--one-file-system", help="stay on one filesystem; the sandbox shows only one")
    files: list[str] = operands("FILE")


class Sum:
    __slots__ = ("latest", "own", "size")

    def __init__(self, size: int, latest: int) -> None:
        self.size = self.own = size
        self.latest = latest

    def add(self, other: "Sum", is_dir: bool) -> None:
        self.size += other.size
        self.own += 0 if is_dir else other.size
        self.latest = max(self.latest, other.latest)


async def _lines(ctx: Context, path: str, end: bytes) -> list[str]:
    return list(map(decode, await (await ctx.open(path)).read_lines(end)))


@command("du")
async def du(ctx: Context, options: Options) -> None:
    if options.summarize and (options.every or options.depth):
        raise UsageError("cannot both summarize and show all entries")
    if options.time_style not in _TIME_STYLES and not options.time_style.startswith("+"):
        raise UsageError(f"invalid argument ‘{options.time_style}’ for ‘time style’")
    roots = options.files or ["."] if options.names_file is None else await _lines(ctx, options.names_file, b"\0")
    patterns = options.exclude + [line for path in options.exclude_files for line in await _lines(ctx, path, b"\n")]
    excluded = [compile_glob(start + pattern).matches for pattern in patterns for start in ("", "*/")]
    deepest = 0 if options.summarize else 1 << 30 if options.depth is None else options.depth
    apparent = options.apparent or any(value is BYTES for _, value in options.given)
    unit = BYTES if options.inodes and not options.unit.human else options.unit
    output, seen, total = Batch(ctx.stdout), set(), Sum(0, 0)
    messages = Messages(
        "cannot access {quoted}: {reason}", "cannot read directory {quoted}: {reason}", "", output.flush
    )

    def show(size: int, latest: int, path: str) -> None:
        layout = _TIME_STYLES.get(options.time_style, options.time_style[1:])
        time = strftime(layout, latest, ctx.env.get("TZ")) + "\t" if options.time else ""
        output.append(f"{unit.show(size)}\t{time}{path}{options.end}")

    for root in roots:
        sums = [total]
        async for entry in walk(ctx, root, options.follow, True, messages):
            stat = entry.stat
            if not entry.leaving:
                if stat.ino in seen or (excluded and any(matches(entry.path) for matches in excluded)):
                    entry.descend = False
                    continue
                if not options.count_links:
                    seen.add(stat.ino)
                stat = stat if options.inodes else await ctx.fs.measured(stat, entry.path)
                size = 1 if options.inodes else stat.size if apparent else disk_usage(stat)
                sums.append(Sum(size, getattr(stat, _TIMES[options.time or "mtime"])))
                if entry.descend:
                    continue
            done = sums.pop()
            sums[-1].add(done, entry.leaving)
            size = done.own if options.separate else done.size
            notable = size <= -options.threshold if options.threshold < 0 else size >= options.threshold
            if notable and entry.depth <= deepest and (entry.leaving or options.every or not entry.depth):
                show(size, done.latest, entry.path)
                if len(output) > output.FULL:
                    await output.flush()
    if options.total:
        show(total.size, total.latest, "total")
    await output.flush()
