"""The way back from a host call into its process."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from pybash.fs.deferred import HAS_THREADS
from pybash.kernel.process import Process
from pybash.kernel.waiting import WaitQueue

T = TypeVar("T")


class Portal:
    """The host's code asks here for what only a process can await. The process does it while it waits for the call."""

    def __init__(self, process: Process) -> None:
        self.kernel = process.kernel
        self.news = WaitQueue()
        self.requests: deque[tuple[Callable[[], Awaitable[Any]], Future[Any]]] = deque()
        self.closed = False

    def submit(self, start: Callable[[], Awaitable[T]]) -> Future[T]:
        future: Future[T] = Future()
        self.requests.append((start, future))
        if self.closed:
            raise CancelledError
        self.kernel.host.notify(self.news)
        return future

    def call(self, start: Callable[[], Awaitable[T]]) -> T:
        """From a sync function."""
        return self.submit(start).result() if HAS_THREADS else self.kernel.run_within(start())

    async def call_async(self, start: Callable[[], Awaitable[T]]) -> T:
        if not HAS_THREADS and self.kernel.host.loop is None:  # the process is not waiting, but further up the stack
            return self.call(start)
        return await asyncio.wrap_future(self.submit(start))

    async def serve(self) -> None:
        start, future = self.requests[0]
        outcome: Callable[[Any], None]
        try:
            outcome, value = future.set_result, await start()
        except Exception as error:
            outcome, value = future.set_exception, error
        self.requests.popleft()
        if not future.cancelled():
            outcome(value)

    def close(self) -> None:
        """The process is gone, so whoever waits for it gets `CancelledError`."""
        self.closed = True
        while self.requests:
            self.requests.popleft()[1].cancel()
