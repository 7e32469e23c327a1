"""wget: download files over HTTP."""

import posixpath
import re
import time
from urllib.parse import unquote

from pybash.commands import Arguments, CommandError, Context, Output, command, either, flag, operands, option, refused
from pybash.commands.network.bodies import FORM, file_body, head_lines, offered_name, seconds, unused_name
from pybash.net import NetworkError, Request, Upload, Url
from pybash.net.client import Transfer, basic_authorization
from pybash.net.cookies import CookieJar
from pybash.net.messages import overridden
from pybash.runtime.clock import strftime
from pybash.text import decode, encode

_STATUSES = {"url": 1, "scheme": 1, "tls": 4, "certificate": 5}
_NETWORK, _LOGIN, _SERVER = 4, 6, 8
_LONGEST_DELAY = 10


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)

    document: str | None = option("-O", "--output-document", metavar="FILE", help="write everything to FILE, or to -")
    prefix: str = option("-P", "--directory-prefix", metavar="DIR", default="", help="save files in DIR")
    url_file: str | None = option("-i", "--input-file", metavar="FILE", help="read URLs from FILE, one a line")
    log: str | None = option("-o", "--output-file", metavar="FILE", help="write messages to FILE")
    quiet: bool = flag("-q", "--quiet", help="print no messages")
    verbose: bool = either(
        flag("-v", "--verbose", help="report each step"),
        flag("-nv", "--no-verbose", value=False, help="report one line for each file"),
        default=True,
    )
    show_headers: bool = flag("-S", "--server-response", help="show the response's headers")
    spider: bool = flag("--spider", help="only check that the URL exists")
    resume: bool = flag("-c", "--continue", help="finish a file that is partly there")
    keep: bool = flag("-nc", "--no-clobber", help="skip files that exist")
    offered_name: bool = flag("--content-disposition", help="take the file name that the server offers")
    error_body: bool = flag("--content-on-error", help="keep the body of an HTTP error")
    timeout: float = option("-T", "--timeout", metavar="SECONDS", parse=seconds, help="limit connecting and silence")
    connect_timeout: float = option("--connect-timeout", metavar="SECONDS", parse=seconds, help="limit connecting")
    read_timeout: float = option("--read-timeout", metavar="SECONDS", parse=seconds, help="limit silence")
    tries: int = option(
        "-t", "--tries", metavar="N", default=1, help="try N times for an answer (default: 1; 0: no end)"
    )
    retry_refused: bool = flag("--retry-connrefused", help="try again when the connection is refused, too")
    wait_retry: float = option("--waitretry", metavar="SECONDS", parse=seconds, help="wait at most this between tries")
    max_redirects: int = option("--max-redirect", metavar="N", default=20, help="follow no more than N redirects")
    headers: list[str] = option("--header", metavar="HEADER", help="add 'Name: value'")
    agent: str = option("-U", "--user-agent", metavar="NAME", default="Wget/1.21.3", help="send this User-Agent")
    referer: str = option("--referer", metavar="URL", default="", help="send this Referer")
    method: str | None = option("--method", metavar="METHOD", help="use this method")
    data: str | None = option("--post-data", "--body-data", metavar="TEXT", help="post TEXT")
    data_file: str | None = option("--post-file", "--body-file", metavar="FILE", help="post FILE")
    user: str | None = option("--user", "--http-user", metavar="USER", help="log in when the server asks")
    password: str = option("--password", "--http-password", metavar="PASSWORD", default="", help="with this password")
    eager_login: bool = flag("--auth-no-challenge", help="log in without being asked")
    load_cookies: str | None = option("--load-cookies", metavar="FILE", help="send the cookies in FILE")
    save_cookies: str | None = option("--save-cookies", metavar="FILE", help="save the lasting cookies in FILE")
    session_cookies: bool = flag("--keep-session-cookies", help="save the others too")
    insecure: bool = flag("--no-check-certificate", help="accepted, but a bad certificate is still an error")
    usual: bool = flag("--show-progress", "--no-proxy", "--no-hsts", "-nd", help="accepted: it is so already, or moot")
    progress: str = option("--progress", metavar="STYLE", help="accepted: there is no progress bar")
    others: None = refused(
        *("-r", "--recursive", "-m", "--mirror", "-p", "--page-requisites", "-k", "--convert-links", "-l", "--level"),
        *("-np", "--no-parent", "-N", "--timestamping", "-b", "--background", "-e", "--execute", "-x", "-A", "-R"),
        *("-a", "--append-output", "-w", "--wait", "--limit-rate", "--ca-certificate", "--save-headers", "-d"),
    )
    urls: list[str] = operands("URL")


