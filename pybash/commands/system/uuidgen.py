"""uuidgen: print a new UUID."""

import hashlib
import os
import re
from time import time_ns

from pybash.commands import Arguments, Context, UsageError, command, either, flag, option
from pybash.text import encode

_NAMESPACES = {
    name: f"6ba7b81{digit}9dad11d180b400c04fd430c8"
    for name, digit in (("@dns", 0), ("@url", 1), ("@oid", 2), ("@x500", 4))
}
_TICKS_BEFORE_1970 = 0x01B21DD213814000


class Options(Arguments):
    help_spellings, version_spellings = ("-h",), ("-V",)
    version: int = either(
        flag("-r", "--random", value=4, help="make a random one (default)"),
        flag("-t", "--time", value=1, help="make one from the time"),
        flag("-m", "--md5", value=3, help="make one from a name, with MD5"),
        flag("-s", "--sha1", value=5, help="make one from a name, with SHA-1"),
        default=4,
    )
    namespace: str | None = option("-n", "--namespace", metavar="UUID", help="a UUID, @dns, @url, @oid or @x500")
    name: str | None = option("-N", "--name", metavar="NAME", help="the name")
    hexadecimal: bool = flag("-x", "--hex", help="the name is in hexadecimal")


def _material(options: Options) -> bytes:
    """The `uuid` module would look at the host's network card."""
    if len({options.namespace is None, options.name is None, options.version in (1, 4)}) > 1:
        raise UsageError("--namespace, --name and one of --md5 and --sha1 go together")
    if options.namespace is None or options.name is None:
        ticks = (time_ns() // 100 + _TICKS_BEFORE_1970).to_bytes(8)
        return os.urandom(16) if options.version == 4 else ticks[4:] + ticks[2:4] + ticks[:2] + os.urandom(8)
    namespace = _NAMESPACES.get(options.namespace, options.namespace.replace("-", ""))
    if not re.fullmatch("[0-9a-fA-F]{32}", namespace):
        raise UsageError(f"invalid uuid for namespace: '{options.namespace}'")
    if options.hexadecimal and not re.fullmatch("(?:[0-9a-fA-F]{2})*", options.name):
        raise UsageError("not a valid hex string")
    name = bytes.fromhex(options.name) if options.hexadecimal else encode(options.name)
    return (hashlib.md5 if options.version == 3 else hashlib.sha1)(bytes.fromhex(namespace) + name).digest()


@command("uuidgen")
async def uuidgen(ctx: Context, options: Options) -> None:
    data = bytearray(_material(options)[:16])
    data[6], data[8] = data[6] & 15 | options.version << 4, data[8] & 63 | 128
    await ctx.stdout.print(
        "-".join(part.hex() for part in (data[:4], data[4:6], data[6:8], data[8:10], data[10:])) + "\n"
    )
