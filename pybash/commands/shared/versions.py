"""GNU's order for names with version numbers in them, as in `sort -V` and `ls -v`."""

import re
from typing import Any

# A tilde comes before the end of a run of non-digits, which comes before letters, which come before everything else.
_RANKS = {byte: 0 if byte == 126 else byte if bytes([byte]).isalpha() else byte + 256 for byte in range(256)}
_END = "\1"
_RUNS = re.compile(r"([^0-9]*)0*([0-9]*)")
_EXTENSION = re.compile(r"[A-Za-z~][A-Za-z0-9~]*")


def _runs(name: str) -> list[tuple[str, int, str]]:
    return [(text.translate(_RANKS) + _END, len(digits), digits) for text, digits in _RUNS.findall(name)]


def version_key(name: bytes) -> tuple[Any, ...]:
    """Hidden names come first, and extensions count only between names that are otherwise equal."""
    if name in (b"", b".", b".."):
        return 0, name
    text = name.decode("latin-1")
    parts = text.split(".")
    while len(parts) > 1 and parts != ["", parts[1]] and _EXTENSION.fullmatch(parts[-1]):
        parts.pop()
    return 1 if text[0] == "." else 2, _runs(".".join(parts)), _runs(text)
