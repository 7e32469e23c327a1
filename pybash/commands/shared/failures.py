"""Reporting what went wrong with a file, and asking before it is lost."""

from collections.abc import Awaitable, Callable, Iterable
from types import TracebackType
from typing import TypeVar

from pybash.commands.context import CommandError, Context
from pybash.syntax.quoting import quote_name

T = TypeVar("T")


def quoted(name: str) -> str:
    return quote_name(name, always=True)


class Failing:
    """`with Failing("cannot move {} to {}", a, b):` turns an `OSError` into that message, with its reason."""

    __slots__ = ("message", "paths")

    def __init__(self, message: str, *paths: str) -> None:
        self.message = message
        self.paths = paths

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, OSError):
            raise CommandError(f"{self.message.format(*map(quoted, self.paths))}: {error.strerror}") from None


async def for_each(ctx: Context, items: Iterable[T], action: Callable[[T], Awaitable[object]]) -> None:
    """A `CommandError` is reported and sets the status, and the next item still gets its turn."""
    for count, item in enumerate(items, 1):
        try:
            await action(item)
        except CommandError as error:
            await ctx.error(str(error))
        if not count & 63:
            await ctx.budget.pause()


async def confirm(ctx: Context, question: str) -> bool:
    """Ask on standard error, and take a line of standard input for the answer."""
    await ctx.stderr.print(question)
    return (await ctx.stdin.read_line())[:1] in (b"y", b"Y")
