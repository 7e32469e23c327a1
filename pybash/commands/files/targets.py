"""What cp, mv, ln and install share: telling sources from the destination, and backing up what is replaced."""

import errno
import re

from pybash.commands import Arguments, CommandError, Context, UsageError, either, flag, operands, option
from pybash.commands.arguments import choose
from pybash.commands.shared.failures import Failing, quoted
from pybash.commands.shared.paths import base_name, dir_name, join
from pybash.fs import os_error

_CONTROLS = ("none", "off", "simple", "never", "existing", "nil", "numbered", "t")


class TargetOptions(Arguments):
    backup: str | None = either(
        flag("-b", value="", help="back up each file that is replaced"),
        option("--backup", metavar="CONTROL", implied="", help="the same: none, simple, numbered or existing"),
    )
    suffix: str | None = option("-S", "--suffix", metavar="SUFFIX", help="end backups with SUFFIX, not ~")
    target_directory: str | None = option("-t", "--target-directory", metavar="DIR", help="put everything in DIR")
    no_target_directory: bool = flag("-T", "--no-target-directory", help="take DEST as the new name itself")
    verbose: bool = flag("-v", "--verbose", help="say what is being done")
    files: list[str] = operands("FILE")


USAGE = "[OPTION]... SOURCE DEST | SOURCE... DIRECTORY"


async def split_operands(ctx: Context, options: TargetOptions, follow: bool = True) -> tuple[list[str], str, bool]:
    """The sources, the destination, and whether that is a directory to put them in."""
    files, directory = options.files, options.target_directory
    if not files:
        raise UsageError("missing file operand")
    if directory is not None:
        if options.no_target_directory:
            raise CommandError("cannot combine --target-directory (-t) and --no-target-directory (-T)")
        await _require_directory(ctx, "target directory {}", directory)
        return files, directory, True
    *sources, last = files
    if not sources:
        raise UsageError(f"missing destination file operand after {quoted(last)}")
    if len(sources) == 1:
        stat = None if options.no_target_directory else await ctx.fs.probe(last, follow)
        return sources, last, stat is not None and stat.is_dir
    if options.no_target_directory:
        raise UsageError(f"extra operand {quoted(files[2])}")
    await _require_directory(ctx, "target {}", last)
    return sources, last, True


async def _require_directory(ctx: Context, message: str, path: str) -> None:
    with Failing(message, path):
        if not (await ctx.fs.stat(path)).is_dir:
            raise os_error(errno.ENOTDIR)


async def pair_operands(ctx: Context, options: TargetOptions, follow: bool = True) -> list[tuple[str, str]]:
    """Each source with its new name."""
    sources, destination, into = await split_operands(ctx, options, follow)
    if not into:
        return [(sources[0], destination)]
    return [(path, join(destination, "." if (name := base_name(path)) in ("..", "/") else name)) for path in sources]


class Backups:
    """It is false if none were asked for."""

    def __init__(self, ctx: Context, options: TargetOptions) -> None:
        self.fs = ctx.fs
        self.control = "none"
        if options.backup is not None or options.suffix is not None:
            self.control = choose(options.backup or ctx.env.get("VERSION_CONTROL") or "nil", _CONTROLS, "backup type")
            suffix = options.suffix or ctx.env.get("SIMPLE_BACKUP_SUFFIX")
            self.suffix = suffix if suffix and "/" not in suffix else "~"

    def __bool__(self) -> bool:
        return self.control not in ("none", "off")

    async def make(self, path: str, source: str) -> str:
        """Move `path` aside, and return its new name."""
        path = path.rstrip("/")
        with Failing("cannot backup {}", path):
            backup = path + self.suffix
            if self.control not in ("simple", "never"):
                numbered = re.compile(re.escape(base_name(path)) + r"\.~([1-9][0-9]*)~")
                found = map(numbered.fullmatch, await self.fs.listdir(dir_name(path)))
                last = max((int(match[1]) for match in found if match), default=0)
                if last or self.control in ("numbered", "t"):
                    backup = f"{path}.~{last + 1}~"
            victim = await self.fs.probe(backup, False)
            if victim and victim == await self.fs.probe(source, False) and base_name(source) == base_name(backup):
                raise CommandError(f"backing up {quoted(path)} might destroy source;  {quoted(source)} left alone")
            await self.fs.rename(path, backup)
        return backup


def arrow(source: str, path: str, backup: str = "") -> str:
    """The line that -v prints."""
    return f"{quoted(source)} -> {quoted(path)}{backup and f' (backup: {quoted(backup)})'}\n"
