"""Running a script of SQL statements and dot commands."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain

from pybash.commands import CommandError, Context
from pybash.commands.data.sqlite.database import IN_MEMORY, Database, identifier
from pybash.commands.data.sqlite.modes import Printer

_GAP = re.compile(r"(?:[\s;]++|--[^\n]*+|/\*.*?(?:\*/|\Z)|(?<![^\n])#[^\n]*+)*+", re.DOTALL)
_TO_SEMICOLON = re.compile(
    r"""(?:[^;'"`\[/-]++|'[^']*+'?|"[^"]*+"?|`[^`]*+`?|\[[^\]]*+\]?|--[^\n]*+|/\*.*?(?:\*/|\Z)|[/-])*+;?""", re.DOTALL
)
_FILE = r"""(?P<path>'(?:[^']|'')*+'|"[^"]*+")"""
_SCHEMA = r"""["'`\[]?(?P<schema>\w+)["'`\]]?"""
_ATTACH = re.compile(rf"(?ia)attach\s+(?:database\s+)?{_FILE}\s*as\s+{_SCHEMA}\s*;?")
_DETACH = re.compile(rf"(?ia)detach\s+(?:database\s+)?{_SCHEMA}\s*;?")
_VACUUM = re.compile(rf"(?ia)vacuum\s+(?:{_SCHEMA}\s+)?into\s*{_FILE}\s*;?")


class Quit(Exception):  # noqa: N818
    """The script ends, with the status in the argument."""


def _pieces(script: str, ctx: Context) -> Iterator[tuple[int, str]]:
    """Each statement or dot command, with its line's number."""
    end, counted, line = 0, 0, 1
    while (start := _GAP.match(script, end).end()) < len(script):  # type: ignore[union-attr]
        line, counted = line + script.count("\n", counted, start), start
        if script[start] == ".":
            end = script.find("\n", start) % (len(script) + 1)
        else:
            end = start
            while end < len(script) and (end == start or not sqlite3.complete_statement(script[start:end])):
                end = _TO_SEMICOLON.match(script, end).end()  # type: ignore[union-attr]
                ctx.budget.check_time()
        yield line, script[start:end]


class Session:
    """Output is kept until there is a block of it, so that a short script runs without another writer getting in."""

    bail = echo = changes = once = False
    status = depth = 0

    def __init__(self, ctx: Context, database: Database) -> None:
        self.ctx, self.database, self.printer = ctx, database, Printer()
        self.output = ctx.stdout
        self._texts: list[str] = []
        self._size = 0

    async def write(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._texts.append(text)
            self._size += len(text)
            if self._size > 1 << 16:
                await self.flush()

    async def flush(self) -> None:
        if self._texts:
            text, self._texts, self._size = "".join(self._texts), [], 0
            await self.output.print(text)

    async def redirect(self, path: str | None) -> None:
        await self.flush()
        self.ctx.release(self.output.file)
        self.output, self.once = self.ctx.stdout, False
        if path:
            self.output = await self.ctx.create(path)

    async def complain(self, message: str) -> None:
        await self.flush()
        await self.ctx.stderr.print(message + "\n")

    async def _file_statement(self, sql: str) -> bool:
        """Run `sql` if it names a file, which the engine must not open."""
        database = self.database
        match = _ATTACH.fullmatch(sql) or _VACUUM.fullmatch(sql) or _DETACH.fullmatch(sql)
        if not match:
            return False
        schema = (match["schema"] or "main").lower()
        if match.re is _DETACH:
            if schema in database.files and schema != "main" and not database.connection.in_transaction:
                await database.save(schema)
            return False
        path = match["path"][1:-1].replace("''", "'")
        if path in IN_MEMORY:
            return False
        if match.re is _ATTACH:
            database.query(f"ATTACH ':memory:' AS {identifier(match['schema'])}")
            await database.load(path, schema)
        elif await self.ctx.fs.size(path):
            raise CommandError("output file already exists")
        else:
            await self.ctx.fs.write_bytes(path, database.image(schema))
        return True

    async def _statement(self, sql: str) -> None:
        if sql[0] in "aAdDvV" and await self._file_statement(sql.rstrip()):
            return
        connection = self.database.connection
        cursor = connection.execute(sql)
        if (first := cursor.fetchone()) is not None:
            names = [column[0] for column in cursor.description]
            await self.write(self.printer.render(names, chain([first], cursor), self.ctx.hold))
        if self.changes:
            count = self.database.query("SELECT changes()")[0][0]
            await self.write([f"changes: {count}   total_changes: {connection.total_changes}\n"])

    async def run(self, script: str, is_argument: bool = False) -> None:
        """An error in an argument ends the command. In a file it does so only after `.bail on`."""
        if "\0" in script:
            raise CommandError("the script has a NUL byte; is it UTF-16?")
        for line, piece in _pieces(script, self.ctx):
            once, status = self.once, 1
            if self.echo:
                await self.write([piece + "\n"])
            try:
                if piece[0] == ".":
                    from pybash.commands.data.sqlite.dots import run_dot

                    await run_dot(self, piece)
                else:
                    await self._statement(piece)
                if once:
                    await self.redirect(None)
                continue
            except sqlite3.Error as error:
                self.database.raise_limit(error)
                status = getattr(error, "sqlite_errorcode", 1) & 255
                early = status in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_AUTH, sqlite3.SQLITE_NOTADB)
                place = f"{'Parse' if early else 'Runtime'} error near line {line}:"
                place = f"Error: {'in prepare' if early else 'stepping'}," if is_argument else place
                message = f"{place} {error}" + f" ({status})" * (status > 1)
            except OSError as error:
                message = f'Error: cannot open "{error.filename}": {error.strerror}'
            except (CommandError, UnicodeError) as error:
                message = f"Error: {error}"
            await self.complain(message)
            self.status = 1
            if is_argument or self.bail:
                raise Quit(status if is_argument else 1)
