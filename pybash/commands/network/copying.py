"""Copying files and trees between the sandbox and an SFTP server."""

import posixpath
from functools import partial
from stat import S_IMODE, S_ISDIR, S_ISREG
from typing import Any

from asyncssh import SFTPAttrs, SFTPClient, SFTPError

from pybash.commands import CommandError, Context
from pybash.commands.shared.paths import base_name
from pybash.commands.shared.walk import walk
from pybash.net.link import Link
from pybash.pattern.glob import compile_glob, has_wildcard
from pybash.text import decode, encode

_BLOCK = 1 << 20
_NANO = 10**9


def remote_path(directory: str, path: str) -> str:
    """A server starts in the user's home."""
    return (path[2:] if path == "~" or path.startswith("~/") else posixpath.join(directory, path)) or "."


class Copier:
    """A problem with one file is reported through `ctx.error`, and the others are still copied."""

    def __init__(self, ctx: Context, link: Link, client: SFTPClient) -> None:
        self.ctx, self.link, self.client = ctx, link, client

    async def is_directory(self, path: str) -> bool:
        return await self.link.call(self.client.isdir, encode(path))

    async def names(self, directory: str) -> list[str]:
        async def listing() -> list[str]:
            found = []
            async for entry in self.client.scandir(encode(directory)):
                found.append(decode(entry.filename))
                if len(found) > self.ctx.budget.limits.files:
                    raise CommandError(f"{directory}: more entries than Limits(files=...) allows")
            return found

        # A name with a slash could lead out of the target.
        return sorted(name for name in await self.link.call(listing) if name not in ("", ".", "..") and "/" not in name)

    async def matches(self, pattern: str) -> list[str]:
        """Wildcards count in the last name."""
        directory, name = posixpath.split(pattern)
        if not has_wildcard(name):
            return [pattern]
        glob, names = compile_glob(name), await self.names(directory or ".")
        found = [each for each in names if glob.matches(each) and (each[0] != "." or name[0] == ".")]
        return [posixpath.join(directory, each) for each in found] or [pattern]

    async def get(self, pattern: str, target: str, recursive: bool, preserve: bool) -> None:
        into = (stat := await self.ctx.fs.probe(target)) is not None and stat.is_dir
        sources = await self.matches(pattern)
        if len(sources) > 1 and not into:
            return await self.ctx.error(f"{target}: Not a directory")
        pending = [(path, posixpath.join(target, _own_name(path)) if into else target) for path in reversed(sources)]
        copied = []
        while pending:
            source, local = pending.pop()
            try:
                attributes = await self.link.call(self.client.stat, encode(source))
                mode = attributes.permissions or 0
                if S_ISREG(mode):
                    await self._get_file(source, local, mode)
                    copied += [(local, attributes)] * preserve
                elif S_ISDIR(mode) and recursive:
                    if not await self.ctx.fs.probe(local):
                        await self.ctx.fs.mkdir(local, S_IMODE(mode) | 0o700)
                    pending += [(f"{source}/{name}", f"{local}/{name}") for name in reversed(await self.names(source))]
                    copied += [(local, attributes)] * preserve
                else:
                    await self.ctx.error(f"{source}: not a regular file")
            except SFTPError as error:
                await self.ctx.error(f"{source}: {error.reason}")
            except OSError as error:
                await self.ctx.error(f"{local}: {error.strerror}")
        for local, attributes in reversed(copied):
            await self.ctx.fs.utime(local, (attributes.atime or 0) * _NANO, (attributes.mtime or 0) * _NANO)
            await self.ctx.fs.chmod(local, (attributes.permissions or 0) & 0o777)

    async def _get_file(self, source: str, local: str, mode: int) -> None:
        file: Any = await self.link.call(self.client.open, encode(source), "rb")
        try:
            output = await self.ctx.create(local, "w", mode & 0o777 | 0o200)
            while block := await self.link.call(file.read, _BLOCK):
                await output.write(block)
        except OSError:
            await self.link.call(file.close)
            raise
        await self.link.call(file.close)
        self.ctx.release(output.file)

    async def put(self, source: str, target: str, recursive: bool, preserve: bool) -> None:
        root = posixpath.join(target, _own_name(source)) if await self.is_directory(target) else target
        async for entry in walk(self.ctx, source, "always", leave=True):
            remote, stat = root + ("/" + entry.path[len(source) :].lstrip("/")) * bool(entry.depth), entry.stat
            try:
                if stat.is_file:
                    await self._put_file(entry.path, remote, stat.mode)
                elif not stat.is_dir or not recursive:
                    entry.descend = False
                    await self.ctx.error(f"{entry.path}: not a regular file")
                    continue
                elif not entry.leaving and not await self.is_directory(remote):
                    await self.link.call(
                        self.client.mkdir, encode(remote), SFTPAttrs(permissions=stat.mode & 0o777 | 0o700)
                    )
                if preserve and (stat.is_file or entry.leaving):
                    kept = SFTPAttrs(
                        permissions=stat.mode & 0o777, atime=stat.atime_ns // _NANO, mtime=stat.mtime_ns // _NANO
                    )
                    await self.link.call(self.client.setstat, encode(remote), kept)
            except SFTPError as error:
                entry.descend = False
                await self.ctx.error(f"{remote}: {error.reason}")
            except OSError as error:
                await self.ctx.error(f"{entry.path}: {error.strerror}")

    async def _put_file(self, local: str, remote: str, mode: int) -> None:
        source = await self.ctx.open(self.ctx.fs.absolute(local))
        file = await self.link.call(
            partial(self.client.open, encode(remote), "wb", SFTPAttrs(permissions=mode & 0o777))
        )
        while block := await source.read_block(_BLOCK):
            await self.link.call(file.write, block)
        await self.link.call(file.close)
        self.ctx.release(source.file)


def _own_name(path: str) -> str:
    name = base_name(path)
    return "." if name in ("/", "..") else name


async def copier(ctx: Context, link: Link) -> Copier:
    return Copier(ctx, link, await link.call(link.connection.start_sftp_client))
