"""Who may talk to the server at all."""

import ipaddress
import logging
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

log = logging.getLogger("pybash.serve")


class Access(NamedTuple):
    token: str | None = None
    hosts: Sequence[str] = ()
    origins: Sequence[str] = ()
    allow_get: bool = False
    max_body: int = 16 << 20
    max_concurrency: int = 64


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" if address is None else address.is_loopback


def refuse(request: Request, status: int, reason: str, headers: dict[str, str] | None = None) -> JSONResponse:
    log.info("%s %r refused with %d: %r", request.method, request.scope["path"], status, reason)
    return JSONResponse({"error": reason.encode(errors="replace").decode()}, status, headers)


class Gate:
    """Checks the Host header, which stops a page from reaching the server through a name of its own, and the token."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, access, app = Request(scope), self.access, self.app
        header = request.headers.get("host", "").lower()
        host = header if header.endswith("]") else header.rpartition(":")[0] or header
        offered = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get(
            "token", ""
        )
        if host not in ("localhost", *access.hosts) and _address(host) is None:
            app = refuse(request, 403, f"the host name {host!r} is not allowed: see --allow-host")
        elif access.token and not secrets.compare_digest(offered.encode(errors="replace"), access.token.encode()):
            app = refuse(request, 401, "give the server's token as `Authorization: Bearer` or `?token=`")
        await app(scope, receive, send)
