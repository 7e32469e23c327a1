"""stat: print what is known about files."""

import re

from pybash.commands import Arguments, Context, command, flag, operands, option
from pybash.commands.shared import metadata
from pybash.commands.shared.failures import Failing, for_each, quoted
from pybash.commands.shared.owners import group_name, user_name
from pybash.fs import Stat
from pybash.runtime.clock import SECOND, strftime
from pybash.runtime.modes import mode_string
from pybash.runtime.printf import Directive
from pybash.syntax.escapes import unescape
from pybash.syntax.quoting import quote_name

_NOTES = """For files: %a %A mode, %b %B blocks, %d %D device, %f raw mode, %F type, %g %G group, %h links, %i inode,
%m mount point, %n %N name, %o block size, %s size, %u %U owner, %x %X access, %y %Y modification, %z %Z change.
For filesystems: %a %f free blocks, %b blocks, %c inodes, %d free inodes, %l longest name, %s %S block size, %T type."""
_DIRECTIVE = r"(?s)%([-+ #0']*)([0-9]{0,9})(\.[0-9]{0,9})?([HL][dr]|.?)"
_FILE = """  File: %N
  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F
Device: %Hd,%Ld\tInode: %-11i Links: %h
Access: (%04a/%10.10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)
Access: %x\nModify: %y\nChange: %z\n Birth: %w\n"""
_FILESYSTEM = """  File: "%n"
    ID: %-8i Namelen: %-7l Type: %T
Block size: %-10s Fundamental block size: %S
Blocks: Total: %-10b Free: %-10f Available: %a
Inodes: Total: %-10c Free: %d\n"""
_TERSE = ("%n %s %b %f %u %g %D %i %h %t %T %X %Y %Z %W %o\n", "%n %i %l %t %s %S %b %f %a %c %d\n")
_TIMES = {"x": "atime_ns", "y": "mtime_ns", "z": "ctime_ns"}
_BASES = {"a": "o", "f": "x", "D": "x", "t": "x", "T": "x", "R": "x"}


class Options(Arguments):
    follow: bool = flag("-L", "--dereference", help="follow symbolic links")
    file_system: bool = flag("-f", "--file-system", help="describe the filesystem instead")
    cached: str = option("--cached", metavar="MODE", choices=("default", "never", "always"), help="nothing is cached")
    format: str | None = option("-c", "--format", metavar="FORMAT", help="print FORMAT and a newline for each file")
    printf: str | None = option("--printf", metavar="FORMAT", help="the same, with escapes and no newline")
    terse: bool = flag("-t", "--terse", help="print one short line")
    files: list[str] = operands("FILE", least=1)


def _file_fields(path: str, stat: Stat) -> dict[str, int | str]:
    major, minor = metadata.device_numbers(path, stat)
    return {
        "a": stat.mode & 0o7777, "A": mode_string(stat.mode), "b": metadata.disk_usage(stat) // 512, "B": 512,
        "d": metadata.DEVICE, "D": metadata.DEVICE, "Hd": metadata.DEVICE >> 8, "Ld": metadata.DEVICE & 255,
        "f": stat.mode, "F": metadata.type_name(stat), "g": stat.gid, "G": group_name(stat.gid), "h": stat.nlink,
        "i": stat.ino, "m": "/", "o": metadata.BLOCK_SIZE, "s": stat.size, "t": major, "T": minor, "Hr": major,
        "Lr": minor, "r": major << 8 | minor, "R": major << 8 | minor, "u": stat.uid, "U": user_name(stat.uid),
        "w": "-", "W": 0,
    }  # fmt: skip


def _filesystem_fields(ctx: Context) -> dict[str, int | str]:
    space, block = metadata.capacity(ctx), metadata.BLOCK_SIZE
    free = str(space.free // block)
    return {
        "a": free, "b": space.size // block, "c": space.files, "d": space.files - space.used_files, "f": free,
        "i": 0, "l": 255, "s": block, "S": block, "t": 0, "T": metadata.FILESYSTEM,
    }  # fmt: skip


@command("stat", notes=_NOTES)
async def stat_command(ctx: Context, options: Options) -> None:
    layout = options.printf if options.format is None else options.format + "\n"
    quote = quoted if layout is not None else quote_name
    if layout is None:
        layout = _TERSE[options.file_system] if options.terse else _FILESYSTEM if options.file_system else _FILE
    parts = re.split(_DIRECTIVE, layout)
    if options.printf is not None:
        parts[::5] = [unescape(literal, "format")[0] for literal in parts[::5]]

    async def describe(path: str) -> None:
        with Failing("cannot read file system information for {}" if options.file_system else "cannot statx {}", path):
            stat = ctx.stdin.stat() if path == "-" else await ctx.fs.stat(path, options.follow)
            stat = await ctx.fs.measured(stat, path)
        fields = _filesystem_fields(ctx) if options.file_system else _file_fields(path, stat)
        fields |= {"n": path, "N": quote(path), "%": "%", "": "%", "\n": "%\n"}
        if stat.is_symlink:
            fields["N"] = f"{quote(path)} -> {quote(await ctx.fs.readlink(path))}"
        pieces = [parts[0]]
        for place in range(1, len(parts), 5):
            flags, width, point, name, after = parts[place : place + 5]
            precision = int(point[1:] or (9 if name in "XYZ" else 0)) if point else None
            directive = Directive("", flags, int(width or 0), precision, _BASES.get(name, "d"), None)
            ctx.budget.reserve(directive.size)
            value = fields.get(name, "?")
            if name.lower() in _TIMES:
                time = getattr(stat, _TIMES[name.lower()])
                fraction = f"%s.%{precision}N" if precision else "%s"
                value = strftime(fraction if name.isupper() else "%F %T.%N %z", time, ctx.env.get("TZ"))
                directive = directive._replace(precision=None) if name.isupper() else directive
                value = time // SECOND if name.isupper() and not precision else value
            pieces += [directive.integer(value) if isinstance(value, int) else directive.string(value), after]
        await ctx.stdout.print("".join(pieces))

    await for_each(ctx, options.files, describe)
