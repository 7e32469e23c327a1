"""A ceiling on SQLite's memory. Sorts and temporary tables obey no other limit, and this one is process-wide."""

import _sqlite3
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

from pybash.limits import Limits

_lock = Lock()
_ceilings: list[int] = []


@cache
def _library() -> tuple[Any, int, int] | None:
    """SQLite's C interface, if this Python exposes it, and the host's own hard and soft limits."""
    if sys.platform == "emscripten":
        return None
    try:
        import ctypes

        library = ctypes.CDLL("sqlite3" if sys.platform == "win32" else getattr(_sqlite3, "__file__", None))
        library.sqlite3_memory_used.restype = ctypes.c_int64
        for function in (library.sqlite3_hard_heap_limit64, library.sqlite3_soft_heap_limit64):
            function.restype, function.argtypes = ctypes.c_int64, [ctypes.c_int64]
    except (ImportError, OSError, AttributeError):
        return None
    return library, library.sqlite3_hard_heap_limit64(-1), library.sqlite3_soft_heap_limit64(-1)


@contextmanager
def heap_limit(connection: sqlite3.Connection, allowance: int) -> Iterator[None]:
    """Let SQLite allocate `allowance` more bytes, and afterwards give the host its own limits back."""
    found = _library()
    if found is None:  # the pragma can never raise the limit again, so a small allowance must not reach it
        connection.execute(f"PRAGMA hard_heap_limit={max(allowance, Limits().memory)}")
        yield
        return
    library, hard, soft = found
    ceiling = library.sqlite3_memory_used() + allowance
    with _lock:
        _ceilings.append(ceiling)
        library.sqlite3_hard_heap_limit64(max(_ceilings))
    try:
        yield
    finally:
        with _lock:
            _ceilings.remove(ceiling)
            library.sqlite3_hard_heap_limit64(max(_ceilings, default=hard))
            library.sqlite3_soft_heap_limit64(soft)
