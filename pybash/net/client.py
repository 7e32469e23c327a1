"""The one way to make a request: hooks, policy, credentials, redirects and limits, whatever the transport."""

import sys
import zlib
from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any

from pybash.hooks import Cancel, Hooks, call_hook
from pybash.limits import LimitExceeded
from pybash.net.exchange import Exchange, FunctionExchange
from pybash.net.messages import NetworkError, Request, Response, Upload, overridden, pairs, refusal, without
from pybash.net.policy import Network
from pybash.net.urls import Url
from pybash.text import encode

if TYPE_CHECKING:
    from pybash.kernel.process import Process
    from pybash.net.cookies import CookieJar

_BLOCK = 1 << 18
_REDIRECTS = (301, 302, 303, 307, 308)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def basic_authorization(login: str) -> tuple[str, str]:
    return "Authorization", "Basic " + b64encode(encode(login)).decode()


def _exchange_class(network: Network) -> type[Exchange]:
    if network.transport is not None:
        return FunctionExchange
    if sys.platform == "emscripten":
        from pybash.net.fetch import exchange_class

        return exchange_class()
    from pybash.net.sockets import SocketExchange

    return SocketExchange


def framed(request: Request) -> Request:
    """With the true length, so that no part of a body can pass for a second request."""
    body = request.body
    size = body.size if isinstance(body, Upload) else len(body or b"")
    if size is None or (body is not None and request.header("transfer-encoding")):
        framing = [("Transfer-Encoding", "chunked")]
    else:
        framing = [("Content-Length", str(size))] * (body is not None or request.header("content-length") is not None)
    return request._replace(headers=[*without(request.headers, "content-length", "transfer-encoding"), *framing])


