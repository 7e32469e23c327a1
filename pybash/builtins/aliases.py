"""alias and unalias."""

import re

from pybash.builtins.declaration import builtin, complain, parse_flags, usage_error
from pybash.runtime.shell import Shell
from pybash.syntax.quoting import single_quote


@builtin("alias [-p] [name[=value] ... ]")
def alias(sh: Shell, argv: list[str]) -> int:
    """Define or print aliases. A script expands them only after `shopt -s expand_aliases`."""
    flags, words = parse_flags(argv, "p")
    status = 0
    for word in (sorted(sh.aliases) if flags or not words else []) + words:
        name, equals, value = word.partition("=")
        if equals and name:
            if re.search(r"""[ \t\n;&|()<>\\$`'"/]""", name):
                status = complain(sh, argv, f"`{name}': invalid alias name")
            else:
                sh.aliases = {**sh.aliases, name: value}
        elif word in sh.aliases:
            prefix = "" if "posix" in sh.options and not flags else "alias " + "-- " * word.startswith("-")
            sh.write(f"{prefix}{word}={single_quote(sh.aliases[word])}\n")
        else:
            status = complain(sh, argv, f"{word}: not found")
    return status


@builtin("unalias [-a] name [name ...]")
def unalias(sh: Shell, argv: list[str]) -> int:
    """Remove aliases; with -a, all of them."""
    flags, names = parse_flags(argv, "a")
    if not flags and not names:
        raise usage_error()
    statuses = [complain(sh, argv, f"{name}: not found") for name in names if name not in sh.aliases and not flags]
    sh.aliases = {} if flags else {name: value for name, value in sh.aliases.items() if name not in names}
    return max(statuses, default=0)
