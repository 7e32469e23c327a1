"""Starting the program that a command such as env, timeout or xargs was given."""

import errno
from collections.abc import Mapping

from pybash.commands import CommandError, Context
from pybash.kernel import signals
from pybash.kernel.files import OpenFile
from pybash.kernel.loader import resolve
from pybash.kernel.pipes import PipeEnd
from pybash.kernel.process import Process

# A shell has its own descriptors and traps. The other two could borrow in turn, to a depth that no limit sees.
_NEED_A_PROCESS = ("bash", "sh", "find", "xargs")


def cannot_start(error: OSError, what: str) -> CommandError:
    return CommandError(f"{what}: {error.strerror}", 127 if error.errno == errno.ENOENT else 126)


async def start(
    ctx: Context,
    argv: list[str],
    message: str = "‘{}’",
    fds: Mapping[int, OpenFile] | None = None,
    env: dict[str, str] | None = None,
    cwd: str | None = None,
) -> Process:
    """If it cannot be started, the command ends with `message` and 127 or 126."""
    try:
        return await ctx.spawn(argv, fds=fds, env=env, cwd=cwd)
    except OSError as error:
        raise cannot_start(error, message.format(argv[0])) from None


def outcome(ctx: Context, status: int, signal: int | None) -> int:
    """The status, or minus the signal that ended the program. Commands report SIGPIPE as a status."""
    if status == 128 + signals.PIPE and isinstance(output := ctx.stdout.file, PipeEnd) and not output.pipe.readers:
        return -signals.PIPE
    return -signal if signal else status


async def run_in_turn(ctx: Context, argv: list[str], stdin: OpenFile | None = None) -> int:
    """`ctx.run` for one of many programs, giving its `outcome`. It borrows our process, which halves the cost."""
    process = ctx.process
    name, arguments = await resolve(process, argv, ctx.env)
    if name in _NEED_A_PROCESS or 0 not in process.fds:
        child = ctx.spawn_resolved(name, arguments, {0: stdin} if stdin else None)
        return outcome(ctx, await child.wait(), child.signal)
    await ctx.budget.pause()
    own = process.fds[0]
    process.fds[0] = stdin or own
    try:
        status = await process.kernel.programs[name](process, arguments, dict(ctx.env))
    except signals.Killed as killed:
        if killed.signal != signals.PIPE:
            raise
        return -killed.signal
    finally:
        process.fds[0] = own
    return status and outcome(ctx, status & 255, None)
