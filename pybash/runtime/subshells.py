"""A shell's life from start to exit, and the constructs that run subshells and wait for them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from pybash.fs.nodes import READ
from pybash.kernel import signals
from pybash.kernel.files import OpenFile
from pybash.kernel.pipes import Collector, open_pipe
from pybash.kernel.process import Process
from pybash.kernel.signals import Killed
from pybash.runtime.control import Exit, Failure, LoopControl, Return
from pybash.runtime.redirection import Redirection, free_descriptor, redirect, restore
from pybash.runtime.shell import Code, PipelineStatus, Shell, Site
from pybash.runtime.traps import reset_in_subshell, run_pending, run_trap
from pybash.syntax import nodes
from pybash.text import decode

Body = Callable[[Shell], Awaitable[object]]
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
                await _run_exit_trap(sh)
            raise
        if "EXIT" in sh.traps:
            await _run_exit_trap(sh)
        return +sh.status
    finally:
        sh.vars.release()
        del sh.budget.gauges[sh]
        sh.budget.watchers.discard(sh)


async def _run_exit_trap(sh: Shell) -> None:
    sh.trapped = None
    with suppress(*_LEAVING):
        await run_trap(sh, "EXIT")


def start(child: Shell, body: Body) -> Process:
    if child.traps:
        reset_in_subshell(child)
    return child.process.start(live(child, body))


async def subshell(sh: Shell, code: Code) -> None:
    child = sh.fork()
    child.loops, child.jobs = 0, ()
    sh.status = await start(child, code.call).wait()


async def pipeline(sh: Shell, stages: tuple[tuple[nodes.Command, Code], ...]) -> None:
    site, in_place = sh.site, "lastpipe" in sh.options and "monitor" not in sh.options
    processes: list[Process] = []
    reader: OpenFile | None = None
    for command, code in stages[:-1] if in_place else stages:
        if "DEBUG" in sh.traps and "functrace" not in sh.options and isinstance(command, nodes.Simple):
            sh.site = Site(command, command.line)
            await run_trap(sh, "DEBUG")
            sh.site = site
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
    last = [await _run_in_place(sh, stages[-1][1], reader)] if in_place else []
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
    stages = getattr(sh.status, "stages", [sh.status])
    sh.status = PipelineStatus(not sh.status)
    sh.status.stages = stages


async def command_output(sh: Shell, code: Code) -> str:
    """`$(...)`."""
    child, output = sh.fork(), Collector(sh.budget)
    child.process.set_descriptor(1, output.retain())
    child.trace_depth += 1
    if "errexit" in sh.options and "inherit_errexit" not in sh.options and "posix" not in sh.options:
        child.set_option("errexit", False)
    process = start(child, code.call)
    data = await output.collect()
    return _substituted(sh, data, await process.wait())


async def file_contents(sh: Shell, redirections: tuple[Redirection, ...]) -> str:
    """`$(< file)`."""
    undo = await redirect(sh, redirections)
    if undo is None:
        return _substituted(sh, b"", 1)
    try:
        output = Collector(sh.budget)
        with suppress(OSError):
            while block := await sh.process.fds[0].read():
                output.put(block)
        return _substituted(sh, await output.collect(), 0)
    finally:
        restore(sh, undo)


def _substituted(sh: Shell, data: bytes, status: int) -> str:
    sh.status, sh.substituted = status, sh.site
    text = decode(data)
    if "\0" in text:
        sh.warn("warning: command substitution: ignored null byte in input")
        text = text.replace("\0", "")
    return text.rstrip("\n")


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
