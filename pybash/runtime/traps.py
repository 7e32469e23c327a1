"""Traps, and the other things that happen between commands."""

from collections.abc import Mapping

from pybash.kernel import signals
from pybash.kernel.process import Process
from pybash.kernel.waiting import give_way, on_new_stack
from pybash.limits import LimitExceeded
from pybash.runtime.control import Exit
from pybash.runtime.shell import Shell, Site
from pybash.syntax import nodes

_DEBUGGED = (nodes.Simple, nodes.Arithmetic, nodes.Conditional, nodes.For, nodes.Case)


def begin(sh: Shell, site: Site) -> bool:
    """Start a command, and say whether to `attend` first. Code that is likely to run often has these lines in place."""
    sh.site = site
    sh.budget.fuel -= 1
    return sh.budget.fuel < 0


async def attend(sh: Shell) -> None:
    budget = sh.budget
    budget.refuel()
    if sh.congested is not None:
        file, sh.congested = sh.congested, None
        await file.drain()
    if budget.check_time():
        await give_way()
    if sh.pending_signals:
        await run_pending(sh)
    if "DEBUG" in sh.traps and isinstance(sh.site.command, _DEBUGGED) and not sh.site.forked:
        await run_trap(sh, "DEBUG")


async def debug(sh: Shell, site: Site) -> None:
    """Run the DEBUG trap for a command other than the current one."""
    current, sh.site = sh.site, site
    await run_trap(sh, "DEBUG")
    sh.site = current


async def failed(sh: Shell) -> None:
    """A command has ended with a status that is not zero."""
    if not sh.tested and not sh.site.forked:
        if "ERR" in sh.traps:
            await run_trap(sh, "ERR")
        if "errexit" in sh.options:
            raise Exit


def report_death(sh: Shell, process: Process, command: nodes.Command | None) -> None:
    """Say which signal ended a child, unless it is one that usually goes without saying."""
    from pybash.syntax.printer import show_command

    if process.signal == signals.TERM:
        sh.tell("Terminated\n")
    elif process.signal not in (signals.INT, signals.PIPE) and process.signal and command:
        sh.warn(f"{process.pid:5} {signals.describe(process.signal):24}{show_command(command)}")


def use_traps(sh: Shell, traps: Mapping[str, str]) -> None:
    sh.traps = traps
    if "DEBUG" in traps or sh.pending_signals:
        sh.budget.watchers.add(sh)
        sh.budget.drain()
    else:
        sh.budget.watchers.discard(sh)


def set_trap(sh: Shell, name: str, action: str | None) -> None:
    """An `action` of "" ignores the signal, and None restores its default."""

    def note(signal: int) -> None:
        sh.pending_signals += (signal,)
        use_traps(sh, sh.traps)
        sh.process.wake()  # `wait` returns early

    if name in sh.locked_traps:
        return
    traps = {other: text for other, text in sh.traps.items() if other != name}
    use_traps(sh, traps if action is None else traps | {name: action})
    sh.parent_traps = None
    if (signal := signals.NUMBERS.get(name)) is not None:
        process = sh.process
        process.ignored = process.ignored | {signal} if action == "" else process.ignored - {signal}
        process.handlers.pop(signal, None)
        if action:
            process.handlers[signal] = note


def uninherited(sh: Shell) -> list[str]:
    """The traps that a function or a subshell does not get."""
    return ["ERR"] * ("errtrace" not in sh.options) + ["DEBUG", "RETURN"] * ("functrace" not in sh.options)


def reset_in_subshell(sh: Shell) -> None:
    kept = {"ERR", "DEBUG", "RETURN"}.difference(uninherited(sh))
    sh.parent_traps = sh.traps if sh.parent_traps is None else sh.parent_traps
    use_traps(sh, {name: action for name, action in sh.traps.items() if name in kept or not action})


async def run_pending(sh: Shell) -> None:
    pending, sh.pending_signals = sh.pending_signals, ()
    use_traps(sh, sh.traps)
    for signal in sorted(set(pending)):
        await run_trap(sh, signals.NAMES[signal])


async def run_trap(sh: Shell, name: str) -> None:
    """Run a trap's commands, leaving `$?` as it was unless they end the shell."""
    action = sh.traps.get(name)
    if not action or name in sh.running_traps:
        return
    site, status, last_word, outer = sh.site, sh.status, sh.last_word, (sh.running_traps, sh.trapped)
    sh.running_traps, sh.trapped = sh.running_traps | {name}, sh.trapped or (site, status)
    try:
        await evaluate(sh, action, site.line if name in ("ERR", "DEBUG", "RETURN") else 1, "trap")
    finally:
        sh.running_traps, sh.trapped = outer
    sh.site, sh.status, sh.last_word = site, status, last_word


async def evaluate(sh: Shell, text: str, line: int, origin: str) -> bool:
    """Run source text as a part of the current command, as `eval`, `source` and traps do."""
    if sh.evaluations >= sh.budget.limits.call_depth:
        raise LimitExceeded("call_depth")
    site, outer = sh.site, (sh.tested, sh.loops, sh.evaluations, sh.trace_depth)
    sh.tested = sh.tested or (site.tested and origin != "trap")
    sh.loops += site.loops
    sh.evaluations += 1
    sh.trace_depth += 1
    try:
        return await on_new_stack(sh.run_source(text, line, origin))
    finally:
        sh.site = site
        sh.tested, sh.loops, sh.evaluations, sh.trace_depth = outer
