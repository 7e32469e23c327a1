"""df: show the room that the sandbox's limits leave for files."""

from pybash.commands import Arguments, CommandError, Context, UsageError, command, either, flag, operands, option
from pybash.commands.shared.metadata import FILESYSTEM, capacity
from pybash.commands.shared.sizes import BYTES, HUMAN, KIBIBYTES, SI, Unit, human_size, parse_unit
from pybash.syntax.quoting import quote_name

_LEFT = ("source", "fstype", "file", "target")
_WIDTHS = {"source": 14, "fstype": 4, "pcent": 4, "ipcent": 4, "file": 0, "target": 0}


class Options(Arguments):
    unit: Unit = either(
        option("-B", "--block-size", metavar="SIZE", parse=parse_unit, help="print in units of SIZE"),
        flag("-h", "--human-readable", value=HUMAN, help="print sizes such as 1.5K and 20M"),
        flag("-H", "--si", value=SI, help="the same, in powers of 1000"),
        flag("-k", value=KIBIBYTES, help="print KiB (default)"),
        flag("-m", value=Unit(1 << 20), help="print MiB"),
        default=KIBIBYTES,
    )
    inodes: bool = flag("-i", "--inodes", help="count files instead")
    output: str | None = option("--output", metavar="FIELDS", implied="", help="print these, such as size,used,pcent")
    portable: bool = flag("-P", "--portability", help="use POSIX's headings")
    total: bool = flag("--total", help="end with a total")
    types: list[str] = option("-t", "--type", metavar="TYPE", help="list only filesystems of TYPE")
    print_type: bool = flag("-T", "--print-type", help="print the type too")
    excluded: list[str] = option("-x", "--exclude-type", metavar="TYPE", help="leave out filesystems of TYPE")
    defaults: bool = flag("-a", "--all", "-l", "--local", "--sync", "--no-sync", "-v", help="these change nothing here")
    files: list[str] = operands("FILE")


def _percent(used: int, size: int) -> str:
    return f"{-(-100 * used // size)}%" if size else "-"


@command("df")
async def df(ctx: Context, options: Options) -> None:
    space, unit = capacity(ctx), options.unit
    count, posix = (unit if unit.human else BYTES).show, options.portable and not unit.human
    blocks = unit.size if posix else human_size(unit.size).replace(".0", "") + "B" * (unit.size < 1024)
    columns = {
        "source": ("Filesystem", FILESYSTEM),
        "fstype": ("Type", FILESYSTEM),
        "itotal": ("Inodes", count(space.files)),
        "iused": ("IUsed", count(space.used_files)),
        "iavail": ("IFree", count(max(0, space.files - space.used_files))),
        "ipcent": ("IUse%", _percent(space.used_files, space.files)),
        "size": ("Size" if unit.human else f"{blocks}-blocks", unit.show(space.size)),
        "used": ("Used", unit.show(space.used)),
        "avail": ("Avail" if unit.human or options.output is not None else "Available", unit.show(space.free)),
        "pcent": ("Capacity" if posix else "Use%", _percent(space.used, space.size)),
        "file": ("File", "-"),
        "target": ("Mounted on", "/"),
    }
    names = list(columns)
    fields = [*names[: 1 + options.print_type], *(names[2:6] if options.inodes else names[6:10]), "target"]
    if options.output is not None:
        fields = options.output.split(",") if options.output else names
    if unknown := [field for field in fields if field not in columns]:
        raise UsageError(f"option --output: field ‘{unknown[0]}’ unknown")
    if FILESYSTEM in options.excluded or FILESYSTEM not in (options.types or [FILESYSTEM]):
        raise CommandError("no file systems processed")
    changes: list[dict[str, str]] = [] if options.files else [{}]
    for path in options.files:
        if await ctx.fs.probe(path):
            changes.append({"file": path})
        else:
            await ctx.error(f"{quote_name(path)}: No such file or directory")
    if not changes:
        return
    changes += [{"source": "total", "fstype": "-", "target": "-"}] * options.total
    rows = [
        [columns[field][0] for field in fields],
        *([row.get(field, columns[field][1]) for field in fields] for row in changes),
    ]
    widths = [max(_WIDTHS.get(field, 5), *map(len, cells)) for field, *cells in zip(fields, *rows, strict=True)]
    for row in rows:
        cells = [
            cell.ljust(size) if field in _LEFT else cell.rjust(size)
            for field, size, cell in zip(fields, widths, row, strict=True)
        ]
        await ctx.stdout.print(" ".join(cells).rstrip() + "\n")
