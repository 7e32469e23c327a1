"""Options and operand syntax that several text commands have in common."""

import re
import sys
from collections.abc import Callable

from pybash.commands import Arguments, CommandError, Context, UsageError, either, flag, operands
from pybash.lazy import script_cache
from pybash.syntax.quoting import quote_name
from pybash.text import decode, encode

UNBOUNDED = sys.maxsize
Ranges = list[tuple[int, int]]


class LineOptions(Arguments):
    end: bytes = flag("-z", "--zero-terminated", value=b"\0", default=b"\n", help="lines end with NUL, not newline")


class MergeOptions(LineOptions):
    """For comm and join."""

    check: bool | None = either(
        flag("--check-order", help="stop at the first line that is out of order"),
        flag("--nocheck-order", value=False, help="do not check the order"),
    )
    files: list[str] = operands("FILE", least=2, most=2)


def field_separator(text: str) -> bytes:
    """The value of -t in sort and join. It may be empty."""
    if text != "\\0" and len(encode(text)) > 1:
        raise ValueError(f"multi-character tab ‘{text}’")
    return b"\0" if text == "\\0" else encode(text)


def integer(what: str, least: int | None = 0) -> Callable[[str], int]:
    """A parser of decimal numbers, whose complaint is `invalid WHAT`. Huge ones are capped."""

    def parse(text: str) -> int:
        if not re.fullmatch(r"\s*[-+]?[0-9]{1,99}", text, re.ASCII):
            raise ValueError(f"invalid {what}: ‘{text}’")
        if least is not None and int(text) < least:
            raise ValueError(f"invalid {what}: ‘{text}’" + ": Numerical result out of range" * (least > 0))
        return int(text) if least is None else min(int(text), UNBOUNDED)

    return parse


@script_cache(maxsize=64)
def parse_ranges(text: str, fields: bool) -> Ranges:
    """A list such as `1,3-5,8-`, as sorted slice bounds. Ranges that overlap are joined; those that touch are not."""
    what = "field" if fields else "byte/character position"
    ranges = []
    for part in re.split("[, \t]", text):
        first, dash, last = part.partition("-")
        if "-" in last:
            raise UsageError("invalid field range" if fields else "invalid byte or character range")
        if rest := part.lstrip("0123456789-"):
            raise UsageError(f"invalid {'field value' if fields else what} ‘{rest}’")
        if max(len(first.lstrip("0")), len(last.lstrip("0"))) > 19:
            raise UsageError(f"{'field number' if fields else 'byte/character offset'} ‘{part}’ is too large")
        if part == "-":
            raise UsageError("invalid range with no endpoint: -")
        start = int(first[-19:] or bool(dash))
        stop = int(last[-19:] or UNBOUNDED) if dash else start
        if not start:
            raise UsageError(f"{what}s are numbered from 1")
        if stop < start:
            raise UsageError("invalid decreasing range")
        ranges.append((min(start, UNBOUNDED) - 1, min(stop, UNBOUNDED)))
    merged: Ranges = []
    for start, stop in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        else:
            merged.append((start, stop))
    return merged


async def listed_files(ctx: Context, listing: str | None, given: list[str]) -> list[str]:
    """The operands, or the names in the file given to `--files0-from`."""
    if listing is None:
        return given
    if given:
        raise UsageError(f"extra operand '{given[0]}'\nfile operands cannot be combined with --files0-from")
    try:
        return list(map(decode, await (await ctx.open(listing)).read_lines(b"\0")))
    except OSError as error:
        raise CommandError(f"cannot open {quote_name(listing, True)} for reading: {error.strerror}") from None
