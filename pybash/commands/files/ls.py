"""ls: list files."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from pybash.commands import Context, command
from pybash.commands.files.ls_format import Formatter, Listed
from pybash.commands.files.ls_options import Options
from pybash.commands.shared.failures import quoted
from pybash.commands.shared.paths import join
from pybash.commands.shared.versions import version_key
from pybash.pattern.glob import compile_glob
from pybash.text import encode


class Lister:
    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx = ctx
        self.options = options
        self.formatter = Formatter(ctx, options)
        hidden = options.ignore + ["*~", ".*~"] * options.no_backups + ([] if options.dots else options.hide)
        self.hidden = [(pattern.startswith("."), compile_glob(pattern).matches) for pattern in hidden]
        self.first = True

    async def _complain(self, problem: str, path: str, error: OSError, is_operand: bool) -> None:
        self.ctx.status = max(self.ctx.status, 2 if is_operand else 1)
        await self.ctx.warn(f"{problem} {quoted(path)}: {error.strerror}")

    def sort(self, files: list[Listed]) -> None:
        """`files` is in the order of names already."""
        options = self.options
        if options.order == "none" or (options.order == "name" and not options.reverse):
            return
        time = attrgetter(options.time_field)
        keys: dict[str, Callable[[Listed], Any]] = {
            "size": lambda file: -file[2].size,
            "time": lambda file: -time(file[2]),
            "extension": lambda file: file[0][file[0].rfind(".") :] if "." in file[0] else "",
            "version": lambda file: version_key(encode(file[0])),
            "width": lambda file: len(file[0]),
        }
        if key := keys.get(options.order):
            files.sort(key=key)
        if options.reverse:
            files.reverse()

    async def show(self, files: list[Listed], heading: str = "", total: bool = False) -> None:
        if self.options.long or self.options.space or self.options.order == "size":
            files[:] = [(name, path, await self.ctx.fs.measured(stat, path)) for name, path, stat in files]
        self.sort(files)
        if self.options.directories_first and self.options.order != "none":
            targets = [await self.ctx.fs.probe(path) if stat.is_symlink else stat for _, path, stat in files]
            directories = {file[0] for file, target in zip(files, targets, strict=True) if target and target.is_dir}
            files.sort(key=lambda file: file[0] not in directories)
        await self.ctx.stdout.print(heading + await self.formatter.format(files, total))

    async def operands(self, paths: list[str]) -> None:
        options, fs = self.options, self.ctx.fs
        found: list[Listed] = []
        for path in paths:
            try:
                stat = await fs.stat(path, options.follow in ("always", "operands"))
            except OSError as error:
                await self._complain("cannot access", path, error, True)
                continue
            if options.follow == "directories" and stat.is_symlink and (target := await fs.probe(path)):
                stat = target if target.is_dir else stat
            found.append((path, path, stat))
        if options.order != "none":
            found.sort()
        directories = [] if options.itself else [file for file in found if file[2].is_dir]
        if files := [file for file in found if options.itself or not file[2].is_dir]:
            self.formatter.also_measured = directories
            await self.show(files)
            self.formatter.also_measured, self.first = [], False
        self.sort(directories)
        stack: list[tuple[Listed, tuple[int, ...]]] = [(directory, ()) for directory in reversed(directories)]
        while stack:
            (_, path, stat), ancestors = stack.pop()
            if stat.ino in ancestors:
                await self.ctx.error(f"{path}: not listing already-listed directory")
                continue
            files = await self.directory(path, len(paths) > 1 or options.recursive, not ancestors)
            if options.recursive:
                chain = (*ancestors, stat.ino)
                stack += [(file, chain) for file in reversed(files) if file[2].is_dir and file[0] not in (".", "..")]

    async def directory(self, path: str, named: bool, is_operand: bool) -> list[Listed]:
        options, fs, prefix = self.options, self.ctx.fs, join(path, "")
        try:
            entries = await fs.scandir(path)
            if options.dots == "all":
                entries = sorted([*entries, *[(name, await fs.stat(prefix + name)) for name in (".", "..")]])
        except OSError as error:
            await self._complain("cannot open directory", path, error, is_operand)
            return []
        files = [(name, prefix + name, stat) for name, stat in entries if options.dots or name[0] != "."]
        for dotted, matches in self.hidden:
            files = [file for file in files if not (matches(file[0]) and (dotted or file[0][0] != "."))]
        if options.follow == "always":
            files = [(name, path, await fs.probe(path) or stat) for name, path, stat in files]
        heading = "\n" * (not self.first) + f"{self.formatter.quote(path)}:\n" if named else ""
        self.first = False
        await self.show(files, heading, total=True)
        return files


@command("ls", failure=2)
async def ls(ctx: Context, options: Options) -> None:
    options.settle(ctx.env, ctx.stdout.file.is_terminal)
    await Lister(ctx, options).operands(options.files or ["."])
