"""Starting the program that a command such as env or timeout was given."""

import errno
from collections.abc import Mapping

from pybash.commands import CommandError, Context
from pybash.kernel.files import OpenFile
from pybash.kernel.process import Process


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
        status = 127 if error.errno == errno.ENOENT else 126
        raise CommandError(f"{message.format(argv[0])}: {error.strerror}", status) from None
