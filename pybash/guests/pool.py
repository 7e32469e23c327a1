"""Worker processes. A runtime's own limits leak, so a guest runs in a process that can be killed."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress

_LONGEST_LINE = 96 << 20
_MOST_IDLE = 2
_START = "import sys; sys.path[:] = sys.argv[3:]; from pybash.guests.worker import main; main(*sys.argv[1:3])"
_idle: dict[str, list["Worker"]] = {"python": [], "javascript": []}


class Worker:
    """It runs one program at a time, each in a new instance of the runtime."""

    def __init__(self, language: str) -> None:
        self.language, self.owner = language, os.getpid()
        self.mailbox = tempfile.mkdtemp(prefix="pybash-")
        home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        argv = [sys.executable, "-I", "-c", _START, language, self.mailbox, home, *filter(None, sys.path)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    @classmethod
    def take(cls, language: str) -> "Worker":
        with suppress(IndexError):
            while (worker := _idle[language].pop()).owner != os.getpid() or worker.process.poll() is not None:
                worker.kill()
            return worker
        return cls(language)

    def exchange(self, message: object) -> bytes:
        """Send a message and block for the next. That is empty if the worker has died."""
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
            line: bytes = self.process.stdout.readline(_LONGEST_LINE)
        except (OSError, ValueError):
            return b""
        return line

    def give_back(self) -> None:
        if len(_idle[self.language]) < _MOST_IDLE:
            _idle[self.language].append(self)
        else:
            self.kill()

    def kill(self) -> None:
        if self.owner != os.getpid():  # the host has forked, and this is its parent's
            return
        self.process.kill()
        with suppress(OSError, ValueError), self.process:
            pass  # leaving the block closes the pipes and waits
        shutil.rmtree(self.mailbox, ignore_errors=True)


@atexit.register
def _kill_idle() -> None:
    for workers in _idle.values():
        while workers:
            workers.pop().kill()
