"""What one `exec` may use, and how it ends when that runs out."""

from typing import NamedTuple

MIB = 1 << 20


class Limits(NamedTuple):
    """Ceilings for one `exec`, shared by everything that it starts. Sizes are in bytes."""

    timeout: float = 30.0
    commands: int = 10_000_000
    loop_iterations: int = 10_000_000
    steps: int = 100_000_000
    output: int = 64 * MIB
    filesystem: int = 1024 * MIB
    files: int = 1_000_000
    words: int = 10_000_000
    script_size: int = 16 * MIB
    nesting: int = 200
    call_depth: int = 200
    memory: int = 512 * MIB
    processes: int = 1000
    descriptors: int = 1024
    response_size: int = 64 * MIB
    redirects: int = 20


class Abort(BaseException):
    """Ends the whole `exec`. It is not an `Exception`, so that no command can swallow it."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class CallerError(Abort):
    """The embedding program's own code or argument failed. `exec` raises `error`."""

    def __init__(self, error: Exception) -> None:
        super().__init__(str(error), 130)
        self.error = error


class LimitExceeded(Abort):
    """The field of `Limits` called `limit` ran out."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit, 124 if limit == "timeout" else 126)
        self.limit = limit

    def describe(self, limits: Limits) -> str:
        name = self.limit
        return f"limit exceeded: {name} ({getattr(limits, name)}); raise it with Limits({name}=...)"
