"""tree: draw the contents of directories."""

from collections.abc import Callable
from time import time_ns
from typing import Any, NamedTuple

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.owners import group_name, user_name
from pybash.commands.shared.paths import join
from pybash.commands.shared.versions import version_key
from pybash.fs import Stat
from pybash.pattern.glob import compile_glob
from pybash.runtime.clock import DAY, SECOND, strftime
from pybash.runtime.modes import mode_string
from pybash.text import encode

_LINES = ("├── ", "└── ", "│\xa0\xa0 ", "    ")
_ASCII_LINES = ("|-- ", "`-- ", "|   ", "    ")


class Node(NamedTuple):
    name: str
    path: str
    stat: Stat
    target: Stat | None  # the same as `stat`, but for a symbolic link
    children: list["Node"]

    @property
    def is_dir(self) -> bool:
        return self.target is not None and self.target.is_dir


_ORDERS: dict[str, Callable[[Node], Any]] = {
    "name": lambda node: node.name,
    "version": lambda node: version_key(encode(node.name)),
    "size": lambda node: -node.stat.size,
    "mtime": lambda node: node.stat.mtime_ns // SECOND,
    "ctime": lambda node: node.stat.ctime_ns // SECOND,
}


class Options(Arguments):
    hidden: bool = flag("-a", help="list the names that begin with a dot")
    directories: bool = flag("-d", help="list only directories")
    follow: bool = flag("-l", help="go into links to directories")
    full: bool = flag("-f", help="print whole paths")
    depth: int | None = option("-L", metavar="N", help="go down only N levels")
    patterns: list[str] = option("-P", metavar="PATTERN", help="list only files that match; | separates patterns")
    ignored: list[str] = option("-I", metavar="PATTERN", help="leave out what matches")
    ignore_case: bool = flag("--ignore-case", help="match patterns in any case")
    prune: bool = flag("--prune", help="leave out empty directories")
    no_report: bool = flag("--noreport", help="leave out the count at the end")
    charset: str = option("--charset", metavar="NAME", default="utf-8", help="draw in ASCII unless NAME is UTF-8")
    output: str | None = option("-o", metavar="FILE", help="write to FILE")
    quote: bool = flag("-Q", help="put names in double quotes")
    mode: bool = flag("-p", help="print modes")
    user: bool = flag("-u", help="print owners")
    group: bool = flag("-g", help="print groups")
    size: int | None = either(
        flag("-s", value=1, help="print sizes in bytes"),
        flag("-h", value=1024, help="print sizes such as 1.5K"),
        flag("--si", value=1000, help="the same, in powers of 1000"),
    )
    date: bool = flag("-D", help="print times")
    time_format: str | None = option("--timefmt", metavar="FORMAT", help="print times as FORMAT")
    marks: bool = flag("-F", help="mark directories, pipes and programs with / | *")
    order: str = either(
        flag("-v", value="version", help="sort numbers in names by value"),
        flag("-U", value="name", help="keep the order of the directory, which is by name"),
        flag("-t", value="mtime", help="sort by time, oldest first"),
        flag("-c", value="ctime", help="sort by the last change of status"),
        option("--sort", metavar="WORD", choices=tuple(_ORDERS), help="name, version, size, mtime or ctime"),
        default="name",
    )
    reverse: bool = flag("-r", help="reverse the order")
    directories_last: bool | None = either(
        flag("--dirsfirst", value=False, help="put directories first"), flag("--filesfirst", help="put files first")
    )
    flat: bool = flag("-i", help="draw no lines")
    defaults: bool = flag("-n", "-N", "-x", help="no colour, names as they are, and one filesystem, as always")
    unsupported: None = refused(
        "-J", "-X", "-H", "-T", "-R", "-C", "-A", "-S", "-q", "--du", "--inodes", "--device", "--gitignore",
        "--gitfile", "--matchdirs", "--metafirst", "--info", "--infofile", "--filelimit", "--fromfile", "--nolinks",
        "--fflinks", "--hintro", "--houtro",
    )  # fmt: skip
    roots: list[str] = operands("DIRECTORY")


