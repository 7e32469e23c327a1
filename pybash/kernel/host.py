"""The host call: the one way for a process to wait for something outside the sandbox."""

from collections.abc import Awaitable, Callable
from contextvars import copy_context
from time import sleep
from typing import TYPE_CHECKING, TypeVar

from pybash.fs.deferred import HAS_THREADS
from pybash.kernel.waiting import WaitQueue, current_process

if TYPE_CHECKING:
    import asyncio
    from concurrent.futures import Future

    from pybash.kernel.portal import Portal

T = TypeVar("T")


async def current_host() -> "Host":
    """For code that has no process at hand, such as an open file."""
    kernel = (await current_process()).kernel
    host: Host = kernel.host
    return host


class Host:
    """Runs host calls on the caller's event loop under `exec_async`, and on helper threads otherwise."""

    def __init__(self) -> None:
        from queue import SimpleQueue

        self.calls = 0
        self.standing = 0  # with no threads: the host's functions that are further up the stack
        self.loop: asyncio.AbstractEventLoop | None = None
        self._finished: SimpleQueue[WaitQueue] = SimpleQueue()
        self._news: asyncio.Event | None = None

    async def wait(self, start: Callable[[], Awaitable[T]], portal: "Portal | None" = None) -> T:
        """Await what `start` returns, on an event loop."""
        import asyncio

        async def call() -> T:
            return await start()

        if self.loop is not None:
            return await self._result(self.loop.create_task(call()), portal)
        if HAS_THREADS:
            return await self.block(lambda: asyncio.run(call()), portal)
        from pyodide.ffi import can_run_sync, run_sync

        if not can_run_sync():
            raise OSError(0, "this browser cannot wait inside exec(); use exec_async()")
        task = asyncio.ensure_future(call())
        run_sync(asyncio.wait([task]))  # Pyodide would print an error that passed through it
        return task.result()

    async def block(self, function: Callable[[], T], portal: "Portal | None" = None) -> T:
        """Call a function that blocks, while the other processes go on."""
        if not HAS_THREADS:
            return function()
        from concurrent.futures import Future
        from threading import Thread

        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def work() -> None:
            try:
                future.set_result(function())
            except BaseException as error:
                future.set_exception(error)

        Thread(target=copy_context().run, args=(work,), daemon=True).start()
        return await self._result(future, portal)

    async def join(self, future: "Future[T]") -> T:
        """Wait for work that another thread already has. It is cancelled if the process is interrupted."""
        return await self._result(future, None)

    def notify(self, queue: WaitQueue) -> None:
        """Wake `queue` soon. This is safe from any thread."""
        self._finished.put(queue)
        if self.loop is not None and self._news is not None and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._news.set)

    async def _result(self, future: "Future[T] | asyncio.Future[T]", portal: "Portal | None") -> T:
        news = WaitQueue() if portal is None else portal.news
        future.add_done_callback(lambda _: self.notify(news))
        self.calls += 1
        try:
            while not future.done():
                await (portal.serve() if portal is not None and portal.requests else news)
        finally:
            self.calls -= 1
            future.cancel()
        return future.result()

    def deliver(self) -> None:
        """Wake the processes whose calls have finished."""
        while not self._finished.empty():
            self._finished.get().wake()

    def idle(self, seconds: float) -> None:
        """Do nothing for that long, or until a call finishes."""
        if not self.calls:
            return sleep(seconds)
        from queue import Empty

        try:
            self._finished.get(timeout=seconds).wake()
        except Empty:
            return

    async def idle_async(self, seconds: float) -> None:
        import asyncio

        if not seconds or not self.calls:
            return await asyncio.sleep(seconds)
        self._news = asyncio.Event()
        alarm = asyncio.get_running_loop().call_later(seconds, self._news.set)
        if self._finished.empty():
            await self._news.wait()
        alarm.cancel()
