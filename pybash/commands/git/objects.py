"""The object database: loose objects and packs, and the commits and trees in them."""

import zlib
from hashlib import sha1
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from dulwich.object_format import DEFAULT_OBJECT_FORMAT
from dulwich.objects import parse_tree

from pybash.commands import Context
from pybash.commands.git.base import FILE, PROGRAM, TREE, Entry, Snapshot, fatal, parents_of
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import decode, encode

if TYPE_CHECKING:
    from dulwich.pack import PackIndex

    from pybash.commands.git.packs import Pack


class Person(NamedTuple):
    name: str
    email: str
    seconds: int
    zone: str

    @classmethod
    def parse(cls, text: str) -> "Person":
        name, _, rest = text.partition("<")
        email, _, when = rest.partition(">")
        seconds, zone, *_ = *when.split(), "0", "+0000"
        return cls(name.strip(), email, int(seconds), zone)

    @property
    def address(self) -> str:
        return f"{self.name} <{self.email}>"

    def __str__(self) -> str:
        return f"{self.address} {self.seconds} {self.zone}"


class Commit(NamedTuple):
    sha: str
    tree: str
    parents: list[str]
    author: Person
    committer: Person
    message: str

    @property
    def subject(self) -> str:
        return " ".join(map(str.rstrip, self.message.strip("\n").partition("\n\n")[0].split("\n")))

    @property
    def body(self) -> str:
        return self.message.lstrip("\n").partition("\n\n")[2].lstrip("\n")


def split_headers(data: bytes) -> tuple[dict[str, list[str]], str]:
    """A commit's or tag's fields, and its message."""
    head, _, message = decode(data).partition("\n\n")
    fields: dict[str, list[str]] = {}
    for line in head.split("\n"):
        name, _, value = line.partition(" ")
        fields.setdefault(name, []).append(value)
    return fields, message


def _framed(kind: str, data: bytes) -> bytes:
    return b"%b %d\0%b" % (kind.encode(), len(data), data)


def name_of(kind: str, data: bytes) -> str:
    return sha1(_framed(kind, data)).hexdigest()


EMPTY_BLOB = name_of("blob", b"")
EMPTY_TREE = name_of("tree", b"")


