"""gzip, bzip2 and xz, with the commands that undo them."""

import re
import struct
from contextlib import suppress
from typing import ClassVar

from pybash.commands import (
    Arguments,
    CommandError,
    Context,
    Input,
    Output,
    command,
    either,
    flag,
    operands,
    option,
    refused,
)
from pybash.commands.archive.compression import (
    BZIP2,
    GZIP,
    LZMA,
    XZ,
    BadData,
    Codec,
    Compressor,
    TrailingGarbage,
    decompress,
    sniff,
)
from pybash.commands.shared.paths import base_name
from pybash.commands.shared.walk import walk
from pybash.fs import Stat
from pybash.kernel.files import Device
from pybash.runtime.clock import SECOND
from pybash.text import decode, encode

_NOT_OURS = {"gzip": "not in gzip format", "bzip2": "not a bzip2 file"}


class Options(Arguments):
    help_spellings: ClassVar[tuple[str, ...]] = ("-h",)
    version_spellings = ("-V",)
    to_stdout: bool = flag("-c", "--stdout", "--to-stdout", help="write to standard output, and keep the files")
    action: str = either(
        flag("-z", "--compress", value="compress", help="compress"),
        flag("-d", "--decompress", "--uncompress", value="decompress", help="decompress"),
        flag("-t", "--test", value="test", help="only check that the files decompress"),
    )
    force: bool = flag("-f", "--force", help="overwrite files, and compress links")
    keep: bool = flag("-k", "--keep", help="keep the input files")
    quiet: bool = flag("-q", "--quiet", "--silent", help="print no warnings")
    verbose: bool = flag("-v", "--verbose", help="report on each file")
    suffix: str | None = option("-S", "--suffix", metavar="SUFFIX", help="end compressed files' names with SUFFIX")
    level: int | None = either(
        option("-NUM", metavar="N", help="from -1, fastest, to -9, smallest"),
        flag("--fast", value=1, help="the same as -1"),
        flag("--best", value=9, help="the same as -9"),
    )
    files: list[str] = operands("FILE")


class GzipOptions(Options):
    listing: bool = flag("-l", "--list", help="print the sizes of compressed files")
    names: bool | None = either(
        flag("-n", "--no-name", value=False, help="do not record the name and time"),
        flag("-N", "--name", help="restore the recorded name and time"),
    )
    recursive: bool = flag("-r", "--recursive", help="go through directories")
    synchronous: bool = flag("--synchronous", help="finish each write first, as always")
    unsupported: None = refused("--rsyncable", "-a", "--ascii", "-L", "--license")


class Bzip2Options(Options):
    small: bool = flag("-s", "--small", help="use less memory")
    unsupported: None = refused("-L", "--license")


class XzOptions(Options):
    help_spellings = ("-h", "-H", "--long-help")
    format: str = option("-F", "--format", metavar="FORMAT", choices=("auto", "xz", "lzma"), help="xz or lzma")
    extreme: bool = flag("-e", "--extreme", help="accepted; the level decides")
    threads: int = option("-T", "--threads", metavar="N", help="accepted; there is one thread")
    no_warn: bool = flag("-Q", "--no-warn", help="keep status 0 after a warning")
    unsupported: None = refused(
        "-l", "--list", "-C", "--check", "--ignore-check", "--single-stream", "--no-sparse", "--files", "--files0",
        "--block-size", "--block-list", "--flush-timeout", "-M", "--memlimit", "--lzma1", "--lzma2", "--robot",
    )  # fmt: skip


class Skipped(Exception):  # noqa: N818
    """A file is left alone, with a warning."""


