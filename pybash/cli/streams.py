"""The host's standard streams, as the sandbox's."""

import os
import sys

from pybash.kernel.files import BLOCK, Text
from pybash.kernel.host import current_host
from pybash.kernel.pipes import BrokenPipe


class HostInput(Text):
    """Read only when the script asks, so that one that needs no input never waits for it."""

    def __init__(self) -> None:
        super().__init__(b"")
        self.is_terminal = os.isatty(0)

    def _next_block(self) -> bytes:
        if os.name == "posix":  # so that a read that nobody waits for any more takes no input
            from select import select

            while not select([0], [], [], 0.05)[0]:
                if not self.references:
                    return b""
        return os.read(0, BLOCK) if self.references else b""

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        if self.offset == len(self.data):
            self.data, self.offset = await (await current_host()).block(self._next_block), 0
        return await super().read(size, stop)


def write_to_host(fd: int, data: bytes) -> None:
    try:
        with open(fd, "wb", closefd=False) as stream:
            stream.write(data)
    except BrokenPipeError:
        if fd == 1:
            raise BrokenPipe from None


def print_for_people(text: str) -> None:
    """On a terminal, control characters are shown rather than obeyed."""
    if sys.stdout.isatty():
        text = "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)
    sys.stdout.buffer.write(text.encode("utf-8", "surrogateescape"))
