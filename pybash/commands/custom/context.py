"""What a custom command's function is given."""

from collections import deque
from collections.abc import Awaitable, Callable
from io import BytesIO
from itertools import groupby
from operator import itemgetter
from typing import Any

from pybash.commands.context import Context
from pybash.commands.streams import Output
from pybash.kernel.budget import OBJECT_SIZE
from pybash.kernel.files import BLOCK, OpenFile, Text
from pybash.kernel.pipes import BrokenPipe, Collector
from pybash.kernel.portal import Portal
from pybash.result import Result
from pybash.text import as_bytes, decode

Caller = Callable[[Callable[[], Awaitable[Any]]], Any]


class CommandContext:
    """In an async function every method here, and of `stdin`, `stdout`, `stderr` and `fs`, has to be awaited."""

    def __init__(self, ctx: Context, args: list[str], context: Any, call: Caller, portal: Portal | None) -> None:
        self._ctx = ctx
        self._call = call
        self.name = ctx.name
        self.args = args
        """The operands; for a function that declares no parameters, all the arguments as they were given."""
        self.env = ctx.env
        self.cwd = ctx.cwd
        self.context = context
        """The sandbox's `context` at the time of the call."""
        self.stdin = _Reader(ctx, call)
        self._outbox = _Outbox(call, portal)
        self.stdout = _Writer(ctx.stdout, self._outbox)
        self.stderr = _Writer(ctx.stderr, self._outbox)
        self.fs = _Files(ctx, call)

    async def finish(self) -> None:
        """For the process, once the function has returned."""
        self.stdin.give_back()
        await self._outbox.flush()

    def exec(
        self, script: str, *, stdin: str | bytes = b"", env: dict[str, str] | None = None, cwd: str | None = None
    ) -> Any:
        """Run a script in a child shell, on the same budget, and give its `Result`."""
        return self._call(lambda: self._exec(script, as_bytes(stdin), self.env | (env or {}), cwd))

    async def _exec(self, script: str, stdin: bytes, env: dict[str, str], cwd: str | None) -> Result:
        budget = self._ctx.budget
        stdout, stderr = Collector(budget), Collector(budget)
        fds: dict[int, OpenFile] = {0: Text(stdin), 1: stdout, 2: stderr}
        status = await self._ctx.run(["/usr/bin/bash", "-c", "--", script, "bash"], fds=fds, env=env, cwd=cwd)
        return Result([(1, await stdout.collect()), (2, await stderr.collect())], status, env, None)


class _Reader:
    """Each trip into the sandbox is slow, so iterating fetches many lines at a time."""

    def __init__(self, ctx: Context, call: Caller) -> None:
        self._input = ctx.stdin
        self._call = call
        self._ahead: deque[bytes] = deque()

    def give_back(self) -> None:
        self._input.unread(b"".join(self._ahead))
        self._ahead.clear()

    def _reading(self, read: Callable[[], Awaitable[bytes]], convert: Callable[[bytes], Any]) -> Any:
        async def converted() -> Any:
            self.give_back()
            return convert(await read())

        return self._call(converted)

    def read(self) -> Any:
        """All the rest, as text."""
        return self._reading(self._input.read, decode)

    def readline(self) -> Any:
        """One line with its end; "" at the end of the input."""
        return self._reading(self._input.read_line, decode)

    def read_bytes(self, size: int | None = None) -> Any:
        return self._reading(lambda: self._input.read(size), bytes)

    async def _fetch(self) -> bool:
        lines, newline, rest = (await self._input.read_block()).rpartition(b"\n")
        self._input.unread(rest)
        self._ahead += BytesIO(lines + newline or await self._input.read_line())
        return bool(self._ahead)

    def __iter__(self) -> Any:
        while self._ahead or self._call(self._fetch):
            yield decode(self._ahead.popleft())

    async def __aiter__(self) -> Any:
        while self._ahead or await self._call(self._fetch):
            yield decode(self._ahead.popleft())


class _Outbox:
    """Writes on their way into the sandbox, in order. The writer waits only when a block's worth is under way."""

    def __init__(self, call: Caller, portal: Portal | None) -> None:
        self._call = call
        self._portal = portal  # if the process can serve it while the function goes on
        self._writes: deque[tuple[Output, bytes]] = deque()
        self._size = 0
        self._error: Exception | None = None

    def add(self, output: Output, data: bytes) -> Any:
        self._writes.append((output, data))
        self._size += len(data) + OBJECT_SIZE
        if self._portal is None or self._size > BLOCK or self._error:
            self._size = 0
            return self._call(self.flush)
        if len(self._writes) == 1:
            self._portal.submit(self.flush)
        return None

    async def flush(self) -> None:
        try:
            while self._writes and not self._error:
                batch = [self._writes.popleft() for _ in range(len(self._writes))]
                for output, run in groupby(batch, key=itemgetter(0)):
                    await output.write(b"".join(data for _, data in run))
        except (OSError, BrokenPipe) as error:
            self._error = error
        if self._error:
            raise self._error


class _Writer:
    def __init__(self, output: Output, outbox: _Outbox) -> None:
        self._output = output
        self._outbox = outbox

    def write(self, data: str | bytes) -> Any:
        return self._outbox.add(self._output, as_bytes(data))


class _Files:
    """The methods of `bash.fs`, with paths relative to the command's directory."""

    def __init__(self, ctx: Context, call: Caller) -> None:
        self._fs = ctx.fs
        self._call = call

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self._fs, name)
        return lambda *args, **keywords: self._call(lambda: method(*args, **keywords))

    def exists(self, path: str) -> Any:
        return self._call(lambda: self._fs.access(path, 0))

    def stat(self, path: str, follow: bool = True) -> Any:
        async def measured() -> Any:
            return await self._fs.measured(await self._fs.stat(path, follow), path)

        return self._call(measured)

    def read_text(self, path: str) -> Any:
        async def text() -> str:
            return decode(await self._fs.read_bytes(path))

        return self._call(text)

    def write_bytes(self, path: str, data: str | bytes, append: bool = False) -> Any:
        async def write() -> None:
            await self._fs.makedirs(path.rpartition("/")[0] or ".")
            await self._fs.write_bytes(path, as_bytes(data), "a" if append else "w")

        return self._call(write)

    write_text = write_bytes
