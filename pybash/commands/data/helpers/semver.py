"""semver: compare, check, bump and sort semantic versions."""

import operator
import re
from typing import Any

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands
from pybash.commands.data.reading import read_text

_NUMBER, _NAMES = "(0|[1-9][0-9]{0,99})", r"([0-9A-Za-z-]++(?:\.[0-9A-Za-z-]++)*+)"
_VERSION = re.compile(rf"[vV]?{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_NAMES})?(?:\+{_NAMES})?")
_PARTS = ("major", "minor", "patch", "pre", "build")
_TESTS = {"gt": operator.gt, "lt": operator.lt, "eq": operator.eq, "gte": operator.ge, "lte": operator.le}
_USAGE = "{compare|gt|lt|eq|gte|lte A B | parse|valid VERSION | bump major|minor|patch VERSION | sort [-r]}"


class Options(Arguments):
    reverse: bool = flag("-r", "--reverse", help="sort the newest first")
    words: list[str] = operands("WORD", least=1)


def _parts(text: str) -> tuple[str, ...]:
    if not (match := _VERSION.fullmatch(text)):
        raise CommandError(f"'{text}' is not a version such as 1.2.3")
    return match.groups("")


def _precedence(text: str) -> tuple[Any, ...]:
    *numbers, pre, _ = _parts(text)
    names = [(0, len(name), name) if name.isdigit() else (1, 0, name) for name in pre.split(".")]
    return *map(int, numbers), not pre, names


@command("semver", usage=_USAGE, notes="The tests answer with their status. `sort` reads lines.", failure=2)
async def semver(ctx: Context, options: Options) -> int:
    match options.words:
        case ["valid", text]:
            return int(not _VERSION.fullmatch(text))
        case [test, left, right] if test in _TESTS:
            return int(not _TESTS[test](_precedence(left), _precedence(right)))
        case ["compare", left, right]:
            lines = [str((_precedence(left) > _precedence(right)) - (_precedence(left) < _precedence(right)))]
        case ["parse", text]:
            lines = [f"{name}={part}" for name, part in zip(_PARTS, _parts(text), strict=True) if part]
        case ["bump", "major" | "minor" | "patch" as part, text]:
            numbers, place = _parts(text), _PARTS.index(part)
            lines = [".".join([*numbers[:place], str(int(numbers[place]) + 1), "0", "0"][:3])]
        case ["sort", *texts]:
            texts = texts or (await read_text(ctx, "-", 100)).split()
            lines = sorted(texts, key=_precedence, reverse=options.reverse)
        case _:
            raise UsageError(f"usage: semver {_USAGE}")
    await ctx.stdout.print("".join(line + "\n" for line in lines))
    return 0
