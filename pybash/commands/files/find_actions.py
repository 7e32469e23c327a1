"""find's actions."""

import re
from collections.abc import Awaitable, Callable

from pybash.commands.files.find_state import Quit, Search, Test
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.failures import confirm
from pybash.commands.shared.metadata import DEVICE, FILESYSTEM, TYPE_LETTERS, disk_usage
from pybash.commands.shared.owners import group_name, user_name
from pybash.commands.shared.paths import dir_name
from pybash.commands.shared.walk import Entry
from pybash.commands.system.running import run_in_turn
from pybash.fs.nodes import TYPE
from pybash.runtime.clock import DAY, SECOND, strftime
from pybash.runtime.modes import mode_string
from pybash.syntax.escapes import unescape

# How many arguments each takes, or None for a command.
ARGUMENTS: dict[str, int | None] = {
    "-print": 0, "-print0": 0, "-printf": 1, "-ls": 0, "-fprint": 1, "-fprint0": 1, "-fprintf": 2, "-fls": 1,
    "-delete": 0, "-prune": 0, "-quit": 0, "-exec": None, "-execdir": None, "-ok": None, "-okdir": None,
}  # fmt: skip
_MAX_CHARS = 1 << 17
_DIRECTIVE = r"(?s)%([-+ #0]*)([0-9]{0,9})(?:\.([0-9]{0,9}))?([ABCT].|.?)"
_FIELDS: dict[str, Callable[[Entry], object]] = {
    "%": lambda entry: "%",
    "b": lambda entry: disk_usage(entry.stat) // 512,
    "d": lambda entry: entry.depth,
    "D": lambda entry: DEVICE,
    "f": lambda entry: entry.name + "/" * (entry.path[-1] == "/" != entry.name),
    "F": lambda entry: FILESYSTEM,
    "g": lambda entry: group_name(entry.stat.gid),
    "G": lambda entry: entry.stat.gid,
    "h": lambda entry: _leading(entry.path),
    "i": lambda entry: entry.stat.ino,
    "k": lambda entry: disk_usage(entry.stat) // 1024,
    "m": lambda entry: f"{entry.stat.mode & 0o7777:o}",
    "M": lambda entry: mode_string(entry.stat.mode),
    "n": lambda entry: entry.stat.nlink,
    "p": lambda entry: entry.path,
    "s": lambda entry: entry.stat.size,
    "S": lambda entry: f"{disk_usage(entry.stat) / entry.stat.size if entry.stat.size else 1:g}",
    "u": lambda entry: user_name(entry.stat.uid),
    "U": lambda entry: entry.stat.uid,
    "y": lambda entry: TYPE_LETTERS[entry.stat.mode & TYPE],
}
_TIME_FIELDS = {"a": "atime_ns", "b": "ctime_ns", "c": "ctime_ns", "t": "mtime_ns"}
_TIME_FORMATS = {"": "%a %b %e %T.%N0 %Y", "@": "%s.%N0", "+": "%F+%T.%N0", "S": "%S.%N0", "T": "%T.%N0", "X": "%T.%N0"}


def _leading(path: str) -> str:
    path = path.rstrip("/") if "/" in path.rstrip("/") else path
    return path.rpartition("/")[0] if "/" in path else "."


async def parse(search: Search, word: str, words: list[str]) -> Test:
    if ARGUMENTS[word] is None:
        return Test(Command(search, word, words).run, True)
    if word == "-delete":
        return Test(lambda entry: _delete(search, entry), True)
    if word in ("-prune", "-quit"):
        return Test(_prune if word == "-prune" else _quit)
    output = search.output
    if word.startswith("-f"):
        word, path = "-" + word[2:], words.pop(0)
        if path not in search.files:
            search.files[path] = Batch(await search.ctx.create(path))
            search.finishers.append(search.files[path].flush)
        output = search.files[path]
    if word in ("-ls", "-printf"):
        return Test(_printer(search, output, words[0]) if words else _lister(search, output), True)
    end = "\0" if word == "-print0" else "\n"

    def write_path(entry: Entry) -> bool:
        output.append(entry.path + end)
        return True

    return Test(write_path)


def _prune(entry: Entry) -> bool:
    entry.descend = False
    return True


def _quit(entry: Entry) -> bool:
    raise Quit


async def _delete(search: Search, entry: Entry) -> bool:
    ctx = search.ctx
    try:
        if entry.path != ".":
            await (ctx.fs.rmdir(entry.path) if entry.stat.is_dir else ctx.fs.unlink(entry.path))
    except OSError as error:
        await search.output.flush()
        await ctx.error(f"cannot delete ‘{entry.path}’: {error.strerror}")
        return False
    return True


