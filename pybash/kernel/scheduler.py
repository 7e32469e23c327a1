"""Runs the processes of one `exec` in turn, with or without an event loop."""

import sys
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from time import monotonic

from pybash.fs import FileSystem
from pybash.kernel.budget import TIME_SLICE, Budget
from pybash.kernel.host import Host
from pybash.kernel.pipes import Pipe
from pybash.kernel.process import Process
from pybash.limits import Abort, LimitExceeded, Limits
from pybash.pattern import watchdog

Program = Callable[[Process, list[str], dict[str, str]], Awaitable[int]]
"""Runs in a process, with its arguments (the first is its name) and environment, and gives a status."""

LONGEST_IDLE = 0.02  # so that `cancel` from another thread is seen soon


class Kernel:
    running: Process | None = None
    failure: Abort | None = None  # why the `exec` was ended from outside

    def __init__(self, fs: FileSystem, limits: Limits, programs: Mapping[str, Program]) -> None:
        self.fs = fs
        self.budget = Budget(limits)
        self.programs = programs
        self.host = Host()
        self.processes: dict[int, Process] = {}
        self.last_pid = 99
        self.ready: deque[Process] = deque()
        self.fifos: dict[int, Pipe] = {}
        self._timers: dict[Callable[[], None], float] = {}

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
        try:
            while (idle := self._turn(main)) is not None:
                if idle:
                    self.host.idle(idle)
        finally:
            self._kill_all()

    async def run_async(self, main: Process) -> None:
        """The same, letting the event loop run between time slices."""
        import asyncio

        self.host.loop = asyncio.get_running_loop()
        hooks = sys.get_asyncgen_hooks()
        try:
            while True:
                sys.set_asyncgen_hooks(None, None)  # the loop must not adopt our processes' generators
                try:
                    idle = self._turn(main)
                finally:
                    sys.set_asyncgen_hooks(*hooks)
                if idle is None:
                    return
                await self.host.idle_async(idle)
        finally:
            self._kill_all()

    def _turn(self, main: Process) -> float | None:
        """Run one time slice. Return how long there is nothing to do, or None at the end."""
        budget, ready, timers = self.budget, self.ready, self._timers
        now = monotonic()
        budget.slice_end = now + TIME_SLICE
        watched = watchdog.BUDGET.set(budget)
        try:
            self.host.deliver()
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
            import logging

            logging.getLogger("pybash").debug("internal error", exc_info=True)
            self.failure = Abort(f"internal error ({type(error).__name__}); please report this script", 125)
        finally:
            watchdog.BUDGET.reset(watched)
        return None

    def _kill_all(self) -> None:
        self.running = None
        while self.processes:
            process = next(reversed(self.processes.values()))
            process.stopped, process.interruption = False, Abort("killed", 137)
            with suppress(Abort, Exception):
                process.resume()
        self.ready.clear()
