"""ssh: run a command on another machine."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from pybash.commands import Context, Output, UsageError, command, flag, operands, option, refused
from pybash.commands.network.remote import BROKEN, Destination, RemoteOptions, connected, destination, port_number
from pybash.kernel import signals
from pybash.kernel.files import BLOCK
from pybash.kernel.pipes import BrokenPipe
from pybash.net import NetworkError
from pybash.text import encode

if TYPE_CHECKING:
    from pybash.net.link import Link


class Options(RemoteOptions):
    stop_at_operand = True

    port: int | None = option("-p", metavar="PORT", parse=port_number, help="connect to this port")
    user: str | None = option("-l", metavar="USER", help="log in as USER")
    no_input: bool = flag("-n", help="do not read standard input")
    no_terminal: bool = flag("-T", "-x", "-a", help="accepted: no terminal, display or agent is offered")
    others: None = refused("-t", "-L", "-R", "-D", "-W", "-N", "-f", "-X", "-Y", "-v", "-s", "-4", "-6")
    words: list[str] = operands("ARGUMENT", 1)

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """Options may come after the destination too."""
        index, place = 0, None
        while index < len(words) and words[index] != "--":
            word = words[index]
            if word.startswith("-"):
                index += word.lstrip("-qCnTxa") in ("p", "l", "o")
            elif place is None:
                place = index
            else:
                break
            index += 1
        if place is None:
            return words
        rest = words[index + (words[index : index + 1] == ["--"]) :]
        return [*words[:place], *words[place + 1 : index], words[place], *rest]


async def _send(ctx: Context, link: "Link", writer: Any, no_input: bool) -> int:
    async def write(block: bytes) -> None:
        writer.write(block) if block else writer.write_eof()
        await writer.drain()

    with suppress(NetworkError):  # the command has stopped reading
        with suppress(OSError):
            while not no_input and (block := await ctx.stdin.read_block()):
                await link.call(write, block)
        await link.call(write, b"")
    return 0


async def _receive(link: "Link", reader: Any, output: Output) -> None:
    while block := await link.call(reader.read, 16 * BLOCK):
        await output.write(block)


async def _receive_errors(ctx: Context, link: "Link", reader: Any) -> int:
    with suppress(NetworkError):
        while block := await link.call(reader.read, BLOCK):
            with suppress(OSError, BrokenPipe):
                await ctx.stderr.write(block)
    return 0


@command("ssh", usage="[OPTION]... [USER@]HOST [COMMAND]...", failure=BROKEN)
async def ssh(ctx: Context, options: Options) -> int:
    target, *words = options.words
    user, _, host = target.rpartition("@")
    where = destination(target) if target.startswith("ssh://") else Destination(user or None, host.strip("[]"))
    if where is None:
        raise UsageError(f"invalid destination ‘{target}’")
    async with connected(ctx, options, where._replace(user=options.user or where.user), options.port) as link:
        script = encode(" ".join(words)) or None
        remote = await link.call(partial(link.connection.create_process, script, encoding=None, request_pty=False))
        # Each stream has a process, so that none waits for another.
        sender = ctx.process.fork().start(_send(ctx, link, remote.stdin, options.no_input))
        helpers = [sender]
        try:
            helpers.append(ctx.process.fork().start(_receive_errors(ctx, link, remote.stderr)))
            await _receive(link, remote.stdout, ctx.stdout)
            await helpers[-1].wait()
            await link.call(remote.wait_closed)
        finally:
            for helper in helpers:
                helper.send_signal(signals.KILL)
    status: int | None = remote.exit_status
    return BROKEN if status is None or status < 0 else status
