"""`sqlite3`. Its file access cannot be redirected, so a database is kept in memory and written when it changes."""

import os
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from . import clock

_PRAGMAS = "schema_version", "user_version", "application_id"
_DATE_FUNCTIONS = "date", "time", "datetime", "julianday", "unixepoch", "strftime"
_saves = Counter[str]()  # by path, so that a connection notices another's


def _in_zone(plain: Any, name: str, *arguments: object) -> object:
    """A date function, with `localtime` and `utc` turned into offsets for the connection `plain`."""

    def evaluate(function: str, values: list[object]) -> Any:
        return plain.execute(f"SELECT {function}({','.join('?' * len(values))})", values).fetchone()[0]

    values, first = list(arguments), int(name == "strftime")
    for at, value in enumerate(values):
        if at > first and (word := str(value).lower()) in ("localtime", "utc"):
            seconds = evaluate("unixepoch", values[first:at]) or 0
            values[at] = f"{clock.offset_at(seconds) if word == 'localtime' else -clock.wall_offset(seconds)} seconds"
    return evaluate(name, values)


def fit(module: Any) -> None:
    connect = module.connect

    class Cursor(module.Cursor):  # type: ignore[misc]
        pass

    class Connection(module.Connection):  # type: ignore[misc]
        path = ""
        saves = -1
        saved: object = None

        def cursor(self, factory: type = Cursor) -> Any:
            return super().cursor(factory)

        def state(self) -> object:
            return self.total_changes, [module.Cursor(self).execute(f"PRAGMA {name}").fetchall() for name in _PRAGMAS]

        def close(self) -> None:
            if self.path and self.saves == _saves[self.path]:
                self.save()  # a backup into it runs no statement
            self.path = ""
            super().close()

        def load(self) -> None:
            if not self.path or self.saves == _saves[self.path]:
                return
            if self.in_transaction:
                raise module.OperationalError("database is locked")
            with open(self.path, "rb" if os.path.exists(self.path) else "w+b") as file:
                if image := file.read():
                    self.deserialize(image[:18] + b"\1\1" + image[20:])  # not in WAL mode
            self.saves, self.saved = _saves[self.path], self.state()

        def save(self) -> None:
            if not self.in_transaction and self.saved != (state := self.state()):
                with open(self.path, "wb") as file:
                    file.write(self.serialize())
                _saves[self.path] += 1
                self.saves, self.saved = _saves[self.path], state

    def saving(method: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(self: Any, *arguments: object) -> Any:
            (connection := getattr(self, "connection", self)).load()
            result = method(self, *arguments)
            connection.save()
            return result

        return wrapper

    for name in "execute", "executemany", "executescript":
        setattr(Cursor, name, saving(getattr(module.Cursor, name)))
        setattr(Connection, name, lambda self, *arguments, name=name: getattr(self.cursor(), name)(*arguments))
    for name in "commit", "__exit__":
        setattr(Connection, name, saving(getattr(module.Connection, name)))

    def connect_file(database: str, *arguments: object, **options: object) -> Any:
        if database in (":memory:", ""):
            connection = connect(database, *arguments, **options)
        elif options.get("uri") or "factory" in options:
            raise module.NotSupportedError("uri and factory are not supported for files in this sandbox")
        else:
            connection = connect(":memory:", *arguments, factory=Connection, **options)
            connection.path = os.path.abspath(database)
            connection.load()
        plain = connect(":memory:")
        for name in _DATE_FUNCTIONS:
            connection.create_function(name, -1, partial(_in_zone, plain, name), deterministic=True)
        return connection

    module.connect = connect_file
