"""`subprocess` and `os.system`, for the sandbox's commands. A command runs, to its end, when it is first waited for."""

import atexit
import io
import os
import subprocess
import sys
from subprocess import DEVNULL, PIPE, STDOUT
from types import GenericAlias
from typing import Any, Self

from .bridge import call, pack, unpack

Stream = Any  # a file, a descriptor, a constant such as PIPE, or None


class _Input(io.BytesIO):
    def close(self) -> None:
        pass  # it is read later


def _target(stream: Stream, inherited: int) -> object:
    named: dict[Stream, object] = {None: inherited, PIPE: "pipe", DEVNULL: "null", STDOUT: "stdout"}
    return named.get(stream, stream) if stream is None or isinstance(stream, int) else stream.fileno()


class Popen:
    pid = 2
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(
        self, args: Any, bufsize: int = -1, executable: str | None = None, stdin: Stream = None, stdout: Stream = None,
        stderr: Stream = None, *, shell: bool = False, cwd: str | None = None, env: dict[str, str] | None = None,
        text: bool | None = None, universal_newlines: bool | None = None, encoding: str | None = None,
        errors: str | None = None, close_fds: bool = True, start_new_session: bool = False,
    ) -> None:  # fmt: skip
        words = [os.fsdecode(word) for word in ([args] if isinstance(args, str | bytes | os.PathLike) else args)]
        self.args = args
        self.returncode: int | None = None
        self._argv = [executable or "/bin/sh", "-c", *words] if shell else [executable or words[0], *words[1:]]
        self._place = dict(os.environ if env is None else env), os.path.abspath(cwd or ".")
        self._text = (encoding or "utf-8", errors) if text or universal_newlines or encoding or errors else None
        self._streams, self._input = [stdin, stdout, stderr], _Input()
        self._outputs: list[Stream] = []  # until it has run
        if isinstance(piped := getattr(stdin, "buffer", stdin), io.BytesIO):  # from another command
            self._streams[0], self._input = PIPE, _Input(piped.read())
        self.stdin: Stream = self._wrapped(self._input) if stdin == PIPE else None
        if not _is_waited_for():
            atexit.register(self.wait) if stdin == PIPE else self.wait()

    def _wrapped(self, stream: io.BytesIO) -> Stream:
        return io.TextIOWrapper(stream, *self._text, write_through=True) if self._text else stream

    def wait(self, timeout: float | None = None) -> int | None:
        if not self._outputs:
            targets = [_target(stream, fd) for fd, stream in enumerate(self._streams)]
            request = self._argv, *self._place, targets, pack(self._input.getvalue()), timeout
            self.returncode, *outputs = call("run", *request, names=(self._argv[0],))
            self._outputs = [
                self._wrapped(io.BytesIO(unpack(data))) if target == "pipe" else None
                for data, target in zip(outputs, targets[1:], strict=True)
            ]
            if self.returncode is None:
                self.returncode = -9
                raise subprocess.TimeoutExpired(self.args, timeout or 0)
        return self.returncode

    def _output(self, index: int) -> Stream:
        self.wait()
        return self._outputs[index]

    stdout = property(lambda self: self._output(0))
    stderr = property(lambda self: self._output(1))

    def communicate(self, input: str | bytes | None = None, timeout: float | None = None) -> tuple[Any, ...]:
        if input:
            self.stdin.write(input)
        self.wait(timeout)
        return tuple(stream and stream.read() for stream in self._outputs)

    def poll(self) -> int | None:
        return self.wait()

    def kill(self) -> None:
        self._outputs = self._outputs or [None, None]

    terminate = kill

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.wait()


def _is_waited_for() -> bool:
    """Whether `subprocess.run` or the like made this `Popen`, and so will wait for it, perhaps with a timeout."""
    return sys._getframe(2).f_globals is vars(subprocess)


def install() -> None:
    vars(subprocess)["Popen"] = Popen
    os.system = lambda command: subprocess.call(command, shell=True) << 8
