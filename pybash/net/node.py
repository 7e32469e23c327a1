"""The transport on Node, whose `fetch` cannot be held to the address that was checked."""

from typing import Any

import js
from pyodide.ffi import to_js

from pybash.net.fetch import JsExchange, byte_string, js_object
from pybash.net.messages import Failure, NetworkError, Request, Response
from pybash.net.urls import address_of
from pybash.text import decode


def _module(name: str) -> Any:
    if not hasattr(js.process, "getBuiltinModule"):
        raise NetworkError("connect", "the network needs Node 20.16 or later")
    return js.process.getBuiltinModule(name)


class NodeExchange(JsExchange):
    def failure(self, error: Any, kind: Failure) -> NetworkError:
        code, host = str(getattr(error, "code", "")), self.url.host
        if kind == "resolve":
            return NetworkError(kind, f"Could not resolve host: {host}")
        if kind == "partial":
            return NetworkError(kind, "transfer closed with outstanding read data remaining")
        if "CERT" in code or "VERIFY" in code:
            return NetworkError("certificate", f"SSL certificate problem: {code}")
        if code == "ECONNRESET":
            return NetworkError("empty", "Empty reply from server")
        if code in ("ECONNREFUSED", "EHOSTUNREACH", "ENETUNREACH", "EADDRNOTAVAIL"):
            return NetworkError("connect", f"Failed to connect to {host} port {self.url.port}: {code}")
        return NetworkError("tls" if code == "EPROTO" else "receive", f"the request failed: {code}")

    async def _addresses(self, timeout: float | None) -> list[str]:
        host = self.url.host
        if address_of(host):
            return [host]
        if self.network.resolver:
            return list(self.network.resolver(host))
        found = await self.step(lambda: _module("dns").promises.lookup(host, js_object(all=True)), timeout, "resolve")
        return [entry.address for entry in found]

    async def send(self, request: Request) -> Response:
        self._idle_timeout = request.idle_timeout
        addresses = await self._addresses(request.connect_timeout)
        self.network.check_addresses(self.url, addresses)
        failure = self.failure(None, "resolve")
        for address in addresses:
            try:
                message = await self.step(lambda: self._ask(request, address), request.idle_timeout, "receive")  # noqa: B023
            except NetworkError as error:
                if error.kind != "connect":
                    raise
                failure = error
                continue
            self._blocks = message.setEncoding("latin1").iterator()  # Pyodide cannot take a Buffer
            texts = [decode(text.encode("latin-1")) for text in message.rawHeaders]
            headers = list(zip(texts[::2], texts[1::2], strict=True))
            return Response(message.statusCode, headers, None, message.statusMessage, message.httpVersion, "", address)
        raise failure

    async def _ask(self, request: Request, address: str) -> Any:
        url = self.url
        options = js_object(
            host=address,
            port=url.port,
            servername=None if address_of(url.host) else url.host,
            method=request.method,
            path=url.target,
            headers=[byte_string(text) for field in [("Host", url.authority), *request.headers] for text in field],
            agent=False,
            ca=self.network.ca_file and _module("fs").readFileSync(self.network.ca_file, "utf8"),
            signal=self.signal(),
        )
        outgoing = _module(url.scheme).request(options)
        outgoing.on("error", js.Boolean)  # an error that nothing listens for would end the process
        answered = _module("events").once(outgoing, "response")
        outgoing.end(to_js(request.body) if request.body else None)
        return (await answered)[0]

    async def read(self) -> bytes:
        part = await self.step(self._blocks.next, self._idle_timeout, "partial")
        return b"" if part.done else bytes(part.value, "latin-1")
