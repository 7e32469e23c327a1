"""What a custom command's function is given."""

from collections.abc import Awaitable, Callable
from typing import Any

from pybash.commands.context import Context
from pybash.kernel.files import OpenFile, Text
from pybash.kernel.pipes import Collector
from pybash.result import Result
from pybash.text import decode, encode

Caller = Callable[[Callable[[], Awaitable[Any]]], Any]


def _as_bytes(data: str | bytes) -> bytes:
    return encode(data) if isinstance(data, str) else bytes(data)


class CommandContext:
    """In an async function every method here, and of `stdin`, `stdout`, `stderr` and `fs`, has to be awaited."""

    def __init__(self, ctx: Context, args: list[str], context: Any, call: Caller) -> None:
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
        self.stdout = _Writer(ctx.stdout.write, call)
        self.stderr = _Writer(ctx.stderr.write, call)
        self.fs = _Files(ctx, call)

    def exec(
        self, script: str, *, stdin: str | bytes = b"", env: dict[str, str] | None = None, cwd: str | None = None
    ) -> Any:
        """Run a script in a child shell, on the same budget, and give its `Result`."""
        return self._call(lambda: self._exec(script, _as_bytes(stdin), self.env | (env or {}), cwd))

    async def _exec(self, script: str, stdin: bytes, env: dict[str, str], cwd: str | None) -> Result:
        budget = self._ctx.budget
        stdout, stderr = Collector(budget), Collector(budget)
        fds: dict[int, OpenFile] = {0: Text(stdin), 1: stdout, 2: stderr}
        status = await self._ctx.run(["/usr/bin/bash", "-c", "--", script, "bash"], fds=fds, env=env, cwd=cwd)
        return Result([(1, await stdout.collect()), (2, await stderr.collect())], status, env, None)


class _Reader:
    def __init__(self, ctx: Context, call: Caller) -> None:
        self._input = ctx.stdin
        self._call = call

    def _text(self, read: Callable[[], Awaitable[bytes]]) -> Any:
        async def text() -> str:
            return decode(await read())

        return self._call(text)

    def read(self) -> Any:
        """All the rest, as text."""
        return self._text(self._input.read)

    def readline(self) -> Any:
        """One line with its end; "" at the end of the input."""
        return self._text(self._input.read_line)

    def read_bytes(self, size: int | None = None) -> Any:
        return self._call(lambda: self._input.read(size))

    def __iter__(self) -> Any:
        return iter(self.readline, "")

    async def __aiter__(self) -> Any:
        while line := await self.readline():
            yield line


class _Writer:
    def __init__(self, write: Callable[[bytes], Awaitable[None]], call: Caller) -> None:
        self._write = write
        self._call = call

    def write(self, data: str | bytes) -> Any:
        return self._call(lambda: self._write(_as_bytes(data)))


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

    def read_text(self, path: str) -> Any:
        async def text() -> str:
            return decode(await self._fs.read_bytes(path))

        return self._call(text)

    def write_bytes(self, path: str, data: str | bytes, append: bool = False) -> Any:
        async def write() -> None:
            await self._fs.makedirs(path.rpartition("/")[0] or ".")
            await self._fs.write_bytes(path, _as_bytes(data), "a" if append else "w")

        return self._call(write)

    write_text = write_bytes
