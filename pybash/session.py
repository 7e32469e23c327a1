"""A shell's state between the calls of a session."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from pybash.compiler.interpreter import Interpreter
from pybash.fs import FileSystem
from pybash.fs.nodes import READ
from pybash.kernel.files import OpenFile, RegularFile, Text
from pybash.kernel.pipes import Collector, PipeEnd
from pybash.runtime.control import Exit
from pybash.runtime.subshells import run_exit_trap
from pybash.runtime.traps import run_pending, set_trap
from pybash.runtime.variables import TEMPORARY, Variable, Variables

FIELDS = (
    *("aliases", "args", "completions", "directories", "disabled", "functions", "hashed", "hashed_path", "history"),
    *("last_word", "name", "options", "pwd", "random_state", "started", "status", "traps", "ulimits"),
)
"""The attributes of a shell that last from one call to the next."""


class State(NamedTuple):
    variables: Variables
    fields: dict[str, Any]
    cwd: str
    umask: int
    descriptors: dict[int, OpenFile | int]  # a number stands for that standard stream of whichever call comes next

    def copy(self, fs: FileSystem) -> "State":
        """An independent one, whose open files are in `fs`. This state must not be used again, only its copies."""
        twins: dict[OpenFile, OpenFile] = {}
        descriptors: dict[int, OpenFile | int] = {}
        for fd, file in self.descriptors.items():
            if isinstance(file, int):
                descriptors[fd] = file
            else:
                descriptors[fd] = twins[file] = twins[file].retain() if file in twins else _reopened(file, fs)
        hashed = {name: entry.copy() for name, entry in self.fields["hashed"].items()}
        fields = self.fields | {"hashed": hashed}
        return State(self.variables.copy(), fields, self.cwd, self.umask, descriptors)

    def close(self) -> None:
        for file in self.descriptors.values():
            if not isinstance(file, int):
                file.close()


def _reopened(file: OpenFile, fs: FileSystem) -> OpenFile:
    if isinstance(file, RegularFile):
        twin = RegularFile(fs, fs.node(file.ino), file.access, file.append, file.path)
        twin.offset = file.offset
        return twin
    return Text(file.data[file.offset :]) if isinstance(file, Text) else file.retain()  # a device has no state


class Session:
    """Calls take turns, in the order in which they start."""

    def __init__(self, state: State | None = None) -> None:
        self.state = state
        self.queue: deque[Interpreter] = deque()
        self.exited = False  # whether the last call ended as `exit` would end a shell

    def replace(self, state: State | None) -> None:
        if self.state is not None:
            self.state.close()
        self.state = state

    async def _take_turn(self, sh: Interpreter) -> None:
        self.queue.append(sh)
        while self.queue[0] is not sh:
            await sh.process.sleep(0.002)

    async def lend(self, sh: Interpreter) -> None:
        """Give the new shell `sh` a view of the variables, functions and directory."""
        try:
            await self._take_turn(sh)
        finally:
            self.queue.remove(sh)
        if (state := self.state) is not None:
            sh.take_variables(state.variables.fork())
            for name in ("aliases", "completions", "functions", "pwd", "status"):
                setattr(sh, name, state.fields[name])
            sh.fs.cwd, sh.fs.umask = state.cwd, state.umask

    async def run(self, sh: Interpreter, script: str, env: Mapping[str, str], cwd: str | None) -> int:
        """`sh` is a new shell. `env` and the real path `cwd` hold for this call alone."""
        try:
            await self._take_turn(sh)
            streams = self._resume(sh)
            home = sh.pwd, sh.fs.cwd
            bindings = {**env} if cwd is None else {**env, "PWD": cwd}
            sh.vars.frames.append(
                {name: sh.vars.swap(name, Variable(value, "x" + TEMPORARY)) for name, value in bindings.items()}
            )
            if cwd is not None:
                sh.pwd = sh.fs.cwd = cwd
            try:
                self.exited = await _prompt(sh, script)
                return +sh.status
            finally:
                sh.final_environment = sh.vars.environment()
                sh.vars.pop_frame()
                if cwd is not None:
                    sh.pwd, sh.fs.cwd = home
                self._suspend(sh, streams)
        finally:
            self.queue.remove(sh)

    def _resume(self, sh: Interpreter) -> list[OpenFile]:
        process, state = sh.process, self.state
        streams = [process.fds[fd] for fd in range(3)]
        if state is None:
            return streams
        for name, value in state.fields.items():
            setattr(sh, name, value)
        sh.traps = {}
        sh.take_variables(state.variables)
        process.fs.cwd, process.fs.umask = state.cwd, state.umask
        process.fds.clear()
        process.fds.update(
            {fd: streams[file].retain() if isinstance(file, int) else file for fd, file in state.descriptors.items()}
        )
        for stream in streams:
            stream.close()
        for name, action in state.fields["traps"].items():
            set_trap(sh, name, action)
        return streams

    def _suspend(self, sh: Interpreter, streams: list[OpenFile]) -> None:
        descriptors: dict[int, OpenFile | int] = {}
        for fd, file in sh.process.fds.items():
            if file in streams:
                descriptors[fd] = streams.index(file)
            elif not isinstance(file, PipeEnd):
                descriptors[fd] = file.retain()
            elif fd < 3:  # no job survives the call, so nothing is at the other end any more
                descriptors[fd] = fd
        fields = {name: getattr(sh, name) for name in FIELDS}
        self.state = State(sh.vars, fields, sh.fs.cwd, sh.fs.umask, descriptors)


async def _prompt(sh: Interpreter, script: str) -> bool:
    """Returns whether the script exited. That runs the EXIT trap, but the session goes on."""
    exited = False
    try:
        await sh.run_source(script)
        if sh.pending_signals:
            await run_pending(sh)
    except Exit:
        exited = True
        await run_exit_trap(sh)
        set_trap(sh, "EXIT", None)
    await _empty_pipes(sh)
    return exited


async def _empty_pipes(sh: Interpreter) -> None:
    """What a job writes to a descriptor such as `exec 3< <(job)` has to be there for the next call."""
    process = sh.process
    pipes = {fd: file for fd, file in process.fds.items() if isinstance(file, PipeEnd)}
    for fd, file in pipes.items():
        if file.access != READ and fd > 2:
            process.set_descriptor(fd, None)
    texts: dict[OpenFile, OpenFile] = {}
    for fd, file in pipes.items():
        if file.access == READ:
            rest = Collector(sh.budget)
            while block := await file.read():
                rest.put(block)
            process.set_descriptor(fd, texts.setdefault(file, Text(await rest.collect())).retain())
