"""glob: print the strings or files that match a shell pattern."""

import re

from pybash.commands import Arguments, Context, command, flag, operands
from pybash.commands.shared.walk import walk
from pybash.pattern.glob import compile_glob
from pybash.text import decode


class Options(Arguments):
    quiet: bool = flag("-q", "--quiet", help="print nothing")
    invert: bool = flag("-v", "--invert", help="choose what does not match")
    count: bool = flag("-c", "--count", help="print only the number")
    files: bool = flag("--files", help="match the paths below the current directory, or the pattern's")
    words: list[str] = operands("STRING", least=1)


async def _paths(ctx: Context, pattern: str) -> list[str]:
    root = re.split(r"[*?\[\\(]", pattern)[0]
    root = root[: root.rfind("/") + 1]
    paths = []
    async for entry in walk(ctx, root or "."):
        ctx.hold(len(entry.path) + 64)
        paths.append(entry.path if root else entry.path[2:])
    return sorted(paths[1:])


@command(
    "glob",
    usage="[OPTION]... PATTERN [STRING]...",
    notes="Without STRINGs it reads lines. As in `case`, * matches slashes too. The status is 1 if nothing matches.",
    failure=2,
)
async def glob(ctx: Context, options: Options) -> int:
    pattern, *texts = options.words
    if options.files:
        texts = await _paths(ctx, pattern)
    elif not texts:
        texts = [decode(line) for line in await ctx.stdin.read_lines()]
    forms = {pattern, pattern.replace("**/", "")} if options.files else {pattern}
    globs = [compile_glob(form, extglob=True) for form in forms]
    chosen = []
    for text in texts:
        if any(each.matches(text) for each in globs) != options.invert:
            chosen.append(text + "\n")
        await ctx.budget.pause()
    if not options.quiet:
        await ctx.stdout.print(f"{len(chosen)}\n" if options.count else "".join(chosen))
    return int(not chosen)
