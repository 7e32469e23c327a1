"""What ssh, scp and sftp share: their options, and connecting."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import TYPE_CHECKING, Any, NamedTuple

from pybash.commands import Arguments, CommandError, Context, flag, option, refused
from pybash.commands.network.bodies import seconds
from pybash.net import NetworkError
from pybash.net.ssh import PORT

if TYPE_CHECKING:
    from pybash.net.link import Link

BROKEN = 255  # the status when the connection fails
_MOOT = ("batchmode", "loglevel", "serveralivecountmax", "serveraliveinterval", "compression")
_STILL_VERIFIED = ("stricthostkeychecking", "userknownhostsfile")


def port_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or not 0 < int(text) < 1 << 16:
        raise ValueError(f"Bad port '{text}'")
    return int(text)


def _setting(text: str) -> tuple[str, object]:
    name, value = [*re.split(r"\s*=\s*|\s+", text.strip(), maxsplit=1), ""][:2]
    parse = {"port": port_number, "connecttimeout": seconds, "user": str, **dict.fromkeys(_MOOT + _STILL_VERIFIED, str)}
    if name.lower() not in parse:
        raise ValueError(f"-o {name} is not available: the sandbox's host decides how to connect")
    return name.lower(), parse[name.lower()](value)  # type: ignore[operator]


class RemoteOptions(Arguments):
    version_spellings = ("-V",)

    settings: list[tuple[str, object]] = option(
        "-o", metavar="NAME=VALUE", parse=_setting, help="Port, User or ConnectTimeout; host keys are always verified"
    )
    usual: bool = flag("-q", "-C", help="accepted: there is no progress meter or banner")
    hosts: None = refused("-i", "-F", "-J", "-A", "-c", "-S", why="is not available: the sandbox's host holds the keys")


class Destination(NamedTuple):
    user: str | None
    host: str
    port: int | None = None
    path: str = ""


def destination(text: str, needs_colon: bool = False) -> Destination | None:
    """`[user@]host[:path]`, or a URL. With `needs_colon`, None for a local path."""
    host = r"(?:([^/:]*)@)?(?:\[([^]/]+)\]|([^/:]+))"
    if match := re.fullmatch(rf"(?:ssh|scp|sftp)://{host}(?::([0-9]{{1,5}}))?(?:/(.*))?", text, re.DOTALL):
        return Destination(match[1], match[2] or match[3], int(match[4]) if match[4] else None, match[5] or "")
    match = re.fullmatch(rf"{host}(?::(.*))?", text, re.DOTALL)
    if match is None or (needs_colon and match[4] is None):
        return None
    return Destination(match[1], match[2] or match[3], None, match[4] or "")


@asynccontextmanager
async def connected(
    ctx: Context, options: RemoteOptions, where: Destination, port: int | None
) -> AsyncIterator["Link"]:
    from pybash.net.link import Link

    ssh = ctx.process.kernel.ssh
    assert ssh is not None
    settings: dict[str, Any] = dict(reversed(options.settings))
    try:
        url = ssh.check(
            where.host, port or where.port or settings.get("port", PORT), where.user or settings.get("user")
        )
        with closing(Link(ctx.process.kernel.host)) as link:
            await link.open(ssh, url, settings.get("connecttimeout"))
            yield link
    except NetworkError as error:
        raise CommandError(str(error), BROKEN) from None