async def _other_field(search: Search, entry: Entry, name: str) -> str:
    fs = search.ctx.fs
    if name in ("H", "P"):
        return search.root if name == "H" else entry.path[len(search.root) :].removeprefix("/")
    if name == "l":
        return await fs.readlink(entry.path) if entry.stat.is_symlink else ""
    if name == "Y":
        target = await fs.probe(entry.path)
        return TYPE_LETTERS[target.mode & TYPE] if target else "N"
    if name[0] in "act" or len(name) == 2:
        time = getattr(entry.stat, _TIME_FIELDS[name[0].lower()])
        return strftime(_TIME_FORMATS.get(name[1:], "%" + name[1:]), time, search.ctx.env.get("TZ"))
    return "%" + name


def _printer(search: Search, output: Batch, text: str) -> Callable[[Entry], Awaitable[bool]]:
    parts = re.split(_DIRECTIVE, re.sub(r"(?s)(\\[^c])|\\c.*", r"\1", text))
    literals = [unescape(literal, "format")[0] for literal in parts[::5]]
    directives = list(zip(parts[1::5], parts[2::5], parts[3::5], parts[4::5], literals[1:], strict=True))
    if "" in parts[4::5]:
        raise ValueError("error: % at end of format string")
    if unknown := {"Z", "(", "[", "{"}.intersection(parts[4::5]):
        raise ValueError(f"error: the format directive `%{unknown.pop()}' is not supported")
    size = sum(int(width or 0) for width in parts[2::5])
    search.ctx.budget.reserve(size)
    shows_size = not {"b", "k", "s", "S"}.isdisjoint(parts[4::5])

    async def run(entry: Entry) -> bool:
        if shows_size:
            entry.stat = await search.ctx.fs.measured(entry.stat, entry.path)
        output.append(literals[0])
        for flags, width, precision, name, after in directives:
            field = str(_FIELDS[name](entry)) if name in _FIELDS else await _other_field(search, entry, name)
            if name in ("d", "m"):
                field = ("0" * ("#" in flags and name == "m") + field).zfill(int(precision or 0))
            elif precision is not None:
                field = field[: int(precision or 0)]
            if width:
                fill = "0" if "0" in flags and name in ("d", "m") else " "
                field = field.ljust(int(width)) if "-" in flags else field.rjust(int(width), fill)
            output.append(field + after)
        if size > 1000 or len(output) > output.FULL:
            await output.flush()
        return True

    return run


def _lister(search: Search, output: Batch) -> Callable[[Entry], Awaitable[bool]]:
    start = "%9i %6k %M %3n %-8u %-8g %8s %Tb %Te "
    recent, old = _printer(search, output, start + "%TR "), _printer(search, output, start + " %TY ")

    async def run(entry: Entry) -> bool:
        await (recent if -3600 < (search.now - entry.stat.mtime_ns) // SECOND < 180 * DAY else old)(entry)
        target = await _other_field(search, entry, "l")
        output.append(re.sub(r'[ "\\]', r"\\\g<0>", entry.path) + (target and f" -> {target}") + "\n")
        return True

    return run


class Command:
    """-exec and its kin."""

    def __init__(self, search: Search, action: str, words: list[str]) -> None:
        self.search = search
        self.in_directory, self.asks = action.endswith("dir"), action.startswith("-ok")
        *self.words, end = words
        self.gathers = end == "+"
        self.paths: list[str] = []
        self.size = 0
        self.directory: str | None = None
        if self.gathers:
            if self.words.pop() != "{}" or not self.words or any("{}" in word for word in self.words):
                raise ValueError(f"Only one instance of {{}} is supported with {action} ... +")
            search.finishers.append(self.flush)

    async def run(self, entry: Entry) -> bool:
        path, directory = (f"./{entry.name}", dir_name(entry.path)) if self.in_directory else (entry.path, None)
        if not self.gathers:
            self.directory = directory
            if self.asks and not await confirm(self.search.ctx, f"< {self.words[0]} ... {entry.path} > ? "):
                return False
            return await self._execute([word.replace("{}", path) for word in self.words])
        if directory != self.directory or self.size + len(path) > _MAX_CHARS:
            await self.flush()
        self.directory = directory
        self.paths.append(path)
        self.size += len(path) + 1
        return True

    async def flush(self) -> None:
        paths, self.paths, self.size = self.paths, [], 0
        if paths and not await self._execute(self.words + paths):
            self.search.ctx.status = 1

    async def _execute(self, argv: list[str]) -> bool:
        ctx = self.search.ctx
        await self.search.output.flush()
        try:
            return not await (ctx.run(argv, cwd=self.directory) if self.directory else run_in_turn(ctx, argv))
        except OSError as error:
            await ctx.warn(f"‘{argv[0]}’: {error.strerror}")
            return False