class Job:
    def __init__(self, ctx: Context, options: Options, codec: Codec, names: bool | None = None) -> None:
        self.ctx = ctx
        self.options = options
        self.codec = codec
        self.names = names
        self.suffixes = {options.suffix: ""} | codec.suffixes if options.suffix else codec.suffixes
        action = options.action or ("compress" if ctx.name == codec.name or ctx.name == "xz" else "decompress")
        self.packs, self.tests = action == "compress", action == "test"
        self.streams = options.to_stdout or ctx.name.endswith("cat") or self.tests
        self.level = codec.level if options.level is None else options.level
        self.warning = 1 if codec is BZIP2 else 2
        if options.suffix == "":
            raise CommandError("invalid suffix ''")
        if self.level > 9 or (not self.level and codec in (GZIP, BZIP2)):
            raise CommandError(f"invalid option -- '{self.level}'")

    def unpacked_name(self, path: str) -> str | None:
        for suffix, replacement in self.suffixes.items():
            if base_name(path).endswith(suffix) and base_name(path) != suffix:
                return path.removesuffix(suffix) + replacement
        return None

    async def run(self, paths: list[str]) -> None:
        ctx = self.ctx
        for path in paths:
            try:
                await (self._convert(ctx.stdin, ctx.stdout) if path == "-" else self._file(path))
            except Skipped as skipped:
                await self._warn(str(skipped))
            except BadData as error:
                await ctx.error(f"{_label(path)}: {error}")
                ctx.status = 2 if self.codec is BZIP2 else 1
            except OSError as error:
                await ctx.error(f"{error.filename or path}: {error.strerror}")

    async def _warn(self, message: str) -> None:
        self.ctx.status = self.ctx.status or self.warning
        if not self.options.quiet:
            await self.ctx.warn(message)

    async def _convert(self, source: Input, output: Output, name: str = "", mtime: int = 0) -> None:
        ctx, codec = self.ctx, self.codec
        if self.packs:
            label = (encode(name), mtime) if self.names is not False else (b"", 0)
            compressor = Compressor(ctx, output, codec, self.level, *label)
            async for block in source.blocks():
                await compressor.write(block)
            return await compressor.finish()
        found = await sniff(source)
        ours = found is codec or (codec is XZ and found is LZMA)
        if not ours and not (self.options.force and output is ctx.stdout and not self.tests):
            known = await source.read_block(1)
            raise BadData(
                _NOT_OURS.get(codec.name, "File format not recognized") if known else "unexpected end of file"
            )
        if self.tests:
            output = Output(Device(), ctx.budget)
        try:
            async for block in decompress(ctx, source, found) if found and ours else source.blocks():
                await output.write(block)
        except TrailingGarbage as garbage:
            if codec is XZ:
                raise BadData("Compressed data is corrupt") from None
            status = ctx.status
            await self._warn(f"{_label(source.name)}: {garbage}")
            ctx.status = status if codec is BZIP2 else ctx.status

    async def _file(self, path: str) -> None:
        ctx, fs, options = self.ctx, self.ctx.fs, self.options
        suffix = next(iter(self.suffixes))
        if not self.packs and self.codec is GZIP and not await fs.probe(path, False) and await fs.probe(path + suffix):
            path += suffix
        try:
            stat = await fs.stat(path, self.streams or options.force)
        except OSError as error:
            error.filename = path
            raise
        if stat.is_dir:
            raise Skipped(f"{path} is a directory -- ignored")
        if not self.streams and not stat.is_file:
            raise BadData("not a regular file")
        if stat.nlink > 1 and not (self.streams or options.force or options.keep):
            raise Skipped(f"{path} has {stat.nlink - 1} other link{'s' * (stat.nlink > 2)} -- file ignored")
        source = await ctx.open(path)
        try:
            if not self.streams:
                return await self._replace(source, stat, suffix)
            await self._convert(source, ctx.stdout, base_name(path), stat.mtime_ns // SECOND)
            if self.tests and options.verbose:
                await ctx.stderr.print(f"{path}:\t OK\n")
        finally:
            ctx.release(source.file)

    async def _replace(self, source: Input, stat: Stat, suffix: str) -> None:
        ctx, fs, options, path = self.ctx, self.ctx.fs, self.options, source.name
        target, mtime = self.unpacked_name(path), stat.mtime_ns
        if self.packs:
            if target and not options.force:
                message = f"{path} already has {suffix} suffix -- unchanged"
                if self.codec is GZIP:
                    return await ctx.warn(message)
                raise Skipped(message)
            target = path + suffix
        elif target is None:
            if self.codec is not BZIP2:
                raise Skipped(f"{path}: unknown suffix -- ignored")
            target = path + ".out"
        elif self.names:
            _, name, seconds = await _gzip_header(source)
            target = path.removesuffix(base_name(path)) + base_name(name) if name.strip("./") else target
            mtime = seconds * SECOND or mtime
        if existing := await fs.probe(target, False):
            if not options.force or existing.ino == stat.ino:
                if self.codec is GZIP:
                    raise Skipped(f"{target} already exists;\tnot overwritten")
                return await ctx.error(f"Output file {target} already exists.")
            await fs.unlink(target)
        output = await ctx.create(target, "x", 0o600)
        try:
            await self._convert(source, output, base_name(path), mtime // SECOND)
        except BaseException:
            with suppress(OSError):
                await fs.unlink(target)
            raise
        finally:
            ctx.release(output.file)
        await fs.chmod(target, stat.mode)
        await fs.utime(target, stat.atime_ns, mtime)
        if options.verbose:
            packed, size = ((await fs.stat(target)).size, stat.size)[:: 1 if self.packs else -1]
            wrapping = 19 + len(base_name(path if self.packs else target))  # gzip leaves its header and trailer out
            ratio = _ratio(packed - wrapping * (self.codec is GZIP), size)
            await ctx.stderr.print(f"{path}:\t{ratio} -- {'created' if options.keep else 'replaced with'} {target}\n")
        if not options.keep:
            await fs.unlink(path)


def _label(path: str) -> str:
    return "stdin" if path == "-" else path


def _ratio(packed: int, size: int) -> str:
    return f"{100 * (size - packed) / size if size else 0:5.1f}%"


async def _gzip_header(source: Input) -> tuple[int, str, int]:
    """Its size, and the name and time in it. Nothing is used up."""
    head = await source.read(1 << 12)
    source.unread(head)
    if not head.startswith(GZIP.magic) or len(head) < 18:
        raise BadData(_NOT_OURS["gzip"])
    flags, seconds = struct.unpack_from("<BI", head, 3)
    start = 12 + int.from_bytes(head[10:12], "little") if flags & 4 else 10
    name = re.match(rb"([^\0]*)\0", head[start:]) if flags & 8 else None
    return start + (name.end() if name else 0), decode(name[1]) if name else "", seconds


async def _list(ctx: Context, job: Job, paths: list[str]) -> None:
    rows: list[tuple[int, int, int, str]] = []
    async for source in ctx.inputs(paths):
        try:
            header, *_ = await _gzip_header(source)
        except BadData as error:
            await ctx.error(f"{source.name}: {error}")
            continue
        data = await source.read()
        name = "stdout" if source.name == "-" else job.unpacked_name(source.name) or source.name
        rows.append((len(data), int.from_bytes(data[-4:], "little"), header + 8, name))
    if len(rows) > 1 and not job.options.quiet:
        rows.append((sum(row[0] for row in rows), sum(row[1] for row in rows), rows[-1][2], "(totals)"))
    lines = [f"{packed:19} {size:19} {_ratio(packed - extra, size)} {name}\n" for packed, size, extra, name in rows]
    heading = f"{'compressed':>19} {'uncompressed':>19}  ratio uncompressed_name\n"
    await ctx.stdout.print(heading * (bool(rows) and not job.options.quiet) + "".join(lines))


@command("gzip", "gunzip", "zcat", summary="compress files as .gz; gunzip restores them, and zcat prints them.")
async def gzip(ctx: Context, options: GzipOptions) -> None:
    job, paths = Job(ctx, options, GZIP, options.names), []
    for path in options.files or ["-"]:
        if options.recursive and (stat := await ctx.fs.probe(path)) and stat.is_dir:
            files = [entry.path async for entry in walk(ctx, path, "root") if entry.stat.is_file]
            paths += [
                file for file in files if (job.unpacked_name(file) is None) == (job.packs and not options.listing)
            ]
        else:
            paths.append(path)
    await (_list(ctx, job, paths) if options.listing and paths else job.run(paths))


@command("bzip2", "bunzip2", "bzcat", summary="compress files as .bz2; bunzip2 restores them, and bzcat prints them.")
async def bzip2(ctx: Context, options: Bzip2Options) -> None:
    await Job(ctx, options, BZIP2).run(options.files or ["-"])


@command("xz", "unxz", "xzcat", summary="compress files as .xz; unxz restores them, and xzcat prints them.")
async def xz(ctx: Context, options: XzOptions) -> None:
    job = Job(ctx, options, LZMA if options.format == "lzma" else XZ)
    job.warning = 0 if options.no_warn else 2
    job.suffixes = job.suffixes | LZMA.suffixes
    await job.run(options.files or ["-"])
