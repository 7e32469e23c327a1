"""An in-memory SQLite connection that stands for files of the virtual filesystem, and can reach no other."""

import sqlite3
import time
from contextlib import closing
from datetime import datetime
from functools import partial
from typing import Any

from pybash.commands import CommandError, Context
from pybash.limits import Abort, LimitExceeded
from pybash.text import decode

_PRAGMAS = """analysis_limit application_id auto_vacuum automatic_index busy_timeout cache_size case_sensitive_like
    collation_list compile_options data_version database_list defer_foreign_keys encoding foreign_key_check
    foreign_key_list foreign_keys freelist_count function_list ignore_check_constraints incremental_vacuum index_info
    index_list index_xinfo integrity_check journal_mode journal_size_limit legacy_alter_table locking_mode
    max_page_count module_list optimize page_count page_size pragma_list query_only quick_check recursive_triggers
    reverse_unordered_selects schema_version secure_delete shrink_memory synchronous table_info table_list table_xinfo
    user_version wal_autocheckpoint wal_checkpoint"""
_ALLOWED_PRAGMAS = frozenset(_PRAGMAS.split())
_TUNING_PRAGMAS = ("temp_store", "mmap_size")  # they change no result, and must keep their values
_DATE_FUNCTIONS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime")
_INSTRUCTIONS_PER_CHECK = 500
_LONGEST_PATTERN = 1000
IN_MEMORY = ("", ":memory:")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _authorize(action: int, first: str | None, second: str | None, *_: object) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        name = (first or "").lower()
        if name in _TUNING_PRAGMAS:
            return sqlite3.SQLITE_IGNORE
        return sqlite3.SQLITE_OK if name in _ALLOWED_PRAGMAS else sqlite3.SQLITE_DENY
    if (action == sqlite3.SQLITE_ATTACH and first not in IN_MEMORY) or (
        action == sqlite3.SQLITE_FUNCTION and second in ("load_extension", "fts3_tokenizer")
    ):
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK


def _regexp(pattern: object, text: object) -> bool | None:
    from pybash.pattern import compile_regex

    return None if pattern is None or text is None else compile_regex(str(pattern), "pcre").test(str(text))


def _in_zone(tz: str | None, name: str, *arguments: Any) -> Any:
    """A date function in which 'localtime' and 'utc' follow the sandbox's TZ, not the host's."""
    from pybash.runtime.clock import from_wall, zone

    with closing(sqlite3.connect(":memory:")) as plain:

        def call(function: str, values: list[Any]) -> Any:
            return plain.execute(f"SELECT {function}({','.join('?' * len(values))})", values).fetchone()[0]

        values, start = list(arguments), int(name == "strftime")
        for index in range(start + 1, len(values)):
            modifier = (decode(values[index]) if type(values[index]) is bytes else str(values[index])).lower()
            modifier = modifier.partition("\0")[0]
            if modifier in ("localtime", "utc"):
                seconds = int(call("strftime", ["%s", *values[start:index]]) or 0)
                offset = datetime.fromtimestamp(seconds, zone(tz)).utcoffset()
                ahead = int(offset.total_seconds()) if offset else 0
                values[index] = f"{from_wall(seconds, tz) - seconds if modifier == 'utc' else ahead:+} seconds"
        return call(name, values)


class Database:
    def __init__(self, ctx: Context, readonly: bool) -> None:
        self.ctx, self.readonly = ctx, readonly
        self.files: dict[str, tuple[str, bytes]] = {}  # each schema's path, and what the file had
        self._stopped: Abort | None = None
        self.connection = connection = sqlite3.connect(":memory:", isolation_level=None)
        self.cursor = connection.cursor()  # for the script's own statements
        connection.text_factory = decode
        connection.execute("PRAGMA temp_store=MEMORY")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(ctx.budget.limits.memory // 16, 1 << 30))
        connection.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, _LONGEST_PATTERN)
        connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, min(ctx.budget.limits.nesting * 5, 1000))
        connection.set_progress_handler(self._must_stop, _INSTRUCTIONS_PER_CHECK)
        connection.create_function("regexp", 2, _regexp, deterministic=True)
        tz = ctx.env.get("TZ")
        if tz not in (None, "", "UTC") or time.timezone or time.daylight:
            for name in _DATE_FUNCTIONS:
                connection.create_function(name, -1, partial(_in_zone, tz, name), deterministic=True)

    async def open(self, path: str) -> None:
        self.connection.set_authorizer(_authorize)
        if path.startswith("file:"):
            raise CommandError(f"{path}: URIs are not supported; give a path, with -readonly if need be")
        await self.load(path)
        if self.readonly:
            self.query("PRAGMA query_only=ON")

    def _must_stop(self) -> bool:
        try:
            self.ctx.budget.check_time()
        except Abort as abort:
            self._stopped = abort
        return self._stopped is not None

    def raise_limit(self, error: Exception) -> None:
        """If `error` came of a limit, end the `exec` with that."""
        if self._stopped:
            raise self._stopped
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_TOOBIG:
            raise LimitExceeded("memory")

    def query(self, sql: str, *values: object) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    async def _read(self, path: str) -> bytes:
        try:
            return await self.ctx.fs.read_bytes(path)
        except FileNotFoundError:
            return b""

    async def load(self, path: str, schema: str = "main") -> None:
        if path in IN_MEMORY:
            return
        stored = await (self.ctx.fs.read_bytes(path) if self.readonly else self._read(path))
        self.files[schema] = path, stored
        if not stored and not self.readonly:
            await self.ctx.fs.write_bytes(path, b"", "a")
        elif stored:
            self.connection.set_authorizer(None)  # deserializing is an ATTACH, inside SQLite
            try:
                self._fill(self.connection, stored, schema)
            finally:
                self.connection.set_authorizer(_authorize)

    def _fill(self, connection: sqlite3.Connection, image: bytes, schema: str = "main") -> None:
        """Only for a schema that no statement has used yet: those that are cached would point at freed memory."""
        self.ctx.budget.reserve(3 * len(image))
        without_wal = image[:18] + b"\1\1" + image[20:] if image[18:20] == b"\2\2" else image
        connection.deserialize(without_wal, name=schema)

    def restore(self, image: bytes) -> None:
        if self.connection.in_transaction:
            raise CommandError("cannot restore within a transaction")
        with closing(sqlite3.connect(":memory:")) as source:
            self._fill(source, image)
            source.backup(self.connection)

    def image(self, schema: str = "main") -> bytes:
        if not self.query(f"PRAGMA {identifier(schema)}.page_count")[0][0]:
            return b""
        return self.connection.serialize(name=schema)

    async def save(self, schema: str) -> None:
        """Write the schema back to its file if it has changed, and forget the file."""
        path, stored = self.files.pop(schema)
        if self.readonly or (stored and not stored.startswith(b"SQLite format 3\0")):
            return
        image = self.image(schema)
        if image[20:] != stored[20:]:
            if await self._read(path) != stored:
                raise CommandError(f"{path}: database is locked: another process changed it meanwhile", 5)
            await self.ctx.fs.write_bytes(path, image)

    async def save_all(self) -> None:
        self.connection.rollback()
        for schema in list(self.files):
            await self.save(schema)
