"""Running a script of SQL statements and dot commands."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain

from pybash.commands import CommandError, Context
from pybash.commands.data.sqlite.database import IN_MEMORY, Database, identifier
from pybash.commands.data.sqlite.modes import Printer

_GAP = r"(?:[\s;]++|--[^\n]*+|/\*.*?(?:\*/|\Z)|(?<![^\n])#[^\n]*+)*+"
_TO_SEMICOLON = r"""(?:[^;'"`\[/-]++|'[^']*+'?|"[^"]*+"?|`[^`]*+`?|\[[^\]]*+\]?|--[^\n]*+|/\*.*?(?:\*/|\Z)|[/-])*+;?"""
_PIECE = re.compile(rf"{_GAP}(\.[^\n]*+|{_TO_SEMICOLON})", re.DOTALL)
_FILE = r"""(?P<path>'(?:[^']|'')*+'|"[^"]*+")"""
_SCHEMA = r"""["'`\[]?(?P<schema>\w+)["'`\]]?"""
_ATTACH = re.compile(rf"(?ia)attach\s+(?:database\s+)?{_FILE}\s*as\s+{_SCHEMA}\s*;?")
_DETACH = re.compile(rf"(?ia)detach\s+(?:database\s+)?{_SCHEMA}\s*;?")
_VACUUM = re.compile(rf"(?ia)vacuum\s+(?:{_SCHEMA}\s+)?into\s*{_FILE}\s*;?")


class Quit(Exception):  # noqa: N818
    """The script ends, with the status in the argument."""


def _pieces(script: str, ctx: Context) -> Iterator[tuple[int, str]]:
    """Each statement or dot command, and where it ends."""
    unfinished = None  # a trigger has semicolons inside
    for number, found in enumerate(_PIECE.finditer(script)):
        piece = found[1] if unfinished is None else script[unfinished : found.end()]
        if unfinished is not None or not number & 15:
            ctx.budget.check_time()
        if found[1] and piece[0] in "cCeE" and not sqlite3.complete_statement(piece):
            unfinished = found.end() - len(piece)
        elif piece:
            unfinished = None
            yield found.end(), piece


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

    async def _show(self, cursor: sqlite3.Cursor) -> None:
        if (first := cursor.fetchone()) is not None:
            names = [column[0] for column in cursor.description]
            await self.write(self.printer.render(names, chain([first], cursor), self.ctx.hold))
        if self.changes:
            count = self.database.query("SELECT changes()")[0][0]
            await self.write([f"changes: {count}   total_changes: {cursor.connection.total_changes}\n"])

    async def run(self, script: str, is_argument: bool = False) -> None:
        """An error in an argument ends the command. In a file it does so only after `.bail on`."""
        if "\0" in script:
            raise CommandError("the script has a NUL byte; is it UTF-16?")
        line, counted = 1, 0
        for end, piece in _pieces(script, self.ctx):
            once, status = self.once, 1
            if self.echo:
                await self.write([piece + "\n"])
            try:
                if piece[0] == ".":
                    from pybash.commands.data.sqlite.dots import run_dot

                    await run_dot(self, piece)
                elif piece[0] not in "aAdDvV" or not await self._file_statement(piece.rstrip()):
                    cursor = self.database.cursor.execute(piece)
                    if cursor.description or self.changes:
                        await self._show(cursor)
                if once:
                    await self.redirect(None)
                continue
            except sqlite3.Error as error:
                self.database.raise_limit(error)
                status = getattr(error, "sqlite_errorcode", 1) & 255
                line, counted = line + script.count("\n", counted, end - len(piece)), end - len(piece)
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
