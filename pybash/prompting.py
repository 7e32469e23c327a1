"""What an interactive front end needs from a session, without disturbing it."""

import re

from pybash.bash import Bash
from pybash.syntax.parser import Parser
from pybash.syntax.quoting import backslash_quote, single_quote
from pybash.syntax.scanner import ParseError

_LAST_WORD = re.compile(r"(?:\\.|[^\s;&|()<>=])*\Z")
_COMMAND_POSITION = re.compile(r"(?:^|[;&|(\n]|\b(?:then|do|else|if|while|until|xargs|time)\s)\s*\Z")


def is_incomplete(script: str) -> bool:
    """Whether bash would ask for another line."""
    parser = Parser(script + "\n")
    parser.extglob = True
    try:
        parser.script()
    except ParseError as error:
        return error.incomplete
    return bool(parser.warnings) or (len(script) - len(script.rstrip("\\"))) % 2 == 1


def completions(bash: Bash, line: str) -> tuple[int, list[str]]:
    """The length of the word at the end of `line`, and what could replace it."""
    found = _LAST_WORD.search(line)
    assert found is not None
    word = re.sub(r"\\(.)", r"\1", found[0])
    if word.startswith("$"):
        script = f"compgen -v -P '$' -- {single_quote(word[1:])}"
    elif "/" not in word and _COMMAND_POSITION.search(line[: found.start()]):
        script = f"compgen -c -- {single_quote(word)}"
    else:
        script = f"compgen -d -S / -- {single_quote(word)}; compgen -f -- {single_quote(word)}"
    names = set(bash.exec(script, aside=True).stdout.splitlines())
    names -= {name[:-1] for name in names if name.endswith("/")}
    return len(found[0]), sorted(names if word.startswith("$") else map(backslash_quote, names))
