"""history and fc. A script's lines are recorded only after `set -o history`."""

from pybash.builtins.declaration import builtin, integer, parse_flags
from pybash.runtime.control import BuiltinError
from pybash.runtime.shell import Shell
from pybash.runtime.traps import evaluate
from pybash.text import decode, encode


class _Saved(str):
    """A line that `history -a` leaves out, since it has been in a file."""


def _earlier(sh: Shell) -> tuple[str, ...]:
    """The history without the running command."""
    return sh.history[:-1] if "history" in sh.options else sh.history


@builtin("history [-c] [-d offset] [n] or history -anrw [filename] or history -ps arg [arg...]")
async def history(sh: Shell, argv: list[str]) -> int:
    """List the last N commands. -c clears, -d deletes and -s adds; -r and -n read a file, -w and -a write one."""
    flags, operands = parse_flags(argv, "acd:npsrw")
    sh.history = sh.history[max(len(sh.history) - sh.history_size, 0) :] if "c" not in flags else ()
    if "d" in flags:
        first, _, last = flags["d"][1:].partition("-")
        places = [integer(text) or 0 for text in (flags["d"][:1] + first, last or flags["d"][:1] + first)]
        start, end = (place - 1 if place > 0 else len(sh.history) + place for place in places)
        if not 0 <= start <= end < len(sh.history):
            raise BuiltinError(f"{flags['d']}: history position out of range")
        sh.history = sh.history[:start] + sh.history[end + 1 :]
    elif "s" in flags:
        sh.budget.reserve(sum(map(len, operands)))
        sh.history = (*_earlier(sh), " ".join(operands)) if operands else sh.history
    elif "p" in flags:
        sh.write("".join(word + "\n" for word in operands))
    elif flags.keys() & set("anrw"):
        path = operands[0] if operands else sh.setting("HISTFILE") or f"{sh.setting('HOME')}/.history"
        try:
            if "w" in flags or "a" in flags:
                text = "".join(line + "\n" for line in sh.history if "w" in flags or type(line) is not _Saved)
                await sh.fs.write_bytes(path, encode(text), "w" if "w" in flags else "a", 0o600)
                sh.history = sh.history if "w" in flags else tuple(map(_Saved, sh.history))
            else:
                lines = tuple(map(_Saved, filter(None, decode(await sh.fs.read_bytes(path)).split("\n"))))
                sh.history += lines[sh.history_read if "n" in flags else 0 :]
                sh.history_read = len(lines)
        except OSError as error:
            raise BuiltinError(f"{path}: {error.strerror}") from None
    elif not flags:
        count = integer(operands[0]) if operands else len(sh.history)
        if count is None or len(operands) > 1:
            raise BuiltinError(f"{operands[0]}: numeric argument required" if count is None else "too many arguments")
        rows = [f"{number:5}  {line}\n" for number, line in enumerate(sh.history, 1)]
        sh.write("".join(rows[max(len(rows) - abs(count), 0) :]))
    return 0


def _entry(lines: tuple[str, ...], spec: str) -> int:
    number = integer(spec)
    if number is not None:
        return max(0, min(number - 1 if number > 0 else len(lines) + number, len(lines) - 1))
    for place in reversed(range(len(lines))):
        if lines[place].startswith(spec):
            return place
    raise BuiltinError("no command found")


@builtin("fc -l [-nr] [first] [last] or fc -s [pat=rep] [command]")
async def fc(sh: Shell, argv: list[str]) -> int:
    """List part of the history (-l; -n without numbers, -r reversed), or run a command again (-s)."""
    numbers = next((place for place, word in enumerate(argv) if integer(word) is not None), len(argv))
    flags, operands = parse_flags(argv[:numbers], "e:lnrs")
    operands, lines = operands + argv[numbers:], _earlier(sh)
    if "s" in flags or flags.get("e") == "-":
        if not lines:
            raise BuiltinError("no command found")
        command = lines[_entry(lines, next((word for word in operands if "=" not in word), "-1"))]
        for old, _, new in (word.partition("=") for word in operands if "=" in word):
            command = command.replace(old, new)
        sh.tell(command + "\n")
        sh.history = (*lines, command)
        await evaluate(sh, command, sh.site.line, "eval")
        return +sh.status
    if "l" not in flags:
        raise BuiltinError("there is no editor in the sandbox: use -l or -s")
    if lines:
        first, last = (_entry(lines, spec) for spec in [*operands, *["-16", "-1"][len(operands) :]][:2])
        places = range(min(first, last), max(first, last) + 1)
        for place in reversed(places) if "r" in flags or first > last else places:
            sh.write(f"{'' if 'n' in flags else place + 1}\t {lines[place]}\n")
    return 0
