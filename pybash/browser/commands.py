"""Custom commands that are functions of the page."""

from itertools import count
from typing import Any

from pybash.browser.wire import PageFunction
from pybash.commands.custom.context import CommandContext
from pybash.commands.custom.functions import CustomCommand
from pybash.kernel.files import BLOCK

_numbers = count(1)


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
        return {"stdoutBytes": result.stdout_bytes, "stderrBytes": result.stderr_bytes, "exitCode": result.exit_code}


def page_command(name: str, aliases: list[str], help: str, streaming: bool, execute: PageFunction) -> CustomCommand:
    async def run(ctx: CommandContext) -> int:
        number, shell, invocation = next(_numbers), ctx.context, Invocation(ctx)
        stdin = b"" if streaming else await ctx.stdin.read_bytes()
        shell.invocations[number] = invocation
        try:
            outcome = await execute.call(shell.number, number, ctx.args, ctx.cwd, ctx.env, stdin)
        finally:
            del shell.invocations[number]
        if stdin and not outcome["readInput"]:  # it may be the input of a loop around the command
            ctx._ctx.stdin.file.unread(stdin)
        for fd, stream in enumerate(("stdout", "stderr"), 1):
            if outcome[stream]:
                await invocation.write(fd, outcome[stream])
        return int(outcome["exitCode"])

    run.__doc__ = help
    return CustomCommand(run, name, aliases)
