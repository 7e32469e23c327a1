"""The input and output of a running sed script."""

import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress

from pybash.commands import CommandError, Context, Input, Output
from pybash.kernel.files import BLOCK, RegularFile
from pybash.text import decode, encode

_ESCAPES = dict(zip(b"\\\a\b\f\n\r\t\v", "\\abfnrtv", strict=True))
_LISTED = [
    f"\\{_ESCAPES[byte]}" if byte in _ESCAPES else chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}"
    for byte in range(256)
]


class Sink:
    """Buffered output. A line that was printed without its end gets it as soon as anything follows."""

    def __init__(self, output: Output, end: str) -> None:
        self.output = output
        self.end = end
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._owes_end = False

    def text(self, text: str) -> None:
        """Add `text` as it is."""
        if self._owes_end:
            self._pieces.append(self.end)
            self._owes_end = False
        if self.lines:
            self._pieces += self.end.join(self.lines), self.end
            self.lines.clear()
        self._pieces.append(text)

    def unterminated(self, line: str) -> None:
        self.text(line)
        self._owes_end = True

    async def flush(self) -> None:
        if self.lines:
            self.text("")
        if self._pieces:
            text, self._pieces = "".join(self._pieces), []
            await self.output.print(text)


class Editor:
    """`batch` has the next lines, the number of the last of them, and the function that prints them."""

    batch: tuple[Iterator[str], int, Callable[[str], None]]
    name = "-"

    def __init__(self, ctx: Context, end: str, width: int, unbuffered: bool) -> None:
        self.ctx, self.end, self.width, self.unbuffered = ctx, end, width, unbuffered
        self.sink = self.stdout = Sink(ctx.stdout, end)
        self.queue: list[str | tuple[str]] = []  # text, and names of files, for the end of the cycle
        self._writers: dict[str, Sink] = {}
        self._readers: dict[str, Input | None] = {}
        self._unflushed = self._taken = 0

    async def create(self, path: str) -> None:
        if path not in self._writers:
            standard = {"/dev/stdout": self.ctx.stdout, "/dev/stderr": self.ctx.stderr}.get(path)
            try:
                self._writers[path] = Sink(standard or await self.ctx.create(path), self.end)
            except OSError as error:
                raise CommandError(f"couldn't open file {path}: {error.strerror}", 4) from None

    # Input.

    def begin(self, sources: AsyncIterator[Input], sink: Sink) -> None:
        self.sink = sink
        self.batch = iter(()), 0, sink.lines.append
        self._blocks = self._read(sources)
        self._ahead: tuple[Input, bytes] | None = None
        self._source: Input | None = None
        self._readers.clear()

    async def _read(self, sources: AsyncIterator[Input]) -> AsyncIterator[tuple[Input, bytes]]:
        """Blocks of lines. A line without an end comes alone."""
        end = self.end.encode()
        async for source in sources:
            if self.unbuffered and not isinstance(source.file, RegularFile):
                while line := await source.read_line(end):
                    yield source, line
            else:
                async for block in source.line_blocks(end):
                    yield source, block

    async def at_end(self) -> bool:
        """Whether there is no line after this batch."""
        if self._ahead is None:
            await self.sink.flush()
            self._ahead = await anext(self._blocks, None)
        return self._ahead is None

    async def fill(self, edit_block: Callable[[str], str | None] | None = None) -> bool:
        """Make `batch` hold a line, if there is one. What `edit_block` can do goes straight to the output."""
        if self.batch[0].__length_hint__():  # type: ignore[attr-defined]
            return True
        while True:
            if await self.at_end() or self._ahead is None:
                return False
            (self._source, block), self._ahead = self._ahead, None
            text = decode(block)
            if not edit_block or text[-1] != self.end or (edited := edit_block(text)) is None:
                break
            if edited:
                self.sink.text(edited)
        self.name = self._source.name
        lines = text.split(self.end)
        out = self.sink.unterminated if lines[-1] else self.sink.lines.append
        if not lines[-1]:
            lines.pop()
        self._taken += len(block) if self._source is self.ctx.stdin else 0
        self.batch = iter(lines), self.batch[1] + len(lines), out
        await self.ctx.step(len(lines))
        return True

    def give_back(self, origin: int) -> None:
        """After `q`, leave a seekable standard input at the next line. It was at `origin` when sed began."""
        if self._source is self.ctx.stdin:
            unused = sum(len(encode(line)) + 1 for line in self.batch[0])
            self._source.file.seek(origin + self._taken - unused)

    # The budget.

    async def tick(self, steps: int) -> None:
        await self.sink.flush()
        await self.ctx.step(steps)

    async def grown(self, size: int) -> None:
        """A space has become long: make sure of room for it to double, and do not let copies pile up."""
        self.ctx.budget.reserve(2 * size)
        self._unflushed += size
        if self._unflushed > 8 * BLOCK:
            self._unflushed = 0
            await self.tick(1)

    # Commands.

    async def drain_queue(self) -> None:
        for item in self.queue:
            if isinstance(item, str):
                self.sink.text(item)
            else:
                await self.copy_file(*item)
        self.queue.clear()

    async def _open(self, path: str) -> Input | None:
        with suppress(OSError):
            return await self.ctx.open({"/dev/stdin": "-", "-": "./-"}.get(path, path))
        return None

    async def copy_file(self, path: str) -> None:
        self.sink.text("")
        if source := await self._open(path):
            await self.sink.flush()
            async for block in source.blocks():
                await self.sink.output.write(block)
            self.ctx.release(source.file)

    async def queue_line(self, path: str) -> None:
        if path not in self._readers:
            self._readers[path] = await self._open(path)
        if (source := self._readers[path]) and (line := await source.read_line(self.end.encode())):
            self.queue.append(decode(line))

    async def write(self, path: str, line: str, out: Callable[[str], None] | None) -> None:
        writer = self._writers[path]
        (writer.unterminated if out == self.sink.unterminated else writer.lines.append)(line)
        if path.startswith("/dev/"):
            await self.sink.flush()
        await writer.flush()

    async def _capture(self, script: str) -> str:
        await self.sink.flush()
        return decode((await self.ctx.capture(script))[1])

    async def evaluate(self, script: str) -> str:
        return (await self._capture(script)).removesuffix(self.end)

    async def run(self, script: str) -> None:
        self.sink.text(await self._capture(script))

    def list(self, text: str, width: int | None) -> None:
        width = self.width if width is None else width
        self.ctx.budget.reserve(16 * len(text))
        shown = "".join(map(_LISTED.__getitem__, encode(text)))
        if 1 < width <= len(shown):
            rows, row = [], ""
            for token in re.findall(r"\\[0-7]{3}|\\.|.", shown):
                if len(row) + len(token) >= width:
                    rows.append(row)
                    row = ""
                row += token
            shown = "\\\n".join([*rows, row])
        self.sink.lines.append(shown + "$")
