"""All that a command sees: streams, files, the environment, the budget, and a way to run other commands."""

import errno
import gc
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pybash.commands.streams import Input, Output
from pybash.fs import os_error
from pybash.hooks import Hooks
from pybash.kernel.files import CLOSED, OpenFile, RegularFile, Text
from pybash.kernel.loader import resolve
from pybash.kernel.pipes import BrokenPipe, Collector
from pybash.kernel.process import Process
from pybash.kernel.waiting import give_way
from pybash.syntax.quoting import quote_name
from pybash.text import as_bytes

if TYPE_CHECKING:
    from pybash.net import Request
    from pybash.net.client import Transfer

Descriptors = Mapping[int, OpenFile]


class CommandError(Exception):
    """Ends the command with `NAME: message` and `status`, by default the command's failure status."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Context:
    """Files that it opens are closed, and memory that it holds is released, when the command ends.

    A command borrows the process of the shell that runs it, so it changes neither `process.fds` nor `fs.cwd`.
    """

    status = 0  # the exit status, if the command returns None
    _held = 0

    def __init__(self, name: str, process: Process, env: dict[str, str], failure: int = 1) -> None:
        self.name = name
        self.process = process
        self.fs = process.fs
        self.env = env
        self.failure = failure
        self.budget = budget = process.kernel.budget
        self.stdin = Input(process.fds.get(0, CLOSED), "-", budget, self.hold)
        self.stdout = Output(process.fds.get(1, CLOSED), budget)
        self._opened: list[OpenFile | Transfer] = []

    @cached_property
    def stderr(self) -> Output:
        return Output(self.process.fds.get(2, CLOSED), self.budget)

    @property
    def cwd(self) -> str:
        return self.fs.cwd

    def close(self) -> None:
        while self._opened:
            self._opened.pop().close()
        self.budget.held -= self._held
        self.budget.gauges.pop(self, None)
        del self.stdin  # it points back here
        if self.budget.uncollected > 1 << 24:  # Python counts objects, so a dead cycle of a few large ones would stay
            self.budget.uncollected = 0
            gc.collect(1)

    # Messages.

    async def warn(self, message: str) -> None:
        with suppress(OSError, BrokenPipe):
            await self.stderr.print(f"{self.name}: {message}\n")

    async def error(self, message: str) -> None:
        """Report a problem and go on. The command will end with its failure status."""
        self.status = self.failure
        await self.warn(message)

    # Files.

    async def open(self, path: str) -> Input:
        """Open a file, or standard input for "-". An `OSError` that escapes is printed as `NAME: path: reason`."""
        if path == "-":
            return self.stdin
        file = await self._open(path, "r", 0)
        if isinstance(file, RegularFile) and file.is_directory:
            self.release(file)
            raise os_error(errno.EISDIR, path)
        return Input(file, path, self.budget, self.hold)

    async def create(self, path: str, how: str = "w", mode: int = 0o666) -> Output:
        """Open a file for writing; `how` is as in `Files.open`."""
        return Output(await self._open(path, how, mode), self.budget)

    async def _open(self, path: str, how: str, mode: int) -> OpenFile:
        try:
            return self.adopt(await self.fs.open(path, how, mode))
        except OSError as error:
            error.filename = path
            raise

    def adopt(self, file: OpenFile) -> OpenFile:
        """Close `file`, such as a pipe's end, when the command ends."""
        self._opened.append(file)
        return file

    def release(self, file: "OpenFile | Transfer") -> None:
        """Close a file or a transfer early. Standard input stays open."""
        if file in self._opened:
            self._opened.remove(file)
            file.close()

    async def inputs(
        self, paths: Sequence[str], cannot_open: str = "{name}: {reason}", cannot_read: str | None = None
    ) -> AsyncIterator[Input]:
        """Each file in turn, or standard input for none. One that cannot be opened is reported and skipped.

        In the message, `{name}` is quoted if it needs to be, `{quoted}` always, and `{path}` never. `cannot_read` is
        the message for a directory, if that differs.
        """
        for path in paths or ("-",):
            try:
                source = await self.open(path)
            except OSError as error:
                names = {"path": path, "name": quote_name(path), "quoted": quote_name(path, always=True)}
                message = cannot_read if cannot_read and error.errno == errno.EISDIR else cannot_open
                await self.error(message.format(reason=error.strerror, **names))
                continue
            yield source
            if source is not self.stdin:
                self.release(source.file)

    # The network.

    async def fetch(self, request: "Request", **options: Any) -> "Transfer":
        """Make an HTTP request under the sandbox's policy, and follow its redirects. Raises `NetworkError`.

        `options` are those of `Transfer.start`. The body comes from the result's `read` or `blocks`.
        """
        from pybash.net.client import Transfer
        from pybash.net.messages import NetworkError

        kernel = self.process.kernel
        if kernel.network is None:
            raise NetworkError("refused", "the network is off: turn it on with Bash(network=Network(allow=[...]))")
        transfer = Transfer(kernel.network, kernel.hooks or Hooks(), self.process)
        try:
            await transfer.start(request, **options)
        except BaseException:
            transfer.close()
            raise
        self._opened.append(transfer)
        return transfer

    # The budget.

    def hold(self, size: int) -> None:
        """Charge memory that stays in use until the command ends. A negative size gives some back."""
        self.budget.hold(size)
        self._held += size

    async def step(self, count: int) -> None:
        """Charge steps of an interpreted program, and let signals and other processes in."""
        if self.budget.charge_steps(count):
            await give_way()

    # Other commands.

    async def spawn(
        self,
        argv: list[str],
        *,
        fds: Descriptors | None = None,
        env: dict[str, str] | None = None,
        cwd: str | None = None,
    ) -> Process:
        """Start a program from PATH, with `fds` replacing those descriptors; the caller keeps its own references.

        Raises `FileNotFoundError` (status 127, by convention) or another `OSError` (126).
        """
        env = self.env if env is None else env
        child = self.process.fork()
        try:
            if cwd is not None:
                await child.fs.chdir(cwd)
            name, argv = await resolve(child, argv, env)
        except BaseException:
            child.abandon()
            raise
        return self._start(child, name, argv, fds, env)

    def spawn_shell(self, script: str, *, fds: Descriptors | None = None) -> Process:
        """Start `bash -c script`, whatever PATH says."""
        return self.spawn_resolved("bash", ["sh", "-c", "--", script], fds)

    def spawn_resolved(self, name: str, argv: list[str], fds: Descriptors | None) -> Process:
        """Start the built-in program `name`, as `loader.resolve` gives it."""
        return self._start(self.process.fork(), name, argv, fds, self.env)

    def _start(
        self, child: Process, name: str, argv: list[str], fds: Descriptors | None, env: dict[str, str]
    ) -> Process:
        for fd, file in (fds or {}).items():
            child.set_descriptor(fd, file.retain())
        return child.execute(name, argv, dict(env))

    async def run(
        self,
        argv: list[str],
        *,
        fds: Descriptors | None = None,
        env: dict[str, str] | None = None,
        cwd: str | None = None,
    ) -> int:
        """`spawn`, and wait for the status."""
        return await (await self.spawn(argv, fds=fds, env=env, cwd=cwd)).wait()

    async def capture(self, script: str, stdin: bytes | str | None = None) -> tuple[int, bytes]:
        """Run a shell script, and return its status and standard output."""
        output = Collector(self.budget)
        fds: dict[int, OpenFile] = {1: output}
        if stdin is not None:
            fds[0] = Text(as_bytes(stdin))
        status = await self.spawn_shell(script, fds=fds).wait()
        return status, await output.collect()

    def sleep(self, seconds: float) -> Awaitable[None]:
        return self.process.sleep(seconds)
