"""The worker process. A line from the guest starts with `?`, and the line that ends its run with `!`."""

import json
import os
import shutil
import sys
import threading
from importlib import import_module


def _send(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def _call(request: bytes) -> bytes:
    _send(b"?" + request.replace(b"\n", b" "))
    return sys.stdin.buffer.readline() or os._exit(1)


def main(language: str, mailbox: str) -> None:
    runtime = import_module(f"pybash.guests.{language}_runtime").Runtime(_call, mailbox)
    for line in sys.stdin.buffer:
        memory, seconds = json.loads(line)
        # The host kills this process at the deadline. The timer is for a host that has died.
        timer = threading.Timer(min(seconds + 5, threading.TIMEOUT_MAX), os._exit, [1])
        timer.daemon = True
        timer.start()
        problem = runtime.run(memory)
        timer.cancel()
        _send(b"!" + json.dumps(problem).encode())
    shutil.rmtree(mailbox, ignore_errors=True)
