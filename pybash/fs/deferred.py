"""File contents and listings that are fetched from the host's code when they are first needed."""

import errno
import sys
from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeVar

from pybash.fs.errors import MESSAGES, os_error
from pybash.fs.nodes import Stat

T = TypeVar("T")
HAS_THREADS = sys.platform != "emscripten"
_UNKNOWN: Any = object()


class Pending(Exception):  # noqa: N818 - a request to wait, not an error
    """Storage has to wait for the host. Await `load()` on an event loop, then try the operation again."""

    def __init__(self, load: Callable[[], Awaitable[object]]) -> None:
        super().__init__("this file is loaded asynchronously: read it from a script run with exec_async")
        self.load = load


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
        self._running = False

    def result(self, may_suspend: bool) -> T:
        """With `may_suspend`, raise `Pending` rather than wait."""
        if self._running and may_suspend:  # for another process
            from asyncio import sleep

            raise Pending(lambda: sleep(0.002))
        if self._value is _UNKNOWN and self._error is None:
            self._start(may_suspend)
        if self._error is not None:
            error, self._error = self._error, None  # the next reader tries again
            raise sandboxed(error) from error
        return self._value

    def _start(self, may_suspend: bool) -> None:
        started: Any = None
        if not (self.blocking and may_suspend):
            try:
                started = self.call()
                if not isinstance(started, Awaitable):
                    self._value = self.convert(started)
                    return
            except Exception as error:
                self._error = error
                return
        import asyncio

        async def finish() -> None:
            try:
                value = await (started or asyncio.to_thread(self.call))
                self._value = self.convert(await value if isinstance(value, Awaitable) else value)
            except Exception as error:
                self._error = error
            finally:
                self._running = False

        self._running = True
        if may_suspend or not HAS_THREADS:
            raise Pending(finish)
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as thread:  # this one may be running an event loop already
            thread.submit(asyncio.run, finish()).result()


class LazyStat(Stat):
    """Of a file that is not loaded yet, so that its size is unknown. A command awaits `Files.measured` for that."""

    fetch: Fetch[bytes]

    @property
    def size(self) -> int:
        return len(self.fetch.result(False))

    def measured(self, may_suspend: bool) -> Stat:
        return Stat(self.ino, self.mode, len(self.fetch.result(may_suspend)), *self[3:])
