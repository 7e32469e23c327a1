"""Turning a typed Python function into a command, on the same declaration as the built-in ones."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from types import NoneType
from typing import Any

from pybash.commands.arguments import UsageError
from pybash.commands.context import CommandError, Context
from pybash.commands.custom.context import CommandContext
from pybash.commands.custom.parameters import REQUIRED, Parameter, bind, declare, parameters_of
from pybash.commands.declaration import Command
from pybash.fs.deferred import HAS_THREADS
from pybash.kernel.files import OpenFile
from pybash.kernel.pipes import BrokenPipe, PipeEnd
from pybash.kernel.portal import Portal
from pybash.kernel.waiting import give_way

USAGE_STATUS = 2


class CustomCommand:
    """`function(ctx, operand, *more, flag=...)`, sync or async, under a name. Its docstring is its help.

    It returns a status, text or bytes for standard output, or None; a generator's items are streamed.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        name: str | None = None,
        aliases: Sequence[str] = (),
        parameters: list[Parameter] | None = None,
    ) -> None:
        self.function = function
        self.name = name or function.__name__.strip("_").replace("_", "-")
        self.aliases = tuple(aliases)
        self.parameters = parameters_of(function) if parameters is None else parameters
        self._raw = parameters is None and not self.parameters  # it reads `ctx.args` itself
        self._arguments = declare(self.parameters, self._raw)

    def __reduce__(self) -> tuple[Any, ...]:
        return CustomCommand, (self.function, self.name, self.aliases)

    def declaration(self, name: str, context: Callable[[], Any] = lambda: None) -> Command:
        async def body(ctx: Context, options: Any) -> int:
            args, keywords = bind(self.parameters, options)
            return await _run(ctx, options.operands, context(), self.function, args, keywords)

        shown = [
            f"[{name.upper()}]{'...' * repeats}" if default is not REQUIRED else name.upper()
            for name, _, repeats, _, default, _, spellings, _ in self.parameters
            if not spellings
        ]
        usage = " ".join(["[OPTION]..."] * bool(self._arguments.declared) + shown) if not self._raw else "[ARG]..."
        summary, _, notes = (inspect.getdoc(self.function) or "").partition("\n")
        return Command(name, body, self._arguments, summary, usage, notes.strip(), USAGE_STATUS, name, self._raw)

    def describe(self) -> dict[str, Any]:
        """Its name, usage and JSON schema, as data."""
        command = self.declaration(self.name)
        schema = command.schema()
        schema["required"] = [p.spellings[-1][2:] for p in self.parameters if p.spellings and p.default is REQUIRED]
        return {"name": self.name, "summary": command.summary, "usage": command.usage, "schema": schema}

    def markdown(self) -> str:
        """A description for a system prompt."""
        return f"```\n{self.declaration(self.name).help()}```"


async def _stand_alone(ctx: Context) -> None:
    """With no threads, a function that starts while another waits holds that one up. So it must not wait for it."""
    source, sink = ctx.stdin.file, ctx.stdout.file
    if isinstance(source, PipeEnd):
        source.unread(await ctx.stdin.read())
    if isinstance(sink, PipeEnd) and ctx.process.kernel.host.standing:
        ctx.stdout.file = _Unhindered(sink, ctx)


class _Unhindered(OpenFile):
    def __init__(self, file: OpenFile, ctx: Context) -> None:
        self.file = file
        self.ctx = ctx

    def put(self, data: bytes) -> None:
        self.ctx.hold(len(data))
        self.file.put(data)


async def _run(
    ctx: Context,
    words: list[str],
    context: Any,
    function: Callable[..., Any],
    args: list[Any],
    keywords: dict[str, Any],
) -> int:
    portal, host = Portal(ctx.process), ctx.process.kernel.host
    is_async = any(
        test(candidate)
        for test in (inspect.iscoroutinefunction, inspect.isasyncgenfunction)
        for candidate in (function, type(function).__call__)
    )
    stands_still = not HAS_THREADS and not (is_async and host.loop)
    if stands_still:
        await give_way()  # the shell may be further up the stack, with the rest of a pipeline still to start
        if host.standing:
            await _stand_alone(ctx)
    threaded = HAS_THREADS and not is_async
    view = CommandContext(
        ctx, words, context, portal.call_async if is_async else portal.call, portal if threaded else None
    )

    async def call_async() -> Any:
        outcome = function(view, *args, **keywords)
        if not inspect.isasyncgen(outcome):
            return await outcome
        item: Any
        async for item in outcome:
            await view.stdout.write(item)
        return None

    def call() -> Any:
        outcome = function(view, *args, **keywords)
        if not inspect.isgenerator(outcome):
            return outcome
        item: Any
        for item in outcome:
            view.stdout.write(item)
        return None

    host.standing += stands_still
    try:
        try:
            outcome = await (host.wait(call_async, portal) if is_async else host.block(call, portal))
        except Exception:
            await view.finish()
            raise
        await view.finish()
        if isinstance(outcome, Awaitable):  # a lambda around an async function
            outcome = await host.wait(lambda: outcome)
    except (UsageError, BrokenPipe):
        raise
    except SystemExit as stop:
        outcome = stop.code if isinstance(stop.code, int | NoneType) else 1
    except CommandError as error:
        raise CommandError(str(error), 1 if error.status is None else error.status) from None
    except Exception as error:
        raise CommandError(str(error) or type(error).__name__, 1) from None
    finally:
        host.standing -= stands_still
        portal.close()
    if isinstance(outcome, str | bytes):
        await (ctx.stdout.print(outcome) if isinstance(outcome, str) else ctx.stdout.write(outcome))
    elif not isinstance(outcome, int | NoneType):
        raise CommandError(f"returned a {type(outcome).__name__}, not a status, text or bytes", 1)
    return int(not outcome) if isinstance(outcome, bool) else outcome & 255 if isinstance(outcome, int) else 0
