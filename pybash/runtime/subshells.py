"""A shell's life from start to exit, and the constructs that run subshells and wait for them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pybash.fs.nodes import READ
from pybash.kernel import signals
from pybash.kernel.files import OpenFile
from pybash.kernel.pipes import BrokenPipe, Collector, open_pipe
from pybash.kernel.process import Process
from pybash.kernel.signals import Killed
from pybash.kernel.waiting import give_way
from pybash.runtime.control import Exit, Failure, LoopControl, Return
from pybash.runtime.redirection import free_descriptor
from pybash.runtime.shell import Code, PipelineStatus, Shell, Site, SubshellCode, disguised
from pybash.runtime.traps import debug, report_death, reset_in_subshell, run_pending, run_trap
from pybash.syntax import nodes

Body = Callable[[Shell], Awaitable[object]]
_SUCCEEDED = 0, disguised(1, 0)
_LEAVING = (Exit, Return, LoopControl, Failure)


async def live(sh: Shell, body: Body) -> int:
    """Run `body` as all that `sh` does, then its EXIT trap, and give the exit status."""
    try:
        try:
            await body(sh)
            if sh.pending_signals:
                await run_pending(sh)
        except _LEAVING:
            pass
        except Killed as killed:
            if killed.signal != signals.KILL:
                await run_exit_trap(sh)
            raise
        if "EXIT" in sh.traps:
            await run_exit_trap(sh)
        return +sh.status
    finally:
        sh.vars.release()
        sh.budget.gauges.pop(sh, None)
        sh.budget.watchers.discard(sh)


async def run_exit_trap(sh: Shell) -> None:
    sh.trapped = None
    with suppress(*_LEAVING):
        await run_trap(sh, "EXIT")


def start(child: Shell, body: Body) -> Process:
    if child.traps:
        reset_in_subshell(child)
    return child.process.start(live(child, body))


def _run_at_once(child: Shell, code: Code) -> Process:
    if child.traps:
        reset_in_subshell(child)
    child.process.run_at_once(live(child, code.call))
    return child.process


async def _run_child(sh: Shell, child: Shell, code: Code) -> int:
    process = _run_at_once(child, code)
    if sh.process.interruption or sh.process.stopped:  # the child has signalled its parent
        await give_way()
    return await process.wait() if process.status is None else process.status


async def _stand_in(sh: Shell, code: Code, fd: int, file: OpenFile, levels: int) -> int:
    """Run harmless code as its subshell would, with `file`, which is then closed, as that descriptor."""
    site, fds = sh.site, sh.process.fds
    outer = sh.status, sh.last_word, sh.hashed, sh.hashed_path, sh.congested, sh.tested, sh.standing_in
    hidden, fds[fd] = fds.get(fd), file
    sh.congested, sh.tested, sh.standing_in = None, sh.tested or site.tested, True
    sh.subshell_depth += levels
    try:
        await code.call(sh)
    except _LEAVING:
        pass
    finally:
        status, sh.site = +sh.status, site
        sh.status, sh.last_word, sh.hashed, sh.hashed_path, sh.congested, sh.tested, sh.standing_in = outer
        sh.subshell_depth -= levels
        sh.process.set_descriptor(fd, hidden)
    return status


async def subshell(sh: Shell, code: Code) -> None:
    child = sh.fork()
    child.loops, child.jobs = 0, ()
    sh.status = await _run_child(sh, child, code)
    if child.process.signal:
        report_death(sh, child.process, sh.site.command)


async def pipeline(sh: Shell, stages: list[tuple[nodes.Command, SubshellCode]], last_in_place: Code) -> None:
    outcomes: list[Any] = []  # statuses, or the processes that will give them
    reader: OpenFile | None = None
    unstarted = False
    for command, code in stages:
        stdin, writer = reader, None
        if len(outcomes) + 1 < len(stages):
            reader, writer = open_pipe()
            if stdin is None and code.is_harmless(sh, instant=True):
                outcomes.append(await _stand_in(sh, code, 1, writer, 0))
                continue
        elif "lastpipe" in sh.options and "monitor" not in sh.options:
            outcomes.append(await _run_in_place(sh, last_in_place, stdin))
            break
        elif stdin is not None and type(command) is nodes.Simple and code.is_harmless(sh):
            if unstarted or sh.process.interruption or sh.process.stopped:
                await give_way()
            outcomes.append(await _stand_in(sh, code, 0, stdin, 0))
            break
        if "DEBUG" in sh.traps and isinstance(command, nodes.Simple):
            await debug(sh, Site(command, command.line))
        child = _fork_stage(sh, command, stdin, writer)
        in_turn = "DEBUG" in sh.traps or "lastpipe" in sh.options  # then the shell's own part comes first
        outcomes.append(start(child, code.call) if in_turn else _run_at_once(child, code))
        unstarted = unstarted or (child.process.status is None and not child.process.blocked)
    if sh.process.interruption or sh.process.stopped:
        await give_way()
    for place, outcome in enumerate(outcomes):
        if type(outcome) is Process:
            outcomes[place] = await outcome.wait() if outcome.status is None else outcome.status
    status = next(filter(None, reversed(outcomes)), 0) if "pipefail" in sh.options else outcomes[-1]
    sh.status = PipelineStatus(status)
    sh.status.stages = outcomes


def _fork_stage(sh: Shell, command: nodes.Command, stdin: OpenFile | None, stdout: OpenFile | None) -> Shell:
    child = sh.fork()
    if type(command) is nodes.Simple or type(command) is nodes.Subshell:
        child.subshell_depth -= 1
    if type(command) is not nodes.Simple:
        child.loops = 0
    if stdin is not None:
        child.process.set_descriptor(0, stdin)
    if stdout is not None:
        child.process.set_descriptor(1, stdout)
    return child


async def _run_in_place(sh: Shell, code: Code, reader: OpenFile | None) -> int:
    site, outer, stdin = sh.site, (sh.tested, sh.loops), sh.process.fds.pop(0, None)
    sh.tested, sh.loops = sh.tested or site.tested, sh.loops + site.loops
    sh.process.set_descriptor(0, reader)
    try:
        await code.call(sh)
    finally:
        sh.process.set_descriptor(0, stdin)
        sh.site, (sh.tested, sh.loops) = site, outer
    return +sh.status


def negate(sh: Shell) -> None:
    sh.status = disguised(sh.status, not sh.status)


def no_branch_taken(sh: Shell) -> None:
    sh.status = _SUCCEEDED[sh.status] if type(sh.status) is int and sh.status < 2 else disguised(sh.status, 0)


@lru_cache(maxsize=16)
def _without_errexit(options: frozenset[str]) -> frozenset[str]:
    return options - {"errexit"}


async def command_output(sh: Shell, code: SubshellCode) -> str:
    """`$(...)`."""
    output, options, harmless = Collector(sh.budget), sh.options, code.is_harmless(sh)
    child = sh if harmless else sh.fork()
    child.trace_depth += 1
    if "errexit" in options and "inherit_errexit" not in options and "posix" not in options:
        child.options = _without_errexit(options)
    if harmless:
        try:
            status = await _stand_in(sh, code, 1, output.retain(), 1)
        finally:
            sh.options, sh.trace_depth = options, sh.trace_depth - 1
    else:
        child.process.set_descriptor(1, output.retain())
        status = await _run_child(sh, child, code)
    text = (await output.collect()).decode("utf-8", "surrogateescape")
    sh.status, sh.substituted = status, sh.site
    if "\0" in text:
        sh.warn("warning: command substitution: ignored null byte in input")
        text = text.replace("\0", "")
    return text.rstrip("\n")


async def copy_input(sh: Shell) -> None:
    """What `$(< file)` and `<(< file)` do, once the file is standard input."""
    source, target = sh.process.fds[0], sh.process.fds[1]
    sh.status = 0
    with suppress(OSError, BrokenPipe):
        while block := await source.read():
            await target.write(block)
            await sh.budget.pause()


def process_substitution(sh: Shell, code: Code, access: int) -> str:
    """`<(...)`, which the command will READ, or `>(...)`. `close_substitutions` follows the command."""
    fd, child = free_descriptor(sh), sh.fork()
    reader, writer = open_pipe()
    for inherited in sh.substitution_fds:
        child.process.set_descriptor(inherited, None)
    child.process.set_descriptor(*((1, writer) if access == READ else (0, reader)))
    sh.process.set_descriptor(fd, reader if access == READ else writer)
    sh.substitution_fds += (fd,)
    child.process.background = True
    sh.last_substitution = start(child, code.call)
    sh.last_background = child.process.pid
    return f"/dev/fd/{fd}"


def close_substitutions(sh: Shell, kept: tuple[int, ...]) -> None:
    for fd in sh.substitution_fds[len(kept) :]:
        sh.process.set_descriptor(fd, None)
    sh.substitution_fds = kept
