"""sqlite3: run SQL on a database in the virtual filesystem."""

import sqlite3

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.data.reading import read_text
from pybash.commands.data.sqlite.database import Database
from pybash.commands.data.sqlite.heap import heap_limit
from pybash.commands.data.sqlite.modes import MODES, Printer
from pybash.commands.data.sqlite.session import Quit, Session
from pybash.kernel.pipes import BrokenPipe
from pybash.limits import LimitExceeded
from pybash.text import decode


class Options(Arguments):
    help_spellings = ("-help",)
    version_spellings = ("-version",)
    mode: str = either(*(flag(f"-{mode}", value=mode, help=f"print in {mode} mode") for mode in MODES))
    headers: bool = either(
        flag("-header", "-headers", help="print the columns' names"),
        flag("-noheader", value=False, help="do not print them"),
    )
    separator: str = option("-separator", metavar="TEXT", help="put TEXT between fields")
    newline: str = option("-newline", metavar="TEXT", help="put TEXT after each row")
    null: str = option("-nullvalue", metavar="TEXT", help="print NULL as TEXT")
    bail: bool = flag("-bail", help="stop at the first error")
    echo: bool = flag("-echo", help="print each statement before running it")
    readonly: bool = flag("-readonly", help="allow no changes")
    batch: bool = flag("-batch", help="has no effect: there is never a prompt")
    init: str | None = option("-init", metavar="FILE", help="run FILE first")
    commands: list[str] = option("-cmd", metavar="COMMAND", help="run COMMAND before the rest")
    others: None = refused(
        *("-A", "-append", "-deserialize", "-interactive", "-lookaside", "-maxsize", "-memtrace", "-mmap"),
        *("-nofollow", "-nonce", "-pagecache", "-safe", "-stats", "-vfs", "-zip"),
    )
    words: list[str] = operands("SQL")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        return [word[1:] if word[:2] == "--" and word[1:] in cls._by_spelling else word for word in words]


def _configure(printer: Printer, options: Options) -> None:
    for field, value in options.given:
        if field == "mode":
            newline = printer.newline
            printer.set_mode(value)
            printer.newline = newline if value == "csv" else printer.newline  # only `.mode csv` brings CRLF
        elif field in ("headers", "separator", "newline", "null"):
            setattr(printer, field, value)
            printer.separator_chosen |= field == "separator"


async def _run(session: Session, options: Options, script: str) -> int:
    try:
        if options.init:
            await session.run(await read_text(session.ctx, options.init))
        for text in options.commands:
            await session.run(text)
        for text in options.words[1:]:
            await session.run(text, is_argument=True)
        await session.run(script)
    except Quit as end:
        return int(end.args[0])
    except BrokenPipe:
        await session.database.save_all()
        raise
    return session.status


@command(
    "sqlite3",
    usage="[OPTION]... [DATABASE [SQL]...]",
    notes="Without SQL it reads standard input. `.help` lists the dot commands.",
    version=sqlite3.sqlite_version,
)
async def sqlite(ctx: Context, options: Options) -> int:
    script = "" if options.words[1:] else decode(await ctx.stdin.read()).removeprefix("\ufeff").replace("\r\n", "\n")
    session = Session(ctx, Database(ctx, options.readonly))
    session.bail, session.echo = options.bail, options.echo
    _configure(session.printer, options)
    path = options.words[0] if options.words else ""
    try:
        with heap_limit(session.database.connection, ctx.budget.limits.memory - ctx.budget.held):
            await session.database.open(path)
            status = await _run(session, options, script)
            await session.database.save_all()
    except MemoryError:
        raise LimitExceeded("memory") from None
    except sqlite3.Error as error:
        session.database.raise_limit(error)
        raise CommandError(f"{path}: {error}") from None
    finally:
        session.database.connection.close()
    await session.flush()
    return status
