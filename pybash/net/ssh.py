"""SSH, on CPython: which hosts a script may reach, and a connection with the embedding program's credentials."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Iterable
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from pybash.net.messages import NetworkError, refusal
from pybash.net.policy import Resolver, Rule, check_addresses
from pybash.net.sockets import addresses_of
from pybash.net.urls import Url, normal_host

try:
    import asyncssh
except ImportError:
    raise ImportError("ssh needs CPython and the extra `ssh`: pip install '.[ssh]'") from None

if TYPE_CHECKING:
    from pybash.kernel.host import Host

T = TypeVar("T")
PORT = 22


def _rule(entry: str) -> Rule:
    if "/" in entry or "@" in entry:
        raise ValueError("an entry of Ssh's allowlist is a host, such as example.com:2222 or *.example.com")
    rule = Rule.parse(entry if re.search(r":(\d+|\*)$", entry) else f"{entry}:{PORT}")
    return rule._replace(url=rule.url._replace(scheme="ssh", path=""))


class Ssh:
    """Turns on `ssh`, `scp` and `sftp`, as `user`, for the hosts in `allow` whose keys are in `known_hosts`.

    `known_hosts` and `private_key` are the texts of OpenSSH's files. The host's own ~/.ssh and agent are not used.
    """

    def __init__(
        self,
        allow: Iterable[str],
        *,
        user: str,
        known_hosts: str,
        private_key: str | bytes | None = None,
        passphrase: str | None = None,
        password: str | None = None,
        resolver: Resolver | None = None,
    ) -> None:
        if isinstance(allow, str):
            raise TypeError("allow is a list of strings")
        self.allow, self.user, self.known_hosts, self.resolver = tuple(allow), user, known_hosts, resolver
        self._rules = [_rule(entry) for entry in self.allow]
        asyncssh.import_known_hosts(known_hosts)  # to report bad text now
        self._keys = [asyncssh.import_private_key(private_key, passphrase)] if private_key else None
        self._password = password

    def __repr__(self) -> str:
        return f"Ssh(allow={list(self.allow)}, user={self.user!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_keys": None, "_password": None}

    def check(self, host: str, port: int, user: str | None) -> Url:
        try:
            url = Url("ssh", normal_host(host), port, "")
        except ValueError:
            raise NetworkError("url", "hostname contains invalid characters") from None
        if not any(rule.covers(url) for rule in self._rules):
            raise refusal(url, "not in the allowlist")
        if user not in (None, self.user):
            raise refusal(url, f"the only user allowed is {self.user}")
        return url

    async def connect(self, url: Url) -> asyncssh.SSHClientConnection:
        loop = asyncio.get_running_loop()
        addresses = await asyncio.to_thread(addresses_of, url.host, self.resolver)
        check_addresses(self._rules, url, addresses)
        for address in addresses:
            line = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
            try:
                line.setblocking(False)
                await loop.sock_connect(line, (address, url.port))
                return await self._log_in(line, url)
            except BaseException as error:
                line.close()
                if not isinstance(error, OSError):
                    raise
        raise NetworkError("connect", f"connect to host {url.host} port {url.port}: Connection refused")

    async def _log_in(self, line: socket.socket, url: Url) -> asyncssh.SSHClientConnection:
        try:
            return await asyncssh.connect(
                url.host,
                url.port,
                sock=line,
                username=self.user,
                known_hosts=asyncssh.import_known_hosts(self.known_hosts),
                client_keys=self._keys,
                password=self._password,
                config=None,
                agent_path=None,
                gss_host=None,
                x509_trusted_certs=None,
            )
        except asyncssh.HostKeyNotVerifiable:
            raise NetworkError("certificate", f"Host key verification failed: {url} is not in known_hosts") from None
        except asyncssh.PermissionDenied:
            raise NetworkError("connect", f"{self.user}@{url.host}: Permission denied.") from None


class Link:
    """A connection with an event loop of its own, since it has to outlive each host call."""

    connection: asyncssh.SSHClientConnection

    def __init__(self, host: "Host") -> None:
        self._host = host
        self._loop = asyncio.new_event_loop()
        self._closed = asyncio.Event()
        Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._until_closed())

    async def _until_closed(self) -> None:
        await self._closed.wait()
        if hasattr(self, "connection"):
            self.connection.close()
            await asyncio.wait([asyncio.ensure_future(self.connection.wait_closed())], timeout=1)

    async def open(self, ssh: Ssh, url: Url, timeout: float | None) -> None:
        async def connect() -> None:
            async with asyncio.timeout(timeout or None):
                self.connection = await ssh.connect(url)

        try:
            await self.call(connect)
        except TimeoutError:
            raise NetworkError("timeout", f"connect to host {url.host} port {url.port}: Connection timed out") from None

    async def call(self, function: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        """Await a function of asyncssh from a process. `SFTPError` passes, being about one file."""

        async def call() -> T:
            return await function(*arguments)

        try:
            return await self._host.join(asyncio.run_coroutine_threadsafe(call(), self._loop))
        except (asyncssh.Error, ConnectionError) as error:
            if isinstance(error, asyncssh.SFTPError) and not isinstance(error, asyncssh.SFTPConnectionLost):
                raise
            raise NetworkError("receive", f"Connection closed: {error}") from None

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closed.set)