class Tree:
    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx = ctx
        self.options = options
        self.wanted, self.ignored = (
            [
                compile_glob(part.rstrip("/"), ignore_case=options.ignore_case)
                for text in texts
                for part in text.split("|")
            ]
            for texts in (options.patterns, options.ignored)
        )

    async def _children(self, directory: Node) -> list[Node]:
        options, fs, nodes = self.options, self.ctx.fs, []
        for name, stat in await fs.scandir(directory.path):
            path = join(directory.path, name)
            node = Node(name, path, stat, await fs.probe(path) if stat.is_symlink else stat, [])
            if (name[0] == "." and not options.hidden) or any(glob.matches(name) for glob in self.ignored):
                continue
            if node.is_dir or (
                not options.directories and (not self.wanted or any(glob.matches(name) for glob in self.wanted))
            ):
                if options.size or options.order == "size":
                    node = node._replace(stat=await fs.measured(stat, path))
                nodes.append(node)
        nodes.sort(key=_ORDERS[options.order], reverse=options.reverse)
        if options.directories_last is not None:
            nodes.sort(key=lambda node: node.is_dir == options.directories_last)
        return nodes

    async def fill(self, root: Node) -> None:
        options, queue, seen = self.options, [(root, 0)], set()
        for node, depth in queue:
            await self.ctx.budget.pause()
            again = node.stat.is_symlink and node.target in seen
            if node.is_dir and depth != options.depth and not again and (options.follow or not node.stat.is_symlink):
                seen.add(node.target)
                try:
                    node.children.extend(await self._children(node))
                except OSError as error:
                    await self.ctx.error(f"{node.path}: {error.strerror}")
                queue += [(child, depth + 1) for child in node.children if child.is_dir]
        for node, _ in reversed(queue) if options.prune and not options.directories else ():
            node.children[:] = [child for child in node.children if child.children or not child.is_dir]

    async def label(self, node: Node) -> str:
        options, stat = self.options, node.stat
        facts = [mode_string(stat.mode)] * options.mode + [f"{user_name(stat.uid):8}"] * options.user
        facts += [f"{group_name(stat.gid):8}"] * options.group
        if options.size:
            facts.append(_size(stat.size, options.size))
        if options.date or options.time_format:
            recent = 0 <= time_ns() - stat.mtime_ns < 186 * DAY * SECOND
            layout = options.time_format or ("%b %e %R" if recent else "%b %e  %Y")
            facts.append(strftime(layout, stat.mtime_ns, self.ctx.env.get("TZ")))
        names = [node.path if options.full else node.name]
        if stat.is_symlink:
            names.append(await self.ctx.fs.readlink(node.path))
        text = " -> ".join(f'"{name}"' if options.quote else name for name in names)
        if options.marks and (end := node.target) and not options.directories:
            text += "/" if end.is_dir else "|" if end.is_fifo else "*" * bool(end.mode & 0o111)
        return f"[{' '.join(facts)}]  {text}" if facts else text


def _size(size: int, base: int) -> str:
    if base == 1 or size < base:
        return f"{size:{11 if base == 1 else 4}}"
    power = next(power for power in range(1, 9) if size < base ** (power + 1))
    value = size / base**power
    return f"{value:3.{int(value < 10)}f}" + ("kMGTPEZY" if base == 1000 else "KMGTPEZY")[power - 1]


@command("tree", failure=2)
async def tree(ctx: Context, options: Options) -> None:
    if options.depth is not None and options.depth < 1:
        raise CommandError("Invalid level, must be greater than 0.", 1)
    lines = ("",) * 4 if options.flat else _LINES if options.charset.lower() in ("utf-8", "utf8") else _ASCII_LINES
    output = Batch(await ctx.create(options.output) if options.output else ctx.stdout)
    drawing, counts = Tree(ctx, options), {True: 0, False: 0}
    for path in options.roots or ["."]:
        stat = await ctx.fs.probe(path)
        if stat is None or not stat.is_dir:
            output.append(f"{path}  [error opening dir]\n")
            ctx.status = ctx.status if stat else 2
            counts[False] += bool(stat)
            continue
        root = Node(path, path, stat, stat, [])
        await drawing.fill(root)
        counts[True] -= not root.children
        stack = [(root, "", "")]
        while stack:
            node, branch, indent = stack.pop()
            counts[node.is_dir] += 1
            output.append(f"{branch}{await drawing.label(node)}\n")
            for place, child in enumerate(reversed(node.children)):
                stack.append((child, indent + lines[not place], indent + lines[2 + (not place)]))
            if len(output) > output.FULL:
                await output.flush()
    if not options.no_report:
        files = "" if options.directories else f", {counts[False]} file{'s' * (counts[False] != 1)}"
        output.append(f"\n{counts[True]} director{'y' if counts[True] == 1 else 'ies'}{files}\n")
    await output.flush()
