"""Fits standard modules to the sandbox. The slow ones are changed only when a program imports them."""

import asyncio
import io
import os
import sys
import time
from importlib.machinery import PathFinder

from _pybash_bridge import call, pack, unpack


class _Loop(asyncio.BaseEventLoop):
    """It has timers, and no sockets."""

    def __init__(self):
        super().__init__()
        self._selector = self

    def select(self, timeout):
        time.sleep(1 if timeout is None else timeout)

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass


def _fit_urllib(module):
    def fetch(self, request):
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

    class HTTPSHandler(module.HTTPHandler):
        https_open, https_request = fetch, module.HTTPHandler.http_request

    module.HTTPHandler.http_open, module.HTTPSHandler = fetch, HTTPSHandler


def _fit_sqlite(module):
    """SQLite's own file access cannot be redirected. A database is kept in memory, and written after each change."""
    connect = module.connect

    class Cursor(module.Cursor):
        pass

    class Connection(module.Connection):
        path = saved = None

        def cursor(self, factory=Cursor):
            return super().cursor(factory)

        def save(self):
            if not self.path or self.in_transaction:
                return
            state = self.total_changes, tuple(module.Connection.execute(self, "PRAGMA schema_version").fetchone())
            if self.saved not in (None, state):
                with open(self.path, "wb") as file:
                    file.write(self.serialize())
            self.saved = state

    def saving(method):
        def wrapper(self, *arguments):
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

    def connect_file(database, *arguments, **options):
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


class _Fitter:
    changes = {"urllib.request": _fit_urllib, "sqlite3.dbapi2": _fit_sqlite}

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name not in cls.changes:
            return None
        spec = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (execute(module), cls.changes[name](module))
        return spec


def install() -> None:
    asyncio._set_running_loop(None)
    asyncio.new_event_loop = asyncio.events.new_event_loop = _Loop
    sys.meta_path.insert(0, _Fitter)
