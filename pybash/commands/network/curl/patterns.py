"""URLs with {lists} and [ranges]."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from pybash.commands import CommandError, Context
from pybash.kernel.budget import OBJECT_SIZE

_PIECE = re.compile(
    r"\\(?P<escaped>[][{}])|\{(?P<list>[^][{}]+)\}"
    r"|\[(?P<range>[0-9]{1,18}-[0-9]{1,18}|[a-z]-[a-z]|[A-Z]-[A-Z])(?::(?P<step>[1-9][0-9]{0,8}))?\]"
    r"|(?P<text>\[\]|\[[0-9a-fA-F.]*:[0-9a-fA-F:.]*\]|[^][{}\\]+|\\)|."
)


def _range(ctx: Context, text: str, step: int) -> list[str]:
    first, last = text.split("-")
    if first.isalpha():
        return [chr(code) for code in range(ord(first), ord(last) + 1, step)]
    ctx.hold(max(0, int(last) - int(first)) // step * OBJECT_SIZE)
    return [str(number).zfill(len(first)) for number in range(int(first), int(last) + 1, step)]


def expand(ctx: Context, pattern: str) -> Iterator[tuple[str, Sequence[str]]]:
    """Each URL, with the choices that made it: #1, #2 and so on in an output's name."""
    pieces: list[list[str]] = []
    varying: list[int] = []
    for match in _PIECE.finditer(pattern):
        if text := match["escaped"] or match["text"]:
            pieces.append([text])
            continue
        varying.append(len(pieces))
        if match["range"]:
            pieces.append(_range(ctx, match["range"], int(match["step"] or 1)))
        else:
            pieces.append(match["list"].split(",") if match["list"] else [])
        if not pieces[-1]:
            problem = "bad range" if match[0][0] == "[" else "unmatched brace or bracket"
            raise CommandError(f"(3) {problem} in URL position {match.start() + 2} (-g turns patterns off)", 3)
    for choice in product(*pieces):
        yield "".join(choice), [choice[index] for index in varying]
