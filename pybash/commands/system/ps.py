"""ps: list the sandbox's processes."""

import re
from operator import itemgetter
from time import time_ns

from pybash.commands import Arguments, Context, UsageError, command, either, flag, option, refused
from pybash.commands.shared.owners import find_id
from pybash.commands.shared.paths import base_name
from pybash.fs.layout import USERS
from pybash.fs.nodes import USER
from pybash.kernel.process import Process
from pybash.runtime.clock import strftime

# Each has a heading and a width, which is negative for a column aligned to the left.
_COLUMNS = {
    "pid": ("PID", 7), "ppid": ("PPID", 7), "user": ("USER", -8), "uid": ("UID", 5), "tty": ("TT", -8),
    "time": ("TIME", 8), "comm": ("COMMAND", -15), "args": ("COMMAND", -27), "cmd": ("CMD", -27),
    "command": ("COMMAND", -27), "stat": ("STAT", -4), "state": ("S", -1), "pcpu": ("%CPU", 4), "pmem": ("%MEM", 4),
    "vsz": ("VSZ", 6), "rss": ("RSS", 5), "c": ("C", 2), "stime": ("STIME", -5), "ni": ("NI", 3),
}  # fmt: skip
_ALIASES = {"%cpu": "pcpu", "%mem": "pmem", "s": "state", "nice": "ni", "start": "stime"}
_PLAIN = "pid tty=TTY time comm=CMD"
_FULL = "user=UID pid ppid c stime tty=TTY time cmd"
_BSD_USER = "user pid pcpu pmem vsz rss tty=TTY stat stime=START time args"


class Options(Arguments):
    every: bool = flag("-e", "-A", "-a", "-x", "-w", help="list every process, in full width, as always")
    layout: str = either(
        flag("-f", value=_FULL, help="print parents and whole commands too"),
        flag("--usage", value=_BSD_USER, help="print the columns of `ps aux`"),
        default=_PLAIN,
    )
    fields: list[str] = option(
        "-o", "--format", metavar="FIELDS", help=f"print these, each FIELD[=HEADING]: {' '.join(_COLUMNS)}"
    )
    pids: list[str] = option("-p", "-q", "--pid", metavar="LIST", help="list these processes")
    parents: list[str] = option("--ppid", metavar="LIST", help="list the children of these")
    names: list[str] = option("-C", metavar="LIST", help="list the processes with these names")
    users: list[str] = option("-u", "-U", "--user", metavar="LIST", help="list the processes of these users")
    sort: str = option("--sort", metavar="[-]FIELD", default="pid", help="sort by FIELD")
    no_headers: bool = flag("--no-headers", "--no-heading", help="print no headings")
    unsupported: None = refused("-l", "-F", "-H", "-L", "-T", "-j", "-g", "-G", "-t", "-O", "--forest")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """BSD's options have no dash."""
        if words and (bsd := re.fullmatch(r"-aux|[auxw]+(o?)", words[0])):
            return ["--usage"] * ("u" in words[0]) + ["-o"] * bool(bsd[1]) + words[1:]
        return ["-p", *words] if words and words[0].isdigit() else words


def _facts(ctx: Context, process: Process, started: str) -> dict[str, int | str]:
    state = "T" if process.stopped else "R" if process is ctx.process else "S"
    text = " ".join(process.argv).replace("\n", " ")
    facts: dict[str, int | str] = dict.fromkeys(("vsz", "rss", "c", "ni"), 0)
    return facts | {
        "pid": process.pid, "ppid": process.parent.pid if process.parent else 1, "user": USERS[USER], "uid": USER,
        "tty": "?", "time": "00:00:00", "comm": base_name(process.argv[0])[:15], "args": text, "cmd": text,
        "command": text, "stat": state, "state": state, "pcpu": "0.0", "pmem": "0.0", "stime": started,
    }  # fmt: skip


def _field(name: str) -> str:
    if (name := _ALIASES.get(name, name)) not in _COLUMNS:
        raise UsageError(f'unknown user-defined format specifier "{name}"')
    return name


@command("ps", notes="Processor time and memory are not measured, and show as zero.")
async def ps(ctx: Context, options: Options) -> int:
    def items(lists: list[str]) -> list[str]:
        return " ".join(lists).replace(",", " ").split()

    started = strftime("%R", time_ns(), ctx.env.get("TZ"))
    rows = [_facts(ctx, process, started) for process in ctx.process.kernel.processes.values()]
    wanted = {"pid": items(options.pids), "ppid": items(options.parents), "comm": items(options.names)}
    wanted["uid"] = [str(find_id(user, USERS)) for user in items(options.users)]
    if any(wanted.values()) and not options.every:
        rows = [row for row in rows if any(str(row[field]) in values for field, values in wanted.items())]
    for key in reversed(options.sort.split(",")):
        rows.sort(key=itemgetter(_field(key.lstrip("+-"))), reverse=key.startswith("-"))
    specs = [spec.partition("=") for spec in items(options.fields or [options.layout])]
    fields = [_field(name) for name, _, _ in specs]
    headings = [heading if equals else _COLUMNS[_field(name)][0] for name, equals, heading in specs]
    table = [headings] * (any(headings) and not options.no_headers) + [
        [str(row[field]) for field in fields] for row in rows
    ]
    for cells in table:
        sizes = (_COLUMNS[field][1] for field in fields)
        padded = [cell.rjust(size) if size > 0 else cell.ljust(-size) for cell, size in zip(cells, sizes, strict=True)]
        await ctx.stdout.print(" ".join(padded).rstrip() + "\n")
    return int(not rows)
