"""The `network` option, and the functions of the page that see or send requests."""

from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

from pybash.browser.wire import PageError, PageFunction
from pybash.hooks import Cancel
from pybash.net import Network, Request, Response
from pybash.net.messages import after_decompression, refusal, without


def _request_data(request: Request) -> dict[str, Any]:
    body = request.body if isinstance(request.body, bytes) else None  # an upload has not been read yet
    return {"url": request.url, "method": request.method, "headers": request.headers, "body": body}


def before_request(hook: PageFunction) -> Callable[[Request], Awaitable[Request]]:
    async def call(request: Request) -> Request:
        return request._replace(**await hook.call(_request_data(request)))

    return call


def after_request(hook: PageFunction) -> Callable[[Request, Response], Awaitable[Response]]:
    async def call(request: Request, response: Response) -> Response:
        head = {"status": response.status, "statusText": response.reason, "headers": response.headers}
        changed = response._replace(**await hook.call(_request_data(request), head))
        if changed.status != response.status and changed.reason == response.reason:
            changed = changed._replace(reason="")
        if changed.body is not None:  # these describe the old one
            changed = changed._replace(headers=without(changed.headers, "content-encoding", "content-length"))
        return changed

    return call


def _transport(fetch: PageFunction) -> Callable[[Request], Awaitable[Response]]:
    async def send(request: Request) -> Response:
        unframed = request._replace(headers=without(request.headers, "content-length", "transfer-encoding"))
        seconds = request.deadline and max(request.deadline - monotonic(), 0.001)
        try:
            response = Response(**await fetch.call(_request_data(unframed), seconds))
        except Cancel as cancel:
            raise refusal(request.url, str(cancel)) from None
        except PageError:  # its text could quote the credentials
            raise OSError(0, "the `fetch` function failed") from None
        return response._replace(headers=after_decompression(response.headers))

    return send


def network(unrestricted: bool, public_only: bool, fetch: PageFunction | None = None, **options: Any) -> Network:
    transport = _transport(fetch) if fetch else None
    made = (Network.unrestricted if unrestricted else Network)(**options, transport=transport)
    if public_only and made.names_private_hosts:
        raise ValueError("denyPrivateRanges is set, but allowedUrlPrefixes names a private address")
    return made
