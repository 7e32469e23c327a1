"""Runs a guest, and answers its requests.

A request is a JSON array: the name of a method of `Services`, then its arguments. Bytes travel as base64 or, for
JavaScript, as Latin-1. The reply has a `value`, or an error's `code`, `kind` and `message`.
"""

import json
from time import monotonic
from typing import Any

from pybash.commands import CommandError, Context
from pybash.commands.guests.services import Services
from pybash.guests import pool


async def run_guest(ctx: Context, language: str, job: dict[str, Any], memory: int, least: int) -> int:
    """The guest gets `job` in reply to "start", and ends with "exit". `least` is charged to the budget meanwhile."""
    ctx.hold(least)
    job |= {"env": ctx.env, "pid": ctx.process.pid}
    services, worker, status = Services(ctx), pool.take(language), None
    message: object = [memory, ctx.budget.deadline - monotonic()]
    line = b""
    try:
        while (line := await worker.exchange(ctx.process.kernel.host, message)).startswith(b"?"):
            ctx.budget.reserve(2 * len(line))
            try:
                name, *arguments = json.loads(line[1:])
            except (RecursionError, TypeError, ValueError):
                raise CommandError("the program sent a malformed or oversized request") from None
            if status is not None:  # it goes on after its exit
                break
            if name == "exit":
                status = arguments[0] & 255 if arguments and isinstance(arguments[0], int) else 1
                message = {"value": None}
                if arguments[1:]:  # from the middle of the program
                    break
            else:
                message = {"value": job} if name == "start" else await services.answer(str(name), *arguments)
    finally:
        pool.give_back(language, worker) if line.rstrip() == b'!""' else worker.kill()
    if status is None:
        problem = json.loads(line[1:]).strip().rpartition("\n")[2] if line.startswith(b"!") else "its worker died"
        raise CommandError(
            f"the runtime stopped, perhaps out of stack or of its {memory >> 20} MiB of memory: {problem}"
        )
    return status
