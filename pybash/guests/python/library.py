"""Fits standard modules to the sandbox. The slow ones are changed only when a program imports them."""

import asyncio
import io
import sys
import time
from collections.abc import Callable
from copy import copy
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from . import databases
from .bridge import call, pack, replace, unpack


class _Loop(asyncio.BaseEventLoop):
    """It has timers, and no sockets."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def select(self, timeout: float | None) -> None:
        time.sleep(1 if timeout is None else timeout)

    def _process_events(self, events: None) -> None:
        pass

    def _write_to_self(self) -> None:
        pass

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        pass


def _sleep(seconds: float) -> None:
    """Emscripten's own keeps the processor busy."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    call("sleep", float(seconds))


def _fit_urllib(module: Any) -> None:
    def fetch(self: object, request: Any) -> Any:
        body = request.data.read() if hasattr(request.data, "read") else request.data
        try:
            status, reason, headers, url, data = call(
                "fetch", request.full_url, request.get_method(), request.header_items(), body and pack(body), False
            )
        except OSError as error:
            raise module.URLError(error.strerror) from None
        message = module.http.client.HTTPMessage()
        for name, value in headers:
            message[name] = value
        response = module.addinfourl(io.BytesIO(unpack(data)), message, url, status)
        response.msg = response.reason = reason
        response.getheader, response.getheaders = message.get, message.items
        return response

    class HTTPSHandler(module.HTTPHandler):  # type: ignore[misc]
        https_open, https_request = fetch, module.HTTPHandler.http_request

    module.HTTPHandler.http_open, module.HTTPSHandler = fetch, HTTPSHandler


def _fit_thread_pool(module: Any) -> None:
    """There are no threads, so a task runs as soon as it is submitted."""

    def submit(self: object, task: Callable[..., object], /, *arguments: object, **options: object) -> Any:
        future = module._base.Future()
        try:
            future.set_result(task(*arguments, **options))
        except Exception as error:
            future.set_exception(error)
        return future

    module.ThreadPoolExecutor.submit = submit


def _fit_zoneinfo(module: Any) -> None:
    def load_tzdata(key: str) -> io.BytesIO:
        if not (data := call("zone", key)):
            raise module.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return io.BytesIO(unpack(data))

    module.load_tzdata = load_tzdata


class _Fitter:
    changes: dict[str, Callable[[Any], None]] = {
        "concurrent.futures.thread": _fit_thread_pool,
        "sqlite3.dbapi2": databases.fit,
        "urllib.request": _fit_urllib,
        "zoneinfo._common": _fit_zoneinfo,
        "zoneinfo._tzpath": lambda module: replace(module, available_timezones=lambda: set(call("zone_names"))),
    }

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in cls.changes else None
        if not spec or not (loader := spec.loader):
            return None

        def execute(module: ModuleType) -> None:
            loader.exec_module(module)
            cls.changes[name](module)

        spec.loader = copy(loader)  # an archive has one for many modules
        vars(spec.loader)["exec_module"] = execute
        return spec


def install() -> None:
    asyncio._set_running_loop(None)
    asyncio.new_event_loop = asyncio.events.new_event_loop = _Loop
    if sys.platform == "emscripten":
        time.sleep = _sleep
    sys.meta_path.insert(0, _Fitter)
