"""`subprocess` and `os.system`, for the sandbox's commands. These replace the private methods that reach the system."""

import os
import subprocess
import time
from contextlib import suppress
from typing import Any

from .bridge import call, pack, replace, unpack


def _execute_child(
    self: Any, args: Any, executable: Any, preexec_fn: object, _close_fds: bool, pass_fds: object, cwd: Any, env: Any,
    _startupinfo: None, _flags: int, shell: bool, *rest: Any,
) -> None:  # fmt: skip
    ends, (_, gid, gids, uid, umask, *_) = rest[:6], rest[6:]
    if preexec_fn or pass_fds or (gid, gids, uid, umask) != (None, None, None, -1):
        raise NotImplementedError("preexec_fn, pass_fds, user, group and umask are unavailable on this platform")
    words = [os.fsdecode(word) for word in ([args] if isinstance(args, str | bytes | os.PathLike) else args)]
    argv = ["/bin/sh", "-c", *words] if shell else words
    argv[0] = os.fsdecode(executable or argv[0])
    streams = [fd if end == -1 else end for fd, end in enumerate((ends[0], ends[3], ends[5]))]
    place = dict(os.environ if env is None else env), os.fsdecode(cwd or ".")
    if cwd:
        os.stat(cwd)  # so that the error names the directory
    self.pid = call("spawn", argv, *place, streams, names=(argv[0],))
    self._child_created, self._received = True, {}
    self._close_pipe_fds(*ends)


def _internal_poll(self: Any, seconds: float | None = 0, **_: object) -> Any:
    if self.returncode is None:
        self.returncode = call("wait", self.pid, seconds)
    return self.returncode


def _wait(self: Any, timeout: float | None) -> Any:
    if self._internal_poll(timeout) is None:
        raise subprocess.TimeoutExpired(self.args, timeout or 0)
    return self.returncode


def _send_signal(self: Any, sig: int) -> None:
    if self.poll() is None:
        call("kill", self.pid, sig)


def _communicate(self: Any, input: Any, endtime: float | None, timeout: float) -> tuple[Any, ...]:
    if self.stdin and not self.stdin.closed:
        with suppress(BrokenPipeError):
            self.stdin.flush()
            if input:
                data = input.encode(self.stdin.encoding, self.stdin.errors) if self.text_mode else input
                call("feed", self.stdin.fileno(), pack(data))
        with suppress(BrokenPipeError):
            self.stdin.close()
    streams = self.stdout, self.stderr
    pipes = [stream for stream in streams if stream and not stream.closed]
    has_ended, blocks = call("drain", [pipe.fileno() for pipe in pipes], endtime and endtime - time.monotonic())
    for pipe, block in zip(pipes, blocks, strict=True):
        self._received[pipe] = self._received.get(pipe, b"") + unpack(block)
    outputs = [stream and self._received.get(stream, b"") for stream in streams]
    if not has_ended or self._internal_poll(endtime and endtime - time.monotonic()) is None:
        raise subprocess.TimeoutExpired(self.args, timeout, *(data or None for data in outputs))
    for pipe in pipes:
        pipe.close()
    return tuple(
        self._translate_newlines(data, stream.encoding, stream.errors) if stream and self.text_mode else data
        for stream, data in zip(streams, outputs, strict=True)
    )


def _system(command: str) -> int:
    status = subprocess.call(command, shell=True)
    return -status if status < 0 else status << 8


def install() -> None:
    methods = {
        **{method.__name__: method for method in (_execute_child, _internal_poll, _wait, _communicate)},
        "send_signal": _send_signal,
        "kill": lambda self: self.send_signal(9),
        "terminate": lambda self: self.send_signal(15),
        "__del__": lambda self: None,  # there are no zombies to reap
    }
    for name, method in methods.items():
        setattr(subprocess.Popen, name, method)
    vars(subprocess).update(_can_fork_exec=True, _text_encoding=lambda: "utf-8")
    replace(os, pipe=lambda: tuple(call("pipe")), system=_system)