class Session:
    document: Output | None = None

    def __init__(self, ctx: Context, options: Options, log: Output) -> None:
        self.ctx, self.options, self.log = ctx, options, log
        self.jar = CookieJar()

    async def say(self, verbose: str, brief: str = "") -> None:
        if not self.options.quiet:
            await self.log.print(verbose if self.options.verbose else brief)

    def now(self) -> str:
        return strftime("%F %T", time.time_ns(), self.ctx.env.get("TZ"))

    async def _show_head(self, transfer: Transfer) -> None:
        response = transfer.response
        outcome = "" if self.options.show_headers else f"{response.status} {response.reason}"
        await self.say(f"--{self.now()}--  {transfer.url}\nHTTP request sent, awaiting response... {outcome}\n")
        if self.options.show_headers:
            await self.log.print("".join(f"  {line}\n" for line in head_lines(response)))

    async def _on_redirect(self, transfer: Transfer) -> None:
        await self._show_head(transfer)
        await self.say(f"Location: {transfer.location} [following]\n")
        if transfer.redirects >= self.options.max_redirects:
            raise CommandError(f"{transfer.redirects} redirections exceeded.", _SERVER)

    async def _ask(self, request: Request) -> Transfer:
        options, tried = self.options, 0
        while True:
            tried += 1
            try:
                transfer = await self.ctx.fetch(request, cookies=self.jar, on_redirect=self._on_redirect)
            except NetworkError as error:
                passing = ("timeout", "empty", "receive", *["connect"] * options.retry_refused)
                if error.kind not in passing or tried == options.tries:
                    raise
                await self.say(f"{error}\nRetrying.\n\n")
                await self.ctx.sleep(min(tried, _LONGEST_DELAY if options.wait_retry is None else options.wait_retry))
            else:
                await self._show_head(transfer)
                return transfer

    async def _ask_logging_in(self, url: Url, request: Request) -> Transfer:
        login = url.login or (self.options.user and f"{self.options.user}:{self.options.password}")
        if not login:
            return await self._ask(request)
        if not self.options.eager_login:
            transfer = await self._ask(request)
            if (
                transfer.response.status != 401
                or "basic" not in (transfer.response.header("www-authenticate") or "").lower()
            ):
                return transfer
            self.ctx.release(transfer)
        return await self._ask(request._replace(headers=overridden(request.headers, [basic_authorization(login)])))

    def _path(self, name: str) -> str:
        return posixpath.join(self.options.prefix, re.sub(r"[\0-\x1f/]", lambda match: f"%{ord(match[0]):02X}", name))

    async def download(self, text: str, request: Request) -> None:
        ctx, options = self.ctx, self.options
        url = Url.parse(text if "://" in text else "http://" + text)
        name = unquote((posixpath.basename(url.path) or "index.html") + url.query, errors="surrogateescape")
        path = self._path(name) if options.document is None else options.document
        existing = None if path == "-" else await ctx.fs.probe(path)
        if existing and options.keep and options.document is None:
            return await self.say(f"File ‘{path}’ already there; not retrieving.\n\n")
        offset = await ctx.fs.size(path) if existing and options.resume else 0
        headers = [*[("Range", f"bytes={offset}-")] * bool(offset), *request.headers]
        transfer = await self._ask_logging_in(url, request._replace(url=str(url), headers=headers))
        if options.spider and transfer.response.status in (500, 501):  # perhaps it does not know HEAD
            ctx.release(transfer)
            transfer = await self._ask_logging_in(url, request._replace(url=str(url), method="GET"))
        try:
            status = transfer.response.status
            if offset and status == 416:
                return await self.say("\n    The file is already fully retrieved; nothing to do.\n\n")
            if not options.spider and status != 204 and (status < 300 or options.error_body):
                await self._save(transfer, path, offset)
            if status == 401:
                raise CommandError("Username/Password Authentication Failed.", _LOGIN)
            if status >= 300:
                broken = "\nRemote file does not exist -- broken link!!!" * options.spider
                raise CommandError(f"{url}:\n{self.now()} ERROR {status}: {transfer.response.reason}.{broken}", _SERVER)
            if options.spider:
                await self.say(
                    "Remote file exists.\n\n", f"{self.now()} URL: {url} {status} {transfer.response.reason}\n"
                )
        finally:
            ctx.release(transfer)

    async def _save(self, transfer: Transfer, path: str, offset: int) -> None:
        ctx, options, response = self.ctx, self.options, transfer.response
        output = self.document
        if output is None:
            if options.offered_name and not offset and (name := offered_name(response)):
                path = self._path(name)
            if options.prefix:
                await ctx.fs.makedirs(options.prefix)
            path = path if options.resume else await unused_name(ctx, path, ".")
            output = await ctx.create(path, "a")
        length, shown = response.header("content-length") or "unspecified", "STDOUT" if path == "-" else path
        await self.say(f"Length: {length} [{response.header('content-type') or ''}]\nSaving to: ‘{shown}’\n\n")
        repeated = offset if response.status != 206 else 0  # a server without ranges starts again
        async for block in transfer.blocks(decompress=False):
            await output.write(block[repeated:])
            repeated = max(0, repeated - len(block))
        if output is not self.document:
            ctx.release(output.file)
        size = f"[{transfer.received}]" if length == "unspecified" else f"[{transfer.received}/{length}]"
        saved = "written to stdout" if path == "-" else f"‘{path}’ saved"
        await self.say(
            f"{self.now()} - {saved} {size}\n\n", f'{self.now()} URL:{transfer.url} {size} -> "{path}" [1]\n'
        )


