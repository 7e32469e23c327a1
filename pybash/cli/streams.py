"""The host's standard streams, as files of the sandbox."""

import os

from pybash.kernel.files import BLOCK, Text
from pybash.kernel.host import current_host


class HostInput(Text):
    """Read only when the script asks, so that one that needs no input never waits for it."""

    def __init__(self) -> None:
        super().__init__(b"")

    async def read(self, size: int = BLOCK, stop: bytes = b"") -> bytes:
        if self.offset == len(self.data):
            self.data, self.offset = await (await current_host()).block(lambda: os.read(0, BLOCK)), 0
        return await super().read(size, stop)
