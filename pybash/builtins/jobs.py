"""Builtins for jobs, signals and traps."""

from pybash.builtins.declaration import builtin, complain, integer, parse_flags, usage_error
from pybash.kernel import signals
from pybash.kernel.process import Process
from pybash.kernel.signals import parse_signal
from pybash.kernel.waiting import WaitQueue, give_way
from pybash.runtime.assignment import assign_reference
from pybash.runtime.control import BuiltinError
from pybash.runtime.jobs import Job
from pybash.runtime.shell import Shell
from pybash.runtime.traps import report_death, set_trap
from pybash.syntax.printer import show_command
from pybash.syntax.quoting import single_quote

_TRAP_ORDER = ["EXIT", *signals.NUMBERS, "DEBUG", "ERR", "RETURN"]


def _table(sh: Shell) -> list[Job]:
    return [job for job in sh.jobs if job.number]


def _retire(sh: Shell, *finished: Process) -> None:
    gone = set(finished)
    sh.jobs = tuple(job._replace(number=0) if job.process in gone else job for job in sh.jobs)


def _find_job(sh: Shell, spec: str) -> Job:
    table, text = _table(sh), spec.removeprefix("%")
    if text in ("", "%", "+", "-"):
        table = [job for job in table if job.process.status is None] or table
        found = table[-2:][:1] if text == "-" else table[-1:]
    elif text.isdecimal():
        found = [job for job in table if str(job.number) == text]
    elif text[0] == "?":
        found = [job for job in table if text[1:] in show_command(job.command)]
    else:
        found = [job for job in table if show_command(job.command).startswith(text)]
    if len(found) != 1:
        raise BuiltinError(f"{text}: ambiguous job spec" if found else f"{spec or 'current'}: no such job")
    return found[0]


@builtin("jobs [-lnprs] [jobspec ...]")
async def jobs(sh: Shell, argv: list[str]) -> int:
    """List the jobs: -l with process ids, -p only those, -r only running and -s only stopped ones."""
    flags, specs = parse_flags(argv, "lnprs")
    await give_way()  # jobs that have nothing to wait for finish first
    table = _table(sh)
    for job in [_find_job(sh, spec) for spec in specs] or table:
        process = job.process
        running = process.status is None and not process.stopped
        if ("r" in flags and not running) or ("s" in flags and not process.stopped):
            continue
        ended = (
            signals.describe(process.signal)
            if process.signal
            else f"Exit {process.status}"
            if process.status
            else "Done"
        )
        state = "Running" if running else "Stopped" if process.stopped else ended
        mark = "+" if job is table[-1] else "-" if job is table[-2] else " "
        line = f"[{job.number}]{mark} {f'{process.pid:5}' * ('l' in flags)} {state:24}{show_command(job.command)}"
        sh.write(f"{process.pid}\n" if "p" in flags else line + " &" * running + "\n")
        if process.status is not None and "p" not in flags:
            _retire(sh, process)
    return 0


async def _wait_for_any(sh: Shell, processes: list[Process]) -> Process | None:
    """None if a trapped signal comes first."""
    while not any(signal != signals.CHLD for signal in sh.pending_signals):
        for process in processes:
            if process.status is not None:
                return process
        for process in processes:
            process.ended.append(sh.process)
        await WaitQueue()
    return None


def _child(sh: Shell, word: str) -> Process:
    if word[:1] == "%":
        try:
            return _find_job(sh, word).process
        except BuiltinError as error:
            raise BuiltinError(str(error), 127) from None
    if not word.isdecimal():
        raise BuiltinError(f"`{word}': not a pid or valid job spec")
    for process in [sh.last_substitution, *(job.process for job in reversed(sh.jobs))]:
        if process is not None and str(process.pid) == word and _is_child(sh, process):
            return process
    raise BuiltinError(f"pid {word} is not a child of this shell", 127)


def _is_child(sh: Shell, process: Process) -> bool:
    return process.parent is sh.process or (process.status is not None and not sh.subshell_depth)


@builtin("wait [-fn] [-n] [-p var] [id ...]")
async def wait(sh: Shell, argv: list[str]) -> int:
    """Wait for jobs, by default all, and give the last one's status. -n waits for any one; -p assigns its id."""
    flags, words = parse_flags(argv, "fnp:")
    processes: list[Process] = []
    status = None
    for word in words:
        try:
            processes.append(_child(sh, word))
            status = None
        except BuiltinError as error:
            complain(sh, argv, str(error))
            status = error.status
    if not words:
        processes = [job.process for job in _table(sh) if _is_child(sh, job.process)]
        if "n" not in flags and sh.last_substitution and _is_child(sh, sh.last_substitution):
            processes.append(sh.last_substitution)
    if "n" in flags and not (processes := [job.process for job in _table(sh) if job.process in processes]):
        return 127
    finished = []
    for group in [processes] if "n" in flags else [[process] for process in processes]:
        if (process := await _wait_for_any(sh, group)) is None:
            return 128 + sh.pending_signals[-1]
        finished.append(process)
        if process.signal not in (None, signals.TERM):
            report_death(sh, process, next((job.command for job in _table(sh) if job.process is process), None))
    _retire(sh, *finished)
    if not words and "n" not in flags:
        sh.jobs = ()
        return 0
    if "p" in flags and finished:
        await assign_reference(sh, flags["p"], str(finished[-1].pid))
    return (finished[-1].status or 0) if status is None or "n" in flags else status


