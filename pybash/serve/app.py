"""The routes."""

import asyncio
import json
import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from pybash.policy import Policy
from pybash.result import Chunk, Result
from pybash.serve.endpoints import Endpoint
from pybash.serve.gate import Access, Gate, log, refuse
from pybash.serve.openapi import describe_api

_TEXT_HEADERS = [(b"content-type", b"text/plain; charset=utf-8"), (b"x-content-type-options", b"nosniff")]


class Runner:
    """The ASGI app that runs one endpoint. All share `running`."""

    def __init__(self, endpoint: Endpoint, policy: Policy | None, access: Access, running: set[object]) -> None:
        self.endpoint = endpoint
        self.policy = policy
        self.access = access
        self.running = running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if len(self.running) >= self.access.max_concurrency:
            raise HTTPException(503, "too many commands are running", {"Retry-After": "1"})
        self.running.add(slot := object())
        try:
            words, stdin = await self._arguments(request)
            log.info("%s %r", self.endpoint.name, words)
            wants_json = "application/json" in request.headers.get("accept", "")
            work = asyncio.ensure_future(
                (self._reply_whole if wants_json else self._stream)(request, words, stdin, send)
            )
            gone = asyncio.ensure_future(_disconnection(receive))
            try:
                await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
            finally:
                work.cancel()
                gone.cancel()
            if work.done():
                work.result()
        except ClientDisconnect:
            return
        finally:
            self.running.discard(slot)

    async def _arguments(self, request: Request) -> tuple[list[str], bytes]:
        try:
            fields = json.loads(await self._body(request)) if request.method == "POST" else _query_fields(request)
            words, stdin = self.endpoint.words(fields), fields.get("_stdin", "")
            if not isinstance(stdin, str):
                raise ValueError("_stdin must be a string")
            data = stdin.encode()
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, str(error)) from None
        if reason := self.endpoint.refusal(words, self.policy):
            raise HTTPException(403, f"refused by policy: {reason}")
        return words, data

    async def _body(self, request: Request) -> bytes:
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "the body must be application/json")
        body = bytearray()
        async with asyncio.timeout(60):  # a stalled client must not keep its place
            async for block in request.stream():
                body += block
                if len(body) > self.access.max_body:
                    raise HTTPException(413, f"the body is over {self.access.max_body} bytes: see --max-body")
        return bytes(body)

    async def _reply_whole(self, request: Request, words: list[str], stdin: bytes, send: Send) -> None:
        chunks: list[Chunk] = []
        status, timed_out = await self.endpoint.run(words, stdin, lambda fd, data: chunks.append((fd, data)))
        result = Result(chunks, status, {}, None)
        reply = {"exitCode": status, "stdout": result.stdout, "stderr": result.stderr, "timedOut": timed_out}
        await JSONResponse(reply)(request.scope, request.receive, send)

    async def _stream(self, request: Request, words: list[str], stdin: bytes, send: Send) -> None:
        pending, news = bytearray(), asyncio.Event()

        def sink(fd: int, data: bytes) -> None:
            pending.extend(data)
            news.set()

        await send({"type": "http.response.start", "status": 200, "headers": _TEXT_HEADERS})
        command = asyncio.ensure_future(self.endpoint.run(words, stdin, sink))
        command.add_done_callback(lambda _: news.set())
        try:
            finished = False
            while not finished:
                await news.wait()
                news.clear()
                block, finished = bytes(pending), command.done()
                pending.clear()
                await send({"type": "http.response.body", "body": block, "more_body": not finished})
            command.result()
        finally:
            command.cancel()


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _query_fields(request: Request) -> dict[str, Any]:
    query = request.query_params
    words = {"": True, "true": True, "false": False}
    fields: dict[str, Any] = {
        key: [words.get(value, value) for value in query.getlist(key)] for key in query if key != "token"
    }
    return fields | {"_args": query.getlist("_args"), "_stdin": query.get("_stdin", "")}


def _page() -> Response:
    html = files("pybash.serve").joinpath("page.html").read_text("utf-8")
    inline = [text for _, text in re.findall(r"<(script|style)>(.*?)</\1>", html, re.DOTALL)]
    hashes = " ".join(f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'" for text in inline)
    policy = f"default-src 'none'; script-src {hashes}; style-src {hashes}; connect-src 'self'; frame-ancestors 'none'"
    return HTMLResponse(html, headers={"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"})


def make_app(endpoints: Sequence[Endpoint], policy: Policy | None, access: Access) -> Starlette:
    schemas = {endpoint.name: endpoint.schema(policy) for endpoint in endpoints}
    if len(schemas) < len(endpoints):
        raise ValueError("two commands have the same name")
    fixed = dict.fromkeys(("/", "/docs", "/ui"), _page()) | {
        "/openapi.json": JSONResponse(describe_api(schemas, access))
    }
    fixed |= {f"/{name}/schema": JSONResponse(schema) for name, schema in schemas.items()}
    routes = [
        Route(path, lambda _, reply=reply: Response(reply.body, headers=reply.headers)) for path, reply in fixed.items()
    ]
    running: set[object] = set()
    methods = ["POST", *["GET"] * access.allow_get]
    routes += [
        Route(f"/{endpoint.name}", Runner(endpoint, policy, access, running), methods=methods) for endpoint in endpoints
    ]
    middleware = [Middleware(Gate, access)]
    if access.origins:
        headers = ["Authorization", "Content-Type"]
        middleware.insert(0, Middleware(CORSMiddleware, access.origins, allow_methods=methods, allow_headers=headers))

    async def on_refusal(request: Request, error: Any) -> Response:
        return refuse(request, error.status_code, error.detail, error.headers)

    return Starlette(routes=routes, middleware=middleware, exception_handlers={HTTPException: on_refusal})
