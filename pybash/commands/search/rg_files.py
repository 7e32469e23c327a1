"""Which files rg searches: globs, types, ignore files and hidden names."""

import re
from collections.abc import AsyncIterator
from typing import NamedTuple

from pybash.commands import CommandError, Context
from pybash.commands.search.rg_options import Options
from pybash.commands.search.searcher import UNLIMITED
from pybash.commands.shared import ignores
from pybash.commands.shared.ignores import Rule, parse_rule
from pybash.commands.shared.walk import Entry, Messages, walk
from pybash.text import decode


def _verdict(rules: list[Rule], path: str, entry: Entry) -> bool | None:
    return ignores.verdict(rules, path, entry.name, entry.descend)


def file_types(options: Options) -> dict[str, list[str]]:
    from pybash.commands.search.rg_types import TYPES

    types = {name: globs for name, globs in TYPES.items() if name not in options.cleared_types}
    for definition in options.added_types:
        name, _, glob = definition.partition(":")
        if not name or not glob:
            raise CommandError("invalid definition (format is type:glob, e.g., html:*.html)")
        others = glob.removeprefix("include:").split(",") if glob.startswith("include:") else []
        types[name] = [*types.get(name, ()), *([g for other in others for g in types.get(other, ())] or [glob])]
    return types


class _Level(NamedTuple):
    """The ignore files that apply in a directory: each with its rank, its directory's length and its rules."""

    files: list[tuple[int, int, list[Rule]]]
    in_repository: bool


class Selection:
    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx, self.options = ctx, options
        self.globs = [rule for glob, fold in options.globs for rule in parse_rule(glob, fold or options.fold_globs)]
        self.needs_glob = any(not rule.negated for rule in self.globs)
        self.needs_type = any(wanted for _, wanted in options.types)
        self.types: list[Rule] = []
        known = file_types(options) if options.types else {}
        for name, wanted in options.types:
            if name not in known and name != "all":
                raise CommandError(f"unrecognized file type: {name}")
            globs = known.get(name) or [glob for globs in known.values() for glob in globs]
            self.types += [rule for glob in globs for rule in parse_rule("!" * (not wanted) + glob)]

    async def _read(self, path: str) -> list[Rule]:
        try:
            text = decode(await self.ctx.fs.read_bytes(path))
        except OSError:
            return []
        return [rule for line in text.splitlines() for rule in parse_rule(line)]

    async def _enter(self, directory: str, outer: _Level) -> _Level:
        """`directory` is absolute, and ends with a slash."""
        options = self.options
        try:
            names = [name for name in await self.ctx.fs.listdir(directory) if name[0] == "."] if options.ignores else []
        except OSError:
            names = []
        if not names:
            return outer
        is_root = ".git" in names
        level = _Level(
            [file for file in outer.files if not is_root or file[0] not in (2, 3)], outer.in_repository or is_root
        )
        git = (level.in_repository or options.no_require_git) and not options.no_ignore_vcs
        for rank, name in enumerate((".rgignore", ".ignore", ".gitignore", ".git/info/exclude")):
            if name.partition("/")[0] in names and (git if rank > 1 else not options.no_ignore_dot):
                level.files.append((rank, len(directory), await self._read(directory + name)))
        level.files.sort(key=lambda file: (file[0], -file[1]))
        return level

    async def _above(self, root: str) -> _Level:
        files = [(4, len(self.ctx.cwd.rstrip("/")) + 1, await self._read(path)) for path in self.options.ignore_files]
        level = _Level(files[::-1], False)
        for slash in re.finditer("/", root[:-1]):
            level = await self._enter(root[: slash.end()], level)
        return _Level(files[::-1], level.in_repository) if self.options.no_ignore_parent else level

    def _is_wanted(self, entry: Entry, absolute: str, level: _Level) -> bool:
        if self.globs:
            path = entry.path.removeprefix("./").removeprefix(self.ctx.cwd + "/")
            if (verdict := _verdict(self.globs, path, entry)) is not None:
                return verdict
            if self.needs_glob and not entry.descend:
                return False
        ignored = None
        for _, start, rules in level.files:
            if (ignored := _verdict(rules, absolute[start:], entry)) is not None:
                break
        if self.types and not entry.descend and not ignored:
            verdict = _verdict(self.types, "", entry)
            if verdict is not None or self.needs_type:
                return bool(verdict)
        return entry.name[0] != "." or self.options.hidden if ignored is None else not ignored

    async def below(self, root: str, messages: Messages) -> AsyncIterator[Entry]:
        options = self.options
        real = (await self.ctx.fs.realpath(root)).rstrip("/") + "/"
        levels = [await self._above(real)]
        async for entry in walk(self.ctx, root, "always" if options.follow else "root", messages=messages):
            absolute = real + entry.path[len(root) :].lstrip("/")
            if entry.depth and not self._is_wanted(entry, absolute, levels[entry.depth]):
                entry.descend = False
            elif entry.descend:
                entry.descend = entry.depth < options.max_depth
                levels[entry.depth + 1 :] = [await self._enter(absolute.rstrip("/") + "/", levels[entry.depth])]
            elif entry.stat.is_file and (
                options.max_size == UNLIMITED or await self.ctx.fs.size(entry.path) <= options.max_size
            ):
                yield entry
