"""sleep: wait for a while."""

import re

from pybash.commands import Arguments, Context, UsageError, command, operands

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


class Options(Arguments):
    durations: list[str] = operands("NUMBER[smhd]", least=1)


def parse_duration(text: str) -> float:
    """In seconds."""
    number = r"(?i:0x[0-9a-f]{1,16}|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?)"
    match = re.fullmatch(rf"\s*\+?({number})([smhd]?)", text, re.ASCII)
    if not match:
        raise UsageError(f"invalid time interval ‘{text}’")
    return (float.fromhex(match[1]) if "x" in text.lower() else float(match[1])) * _SECONDS[match[2]]


@command("sleep")
async def sleep(ctx: Context, options: Options) -> None:
    await ctx.sleep(sum(map(parse_duration, options.durations)))
