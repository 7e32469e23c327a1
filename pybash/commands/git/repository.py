"""Finding a repository, and its configuration, references and their logs."""

import posixpath
import re
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from time import time_ns

from dulwich.config import ConfigFile

from pybash.commands import Context
from pybash.commands.git.attributes import Attributes
from pybash.commands.git.base import NO_SHA, fatal
from pybash.commands.git.objects import Objects, Person
from pybash.fs.nodes import EXECUTE
from pybash.kernel.syscalls import Files
from pybash.runtime.clock import SECOND, strftime
from pybash.text import decode, encode

_BAD_REF = re.compile(r"[\0- ~^:?*\[\\\x7f]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|[/.]$|^[/-]|^@?$")
_ESCAPES = dict(zip(b'\a\b\t\n\v\f\r"\\', 'abtnvfr"\\', strict=True))
_KNOWN_EXTENSIONS = ("extensions.worktreeconfig", "extensions.preciousobjects")


def is_ref_name(name: str) -> bool:
    return not _BAD_REF.search(name)


def short_ref(name: str) -> str:
    return re.sub("^refs/(heads/|tags/|remotes/)?", "", name)


def split_key(key: str) -> tuple[tuple[bytes, ...], bytes]:
    """A variable's section and name. Only a subsection keeps its case."""
    if not (parts := re.fullmatch(r"([A-Za-z0-9-]+)(?:\.(.*))?\.([A-Za-z][A-Za-z0-9-]*)", key)):
        raise fatal(f"invalid key: {key}")
    subsection = () if parts[2] is None else (encode(parts[2]),)
    return (encode(parts[1].lower()), *subsection), encode(parts[3])


def canonical_key(key: str) -> str:
    section, name = split_key(key)
    return decode(b".".join([*section, name.lower()]))


def variables(file: ConfigFile) -> list[tuple[str, str]]:
    return [
        (decode(b".".join([section[0].lower(), *section[1:], name.lower()])), decode(value))
        for section in file.sections()
        for name, value in file.items(section)
    ]


