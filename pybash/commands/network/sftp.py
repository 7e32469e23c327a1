"""sftp: run a list of file commands on another machine."""

import posixpath
import re
import shlex
from typing import TYPE_CHECKING

from pybash.commands import CommandError, Context, UsageError, command, flag, operands, option, refused
from pybash.commands.network.remote import RemoteOptions, connected, destination, port_number
from pybash.pattern.glob import compile_glob, has_wildcard
from pybash.runtime.clock import strftime
from pybash.runtime.modes import mode_string
from pybash.text import decode, encode

if TYPE_CHECKING:
    from pybash.commands.network.copying import Copier

_NOTES = """Commands come from standard input or -b: cd, chmod, exit, get [-pr], lcd, lpwd, ls [-1al], mkdir,
put [-pr], pwd, rename, rm and rmdir. With -b the first failure ends it, unless that line starts with -."""
_ALIASES = {"bye": "exit", "quit": "exit", "mget": "get", "mput": "put", "dir": "ls", "chdir": "cd"}
# For each command: its flags, and the least and most operands.
_SHAPES = {
    **dict.fromkeys(("exit", "lpwd", "pwd"), ("", 0, 0)),
    **dict.fromkeys(("lcd", "mkdir", "rm", "rmdir"), ("", 1, 1)),
    **dict.fromkeys(("chmod", "rename"), ("", 2, 2)),
    **dict.fromkeys(("get", "put"), ("pPrR", 1, 2)),
    "cd": ("", 0, 1),
    "ls": ("1al", 0, 1),
}


class Options(RemoteOptions):
    port: int | None = option("-P", metavar="PORT", parse=port_number, help="connect to this port")
    batch: str | None = option("-b", metavar="FILE", help="read the commands from FILE")
    recursive: bool = flag("-r", help="copy directories")
    preserve: bool = flag("-p", help="keep times and modes")
    others: None = refused("-a", "-B", "-D", "-f", "-l", "-R", "-s", "-v", "-4", "-6")
    words: list[str] = operands("[USER@]HOST[:PATH]", 1, 2)


