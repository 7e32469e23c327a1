"""tsort: order items so that the first of each pair comes before the second."""

from collections import Counter, deque

from pybash.commands import Arguments, CommandError, Context, command, operands
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import decode


class Options(Arguments):
    files: list[str] = operands("FILE", most=1)


async def _find_loop(ctx: Context, successors: dict[bytes, list[bytes]]) -> list[bytes]:
    """Walk backwards from the first item, sweeping the items in order, until one comes up again."""
    path: list[bytes] = []
    while True:
        await ctx.step(len(successors))
        for item, later in successors.items():
            if not path or path[-1] in later:
                if item in path[1:]:
                    return path[path.index(item, 1) :][::-1]
                path.append(item)


@command("tsort")
async def tsort(ctx: Context, options: Options) -> None:
    source = await ctx.open([*options.files, "-"][0])
    items: list[bytes] = []
    async for block in source.line_blocks():
        ctx.hold(len(block) + 3 * OBJECT_SIZE * len(words := block.split()))
        items += words
    if len(items) % 2:
        raise CommandError(f"{source.name}: input contains an odd number of tokens")
    successors: dict[bytes, list[bytes]] = {item: [] for item in sorted(set(items))}
    waiting = Counter[bytes]()
    for first, second in zip(items[::2], items[1::2], strict=True):
        if first != second:
            successors[first].append(second)
            waiting[second] += 1
    while successors:
        ready, output = deque(item for item in successors if not waiting[item]), []
        while ready:
            output.append(ready.popleft())
            for item in reversed(successors.pop(output[-1])):
                waiting[item] -= 1
                if not waiting[item]:
                    ready.append(item)
        await ctx.stdout.write_lines(output)
        if successors:
            await ctx.error(f"{source.name}: input contains a loop:")
            loop = await _find_loop(ctx, successors)
            for item in loop:
                await ctx.warn(decode(item))
            successors[loop[-1]].remove(loop[0])
            waiting[loop[0]] -= 1