class Repository:
    """`directory` is .git, or empty outside a repository. `top` is the work tree, or empty for a bare one."""

    objects: Objects

    def __init__(self, ctx: Context, fs: Files, overrides: list[str]) -> None:
        self.ctx, self.fs, self.overrides = ctx, fs, overrides
        self.directory = self.top = self.prefix = ""
        self.settings: list[tuple[str, str]] = []
        self.global_config = posixpath.join(ctx.env.get("HOME", "/"), ".gitconfig")
        self._packed: dict[str, str] | None = None

    async def discover(self, upwards: bool = True) -> None:
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
            if self.ctx.env.get(name):
                raise fatal(f"{name} is not supported: use git -C")
        place = self.fs.cwd
        while not self.directory:
            inner = posixpath.join(place, ".git")
            if (stat := await self.fs.probe(inner)) and stat.is_file:
                inner = posixpath.join(place, (await self.text(inner)).removeprefix("gitdir:").strip())
                if await self.fs.probe(inner + "/commondir") or not await self.fs.probe(inner):
                    raise fatal(f"linked work trees and repositories out of reach are not supported: {inner}")
            if await self.fs.probe(inner + "/HEAD"):
                self.directory, self.top = inner, place
                self.prefix = (self.fs.cwd[len(place) :].lstrip("/") + "/").lstrip("/")
            elif all([await self.fs.probe(f"{place}/{name}") for name in ("HEAD", "objects", "refs")]):
                self.directory = place
            elif place == "/" or not upwards:
                break
            place = posixpath.dirname(place)
        await self._read_settings()
        if self.directory:
            self.objects = Objects(self.ctx, self.directory + "/objects", set((await self.read("shallow")).split()))

    async def _read_settings(self) -> None:
        for path in [self.global_config, *[self.directory + "/config"] * bool(self.directory)]:
            self.settings += variables(await self.config_file(path))
        for override in self.overrides:
            key, equals, value = override.partition("=")
            self.settings.append((canonical_key(key), value if equals else "true"))
        for key, _ in self.settings:
            if key.startswith("extensions.") and key not in _KNOWN_EXTENSIONS:
                raise fatal(f"repositories with {key} are not supported")

    def require(self) -> None:
        if not self.directory:
            raise fatal("not a git repository (or any of the parent directories): .git")

    async def say(self, *lines: str) -> None:
        await self.ctx.stdout.print("".join(line + "\n" for line in lines))

    async def tell(self, *lines: str) -> None:
        """As `say`, to standard error."""
        await self.ctx.stderr.print("".join(line + "\n" for line in lines))

    @cached_property
    def attributes(self) -> Attributes:
        return Attributes(self.top, self.text)

    @cached_property
    def _unusual(self) -> re.Pattern[bytes]:
        return re.compile(rb'[^ -~]|["\\]' if self.enabled("core.quotepath", True) else rb'[\0-\x1f\x7f"\\]')

    def quote(self, path: str, also: str = "") -> str:
        """In double quotes with C's escapes, if it has an unusual byte or one of `also`."""
        escaped = decode(
            self._unusual.sub(lambda m: encode("\\" + _ESCAPES.get(m[0][0], f"{m[0][0]:03o}")), encode(path))
        )
        return f'"{escaped}"' if escaped != path or (also and also in path) else path

    # Files. A relative name is inside .git.

    async def text(self, path: str) -> str:
        """Empty for what is not a regular file."""
        stat = await self.fs.probe(path)
        return decode(await self.fs.read_bytes(path)) if stat and stat.is_file else ""

    async def read(self, name: str) -> str:
        return await self.text(f"{self.directory}/{name}")

    async def write(self, name: str, data: str | bytes) -> None:
        path = posixpath.join(self.directory, name)
        await self.fs.makedirs(posixpath.dirname(path))
        try:
            await self.fs.write_bytes(path + ".lock", encode(data) if isinstance(data, str) else data, "x")
            await self.fs.rename(path + ".lock", path)
        except FileExistsError:
            raise fatal(f"Unable to create '{path}.lock': File exists.") from None
        except BaseException:
            with suppress(OSError):
                self.fs.storage.unlink(path + ".lock")
            raise

    async def remove(self, *names: str) -> None:
        for name in names:
            with suppress(FileNotFoundError):
                await self.fs.unlink(f"{self.directory}/{name}")

    def _hook(self, name: str) -> str:
        return posixpath.join(self.top, self.setting("core.hookspath") or self.directory + "/hooks", name)

    async def has_hook(self, name: str) -> bool:
        return await self.fs.access(self._hook(name), EXECUTE)

    async def run_hook(self, name: str, *arguments: str) -> int:
        """Hooks are programs of the sandbox like any other."""
        if not await self.has_hook(name):
            return 0
        return await self.ctx.run([self._hook(name), *arguments], fds={1: self.ctx.stderr.file}, cwd=self.top)

    # Configuration.

    async def config_file(self, path: str) -> ConfigFile:
        try:
            return ConfigFile.from_file(BytesIO(encode(await self.text(path))), expand_includes=False)
        except ValueError as error:
            raise fatal(f"bad config file {path}: {error}") from None

    async def save_config(self, path: str, file: ConfigFile) -> None:
        file.write_to_file(buffer := BytesIO())
        await self.write(path, buffer.getvalue())

    async def configure(self, values: dict[str, str]) -> None:
        file = await self.config_file(self.directory + "/config")
        for key, value in values.items():
            file.set(*split_key(key), encode(value))
        await self.save_config("config", file)
        self.settings += values.items()

    async def move_section(self, kind: str, name: str, new_name: str | None) -> None:
        file = await self.config_file(self.directory + "/config")
        old, changed = (encode(kind), encode(name)), ConfigFile()
        if file.has_section(old):
            for section in file.sections():
                for key, value in file.items(section) if section != old or new_name else ():
                    changed.add((old[0], encode(new_name or "")) if section == old else section, key, value)
            await self.save_config("config", changed)

    def setting(self, key: str, default: str = "") -> str:
        return dict(self.settings).get(key, default)

    def enabled(self, key: str, default: bool = False) -> bool:
        return self.setting(key, str(default)).lower() not in ("false", "no", "off", "0", "")

    def person(self, role: str, date: str | None = None) -> Person:
        """`role` is AUTHOR or COMMITTER."""
        env = self.ctx.env
        name = env.get(f"GIT_{role}_NAME") or self.setting("user.name", "user")
        email = env.get(f"GIT_{role}_EMAIL") or self.setting("user.email", "user@localhost")
        clean = re.compile("[<>\n]")
        return Person(clean.sub("", name), clean.sub("", email), *self.moment(date or env.get(f"GIT_{role}_DATE")))

    def moment(self, text: str | None) -> tuple[int, str]:
        """Seconds since 1970, and the zone as +hhmm."""
        tz, ns = self.ctx.env.get("TZ"), time_ns()
        if text and (raw := re.fullmatch(r"@?(\d{9,12}|(?<=@)\d{1,12})(?: ([+-]\d{4}))?", text)):
            return int(raw[1]), raw[2] or "+0000"
        if text:
            from pybash.commands.shared.dates import parse_date

            try:
                ns = parse_date(re.sub(r"\.(?=[a-z])", " ", text), tz)
            except ValueError:
                raise fatal(f"invalid date format: {text}") from None
            if zone := re.search(r":\d\d ?(?:([+-]\d\d):?(\d\d)|Z|UTC|GMT)$", text):
                return ns // SECOND, zone[1] + zone[2] if zone[1] else "+0000"
        return ns // SECOND, strftime("%z", ns, tz)

    # References.

    async def _packed_refs(self) -> dict[str, str]:
        if self._packed is None:
            rows = re.findall(r"^([0-9a-f]{40}) (.+)", await self.read("packed-refs"), re.MULTILINE)
            self._packed = {name: sha for sha, name in rows}
        return self._packed

    async def follow(self, name: str) -> tuple[str, str | None]:
        """Where symbolic references lead from `name`, and the object there."""
        for _ in range(5):
            text = await self.read(name) if is_ref_name(name) else ""
            if not text.startswith("ref: "):
                return name, text[:40] if re.match("[0-9a-f]{40}", text) else (await self._packed_refs()).get(name)
            name = text[5:].strip()
        return name, None

    async def ref(self, name: str) -> str | None:
        return (await self.follow(name))[1]

    async def branch(self) -> str | None:
        """The current branch's short name, or None if HEAD is detached."""
        name = (await self.follow("HEAD"))[0]
        return None if name == "HEAD" else name.removeprefix("refs/heads/")

    async def refs(self, prefix: str = "refs/") -> dict[str, str]:
        names = {name for name in await self._packed_refs() if name.startswith(prefix)}
        todo = [prefix] if await self.fs.probe(f"{self.directory}/{prefix}") else []
        while todo:
            for name, stat in await self.fs.scandir(f"{self.directory}/{(directory := todo.pop())}"):
                todo.append(f"{directory}{name}/") if stat.is_dir else names.add(directory + name)
        return {name: sha for name in sorted(names, key=encode) if (sha := await self.ref(name))}

    async def log_move(self, name: str, old: str | None, new: str, why: str) -> None:
        path = f"{self.directory}/logs/{name}"
        await self.fs.makedirs(posixpath.dirname(path))
        line = f"{old or NO_SHA} {new} {self.person('COMMITTER')}\t{' '.join(why.split())}\n"
        await self.fs.write_bytes(path, encode(line), "a")

    async def moves(self, name: str) -> list[tuple[str, str]]:
        """A reference's log, newest first: where it went and why."""
        lines = (await self.read(f"logs/{name}")).split("\n")[:-1]
        return [(line[41:81], line.partition("\t")[2]) for line in reversed(lines)]

    async def set_ref(self, name: str, sha: str, why: str = "") -> None:
        """Without `why` it is not logged."""
        name, old = await self.follow(name)
        if not is_ref_name(name) or not (name.startswith("refs/") or name.endswith("HEAD")):
            raise fatal(f"'{name}' is not a valid reference name")
        for other in () if old else await self.refs():
            if other.startswith(name + "/") or name.startswith(other + "/"):
                raise fatal(f"cannot lock ref '{name}': '{other}' exists; cannot create '{name}'")
        await self.write(name, sha + "\n")
        if why and self.top:
            for logged in {name, "HEAD"} if (await self.follow("HEAD"))[0] == name else {name}:
                await self.log_move(logged, old, sha, why)

    async def delete_ref(self, name: str) -> None:
        if (await self._packed_refs()).pop(name, None):
            row = rf"(?m)^[0-9a-f]{{40}} {re.escape(name)}\n(\^.*\n)?"
            await self.write("packed-refs", re.sub(row, "", await self.read("packed-refs")))
        for path in name, f"logs/{name}":
            await self.remove(path)
            with suppress(OSError):
                while (path := posixpath.dirname(path)).removeprefix("logs/").count("/") > 1:
                    await self.fs.rmdir(f"{self.directory}/{path}")

    def upstream(self, branch: str | None) -> str | None:
        """The reference that a branch tracks."""
        remote, merge = self.setting(f"branch.{branch}.remote"), self.setting(f"branch.{branch}.merge")
        if not (branch and remote and merge):
            return None
        return merge if remote == "." else f"refs/remotes/{remote}/{short_ref(merge)}"

    async def track(self, branch: str, ref: str) -> str:
        """Make `ref` the upstream, and return the line that says so."""
        remote, _, name = (
            short_ref(ref).partition("/") if ref.startswith("refs/remotes/") else (".", "", short_ref(ref))
        )
        await self.configure({f"branch.{branch}.remote": remote, f"branch.{branch}.merge": f"refs/heads/{name}"})
        return f"branch '{branch}' set up to track '{short_ref(ref)}'."
