"""What a guest may ask for: the command's own files, streams, programs and network. No argument is trusted."""

import errno
import os
import zlib
from base64 import b64decode, b64encode
from bisect import bisect_left
from codecs import IncrementalDecoder, getincrementaldecoder
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from pybash.commands import CommandError, Context
from pybash.fs import Stat, os_error
from pybash.fs.nodes import READ, WRITE
from pybash.guests import JavaScript
from pybash.kernel import signals
from pybash.kernel.files import OpenFile, RegularFile
from pybash.kernel.pipes import BrokenPipe, Pipe, PipeEnd
from pybash.kernel.process import Process
from pybash.kernel.syscalls import Files
from pybash.kernel.waiting import WaitQueue
from pybash.limits import LimitExceeded
from pybash.runtime.clock import DAY, SECOND, local_time, strftime, zone_file

_MOST_READ = 1 << 20  # the Python guest takes a shorter read of a regular file for its end
_PLAIN = {"access", "chdir", "link", "readlink", "realpath", "rename", "rmdir", "scandir", "symlink", "unlink"}
_ZONE_BLOCK = 1 << 25  # seconds: about a year


def _pack(data: bytes) -> str:
    return b64encode(data).decode()


class Services:
    """Each public method other than `answer` is a request."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.fds = {fd: ctx.adopt(file.retain()) for fd, file in ctx.process.fds.items()}
        self.fs = Files(ctx.process.kernel, self.fds, ctx.cwd, ctx.fs.umask)
        self._decoders: dict[int, IncrementalDecoder] = {}
        self._children: dict[int, Process] = {}
        self._pipes_changed = WaitQueue()  # shared, so that `drain` can wait for any of them

    async def answer(self, name: str, *arguments: Any) -> dict[str, Any]:
        try:
            if name not in _PLAIN | _OWN or not all(isinstance(path, str) for path in arguments[:1] if name in _PLAIN):
                raise ValueError(name)
            return {"value": await getattr(self if name in _OWN else self.fs, name)(*arguments)}
        except OSError as error:
            failure = error
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, zlib.error):
            failure = os_error(errno.EINVAL, "")
        code = errno.errorcode.get(failure.errno or 0, "EIO")
        return {"code": code, "kind": type(failure).__name__, "message": failure.strerror}

    def _file(self, fd: int) -> OpenFile:
        if fd not in self.fds:
            raise os_error(errno.EBADF, "")
        return self.fds[fd]

    def _number(self, file: OpenFile) -> int:
        self.fds[fd := next(fd for fd in range(3, len(self.fds) + 4) if fd not in self.fds)] = file
        return fd

    def _require_room(self) -> None:
        if len(self.fds) >= self.ctx.budget.limits.descriptors:
            raise OSError(errno.EMFILE, "Too many open files")

    def _regular(self, fd: int) -> RegularFile:
        if not isinstance(file := self._file(fd), RegularFile):
            raise os_error(errno.ESPIPE, "")
        return file

    async def open(self, path: str, flags: list[str], mode: int) -> tuple[int, int | None]:
        """The descriptor, and its position if it has one. `flags` are the names of open(2)'s, without `O_`."""
        self._require_room()
        mode &= 0o7777
        if "CREAT" not in flags:
            if (await self.fs.stat(path)).is_dir:
                raise os_error(errno.EISDIR, path)
        elif "EXCL" in flags or not await self.fs.probe(path):
            (await self.fs.open(path, "x" if "EXCL" in flags else "u", mode)).close()
        how = "+" if "RDWR" in flags else "r" if "WRONLY" not in flags else "w" if "TRUNC" in flags else "u"
        file = self.ctx.adopt(await self.fs.open(path, how, mode))
        if isinstance(file, RegularFile) and how != "r":
            if "TRUNC" in flags:
                file.truncate(0)
            if "APPEND" in flags:
                file.append = True
                file.seek(0, os.SEEK_END)
        return self._number(file), file.offset if isinstance(file, RegularFile) else None

    async def close(self, *fds: int) -> None:
        for fd in fds:
            self.ctx.release(self._file(fd))
            del self.fds[fd]

    async def read(self, fd: int, size: int, as_latin1: bool = False) -> str:
        """QuickJS is slow at base64."""
        data = await self._file(fd).read(min(int(size), _MOST_READ)) if size > 0 else b""
        return data.decode("latin-1") if as_latin1 else _pack(data)

    async def read_text(self, fd: int) -> str | None:
        """None at the end. This and `print` spare JavaScript the work of converting."""
        data = await self._file(fd).read(_MOST_READ)
        text = self._decoders.setdefault(fd, getincrementaldecoder("utf-8")("replace")).decode(data, not data)
        return text if text or data else None

    async def print(self, fd: int, text: str, as_latin1: bool = False) -> None:
        await self._file(fd).write(text.encode("latin-1" if as_latin1 else "utf-8"))

    async def read_file(self, path: str, as_latin1: bool) -> str | None:
        """None unless it is regular and small. This and `write_file` save round trips."""
        stat = await self.stat(path, True)
        if not stat.is_file or stat.size > _MOST_READ:
            return None
        return (await self.fs.read_bytes(path)).decode("latin-1" if as_latin1 else "utf-8", "replace")

    async def write_file(self, path: str, flags: list[str], mode: int, text: str, as_latin1: bool) -> None:
        fd, _ = await self.open(path, flags, mode)
        try:
            await self.print(fd, text, as_latin1)
        finally:
            await self.close(fd)

    async def write(self, fd: int, data: str) -> None:
        try:
            await self._file(fd).write(b64decode(data))
        except BrokenPipe:
            if fd in self.ctx.process.fds:  # as in `python3 ... | head`, which ends quietly
                raise
            raise OSError(errno.EPIPE, "Broken pipe") from None

    async def seek(self, fd: int, offset: int, whence: int) -> int:
        return self._regular(fd).seek(int(offset), int(whence))

    async def stat(self, target: str | int, follow: bool) -> Stat:
        if isinstance(target, int):
            return self._file(target).stat()
        return await self.fs.measured(await self.fs.stat(target, follow), target)

    async def truncate(self, target: str | int, size: int) -> None:
        if size < 0:
            raise ValueError(size)
        if isinstance(target, int):
            return self._regular(target).truncate(int(size))
        await self.fs.truncate(target, int(size))

    async def mkdir(self, path: str, mode: int) -> None:
        await self.fs.mkdir(path, mode & 0o7777)

    async def chmod(self, target: str | int, mode: int) -> None:
        await self.fs.chmod(self._regular(target).path if isinstance(target, int) else target, mode & 0o7777)

    async def utime(self, path: str, *times: float | None) -> None:
        await self.fs.utime(path, *(None if ns is None else int(ns) % (1 << 63) for ns in times[:2]))  # type: ignore[arg-type]

    async def getcwd(self) -> str:
        return self.fs.cwd

    async def umask(self, mask: int) -> int:
        old, self.fs.umask = self.fs.umask, mask & 0o777
        return old

    async def sleep(self, seconds: float) -> None:
        await self.ctx.sleep(seconds if 0 < seconds < 1e9 else 0)

    async def exhausted(self) -> None:
        raise CommandError("out of memory; raise the limit with `memory` in Bash's javascript option", 126)

    async def out_of_memory(self) -> None:
        raise LimitExceeded("memory")

    async def pipe(self) -> list[int]:
        self._require_room()
        ends = [PipeEnd(pipe := Pipe(), READ), PipeEnd(pipe, WRITE)]
        pipe.changed = self._pipes_changed
        return [self._number(self.ctx.adopt(end)) for end in ends]

    async def spawn(self, argv: list[str], env: dict[str, str], cwd: str, streams: list[int]) -> int:
        """`streams` become the child's first descriptors."""
        fds, env = dict(enumerate(map(self._file, streams))), {name: str(value) for name, value in env.items()}
        child = await self.ctx.spawn(list(map(str, argv)), fds=fds, env=env, cwd=self.fs.absolute(cwd))
        self._children[child.pid] = child
        return child.pid

    async def wait(self, pid: int, seconds: float | None) -> int | None:
        """None if it still runs, and negative for the signal that ended it."""
        child = self._children[pid]
        with self._at_most(seconds):
            await child.wait()
        if child.status is not None:
            del self._children[pid]
        was_signalled = child.signal or child.status == 128 + signals.PIPE  # a command reports SIGPIPE as its status
        return 128 - child.status if child.status and was_signalled else child.status

    async def kill(self, pid: int, signal: int) -> None:
        self._children[pid].send_signal(range(65).index(signal))

    async def feed(self, fd: int, data: str) -> None:
        """Write to a pipe without waiting for its reader, who may be waiting to be read."""
        self.ctx.hold(len(data))
        with suppress(BrokenPipe):
            self._file(fd).put(b64decode(data))

    async def drain(self, fds: list[int], seconds: float | None) -> tuple[bool, list[str]]:
        """Read several pipes at once. Whether they all ended in time, and what each gave."""
        outputs = {self._file(fd): bytearray() for fd in fds}
        unfinished = list(outputs)
        with self._at_most(seconds):
            while unfinished:
                if not (file := next((file for file in unfinished if not file.would_block()), None)):
                    await self._pipes_changed
                elif data := await file.read(_MOST_READ):
                    outputs[file] += data
                    self.ctx.budget.reserve(sum(map(len, outputs.values())))
                    await self.ctx.budget.pause()
                else:
                    unfinished.remove(file)
        return not unfinished, [_pack(bytes(data)) for data in outputs.values()]

    @contextmanager
    def _at_most(self, seconds: float | None) -> Iterator[None]:
        with suppress(TimeoutError), nullcontext() if seconds is None else self.ctx.process.time_limit(max(0, seconds)):
            yield

    async def fetch(self, url: str, method: str, headers: list[list[str]], body: str | None, follow: bool) -> object:
        from pybash.net import Request
        from pybash.net.messages import NetworkError, without

        fields = without([(str(name), str(value)) for name, value in headers], "host")
        try:
            transfer = await self.ctx.fetch(
                Request(url, method, fields, b64decode(body) if body else None), follow=follow
            )
            data = await transfer.read()
        except NetworkError as error:
            raise OSError(errno.EIO, str(error)) from None
        self.ctx.release(transfer)
        response = transfer.response
        return response.status, response.reason, list(response.headers), str(transfer.url), _pack(data)

    async def zone(self, name: str) -> str | None:
        data = zone_file(name)
        return _pack(data) if data else None

    async def zone_names(self) -> list[str]:
        from importlib.resources import files

        return (files("tzdata") / "zones").read_text("ascii").split()

    async def periods(self, tz: str, seconds: int) -> list[tuple[int, int, bool, str]]:
        """Local time for `_ZONE_BLOCK` seconds from then: when each period starts, its offset, DST and name."""

        def rule(moment: int) -> tuple[int, bool, str]:
            time = local_time(moment * SECOND, tz)
            return time.offset, bool(time.clock.dst()), time.clock.tzname() or ""

        found = [(seconds, *rule(seconds))]
        for start in range(seconds, seconds + _ZONE_BLOCK, DAY):
            if (new := rule(start + DAY)) != found[-1][1:]:
                change = start + bisect_left(range(start, start + DAY), True, key=lambda at: rule(at) == new)
                found.append((change, *new))
        return found

    async def strftime(self, directive: str, seconds: int) -> str:
        return strftime(directive[:6], seconds * SECOND, None)

    async def digest(self, algorithm: str, data: str, key: str | None) -> str:
        """With a key, an HMAC. Bytes are Latin-1."""
        import hashlib
        import hmac

        if algorithm not in hashlib.algorithms_guaranteed:
            raise ValueError(algorithm)
        message = data.encode("latin-1")
        found = hashlib.new(algorithm, message) if key is None else hmac.new(key.encode("latin-1"), message, algorithm)
        return found.digest().decode("latin-1")

    async def deflate(self, data: str, window: int, level: int) -> str:
        """`window` is zlib's `wbits`, which also chooses the format. Bytes are Latin-1."""
        return zlib.compress(data.encode("latin-1"), level, window).decode("latin-1")

    async def inflate(self, data: str, window: int) -> str:
        rest, output, stream = data.encode("latin-1"), bytearray(), zlib.decompressobj(window)
        while not stream.eof:
            try:
                block = stream.decompress(rest, _MOST_READ)
            except zlib.error as error:
                raise OSError(errno.EIO, str(error).rpartition(": ")[2]) from None
            if not (block or stream.eof):
                raise OSError(errno.EIO, "unexpected end of file")
            output += block
            self.ctx.budget.reserve(8 * len(output))  # as JSON
            await self.ctx.budget.pause()
            rest = stream.unconsumed_tail
            if window > zlib.MAX_WBITS and stream.unused_data.startswith(b"\x1f"):  # another gzip member
                rest, stream = stream.unused_data, zlib.decompressobj(window)
        return output.decode("latin-1")

    async def random(self, size: int) -> str:
        return os.urandom(min(size, _MOST_READ)).decode("latin-1")

    async def tool(self, path: str, arguments: str) -> str:
        kernel = self.ctx.process.kernel
        if not isinstance(kernel.javascript, JavaScript) or not (invoke := kernel.javascript.invoke_tool):
            raise ValueError(path)

        async def call() -> str:
            try:
                return await invoke(str(path), str(arguments))
            except Exception as error:  # the program can catch it
                raise OSError(errno.EIO, str(error)) from None

        return str(await kernel.host.wait(call))


_OWN = {name for name in vars(Services) if name[0] != "_"} - {"answer"}
