"""The transport in a browser: `fetch`, with no cookies and no referrer."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import js
from pyodide.ffi import JsException, to_js

from pybash.net.exchange import Exchange
from pybash.net.messages import Failure, NetworkError, Request, Response, after_decompression, refusal, without
from pybash.text import encode

# The browser writes these itself. It would silently drop the others of the Fetch standard's forbidden headers.
_AUTOMATIC = ("accept-encoding", "connection", "content-length", "expect", "transfer-encoding", "user-agent")
_FORBIDDEN = (
    *("accept-charset", "access-control-request-headers", "access-control-request-method", "cookie", "cookie2"),
    *("date", "dnt", "keep-alive", "origin", "referer", "set-cookie", "te", "trailer", "upgrade", "via"),
)


def js_object(**fields: Any) -> Any:
    return to_js(
        {name: value for name, value in fields.items() if value is not None}, dict_converter=js.Object.fromEntries
    )


def byte_string(text: str) -> str:
    return encode(text).decode("latin-1")


class JsExchange(Exchange):
    _controller: Any = None

    async def step(self, start: Callable[[], Awaitable[Any]], timeout: float | None, kind: Failure) -> Any:
        async def call() -> Any:
            try:
                return await asyncio.wait_for(start(), self.patience(timeout))
            except JsException as error:  # its text could quote the credentials
                raise self.failure(error, kind) from None

        return await self.wait(call)

    def failure(self, error: Any, kind: Failure) -> NetworkError:
        raise NotImplementedError

    def signal(self) -> Any:
        self._controller = js.AbortController.new()
        return self._controller.signal

    def close(self) -> None:
        if self._controller is not None:
            self._controller.abort()


class FetchExchange(JsExchange):
    def failure(self, error: Any, kind: Failure) -> NetworkError:
        if kind == "connect":
            return NetworkError(kind, f"Failed to fetch {self.url}: it is unreachable, or CORS forbids this page")
        return NetworkError(kind, "transfer closed with outstanding read data remaining")

    async def send(self, request: Request) -> Response:
        for name, _ in request.headers:
            if name.lower() in _FORBIDDEN or name.lower().startswith(("proxy-", "sec-")):
                raise refusal(self.url, f"a browser does not let a page send the header {name}")
        if request.body is not None and request.method.upper() in ("GET", "HEAD"):
            raise refusal(self.url, f"a browser does not send a body with {request.method}")
        self._idle_timeout = request.idle_timeout
        options = js_object(
            method=request.method,
            headers=[[name, byte_string(value)] for name, value in without(request.headers, *_AUTOMATIC)],
            body=request.body,
            redirect="follow" if self.may_follow else "manual",
            credentials="omit",
            referrerPolicy="no-referrer",
            cache="no-store",
            signal=self.signal(),
        )
        response = await self.step(lambda: js.fetch(request.url, options), request.idle_timeout, "connect")
        if response.type == "opaqueredirect":
            raise refusal(self.url, "it redirects, and a browser hides the target, so that it cannot be checked")
        self._reader = response.body.getReader() if response.body else None
        headers = after_decompression([(name, value) for name, value in response.headers])
        return Response(response.status, headers, None, response.statusText, url=response.url * response.redirected)

    async def read(self) -> bytes:
        while self._reader and not (part := await self.step(self._reader.read, self._idle_timeout, "partial")).done:
            if block := bytes(part.value.to_bytes()):
                return block
        return b""


def exchange_class() -> type[Exchange]:
    if not getattr(getattr(getattr(js, "process", None), "versions", None), "node", None):
        return FetchExchange
    from pybash.net.node import NodeExchange

    return NodeExchange
