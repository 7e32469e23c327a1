"""A guest's worker on CPython: a child process, which runs process_main.py."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybash.kernel.host import Host

_LONGEST_LINE = 96 << 20
_START = "import sys; sys.path[:] = sys.argv[3:]; from pybash.guests.process_main import main; main(*sys.argv[1:3])"


class ProcessWorker:
    def __init__(self, language: str) -> None:
        self.owner = os.getpid()
        self.mailbox = tempfile.mkdtemp(prefix="pybash-")
        home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        argv = [sys.executable, "-I", "-c", _START, language, self.mailbox, home, *filter(None, sys.path)]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._messages: SimpleQueue[tuple[object, Future[bytes]] | None] = SimpleQueue()
        Thread(target=self._serve, daemon=True).start()  # one for each message would take longer than the exchange

    @property
    def is_usable(self) -> bool:
        return self.owner == os.getpid() and self.process.poll() is None

    async def exchange(self, host: "Host", message: object) -> bytes:
        answer: Future[bytes] = Future()
        answer.set_running_or_notify_cancel()
        self._messages.put((message, answer))
        return await host.join(answer)

    def _serve(self) -> None:
        for message, answer in iter(self._messages.get, None):
            answer.set_result(self._exchange(message))

    def _exchange(self, message: object) -> bytes:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()
            line: bytes = self.process.stdout.readline(_LONGEST_LINE)
        except (OSError, ValueError):
            return b""
        return line

    def kill(self) -> None:
        if self.owner != os.getpid():  # the host has forked, and this is its parent's
            return
        self._messages.put(None)
        self.process.kill()
        with suppress(OSError, ValueError), self.process:
            pass  # leaving the block closes the pipes and waits
        shutil.rmtree(self.mailbox, ignore_errors=True)
