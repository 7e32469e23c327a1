"""Idle workers. A runtime's own limits leak, so a guest runs in a process or web worker that can be killed."""

import atexit
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from pybash.kernel.host import Host

_MOST_IDLE = 2


class Worker(Protocol):
    """It runs one program at a time, each in a new instance of the runtime."""

    @property
    def is_usable(self) -> bool: ...

    async def exchange(self, host: "Host", message: object) -> bytes:
        """Send a message and wait for the next line. That is empty if the worker has died."""

    def kill(self) -> None: ...


_idle: dict[str, list[Worker]] = {"python": [], "javascript": []}


def take(language: str) -> Worker:
    with suppress(IndexError):
        while not (worker := _idle[language].pop()).is_usable:
            worker.kill()
        return worker
    if sys.platform == "emscripten":
        from pybash.guests.web_worker import WebWorker

        return WebWorker(language)
    from pybash.guests.process_worker import ProcessWorker

    return ProcessWorker(language)


def give_back(language: str, worker: Worker) -> None:
    if len(_idle[language]) < _MOST_IDLE:
        _idle[language].append(worker)
    else:
        worker.kill()


@atexit.register
def _kill_idle() -> None:
    for workers in _idle.values():
        while workers:
            workers.pop().kill()
