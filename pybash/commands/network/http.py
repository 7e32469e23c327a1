"""http: make HTTP requests, in HTTPie's syntax."""

import json
import posixpath
import re
from contextlib import suppress
from urllib.parse import urlencode

from pybash.commands import Arguments, CommandError, Context, Output, command, either, flag, operands, option, refused
from pybash.commands.network.bodies import (
    FORM,
    Part,
    file_body,
    head_lines,
    multipart,
    offered_name,
    seconds,
    unused_name,
)
from pybash.commands.network.items import Items, parse_json
from pybash.net import NetworkError, Request, Upload, Url
from pybash.net.client import Transfer, basic_authorization, framed
from pybash.net.cookies import CookieJar
from pybash.net.messages import overridden, without
from pybash.text import decode, encode

_NOTES = """An ITEM is Header:value, query==value, field=text, field:=json, field=@file, field:=@file or field@file.
Fields make a JSON object, unless -f is given. Without any, standard input is the body. :8000/x is on localhost."""


class Options(Arguments):
    format: str = either(
        flag("-j", "--json", value="json", help="send the fields as JSON"),
        flag("-f", "--form", value="form", help="send the fields as a form"),
        flag("--multipart", value="multipart", help="send the fields as a multipart form"),
        default="",
    )
    raw: str | None = option("--raw", metavar="TEXT", help="send TEXT as the body")
    ignore_stdin: bool = flag("-I", "--ignore-stdin", help="do not read a body from standard input")
    auth: str | None = option("-a", "--auth", metavar="USER:PASSWORD", help="log in")
    auth_type: str = option("-A", "--auth-type", metavar="TYPE", choices=("basic", "bearer"), help="basic or bearer")
    parts: str | None = either(
        option(
            "-p", "--print", metavar="PARTS", help="H and B: the request's headers and body; h and b: the response's"
        ),
        flag("-h", "--headers", value="h", help="print the response's headers only"),
        flag("-b", "--body", value="b", help="print the response's body only"),
        flag("-v", "--verbose", value="HBhb", help="print the request too"),
        flag("-q", "--quiet", value="", help="print nothing"),
    )
    pretty: str | None = option(
        "--pretty", metavar="STYLE", choices=("all", "format", "none"), help="all or format indents JSON; none does not"
    )
    output: str | None = option("-o", "--output", metavar="FILE", help="write to FILE")
    download: bool = flag("-d", "--download", help="follow redirects, and on a terminal save the body in a file")
    follow: bool = flag("-F", "--follow", help="follow redirects")
    max_redirects: int = option("--max-redirects", metavar="N", default=30, help="follow fewer than N")
    check_status: bool = flag("--check-status", help="end with status 3, 4 or 5 for HTTP's 3xx, 4xx or 5xx")
    timeout: float = option("--timeout", metavar="SECONDS", parse=seconds, help="limit connecting and silence")
    offline: bool = flag("--offline", help="print the request, and do not send it")
    usual: bool = flag("-S", "--stream", "--ignore-netrc", help="accepted: it is so already")
    others: None = refused(
        *("--session", "--session-read-only", "--proxy", "--verify", "--cert", "--chunked", "-x", "--compress", "-c"),
        *("--continue", "--all", "-m", "--meta", "-s", "--style", "--format-options", "--path-as-is", "--boundary"),
    )
    words: list[str] = operands("ITEM", 1)


def _url(ctx: Context, text: str, query: list[tuple[str, str]]) -> Url:
    if shorthand := re.fullmatch(r":(?![:/]/)(\d*)(/?.*)", text):
        text = f"localhost{':' * bool(shorthand[1])}{shorthand[1]}{shorthand[2]}"
    url = Url.parse(text if re.match(r"[a-zA-Z][\w+.-]*://", text) else f"{ctx.name}://{text.removeprefix('://')}")
    added = urlencode(query, errors="surrogateescape")
    return url._replace(query=(url.query + "&" if url.query[1:] else "?") + added) if added else url


async def _body(ctx: Context, options: Options, items: Items) -> tuple[bytes | Upload | None, str | None]:
    """The body, and its type."""
    given: list[bytes | Upload] = [items.body] if items.body else []
    given += [] if options.raw is None else [encode(options.raw)]
    if not options.ignore_stdin and not ctx.stdin.file.is_terminal and (block := await ctx.stdin.read_block()):
        ctx.stdin.unread(block)
        stream = await file_body(ctx, "-")
        given.append(await ctx.stdin.read() if stream.size is None else stream)
    if len(given) + bool(items.fields or items.files) > 1:
        raise CommandError("a body (from stdin, --raw or a file) and fields cannot be mixed; see --ignore-stdin")
    if options.format in ("", "json"):
        if items.files:
            raise CommandError("a file field needs --form")
        body = encode(items.document()) if items.fields else next(iter(given), None)
        return body, items.body_type or ("application/json" if body or options.format else None)
    if any(isinstance(value, dict | list) or value is None for _, value in items.fields):
        raise CommandError("a form cannot hold a JSON object, list or null")
    fields = [(name, str(value)) for name, value in items.fields]
    if items.files or options.format == "multipart":
        boundary, form = multipart([*(Part(name, encode(value)) for name, value in fields), *items.files])
        return form, f"multipart/form-data; boundary={boundary}"
    body = encode(urlencode(fields, errors="surrogateescape")) if fields else next(iter(given), None)
    return body, f"{FORM}; charset=utf-8"


