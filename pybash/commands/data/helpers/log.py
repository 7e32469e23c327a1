"""log: print a message with its level and fields."""

import json

from pybash.commands import Arguments, CommandError, Context, command, operands

_LEVELS = {"debug": 0, "info": 1, "warn": 2, "warning": 2, "error": 3}


class Options(Arguments):
    stop_at_operand = True
    words: list[str] = operands("WORD", least=2)


def _rank(level: str) -> int:
    if level.lower() not in _LEVELS:
        raise CommandError(f"unknown level '{level}'; use debug, info, warn or error")
    return _LEVELS[level.lower()]


@command(
    "log",
    usage="LEVEL MESSAGE [KEY=VALUE]...",
    notes="Levels are debug, info, warn and error. LOG_LEVEL sets the least (info); LOG_FORMAT=json prints JSON.",
)
async def log(ctx: Context, options: Options) -> None:
    level, *words = options.words
    if _rank(level) < _LEVELS.get(ctx.env.get("LOG_LEVEL", "").lower(), 1):
        return
    level = level.upper().removesuffix("ING")
    if ctx.env.get("LOG_FORMAT") != "json":
        return await ctx.stdout.print(f"[{level}] {' '.join(words)}\n")
    record = {"level": level, "message": words[0]}
    for word in words[1:]:
        key, equals, value = word.partition("=")
        if equals and key not in ("level", "message"):
            record[key] = value
        else:
            record["message"] += " " + word
    await ctx.stdout.print(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")
