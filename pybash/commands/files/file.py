"""file: say what kind of data files hold."""

from pybash.commands import Arguments, Context, UsageError, command, either, flag, operands, option, refused
from pybash.commands.files.file_kinds import Kind, identify
from pybash.commands.shared.metadata import device_numbers
from pybash.text import decode

_SAMPLE = 1 << 20


class Options(Arguments):
    version_spellings = ("-v",)
    brief: bool = flag("-b", "--brief", help="leave out the names")
    mime: list[str] = either(
        flag("-i", "--mime", value="both", help="print the MIME type and encoding"),
        flag("--mime-type", value="type", help="print the MIME type"),
        flag("--mime-encoding", value="encoding", help="print the encoding"),
    )
    follow: bool = either(
        flag("-L", "--dereference", help="follow symbolic links"),
        flag("-h", "--no-dereference", value=False, help="do not (default)"),
    )
    names_file: str | None = option("-f", "--files-from", metavar="FILE", help="read names from FILE")
    separator: str = option("-F", "--separator", metavar="TEXT", default=":", help="put TEXT after each name")
    no_pad: bool = flag("-N", "--no-pad", help="do not align the descriptions")
    null: bool = flag("-0", "--print0", help="put NUL after each name")
    strict: bool = flag("-E", help="take a file that cannot be read as an error")
    defaults: bool = flag("-n", "--no-buffer", "-p", "--preserve-date", "-r", "--raw", help="these hold anyway")
    unsupported: None = refused(
        "-m", "--magic-file", "-z", "--uncompress", "-Z", "-c", "-C", "-e", "--exclude", "--apple", "--extension", "-k",
        "--keep-going", "-l", "--list", "-P", "--parameter", "-s", "--special-files", "-d", "--debug",
        "--checking-printout", "--compile", "--exclude-quiet", "-S", "--no-sandbox", "--uncompress-noreport",
    )  # fmt: skip
    files: list[str] = operands("FILE")


async def _examine(ctx: Context, path: str, follow: bool) -> Kind:
    if path != "-":
        stat = await ctx.fs.stat(path, follow)
        if stat.is_symlink:
            broken = "" if await ctx.fs.probe(path) else "broken "
            return Kind(f"{broken}symbolic link to {await ctx.fs.readlink(path)}", "inode/symlink")
        if stat.is_dir:
            return Kind("sticky, " * bool(stat.mode & 0o1000) + "directory", "inode/directory")
        if stat.is_fifo:
            return Kind("fifo (named pipe)", "inode/fifo")
        if stat.is_device:
            return Kind("character special ({}/{})".format(*device_numbers(path, stat)), "inode/chardevice")
    source = await ctx.open(path)
    data = await source.read(_SAMPLE)
    ctx.release(source.file)
    return identify(data, whole=len(data) < _SAMPLE)


@command("file")
async def file(ctx: Context, options: Options) -> None:
    paths = options.files
    if options.names_file is not None:
        paths = [*map(decode, await (await ctx.open(options.names_file)).read_lines()), *paths]
    elif not paths:
        raise UsageError("missing operand")
    names = ["/dev/stdin" if path == "-" else path for path in paths]
    width = 0 if options.no_pad else max(map(len, names), default=0)
    for path, name in zip(paths, names, strict=True):
        try:
            kind = await _examine(ctx, path, options.follow)
        except OSError as error:
            text = f"{'ERROR: cannot stat' if options.strict else 'cannot open'} `{path}' ({error.strerror})"
            ctx.status = ctx.status or options.strict
        else:
            parts = {"type": kind.mime, "encoding": kind.encoding, "both": f"{kind.mime}; charset={kind.encoding}"}
            text = (
                parts["both" if len(set(options.mime)) > 1 else options.mime[0]] if options.mime else kind.description
            )
        label = name + "\0" * options.null + options.separator + " " * (max(0, width - len(name)) + 1)
        await ctx.stdout.print(f"{'' if options.brief else label}{text}\n")
