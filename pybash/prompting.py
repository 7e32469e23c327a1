"""What an interactive front end needs from a session, without disturbing it."""

import re

from pybash.syntax.parser import Parser
from pybash.syntax.quoting import backslash_quote, single_quote
from pybash.syntax.scanner import ParseError

_LAST_WORD = re.compile(r"(?:\\.|[^\s;&|()<>=])*\Z")
_COMMAND_POSITION = re.compile(r"(?:^|[;&|(\n]|\b(?:then|do|else|if|while|until|xargs|time)\s)\s*\Z")
_PATHS = r"""for path in START*; do
  if [[ -d $path ]]; then path+=/; fi
  if [[ -e $path || -L $path ]]; then builtin printf '%s\0' "$path"; fi
done"""


def is_incomplete(script: str) -> bool:
    """Whether bash would ask for another line."""
    parser = Parser(script + "\n")
    parser.extglob = True
    try:
        parser.script()
    except ParseError as error:
        return error.incomplete
    return bool(parser.warnings) or (len(script) - len(script.rstrip("\\"))) % 2 == 1


class WordCompleter:
    """For the word at the end of a line. Run `script` in the shell, `aside`, and pass what it prints to `words`."""

    def __init__(self, line: str) -> None:
        found = _LAST_WORD.search(line)
        assert found is not None
        self.typed = found[0]
        word = re.sub(r"\\(.)", r"\1", self.typed)
        self._kept = next((start for start in ("$", "~/") if self.typed.startswith(start)), "")  # it must not be quoted
        rest = single_quote(word[len(self._kept) :])
        self._lists_paths = self._kept != "$" and ("/" in word or not _COMMAND_POSITION.search(line[: found.start()]))
        if self._lists_paths:
            self.script = "builtin cd ~ && " * bool(self._kept) + _PATHS.replace("START", rest)
        else:
            self.script = f"builtin compgen {'-v' if self._kept else '-c'} -- {rest}"

    def words(self, output: str) -> list[str]:
        """What could replace `typed`."""
        names = set(output.split("\0" if self._lists_paths else "\n")) - {""}
        return sorted(self._kept + backslash_quote(name) for name in names)
