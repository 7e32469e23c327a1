"""Fits standard modules to the sandbox. The slow ones are changed only when a program imports them."""

import asyncio
import io
import os
import sys
import time
from collections.abc import Callable
from copy import copy
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .bridge import call, pack, unpack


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


def _fit_sqlite(module: Any) -> None:
    """SQLite's own file access cannot be redirected. A database is kept in memory, and written after each change."""
    connect = module.connect

    class Cursor(module.Cursor):  # type: ignore[misc]
        pass

    class Connection(module.Connection):  # type: ignore[misc]
        path = ""
        saved: object = None

        def cursor(self, factory: type = Cursor) -> Any:
            return super().cursor(factory)

        def save(self) -> None:
            if not self.path or self.in_transaction:
                return
            state = self.total_changes, tuple(module.Connection.execute(self, "PRAGMA schema_version").fetchone())
            if self.saved not in (None, state):
                with open(self.path, "wb") as file:
                    file.write(self.serialize())
            self.saved = state

    def saving(method: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(self: Any, *arguments: object) -> Any:
            result = method(self, *arguments)
            connection = getattr(self, "connection", self)
            rows, connection.row_factory = connection.row_factory, None
            connection.save()
            connection.row_factory = rows
            return result

        return wrapper

    for name in "execute", "executemany", "executescript":
        setattr(Cursor, name, saving(getattr(module.Cursor, name)))
        setattr(Connection, name, lambda self, *arguments, name=name: getattr(self.cursor(), name)(*arguments))
    for name in "commit", "__exit__":
        setattr(Connection, name, saving(getattr(module.Connection, name)))

    def connect_file(database: str, *arguments: object, **options: object) -> Any:
        if database in (":memory:", ""):
            return connect(database, *arguments, **options)
        if options.get("uri") or "factory" in options:
            raise module.NotSupportedError("uri and factory are not supported for files in this sandbox")
        connection = connect(":memory:", *arguments, factory=Connection, **options)
        with open(database, "rb" if os.path.exists(database) else "w+b") as file:
            if image := file.read():
                connection.deserialize(image[:18] + b"\1\1" + image[20:])  # not in WAL mode
        connection.path = os.path.abspath(database)
        connection.save()
        return connection

    module.connect = connect_file


def _fit_zoneinfo(module: Any) -> None:
    def load_tzdata(key: str) -> io.BytesIO:
        if not (data := call("zone", key)):
            raise module.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return io.BytesIO(unpack(data))

    module.load_tzdata = load_tzdata


class _Fitter:
    changes = {"urllib.request": _fit_urllib, "sqlite3.dbapi2": _fit_sqlite, "zoneinfo._common": _fit_zoneinfo}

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
