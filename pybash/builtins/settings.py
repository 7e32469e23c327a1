"""set, shopt and shift."""

from pybash.builtins.declaration import builtin, complain, parse_flags, usage_error
from pybash.builtins.flow import numeric_operand
from pybash.runtime.control import BuiltinError
from pybash.runtime.fields import check_words
from pybash.runtime.options import LETTERS, SET_OPTIONS, SHOPT_OPTIONS
from pybash.runtime.shell import Shell


def switch(sh: Shell, name: str, on: bool) -> None:
    """Set an option, and those that go with it."""
    if name == "keyword" and on:
        raise BuiltinError("-k: assignments among a command's arguments are not supported", 2)
    sh.set_option(name, on)
    if name == "interactive":
        for implied in ("expand_aliases", "histexpand", "emacs"):
            sh.set_option(implied, on)
    elif name == "posix":
        for implied in ("expand_aliases", "shift_verbose", *["inherit_errexit"] * on):
            sh.set_option(implied, on)
    elif name in ("vi", "emacs") and on:
        sh.set_option("vi" if name == "emacs" else "emacs", False)
    elif name == "extdebug":
        sh.set_option("functrace", on)
        sh.set_option("errtrace", on)


def _show(sh: Shell, name: str, as_command: bool) -> None:
    on = name in sh.options
    if not as_command:
        sh.write(f"{name:15}\t{'on' if on else 'off'}\n")
    elif name in SET_OPTIONS:
        sh.write(f"set {'-' if on else '+'}o {name}\n")
    else:
        sh.write(f"shopt -{'s' if on else 'u'} {name}\n")


@builtin("set [-abefhkmnptuvxBCEHPT] [-o option-name] [--] [-] [arg ...]")
def set_(sh: Shell, argv: list[str]) -> int:
    """Turn options on (-) or off (+), and set the positional parameters. Alone, print the variables.

    -e exit on failure, -u fail on unset variables, -x trace, -f no globs, -a export all, -C keep existing files;
    `set -o` lists the long names.
    """
    if len(argv) == 1:
        from pybash.builtins.declare import print_assignments

        print_assignments(sh)
    remaining, changes, replace = argv[:0:-1], [], False
    while remaining and remaining[-1][:1] in ("-", "+"):
        word = remaining.pop()
        if word in ("-", "--"):
            replace = word == "--"
            changes += [("xtrace", False), ("verbose", False)] * (word == "-")
            break
        for letter in word[1:]:
            if letter == "o" and (not remaining or remaining[-1][:1] in ("-", "+", "")):
                for name in SET_OPTIONS:
                    _show(sh, name, as_command=word[0] == "+")
            elif letter == "o" or letter in LETTERS:
                changes.append((LETTERS.get(letter) or remaining.pop(), word[0] == "-"))
            else:
                raise usage_error(f"{word[0]}{letter}: invalid option")
    for name, on in changes:
        if name not in SET_OPTIONS:
            raise BuiltinError(f"{name}: invalid option name", 2)
        switch(sh, name, on)
    if remaining or replace:
        check_words(sh, len(remaining), 0)
        sh.args = remaining[::-1]
    return 0


@builtin("shopt [-pqsu] [-o] [optname ...]")
def shopt(sh: Shell, argv: list[str]) -> int:
    """Set (-s), unset (-u), test (-q) or print (-p) the shell's further options; with -o, those of `set`."""
    flags, names = parse_flags(argv, "pqsuo")
    if "s" in flags and "u" in flags:
        raise BuiltinError("cannot set and unset shell options simultaneously")
    known, changing, status = SET_OPTIONS if "o" in flags else SHOPT_OPTIONS, "s" in flags or "u" in flags, 0
    for name in names or known:
        if name not in known:
            status = complain(sh, argv, f"{name}: invalid {'' if 'o' in flags else 'shell '}option name")
        elif names and changing:
            switch(sh, name, "s" in flags)
        else:
            status |= bool(names) and name not in sh.options
            if "q" not in flags and (not changing or (name in sh.options) == ("s" in flags)):
                _show(sh, name, as_command="p" in flags)
    return status


@builtin("shift [n]")
def shift(sh: Shell, argv: list[str]) -> int:
    """Drop the first N positional parameters, by default one."""
    count = numeric_operand(sh, argv, 1)
    if count is None:
        return 1
    if not 0 <= count <= len(sh.args):
        raise BuiltinError(f"{count}: shift count out of range" if count < 0 or "shift_verbose" in sh.options else "")
    if sh.args is not sh.unshared_args:
        sh.args = sh.unshared_args = sh.args.copy()
    del sh.args[:count]
    return 0
