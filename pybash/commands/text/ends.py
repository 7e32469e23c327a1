"""What head and tail share: counts, headers, and finding the first or last part of a stream."""

from collections import deque
from collections.abc import AsyncIterator
from typing import NamedTuple

from pybash.commands import Context, Input, either, flag, operands
from pybash.commands.shared.sizes import parse_size
from pybash.commands.text.options import LineOptions
from pybash.lazy import script_cache

CANNOT_OPEN = "cannot open {quoted} for reading: {reason}"
CANNOT_READ = "error reading {quoted}: {reason}"


class Amount(NamedTuple):
    number: int
    sign: str = ""
    in_bytes: bool = False


@script_cache(maxsize=64)
def line_amount(text: str, in_bytes: bool = False) -> Amount:
    sign = text[:1] if text[:1] in ("+", "-") else ""
    try:
        return Amount(parse_size(text.removeprefix(sign)), sign, in_bytes)
    except ValueError:
        raise ValueError(f"invalid number of {'bytes' if in_bytes else 'lines'}: ‘{text.removeprefix('-')}’") from None


def byte_amount(text: str) -> Amount:
    return line_amount(text, True)


class EndOptions(LineOptions):
    headers: bool | None = either(
        flag("-q", "--quiet", "--silent", value=False, help="never print file names"),
        flag("-v", "--verbose", help="always print file names"),
    )
    files: list[str] = operands("FILE")


class Headers:
    """Prints `==> name <==` whenever output turns to another file."""

    def __init__(self, ctx: Context, options: EndOptions) -> None:
        self.ctx = ctx
        self.wanted = len(options.files) > 1 if options.headers is None else options.headers
        self.current: object = None

    async def show(self, name: str, owner: object) -> None:
        if self.wanted and owner is not self.current:
            gap = "" if self.current is None else "\n"
            await self.ctx.stdout.print(f"{gap}==> {'standard input' if name == '-' else name} <==\n")
            self.current = owner


async def first_part(source: Input, amount: Amount, end: bytes) -> AsyncIterator[bytes]:
    """The first `amount` of the source, leaving the rest unread."""
    left = amount.number
    while left and (block := await source.read_block(min(left, 1 << 17) if amount.in_bytes else 1 << 16)):
        count = len(block) if amount.in_bytes else block.count(end)
        if count >= left and not amount.in_bytes:
            rest = block.split(end, left)[-1]
            source.unread(rest)
            block = block[: len(block) - len(rest)]
        left -= min(count, left)
        yield block


class LastPart:
    """Keeps the last `amount` of what it is fed, and hands back the blocks that fall out."""

    def __init__(self, ctx: Context, amount: Amount, end: bytes) -> None:
        self.ctx, self.amount, self.end = ctx, amount, end
        self.blocks: deque[tuple[bytes, int]] = deque()
        self.count = 0

    def feed(self, block: bytes) -> list[bytes]:
        count = len(block) if self.amount.in_bytes else block.count(self.end)
        self.ctx.hold(len(block))
        self.blocks.append((block, count))
        self.count += count
        dropped = []
        while self.count - self.blocks[0][1] > self.amount.number:
            block, count = self.blocks.popleft()
            self.count -= count
            self.ctx.hold(-len(block))
            dropped.append(block)
        return dropped

    def finish(self) -> tuple[bytes, bytes]:
        """What is still kept, split where the last part starts."""
        data, number = b"".join(block for block, _ in self.blocks), self.amount.number
        self.ctx.hold(-len(data))
        if self.amount.in_bytes or not number:
            start = max(len(data) - number, 0)
        elif (extra := self.count + (not data.endswith(self.end)) - number) <= 0:
            start = 0
        elif extra < number:
            start = len(data) - len(data.split(self.end, extra)[-1])
        else:
            start = len(data.rsplit(self.end, number + data.endswith(self.end))[0]) + 1
        return data[:start], data[start:]
