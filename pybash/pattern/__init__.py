"""One engine for regular expressions and globs. It works on `str`, with invalid bytes as `pybash.text` decodes them.

Every syntax parses to one tree. A search runs on `re` when `cost` shows that its worst case on this text is small and
`longest` shows that it gives POSIX's answer. Otherwise it runs on `matcher`, whose time is linear in the text.

Callers need do nothing about limits: the scheduler puts the running `exec`'s budget in `watchdog.BUDGET`, and a long
search raises `LimitExceeded` from it. A search does not give way, so pause between searches as in any other loop.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pybash.pattern.matcher import Match
    from pybash.pattern.regex import Regex, compile_regex
    from pybash.pattern.tree import PatternError

__all__ = ["Match", "PatternError", "Regex", "compile_regex"]


def __getattr__(name: str) -> Any:
    """Load the engine on first use: most scripts need only the simple shapes in `glob`."""
    if name not in __all__:
        raise AttributeError(name)
    value = globals()[name] = getattr(import_module("pybash.pattern.regex"), name)
    return value