class Objects:
    def __init__(self, ctx: Context, directory: str, shallow: set[str]) -> None:
        self.ctx, self.fs, self.directory, self.shallow = ctx, ctx.fs, directory, shallow
        self.unsaved = {EMPTY_TREE: ("tree", b""), EMPTY_BLOB: ("blob", b"")}
        """Objects that can be read though they are not stored, such as changed files of the work tree."""
        self._indexes: dict[str, PackIndex] | None = None
        self._packs: dict[str, Pack] = {}
        self._commits: dict[str, Commit] = {}
        self._trees: dict[str, Snapshot] = {}

    async def _listing(self, name: str) -> list[str]:
        path = f"{self.directory}/{name}"
        return await self.fs.listdir(path) if await self.fs.probe(path) else []

    async def _load(self, path: str) -> bytes:
        self.ctx.hold(await self.fs.size(path))
        return await self.fs.read_small(path)

    async def _pack_indexes(self) -> "dict[str, PackIndex]":
        if self._indexes is None:
            self._indexes = {}
            for name in await self._listing("pack"):
                if name.endswith(".idx"):
                    from dulwich.pack import load_pack_index_file

                    path = f"{self.directory}/pack/{name}"
                    index = load_pack_index_file(name, BytesIO(await self._load(path)), DEFAULT_OBJECT_FORMAT)
                    self._indexes[path.removesuffix("idx") + "pack"] = index
        return self._indexes

    async def _in_pack(self, sha: str) -> tuple[str, int] | None:
        for path, index in (await self._pack_indexes()).items():
            try:
                return path, index.object_offset(bytes.fromhex(sha))  # type: ignore[arg-type]
            except KeyError:
                pass
        return None

    def _loose(self, sha: str) -> str:
        return f"{self.directory}/{sha[:2]}/{sha[2:]}"

    async def has(self, sha: str) -> bool:
        return bool(await self._in_pack(sha) or await self.fs.probe(self._loose(sha)))

    async def starting_with(self, prefix: str) -> set[str]:
        found = {prefix[:2] + name for name in await self._listing(prefix[:2])}
        for index in (await self._pack_indexes()).values():
            found.update(name.hex() for name in index.iter_prefix(bytes.fromhex(prefix[: len(prefix) & ~1])))
        return {sha for sha in found if sha.startswith(prefix)}

    async def abbreviate(self, sha: str, least: int | None = None) -> str:
        packed = sum(map(len, (await self._pack_indexes()).values()))
        size = least or max(7, (packed.bit_length() + 1) // 2)
        others = await self.starting_with(sha[:size]) - {sha}
        while any(other.startswith(sha[:size]) for other in others):
            size += 1
        return sha[:size]

    async def read(self, sha: str) -> tuple[str, bytes]:
        """The object's kind and content."""
        await self.ctx.budget.pause()
        if sha in self.unsaved:
            return self.unsaved[sha]
        if place := await self._in_pack(sha):
            path, offset = place
            if path not in self._packs:
                from pybash.commands.git.packs import Pack

                offset_of = (await self._pack_indexes())[path].object_offset
                self._packs[path] = Pack(await self._load(path), offset_of, self.ctx.budget)  # type: ignore[arg-type]
            return self._packs[path].read(offset)
        try:
            packed = await self.fs.read_bytes(self._loose(sha))
        except FileNotFoundError:
            raise fatal(f"bad object {sha}") from None
        header = zlib.decompressobj().decompress(packed, 32).partition(b"\0")[0]
        kind, size = decode(header).split()
        self.ctx.budget.reserve(2 * int(size))
        data = zlib.decompressobj().decompress(packed, len(header) + 2 + abs(int(size)))[len(header) + 1 :]
        if len(data) != int(size):
            raise fatal(f"loose object {sha} is corrupt")
        return kind, data

    async def blob(self, sha: str) -> bytes:
        return (await self.read(sha))[1]

    async def write(self, kind: str, data: bytes) -> str:
        await self.ctx.budget.pause()
        sha = name_of(kind, data)
        if not await self.has(sha):
            temporary = f"{self.directory}/tmp_obj_{sha}"  # so that a full disk leaves no half of an object
            await self.fs.makedirs(f"{self.directory}/{sha[:2]}")
            await self.fs.write_bytes(temporary, zlib.compress(_framed(kind, data), 1))
            await self.fs.rename(temporary, self._loose(sha))
        return sha

    async def commit(self, sha: str) -> Commit:
        if sha not in self._commits:
            kind, data = await self.read(sha)
            if kind != "commit":
                raise fatal(f"object {sha} is a {kind}, not a commit")
            self.ctx.hold(len(data) + 8 * OBJECT_SIZE)
            fields, message = split_headers(data)
            people = Person.parse(fields["author"][0]), Person.parse(fields["committer"][0])
            parents = [] if sha in self.shallow else fields.get("parent", [])
            self._commits[sha] = Commit(sha, fields["tree"][0], parents, *people, message)
        return self._commits[sha]

    async def oneline(self, sha: str) -> str:
        return f"{await self.abbreviate(sha)} {(await self.commit(sha)).subject}"

    async def write_commit(self, tree: str, parents: list[str], author: Person, committer: Person, text: str) -> Commit:
        lines = [f"tree {tree}", *(f"parent {sha}" for sha in parents), f"author {author}", f"committer {committer}"]
        return await self.commit(await self.write("commit", encode("\n".join([*lines, "", text]))))

    async def tree(self, sha: str) -> Snapshot:
        """One level, by name."""
        if sha not in self._trees:
            if len(self._trees) > 2000:
                self._trees.clear()
            entries = self._trees[sha] = {}
            for name, mode, child in parse_tree(await self.blob(sha), 20):
                if name.lower() in (b"", b".", b"..", b".git") or b"/" in name:
                    raise fatal(f"invalid path '{decode(name)}' in tree {sha}")
                plain = (PROGRAM if mode & 0o100 else FILE) if mode >> 12 == 8 else mode
                entries[decode(name)] = Entry(plain, decode(child))
        return self._trees[sha]

    async def differing(self, old: str, new: str) -> tuple[Snapshot, Snapshot]:
        """The files of two trees, leaving out all that they share."""
        sides: tuple[Snapshot, Snapshot] = {}, {}
        todo = [("", old, new)]
        while todo:
            prefix, *shas = todo.pop()
            levels = [await self.tree(sha) for sha in shas]
            self.ctx.budget.reserve((len(prefix) + 2 * OBJECT_SIZE) * (len(levels[0]) + len(levels[1])))
            if len(sides[0]) + len(sides[1]) + len(todo) > self.ctx.budget.limits.files:
                raise fatal("the tree has more files than the sandbox's limit")
            for name in {name for name, _ in levels[0].items() ^ levels[1].items()}:
                below = [EMPTY_TREE, EMPTY_TREE]
                for side, level in enumerate(levels):
                    if (entry := level.get(name)) and entry.mode == TREE:
                        below[side] = entry.sha
                    elif entry:
                        sides[side][prefix + name] = entry
                if below[0] != below[1]:
                    todo.append((f"{prefix}{name}/", below[0], below[1]))
        return sides

    async def flatten(self, tree: str) -> Snapshot:
        return (await self.differing(tree, EMPTY_TREE))[0]

    async def files_of(self, commit: str | None) -> Snapshot:
        return await self.flatten((await self.commit(commit)).tree) if commit else {}

    async def write_tree(self, files: Snapshot) -> str:
        levels: dict[str, Snapshot] = {"": {}}
        for path, entry in files.items():
            directory, _, name = path.rpartition("/")
            if directory not in levels:
                levels |= {parent: {} for parent in parents_of(path) if parent not in levels}
            levels[directory][name] = entry
        for directory in sorted(levels, key=len, reverse=True):
            entries = sorted(levels[directory].items(), key=lambda item: encode(item[0] + "/" * (item[1].mode == TREE)))
            rows = (b"%o %b\0%b" % (mode, encode(name), bytes.fromhex(sha)) for name, (mode, sha) in entries)
            sha = await self.write("tree", b"".join(rows))
            parent, _, name = directory.rpartition("/")
            levels[parent][name] = Entry(TREE, sha)
        return sha
