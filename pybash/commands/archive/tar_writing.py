"""Putting files into a tar archive."""

from collections.abc import Awaitable, Callable

from pybash.commands import CommandError, Context, Output, UsageError
from pybash.commands.archive.tar_format import DIRECTORY, FILE, HARD_LINK, KINDS, RECORD, SYMLINK, Member, pack, padding
from pybash.commands.archive.tar_names import Names, Operand, enter
from pybash.commands.archive.tar_options import Options
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.owners import find_id
from pybash.commands.shared.walk import Entry, Messages, walk
from pybash.fs.layout import GROUPS, USERS
from pybash.fs.nodes import TYPE, USER
from pybash.kernel.files import BLOCK
from pybash.runtime.clock import SECOND
from pybash.runtime.modes import apply_mode

_MESSAGES = Messages(
    "{path}: Cannot stat: {reason}",
    "{path}: Cannot open: {reason}",
    "{path}: Cannot stat: Too many levels of symbolic links",
)


class Writer:
    """Gathers an archive's bytes into blocks. `size` counts those that were there before, too."""

    def __init__(self, write: Callable[[bytes], Awaitable[None]], size: int = 0) -> None:
        self._write = write
        self._pieces: list[bytes] = []
        self._written = self.size = size

    async def add(self, data: bytes) -> None:
        self._pieces.append(data)
        self.size += len(data)
        if self.size - self._written >= BLOCK:
            await self._flush()

    async def _flush(self) -> None:
        pieces, self._pieces, self._written = self._pieces, [], self.size
        await self._write(b"".join(pieces))

    async def finish(self, blocking: int) -> None:
        await self.add(bytes(2 * RECORD + -(self.size + 2 * RECORD) % (blocking * RECORD)))
        await self._flush()


def _identity(text: str | None, known: dict[int, str]) -> tuple[int, str] | None:
    if text is None:
        return None
    name, colon, digits = text.partition(":")
    number = find_id(digits if colon else name, known)
    if number is None and colon:
        raise CommandError(f"{digits}: Invalid owner or group ID")
    number = USER if number is None else number
    return number, known.get(number, "") if not name or name.lstrip("+").isdigit() else name


async def _time(ctx: Context, text: str | None) -> int | None:
    if text is None:
        return None
    if text.startswith(("/", ".")):
        return (await ctx.fs.stat(text)).mtime_ns
    from pybash.commands.shared.dates import parse_date

    try:
        return parse_date(text, ctx.env.get("TZ"))
    except ValueError as error:
        raise UsageError(str(error)) from None


class Archiver:
    def __init__(self, ctx: Context, options: Options, writer: Writer, log: Output, archive_ino: int) -> None:
        self.ctx = ctx
        self.options = options
        self.writer = writer
        self.names = Names(ctx, options)
        self.log = Batch(log)
        self.archive_ino = archive_ino
        self.owner, self.group = _identity(options.owner, USERS), _identity(options.group, GROUPS)
        self.first_names: dict[int, str] = {}
        self.stored_times: dict[str, int] = {}  # for --update
        self.stored: list[str] = []  # for --remove-files
        try:
            apply_mode(options.mode or "0", 0)
        except ValueError:
            raise CommandError("Invalid mode given on option") from None

    async def store_all(self, operands: list[Operand]) -> None:
        ctx, options, home = self.ctx, self.options, self.ctx.fs
        self.mtime, newer = await _time(ctx, options.mtime), await _time(ctx, options.newer)
        try:
            for operand in operands:
                ctx.fs = await enter(home, operand.directory)
                root = operand.name.rstrip("/") or operand.name
                await self.names.safe(root)  # its warning comes even for a file that is missing
                async for entry in walk(ctx, root, "always" if options.follow else "never", messages=_MESSAGES):
                    if operand.excluded and any(matches(entry.path) for matches in operand.excluded):
                        entry.descend = False
                    elif entry.stat.ino == self.archive_ino:
                        await ctx.warn(f"{entry.path}: file is the archive; not dumped")
                    elif newer is None or entry.descend or entry.stat.mtime_ns > newer:
                        await self._store(entry)
                        entry.descend = entry.descend and options.recursion
        finally:
            ctx.fs = home
        await self.log.flush()

    async def _member(self, entry: Entry) -> Member:
        options, stat, names = self.options, await self.ctx.fs.measured(entry.stat, entry.path), self.names
        kind, target = KINDS[stat.mode & TYPE], ""
        name = names.transformed(await names.safe(entry.path))
        if kind == DIRECTORY:
            name = name.rstrip("/") + "/"
        elif (stat.nlink > 1 or options.follow) and not options.hard_dereference and stat.ino in self.first_names:
            kind, target = HARD_LINK, self.first_names[stat.ino]
        elif kind == SYMLINK:
            target = names.transformed(await self.ctx.fs.readlink(entry.path), "s")
        mode = apply_mode(options.mode, stat.mode, 0, stat.is_dir) if options.mode else stat.mode & 0o7777
        mtime = stat.mtime_ns if self.mtime is None else min(stat.mtime_ns, self.mtime) if options.clamp else self.mtime
        uid, user = self.owner or (stat.uid, USERS.get(stat.uid, ""))
        gid, group = self.group or (stat.gid, GROUPS.get(stat.gid, ""))
        if options.numeric:
            user = group = ""
        return Member(name, kind, mode, stat.size if kind == FILE else 0, mtime, target, uid, gid, user, group)

    async def _store(self, entry: Entry) -> None:
        ctx, options, add = self.ctx, self.options, self.writer.add
        member = await self._member(entry)
        if self.stored_times and self.stored_times.get(member.name, -1) >= member.mtime_ns // SECOND * SECOND:
            return
        try:
            data, file = pack(member, options.format), None
            if member.kind == FILE and member.size <= BLOCK:
                contents = (await ctx.fs.read_small(entry.path))[: member.size]
                data += contents.ljust(member.size + -member.size % RECORD, b"\0")
            elif member.kind == FILE:
                file = await ctx.fs.open(entry.path)
        except ValueError as error:
            return await ctx.error(f"{entry.path}: {error}; not dumped")
        except OSError as error:
            return await ctx.error(f"{entry.path}: Cannot open: {error.strerror}")
        await add(data)
        if file:
            try:
                left = member.size
                while left:  # the header is out, so a file that shrinks is filled with zeros
                    block = await file.read(min(left, BLOCK)) or bytes(min(left, BLOCK))
                    left -= len(block)
                    await add(block if left else block + padding(member.size))
            finally:
                file.close()
        if entry.stat.nlink > 1 or options.follow:
            self.first_names.setdefault(entry.stat.ino, self.names.transformed(await self.names.safe(entry.path), "h"))
        if options.remove_files:
            self.stored.append(ctx.fs.absolute(entry.path))
        if options.verbose:
            shown = member.name if options.show_transformed else entry.path.rstrip("/") + "/" * entry.stat.is_dir
            self.log.append(self.names.line(member, shown, options.verbose > 1))
            if len(self.log) > self.log.FULL:
                await self.log.flush()

    async def remove_stored(self) -> None:
        fs = self.ctx.fs
        for path in reversed(self.stored):
            try:
                await (fs.rmdir(path) if (await fs.stat(path, False)).is_dir else fs.unlink(path))
            except OSError as error:
                await self.ctx.error(f"{path}: Cannot remove: {error.strerror}")
