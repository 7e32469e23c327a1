"""Copying files and trees, for cp, install, and mv between filesystems."""

from collections.abc import Collection
from stat import S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG

from pybash.commands import CommandError, Context
from pybash.commands.files.targets import Backups, arrow
from pybash.commands.shared.failures import Failing, confirm, quoted
from pybash.commands.shared.paths import dir_name, join
from pybash.commands.shared.walk import Follow, Messages, walk
from pybash.fs import Stat
from pybash.fs.nodes import TYPE

EVERYTHING = ("mode", "ownership", "timestamps", "links")
_MESSAGES = Messages(
    "cannot stat {quoted}: {reason}", "cannot access {quoted}: {reason}", "cannot copy cyclic symbolic link {quoted}"
)


class Copier:
    """The attributes are cp's options."""

    recursive = False
    follow: Follow = "always"
    preserve: Collection[str] = ()
    default_mode = False  # new files get the mode that the umask leaves, not their source's
    clobber = "yes"  # or "no", or "ask"
    update = False
    force = False
    remove_first = False
    link = ""  # "hard" or "symbolic", to link instead of copying
    contents = True
    special_contents = False
    verbose = False
    backups: Backups | None = None

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.fs = ctx.fs
        self._copies: dict[int, str] = {}  # of files with several names
        self._made: dict[str, str] = {}  # the source of each operand's copy

    async def copy(self, source: str, destination: str) -> None:
        directories: list[tuple[str, bool]] = []  # the open ones: where each goes, and whether it is new
        top = 0
        async for entry in walk(self.ctx, source, self.follow, leave=True, messages=_MESSAGES):
            try:
                if entry.leaving:
                    await self._finish_directory(entry.stat, *directories.pop())
                    continue
                if entry.stat.is_symlink and (self.follow == "always" or (self.follow == "root" and not entry.depth)):
                    with Failing("cannot stat {}", entry.path):
                        await self.fs.stat(entry.path)  # it dangles
                parent, fresh = directories[-1] if directories else ("", False)
                path = parent + entry.name if parent else destination
                existing = None if fresh else await self._existing(entry.path, entry.stat, path)
                if not entry.descend:
                    if not parent and self._made.setdefault(path, source) != source and not self._may_repeat(existing):
                        raise CommandError(f"will not overwrite just-created {quoted(path)} with {quoted(source)}")
                    await self._copy_file(entry.path, entry.stat, path, existing)
                    continue
                if entry.stat.ino == top:
                    raise CommandError(f"cannot copy a directory, {quoted(source)}, into itself, {quoted(destination)}")
                await self._start_directory(entry.path, entry.stat, path, existing)
                top = top or (await self.fs.stat(path)).ino
                directories.append((join(path, ""), existing is None))
            except CommandError as error:
                entry.descend = False
                await self.ctx.error(str(error))

    def _may_repeat(self, existing: Stat | None) -> bool:
        numbered = self.backups is not None and self.backups.control in ("numbered", "t")
        return existing is None or numbered or self.clobber == "no"

    async def _existing(self, source: str, stat: Stat, path: str) -> Stat | None:
        """What is in the way. A file is written through a link; anything else replaces it."""
        if stat.is_dir and not self.recursive:
            raise CommandError(f"-r not specified; omitting directory {quoted(source)}")
        existing = await self.fs.probe(path, False)
        if existing is None:
            return None
        target = await self.fs.probe(path) if existing.is_symlink else existing
        if target and self._writes_contents(stat) and not (self.remove_first or self.backups):
            existing = target
        same = existing.ino == stat.ino
        if stat.is_symlink and not existing.is_symlink:  # the copy would replace the file that it points to
            same = await self.fs.probe(source) == existing
        if same and stat.ino and self.clobber != "no" and self.link != "hard":
            raise CommandError(f"{quoted(source)} and {quoted(path)} are the same file")
        if stat.is_dir and not existing.is_dir:
            raise CommandError(f"cannot overwrite non-directory {quoted(path)} with directory {quoted(source)}")
        if existing.is_dir and not stat.is_dir:
            raise CommandError(f"cannot overwrite directory {quoted(path)} with non-directory")
        return existing

    def _writes_contents(self, stat: Stat) -> bool:
        kind = stat.mode & TYPE
        if self.link or kind in (S_IFLNK, S_IFDIR):
            return False
        return kind == S_IFREG or not self.recursive or self.special_contents

    async def _start_directory(self, source: str, stat: Stat, path: str, existing: Stat | None) -> None:
        if existing is None:
            with Failing("cannot create directory {}", path):
                await self.fs.mkdir(path, 0o777 if self.default_mode else stat.mode & 0o1777 | 0o700)
            if self.verbose:
                await self.ctx.stdout.print(arrow(source, path))

    async def _finish_directory(self, stat: Stat, path: str, fresh: bool) -> None:
        if fresh and ~stat.mode & 0o700 and not self.default_mode:
            await self.fs.chmod(path, stat.mode & 0o1777 & ~self.fs.umask)
        if self.preserve:
            await self.keep_attributes(stat, path.rstrip("/") or "/")

    async def _copy_file(self, source: str, stat: Stat, path: str, existing: Stat | None) -> None:
        fs, backup = self.fs, ""
        first_copy = self._copies.get(stat.ino)
        writes = first_copy is None and self._writes_contents(stat)
        if existing is not None:
            if self.link == "hard" and existing.ino == stat.ino:
                return
            if not await may_replace(self.ctx, stat, path, existing, self.clobber, self.update):
                return
            if self.backups:
                backup = await self.backups.make(path, source)
            elif self.remove_first or (not writes and (self.force or not self.link)):
                with Failing("cannot remove {}", path):
                    await fs.unlink(path)
                if self.verbose:
                    await self.ctx.stdout.print(f"removed {quoted(path)}\n")
            elif writes and existing.is_symlink:
                raise CommandError(f"not writing through dangling symlink {quoted(path)}")
        if self.verbose:
            await self.ctx.stdout.print(arrow(source, path, backup))
        if writes:
            await self._write(source, stat, path)
        elif first_copy is not None or self.link == "hard":
            with Failing("cannot create hard link {} to {}", path, source):
                return await fs.link(first_copy or (source if stat.is_symlink else await fs.realpath(source)), path)
        elif self.link:
            if source[0] != "/" and await fs.probe(dir_name(path)) != await fs.probe("."):
                raise CommandError(f"{path}: can make relative symbolic links only in current directory")
            with Failing("cannot create symbolic link {} to {}", path, source):
                return await fs.symlink(source, path)
        elif stat.is_symlink:
            with Failing("cannot create symbolic link {}", path):
                await fs.symlink(await fs.readlink(source), path)
        elif stat.mode & TYPE == S_IFIFO:
            with Failing("cannot create fifo {}", path):
                await fs.mkfifo(path, stat.mode & 0o777)
        else:
            raise CommandError(f"cannot create special file {quoted(path)}: Operation not permitted")
        if self.preserve:
            if "links" in self.preserve and (stat.nlink > 1 or self.follow != "never"):
                self._copies[stat.ino] = path
            await self.keep_attributes(stat, path)

    async def _write(self, source: str, stat: Stat, path: str) -> None:
        fs = self.fs
        how, mode = "w" if self.contents else "u", 0o666 if self.default_mode else stat.mode & 0o777
        with Failing("cannot open {} for reading", source):
            reader = await fs.open(source)
        try:
            with Failing("cannot create regular file {}", path):
                try:
                    writer = await fs.open(path, how, mode)
                except IsADirectoryError:
                    raise CommandError(f"cannot create regular file {quoted(path)}: Not a directory") from None
                except PermissionError:
                    if not self.force or not await fs.probe(path):
                        raise
                    await fs.unlink(path)
                    writer = await fs.open(path, how, mode)
            try:
                # A whole file at once lets an in-memory filesystem share its bytes.
                size = max(stat.size, 1 << 16)
                while self.contents and (block := await reader.read(size)):
                    await writer.write(block)
                    if len(block) == size or not stat.size:
                        await self.ctx.budget.pause()
            except OSError as error:
                raise CommandError(f"error writing {quoted(path)}: {error.strerror}") from None
            finally:
                writer.close()
        finally:
            reader.close()

    async def keep_attributes(self, stat: Stat, path: str) -> None:
        """The owner needs no care: an ordinary user cannot keep another's."""
        if "timestamps" in self.preserve:
            with Failing("preserving times for {}", path):
                await self.fs.utime(path, stat.atime_ns, stat.mtime_ns, not stat.is_symlink)
        if "mode" in self.preserve and not stat.is_symlink:
            with Failing("preserving permissions for {}", path):
                await self.fs.chmod(path, stat.mode)


async def may_replace(ctx: Context, stat: Stat, path: str, existing: Stat, clobber: str, update: bool) -> bool:
    """The options -n, -u and -i."""
    if clobber == "no" or (update and not stat.is_dir and stat.mtime_ns <= existing.mtime_ns):
        return False
    return clobber != "ask" or await confirm(ctx, f"{ctx.name}: overwrite {quoted(path)}? ")
