"""A guest's worker in the JavaScript package. web/src/guests/pool.ts is the other half."""

import json
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

import _pybash_guests
from pyodide.ffi import create_proxy

from pybash.limits import CallerError

if TYPE_CHECKING:
    from pybash.kernel.host import Host


class WebWorker:
    def __init__(self, language: str) -> None:
        self.is_usable = True
        self._answer: Future[bytes] = Future()
        self._receiver = create_proxy(self._receive)
        self._worker = _pybash_guests.start(language, self._receiver)

    def _receive(self, line: Any, failure: str | None = None) -> None:
        self.is_usable = len(line) > 0
        if self._answer.done():  # it is idle, or its command was interrupted
            return
        if failure:
            self._answer.set_exception(CallerError(ImportError(failure)))
        else:
            self._answer.set_result(line.to_bytes())

    async def exchange(self, host: "Host", message: object) -> bytes:
        if not self.is_usable:
            return b""
        self._answer = Future()
        self._worker.send(json.dumps(message))
        return await host.join(self._answer)

    def kill(self) -> None:
        self._worker.kill()
        self._receiver.destroy()