@builtin("disown [-h] [-ar] [jobspec ... | pid ...]")
def disown(sh: Shell, argv: list[str]) -> int:
    """Take jobs out of the table, so that `wait` passes them over: -a all, -r the running ones. -h leaves them in."""
    flags, specs = parse_flags(argv, "ahr")
    by_pid = {str(job.process.pid): job for job in sh.jobs}
    chosen = [by_pid.get(spec) or _find_job(sh, spec) for spec in specs]
    if not specs:
        chosen = _table(sh) if "a" in flags or "r" in flags else [_find_job(sh, "")]
    if "h" not in flags:
        _retire(sh, *(job.process for job in chosen if "r" not in flags or job.process.status is None))
    return 0


@builtin("fg [job_spec]", "bg [job_spec ...]")
async def resume(sh: Shell, argv: list[str]) -> int:
    """Continue a job, and wait for it (fg) or not (bg). They need `set -m`."""
    if "monitor" not in sh.options:
        raise BuiltinError("no job control")
    for job in [_find_job(sh, spec) for spec in parse_flags(argv, "")[1] or [""]]:
        was_stopped = job.process.stopped
        for process in (job.process, *job.process.descendants()):
            process.send_signal(signals.CONT)
        if argv[0] == "fg":
            sh.write(show_command(job.command) + "\n")
            _retire(sh, job.process)
            return await job.process.wait()
        if was_stopped:
            sh.write(f"[{job.number}]+ {show_command(job.command)} &\n")
        else:
            complain(sh, argv, f"job {job.number} already in background")
    return 0


@builtin("suspend [-f]")
def suspend(sh: Shell, argv: list[str]) -> int:
    """Stop the shell until it is continued. Nothing could continue it here, so this always fails."""
    raise BuiltinError("cannot suspend: no job control")


def _list_signals(sh: Shell, argv: list[str], specs: list[str]) -> int:
    status = 0
    if not specs:
        cells = [f"{number:2}) SIG{name}" for number, name in signals.NAMES.items()]
        sh.write("".join(cell + ("\t" if place % 5 else "\n") for place, cell in enumerate(cells, 1)) + "\n")
    for spec in specs:
        number = integer(spec)
        if number is not None and (name := {0: "EXIT", **signals.NAMES}.get(number - 128 * (number > 128))):
            sh.write(name + "\n")
        elif number is None and (number := 0 if spec.upper() == "EXIT" else parse_signal(spec)) is not None:
            sh.write(f"{number}\n")
        else:
            status = complain(sh, argv, f"{spec}: invalid signal specification")
    return status


@builtin("kill [-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]")
async def kill(sh: Shell, argv: list[str]) -> int:
    """Send a signal, by default TERM, to processes or jobs. -l lists the signals, or translates names and numbers."""
    words, spec = argv[1:], "TERM"
    if words[:1] in (["-l"], ["-L"]):
        return _list_signals(sh, argv, words[1:])
    if words[:1] in (["-s"], ["-n"]):
        if len(words) < 2:
            raise BuiltinError(f"{words[0]}: option requires an argument")
        spec, words = words[1], words[2:]
    elif words and words[0][:1] == "-" and words[0] != "--":
        spec, words = words[0][1:], words[1:]
        spec = spec[1:] if parse_signal(spec) is None and spec[:1] in ("s", "n") else spec
    signal, words = parse_signal(spec), words[words[:1] == ["--"] :]
    if signal is None:
        raise BuiltinError(f"{spec}: invalid signal specification")
    if not words:
        raise usage_error()
    await give_way()  # a job that was just started gets to set its traps
    status, processes = 0, sh.process.kernel.processes
    for word in words:
        pid = _find_job(sh, word).process.pid if word[:1] == "%" else integer(word)
        if pid is None:
            status = complain(sh, argv, f"{word}: arguments must be process or job IDs")
        elif pid == 1:  # init, which ignores every signal
            continue
        elif (leader := processes.get(abs(pid) or sh.pid)) is None:
            status = complain(sh, argv, f"({pid}) - No such process")
        else:
            family = [*leader.descendants(), leader] if pid <= 0 else [leader]
            for process in sorted(family, key=lambda process: process is sh.process):
                process.send_signal(signal)
    await give_way()
    return status


def _trap_name(spec: str) -> str | None:
    signal = parse_signal(spec)
    if signal is None:
        return spec.upper() if spec.upper() in _TRAP_ORDER else None
    return signals.NAMES.get(signal) if signal else "EXIT"


@builtin("trap [-lp] [[arg] signal_spec ...]")
def trap(sh: Shell, argv: list[str]) -> int:
    """Run ARG on these signals, or on EXIT, ERR, DEBUG or RETURN. '' ignores them, and `-` resets them.

    -p prints the traps, and -l lists the signals.
    """
    flags, words = parse_flags(argv, "lp")
    if "l" in flags:
        return _list_signals(sh, argv, [])
    printing, action, status = "p" in flags or not words, None, 0
    if not printing and not (_trap_name(words[0]) and (len(words) == 1 or words[0].isdecimal())):
        action, *words = words
        if not words:
            raise usage_error()
    for spec in words or _TRAP_ORDER:
        name = _trap_name(spec)
        if name is None:
            status = complain(sh, argv, f"{spec}: invalid signal specification")
        elif not printing:
            set_trap(sh, name, None if action == "-" else action)
        elif (text := (sh.traps if sh.parent_traps is None else sh.parent_traps).get(name)) is not None:
            prefix = "SIG" * (name in signals.NUMBERS and "posix" not in sh.options)
            sh.write(f"trap -- {single_quote(text)} {prefix}{name}\n")
    return status