class Batch:
    def __init__(self, ctx: Context, options: Options, files: "Copier", home: str) -> None:
        self.ctx, self.options, self.files, self.call, self.client = ctx, options, files, files.link.call, files.client
        self.home = self.directory = home
        self.local = ctx.cwd

    def remote(self, path: str) -> str:
        return posixpath.join(self.directory, path)

    async def run(self, line: str) -> bool:
        """False after `exit`."""
        try:
            name, *words = shlex.split(line, comments=True) or ["#"]
        except ValueError as error:
            raise CommandError(str(error)) from None
        name, flags = _ALIASES.get(name.lower(), name.lower()), ""
        while words and words[0].startswith("-"):
            flags += words.pop(0)[1:]
        if name == "#":
            return True
        if name not in _SHAPES:
            raise CommandError(f"Invalid command: {name}")
        known, least, most = _SHAPES[name]
        if set(flags) - set(known) or not least <= len(words) <= most:
            raise CommandError(f"{name}: invalid flag, or wrong number of arguments")
        if name in ("get", "put"):
            manner = self.options.recursive or "r" in flags.lower(), self.options.preserve or "p" in flags.lower()
            await (self.get if name == "get" else self._put)(words[0], [*words, "."][1], manner)
        elif name == "ls":
            await self._list(flags, *words)
        else:
            await self._simple(name, words)
        return name != "exit"

    async def _simple(self, name: str, words: list[str]) -> None:
        ctx, client = self.ctx, self.client
        paths = [encode(self.remote(word)) for word in words]
        if name == "pwd":
            await ctx.stdout.print(f"Remote working directory: {self.directory}\n")
        elif name == "lpwd":
            await ctx.stdout.print(f"Local working directory: {self.local}\n")
        elif name == "lcd":
            self.local = (await ctx.fs.at(posixpath.join(self.local, words[0]))).cwd
        elif name == "cd":
            directory = decode(await self.call(client.realpath, paths[0])) if paths else self.home
            if not await self.files.is_directory(directory):
                raise CommandError(f'Can\'t change directory: "{directory}" is not a directory')
            self.directory = directory
        elif name in ("mkdir", "rmdir", "rename"):
            await self.call(getattr(client, name), *paths)
        elif name == "chmod" and not re.fullmatch("[0-7]{1,4}", words[0]):
            raise CommandError("chmod: the mode has to be an octal number")
        elif name in ("chmod", "rm"):
            for path in map(encode, await self.files.matches(self.remote(words[-1]))):
                await (
                    self.call(client.remove, path) if name == "rm" else self.call(client.chmod, path, int(words[0], 8))
                )

    async def get(self, source: str, target: str, manner: tuple[bool, bool]) -> None:
        await self.files.get(self.remote(source), posixpath.join(self.local, target), *manner)

    async def _put(self, source: str, target: str, manner: tuple[bool, bool]) -> None:
        paths = [posixpath.join(self.local, source)]
        directory, name = posixpath.split(paths[0])
        if has_wildcard(name):
            names = filter(compile_glob(name).matches, sorted(await self.ctx.fs.listdir(directory)))
            paths = [f"{directory}/{each}" for each in names if each[0] != "." or name[0] == "."] or paths
        if len(paths) > 1 and not await self.files.is_directory(self.remote(target)):
            raise CommandError(f"{target}: Not a directory")
        for path in paths:
            await self.files.put(path, self.remote(target), *manner)

    async def _list(self, flags: str, operand: str = "") -> None:
        paths = await self.files.matches(self.remote(operand))
        shown = [posixpath.join(posixpath.dirname(operand), posixpath.basename(path)) for path in paths]
        if len(paths) == 1 and await self.files.is_directory(paths[0]):
            names = [".", "..", *await self.files.names(paths[0])]
            shown = [posixpath.join(shown[0], name) for name in names if "a" in flags or name[0] != "."]
        else:
            await self.call(self.client.lstat, encode(paths[0]))
        for name in shown:
            details = ""
            if "l" in flags:
                stat = await self.call(self.client.lstat, encode(self.remote(name)))
                date = strftime("%b %e %H:%M", (stat.mtime or 0) * 10**9, self.ctx.env.get("TZ"))
                owners = f"{stat.uid!s:<8} {stat.gid!s:<8}"
                details = f"{mode_string(stat.permissions or 0)}    ? {owners} {stat.size!s:>8} {date} "
            await self.ctx.stdout.print(f"{details}{name}\n")


@command("sftp", usage="[OPTION]... [USER@]HOST[:PATH] [FILE]", notes=_NOTES)
async def sftp(ctx: Context, options: Options) -> int:
    from asyncssh import SFTPError

    from pybash.commands.network.copying import copier, remote_path

    where = destination(options.words[0])
    if where is None:
        raise UsageError(f"invalid destination ‘{options.words[0]}’")
    source = await ctx.open(options.batch or "-")
    async with connected(ctx, options, where, options.port) as link:
        try:
            files, path = await copier(ctx, link), remote_path("", where.path)
            batch = Batch(ctx, options, files, decode(await link.call(files.client.realpath, b".")))
            if not await files.is_directory(path):
                await batch.get(path, [*options.words, "."][1], (options.recursive, options.preserve))
                return ctx.status
            batch.directory = decode(await link.call(files.client.realpath, encode(path)))
        except SFTPError as error:
            raise CommandError(error.reason) from None
        going = True
        while going and (line := decode(await source.read_line())):
            line, ctx.status = line.strip(), 0
            text = line.lstrip("-@")
            marks = line.removesuffix(text)
            if "@" not in marks:
                await ctx.stdout.print(f"sftp> {line}\n")
            try:
                going = await batch.run(text)
            except (SFTPError, CommandError, OSError) as error:
                await ctx.error(f"{text}: {error.strerror if isinstance(error, OSError) else error}")
            if ctx.status and options.batch and "-" not in marks:
                return ctx.status
    return 0
