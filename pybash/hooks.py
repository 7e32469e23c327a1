"""Functions of the embedding program that watch, rewrite or cancel what a sandbox does."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pybash.limits import CallerError

if TYPE_CHECKING:
    from pybash.kernel.process import Process
    from pybash.net import Request, Response
    from pybash.result import Result
    from pybash.transform import Plugin


class Cancel(Exception):  # noqa: N818
    """Raise it in a `before_` hook to refuse the script, command or request, with this message and status."""

    def __init__(self, message: str = "cancelled by a hook", status: int = 126) -> None:
        super().__init__(message)
        self.status = status


class Hooks(NamedTuple):
    """Each is a quick sync function. Returning None changes nothing; anything else replaces its last argument."""

    before_exec: Callable[[str], str | None] | None = None
    after_exec: "Callable[[str, Result], Result | None] | None" = None
    before_command: Callable[[list[str]], list[str] | None] | None = None
    """Sees each builtin and program, expanded, whoever starts it. This and the next three may be async."""
    after_command: Callable[[list[str], int], int | None] | None = None
    before_request: "Callable[[Request], Request | None] | None" = None
    """Sees each request, redirects included, before the allowlist judges it and credentials are added."""
    after_request: "Callable[[Request, Response], Response | None] | None" = None
    on_error: "Callable[[Result], object] | None" = None
    """Called when a script's status is not zero."""
    on_exit: Callable[[int], int | None] | None = None
    """Called with the status when the script's shell has ended."""
    transforms: "Sequence[Plugin]" = ()
    """Rewrite each script's syntax tree before it runs, and fill `result.metadata`. They may be async."""


async def call_hook(process: "Process", hook: Callable[..., Any], *arguments: Any) -> Any:
    try:
        outcome = hook(*arguments)
        return await process.kernel.host.wait(lambda: outcome) if isinstance(outcome, Awaitable) else outcome
    except Cancel:
        raise
    except Exception as error:
        raise CallerError(error) from None
