"""curl: make HTTP requests."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from urllib.parse import quote

from pybash.commands import CommandError, Context, Output, UsageError, command
from pybash.commands.network.bodies import head_lines, offered_name
from pybash.commands.network.curl import facts, patterns
from pybash.commands.network.curl.options import Options
from pybash.commands.network.curl.request import build, read_file, upload
from pybash.kernel.files import RegularFile
from pybash.net import NetworkError, Request, Url
from pybash.net.client import Transfer
from pybash.net.cookies import CookieJar
from pybash.text import decode, encode

_STATUSES = {
    "scheme": 1,
    "url": 3,
    "resolve": 6,
    "connect": 7,
    "refused": 7,
    "partial": 18,
    "timeout": 28,
    "tls": 35,
    "empty": 52,
    "receive": 56,
    "certificate": 60,
    "encoding": 61,
    "rewind": 65,
}
_PASSING = (408, 429, 500, 502, 503, 504)
_LONGEST_DELAY = 600


class Download:
    """One URL, and where its response goes."""

    transfer: Transfer | None = None
    _output: Output | None = None
    _offset = 0

    def __init__(
        self, ctx: Context, options: Options, request: Request, jar: CookieJar | None, dump: Output | None
    ) -> None:
        self.ctx, self.options, self.request, self.jar, self.dump = ctx, options, request, jar, dump
        self.path: str | None = None

    async def aim(self, target: str | bool, choices: Sequence[str]) -> None:
        """`target` is a file's name, or whether to take the URL's."""
        self._remote = target is True
        if target is True:
            name = posixpath.basename(Url.parse(self.request.url).path)
            if not name and not self.options.offered_name:
                raise CommandError("Remote file name has no length", 23)
            self.path = self._placed(name)
        elif target and target != "-":
            numbered = {f"#{number}": choice for number, choice in enumerate(choices, 1)}
            self.path = self._placed(re.sub(r"#[0-9]+", lambda match: numbered.get(match[0], match[0]), target))
        if (resume := self.options.resume) is not None:
            self._offset = int(resume) if resume != "-" else await self.ctx.fs.size(self.path) if self.path else 0
        if self._offset:
            self.request = self.request._replace(headers=[("Range", f"bytes={self._offset}-"), *self.request.headers])

    def _placed(self, name: str) -> str:
        return f"{self.options.directory}/{name}" if self.options.directory else name

    async def _write(self, data: bytes) -> None:
        try:
            if self._output is None:
                self._output = await self._open()
            await self._output.write(data)
        except OSError as error:
            raise CommandError(
                f"Failure writing output to destination: {self.path or '-'}: {error.strerror}", 23
            ) from None

    async def _open(self) -> Output:
        if self.path is None:
            return self.ctx.stdout
        how = "a" if self._offset else "w"
        if (
            self._remote
            and self.options.offered_name
            and self.transfer
            and (name := offered_name(self.transfer.response))
        ):
            self.path, how = self._placed(name), "x"
        if self.options.create_dirs and (directory := posixpath.dirname(self.path)):
            await self.ctx.fs.makedirs(directory)
        return await self.ctx.create(self.path, how)

    async def _show_head(self, transfer: Transfer) -> None:
        self.transfer, request, url = transfer, transfer.request, transfer.url
        received = [line + "\r\n" for line in [*head_lines(transfer.response), ""]]
        if self.options.verbose:
            fields = [("Host", url.authority), *request.headers]
            sent = [f"{request.method} {url.target} HTTP/1.1", *(f"{name}: {value}" for name, value in fields), ""]
            lines = [f"* Connected to {url.host} port {url.port}\n", *(f"> {line}\r\n" for line in sent)]
            await self.ctx.stderr.print("".join(lines + [f"< {line}" for line in received]))
        if self.dump:
            await self.dump.print("".join(received))
        if self.options.include or self.options.head:
            await self._write(encode("".join(received)))

    async def _on_redirect(self, transfer: Transfer) -> None:
        await self._show_head(transfer)
        if transfer.redirects == self.options.max_redirects:
            raise CommandError(f"Maximum ({transfer.redirects}) redirects followed", 47)
        self._check_protocol(transfer.url.join(transfer.location or ""))

    def _check_protocol(self, url: Url) -> None:
        if self.options.protocols and url.scheme != "https":
            raise NetworkError("scheme", f'Protocol "{url.scheme}" not supported or disabled')

    async def _attempt(self) -> None:
        options = self.options
        if re.search(r"[\0- \x7f]", self.request.url):
            raise NetworkError("url", "URL using bad/illegal format or missing URL")
        self._check_protocol(Url.parse(self.request.url))
        transfer = await self.ctx.fetch(
            self.request._replace(deadline=monotonic() + options.max_time if options.max_time else None),
            follow=options.follow,
            keep_method=options.method is not None,
            cookies=self.jar,
            on_redirect=self._on_redirect,
        )
        try:
            await self._show_head(transfer)
            status = transfer.response.status
            if self._offset and status == 416:  # the file is whole already
                return
            if self._offset and status < 300 and status != 206:
                raise CommandError("HTTP server doesn't seem to support byte ranges. Cannot resume.", 33)
            if status < 400 or options.fail != "quietly":
                if not options.head:
                    async for block in transfer.blocks(options.compressed):
                        await self._write(block)
                await self._write(b"")
            if status >= 400 and options.fail:
                raise CommandError(f"The requested URL returned error: {status}", 22)
        finally:
            self.ctx.release(transfer)

    async def _outcome(self) -> tuple[int, str]:
        self.transfer = None
        try:
            await self._attempt()
        except NetworkError as error:
            note = " (-k cannot turn the check off in this sandbox)" * (error.kind == "certificate")
            return _STATUSES[error.kind], f"{error}{note * self.options.insecure}"
        except CommandError as error:
            return error.status or 2, str(error)
        return 0, ""

    async def run(self) -> tuple[int, str]:
        """The status and message of the last attempt."""
        options, started, backoff = self.options, monotonic(), 1
        for left in range(options.retries, 0, -1):
            status, message = await self._outcome()
            response = self.transfer.response if self.transfer else None
            passing = status in (6, 28) or (status in (0, 22) and response and response.status in _PASSING)
            wanted = passing or (status and options.retry_all) or (status == 7 and options.retry_refused)
            asked = (response and response.header("retry-after")) or ""
            delay = max(options.retry_delay or backoff, int(asked[:9]) if asked.isdecimal() else 0)
            if not wanted or (options.retry_time and monotonic() - started > options.retry_time):
                return status, message
            await report(self.ctx, options, status, message)
            if not options.silent:
                await self.ctx.stderr.print(
                    f"Warning: Problem. Will retry in {delay:g} seconds. {left} retries left.\n"
                )
            if self._output and self.path and isinstance(self._output.file, RegularFile):
                await self.ctx.fs.truncate(self.path, self._offset)
                self._output.file.seek(self._offset, 0)
            await self.ctx.sleep(delay)
            backoff = min(2 * backoff, _LONGEST_DELAY)
        return await self._outcome()

    def close(self) -> None:
        if self._output:
            self.ctx.release(self._output.file)


async def report(ctx: Context, options: Options, status: int, message: str) -> None:
    # Real curl has no allowlist, so `-s` was not typed to hide its refusals.
    if status and (options.show_error or not options.silent or message.startswith("network access denied")):
        await ctx.warn(f"({status}) {message}")


async def _request(ctx: Context, options: Options, shared: Request, url: str, source: str | None) -> Request:
    url = url.partition("#")[0]
    if not re.match(r"[a-zA-Z][\w+.-]*:/", url):
        url = "http://" + url
    if source is not None:
        base, mark, query = url.partition("?")
        if source != "-" and (base.endswith("/") or base.count("/") == 2):
            url = f"{base.removesuffix('/')}/{quote(encode(posixpath.basename(source)))}{mark}{query}"
        shared = shared._replace(method=options.method or "PUT", body=await upload(ctx, source))
    if shared.url:
        url += ("?" if "?" not in url else "" if url.endswith(("?", "&")) else "&") + shared.url
    return shared._replace(url=url)


async def _cookie_jar(ctx: Context, options: Options) -> CookieJar | None:
    paths = [text for text in options.cookies if "=" not in text]
    if not paths and options.jar is None:
        return None
    jar = CookieJar()
    for path in paths:
        with suppress(CommandError):  # naming a missing file is the way to turn cookies on
            jar.load(decode(await read_file(ctx, path)))
    return jar


async def _create(ctx: Context, path: str) -> Output:
    try:
        return ctx.stdout if path == "-" else await ctx.create(path)
    except OSError as error:
        raise CommandError(f"(23) Failed to open {path}: {error.strerror}", 23) from None


@command("curl", failure=2, version="curl 7.88.1 (pybash)\nProtocols: http https")
async def curl(ctx: Context, options: Options) -> int:
    urls = [value for field, value in options.given if field in ("urls", "more_urls")]
    if not urls:
        raise UsageError("no URL specified!")
    if options.resume is not None and (options.uploads or not re.fullmatch(r"-|[0-9]{1,18}", options.resume)):
        raise UsageError("option -C takes - or a number, and resumes downloads only")
    shared, jar = await build(ctx, options), await _cookie_jar(ctx, options)
    template = options.write_out
    if template.startswith("@"):
        template = decode((await read_file(ctx, template[1:])).translate(None, b"\r\n"))
    dump = None if options.dump is None else await _create(ctx, options.dump)
    targets, sources, status = iter(options.outputs), iter(options.uploads), 0
    for pattern in urls:
        target, source = next(targets, options.all_remote), next(sources, None)
        for url, choices in [(pattern, ())] if options.literal else patterns.expand(ctx, pattern):
            if status and options.fail_early:
                break
            started, request = monotonic(), await _request(ctx, options, shared, url, source)
            download = Download(ctx, options, request, jar, dump)
            try:
                await download.aim(target, choices)
                status, message = await download.run()
            except NetworkError as error:
                status, message = _STATUSES[error.kind], str(error)
            download.close()
            await report(ctx, options, status, message)
            if template:
                known = facts.measured(download.transfer, request.url, request.method, started)
                known |= {
                    "url": url,
                    "exitcode": status,
                    "errormsg": message or None,
                    "filename_effective": download.path,
                }
                await facts.write_out(ctx, template, known, download.transfer)
            await ctx.budget.pause()
    if jar and options.jar is not None:
        await (await _create(ctx, options.jar)).print(jar.dump())
    return status
