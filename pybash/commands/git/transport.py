"""The other end of a fetch or push: a repository in the sandbox, or a server that speaks git's smart HTTP."""

import posixpath
import re
import struct
import zlib
from collections.abc import AsyncIterator, Iterable
from hashlib import sha1

from pybash.commands.git.base import NO_SHA, SUBMODULE, GitError, fatal
from pybash.commands.git.objects import Objects, split_headers
from pybash.commands.git.packs import KINDS, Pack
from pybash.commands.git.repository import Repository, is_ref_name
from pybash.net import Request
from pybash.net.messages import NetworkError
from pybash.text import decode, encode


async def reachable(objects: Objects, tips: Iterable[str], seen: set[str]) -> AsyncIterator[tuple[str, bytes]]:
    """The kind and content of all that `tips` lead to, apart from what is in `seen`, which grows."""
    todo = list(tips)
    while todo:
        if (sha := todo.pop()) not in seen:
            seen.add(sha)
            kind, data = await objects.read(sha)
            if kind == "commit":
                commit = await objects.commit(sha)
                todo += [*commit.parents, commit.tree]
            elif kind == "tree":
                todo += [entry.sha for entry in (await objects.tree(sha)).values() if entry.mode != SUBMODULE]
            elif kind == "tag":
                todo += split_headers(data)[0]["object"]
            yield kind, data


class LocalPeer:
    def __init__(self, repo: Repository, other: Repository, refs: dict[str, str], head: str) -> None:
        self.repo, self.other, self.refs, self.head = repo, other, refs, head

    async def fetch(self, wanted: set[str], depth: int | None) -> None:
        if self.other.objects.shallow:
            await self.repo.write("shallow", await self.repo.read("shallow") + await self.other.read("shallow"))
        async for kind, data in reachable(self.other.objects, wanted, set((await self.repo.refs()).values())):
            await self.repo.objects.write(kind, data)

    async def push(self, name: str, sha: str | None) -> None:
        if self.other.top and name == self.head:
            raise GitError(f"error: refusing to update checked out branch: {name}")
        async for kind, data in reachable(self.repo.objects, [sha] if sha else [], set(self.refs.values())):
            await self.other.objects.write(kind, data)
        await (self.other.set_ref(name, sha, "push") if sha else self.other.delete_ref(name))


def _packets(*lines: str) -> bytes:
    """An empty line stands for a flush."""
    return b"".join(b"%04x%b" % (len(line) + 4 * bool(line), line) for line in map(encode, lines))


def _split(data: bytes) -> tuple[list[str], bytes]:
    """The lines of a response, and the pack after them."""
    lines, at = [], 0
    while re.fullmatch(b"[0-9a-f]{4}", data[at : at + 4]):
        size = max(int(data[at : at + 4], 16), 4)
        lines.append(decode(data[at + 4 : at + size]).removesuffix("\n"))
        at += size
        if lines[-1].startswith("ERR "):
            raise fatal(f"remote error: {lines[-1][4:]}")
    return lines, data[at:]


