"""What one `exec` gave."""

from typing import Any

Chunk = tuple[int, bytes]  # a descriptor, 1 or 2, and what was written to it


class Result:
    """In the text forms, bytes that are not UTF-8 show as U+FFFD. The `_bytes` forms are exact."""

    __slots__ = ("_chunks", "env", "exit_code", "limit", "metadata")

    def __init__(self, chunks: list[Chunk], exit_code: int, env: dict[str, str], limit: str | None) -> None:
        self._chunks = chunks
        self.exit_code = exit_code
        self.env = env
        """The exported variables at the end."""
        self.limit = limit
        """The field of `Limits` that ended the script, if one did."""
        self.metadata: dict[str, Any] = {}

    @property
    def stdout_bytes(self) -> bytes:
        return b"".join([data for fd, data in self._chunks if fd == 1])

    @property
    def stderr_bytes(self) -> bytes:
        return b"".join([data for fd, data in self._chunks if fd == 2])

    @property
    def stdout(self) -> str:
        return self.stdout_bytes.decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self.stderr_bytes.decode(errors="replace")

    @property
    def output(self) -> str:
        """Both streams, in the order of writing."""
        return b"".join([data for _, data in self._chunks]).decode(errors="replace")

    def __repr__(self) -> str:
        return f"Result(stdout={self.stdout!r}, stderr={self.stderr!r}, exit_code={self.exit_code})"
