"""A real program of the host as an endpoint. It is never among a sandbox's commands."""

import asyncio
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from pybash.commands.arguments import Asked, UsageError
from pybash.commands.catalog import MODULES, declaration
from pybash.commands.declaration import Command
from pybash.execution import Sink
from pybash.limits import Limits
from pybash.policy import Used
from pybash.serve.endpoints import Endpoint, Outcome
from pybash.serve.helptext import parse_help


def read_help(argv: list[str], help_argv: list[str]) -> str:
    def run(command: list[str]) -> str:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        try:
            return subprocess.run(command, timeout=10, **streams).stdout.decode(errors="replace")  # type: ignore[no-any-return]
        except subprocess.TimeoutExpired:
            raise ValueError(f"{' '.join(command)} did not finish: give --help-command") from None

    text = run(help_argv or [*argv, "--help"])
    return run([*argv, "--help", "all"]) if not help_argv and "--help all" in text else text


async def _unreachable(*_: Any) -> int:
    raise AssertionError("a host command has no body in the sandbox")


class HostEndpoint(Endpoint):
    def __init__(self, argv: list[str], help_argv: list[str], limits: Limits) -> None:
        path = shutil.which(argv[0]) if argv else None
        if path is None:
            raise ValueError(f"--host-command: no program {' '.join(argv[:1])!r} on PATH")
        self.argv, self.limits = [path, *argv[1:]], limits
        name, self.arguments = Path(path).name, parse_help(read_help(self.argv, help_argv))
        summary = f"The host's {' '.join([name, *argv[1:]])}."
        super().__init__(name, Command(name, _unreachable, self.arguments, summary, "", "", 1, name, False))

    def used(self, words: list[str]) -> list[Used]:
        """The real program may know flags that its help does not show, so what cannot be parsed is refused."""
        if self.name in MODULES:  # old syntax, such as `tar xf`
            words = declaration(self.name).arguments.rewrite(words)
        try:
            return [(option.spellings, texts) for option, texts in self.arguments.parse(words).used]
        except (UsageError, Asked) as error:
            raise ValueError(f"the policy cannot judge these arguments: {error}") from None

    async def run(self, words: list[str], stdin: bytes, sink: Sink) -> Outcome:
        pipe, room = asyncio.subprocess.PIPE, self.limits.output
        try:
            child = await asyncio.create_subprocess_exec(
                *self.argv, *words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=os.name == "posix"
            )
        except OSError as error:
            sink(2, f"{self.name}: {error.strerror}\n".encode())
            return Outcome(126, False)

        async def feed(stream: Any) -> None:
            with suppress(ConnectionError):
                stream.write(stdin)
                await stream.drain()
            stream.close()

        async def copy(stream: Any, fd: int) -> None:
            nonlocal room
            while block := await stream.read(1 << 16):
                if (room := room - len(block)) < 0:
                    raise OverflowError
                sink(fd, block)

        try:
            async with asyncio.timeout(self.limits.timeout):
                await asyncio.gather(feed(child.stdin), copy(child.stdout, 1), copy(child.stderr, 2))
                status = await child.wait()
            return Outcome(status if status >= 0 else 128 - status, False)
        except (TimeoutError, OverflowError) as error:
            timed_out = isinstance(error, TimeoutError)
            sink(2, f"pybash: limit exceeded: {'timeout' if timed_out else 'output'}\n".encode())
            return Outcome(124 if timed_out else 126, timed_out)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL) if os.name == "posix" else child.kill()
