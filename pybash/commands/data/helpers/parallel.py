"""parallel: run a command for each argument, several at a time."""

import re
from collections import deque
from itertools import product
from posixpath import basename, dirname, splitext

from pybash.commands import Arguments, Context, UsageError, command, flag, operands, option, refused
from pybash.kernel.files import Text
from pybash.kernel.pipes import Collector
from pybash.kernel.process import Process
from pybash.syntax.quoting import quote
from pybash.text import decode

_PLACE = re.compile(r"\{(?:([1-9][0-9]{0,3})?(\.|/|//|/\.)?|(#))\}")
_PARTS = {
    ".": lambda path: splitext(path)[0],
    "/": basename,
    "//": lambda path: dirname(path) or ".",
    "/.": lambda path: splitext(basename(path))[0],
}
_MOST_FAILURES = 101
_MOST_JOBS = 200


class Options(Arguments):
    stop_at_operand = True
    jobs: int = option("-j", "-P", "--jobs", metavar="N", default=8, help="run N at a time (8); 0 for many")
    keep_order: bool = flag("-k", "--keep-order", help="print in the arguments' order, as it always does")
    dry_run: bool = flag("--dry-run", help="print the commands, and run none")
    verbose: bool = flag("-v", help="print each command before its output")
    tag: bool = flag("--tag", help="start each line of output with its arguments")
    nul: bool = flag("-0", "--null", help="input items end with NUL")
    progress: bool = flag("--bar", "--progress", "--will-cite", help="has no effect")
    others: None = refused("--pipe", "--halt", "--colsep", "--link", "-N", "-n", "-X", "-m", "-I", "-a", "-u")
    words: list[str] = operands("WORD")


def _script(template: str, values: tuple[str, ...], number: int) -> str:
    def fill(place: re.Match[str]) -> str:
        chosen = values[int(place[1]) - 1 : int(place[1])] if place[1] else values
        return str(number) if place[3] else " ".join(quote(_PARTS.get(place[2], str)(each)) for each in chosen)  # type: ignore[operator]

    if not template:
        return " ".join(values)
    return _PLACE.sub(fill, template if _PLACE.search(template) else template + " {}")


@command(
    "parallel",
    usage="[OPTION]... [COMMAND] [::: ARGUMENT...]...",
    notes="Without ::: the arguments are lines of input. In COMMAND, {} is the argument, {2} that of the second list,\n"
    "{.} {/} {//} {/.} parts of a path, and {#} the job's number. The status is the number of jobs that failed.",
    failure=255,
)
async def parallel(ctx: Context, options: Options) -> int:
    lists: list[list[str]] = [[]]
    for word in options.words:
        if word in (":::+", "::::", "::::+"):
            raise UsageError(f"{word} is not supported")
        if word == ":::":
            lists.append([])
        else:
            lists[-1].append(word)
    template = " ".join(lists.pop(0))
    lists = lists or [[decode(line) for line in await ctx.stdin.read_lines(b"\0" if options.nul else b"\n")]]
    running: deque[tuple[Process, Collector, str, str]] = deque()
    failures = 0

    async def finish_oldest() -> int:
        job, output, script, tag = running.popleft()
        status, text = await job.wait(), decode(await output.collect())
        if options.tag:
            text = "".join(f"{tag}\t{line}" for line in text.splitlines(keepends=True))
        await ctx.stdout.print(f"{script}\n" * options.verbose + text)
        return bool(status)

    for number, values in enumerate(product(*lists), 1):
        script = _script(template, values, number)
        if options.dry_run:
            await ctx.stdout.print(script + "\n")
            continue
        if len(running) >= (min(options.jobs, _MOST_JOBS) if options.jobs > 0 else _MOST_JOBS):
            failures += await finish_oldest()
        output = Collector(ctx.budget)
        running.append((ctx.spawn_shell(script, fds={0: Text(b""), 1: output}), output, script, " ".join(values)))
    while running:
        failures += await finish_oldest()
    return min(failures, _MOST_FAILURES)
