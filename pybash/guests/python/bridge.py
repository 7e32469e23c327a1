"""The guest's end of the bridge."""

import builtins
import errno
import json
import os
import sys
from _io import FileIO
from binascii import a2b_base64, b2a_base64
from time import sleep
from typing import Any

BLOCK = 1 << 20
_REPLY = "/.pybash/reply"
_SPINS = 500  # most replies come sooner than the shortest sleep, a millisecond, ends
# WASI numbers its errors in another way than Linux.
_NUMBERS = {
    "EPERM": 1, "ENOENT": 2, "EIO": 5, "ENXIO": 6, "ENOEXEC": 8, "EBADF": 9, "EACCES": 13, "EBUSY": 16, "EEXIST": 17,
    "EXDEV": 18, "ENOTDIR": 20, "EISDIR": 21, "EINVAL": 22, "EMFILE": 24, "EFBIG": 27, "ENOSPC": 28, "ESPIPE": 29,
    "EROFS": 30, "EPIPE": 32, "ENAMETOOLONG": 36, "ENOTEMPTY": 39, "ELOOP": 40,
}  # fmt: skip
_dumps, _loads, _write = json.dumps, json.loads, os.write

if sys.platform == "emscripten":

    def _exchange(request: bytes) -> bytes:
        """web/src/guests/system.ts is the other end."""
        _write(3, request)
        with FileIO(_REPLY) as file:
            return file.readall()

else:
    from _eryx import _eryx_report_output

    _replies, _count = FileIO(_REPLY), 0

    def _exchange(request: bytes) -> bytes:
        """python_runtime.py is the other end."""
        global _count
        _count, tries = (_count + 1) % 256, 0
        _eryx_report_output(0, request)
        while _replies.seek(0) or _replies.read(1) != bytes([_count]):
            if (tries := tries + 1) > _SPINS:
                sleep(min(tries / 1e6, 0.01))
        reply = bytearray(int.from_bytes(_replies.read(4)))
        rest = memoryview(reply)
        while rest:
            rest = rest[_replies.readinto(rest) :]
        return bytes(reply)


def use_linux_numbers() -> None:
    vars(errno).update(_NUMBERS)
    vars(errno)["errorcode"].update({number: name for name, number in _NUMBERS.items()})


def replace(module: object, **functions: Any) -> None:
    """Like the built-in functions that they stand in for, they do not become methods when a class keeps them."""
    vars(module).update({name: new if isinstance(new, type) else staticmethod(new) for name, new in functions.items()})


def pack(data: bytes | memoryview) -> str:
    return b2a_base64(data, newline=False).decode()


unpack = a2b_base64


def call(*request: object, names: tuple[Any, ...] = ()) -> Any:
    """`names` are the file names for an error."""
    reply = _loads(_exchange(_dumps(request).encode()))
    if "code" not in reply:
        return reply["value"]
    paths: list[object] = [name if isinstance(name, int) else os.fspath(name) for name in names]
    paths[1:1] = [None] * (len(paths) - 1)
    raise getattr(builtins, reply["kind"], OSError)(_NUMBERS.get(reply["code"], 5), reply["message"], *paths)
