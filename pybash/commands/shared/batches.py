"""Output that is made a line at a time and written a block at a time."""

from pybash.commands.streams import Output


class Batch(list[str]):
    """Append text, `flush` whenever it has more than `FULL` pieces, and `flush` at the end."""

    FULL = 512

    def __init__(self, output: Output) -> None:
        self.output = output

    async def flush(self) -> None:
        if self:
            text = "".join(self)
            self.clear()
            await self.output.print(text)
