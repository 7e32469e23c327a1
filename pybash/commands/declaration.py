"""The `command` decorator: a function and its `Arguments` become a program with parsing, help and a schema."""

import sys
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar, get_type_hints

from pybash import __version__
from pybash.commands.arguments import Arguments, Asked, Option, UsageError
from pybash.commands.context import CommandError, Context
from pybash.kernel import signals
from pybash.kernel.pipes import BrokenPipe
from pybash.kernel.process import Process

Body = Callable[[Context, Any], Awaitable[int | None]]
BodyType = TypeVar("BodyType", bound=Body)

DECLARED: dict[str, "Command"] = {}
_JSON_TYPES = {int: "integer", float: "number"}


class Command(NamedTuple):
    name: str
    body: Body
    arguments: type[Arguments]
    summary: str
    usage: str
    notes: str
    failure: int
    version: str
    raw: bool

    async def __call__(self, process: Process, argv: list[str], env: dict[str, str]) -> int:
        ctx = Context(self.name, process, env, self.failure)
        try:
            try:
                status = await self.body(ctx, self.parse(argv[1:]))
                return ctx.status if status is None else status
            except Asked as asked:
                await ctx.stdout.print(self.help() if asked.args[0] == "--help" else self.version + "\n")
                return 0
            except UsageError as error:
                await ctx.warn(f"{error}\nTry '{self.name} --help' for more information.")
            except CommandError as error:
                await ctx.warn(str(error))
                return self.failure if error.status is None else error.status
            except OSError as error:
                await ctx.warn(f"{error.filename or 'write error'}: {error.strerror}")
        except BrokenPipe:
            if signals.PIPE not in process.ignored:
                return 128 + signals.PIPE
            await ctx.warn("write error: Broken pipe")
        finally:
            ctx.close()
        return self.failure

    def parse(self, words: list[str]) -> Arguments:
        if self.raw and words not in (["--help"], ["--version"]):
            words = ["--", *words]
        try:
            return self.arguments.parse(words)
        except ValueError as error:
            raise CommandError(str(error)) from None

    @property
    def options(self) -> list[Option]:
        return [option for option in self.arguments.declared if not option.refusal]

    def help(self) -> str:
        lines = [f"Usage: {self.name} {self.usage}".rstrip(), self.summary, ""]
        for option in self.options:
            names = ", ".join(option.spellings)
            if option.metavar is not None and option.spellings != ("-NUM",):
                value = ("=" if option.spellings[-1].startswith("--") and option.words == 1 else " ") + option.metavar
                names += value if option.implied is None else f"[{value.lstrip()}]"
            lines.append(f"  {names:<28}  {option.help}")
        if self.notes:
            lines += ["", self.notes]
        return "\n".join(lines).rstrip() + "\n"

    def schema(self) -> dict[str, Any]:
        """A JSON Schema for the options, keyed by their last spelling, with the operands under `_args`."""
        properties: dict[str, Any] = {"_args": {"type": "array", "items": {"type": "string"}}}
        for option in self.options:
            shape: dict[str, Any] = {"type": _JSON_TYPES.get(option.kind, "string") if option.metavar else "boolean"}
            if option.choices:
                shape["enum"] = list(option.choices)
            if option.metavar and (option.repeats or option.words > 1):
                shape = {"type": "array", "items": shape}
            properties[option.spellings[-1].lstrip("-")] = shape | {"description": option.help}
        return {"type": "object", "title": self.name, "description": self.summary, "properties": properties}


def command(
    *names: str,
    summary: str = "",
    usage: str | None = None,
    notes: str = "",
    failure: int = 1,
    version: str = "",
    raw: bool = False,
) -> Callable[[BodyType], BodyType]:
    """Declare `async def body(ctx, options)` as the commands `names`; `ctx.name` tells them apart.

    The summary defaults to the module docstring's first line, after its colon. `notes` end the help. `failure` is the
    status after an error. `version` is the first line of `--version`. A `raw` command gets every word as an operand.
    """

    def declare(body: BodyType) -> BodyType:
        arguments: type[Arguments] = get_type_hints(body)["options"]
        text = summary or (sys.modules[body.__module__].__doc__ or "").partition("\n")[0].partition(": ")[2]
        metavar, least, most, _ = arguments.declared_operands
        shown = metavar and (metavar if least else f"[{metavar}]") + ("" if most == 1 else "...")
        synopsis = f"{'[OPTION]... ' * bool(arguments.declared)}{shown}".strip() if usage is None else usage
        for name in names:
            banner = version or f"{name} (pybash) {__version__}"
            DECLARED[name] = Command(
                name, body, arguments, text[:1].upper() + text[1:], synopsis, notes, failure, banner, raw
            )
        return body

    return declare
