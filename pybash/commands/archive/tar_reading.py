"""Listing, extracting and comparing the members of a tar archive."""

import re
from collections.abc import AsyncIterator

from pybash.commands import Context
from pybash.commands.archive.tar_format import DIRECTORY, FIFO, FILE, HARD_LINK, KINDS, SYMLINK, Member, Reader
from pybash.commands.archive.tar_names import Names, Selection, enter
from pybash.commands.archive.tar_options import Options
from pybash.commands.archive.unpacking import leads_outside, make_room
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.paths import base_name, join
from pybash.fs.nodes import TYPE
from pybash.kernel.syscalls import Files
from pybash.runtime.clock import SECOND


async def members(ctx: Context, reader: Reader, selection: Selection) -> AsyncIterator[tuple[Member, str | None]]:
    """Each member, with its directory if it was asked for. Names that match none are reported at the end."""
    found = set()
    while member := await reader.next():
        path, directory = member.name.rstrip("/"), selection.directory
        if selection.operands:
            await ctx.budget.pause()
            matching = [operand for operand in selection.operands if operand.matches(path)]
            found.update(matching)
            if not matching:
                yield member, None
                continue
            directory = matching[0].directory
        yield member, None if selection.excluded and any(matches(path) for matches in selection.excluded) else directory
    for operand in selection.operands:
        if operand not in found:
            if "*" in operand.name and not selection.knows_wildcards:
                await ctx.warn("Pattern matching characters used in file names")
                await ctx.warn("Use --wildcards to enable pattern matching, or --no-wildcards to suppress this warning")
            await ctx.error(f"{operand.name}: Not found in archive")


