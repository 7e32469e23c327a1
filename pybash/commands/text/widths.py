"""Text on a terminal: how many columns it takes, and how to show what cannot be printed."""

from functools import lru_cache

_PRINTABLE = bytes(range(32, 127))


@lru_cache(maxsize=1 << 13)
def _character_width(char: str) -> int:
    from wcwidth import wcwidth

    return max(int(wcwidth(char)), 0)


def is_narrow(text: str) -> bool:
    """Whether it is plain that each character takes one column."""
    return text.isascii() and not text.encode().translate(None, _PRINTABLE)


def width(text: str) -> int:
    """Characters that cannot be printed take none."""
    return len(text) if text.isascii() and text.isprintable() else sum(map(_character_width, text))


def caret_name(byte: int) -> str:
    """A byte in printable ASCII, as `cat -v` shows it."""
    low = byte & 127
    return "M-" * (byte > 127) + (chr(low) if 32 <= low < 127 else "^" + chr(low ^ 64))
