"""The variables that a new shell starts with."""

import os
from collections.abc import Mapping
from functools import lru_cache
from time import monotonic, time

from pybash.fs.layout import HOSTNAME
from pybash.kernel.loader import DEFAULT_PATH
from pybash.runtime.arrays import Associative, Indexed
from pybash.runtime.options import SET_OPTIONS, SHOPT_OPTIONS
from pybash.runtime.shell import Shell
from pybash.runtime.variables import Dynamic, Variable, Variables

VERSION = "5.2.15(1)-release"
MACHINE = "x86_64-pc-linux-gnu"
DEFAULT_IFS = " \t\n"


def _integer(text: str) -> int:
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 20 else 0


def _random(sh: Shell) -> str:
    """Bash's generator, so that a seeded script prints the same numbers."""
    seed, last = sh.random_state or (int.from_bytes(os.urandom(4)), 0)
    number = last
    while number == last:
        seed = (seed or 123459876) * 16807 % 0x7FFFFFFF
        number = (seed >> 16 ^ seed) & 32767
    sh.random_state = seed, number
    return str(number)


def _command(sh: Shell) -> str:
    from pybash.syntax.printer import show_head

    command = (sh.trapped[0] if sh.trapped else sh.site).command
    return show_head(command) if command else ""


def call_stack(sh: Shell) -> list[tuple[str, str, int]]:
    """Innermost first: each function's name, its file, and the line that called it."""
    files = [sh.source, *(file for _, _, file, _ in reversed(sh.calls))]
    calls = [(name, site.line) for name, site, _, _ in reversed(sh.calls)] + [("main", 0)] * (not sh.mode)
    return [(name, file, line) for (name, line), file in zip(calls, files, strict=False)]


def _function_names(sh: Shell) -> Indexed | None:
    return Indexed.of(name for name, _, _ in call_stack(sh)) if sh.vars.local_level else None


def _options(sh: Shell, names: list[str]) -> str:
    return ":".join(name for name in names if name in sh.options)


_PLAIN: dict[str, str | int] = {
    "BASH": "/usr/bin/bash",
    "BASH_VERSION": VERSION,
    "HOSTNAME": HOSTNAME,
    "HOSTTYPE": "x86_64",
    "IFS": DEFAULT_IFS,
    "MACHTYPE": MACHINE,
    "OPTERR": "1",
    "OSTYPE": "linux-gnu",
    "PATH": DEFAULT_PATH,
    "PS4": "+ ",
    "SHELL": "/bin/bash",
    "TERM": "dumb",
}
_DYNAMIC = {
    ("_", ""): Dynamic(lambda sh: sh.last_word),
    ("BASHOPTS", "r"): Dynamic(lambda sh: _options(sh, sorted(SHOPT_OPTIONS))),
    ("BASHPID", "i"): Dynamic(lambda sh: str(sh.process.pid)),
    ("BASH_ALIASES", "A"): Dynamic(lambda sh: Associative(sh.aliases)),
    ("BASH_ARGV0", ""): Dynamic(lambda sh: sh.name, lambda sh, value: setattr(sh, "name", value)),
    ("BASH_CMDS", "A"): Dynamic(lambda sh: Associative({name: entry[0] for name, entry in sh.hashed.items()})),
    ("BASH_COMMAND", ""): Dynamic(_command),
    ("BASH_LINENO", "a"): Dynamic(lambda sh: Indexed.of(str(line) for _, _, line in call_stack(sh))),
    ("BASH_SOURCE", "a"): Dynamic(lambda sh: Indexed.of(file for _, file, _ in call_stack(sh))),
    ("BASH_SUBSHELL", ""): Dynamic(lambda sh: str(sh.subshell_depth)),
    ("DIRSTACK", "a"): Dynamic(lambda sh: Indexed.of([sh.pwd, *sh.directories])),
    ("EPOCHREALTIME", ""): Dynamic(lambda sh: f"{time():.6f}"),
    ("EPOCHSECONDS", ""): Dynamic(lambda sh: str(int(time()))),
    ("FUNCNAME", "a"): Dynamic(_function_names),
    ("HISTCMD", "i"): Dynamic(lambda sh: str(len(sh.history))),
    ("LINENO", ""): Dynamic(lambda sh: str(sh.site.line)),
    ("PIPESTATUS", "a"): Dynamic(lambda sh: Indexed.of(map(str, getattr(sh.status, "stages", [sh.status])))),
    ("RANDOM", "i"): Dynamic(_random, lambda sh, value: setattr(sh, "random_state", (_integer(value) % 2**32, 0))),
    ("SECONDS", "i"): Dynamic(
        lambda sh: str(int(monotonic() - sh.started)),
        lambda sh, value: setattr(sh, "started", monotonic() - _integer(value)),
    ),
    ("SHELLOPTS", "r"): Dynamic(lambda sh: _options(sh, SET_OPTIONS)),
    ("SRANDOM", "i"): Dynamic(lambda sh: str(int.from_bytes(os.urandom(4)))),
}
SPECIAL = {name: Variable(dynamic, flags) for (name, flags), dynamic in _DYNAMIC.items()} | {
    "BASH_VERSINFO": Variable(Indexed.of(["5", "2", "15", "1", "release", MACHINE]), "ar"),
    "EUID": Variable("1000", "ir"),
    "GROUPS": Variable(Indexed.of(["1000"]), "a"),
    "OPTIND": Variable("1", "i"),
    "PPID": Variable("1", "ir"),
    "UID": Variable("1000", "ir"),
}


def initial_variables(env: Mapping[str, str], pwd: str, parent_pid: int) -> Variables:
    small = sum(map(len, env.values())) < 1 << 12
    variables = (_template if small else _template.__wrapped__)(tuple(env.items()), pwd).copy()
    if parent_pid != 1:
        variables.special["PPID"] = Variable(str(parent_pid), "ir")
    return variables


@lru_cache(maxsize=16)
def _template(pairs: tuple[tuple[str, str], ...], pwd: str) -> Variables:
    env, plain, special = dict(pairs), _PLAIN.copy(), SPECIAL.copy()
    special["OLDPWD"] = Variable(None, "x")
    for name, value in env.items():
        if name not in SPECIAL and name != "IFS" and not name.startswith("BASH_FUNC_"):
            special[name] = Variable(value, "x")
            plain.pop(name, None)
    special["PWD"] = Variable(pwd, "x")
    special["SHLVL"] = Variable(str(_integer(env.get("SHLVL", "")) + 1), "x")
    for name in ("SHELLOPTS", "BASHOPTS"):
        if name in env:
            special[name] = Variable(SPECIAL[name].value, "rx")
    variables = Variables(plain, special)
    variables.environment()  # for the copies to share
    return variables