class Transfer:
    """A response whose body is still to be read. `request` is as it was sent, but without the credentials."""

    request: Request
    response: Response
    url: Url
    redirects = 0
    sent = 0
    received = 0
    """Bytes of the body so far, before decompression."""
    _exchange: Exchange | None = None

    def __init__(self, network: Network, hooks: Hooks, process: "Process") -> None:
        self._network, self._hooks, self._process = network, hooks, process
        self._budget = process.kernel.budget
        self._held = 0
        self.times: dict[str, float] = {}

    async def start(
        self,
        request: Request,
        *,
        follow: bool = True,
        keep_method: bool = False,
        cookies: "CookieJar | None" = None,
        on_redirect: "Callable[[Transfer], Awaitable[None]] | None" = None,
    ) -> None:
        """With `keep_method`, a redirect that drops the body leaves the method alone, as `curl -X` has it."""
        self._started = monotonic()
        if self._network.timeout:
            request = request._replace(deadline=min(request.deadline or inf, self._started + self._network.timeout))
        while True:
            with self._timed():
                await self._send(cookies.added_to(request) if cookies else request, follow)
            if cookies:
                cookies.store(self.url, self.response)
            if not follow or self.location is None:
                return
            if on_redirect:
                await on_redirect(self)
            self.close()
            self.redirects += 1
            self.times["redirect"] = monotonic()
            if self.redirects > self._budget.limits.redirects:
                raise LimitExceeded("redirects")
            request = self._redirected(request, self.url.join(self.location), keep_method)

    @property
    def location(self) -> str | None:
        return self.response.header("location") or None if self.response.status in _REDIRECTS else None

    def _redirected(self, request: Request, target: Url, keep_method: bool) -> Request:
        headers, status, source = request.headers, self.response.status, Url.parse(request.url)
        if target.origin not in (source.origin, self.url.origin):
            headers = without(headers, "authorization", "cookie", "proxy-authorization")
        elif source.login is not None and request.header("authorization") is None:
            headers = [basic_authorization(source.login), *headers]
        posted = request.method == "POST" or (keep_method and isinstance(request.body, bytes))
        if (status == 303 and request.method != "HEAD") or (status < 303 and posted):
            headers = without(headers, "content-type", "content-length", "content-encoding", "transfer-encoding")
            request = request._replace(method=request.method if keep_method else "GET", body=None)
        return request._replace(url=str(target), headers=headers)

    async def _hook(self, hook: Callable[..., Any] | None, *arguments: Any) -> Any:
        try:
            return (hook and await call_hook(self._process, hook, *arguments)) or arguments[-1]
        except Cancel as cancel:
            raise refusal(self.url, str(cancel)) from None

    def _normalised(self, request: Request) -> Request:
        self.url = url = Url.parse(request.url)
        request = request._replace(url=str(url), headers=pairs(request.headers))
        if url.login is None or request.header("authorization") is not None:
            return request
        return request._replace(headers=[basic_authorization(url.login), *request.headers])

    async def _send(self, request: Request, follow: bool) -> None:
        network = self._network
        request = self._normalised(request)
        if self._hooks.before_request:
            request = self._normalised(await self._hook(self._hooks.before_request, request))
        network.check(self.url, request)
        self._exchange = exchange = _exchange_class(network)(network, self._process, self.url)
        exchange.deadline = min(exchange.deadline, request.deadline or exchange.deadline)
        if isinstance(request.body, Upload) and (network.signer or not exchange.streams_uploads):
            request = request._replace(body=await self._gathered(request.body.blocks()))
        self.request = request = framed(request)
        secrets = network.credentials(self.url)
        outgoing = request._replace(headers=overridden(request.headers, secrets))
        self.sent = len(request.body) if isinstance(request.body, bytes) else 0
        if isinstance(request.body, Upload):
            outgoing = outgoing._replace(body=Upload(request.body.size, partial(self._counted, request.body)))
        if network.signer:
            outgoing = await network.signer.signed(outgoing, exchange.wait)
        exchange.may_follow = follow and network.is_unrestricted and not secrets and not network.signer
        response = await self._hook(self._hooks.after_request, request, await self._wait(exchange.send(outgoing)))
        self.times |= {**exchange.times, "starttransfer": monotonic()}
        if response.body is not None:  # the hook's own
            exchange.close()
            self._exchange = FunctionExchange(network, self._process, self.url)
            response = self._exchange.take_body(response)
        if response.url:
            self.url = Url.parse(response.url)
        reason = response.reason or ("" if response.address else _PHRASES.get(response.status, ""))
        self.response = response._replace(headers=pairs(response.headers), reason=reason)

    async def _counted(self, upload: Upload) -> AsyncIterator[bytes]:
        """Exactly as much as was announced: more would be a request of its own to the server."""
        async for block in upload.blocks():
            self.sent += len(block)
            if upload.size is not None and self.sent > upload.size:
                break
            yield block
        if upload.size not in (None, self.sent):
            raise NetworkError("rewind", "the file changed its size while it was being sent")

    async def _wait(self, step: Awaitable[Any]) -> Any:
        """Await a step of the exchange, until the request's deadline."""
        deadline = self.request.deadline
        if deadline is None:
            return await step
        with self._process.time_limit(deadline - monotonic()):
            return await step

    @contextmanager
    def _timed(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            self._budget.check_time()
            elapsed = round((monotonic() - self._started) * 1000)
            message = f"Operation timed out after {elapsed} milliseconds with {self.received} bytes received"
            raise NetworkError("timeout", message) from None

    async def _raw_blocks(self) -> AsyncIterator[bytes]:
        assert self._exchange is not None
        while self.request.method != "HEAD":
            with self._timed():
                block = await self._wait(self._exchange.read())
            if not block:
                break
            self.received += len(block)
            self._check_size(self.received)
            yield block
        self._exchange.close()

    def _check_size(self, size: int) -> None:
        if size > self._budget.limits.response_size:
            raise LimitExceeded("response_size")

    def blocks(self, decompress: bool = True) -> AsyncIterator[bytes]:
        encoding = (self.response.header("content-encoding") or "").strip().lower()
        return self._inflated(encoding) if decompress and encoding not in ("", "identity") else self._raw_blocks()

    async def _inflated(self, encoding: str) -> AsyncIterator[bytes]:
        inflater, size = None, 0
        async for data in self._raw_blocks():
            if encoding not in ("gzip", "x-gzip", "deflate"):
                raise NetworkError("encoding", f"Unrecognized content encoding type: {encoding}")
            block = b""
            while data or (len(block) == _BLOCK and inflater and not inflater.eof):
                if inflater is None or inflater.eof:
                    # Some servers leave zlib's header out of "deflate".
                    inflater = zlib.decompressobj(31 if encoding != "deflate" else 15 if data[0] & 15 == 8 else -15)
                try:
                    block = inflater.decompress(data, _BLOCK)
                except zlib.error:
                    raise NetworkError("encoding", "Error while processing content unencoding") from None
                data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
                size += len(block)
                self._check_size(size)
                await self._budget.pause()
                if block:
                    yield block
        if inflater and not inflater.eof:
            raise NetworkError("encoding", "the compressed content is cut short")

    async def read(self) -> bytes:
        """The whole body, decompressed. Its memory is charged until `close`."""
        return await self._gathered(self.blocks())

    async def _gathered(self, blocks: AsyncIterator[bytes]) -> bytes:
        parts = []
        async for block in blocks:
            self._budget.hold(len(block))
            self._held += len(block)
            parts.append(block)
        return b"".join(parts)

    def close(self) -> None:
        self._budget.release(self._held)
        self._held = 0
        if self._exchange is not None:
            self._exchange.close()
