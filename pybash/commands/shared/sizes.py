"""Sizes with GNU's suffixes, read and written."""

import re
from typing import NamedTuple

PREFIXES = "KMGTPEZY"


def parse_size(text: str) -> int:
    """Such as 12, 3b (512 each), 2K or 2KiB (1024), 2KB (1000), or just M. Raises `ValueError`, and has no ceiling."""
    if text.isdigit() and text.isascii() and len(text) <= 100:
        return int(text)
    match = re.fullmatch(r"(?:\s*\+?([0-9]{1,100}))?(?:(b)|([kKmMgGtTPEZY])(B|D|iB)?)?", text)
    if not match or not text:
        raise ValueError(f"invalid size: ‘{text}’")
    digits, blocks, prefix, suffix = match.groups()
    power = PREFIXES.index(prefix.upper()) + 1 if prefix else 0
    unit: int = 512 if blocks else (1000 if suffix in ("B", "D") else 1024) ** power
    return int(digits or 1) * unit


def human_size(size: int, base: int = 1024) -> str:
    """As `ls -h`, or `--si` for a base of 1000: rounded up, with one decimal below ten."""
    if size < base:
        return str(size)
    power = 1
    while size > (base - 1) * base**power and power < len(PREFIXES):
        power += 1
    prefix = "k" if (base, power) == (1000, 1) else PREFIXES[power - 1]
    tenths = -(-size * 10 // base**power)
    return f"{tenths // 10}.{tenths % 10}{prefix}" if tenths < 100 else f"{-(-size // base**power)}{prefix}"


class Unit(NamedTuple):
    """How ls, du and df show a size: in blocks of `size`, or else with the prefix that suits it."""

    size: int
    suffix: str = ""
    human: bool = False

    def show(self, size: int) -> str:
        return human_size(size, self.size) if self.human else f"{-(-size // self.size)}{self.suffix}"


BYTES, KIBIBYTES, HUMAN, SI = Unit(1), Unit(1024), Unit(1024, human=True), Unit(1000, human=True)


def parse_unit(text: str) -> Unit:
    """The value of `--block-size`."""
    if text in ("human-readable", "si"):
        return SI if text == "si" else HUMAN
    text = text.removeprefix("'")  # asks for the locale's thousands separator, and ours has none
    try:
        size = parse_size(text)
    except ValueError:
        size = 0
    if not size:
        raise ValueError(f"invalid --block-size argument '{text}'")
    return Unit(size, "" if text[0].isdigit() else "kB" if size == 1000 else text[0].upper() + text[1:])
