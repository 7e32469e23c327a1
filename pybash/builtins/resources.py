"""umask, ulimit and times."""

from math import inf
from time import monotonic

from pybash.builtins.declaration import builtin, integer, parse_flags, parse_options
from pybash.runtime.control import BuiltinError
from pybash.runtime.modes import apply_mode
from pybash.runtime.shell import Shell

_RESOURCES = {
    "R": ("real-time non-blocking time", "microseconds", inf),
    "c": ("core file size", "blocks", 0),
    "d": ("data seg size", "kbytes", inf),
    "e": ("scheduling priority", "", 0),
    "f": ("file size", "blocks", inf),
    "i": ("pending signals", "", 1024),
    "l": ("max locked memory", "kbytes", 8192),
    "m": ("max memory size", "kbytes", inf),
    "n": ("open files", "", 1024),
    "p": ("pipe size", "512 bytes", 8),
    "q": ("POSIX message queues", "bytes", 819200),
    "r": ("real-time priority", "", 0),
    "s": ("stack size", "kbytes", 8192),
    "t": ("cpu time", "seconds", inf),
    "u": ("max user processes", "", 1000),
    "v": ("virtual memory", "kbytes", inf),
    "x": ("file locks", "", inf),
}


@builtin("umask [-p] [-S] [mode]")
def umask(sh: Shell, argv: list[str]) -> int:
    """Set or print the permissions that new files do not get: -S symbolically, -p as a command."""
    flags, operands = parse_flags(argv, "pS")
    if operands and operands[0][:1].isdigit():
        if operands[0].strip("01234567") or int(operands[0][:20], 8) > 0o7777:
            raise BuiltinError(f"{operands[0]}: octal number out of range")
        sh.fs.umask = int(operands[0][:20], 8) & 0o777
    elif operands:
        for clause in operands[0].split(","):
            action = clause.lstrip("ugoa")
            if action[:1] not in ("+", "-", "="):
                raise BuiltinError(f"`{action[:1]}': invalid symbolic mode operator")
            if wrong := action[1:].lstrip("rwx"):
                raise BuiltinError(f"`{wrong[0]}': invalid symbolic mode character")
        sh.fs.umask = ~apply_mode(operands[0], ~sh.fs.umask & 0o777) & 0o777
    if not operands or "S" in flags:
        allowed = ~sh.fs.umask
        symbolic = ",".join(
            f"{who}=" + "".join(letter for bit, letter in zip((4, 2, 1), "rwx", strict=True) if allowed >> shift & bit)
            for who, shift in (("u", 6), ("g", 3), ("o", 0))
        )
        prefix = ("umask -S " if "S" in flags else "umask ") * ("p" in flags and not operands)
        sh.write(prefix + (symbolic if "S" in flags else f"{sh.fs.umask:04o}") + "\n")
    return 0


@builtin("ulimit [-SHacdefilmnpqrstuvxR] [limit]")
def ulimit(sh: Shell, argv: list[str]) -> int:
    """Print or lower resource limits: -S the soft and -H the hard one, -a all. What binds a script is `Limits`."""
    options, operands = parse_options(argv, "SHa" + "".join(_RESOURCES))
    flags = dict(options)
    if operands[1:] and operands[1][:1] == "-":  # as in `ulimit -f 1 -t 2`
        kinds = [f"-{letter}" for letter in "SH" if letter in flags]
        return ulimit(sh, argv[: 1 - len(operands)]) or ulimit(sh, [argv[0], *kinds, *operands[1:]])
    letters = list(_RESOURCES) if "a" in flags else [letter for letter in flags if letter in _RESOURCES] or ["f"]
    for letter in letters:
        title, unit, default = _RESOURCES[letter]
        soft, hard = sh.ulimits.get(letter) or (default, {"c": inf, "s": inf, "n": 1 << 20}.get(letter, default))
        if operands and "a" not in flags and letter == letters[-1]:
            named = {"unlimited": inf, "soft": soft, "hard": hard}.get(operands[0])
            value = integer(operands[0]) if named is None else named
            if value is None or value < 0 or (value != inf and unit in ("blocks", "kbytes") and value >= 1 << 54):
                raise BuiltinError(f"{operands[0]}: invalid number")
            both = ("S" in flags) == ("H" in flags)
            new = value if both or "S" in flags else soft, value if both or "H" in flags else hard
            if new[0] > new[1] or new[1] > hard:
                reason = "Operation not permitted" if new[1] > hard else "Invalid argument"
                raise BuiltinError(f"{title}: cannot modify limit: {reason}")
            sh.ulimits = {**sh.ulimits, letter: new}
        else:
            shown = hard if "H" in flags and "S" not in flags else soft
            label = f"{title:20} {f'({unit}, -{letter})' if unit else f'(-{letter})':>19} " * (len(letters) > 1)
            sh.write(f"{label}{'unlimited' if shown == inf else shown}\n")
    return 0


@builtin("times")
def times(sh: Shell, argv: list[str]) -> int:
    """Print the time used by the shell, and then by its children. Here all of it counts as the shell's own."""
    minutes, seconds = divmod(monotonic() - sh.started, 60)
    sh.write(f"{minutes:.0f}m{seconds:.3f}s 0m0.000s\n0m0.000s 0m0.000s\n")
    return 0
