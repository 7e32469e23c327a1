"""The messages between the page and Python. web/src/wire.ts is the other end, and describes them."""

import asyncio
import errno
import json
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from pybash.hooks import Cancel
from pybash.limits import LimitExceeded
from pybash.result import Result
from pybash.syntax.scanner import ParseError

BYTES, FUNCTION, OBJECT = "\0bytes", "\0function", "\0object"  # no path or variable has such a name
_SHORT = 4096


class PageError(Exception):
    """What a function of the page threw. One with a `code` such as ENOENT has that `errno`."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.errno = getattr(errno, code, None)


class Wire:
    def __init__(self, post: Callable[[str, list[bytes]], None], objects: Mapping[int, Any]) -> None:
        self._post = post
        self._objects = objects
        self._calls = count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}

    def send(self, **message: Any) -> None:
        blobs: list[bytes] = []

        def attach(data: bytes) -> dict[str, int]:
            blobs.append(bytes(data))
            return {BYTES: len(blobs) - 1}

        self._post(json.dumps(message, default=attach, check_circular=False), blobs)

    def decode(self, text: str, blobs: list[bytes]) -> Any:
        def revive(fields: dict[str, Any]) -> Any:
            if BYTES in fields:
                return blobs[fields[BYTES]]
            if OBJECT in fields:
                return self._objects.get(fields[OBJECT])  # if it could not be made, the page has that error
            return PageFunction(self, fields[FUNCTION]) if FUNCTION in fields else fields

        return json.loads(text, object_hook=revive if "\\u0000" in text else None)

    async def call(self, function: int, args: tuple[Any, ...]) -> Any:
        number = next(self._calls)
        future = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            self.send(call=number, function=function, args=args)
            answer = await future
        finally:
            del self._waiting[number]
        if error := answer.get("error"):
            raise Cancel(**error) if "status" in error else PageError(**error)
        return answer.get("value")

    def settle(self, answer: dict[str, Any]) -> None:
        future = self._waiting.get(answer["answer"])
        if future is not None and not future.done():  # else its script has ended
            future.set_result(answer)


class PageFunction:
    """Stands for any function in a request's arguments. The page keeps the function as long as this lives."""

    def __init__(self, wire: Wire, number: int) -> None:
        self._wire = wire
        self._number = number

    async def call(self, *args: Any) -> Any:
        return await self._wire.call(self._number, args)

    def notify(self, *args: Any) -> None:
        """Call it without waiting."""
        self._wire.send(function=self._number, args=args)

    def __del__(self) -> None:
        self._wire.send(release=self._number)


def output(result: Result) -> dict[str, Any]:
    """Short ASCII goes as text, which crosses faster than bytes."""
    stdout, stderr = result.stdout_bytes, result.stderr_bytes
    return {
        "stdout": stdout.decode() if len(stdout) < _SHORT and stdout.isascii() else stdout,
        "stderr": stderr.decode() if len(stderr) < _SHORT and stderr.isascii() else stderr,
        "exitCode": result.exit_code,
    }


def describe(error: BaseException) -> dict[str, Any]:
    """The fields of the `Error` that the page throws for this."""
    if isinstance(error, OSError) and (code := errno.errorcode.get(error.errno or 0)):
        return {"code": code, "message": f"{code}: {error.strerror}" + f", '{error.filename}'" * bool(error.filename)}
    if isinstance(error, ParseError):
        return {"name": "ParseError", "message": str(error), "line": error.line, "incomplete": error.incomplete}
    if isinstance(error, LimitExceeded):
        return {"name": "LimitExceeded", "message": f"limit exceeded: {error.limit}", "limit": error.limit}
    return {"name": type(error).__name__, "message": str(error)}
