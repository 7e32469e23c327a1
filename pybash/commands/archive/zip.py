"""zip: store files in a zip archive, or change one."""

import io
import re
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo
from zlib import compress

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.archive.zip_format import DAMAGE, any_of, load, saving
from pybash.commands.shared.paths import base_name
from pybash.commands.shared.walk import Entry, Messages, walk
from pybash.fs import Stat
from pybash.runtime.clock import local_time
from pybash.text import decode, encode

_PIECE = 1 << 16
_LISTS = {"-x": "--exclude=", "--exclude": "--exclude=", "-i": "--include=", "--include": "--include="}


class Options(Arguments):
    help_spellings = ("-h", "-h2")
    recursive: bool = flag("-r", "--recurse-paths", help="take directories with their contents")
    action: str = either(
        flag("-u", "--update", value="update", help="take only files that are new or newer"),
        flag("-f", "--freshen", value="freshen", help="take only files that are newer than their members"),
        flag("-d", "--delete", value="delete", help="remove the members that match"),
    )
    move: bool = flag("-m", "--move", help="remove the files once they are stored")
    junk: bool = flag("-j", "--junk-paths", help="store names without their directories")
    no_directories: bool = flag("-D", "--no-dir-entries", help="store no members for directories")
    symlinks: bool = flag("-y", "--symlinks", help="store symbolic links as links")
    level: int = option("-NUM", metavar="N", default=6, help="from -0, not compressed, to -9, smallest")
    quiet: bool = flag("-q", "--quiet", help="print no progress")
    from_stdin: bool = flag("-@", "--names-stdin", help="read names from standard input")
    exclude: list[str] = option("-x", "--exclude", metavar="PATTERN...", help="leave out what matches")
    include: list[str] = option("-i", "--include", metavar="PATTERN...", help="take only what matches")
    defaults: bool = flag("-X", "--no-extra", "-g", "--grow", "-T", "--test", "-v", help="these change nothing here")
    unsupported: None = refused(*"-e --encrypt -P --password -l -c -z -o -F -A -J -n -R -s -t -Z -b -k".split())  # noqa: SIM905
    words: list[str] = operands("WORD")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """The patterns after -x or -i go on until the next option."""
        result, prefix = [], ""
        for word in words:
            if word.startswith("-") or word == "@":
                prefix = _LISTS.get(word, "")
                result += [word] * (not prefix and word != "@")
            else:
                result.append(prefix + word)
        return result


def _info(ctx: Context, name: str, stat: Stat) -> ZipInfo:
    time = local_time(stat.mtime_ns, ctx.env.get("TZ"))
    info = ZipInfo(name, time.clock.timetuple()[:6] if 1980 <= time.year <= 2107 else (1980, 1, 1, 0, 0, 0))
    info.create_system, info.external_attr = 3, stat.mode << 16 | 0x10 * stat.is_dir
    return info


async def _collect(ctx: Context, options: Options, paths: list[str], archive: Stat | None) -> dict[str, Entry]:
    """The files to store, by their names in the archive."""
    excluded, included = any_of([each.removeprefix("./") for each in options.exclude]), any_of(options.include or ["*"])
    found: dict[str, Entry] = {}
    for path in paths:
        if path != "-" and not await ctx.fs.probe(path, not options.symlinks):
            await ctx.stdout.print(f"\tzip warning: name not matched: {path}\n" * (not options.quiet))
            continue
        if path == "-":
            found[path] = Entry(path, path, Stat(0, 0o100644), 0)
            continue
        async for entry in walk(ctx, path, "never" if options.symlinks else "always", messages=Messages("", "", "")):
            stat, entry.descend = entry.stat, entry.descend and options.recursive
            name = re.sub(r"^(?:\.?/)*(?:\.$)?", "", entry.path).rstrip("/")
            wanted = (
                not (options.junk or options.no_directories)
                if stat.is_dir
                else stat.is_file or (stat.is_symlink and options.symlinks)
            )
            whole = name + "/" * stat.is_dir
            if name and wanted and included(whole) and not excluded(whole) and stat != archive:
                stored = encode(entry.name if options.junk else whole).decode(errors="replace")
                if found.setdefault(stored, entry).stat != stat:
                    raise CommandError(f"cannot repeat names in zip file: {entry.name}", 16)
    return found


