"""The files and commands that an awk program reads and writes by name."""

from contextlib import suppress
from typing import TYPE_CHECKING

from pybash.commands import Input, Output
from pybash.commands.awk.reader import Reader
from pybash.commands.awk.values import FatalError
from pybash.kernel.files import BLOCK, OpenFile, RegularFile
from pybash.kernel.pipes import BrokenPipe, Collector, open_pipe
from pybash.kernel.process import Process
from pybash.limits import LimitExceeded

if TYPE_CHECKING:
    from pybash.commands.awk.machine import Machine

_STANDARD_OUTPUT = ("/dev/stdout", "/dev/fd/1", "-")
_STDIO_BUFFER = 4096


class _Writer:
    def __init__(self, output: Output, name: str) -> None:
        self.output, self.name = output, name
        self.pieces: list[str] = []

    async def flush(self) -> None:
        if self.pieces:
            text = "".join(self.pieces)
            self.pieces.clear()
            try:
                await self.output.print(text)
            except BrokenPipe:
                if not self.name:
                    raise
                raise FatalError(f'print to "{self.name}" failed: Broken pipe') from None


class Streams:
    """Output is buffered, and written at the moments when gawk would: so it mixes with that of commands as there."""

    def __init__(self, machine: "Machine") -> None:
        self.machine, self.ctx = machine, machine.ctx
        self._stdout = _Writer(self.ctx.stdout, "")
        self.pieces = self._stdout.pieces
        self.flush = self._stdout.flush
        self._writers: dict[str, _Writer] = {}
        self._readers: dict[str, Reader] = {}
        self._children: dict[OpenFile, Process] = {}
        self._buffered = 0
        self._edited: str | None = None

    @property
    def readers(self) -> list[Reader]:
        return list(self._readers.values())

    async def flush_all(self) -> None:
        self._buffered = 0
        for writer in (self._stdout, *self._writers.values()):
            await writer.flush()

    async def flush_before_waiting(self) -> None:
        if self.pieces and (not self._children or len(self.pieces) + sum(map(len, self.pieces)) > _STDIO_BUFFER):
            await self.flush()

    async def flush_named(self, name: str = "") -> float:
        await self.flush_all()
        return 0.0 if name in ("", "/dev/stderr", *_STANDARD_OUTPUT) or name in self._writers else -1.0

    async def _start(self, script: str, fds: dict[int, OpenFile]) -> Process:
        await self.flush_all()
        self.ctx.env = self.machine.environment()
        return self.ctx.spawn_shell(script, fds=fds)

    async def _pipe(self, script: str, fd: int) -> OpenFile:
        """Our end of a pipe that is the descriptor `fd` of a new command."""
        ends = [self.ctx.adopt(end) for end in open_pipe()]
        self._children[ends[1 - fd]] = await self._start(script, {fd: ends[fd]})
        self.ctx.release(ends[fd])
        return ends[1 - fd]

    async def _coprocess(self, script: str) -> None:
        """Start a command that is both written to and read from."""
        self._check("|&", script)
        (stdin, writer), (reader, stdout) = (map(self.ctx.adopt, open_pipe()) for _ in range(2))
        self._children[writer] = self._children[reader] = await self._start(script, {0: stdin, 1: stdout})
        self.ctx.release(stdin)
        self.ctx.release(stdout)
        self._writers[script] = _Writer(Output(writer, self.ctx.budget), script)
        self._readers[script] = Reader(self.machine, Input(reader, script, self.ctx.budget, self.ctx.hold))

    async def system(self, script: str) -> float:
        return await _status(await self._start(script, {}))

    def _check(self, how: str, name: str) -> None:
        if not name:
            raise FatalError(f"expression for `{how}' redirection has null string value")
        if len(self._writers) + len(self._readers) >= self.ctx.budget.limits.files:
            raise LimitExceeded("files")

    async def write(self, how: str, name: str, text: str) -> None:
        writer = self._writers.get(name)
        if writer is None:
            if how[0] == ">" and name in ("/dev/stderr", "/dev/fd/2"):
                return await self.ctx.stderr.print(text)
            is_standard = how[0] == ">" and name in _STANDARD_OUTPUT and not self._edited
            writer = self._stdout if is_standard else await self._create(how, name)
        writer.pieces.append(text)
        self._buffered += len(text) + 64
        if self._buffered > 8 * BLOCK:
            await self.flush_all()

    async def _create(self, how: str, name: str) -> _Writer:
        if how == "|&":
            if name in self._readers:
                raise FatalError("print: attempt to write to closed write end of two-way pipe")
            await self._coprocess(name)
            return self._writers[name]
        self._check(how, name)
        try:
            if how == "|":
                output = Output(await self._pipe(name, 0), self.ctx.budget)
            else:
                output = await self.ctx.create(name, "w" if how == ">" else "a")
        except OSError as error:
            raise FatalError(f"cannot redirect to `{name}': {error.strerror}") from None
        writer = self._writers[name] = _Writer(output, name)
        return writer

    async def read(self, how: str, name: str) -> str | float:
        """The next record, or what getline gives without one."""
        if how == "|&":
            if name not in self._readers and name in self._writers:
                raise FatalError("getline: attempt to read from closed read end of two-way pipe")
            await (self.flush_all() if name in self._readers else self._coprocess(name))
        reader = self._readers.get(name)
        if reader is None:
            self._check(how, name)
            try:
                if how == "|":
                    source = Input(await self._pipe(name, 1), name, self.ctx.budget, self.ctx.hold)
                else:
                    source = await self.ctx.open("-" if name == "/dev/stdin" else name)
            except OSError as error:
                self.machine.specials["ERRNO"] = error.strerror
                return -1.0
            reader = self._readers[name] = Reader(self.machine, source)
        record = await reader.next()
        return 0.0 if record is None else record

    async def close(self, name: str, direction: str = "") -> float:
        """`direction` can name one end of a coprocess."""
        if (direction := direction.lower()) not in ("", "to", "from"):
            raise FatalError("close: second argument must be `to' or `from'")
        writer, reader = self._writers.get(name), self._readers.get(name)
        child = reader and self._children.get(reader.source.file)
        if writer and reader and child and child is self._children.get(writer.output.file):
            del self._children[reader.source.file if direction == "from" else writer.output.file]
            status = await self._close(name, reading=direction == "from")
            return status if direction else await self._close(name, reading=True)
        return await self._close(name, reading=False)

    async def _close(self, name: str, reading: bool) -> float:
        if not reading and (writer := self._writers.get(name)):
            if not isinstance(writer.output.file, RegularFile):
                await self.flush()
            del self._writers[name]
            with suppress(FatalError):
                await writer.flush()
            file = writer.output.file
        elif reader := self._readers.pop(name, None):
            file = reader.source.file
        elif name in ("/dev/stdout", "/dev/stderr"):
            return await self.flush_named()
        else:
            self.machine.specials["ERRNO"] = "close of redirection that was never opened"
            return -1.0
        self.ctx.release(file)
        child = self._children.pop(file, None)
        return await _status(child) if child else 0.0

    async def edit_in_place(self, path: str | None) -> None:
        """Finish the file that is being edited, if any, and let standard output replace `path` from now on."""
        await self.flush()
        if isinstance(edited := self._stdout.output.file, Collector) and self._edited:
            await self.ctx.fs.write_bytes(self._edited, await edited.collect())
        self._edited = path
        self._stdout.output = Output(Collector(self.ctx.budget), self.ctx.budget) if path else self.ctx.stdout

    async def close_all(self) -> None:
        await self.flush()
        while self._writers or self._readers:
            await self.close(next(reversed(self._writers) if self._writers else iter(self._readers)))


async def _status(child: Process) -> float:
    status = await child.wait()
    return float(256 + child.signal if child.signal else status)
