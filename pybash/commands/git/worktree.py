"""The index, and the files that it stands for."""

import posixpath
from collections.abc import Container, Iterable
from contextlib import suppress
from hashlib import sha1
from io import BytesIO
from typing import Self

from dulwich.index import SerializedIndexEntry, read_index, write_index

from pybash.commands.git.base import FILE, LINK, PROGRAM, SUBMODULE, Entry, GitError, Snapshot, fatal, parents_of
from pybash.commands.git.objects import EMPTY_BLOB, name_of
from pybash.commands.git.pathspec import Pathspec
from pybash.commands.git.repository import Repository
from pybash.commands.shared.ignores import Rule, parse_rule, verdict
from pybash.fs import Stat
from pybash.runtime.clock import SECOND
from pybash.text import decode, encode

_ASSUME_VALID, _INTENT_TO_ADD = 0x8000, 0x2000
Stamp = tuple[tuple[int, int], tuple[int, int], int]
_NO_STAMP: Stamp = (0, 0), (0, 0), 0
PLACEHOLDER = Entry(FILE, EMPTY_BLOB)  # in the index, for a file from `add -N`


def _stamp(stat: Stat) -> Stamp:
    changed, modified = (divmod(ns % (SECOND << 32), SECOND) for ns in (stat.ctime_ns, stat.mtime_ns))
    return changed, modified, stat.size & 0xFFFFFFFF