async def _shared_request(ctx: Context, options: Options) -> Request:
    body: bytes | Upload | None = None if options.data is None else encode(options.data)
    if options.data_file is not None:
        body = await file_body(ctx, options.data_file)
    method = (options.method or ("HEAD" if options.spider else "GET" if body is None else "POST")).upper()
    if body is None and method in ("POST", "PUT", "PATCH"):
        body = b""
    own = {"Referer": options.referer, "User-Agent": options.agent, "Accept": "*/*", "Accept-Encoding": "identity"}
    own |= {"Connection": "Keep-Alive", "Content-Type": FORM * (body is not None)}
    headers = [(name, value) for name, value in own.items() if value]
    for line in options.headers:
        name, colon, value = line.partition(":")
        if not colon:
            raise CommandError(f"--header: Invalid header ‘{line}’.")
        headers = overridden(headers, [(name, value.strip())])
    timeouts = options.connect_timeout or options.timeout, options.read_timeout or options.timeout
    return Request("", method, headers, body, *timeouts)


async def _run(ctx: Context, options: Options) -> int:
    urls = options.urls
    if options.url_file is not None:
        urls += filter(None, map(str.strip, decode(await (await ctx.open(options.url_file)).read()).splitlines()))
    if not urls:
        raise CommandError("missing URL\nUsage: wget [OPTION]... [URL]...", 1)
    session = Session(ctx, options, ctx.stderr if options.log is None else await _output(ctx, options.log))
    request = await _shared_request(ctx, options)
    if options.load_cookies and await ctx.fs.probe(options.load_cookies):
        session.jar.load(decode(await ctx.fs.read_bytes(options.load_cookies)))
    if options.document is not None:
        if options.keep and await ctx.fs.probe(options.document):
            await session.say(f"File ‘{options.document}’ already there; not retrieving.\n")
            return 1
        try:
            session.document = await _output(ctx, options.document, "a" if options.resume else "w")
        except OSError as error:
            raise CommandError(f"{options.document}: {error.strerror}", 1) from None
    statuses = []
    for url in urls:
        try:
            await session.download(url, request)
        except NetworkError as error:
            statuses.append(_STATUSES.get(error.kind, _NETWORK))
            # Real wget has no allowlist, so `-q` was not typed to hide its refusals.
            if error.kind == "refused" or not options.quiet:
                await session.log.print(f"wget: {error}\n")
        except CommandError as error:
            statuses.append(error.status or 1)
            await session.say(f"{error}\n\n", f"{error}\n")
    if options.save_cookies:
        await (await _output(ctx, options.save_cookies)).print(session.jar.dump(options.session_cookies))
    return min(statuses, key=lambda status: (status == 1, status), default=0)


async def _output(ctx: Context, path: str, how: str = "w") -> Output:
    return ctx.stdout if path == "-" else await ctx.create(path, how)


@command("wget", failure=2, version="GNU Wget 1.21.3 (pybash)")
async def wget(ctx: Context, options: Options) -> int:
    try:
        return await _run(ctx, options)
    except OSError as error:
        raise CommandError(f"{error.filename or 'write error'}: {error.strerror}", 3) from None
