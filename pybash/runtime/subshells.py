"""A shell's life from start to exit, and the constructs that run subshells and wait for them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from pybash.fs.nodes import READ
from pybash.kernel import signals
from pybash.kernel.files import OpenFile
from pybash.kernel.pipes import BrokenPipe, Collector, open_pipe
from pybash.kernel.process import Process
from pybash.kernel.signals import Killed
from pybash.kernel.waiting import give_way
from pybash.runtime.control import Exit, Failure, LoopControl, Return
from pybash.runtime.redirection import free_descriptor
from pybash.runtime.shell import Code, PipelineStatus, Shell, Site, disguised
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


async def _run_child(sh: Shell, child: Shell, code: Code) -> int:
    if child.traps:
        reset_in_subshell(child)
    process = child.process
    process.run_at_once(live(child, code.call))
    if sh.process.interruption or sh.process.stopped:  # the child has signalled its parent
        await give_way()
    return await process.wait() if process.status is None else process.status


async def subshell(sh: Shell, code: Code) -> None:
    child = sh.fork()
    child.loops, child.jobs = 0, ()
    sh.status = await _run_child(sh, child, code)
    if child.process.signal:
        report_death(sh, child.process, sh.site.command)


async def pipeline(sh: Shell, stages: list[tuple[nodes.Command, Code]], last_in_place: Code) -> None:
    in_place = "lastpipe" in sh.options and "monitor" not in sh.options
    processes: list[Process] = []
    reader: OpenFile | None = None
    for command, code in stages[:-1] if in_place else stages:
        if "DEBUG" in sh.traps and isinstance(command, nodes.Simple):
            await debug(sh, Site(command, command.line))
        child = sh.fork()
        child.subshell_depth -= isinstance(command, nodes.Simple | nodes.Subshell)
        if not isinstance(command, nodes.Simple):
            child.loops = 0
        if reader is not None:
            child.process.set_descriptor(0, reader)
        if len(processes) + 1 < len(stages):
            reader, writer = open_pipe()
            child.process.set_descriptor(1, writer)
        processes.append(start(child, code.call))
    last = [await _run_in_place(sh, last_in_place, reader)] if in_place else []
    statuses = [await process.wait() for process in processes] + last
    status = next(filter(None, reversed(statuses)), 0) if "pipefail" in sh.options else statuses[-1]
    sh.status = PipelineStatus(status)
    sh.status.stages = statuses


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


async def command_output(sh: Shell, code: Code) -> str:
    """`$(...)`."""
    child, output = sh.fork(), Collector(sh.budget)
    child.process.set_descriptor(1, output.retain())
    child.trace_depth += 1
    if "errexit" in sh.options and "inherit_errexit" not in sh.options and "posix" not in sh.options:
        child.set_option("errexit", False)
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
