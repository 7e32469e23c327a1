"""Commands that run in the background."""

from typing import NamedTuple

from pybash.kernel import signals
from pybash.kernel.files import Device
from pybash.kernel.pipes import open_pipe
from pybash.kernel.process import Process
from pybash.kernel.waiting import give_way
from pybash.runtime.assignment import assign, assign_array
from pybash.runtime.redirection import free_descriptor
from pybash.runtime.shell import Code, Shell, Site
from pybash.runtime.subshells import start
from pybash.runtime.traps import debug
from pybash.syntax.nodes import Command, Simple

MAX_FINISHED = 4096  # how many statuses are kept for `wait`


class Job(NamedTuple):
    """`number` is 0 once the job has left the table. `wait` can still ask for its status by process id."""

    number: int
    process: Process
    command: Command


def _launch(sh: Shell, child: Shell, code: Code, command: Command) -> None:
    child.jobs, child.loops, child.process.background = (), 0, True
    number = next((job.number for job in reversed(sh.jobs) if job.number), 0) + 1
    if len(sh.jobs) > 2 * MAX_FINISHED:
        running = [job for job in sh.jobs[:-MAX_FINISHED] if job.process.status is None]
        sh.jobs = (*running, *sh.jobs[-MAX_FINISHED:])
    sh.jobs += (Job(number, start(child, code.call), command),)
    sh.last_background = child.process.pid
    sh.status = 0


async def background(sh: Shell, code: Code, command: Command) -> None:
    if len(sh.process.kernel.ready) > 64:  # real jobs would be running by now, rather than piling up
        await give_way()
    if "DEBUG" in sh.traps and isinstance(command, Simple):
        await debug(sh, Site(command, command.line))
    child = sh.fork()
    if "monitor" not in sh.options:
        child.process.ignored |= {signals.INT, signals.QUIT}
        if sh.process.fds.get(0) is sh.original_stdin:
            child.process.set_descriptor(0, Device())
    _launch(sh, child, code, command)


async def coprocess(sh: Shell, name: str, code: Code, command: Command) -> None:
    child, fds = sh.fork(), []
    (from_child, child_output), (child_input, to_child) = open_pipe(), open_pipe()
    child.process.set_descriptor(0, child_input)
    child.process.set_descriptor(1, child_output)
    for file, preferred in ((from_child, 63), (to_child, 60)):
        fds.append(free_descriptor(sh, preferred))
        sh.process.set_descriptor(fds[-1], file)
    _launch(sh, child, code, command)
    await assign_array(sh, name, list(map(str, fds)))
    await assign(sh, f"{name}_PID", str(child.process.pid))
