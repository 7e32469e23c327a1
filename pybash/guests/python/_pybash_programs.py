"""`subprocess` and `os.system`, for the sandbox's commands. A command runs, to its end, when it is first waited for."""

import io
import os
import subprocess
import sys
from subprocess import DEVNULL, PIPE, STDOUT

from _pybash_bridge import call, pack, unpack


class _Input(io.BytesIO):
    def close(self):
        pass  # it is read later


def _target(stream, inherited):
    named = {None: inherited, PIPE: "pipe", DEVNULL: "null", STDOUT: "stdout"}
    return named.get(stream, stream) if stream is None or isinstance(stream, int) else stream.fileno()


class Popen:
    pid = 2
    __class_getitem__ = classmethod(lambda cls, _: cls)

    def __init__(
        self, args, bufsize=-1, executable=None, stdin=None, stdout=None, stderr=None, *, shell=False, cwd=None,
        env=None, text=None, universal_newlines=None, encoding=None, errors=None, close_fds=True,
    ):  # fmt: skip
        words = [os.fsdecode(word) for word in ([args] if isinstance(args, str | bytes | os.PathLike) else args)]
        self.args, self.returncode = args, None
        self._argv = [executable or "/bin/sh", "-c", *words] if shell else [executable or words[0], *words[1:]]
        self._place = dict(os.environ if env is None else env), os.path.abspath(cwd or ".")
        self._text = (encoding or "utf-8", errors) if text or universal_newlines or encoding or errors else None
        self._streams, self._input, self._outputs = [stdin, stdout, stderr], _Input(), None
        if hasattr(stdin, "read") and isinstance(getattr(stdin, "buffer", stdin), io.BytesIO):  # another command's
            self._streams[0], self._input = PIPE, _Input(getattr(stdin, "buffer", stdin).read())
        self.stdin = self._wrapped(self._input) if stdin == PIPE else None
        if stdin != PIPE and not _is_waited_for():
            self.wait()

    def _wrapped(self, stream):
        return io.TextIOWrapper(stream, *self._text, write_through=True) if self._text else stream

    def wait(self, timeout=None):
        if self._outputs is None:
            targets = [_target(stream, fd) for fd, stream in enumerate(self._streams)]
            request = self._argv, *self._place, targets, pack(self._input.getvalue()), timeout
            self.returncode, *outputs = call("run", *request, names=(self._argv[0],))
            self._outputs = [
                self._wrapped(io.BytesIO(unpack(data))) if target == "pipe" else None
                for data, target in zip(outputs, targets[1:], strict=True)
            ]
            if self.returncode is None:
                self.returncode = -9
                raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def _output(self, index):
        self.wait()
        return self._outputs[index]

    stdout = property(lambda self: self._output(0))
    stderr = property(lambda self: self._output(1))

    def communicate(self, input=None, timeout=None):
        if input:
            self.stdin.write(input)
        self.wait(timeout)
        return tuple(stream and stream.read() for stream in self._outputs)

    def poll(self):
        return self.wait()

    def kill(self):
        self._outputs = self._outputs or [None, None]

    terminate = kill

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()


def _is_waited_for() -> bool:
    """Whether `subprocess.run` or the like made this `Popen`, and so will wait for it, perhaps with a timeout."""
    return sys._getframe(2).f_globals is vars(subprocess)


def install() -> None:
    subprocess.Popen = Popen
    os.system = lambda command: subprocess.call(command, shell=True) << 8
