"""The guest's end of the bridge."""

import builtins
import errno
import json
import os
import sys
from _io import FileIO
from binascii import a2b_base64, b2a_base64
from functools import partial
from time import sleep
from typing import Any

if sys.platform == "emscripten":  # web/src/guests/system.ts
    _send = partial(os.write, 3)
else:
    from _eryx import _eryx_report_output

    _send = partial(_eryx_report_output, 0)

BLOCK = 1 << 20
_SPINS = 200  # most replies come sooner than the shortest sleep ends
# WASI numbers its errors in another way than Linux.
_NUMBERS = {
    "EPERM": 1, "ENOENT": 2, "EIO": 5, "ENXIO": 6, "ENOEXEC": 8, "EBADF": 9, "EACCES": 13, "EBUSY": 16, "EEXIST": 17,
    "EXDEV": 18, "ENOTDIR": 20, "EISDIR": 21, "EINVAL": 22, "EMFILE": 24, "EFBIG": 27, "ENOSPC": 28, "ESPIPE": 29,
    "EROFS": 30, "EPIPE": 32, "ENAMETOOLONG": 36, "ENOTEMPTY": 39, "ELOOP": 40,
}  # fmt: skip
_calls = 0
_dumps, _loads = json.dumps, json.loads


def use_linux_numbers() -> None:
    vars(errno).update(_NUMBERS)
    vars(errno)["errorcode"].update({number: name for name, number in _NUMBERS.items()})


def pack(data: bytes | memoryview) -> str:
    return b2a_base64(data, newline=False).decode()


unpack = a2b_base64


def call(*request: object, names: tuple[Any, ...] = ()) -> Any:
    """`names` are the file names for an error."""
    global _calls
    _calls += 1
    _send(_dumps(request).encode())
    tries = 0
    while True:
        try:
            with FileIO(f"/.pybash/{_calls}") as file:
                reply = _loads(file.readall())
            break
        except FileNotFoundError:
            tries += 1
            if tries > _SPINS:
                sleep(min(tries / 1e6, 0.01))
    if "code" not in reply:
        return reply["value"]
    paths: list[object] = [name if isinstance(name, int) else os.fspath(name) for name in names]
    paths[1:1] = [None] * (len(paths) - 1)
    raise getattr(builtins, reply["kind"], OSError)(_NUMBERS.get(reply["code"], 5), reply["message"], *paths)