class HttpPeer:
    def __init__(self, repo: Repository, url: str, service: str) -> None:
        self.repo, self.url, self.service = repo, url.rstrip("/"), service
        self.refs: dict[str, str] = {}
        self.head = ""

    async def _request(self, body: bytes | None) -> tuple[list[str], bytes]:
        url = f"{self.url}/info/refs?service={self.service}" if body is None else f"{self.url}/{self.service}"
        headers = [
            ("User-Agent", "git/2.39.5"),
            *[("Content-Type", f"application/x-{self.service}-request")] * bool(body),
        ]
        shown = re.sub("//[^/]*@", "//", self.url)
        try:
            transfer = await self.repo.ctx.fetch(
                Request(url, "POST" if body else "GET", headers, body), keep_method=True
            )
            data = await transfer.read()
        except NetworkError as error:
            raise fatal(f"unable to access '{shown}': {error}") from None
        if transfer.response.status != 200:
            raise fatal(f"unable to access '{shown}': The requested URL returned error: {transfer.response.status}")
        if not (transfer.response.header("content-type") or "").startswith(f"application/x-{self.service}-"):
            raise fatal(f"'{shown}' does not speak git's smart HTTP protocol")
        if body is None and transfer.redirects:
            self.url = str(transfer.url).partition("/info/refs")[0]
        return _split(data)

    async def greet(self) -> None:
        for line in (await self._request(None))[0]:
            if (row := re.match(r"([0-9a-f]{40}) (refs/[^\0]+)", line)) and is_ref_name(row[2]):
                self.refs[row[2]] = row[1]
            if (head := re.search(r"symref=HEAD:(refs/heads/\S+)", line)) and is_ref_name(head[1]):
                self.head = head[1]

    async def fetch(self, wanted: set[str], depth: int | None) -> None:
        objects = self.repo.objects
        if not (wants := [f"want {sha}" for sha in sorted(wanted) if not await objects.has(sha)]):
            return
        wants[0] += " ofs-delta"
        wants += [f"shallow {sha}" for sha in objects.shallow] + [f"deepen {depth}"] * bool(depth)
        haves = [f"have {sha}" for sha in {*(await self.repo.refs()).values()}]
        lines, data = await self._request(_packets(*wants, "", *haves, "done"))
        if data[:4] != b"PACK" or sha1(data[:-20]).digest() != data[-20:]:
            raise fatal("the server sent a damaged pack")
        objects.shallow.update(line[8:] for line in lines if re.fullmatch("shallow [0-9a-f]{40}", line))
        if objects.shallow:
            await self.repo.write("shallow", "".join(f"{sha}\n" for sha in sorted(objects.shallow)))
        offsets, at = dict[bytes, int](), 12
        pack = Pack(data, offsets.__getitem__, self.repo.ctx.budget)
        for _ in range(int.from_bytes(data[8:12])):
            offsets[bytes.fromhex(await objects.write(*pack.read(at)))] = at
            at = pack.record(at).end

    async def push(self, name: str, sha: str | None) -> None:
        objects, seen, records = self.repo.objects, set[str](), []
        numbers = {kind: number for number, kind in KINDS.items()}
        async for _ in reachable(objects, [tip for tip in self.refs.values() if await objects.has(tip)], seen):
            pass
        async for kind, data in reachable(objects, [sha] if sha else [], seen):
            header, size = bytearray([numbers[kind] << 4 | len(data) & 15]), len(data) >> 4
            while size:
                header[-1] |= 128
                header.append(size & 127)
                size >>= 7
            records.append(header + zlib.compress(data))
            self.repo.ctx.hold(2 * len(records[-1]))
        pack = b"".join([struct.pack(">4sII", b"PACK", 2, len(records)), *records])
        order = _packets(f"{self.refs.get(name, NO_SHA)} {sha or NO_SHA} {name}\0report-status", "")
        lines, _ = await self._request(order + (pack + sha1(pack).digest() if sha else b""))
        if f"ok {name}" not in lines:
            raise GitError(f"error: the remote rejected {name}: {'; '.join(filter(None, lines))}")


Peer = LocalPeer | HttpPeer


async def connect(repo: Repository, url: str, service: str) -> Peer:
    if url.startswith(("http://", "https://")):
        await (peer := HttpPeer(repo, url, service)).greet()
        return peer
    path = posixpath.join(repo.top or repo.fs.cwd, url.removeprefix("file://"))
    if (stat := await repo.fs.probe(path)) and stat.is_dir:
        await (other := Repository(repo.ctx, await repo.fs.at(path), [])).discover(upwards=False)
        if other.directory:
            return LocalPeer(repo, other, await other.refs(), (await other.follow("HEAD"))[0])
    raise fatal(f"'{url}' does not appear to be a git repository; a remote is a path or an HTTP URL")
