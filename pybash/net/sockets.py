"""The transport on CPython: HTTP/1.1 on a socket, from helper threads. It knows no proxy and no .netrc."""

import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from http.client import HTTPException, HTTPResponse, IncompleteRead, RemoteDisconnected
from time import monotonic
from typing import TypeVar

from pybash.net.exchange import Exchange
from pybash.net.messages import NetworkError, Request, Response, Upload
from pybash.net.policy import Resolver
from pybash.net.urls import address_of
from pybash.text import decode, encode

T = TypeVar("T")
_BLOCK = 1 << 20


@cache
def _tls(ca_file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file)


def _resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def addresses_of(host: str, resolver: Resolver | None) -> list[str]:
    with suppress(OSError):
        if addresses := [host] if address_of(host) else list((resolver or _resolve)(host)):
            return addresses
    raise NetworkError("resolve", f"Could not resolve host: {host}")


def _text(latin: str) -> str:
    return decode(latin.encode("latin-1", "surrogateescape"))


class SocketExchange(Exchange):
    streams_uploads = True
    _socket: socket.socket | None = None
    _response: HTTPResponse | None = None
    _closed = False

    async def send(self, request: Request) -> Response:
        self._idle_timeout = request.idle_timeout
        if not isinstance(request.body, Upload):
            body = request.body or b""
            return await self.host.block(lambda: self._guarded(lambda: self._send(request, body)))
        address = await self.host.block(lambda: self._guarded(lambda: self._open(request)))
        async for block in request.body.blocks():
            if not await self.host.block(lambda: self._guarded(lambda: self._write(request, block))):  # noqa: B023
                break
        return await self.host.block(lambda: self._guarded(lambda: self._receive(request, address)))

    async def read(self) -> bytes:
        assert self._response is not None
        return b"" if self._response.length == 0 else await self.host.block(lambda: self._guarded(self._read))

    def close(self) -> None:
        self._closed = True
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)  # which wakes a thread that waits on it
            self._socket.close()
        if self._response is not None:
            with suppress(AttributeError):  # that thread may be closing it too
                self._response.close()

    # The rest runs on helper threads.

    def _guarded(self, step: Callable[[], T]) -> T:
        try:
            return step()
        except TimeoutError:
            raise
        except RemoteDisconnected:
            raise NetworkError("empty", "Empty reply from server") from None
        except IncompleteRead:
            raise NetworkError("partial", "transfer closed with outstanding read data remaining") from None
        except HTTPException as error:
            raise NetworkError("receive", f"the reply is not valid HTTP ({type(error).__name__})") from None
        except OSError as error:
            raise NetworkError("receive", f"Recv failure: {error.strerror}") from None
        finally:
            if self._closed:
                self.close()

    def _send(self, request: Request, body: bytes) -> Response:
        address = self._open(request)
        self._write(request, body)
        return self._receive(request, address)

    def _connect(self, timeout: float | None) -> tuple[socket.socket, str]:
        addresses = addresses_of(self.url.host, self.network.resolver)
        self.network.check_addresses(self.url, addresses)
        self.times["namelookup"] = monotonic()
        for tried, address in enumerate(addresses):
            remaining = len(addresses) - tried
            try:
                return socket.create_connection((address, self.url.port), self.patience(timeout) / remaining), address
            except TimeoutError:
                if remaining == 1:
                    raise
            except OSError:
                continue
        message = f"Failed to connect to {self.url.host} port {self.url.port}: Couldn't connect to server"
        raise NetworkError("connect", message)

    def _open(self, request: Request) -> str:
        """Connect, and send the request's head."""
        self._socket, address = self._connect(request.connect_timeout)
        self.times["connect"] = monotonic()
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket.settimeout(self.patience(request.connect_timeout))
        if self.url.scheme == "https":
            try:
                self._socket = _tls(self.network.ca_file).wrap_socket(self._socket, server_hostname=self.url.host)
            except ssl.SSLCertVerificationError as error:
                raise NetworkError("certificate", f"SSL certificate problem: {error.verify_message}") from None
            except TimeoutError:
                raise
            except OSError as error:
                raise NetworkError("tls", f"TLS connect error: {getattr(error, 'reason', error.strerror)}") from None
            self.times["appconnect"] = monotonic()
        self.times["pretransfer"] = monotonic()
        if self._closed:  # the script has gone on, and takes the request for not made
            raise TimeoutError
        fields = [("Host", self.url.authority), *request.headers]
        lines = [f"{request.method} {self.url.target} HTTP/1.1", *(f"{k}: {v}".rstrip(" ") for k, v in fields)]
        self._put(encode("\r\n".join([*lines, "", ""])))
        return address

    def _put(self, data: bytes) -> bool:
        """False if the server has stopped listening. It may still have answered."""
        assert self._socket is not None
        view = memoryview(data)
        try:
            for start in range(0, len(data), _BLOCK):
                self._socket.settimeout(self.patience(self._idle_timeout))
                self._socket.sendall(view[start : start + _BLOCK])
        except (ConnectionError, ssl.SSLEOFError):
            return False
        return True

    def _write(self, request: Request, block: bytes) -> bool:
        chunked = block and request.header("transfer-encoding")
        return self._put(b"%x\r\n%b\r\n" % (len(block), block) if chunked else block)

    def _receive(self, request: Request, address: str) -> Response:
        assert self._socket is not None
        if request.header("transfer-encoding"):
            self._put(b"0\r\n\r\n")
        self._socket.settimeout(self.patience(self._idle_timeout))
        self._response = response = HTTPResponse(self._socket, method=request.method)
        response.begin()
        while 101 < response.status < 200:  # such as Early Hints
            response.headers = None  # type: ignore[assignment]
            response.begin()
        headers = [(_text(name), _text(value)) for name, value in response.headers.raw_items()]
        version = "1.0" if response.version == 10 else "1.1"
        return Response(response.status, headers, None, _text(response.reason), version, address=address)

    def _read(self) -> bytes:
        assert self._socket is not None and self._response is not None
        self._socket.settimeout(self.patience(self._idle_timeout))
        block = self._response.read1(_BLOCK)
        if not block and self._response.length:
            raise NetworkError("partial", f"transfer closed with {self._response.length} bytes remaining to read")
        return block
