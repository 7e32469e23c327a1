"""Regular expressions among a command's arguments. The engine is loaded when the first is met."""

import re
from typing import TYPE_CHECKING

from pybash.commands.context import CommandError

if TYPE_CHECKING:
    from pybash.pattern import Regex

_FROM_EMACS = {"+": "\\+", "?": "\\?", "\\+": "+", "\\?": "?", "\\{": "{", "\\}": "}"}


def basic_regex(source: str) -> "Regex":
    from pybash.pattern import PatternError, compile_regex

    try:
        return compile_regex(source, "bre")
    except PatternError as error:
        raise CommandError(str(error)) from None


def emacs_to_basic(source: str) -> str:
    """Emacs's syntax is the basic one, but with bare + and ?, and no intervals."""
    return re.sub(r"\\.|\[\^?\]?[^]]*\]|[+?]", lambda match: _FROM_EMACS.get(match[0], match[0]), source)
