"""Turning a typed Python function into a command, on the same declaration as the built-in ones."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from pybash.commands.arguments import Arguments, UsageError, choose, converter, flag, operands, option
from pybash.commands.context import CommandError, Context
from pybash.commands.custom.context import CommandContext
from pybash.commands.declaration import Command
from pybash.fs.deferred import HAS_THREADS
from pybash.kernel.files import OpenFile
from pybash.kernel.pipes import BrokenPipe, PipeEnd
from pybash.kernel.portal import Portal

_REQUIRED = inspect.Parameter.empty
USAGE_STATUS = 2


class Parameter(NamedTuple):
    name: str
    kind: Any
    repeats: bool
    choices: dict[str, Any]
    default: Any
    help: str
    spellings: list[str]  # none for an operand

    def convert(self, text: str) -> Any:
        label = self.spellings[-1] if self.spellings else self.name.upper()
        try:
            return (
                self.choices[choose(text, list(self.choices), label)]
                if self.choices
                else converter(self.kind, label)(text)
            )
        except ValueError as error:
            raise UsageError(str(error)) from None


def _parameter(source: inspect.Parameter, hint: Any) -> Parameter:
    notes: list[str] = []
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
    if get_origin(hint) in (Union, UnionType):
        hint = next(member for member in get_args(hint) if member is not NoneType)
    repeats = get_origin(hint) is list
    hint = get_args(hint)[0] if repeats else hint
    choices = {str(choice): choice for choice in get_args(hint)} if get_origin(hint) is Literal else {}
    if not choices and hint not in (str, bytes, int, float, bool):
        raise TypeError(f"a command cannot take {source.name}: {hint}")
    spellings = []
    if source.kind is source.KEYWORD_ONLY:
        long = "--" + "no-" * (hint is bool and source.default is True) + source.name.rstrip("_").replace("_", "-")
        spellings = [*(note for note in notes if str(note).startswith("-")), long]
    text = " ".join(note for note in notes if isinstance(note, str) and not note.startswith("-"))
    variadic = source.kind is source.VAR_POSITIONAL
    default = () if variadic else False if hint is bool and source.default is _REQUIRED else source.default
    return Parameter(source.name, str if choices else hint, repeats or variadic, choices, default, text, spellings)


def _declare(parameters: list[Parameter]) -> type[Arguments]:
    positional = [parameter for parameter in parameters if not parameter.spellings]
    least = sum(parameter.default is _REQUIRED for parameter in positional)
    most = None if not parameters or any(parameter.repeats for parameter in positional) else len(positional)
    fields: dict[str, Any] = {"operands": operands("ARG", least, most)}
    hints: dict[str, Any] = {}
    for parameter in parameters:
        field, (_, kind, repeats, choices, default, text, spellings) = "flag_" + parameter.name, parameter
        text = " ".join([text, *[f"({', '.join(choices)})"] * bool(choices), *["(required)"] * (default is _REQUIRED)])
        hints[field] = list[kind] if repeats else kind  # type: ignore[valid-type]
        if spellings and kind is bool:
            fields[field] = flag(*spellings, help=text.strip(), value=not default)
        elif spellings:
            fields[field] = option(
                *spellings,
                help=text.strip(),
                metavar=parameter.name.upper(),
                parse=parameter.convert,
                choices=list(choices),
            )
    return type("Options", (Arguments,), fields | {"__annotations__": hints})


def _bind(parameters: list[Parameter], options: Any) -> tuple[list[Any], dict[str, Any]]:
    words, keywords = list(options.operands), {}
    args: list[Any] = []
    given = {field for field, _ in options.given}
    for parameter in parameters:
        if not parameter.spellings:
            taken, words = (words, []) if parameter.repeats else (words[:1], words[1:])
            args += map(parameter.convert, taken)
        elif "flag_" + parameter.name in given:
            keywords[parameter.name] = getattr(options, "flag_" + parameter.name)
        elif parameter.default is _REQUIRED:
            raise UsageError(f"option '{parameter.spellings[-1]}' is required")
        else:
            keywords[parameter.name] = parameter.default
    return args, keywords


class CustomCommand:
    """`function(ctx, operand, *more, flag=...)`, sync or async, under a name. Its docstring is its help.

    It returns a status, text or bytes for standard output, or None; a generator's items are streamed.
    """

    def __init__(self, function: Callable[..., Any], name: str | None = None, aliases: Sequence[str] = ()) -> None:
        self.function = function
        self.name = name or function.__name__.strip("_").replace("_", "-")
        self.aliases = tuple(aliases)
        declared = list(inspect.signature(function).parameters.values())[1:]
        hints = get_type_hints(function, include_extras=True) if declared else {}
        self.parameters = [_parameter(source, hints.get(source.name) or _guess(source.default)) for source in declared]
        self._arguments = _declare(self.parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return CustomCommand, (self.function, self.name, self.aliases)

    def declaration(self, name: str, context: Callable[[], Any] = lambda: None) -> Command:
        async def body(ctx: Context, options: Any) -> int:
            args, keywords = _bind(self.parameters, options)
            return await _run(ctx, options.operands, context(), self.function, args, keywords)

        shown = [
            f"[{name.upper()}]{'...' * repeats}" if default is not _REQUIRED else name.upper()
            for name, _, repeats, _, default, _, spellings in self.parameters
            if not spellings
        ]
        usage = " ".join(["[OPTION]..."] * bool(self._arguments.declared) + shown) if self.parameters else "[ARG]..."
        summary, _, notes = (inspect.getdoc(self.function) or "").partition("\n")
        return Command(
            name, body, self._arguments, summary, usage, notes.strip(), USAGE_STATUS, name, not self.parameters
        )

    def describe(self) -> dict[str, Any]:
        """Its name, usage and JSON schema, as data."""
        command = self.declaration(self.name)
        schema = command.schema()
        schema["required"] = [p.spellings[-1][2:] for p in self.parameters if p.spellings and p.default is _REQUIRED]
        return {"name": self.name, "summary": command.summary, "usage": command.usage, "schema": schema}


def _guess(default: Any) -> type:
    return type(default) if isinstance(default, bool | int | float) else str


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
    if stands_still and host.standing:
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
