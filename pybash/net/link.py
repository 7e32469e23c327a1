"""An SSH connection, made with the embedding program's credentials."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

import asyncssh

from pybash.net.messages import NetworkError
from pybash.net.policy import check_addresses
from pybash.net.sockets import addresses_of
from pybash.net.ssh import Ssh
from pybash.net.urls import Url

if TYPE_CHECKING:
    from pybash.kernel.host import Host

T = TypeVar("T")


async def _connect(ssh: Ssh, url: Url) -> asyncssh.SSHClientConnection:
    loop = asyncio.get_running_loop()
    addresses = await asyncio.to_thread(addresses_of, url.host, ssh.resolver)
    check_addresses(ssh.rules, url, addresses)
    for address in addresses:
        line = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
        try:
            line.setblocking(False)
            await loop.sock_connect(line, (address, url.port))
            return await _log_in(ssh, line, url)
        except BaseException as error:
            line.close()
            if not isinstance(error, OSError):
                raise
    raise NetworkError("connect", f"connect to host {url.host} port {url.port}: Connection refused")


async def _log_in(ssh: Ssh, line: socket.socket, url: Url) -> asyncssh.SSHClientConnection:
    try:
        return await asyncssh.connect(
            url.host,
            url.port,
            sock=line,
            username=ssh.user,
            known_hosts=asyncssh.import_known_hosts(ssh.known_hosts),
            client_keys=ssh.keys,
            password=ssh.password,
            config=None,
            agent_path=None,
            gss_host=None,
            x509_trusted_certs=None,
            x509_trusted_cert_paths=[],
        )
    except asyncssh.HostKeyNotVerifiable:
        raise NetworkError("certificate", f"Host key verification failed: {url} is not in known_hosts") from None
    except asyncssh.PermissionDenied:
        raise NetworkError("connect", f"{ssh.user}@{url.host}: Permission denied.") from None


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
                self.connection = await _connect(ssh, url)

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
