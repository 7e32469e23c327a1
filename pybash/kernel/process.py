"""A process: a stack of coroutines, with descriptors, a directory and signal dispositions."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

from pybash.kernel import signals
from pybash.kernel.files import OpenFile
from pybash.kernel.signals import Killed
from pybash.kernel.syscalls import Files
from pybash.kernel.waiting import WaitQueue, current_process
from pybash.limits import LimitExceeded

if TYPE_CHECKING:
    from pybash.kernel.scheduler import Kernel


class Process:
    """Make one with `fork`, arrange its descriptors, then `start` it."""

    status: int | None = None
    signal: int | None = None  # the one that ended it
    stopped = False
    blocked = False
    background = False
    _is_nested = False
    interruption: BaseException | None = None

    def __init__(self, kernel: "Kernel", parent: "Process | None", fds: dict[int, OpenFile], cwd: str, umask: int):
        if len(kernel.processes) >= kernel.budget.limits.processes:
            raise LimitExceeded("processes")
        self.kernel = kernel
        self.parent = parent
        self.pid = kernel.last_pid = kernel.last_pid + 1
        self.argv: list[str] = parent.argv if parent else ["bash"]
        self.fds = fds
        self.fs = Files(kernel, fds, cwd, umask)
        self.ignored: frozenset[int] = parent.ignored if parent else frozenset()
        self.handlers: dict[int, Callable[[int], None]] = {}
        self.ended = WaitQueue()
        self._stack: list[Coroutine[Any, Any, Any]] = []
        kernel.processes[self.pid] = self

    def fork(self) -> "Process":
        child = Process(self.kernel, self, self.fds.copy(), self.fs.cwd, self.fs.umask)
        for file in self.fds.values():
            file.references += 1
        return child

    def start(self, main: Coroutine[Any, Any, int]) -> "Process":
        self._stack.append(main)
        self.kernel.ready.append(self)
        return self

    def execute(self, name: str, argv: list[str], env: dict[str, str]) -> "Process":
        """`start` the built-in program `name`."""

        async def main() -> int:
            return await self.kernel.programs[name](self, argv, env)

        self.argv = argv
        return self.start(main())

    def run_at_once(self, main: Coroutine[Any, Any, int]) -> None:
        """`start`, for a parent that will wait anyway: most children then end without a trip through the scheduler."""
        kernel, parent = self.kernel, self.kernel.running
        if parent is None or parent._is_nested:  # one level is all that Python's stack can spare
            self.start(main)
            return
        self._stack.append(main)
        kernel.running, self._is_nested = self, True
        try:
            self.resume()
        finally:
            kernel.running, self._is_nested = parent, False

    def abandon(self) -> None:
        """End a process that will not be started after all."""
        self._exit(127)

    def set_descriptor(self, fd: int, file: OpenFile | None) -> None:
        """Point `fd` at `file`, whose reference it takes over, or close it."""
        previous = self.fds.pop(fd, None)
        if file is not None:
            self.fds[fd] = file
        if previous is not None:
            previous.close()

    # Waiting.

    async def wait(self) -> int:
        """Wait for this process to end."""
        while self.status is None:
            await self.ended
        return self.status

    async def sleep(self, seconds: float) -> None:
        end = monotonic() + seconds
        with self.kernel.timer(seconds, self.wake):
            while monotonic() < end:
                await WaitQueue()

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        """Raise `TimeoutError` where this process is waiting when the time is up."""
        with self.kernel.timer(seconds, lambda: self.interrupt(TimeoutError())):
            yield

    def wake(self) -> None:
        if self.blocked and not self.stopped:
            self.blocked = False
            self.kernel.ready.append(self)

    # Signals.

    def interrupt(self, error: BaseException) -> None:
        """Raise `error` in the process when it next runs."""
        if not isinstance(self.interruption, Killed):
            self.interruption = error
        self.wake()

    def send_signal(self, signal: int) -> None:
        """Deliver a signal. One that is fatal to the running process raises `Killed` here."""
        if self.status is not None or not signal:
            return
        if signal in (signals.CONT, signals.KILL):
            self.stopped = False
            self.wake()
        if signal not in (signals.KILL, signals.STOP):
            if signal in self.handlers:
                return self.handlers[signal](signal)
            if signal in self.ignored or signal in signals.HARMLESS:
                return
        if signal in signals.STOPPING:
            self.stopped = True
            return
        # What it was waiting for has no purpose any more, and `exec` would wait for it.
        for child in [other for other in self.kernel.processes.values() if other.parent is self]:
            if not child.background and child is not self.kernel.running:
                child.send_signal(signal)
        if self is self.kernel.running:
            raise Killed(signal)
        self.interrupt(Killed(signal))

    def descendants(self) -> list["Process"]:
        family = {self}
        for process in self.kernel.processes.values():  # parents come before their children
            if process.parent in family:
                family.add(process)
        return sorted(family - {self}, key=lambda process: process.pid)

    # Running.

    def resume(self) -> None:
        """Run until the process blocks, gives way or ends. A failure that it did not handle is raised."""
        if self.stopped:
            self.blocked = True
            return
        stack, value = self._stack, None
        error, self.interruption = self.interruption, None
        while stack:
            try:
                request = stack[-1].send(value) if error is None else stack[-1].throw(error)
            except StopIteration as stop:
                del stack[-1]
                value, error = stop.value, None
            except BaseException as raised:
                del stack[-1]
                # Freeing a traceback recurses in C, and one through all the stacks would kill Pyodide.
                error = raised.with_traceback(None) if len(stack) > 4 else raised
            else:
                if request is None:
                    return self.kernel.ready.append(self)
                if type(request) is WaitQueue:
                    self.blocked = True
                    return request.append(self)
                value, error = self if request is current_process else None, None
                if value is None:
                    stack.append(request)
        if isinstance(error, Killed):
            self.signal = error.signal
            value, error = 128 + error.signal, None
        self._exit(value or 0)
        if error is not None:
            raise error

    def _exit(self, status: int) -> None:
        self.status = status & 255
        del self.kernel.processes[self.pid]
        for file in self.fds.values():
            file.close()
        self.fds.clear()
        self.handlers.clear()
        if self.ended:
            self.ended.wake()
        if self.parent is not None and signals.CHLD in self.parent.handlers:
            self.parent.send_signal(signals.CHLD)
