"""Requests, responses and failures, as commands, hooks and transports see them."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

Headers = Sequence[tuple[str, str]]
Failure = Literal[
    "url", "scheme", "refused", "resolve", "connect", "tls", "certificate", "timeout", "rewind", "empty", "receive",
    "partial", "encoding",
]  # fmt: skip


class NetworkError(Exception):
    """`kind` is the step that failed, from which a command picks its status. The message holds no credential."""

    def __init__(self, kind: Failure, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def refusal(url: object, rule: str) -> NetworkError:
    return NetworkError("refused", f"network access denied: {url}: {rule}")


def pairs(headers: Headers | Mapping[str, str]) -> list[tuple[str, str]]:
    return list(headers.items() if isinstance(headers, Mapping) else headers)


def values(headers: Headers, name: str) -> list[str]:
    return [value for key, value in headers if key.lower() == name.lower()]


def without(headers: Headers, *names: str) -> list[tuple[str, str]]:
    unwanted = {name.lower() for name in names}
    return [(key, value) for key, value in headers if key.lower() not in unwanted]


def overridden(headers: Headers, others: Headers) -> list[tuple[str, str]]:
    return [*without(headers, *(name for name, _ in others)), *others]


def after_decompression(headers: Headers) -> Headers:
    """JavaScript's `fetch` decodes a body, but leaves the headers that describe the encoded one."""
    return without(headers, "content-encoding", "content-length") if values(headers, "content-encoding") else headers


class Upload(NamedTuple):
    """A body that is read while it is sent. `blocks` is called again for each retry or redirect."""

    size: int | None
    blocks: Callable[[], AsyncIterator[bytes]]


class Request(NamedTuple):
    url: str
    method: str = "GET"
    headers: Headers = ()
    body: bytes | Upload | None = None
    connect_timeout: float | None = None
    idle_timeout: float | None = None
    """The longest silence of the server, in seconds."""
    deadline: float | None = None
    """When the whole transfer must be over, by `time.monotonic`."""

    def header(self, name: str) -> str | None:
        return next(iter(values(self.headers, name)), None)


class Response(NamedTuple):
    status: int = 200
    headers: Headers = ()
    body: bytes | Iterable[bytes] | AsyncIterable[bytes] | None = None
    """What a transport gives. `after_request` sees None, which stands for the body that is still to come."""
    reason: str = ""
    version: str = "1.1"
    url: str = ""
    """Where it came from, if the transport followed redirects by itself."""
    address: str = ""

    def header(self, name: str) -> str | None:
        return next(iter(values(self.headers, name)), None)
