"""Runs the processes of one `exec` in turn, with or without an event loop."""

import gc
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pybash.fs import FileSystem
from pybash.kernel.budget import TIME_SLICE, Budget
from pybash.kernel.host import Host
from pybash.kernel.pipes import Pipe
from pybash.kernel.process import Process
from pybash.limits import Abort, LimitExceeded, Limits
from pybash.pattern import watchdog

if TYPE_CHECKING:
    from pybash.hooks import Hooks
    from pybash.net import Network
    from pybash.net.ssh import Ssh


class Program(Protocol):
    def __call__(self, process: Process, argv: list[str], env: dict[str, str], /) -> Awaitable[int]:
        """Run in `process`, and give a status. The first argument is the program's name."""


T = TypeVar("T")
LONGEST_IDLE = 0.02  # so that `cancel` from another thread is seen soon
YOUNG_OBJECTS = 1_000_000


def _collect_less_often() -> int:
    """Python looks for cycles after every few hundred new objects, which doubles the time to build a large table.

    Returns the threshold to put back, or 0 if the host, or another `exec`, has seen to it already.
    """
    usual = gc.get_threshold()[0]
    if not 0 < usual < YOUNG_OBJECTS:
        return 0
    gc.set_threshold(YOUNG_OBJECTS)
    return usual


class Kernel:
    running: Process | None = None
    failure: Abort | None = None  # why the `exec` was ended from outside
    network: "Network | None" = None
    javascript: object = False  # the option of `Bash`
    ssh: "Ssh | None" = None
    hooks: "Hooks | None" = None
    repeats: Any = None  # the shells keep what they have parsed here
    _host: Host | None = None

    def __init__(self, fs: FileSystem, limits: Limits, programs: Mapping[str, Program]) -> None:
        self.fs = fs
        fs.refresh(limits)
        self.budget = Budget(limits)
        self.budget.gauges[None] = self._buffered
        self.programs = programs
        self.processes: dict[int, Process] = {}
        self.last_pid = 99
        self.ready: deque[Process] = deque()
        self.fifos: dict[int, Pipe] = {}
        self._timers: dict[Callable[[], None], float] = {}

    @property
    def host(self) -> Host:
        if self._host is None:  # few scripts need one
            self._host = Host()
        return self._host

    def _buffered(self) -> int:
        return sum(
            file.buffered() for file in {file for process in self.processes.values() for file in process.fds.values()}
        )

    @contextmanager
    def timer(self, seconds: float, action: Callable[[], None]) -> Iterator[None]:
        """Call `action` once after that long, unless the block has been left."""
        self._timers[action] = monotonic() + seconds
        try:
            yield
        finally:
            self._timers.pop(action, None)

    def run(self, main: Process) -> None:
        """Run until every process has ended."""
        threshold = _collect_less_often()
        try:
            while (idle := self._locked_turn(main)) is not None:
                if idle or len(sys._current_frames()) > 1:  # another thread may be waiting for the files
                    self.host.idle(idle)
        finally:
            self._finish(threshold)

    async def run_async(self, main: Process) -> None:
        """The same, letting the event loop run between time slices."""
        import asyncio

        self.host.loop = asyncio.get_running_loop()
        hooks, threshold = sys.get_asyncgen_hooks(), _collect_less_often()
        try:
            while True:
                sys.set_asyncgen_hooks(None, None)  # the loop must not adopt our processes' generators
                try:
                    idle = self._locked_turn(main)
                finally:
                    sys.set_asyncgen_hooks(*hooks)
                if idle is None:
                    return
                await self.host.idle_async(idle)
        finally:
            self._finish(threshold)

    def _locked_turn(self, main: Process) -> float | None:
        with self.fs.suspending():
            return self._turn(main)

    def run_within(self, call: Awaitable[T]) -> T:
        """Finish `call` for code that can neither await nor wait on a thread. The running process stands still."""
        outer = self.running
        outcome: list[T | Exception] = []
        assert outer is not None

        async def main() -> int:
            try:
                outcome.append(await call)
            except Exception as error:
                outcome.append(error)
            return 0

        helper = outer.fork().start(main())
        while not outcome and (idle := self._turn(helper)) is not None:
            self.host.idle(idle)
        self.running = outer
        if self.failure is not None:
            raise self.failure
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    def _turn(self, main: Process) -> float | None:
        """Run one time slice. Return how long there is nothing to do, or None at the end."""
        budget, ready, timers = self.budget, self.ready, self._timers
        now = monotonic()
        budget.slice_end = now + TIME_SLICE
        watched = watchdog.BUDGET.set(budget)
        try:
            if self._host is not None:
                self._host.deliver()
            if timers:
                for action in sorted((due for due in timers if timers[due] <= now), key=timers.__getitem__):
                    del timers[action]
                    action()
            while ready:
                self.running = ready.popleft()
                self.running.resume()
                self.running = None
                if self.processes and budget.check_time():
                    return 0
            if not self.processes:
                return None
            budget.check_time()
            if timers or self.host.calls:
                return max(0, min(LONGEST_IDLE, min(timers.values(), default=budget.deadline) - monotonic()))
            if main.status is None:
                raise Abort("deadlock: every process is waiting for another", 126)
        except Abort as abort:
            self.failure = abort
        except RecursionError:
            self.failure = LimitExceeded("nesting")
        except MemoryError:
            self.failure = LimitExceeded("memory")
        except Exception as error:
            if isinstance(error, OverflowError) and "too long" in str(error):  # for 32 bits, as on Pyodide
                self.failure = LimitExceeded("memory")
                return None
            import logging

            logging.getLogger("pybash").debug("internal error", exc_info=True)
            self.failure = Abort(f"internal error ({type(error).__name__}); please report this script", 125)
        finally:
            watchdog.BUDGET.reset(watched)
        return None

    def _finish(self, threshold: int) -> None:
        if threshold:
            gc.set_threshold(threshold)
        self.running = None
        while self.processes:
            process = next(reversed(self.processes.values()))
            process.stopped, process.interruption = False, Abort("killed", 137)
            with self.fs.suspending(), suppress(Abort, Exception):
                process.resume()
        self.ready.clear()
        self.repeats = None
        self.budget.gauges.clear()  # they point back here
