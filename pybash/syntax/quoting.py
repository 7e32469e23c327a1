"""Writing a string so that the shell would read it back, in the styles of bash and of coreutils."""

import re

from pybash.lazy import regex
from pybash.text import encode

_CONTROLS = {"\a": "\\a", "\b": "\\b", "\t": "\\t", "\n": "\\n", "\v": "\\v", "\f": "\\f", "\r": "\\r"}
_BASH_CONTROLS = _CONTROLS | {"\x1b": "\\E", "\\": "\\\\", "'": "\\'"}
_META = regex(r"""[ \t\n'"\\|&;()<>!{}*\[?\]^$`]|^[#~]|(?<=[=:])~""")
_NAME_META = regex(r"""[ '"\\|&;()<>!*\[?^$`=:]|^[#~]|^[{}]$""")
_SPACES = dict.fromkeys([0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " ")


def is_printable(text: str) -> bool:
    return text.isprintable() or text.translate(_SPACES).isprintable()


def _escape(char: str, names: dict[str, str]) -> str:
    return names.get(char) or (char if is_printable(char) else "".join(f"\\{byte:03o}" for byte in encode(char)))


def single_quote(text: str) -> str:
    return "\\'" if text == "'" else "'" + text.replace("'", "'\\''") + "'"


def ansi_quote(text: str) -> str:
    return "$'" + "".join(_escape(char, _BASH_CONTROLS) for char in text) + "'"


def always_quote(text: str) -> str:
    """As `${name@Q}`."""
    return single_quote(text) if is_printable(text) else ansi_quote(text)


def quote(text: str) -> str:
    """As `set`: only where it is needed."""
    return text if text and is_printable(text) and not _META.search(text) else always_quote(text)


def trace_quote(text: str) -> str:
    """As `set -x`, which prefers plain quotes."""
    return single_quote(text) if _META.search(text) else quote(text)


def double_quote(text: str) -> str:
    """As `declare -p`."""
    return '"' + re.sub(r'["\\$`]', r"\\\g<0>", text) + '"' if is_printable(text) else ansi_quote(text)


def backslash_quote(text: str) -> str:
    """As `printf %q`."""
    if not text or not is_printable(text):
        return always_quote(text)
    return _META.sub(r"\\\g<0>", text).replace(",", "\\,")


def quote_name(name: str, always: bool = False) -> str:
    """A file name as coreutils shows it in a message."""
    if is_printable(name):
        if name and not always and not _NAME_META.search(name):
            return name
        return f'"{name}"' if "'" in name and not re.search(r'["\\$`!]', name) else single_quote(name)
    from itertools import groupby

    runs = [(printable, "".join(run)) for printable, run in groupby(name, is_printable)]
    parts = [
        single_quote(run) if printable else "$'" + "".join(_escape(char, _CONTROLS) for char in run) + "'"
        for printable, run in runs
    ]
    return ("" if runs[0][0] else "''") + "".join(parts)