class Worktree:
    """`index` has the merged entries, and `conflicts` the stages (1 base, 2 ours, 3 theirs) of the others."""

    def __init__(self, repo: Repository) -> None:
        self.repo, self.fs, self.objects = repo, repo.fs, repo.objects
        self.index: Snapshot = {}
        self.conflicts: dict[str, dict[int, Entry]] = {}
        self.intended: set[str] = set()  # by `add -N`
        self._assumed: set[str] = set()
        self._stamps: dict[tuple[str, Entry], Stamp] = {}  # a file with this stamp is known to be this entry
        self._directories: set[str] = set()
        self._trusts_modes = repo.enabled("core.filemode", True)

    @classmethod
    async def open(cls, repo: Repository) -> Self:
        if not repo.top:
            raise fatal("this operation must be run in a work tree")
        for key in ("core.autocrlf", "core.sparsecheckout", "core.splitindex"):
            if repo.enabled(key):
                raise fatal(f"{key} is not supported")
        self = cls(repo)
        if stat := await repo.fs.probe(repo.directory + "/index"):
            repo.ctx.hold(8 * (await repo.fs.measured(stat, "index")).size)
            written = _stamp(stat)[1]
            for row in read_index(BytesIO(await repo.fs.read_small(repo.directory + "/index"))):
                path, entry = decode(row.name), Entry(row.mode, decode(row.sha))
                if stage := row.flags >> 12 & 3:
                    self.conflicts.setdefault(path, {})[stage] = entry
                elif row.extended_flags & _INTENT_TO_ADD:
                    self.intended.add(path)
                else:
                    self.index[path] = entry
                    if row.flags & _ASSUME_VALID or row.extended_flags:
                        self._assumed.add(path)
                    # A file as new as the index may have changed again within one tick of the clock.
                    if row.mtime < written:  # type: ignore[operator]
                        self._stamps[path, entry] = row.ctime, row.mtime, row.size  # type: ignore[assignment]
        return self

    async def save(self) -> None:
        items = [(path, 0, entry) for path, entry in self.index.items()]
        items += [(path, 0, PLACEHOLDER) for path in self.intended]
        items += [(path, *stage) for path, stages in self.conflicts.items() for stage in stages.items()]
        rows = []
        for path, stage, entry in sorted(items, key=lambda item: (encode(item[0]), item[1])):
            changed, modified, size = self._stamps.get((path, entry), _NO_STAMP)
            flags = stage << 12 | _ASSUME_VALID * (path in self._assumed), _INTENT_TO_ADD * (path in self.intended)
            facts = changed, modified, 0, 0, entry.mode, 0, 0, size
            rows.append(SerializedIndexEntry(encode(path), *facts, encode(entry.sha), *flags))  # type: ignore[arg-type]
        write_index(buffer := BytesIO(), rows, 3 if self.intended else 2)
        await self.repo.write("index", buffer.getvalue() + sha1(buffer.getvalue()).digest())

    @property
    def tracked(self) -> list[str]:
        return [*self.index, *self.conflicts, *self.intended]

    def stage(self, path: str, entry: Entry | None) -> None:
        self.conflicts.pop(path, None)
        self.intended.discard(path)
        if entry:
            for parent in () if path in self.index else parents_of(path):
                self.index.pop(parent, None)
            self.index[path] = entry
        else:
            self.index.pop(path, None)

    def require_merged(self, doing: str) -> None:
        if self.conflicts:
            raise GitError(
                f"error: {doing} is not possible because you have unmerged files.\n"
                "hint: Fix them up in the work tree, and then use 'git add/rm <file>'.\n"
                "fatal: Exiting because of an unresolved conflict.",
                128,
            )

    # Reading files.

    def place(self, path: str) -> str:
        return posixpath.join(self.repo.top, path)

    async def blocker(self, path: str) -> str | None:
        """The first of the path's parents that is not a real directory. git never goes through a link."""
        if path.rpartition("/")[0] not in self._directories:
            for parent in parents_of(path):
                if not (stat := await self.fs.probe(self.place(parent), False)) or not stat.is_dir:
                    return parent
                self._directories.add(parent)
        return None

    async def stat(self, path: str) -> Stat | None:
        stat = None if await self.blocker(path) else await self.fs.probe(self.place(path), False)
        return stat and await self.fs.measured(stat, path)

    async def is_obstructed(self, path: str, going: Container[str] = ()) -> bool:
        """Whether making this file would destroy something, other than what is `going` anyway."""
        obstacle = await self.blocker(path) or path
        return obstacle not in going and bool(await self.stat(obstacle))

    async def _content(self, path: str, is_for_storing: bool) -> bytes:
        """A regular file, as the repository would hold it."""
        data, attributes = await self.fs.read_bytes(self.place(path)), self.repo.attributes
        if is_for_storing and self.repo.setting(f"filter.{(await attributes.of(path)).get('filter')}.clean"):
            raise fatal(f"{path} has a filter in .gitattributes, which is not supported")
        if b"\r\n" not in data or not (text := (await attributes.text_rule(path, data))[0]):
            return data
        if text == "auto" and path in self.index and b"\r\n" in await self.objects.blob(self.index[path].sha):
            return data
        return data.replace(b"\r\n", b"\n")

    async def look(self, path: str, store: bool = False) -> Entry | None:
        """What the file is now. Its content can then be read from `objects`, and with `store` it is kept there."""
        await self.repo.ctx.budget.pause()
        known, stat = self.index.get(path), await self.stat(path)
        if path in self._assumed or (stat and stat.is_dir and known and known.mode == SUBMODULE):
            return known
        if not stat or not (stat.is_file or stat.is_symlink):
            return None
        mode = LINK if stat.is_symlink else PROGRAM if stat.mode & 0o100 else FILE
        if not self._trusts_modes and mode != LINK:
            mode = known.mode if known else FILE
        if known and known.mode == mode and self._stamps.get((path, known)) == _stamp(stat):
            return known
        place = self.place(path)
        data = encode(await self.fs.readlink(place)) if stat.is_symlink else await self._content(path, store)
        entry = Entry(mode, await self.objects.write("blob", data) if store else name_of("blob", data))
        if not store and entry != known:
            self.repo.ctx.hold(len(data))
            self.objects.unsaved[entry.sha] = "blob", data
        self._stamps[path, entry] = _stamp(stat)
        return entry

    async def files(self, paths: Iterable[str], store: bool = False) -> Snapshot:
        return {path: entry for path in paths if (entry := await self.look(path, store))}

    async def ignore_lines(self, file: str) -> list[str]:
        return (await self.repo.text(self.place(file))).removeprefix("\ufeff").splitlines()

    @property
    def exclude_files(self) -> list[str]:
        """The ignore files outside the tree, weakest first."""
        personal = self.repo.setting("core.excludesfile", "~/.config/git/ignore")
        own = self.repo.directory.removeprefix(self.place("")) + "/info/exclude"
        return [personal.replace("~", self.repo.ctx.env.get("HOME", ""), 1), own]

    async def _rules(self, *files: str) -> list[Rule]:
        lines = [line for file in files for line in await self.ignore_lines(file)]
        return [rule for line in lines for rule in parse_rule(line, braces=False)]

    async def others(self, spec: Pathspec, ignore: bool = True) -> tuple[list[str], list[str]]:
        """The untracked paths and the ignored ones. A directory that is not entered ends in a slash."""
        tracked = set(self.tracked)
        occupied = {parent for path in tracked for parent in parents_of(path)}
        outer = await self._rules(*self.exclude_files)
        untracked, ignored = list[str](), list[str]()
        todo = [("", [(0, outer)] * ignore, False)]
        while todo:
            await self.repo.ctx.budget.pause()
            prefix, levels, is_inside_ignored = todo.pop()
            children = dict(await self.fs.scandir(self.place(prefix)))
            if prefix and ".git" in children and prefix[:-1] not in occupied:
                untracked.append(prefix)
                continue
            if ignore and ".gitignore" in children:
                levels = [(len(prefix), await self._rules(prefix + ".gitignore")), *levels]
            for name, stat in children.items():
                path = prefix + name
                is_submodule = path in self.index and self.index[path].mode == SUBMODULE
                if name.lower() == ".git" or is_submodule or (path in tracked and not stat.is_dir):
                    continue
                if not (spec.reaches_into(path) if stat.is_dir else path in spec and (stat.is_file or stat.is_symlink)):
                    continue
                verdicts = (verdict(rules, path[start:], name, stat.is_dir) for start, rules in levels)
                is_ignored = is_inside_ignored or next((found for found in verdicts if found is not None), False)
                if stat.is_dir and (path in occupied or not is_ignored):
                    todo.append((path + "/", levels, is_ignored))
                else:
                    (ignored if is_ignored else untracked).append(path + "/" * stat.is_dir)
        return sorted(untracked, key=encode), sorted(ignored, key=encode)

    def collapse(self, paths: list[str], spec: Pathspec, besides: Iterable[str] = ()) -> list[str]:
        """Name a directory in place of its files, where it holds nothing tracked and nothing of `besides`."""
        occupied = {parent for path in (*self.tracked, *besides) for parent in parents_of(path)}
        whole = (
            next((f"{up}/" for up in parents_of(path) if up not in occupied and up in spec), path) for path in paths
        )
        replaced = {path + "/" for path in self.tracked}  # git reports only that the file is gone
        return [path for path in dict.fromkeys(whole) if path not in replaced]

    # Changing files.

    async def erase(self, path: str) -> None:
        """Remove a file, and the directories that this leaves empty."""
        if stat := await self.stat(path):
            if not stat.is_dir:
                await self.fs.unlink(self.place(path))
            with suppress(OSError):
                for parent in reversed(parents_of(path + "/" * stat.is_dir)):
                    if self.place(parent) == self.fs.cwd:
                        break
                    await self.fs.rmdir(self.place(parent))
                    self._directories.discard(parent)

    async def below(self, directory: str) -> list[tuple[str, Stat]]:
        """All that a directory holds, parents first."""
        found = [(directory, await self.fs.stat(self.place(directory), False))]
        for path, stat in found:
            if stat.is_dir:
                found += [(f"{path}/{name}", child) for name, child in await self.fs.scandir(self.place(path))]
        return found

    async def clear(self, path: str) -> None:
        for inner, stat in reversed(await self.below(path)):
            await (self.fs.rmdir if stat.is_dir else self.fs.unlink)(self.place(inner))
            self._directories.discard(inner)

    async def put(self, path: str, entry: Entry) -> None:
        """Write a file, in place of whatever is in its way."""
        place = self.place(path)
        data = b"" if entry.mode == SUBMODULE else await self.objects.blob(entry.sha)
        obstacle = await self.blocker(path) or path
        if (stat := await self.stat(obstacle)) and not (entry.mode == SUBMODULE and stat.is_dir):
            await self.clear(obstacle)
        await self.fs.makedirs(place if entry.mode == SUBMODULE else posixpath.dirname(place))
        if entry.mode == LINK:
            await self.fs.symlink(decode(data), place)
        elif entry.mode != SUBMODULE:
            text, end = await self.repo.attributes.text_rule(path, data)
            if end == "crlf" and (text is True or (text and b"\r" not in data)):
                data = data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            await self.fs.write_bytes(place, data, mode=0o777 if entry.mode == PROGRAM else 0o666)
        self._stamps[path, entry] = _stamp(await self.fs.stat(place, False))

    async def force(self, target: Snapshot, paths: Iterable[str], stage: bool = True) -> None:
        """Make `paths` as they are in `target`, whatever is lost."""
        for path in sorted(paths, key=lambda path: (path in target, not path.endswith(".gitattributes"))):
            if path not in target:
                await self.erase(path)
            elif await self.look(path) != target[path]:
                await self.put(path, target[path])
            if stage:
                self.stage(path, target.get(path))

    async def switch(self, old: Snapshot, new: Snapshot, action: str) -> None:
        """Make the changes from `old` to `new`, unless local work would be lost by that."""
        paths = {path for path, _ in old.items() ^ new.items() if self.index.get(path) != new.get(path)}
        changed, untracked = set[str](), set[str]()
        for path in paths:
            entry = self.index.get(path)
            if entry != old.get(path) or (entry and await self.look(path) not in (entry, None)):
                changed.add(path)
            elif not entry and await self.stat(obstacle := await self.blocker(path) or path):
                in_the_way = (inner for inner, stat in await self.below(obstacle) if not stat.is_dir)
                untracked.update(() if new[path].mode == SUBMODULE else set(in_the_way) - (paths & self.index.keys()))
        goal = "switch branches" if action == "checkout" else action
        for lost, what, advice in (
            (changed, "Your local changes to the following files", "commit your changes or stash them"),
            (untracked, "The following untracked working tree files", "move or remove them"),
        ):
            if lost:
                names = "".join(f"\t{path}\n" for path in sorted(lost))
                text = f"error: {what} would be overwritten by {action}:\n{names}Please {advice} before you {goal}."
                raise GitError(text + "\nAborting")
        await self.force(new, paths)