class Extractor:
    def __init__(self, ctx: Context, options: Options, reader: Reader) -> None:
        self.ctx = ctx
        self.options = options
        self.reader = reader
        self.names = Names(ctx, options)
        self.log = Batch(ctx.stderr if options.to_stdout else ctx.stdout)
        self.mask = 0o7777 if options.permissions else 0o777 & ~ctx.fs.umask
        self.top = options.top_level
        if self.top == "":
            self.top = re.sub(r"\.(tar(\.\w+)?|t[a-z]z2?)$", "", base_name(options.archive))
        self.delayed: dict[tuple[Files, str], Member] = {}  # directories' attributes, and links that lead outside

    async def _path(self, name: str, scope: str = "r") -> str:
        """Empty if nothing is left of it."""
        name = await self.names.safe(name)
        if self.options.strip:
            name = "/".join([part for part in name.split("/") if part][self.options.strip :])
        name = name and self.names.transformed(name, scope)
        inside = not self.top or not name or join(name.removeprefix("./"), "").startswith(join(self.top, ""))
        return name if inside else f"{self.top}/{name}"

    async def run(self, action: str, selection: Selection) -> None:
        ctx, options = self.ctx, self.options
        verbosity = options.verbose + (action == "list") + 2 * options.utc
        places = {selection.directory: await enter(ctx.fs, selection.directory)}
        try:
            async for member, directory in members(ctx, self.reader, selection):
                if directory is None:
                    continue
                path = await self._path(member.name)
                if verbosity and (path or (action == "list" and not options.show_transformed)):
                    slash = "/" * (member.kind == DIRECTORY and not path.endswith("/"))
                    self.log.append(
                        self.names.line(
                            member, path + slash if options.show_transformed else member.name, verbosity > 1
                        )
                    )
                    if len(self.log) > self.log.FULL or options.to_stdout:
                        await self.log.flush()
                if path and action != "list":
                    if directory not in places:
                        places[directory] = await enter(ctx.fs, directory)
                    try:
                        await (self._compare if action == "compare" else self._extract)(
                            places[directory], member, path.rstrip("/") or "/"
                        )
                    except OSError as error:
                        await self.log.flush()
                        await ctx.error(f"{path}: Cannot open: {error.strerror}")
        finally:
            await self.log.flush()
        for (fs, path), member in reversed(self.delayed.items()):
            try:
                await (self._link(fs, member, path) if member.kind == SYMLINK else self._restore(fs, member, path))
            except OSError as error:
                await ctx.error(f"{path}: Cannot restore: {error.strerror}")

    async def _extract(self, fs: Files, member: Member, path: str) -> None:
        ctx, options, kind = self.ctx, self.options, member.kind
        if options.to_stdout:
            while block := await self.reader.read():
                await ctx.stdout.write(block)
            return
        if ".." in member.name and ".." in member.name.split("/") and not options.absolute:
            return await ctx.error(f"{member.name}: Member name contains '..'")
        if options.old_files and (old := await fs.probe(path, False)):
            if options.old_files == "error" and kind != DIRECTORY:
                return await ctx.error(f"{path}: Cannot open: File exists")
            if options.old_files != "newer" or old.mtime_ns >= member.mtime_ns:
                return
        if self.delayed and kind != DIRECTORY:
            self.delayed.pop((fs, path), None)
        if kind == FILE:
            file = await make_room(fs, path, lambda: fs.open(path, "x", member.mode & 0o777))
            try:
                while block := await self.reader.read():
                    await file.write(block)
            finally:
                file.close()
            await self._restore(fs, member, path)
        elif kind == DIRECTORY:
            old = await fs.probe(path, False)
            if not (old and old.is_dir):
                await make_room(fs, path, lambda: fs.mkdir(path))
            self.delayed[fs, path] = member
        elif kind == SYMLINK:
            member = member._replace(target=self.names.transformed(member.target, "s"))
            if leads_outside(member.target) and not options.absolute:
                (await make_room(fs, path, lambda: fs.open(path, "x", 0))).close()  # keeps its place
                self.delayed[fs, path] = member
            else:
                await self._link(fs, member, path)
        elif kind == HARD_LINK:
            target = await self._path(member.target, "h")
            if target != path:
                await fs.stat(target, False)
                await make_room(fs, path, lambda: fs.link(target, path))
        elif kind == FIFO:
            await make_room(fs, path, lambda: fs.mkfifo(path, member.mode & 0o777))
            await self._restore(fs, member, path)
        else:
            await ctx.error(f"{path}: Cannot mknod: Operation not permitted")

    async def _link(self, fs: Files, member: Member, path: str) -> None:
        await make_room(fs, path, lambda: fs.symlink(member.target, path))
        await self._restore(fs, member, path)

    async def _restore(self, fs: Files, member: Member, path: str) -> None:
        if not self.options.touch:
            await fs.utime(path, None, member.mtime_ns, False)
        if member.kind == DIRECTORY or (self.options.permissions and member.kind != SYMLINK):
            mode = member.mode & self.mask
            if (await fs.stat(path)).mode & 0o7777 != mode:  # chmod empties the cache of paths
                await fs.chmod(path, mode)

    async def _compare(self, fs: Files, member: Member, path: str) -> None:
        stat, problems = await fs.probe(path, False), []
        if stat is None:
            await self.ctx.warn(f"{path}: Warning: Cannot stat: No such file or directory")
        elif member.kind == HARD_LINK:
            problems = [f"Not linked to {member.target}"] * (await fs.probe(member.target, False) != stat)
        elif KINDS[stat.mode & TYPE] != member.kind:
            problems = ["File type differs"]
        elif member.kind == SYMLINK:
            problems = ["Symlink differs"] * (await fs.readlink(path) != member.target)
        else:
            problems = ["Mode differs"] * (stat.mode & 0o7777 != member.mode)
            if member.kind == FILE:
                problems += ["Mod time differs"] * (stat.mtime_ns // SECOND != member.mtime_ns // SECOND)
                problems += (
                    ["Size differs"]
                    if await fs.size(path, False) != member.size
                    else await self._compare_contents(fs, path)
                )
        self.log += [f"{path}: {problem}\n" for problem in problems]
        if problems or stat is None:
            self.ctx.status = self.ctx.status or 1

    async def _compare_contents(self, fs: Files, path: str) -> list[str]:
        file = await fs.open(path)
        try:
            while block := await self.reader.read():
                if await file.read(len(block)) != block:
                    return ["Contents differ"]
        finally:
            file.close()
        return []
