"""What is left of the `Limits` during one `exec`."""

from collections.abc import Callable, Iterator
from itertools import chain, repeat
from time import monotonic

from pybash.kernel.waiting import give_way
from pybash.limits import Abort, LimitExceeded, Limits

TIME_SLICE = 0.005
OBJECT_SIZE = 64  # charged for each line, element or variable, on top of its bytes
_FUEL = 250


def _too_many_rounds() -> None:
    raise LimitExceeded("loop_iterations")


_NO_MORE_ROUNDS: Iterator[None] = iter(_too_many_rounds, None)


class Budget:
    """Counts commands, steps, time and memory for every process of one `exec`."""

    def __init__(self, limits: Limits) -> None:
        now = monotonic()
        self.limits = limits
        self.deadline = now + limits.timeout
        self.slice_end = now + TIME_SLICE
        self.cancelled = False
        self.steps = limits.steps
        self.output = limits.output
        # Each shell command takes one from `fuel` and calls `refuel` below zero, which keeps the common case short.
        self.fuel = min(_FUEL, limits.commands)
        self._commands = limits.commands - self.fuel
        self.watchers: set[object] = set()  # while there are any, every command calls `refuel`
        self.rounds = chain(repeat(None, limits.loop_iterations), _NO_MORE_ROUNDS)
        self.held = 0
        self.gauges: dict[object, Callable[[], int]] = {}  # who has memory that is not `held`, and how to measure it
        self.uncollected = 0  # large allocations since the last look for garbage
        self._estimate = 0
        self._in_flight = 0, 0

    def refuel(self) -> None:
        self.drain()
        if self._commands < 0:
            raise LimitExceeded("commands")
        if not self.watchers:
            self.fuel = min(_FUEL, self._commands)
            self._commands -= self.fuel

    def drain(self) -> None:
        """Make the next shell command call `refuel`."""
        self._commands += self.fuel
        self.fuel = 0

    def check_time(self) -> bool:
        """Raise if the `exec` must end. Otherwise say whether the running process should give way."""
        now = monotonic()
        if now > self.deadline:
            raise LimitExceeded("timeout")
        if self.cancelled:
            raise Abort("cancelled", 130)
        return now > self.slice_end

    async def pause(self) -> None:
        """Call this every few milliseconds in long work: timeouts, signals and other processes get in here."""
        if self.check_time():
            await give_way()

    def charge_steps(self, count: int) -> bool:
        """Charge steps of awk, sed, jq or the like, then `check_time`."""
        self.steps -= count
        if self.steps < 0:
            raise LimitExceeded("steps")
        return self.check_time()

    def reserve(self, size: int) -> None:
        """Call before allocating `size` bytes. Nothing has to be given back: the gauges show what is still alive."""
        self._estimate += size
        if self._estimate + self.held > self.limits.memory:
            self._estimate = sum(gauge() for gauge in self.gauges.values()) + size
            if self._estimate + self.held > self.limits.memory:
                raise LimitExceeded("memory")
        if size > 1 << 16:
            self.uncollected += size
            self.check_time()

    def reserve_for_command(self, size: int) -> None:
        """For words and syntax trees, which no gauge sees: they add up until the next shell command starts."""
        command = self._commands + self.fuel
        earlier = self._in_flight[1] if self._in_flight[0] == command else 0
        self._in_flight = command, earlier + size
        self.held += earlier
        try:
            self.reserve(size)
        finally:
            self.held -= earlier

    def hold(self, size: int) -> None:
        """Charge memory that no gauge sees, until `release`."""
        if size > 1 << 16 or self._estimate + self.held + size > self.limits.memory:
            self.reserve(size)
            self._estimate -= size
        self.held += size

    def release(self, size: int) -> None:
        self.held -= size