async def _store(ctx: Context, archive: ZipFile, info: ZipInfo, data: bytes, level: int) -> None:
    sample = data[:_PIECE]
    shrinks = level and (len(data) > _PIECE or len(compress(sample, 1, wbits=-15)) < len(sample))
    info.compress_type, info.file_size = ZIP_DEFLATED if shrinks else ZIP_STORED, len(data)
    info._compresslevel = level  # type: ignore[attr-defined]  # public only from Python 3.13
    with archive.open(info, "w") as member:
        for start in range(0, len(data), _PIECE):
            member.write(data[start : start + _PIECE])
            await ctx.budget.pause()
    ctx.hold(info.compress_size)


async def _contents(ctx: Context, entry: Entry) -> bytes:
    if entry.path == "-":
        return await ctx.stdin.read()
    if entry.stat.is_symlink:
        return encode(await ctx.fs.readlink(entry.path))
    return b"" if entry.stat.is_dir else await ctx.fs.read_bytes(entry.path)


@command("zip", usage="[OPTION]... ARCHIVE FILE... [-x PATTERN...]", failure=16)
async def zip_command(ctx: Context, options: Options) -> None:
    path, *paths = options.words or ["-", "-"]
    path += ".zip" * (path != "-" and "." not in base_name(path))
    if options.level > 9:
        raise CommandError("the level is one digit")
    if options.from_stdin:
        paths += map(decode, await ctx.stdin.read_lines())
    existing = None if path == "-" else await ctx.fs.probe(path)
    files = {} if options.action == "delete" else await _collect(ctx, options, paths, existing)
    doomed = any_of(paths if options.action == "delete" else [])
    buffer, report = io.BytesIO(), []
    try:
        old = await load(ctx, path) if existing and await ctx.fs.size(path) else ZipFile(io.BytesIO(), "w")
        previous = {info.filename: info for info in old.infolist()}
        with ZipFile(buffer, "w") as archive:
            for name in {**previous, **files}:
                info = _info(ctx, name, files[name].stat) if name in files else None
                if name in previous:
                    stale = info and (
                        not options.action or (*info.date_time[:5], info.date_time[5] & ~1) > previous[name].date_time
                    )
                    if doomed(name):
                        report.append(f"deleting: {name}\n")
                    elif not stale:
                        ctx.budget.reserve(previous[name].file_size)
                        await _store(
                            ctx, archive, previous[name], old.read(name), 6 * bool(previous[name].compress_type)
                        )
                    info = info if stale else None
                if info and (name in previous or options.action != "freshen"):
                    await _store(ctx, archive, info, await _contents(ctx, files[name]), options.level)
                    how = f"{'deflated' if info.compress_type else 'stored'} "
                    how += f"{saving(info.compress_size, info.file_size)}%"
                    verb = "freshening" if options.action == "freshen" else "updating"
                    report.append(f"{verb if name in previous else '  adding'}: {name} ({how})\n")
    except DAMAGE:
        raise CommandError(f"Zip file structure invalid ({path})", 3) from None
    if not report:
        ctx.status = 12
        return await ctx.stdout.print(f"\nzip error: Nothing to do! ({path})\n" * (options.action in (None, "delete")))
    try:
        await (ctx.stdout if path == "-" else await ctx.create(path)).write(buffer.getvalue())
    except OSError as error:
        raise CommandError(f"Could not create output file ({path}): {error.strerror}", 15) from None
    if not options.quiet:
        await (ctx.stderr if path == "-" else ctx.stdout).print("".join(report))
    for entry in reversed(files.values()) if options.move else ():
        if entry.path == "-":
            continue
        if not entry.stat.is_dir:
            await ctx.fs.unlink(entry.path)
        elif not await ctx.fs.listdir(entry.path):
            await ctx.fs.rmdir(entry.path)
