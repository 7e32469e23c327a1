"""What the transports have in common, and the one that calls the embedding program's function."""

from collections.abc import AsyncIterable, Awaitable, Callable
from inspect import iscoroutinefunction
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from pybash.limits import CallerError
from pybash.net.messages import NetworkError, Request, Response, Upload, pairs
from pybash.net.policy import Network
from pybash.net.urls import Url

if TYPE_CHECKING:
    from pybash.kernel.process import Process

T = TypeVar("T")


class Exchange:
    """One request that has passed the policy, with its credentials, and its response."""

    streams_uploads = False
    may_follow = False  # whether a transport that cannot show a redirect may follow it

    def __init__(self, network: Network, process: "Process", url: Url) -> None:
        self.network, self.process, self.url = network, process, url
        self.host = process.kernel.host
        self.deadline = process.kernel.budget.deadline
        self.times: dict[str, float] = {}  # when each stage ended, by curl's names for them

    async def send(self, request: Request) -> Response:
        raise NotImplementedError

    async def read(self) -> bytes:
        """The body's next block, or nothing at its end."""
        raise NotImplementedError

    def close(self) -> None:
        """It can come at any time, and more than once."""

    def patience(self, timeout: float | None) -> float:
        """Seconds for one step. A transport keeps time itself, since the kernel cannot stop a wait on the host."""
        return max(0.001, min(self.deadline - monotonic(), timeout or 1e6, 1e6))

    async def wait(self, start: Callable[[], Awaitable[T]]) -> T:
        try:
            return await self.host.wait(start)
        except TimeoutError:
            raise
        except OSError as error:
            raise NetworkError("connect", f"{self.url}: {error.strerror or error}") from None


class FunctionExchange(Exchange):
    """An `OSError` of the function is a failure of the network. Any other error is raised by `exec`."""

    async def send(self, request: Request) -> Response:
        assert self.network.transport is not None and not isinstance(request.body, Upload)
        response = await self._call(self.network.transport, request)
        if not isinstance(response, Response):
            raise CallerError(TypeError(f"a transport returns a Response, not {type(response).__name__}"))
        return self.take_body(response)

    def take_body(self, response: Response) -> Response:
        body = response.body or b""
        if not isinstance(body, bytes | AsyncIterable) and (isinstance(body, str) or not hasattr(body, "__iter__")):
            raise CallerError(
                TypeError(f"a response's body is bytes or an iterable of them, not {type(body).__name__}")
            )
        self._body: Any = (
            body if isinstance(body, bytes) else aiter(body) if isinstance(body, AsyncIterable) else iter(body)
        )
        return response._replace(headers=pairs(response.headers), body=None)

    async def read(self) -> bytes:
        if isinstance(self._body, bytes):
            block, self._body = self._body, b""
            return block
        while (
            following := await self._call(_next if hasattr(self._body, "__anext__") else next, self._body, None)
        ) == b"":
            pass
        return following or b""

    async def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            if iscoroutinefunction(function):
                return await self._awaited(lambda: function(*arguments))
            outcome = await self.host.block(lambda: function(*arguments))
            return await self._awaited(lambda: outcome) if isinstance(outcome, Awaitable) else outcome
        except (NetworkError, TimeoutError):
            raise
        except OSError as error:  # its text could quote the credentials
            reason = error.strerror if error.errno == 0 else f"the transport failed ({type(error).__name__})"
            raise NetworkError("connect", f"{self.url}: {reason}") from None
        except Exception as error:
            raise CallerError(error) from None

    async def _awaited(self, start: Callable[[], Awaitable[Any]]) -> Any:
        async def call() -> Any:
            outcome = await start()
            # Under plain `exec` each call has a loop of its own, which a stream would not outlive.
            if self.host.loop is None and isinstance(outcome, Response) and isinstance(outcome.body, AsyncIterable):
                body = bytearray()
                async for block in outcome.body:
                    body += block
                    if len(body) > self.process.kernel.budget.limits.response_size:
                        break  # the client ends the script for it
                return outcome._replace(body=bytes(body))
            return outcome

        return await self.host.wait(call)


async def _next(blocks: Any, default: None) -> Any:
    return await anext(blocks, default)