async def _request(ctx: Context, options: Options) -> Request:
    words, method = options.words, None
    if len(words) > 1 and re.fullmatch(r"[a-zA-Z]+", words[0]):
        method, words = words[0].upper(), words[1:]
    items = Items(ctx)
    for item in words[1:]:
        await items.add(item)
    url, (body, media_type) = _url(ctx, words[0], items.query), await _body(ctx, options, items)
    method = method or ("GET" if body is None else "POST")
    if body is None and method not in ("GET", "HEAD", "OPTIONS"):
        body = b""
    wants_json = options.format == "json" or (not options.format and body)
    own = {
        "Accept-Encoding": "identity" if options.download else "gzip, deflate",
        "Accept": "application/json, */*;q=0.5" if wants_json else "*/*",
        "Connection": "keep-alive",
        "User-Agent": "HTTPie/3.2.4",
        "Content-Type": media_type,
    }
    if options.auth_type == "bearer" and options.auth:
        own["Authorization"] = f"Bearer {options.auth}"
    elif login := options.auth or url.login:
        own.update([basic_authorization(login)])
    headers = overridden([(name, value) for name, value in own.items() if value], items.headers)
    return Request(str(url), method, without(headers, *items.removed), body, options.timeout, options.timeout)


class Printer:
    def __init__(self, ctx: Context, options: Options, output: Output) -> None:
        self.ctx, self.output = ctx, output
        terminal = output.file.is_terminal
        self.pretty = terminal if options.pretty is None else options.pretty != "none"
        usual = "HB" if options.offline else "h" if options.download else "hb" if terminal else "b"
        self.parts = usual if options.parts is None else options.parts
        if set(self.parts) - set("HBhb"):
            raise CommandError(f"unknown output options: {self.parts}")

    async def head(self, lines: list[str]) -> None:
        fields = sorted(lines[1:], key=lambda line: line.partition(":")[0]) if self.pretty else lines[1:]
        await self.output.print("\r\n".join([lines[0], *fields, "", ""]))

    async def body(self, data: bytes) -> None:
        if self.pretty:
            with suppress(ValueError):
                data = encode(
                    json.dumps(parse_json(self.ctx, decode(data)), indent=4, sort_keys=True, ensure_ascii=False)
                )
        await self.output.write(data)

    async def request(self, request: Request) -> None:
        url = Url.parse(request.url)
        if "H" in self.parts:
            fields = [f"{name}: {value}" for name, value in [*request.headers, ("Host", url.authority)]]
            await self.head([f"{request.method} {url.target} HTTP/1.1", *fields])
        if "B" in self.parts and isinstance(request.body, Upload):
            async for block in request.body.blocks():
                await self.output.write(block)
        elif "B" in self.parts and isinstance(request.body, bytes):
            await self.body(request.body)

    async def response(self, transfer: Transfer, with_body: bool) -> None:
        await self.request(transfer.request)
        if "B" in self.parts and transfer.request.body and {"h", "b"} & set(self.parts):
            await self.output.write(b"\n\n")
        if "h" in self.parts:
            await self.head(head_lines(transfer.response))
        if with_body and self.pretty and "json" in (transfer.response.header("content-type") or ""):
            await self.body(await transfer.read())
        elif with_body:
            await _copy(transfer, self.output)
        if with_body and self.output.file.is_terminal:
            await self.output.write(b"\n\n")


async def _copy(transfer: Transfer, output: Output) -> None:
    async for block in transfer.blocks():
        await output.write(block)


async def _run(ctx: Context, options: Options) -> int:
    request = await _request(ctx, options)
    output = ctx.stdout if options.output is None else await ctx.create(options.output)
    printer = Printer(ctx, options, ctx.stderr if options.download else output)
    if options.offline:
        await printer.request(framed(request))
        return 0

    async def on_redirect(transfer: Transfer) -> None:
        if transfer.redirects + 1 == options.max_redirects:
            raise CommandError(f"error: Too many redirects (--max-redirects={options.max_redirects}).", 6)

    follow = options.follow or options.download
    transfer = await ctx.fetch(request, follow=follow, cookies=CookieJar(), on_redirect=on_redirect)
    response = transfer.response
    status = (
        response.status // 100 if (options.check_status or options.download) and 300 <= response.status < 600 else 0
    )
    if status:
        await ctx.warn(f"warning: HTTP {response.status} {response.reason}")
    await printer.response(
        transfer, not options.download and ("b" in printer.parts or (options.output is not None and not printer.parts))
    )
    if options.download and not status:
        if output.file.is_terminal:
            name = offered_name(response) or posixpath.basename(Url.parse(request.url).path)
            output = await ctx.create(await unused_name(ctx, name.lstrip(".") or "index", "-"))
        await _copy(transfer, output)
    return status


@command("http", "https", usage="[OPTION]... [METHOD] URL [ITEM]...", notes=_NOTES)
async def http(ctx: Context, options: Options) -> int:
    try:
        return await _run(ctx, options)
    except NetworkError as error:
        raise CommandError(f"error: {error}", 2 if error.kind == "timeout" else 1) from None
