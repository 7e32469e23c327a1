"""File contents and listings that are fetched from the host's code when they are first needed."""

import errno
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pybash.fs.errors import MESSAGES, os_error
from pybash.fs.nodes import Stat

if TYPE_CHECKING:
    from pybash.fs.volume import Volume

T = TypeVar("T")
HAS_THREADS = sys.platform != "emscripten"
_UNKNOWN: Any = object()


class Pending(Exception):  # noqa: N818 - a request to wait, not an error
    """Storage has to wait for the host. Await `load()` on an event loop, then try the operation again."""

    def __init__(self, load: Callable[[], Awaitable[object]]) -> None:
        super().__init__("this file is loaded asynchronously: read it from a script run with exec_async")
        self.load = load


async def when_loaded(fs: "Volume", operation: Callable[[], T]) -> T:
    """Try `operation` again each time that it has to wait for storage. It must change nothing before it waits."""
    loads = []  # holding them keeps what they fetched for the next try
    while True:
        try:
            with fs.suspending():
                return operation()
        except Pending as pending:
            loads.append(pending.load)
            await loads[-1]()


def sandboxed(error: Exception) -> OSError:
    """The same kind of failure, without the host's paths or wording."""
    by_type: dict[type, int] = {FileNotFoundError: errno.ENOENT, PermissionError: errno.EACCES}
    code = getattr(error, "errno", None) or by_type.get(type(error))
    return os_error(code if code in MESSAGES else errno.EIO)


def is_async(function: Callable[..., Any]) -> bool:
    from inspect import iscoroutinefunction

    return iscoroutinefunction(function)


class Fetch(Generic[T]):
    """One call of a sync or async function, whose result is kept. A `blocking` one runs on a thread."""

    def __init__(
        self, call: Callable[[], Any], blocking: bool = False, convert: Callable[[Any], T] | None = None
    ) -> None:
        self.call = call
        self.convert: Callable[[Any], T] = convert or (lambda value: value)
        self.blocking = blocking and HAS_THREADS
        self._value: T = _UNKNOWN
        self._error: Exception | None = None
        self._started: Awaitable[Any] | None = None  # what the call gave, until someone awaits it
        self._running = False

    def result(self, may_suspend: bool) -> T:
        """With `may_suspend`, raise `Pending` rather than wait."""
        if self._value is _UNKNOWN and self._error is None:
            self._obtain(may_suspend or not HAS_THREADS)
        if self._error is not None:
            error, self._error = self._error, None  # the next reader tries again
            raise sandboxed(error) from error
        return self._value

    def _obtain(self, may_suspend: bool) -> None:
        if self._started is None and not (may_suspend and (self.blocking or self._running)):
            try:
                outcome = self.call()
                if not isinstance(outcome, Awaitable):
                    self._value = self.convert(outcome)
                    return
            except Exception as error:
                self._error = error
                return
            self._started = outcome
        if may_suspend:
            raise Pending(self._share)
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as thread:  # this one may be running an event loop already
            thread.submit(asyncio.run, self._finish()).result()

    async def _share(self) -> None:
        """The first to wait does the work. The others, who may be on other event loops, look again soon."""
        if self._running:
            from asyncio import sleep

            await sleep(0.002)
        elif self._value is _UNKNOWN and (self._started or self.blocking):
            await self._finish()

    async def _finish(self) -> None:
        from asyncio import to_thread

        started, self._started, self._running = self._started, None, True
        try:
            value = await (started or to_thread(self.call))
            self._value = self.convert(await value if isinstance(value, Awaitable) else value)
        except Exception as error:
            self._error = error
        finally:
            self._running = False


class LazyStat(Stat):
    """Of a file that is not loaded yet, so that its size is unknown. A command awaits `Files.measured` for that."""

    fetch: Fetch[bytes]

    @property
    def size(self) -> int:
        return len(self.fetch.result(False))

    def measured(self, may_suspend: bool) -> Stat:
        return Stat(self.ino, self.mode, len(self.fetch.result(may_suspend)), *self[3:])
