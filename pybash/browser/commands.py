"""Custom commands that are functions of the page."""

import inspect
import re
from itertools import count
from math import isfinite
from typing import Any, Literal

from pybash.browser.wire import PageFunction, output
from pybash.commands.arguments import UsageError
from pybash.commands.custom.context import CommandContext
from pybash.commands.custom.functions import CustomCommand
from pybash.commands.custom.parameters import REQUIRED, Parameter, parameter
from pybash.commands.custom.tools import Tool
from pybash.kernel.files import BLOCK

_numbers = count(1)
_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool}


class Invocation:
    """What the page can ask of a command while it runs."""

    def __init__(self, ctx: CommandContext) -> None:
        self.ctx = ctx

    async def read(self) -> Any:
        return await self.ctx._call(lambda: self.ctx._ctx.stdin.read_block(BLOCK))

    async def write(self, fd: int, data: bytes) -> None:
        await (self.ctx.stdout if fd == 1 else self.ctx.stderr).write(data)

    async def file(self, operation: str, *args: Any) -> Any:
        return await self.ctx.context.file(operation, *args)

    async def exec(self, script: str, options: dict[str, Any]) -> dict[str, Any]:
        result = await self.ctx.exec(script, **options)
        return output(result)


def _parameter(given: dict[str, Any], is_flag: bool) -> Parameter:
    """As if a Python function had declared it."""
    name, choices = re.sub("[A-Z]", r"_\g<0>", given["name"]).lower(), given.get("choices")
    kind = _TYPES.get(given.get("type", "string"))
    if kind is None:
        raise TypeError(f"the type of {given['name']} must be one of {', '.join(_TYPES)}")
    hint: Any = Literal[tuple(choices)] if choices else kind
    default = given.get("default", [] if given.get("multiple") else False if kind is bool else None)
    made = parameter(
        name,
        list[hint] if given.get("multiple") else hint,
        REQUIRED if given.get("required") else default,
        inspect.Parameter.KEYWORD_ONLY if is_flag else inspect.Parameter.POSITIONAL_ONLY,
    )
    short = ["-" + given["short"].removeprefix("-")] if is_flag and "short" in given else []
    return made._replace(help=given.get("help", ""), spellings=short + made.spellings)


def _check_exact(value: Any) -> None:
    for number in value if isinstance(value, list) else [value]:
        if not (abs(number) < 2**53 if isinstance(number, int) else not isinstance(number, float) or isfinite(number)):
            raise UsageError(f"the number {number} is out of range")


async def _invoke(ctx: CommandContext, execute: PageFunction, streaming: bool, arguments: object) -> int:
    number, shell, invocation = next(_numbers), ctx.context, Invocation(ctx)
    stdin = b"" if streaming else await ctx.stdin.read_bytes()
    shell.invocations[number] = invocation
    try:
        outcome = await execute.call(shell.number, number, arguments, ctx.cwd, ctx.env, stdin)
    finally:
        del shell.invocations[number]
    if stdin and not outcome["readInput"]:  # it may be the input of a loop around the command
        ctx._ctx.stdin.file.unread(stdin)
    for fd, stream in enumerate(("stdout", "stderr"), 1):
        if outcome[stream]:
            await invocation.write(fd, outcome[stream])
    return int(outcome["exitCode"])


def page_command(name: str, aliases: list[str], help: str, **given: Any) -> CustomCommand | Tool:
    """`given` has a group's `commands`, or else `execute`, and for a typed command `operands` and `flags`."""
    if "commands" in given:
        tool = Tool(name, help, aliases)
        for child in given["commands"]:
            tool.add(page_command(**child))
        return tool
    if "flags" in given:
        return _typed_command(name, aliases, help, **given)

    async def run(ctx: CommandContext) -> int:
        return await _invoke(ctx, given["execute"], given["streaming"], ctx.args)

    run.__doc__ = help
    return CustomCommand(run, name, aliases)


def _typed_command(
    name: str,
    aliases: list[str],
    help: str,
    execute: PageFunction,
    streaming: bool,
    operands: list[Any],
    flags: list[Any],
) -> CustomCommand:
    parameters = [_parameter(item, False) for item in operands] + [_parameter(item, True) for item in flags]
    if any(item.repeats for item in parameters[: len(operands)][:-1]):
        raise TypeError(f"only the last operand of {name} can be multiple")
    names = {made.name: item["name"] for made, item in zip(parameters, operands + flags, strict=True)}
    if len(names) < len(parameters):
        raise TypeError(f"two parameters of {name} have the same name")

    async def run(ctx: CommandContext, /, *positional: Any, **keywords: Any) -> int:
        values = dict(zip(names, positional, strict=False)) | keywords
        for value in values.values():
            _check_exact(value)
        typed = {names[key]: value for key, value in values.items() if value is not None}
        return await _invoke(ctx, execute, streaming, typed)

    run.__doc__ = help
    return CustomCommand(run, name, aliases, parameters)
