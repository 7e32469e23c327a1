"""GNU's order for names with version numbers in them, as in `sort -V` and `ls -v`."""

import re
from collections.abc import Callable

from pybash.commands.shared.bulk import Memo

# A tilde comes before the end of a run of non-digits, which comes before letters, which come before everything else.
_ORDER = sorted(range(256), key=lambda byte: (byte != 126, not bytes([byte]).isalpha()))
_RANKS = {byte: rank + bool(rank) for rank, byte in enumerate(byte for byte in _ORDER if not 48 <= byte < 58)}
_END = "\1"
_RUN = re.compile(r"[^0-9]*[0-9]*")
_EXTENSION = re.compile(r"[A-Za-z~][A-Za-z0-9~]*")


def _rank(run: str) -> str:
    text = run.rstrip("0123456789")
    digits = run[len(text) :].lstrip("0")
    return f"{text.translate(_RANKS)}{_END}{chr(len(digits) >> 16)}{chr(len(digits) & 0xFFFF)}{digits}"


def version_key(name: bytes, rank: Callable[[str], str] = _rank) -> str:
    """Hidden names come first, and extensions count only between names that are otherwise equal."""
    text = name.decode("latin-1")
    if text in ("", ".", ".."):
        return "0" + text
    stem = whole = "".join(map(rank, _RUN.findall(text)))
    if "." in text and text.rpartition(".")[2] >= "A":
        parts = text.split(".")
        while len(parts) > 1 and parts != ["", parts[1]] and _EXTENSION.fullmatch(parts[-1]):
            parts.pop()
        stem = "".join(map(rank, _RUN.findall(".".join(parts))))
    return f"{'1' if text[0] == '.' else '2'}{stem}{whole}"


def version_keys(names: list[bytes]) -> list[str]:
    rank = Memo(_rank).__getitem__
    return [version_key(name, rank) for name in names]
