"""Walking a tree of files, depth first and in the order of names."""

import errno
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from stat import S_IFDIR, S_IFLNK
from typing import Literal, NamedTuple

from pybash.commands.context import Context
from pybash.commands.shared.paths import base_name, join
from pybash.fs import Stat
from pybash.fs.nodes import TYPE
from pybash.syntax.quoting import quote_name

Follow = Literal["never", "root", "always"]
"""Which symbolic links stand for their targets, as with the options -P, -H and -L. A dangling one stays a link."""


class Entry:
    """A file of the tree. Set `descend` to False to leave a directory's contents out."""

    __slots__ = ("depth", "descend", "leaving", "name", "path", "stat")

    def __init__(self, path: str, name: str, stat: Stat, depth: int) -> None:
        self.path = path  # begins with the root as it was written
        self.name = name
        self.stat = stat
        self.depth = depth
        self.descend = stat.mode & TYPE == S_IFDIR
        self.leaving = False


class Messages(NamedTuple):
    """What `ctx.error` says, with the fields of `Context.inputs`. An empty message makes that failure silent."""

    cannot_stat: str = "{name}: {reason}"
    cannot_list: str = "{name}: {reason}"
    loop: str = "{name}: recursive directory loop"  # also has {ancestor}
    flush: Callable[[], Awaitable[None]] | None = None  # writes what the caller has buffered, which comes first

    async def report(self, ctx: Context, message: str, path: str, reason: str | None, ancestor: str = "") -> None:
        if message:
            if self.flush:
                await self.flush()
            names = {"path": path, "name": quote_name(path), "quoted": quote_name(path, always=True)}
            await ctx.error(message.format(reason=reason, ancestor=ancestor, **names))


async def walk(
    ctx: Context,
    root: str,
    follow: Follow = "never",
    leave: bool = False,
    messages: Messages = Messages(),  # noqa: B008 - immutable
) -> AsyncIterator[Entry]:
    """`root` and all below it. With `leave`, a directory that was descended into comes again, with `leaving` set."""
    fs, budget = ctx.fs, ctx.budget
    try:
        stat = (follow != "never" and await fs.probe(root)) or await fs.stat(root, False)
    except OSError as error:
        await messages.report(ctx, messages.cannot_stat, root, error.strerror)
        return
    entry = Entry(root, base_name(root), stat, 0)
    yield entry
    stack: list[tuple[Entry, str, Iterator[tuple[str, Stat]]]] = []
    ancestors: dict[int, str] = {}
    entering = entry.descend
    follows, visited = follow == "always", 0
    while entering or stack:
        if entering:
            entering = False
            try:
                listing = await fs.scandir(entry.path)
            except OSError as error:
                await messages.report(ctx, messages.cannot_list, entry.path, error.strerror)
                listing = []
            stack.append((entry, join(entry.path, ""), iter(listing)))
            ancestors[entry.stat.ino] = entry.path
        directory, prefix, children = stack[-1]
        depth = len(stack)
        for name, stat in children:
            visited += 1
            if not visited & 255:
                await budget.pause()
            path = prefix + name
            if follows:
                if stat.mode & TYPE == S_IFLNK:
                    try:
                        stat = await fs.stat(path)
                    except OSError as error:
                        if error.errno == errno.ELOOP:
                            await messages.report(ctx, messages.cannot_stat, path, error.strerror)
                            continue
                if stat.ino in ancestors:
                    await messages.report(ctx, messages.loop, path, None, ancestors[stat.ino])
                    continue
            entry = Entry(path, name, stat, depth)
            yield entry
            if entry.descend:
                entering = True
                break
        else:
            del stack[-1]
            ancestors.pop(directory.stat.ino, None)
            if depth > 32:  # long paths make every step slow
                await budget.pause()
            if leave:
                directory.leaving = True
                yield directory
