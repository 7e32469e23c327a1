"""The dot commands of the sqlite3 shell."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator

from pybash.commands import CommandError
from pybash.commands.data.reading import open_table, read_text, separator
from pybash.commands.data.sqlite.database import Database, identifier
from pybash.commands.data.sqlite.modes import MODES, literal, name_in_sql
from pybash.commands.data.sqlite.session import Quit, Session

_WORD = re.compile(r"""'([^']*)'?|"((?:[^"\\]|\\.)*+)"?|(\S+)""")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_DEEPEST_READ = 25
Handler = Callable[[Session, list[str]], Awaitable[None]]
_DOTS: dict[str, tuple[Handler, str, int, int]] = {}


def _dot(names: str, usage: str = "", least: int = 0, most: int = 1) -> Callable[[Handler], Handler]:
    """The handler gets the command's full name and then its arguments."""

    def declare(handler: Handler) -> Handler:
        _DOTS.update(dict.fromkeys(names.split(), (handler, usage, least, most)))
        return handler

    return declare


async def run_dot(session: Session, line: str) -> None:
    name, *words = [
        literally or re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), quoted or bare)
        for literally, quoted, bare in _WORD.findall(line[1:])
    ] or [""]
    found = next((each for each in _DOTS if name and each.startswith(name)), None)
    if found is None:
        raise CommandError(f'unknown or unsupported command: "{name}". Enter ".help" for help')
    handler, usage, least, most = _DOTS[found]
    if not least <= len(words) <= most or (found not in ("import", "print") and any(w[:2] == "--" for w in words)):
        raise CommandError(f"Usage: .{found} {usage}")
    await handler(session, [found, *words])


def _integer(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,6}", text):
        raise CommandError(f'not a number: "{text}"')
    return int(text)


@_dot("headers bail echo changes", "on|off", 1)
async def _switch(session: Session, words: list[str]) -> None:
    if words[1].lower() not in ("on", "yes", "1", "true", "off", "no", "0", "false"):
        raise CommandError(f'Not a boolean value: "{words[1]}"')
    owner = session.printer if words[0] == "headers" else session
    setattr(owner, words[0], words[1].lower() in ("on", "yes", "1", "true"))


@_dot("mode", "MODE ?TABLE?", most=2)
async def _mode(session: Session, words: list[str]) -> None:
    printer = session.printer
    if len(words) == 1:
        return await session.write([f"current output mode: {printer.mode}\n"])
    mode = next((mode for mode in MODES if words[1] in (mode[: len(words[1])], mode + "s")), None)
    if mode is None:
        raise CommandError(f"mode should be one of: {' '.join(MODES)}")
    printer.set_mode(mode)
    printer.table = words[2] if words[2:] else "table"
    if mode == "column" and printer.headers is None:
        printer.headers = True


@_dot("separator", "COL ?ROW?", 1, 2)
async def _separator(session: Session, words: list[str]) -> None:
    printer = session.printer
    printer.separator, printer.newline = [*words[1:], printer.newline][:2]
    printer.separator_chosen = True


@_dot("nullvalue", "STRING", 1)
async def _null(session: Session, words: list[str]) -> None:
    session.printer.null = words[1]


@_dot("width", "NUM...", most=2000)
async def _width(session: Session, words: list[str]) -> None:
    session.printer.widths = tuple(max(-1000, min(_integer(word), 1000)) for word in words[1:])


@_dot("print", "STRING...", most=2000)
async def _print(session: Session, words: list[str]) -> None:
    await session.write([" ".join(words[1:]) + "\n"])


@_dot("quit exit", "?CODE?")
async def _quit(session: Session, words: list[str]) -> None:
    raise Quit(_integer(words[1]) & 255 if words[1:] else session.status)


@_dot("output once", "?FILE?")
async def _output(session: Session, words: list[str]) -> None:
    path = words[1] if words[1:] and words[1] != "stdout" else None
    if path and path[0] == "|":
        raise CommandError("output to a pipe is not supported")
    await session.redirect(path)
    session.once = words[0] == "once"


@_dot("read", "FILE", 1)
async def _read(session: Session, words: list[str]) -> None:
    if session.depth >= _DEEPEST_READ:
        await session.complain(f"Input nesting limit ({_DEEPEST_READ}) reached")
        raise Quit(1)
    script = await read_text(session.ctx, words[1], 1)
    session.depth += 1
    await session.run(script)
    session.depth -= 1


@_dot("tables indexes indices", "?PATTERN?")
async def _names(session: Session, words: list[str]) -> None:
    kinds = "type IN ('table','view') AND name NOT LIKE 'sqlite_%'" if words[0] == "tables" else "type='index'"
    names = sorted(
        name if schema == "main" else f"{schema}.{name}"
        for _, schema, _ in session.database.query("PRAGMA database_list")
        for (name,) in session.database.query(
            f"SELECT name FROM {identifier(schema)}.sqlite_master WHERE {kinds} AND tbl_name LIKE ?", [*words, "%"][1]
        )
    )
    size = max(map(len, names), default=0)
    lines = -(-len(names) // max(80 // (size + 2), 1))
    await session.write("  ".join(name.ljust(size) for name in names[line::lines]) + "\n" for line in range(lines))


def _creation(sql: str) -> str:
    return re.sub("^CREATE TABLE (?=['\"])", "CREATE TABLE IF NOT EXISTS ", sql)


@_dot("schema", "?PATTERN?")
async def _schema(session: Session, words: list[str]) -> None:
    query = "SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL AND tbl_name LIKE ? ORDER BY rowid"
    for kind, name, sql in session.database.query(query, [*words, "%"][1]):
        if kind == "view":
            columns = session.database.query("SELECT name FROM pragma_table_info(?)", name)
            sql += f"\n/* {name_in_sql(name)}({','.join(name_in_sql(column) for (column,) in columns)}) */"
        await session.write([_creation(sql) + ";\n"])


def _dumped(database: Database, patterns: list[str]) -> Iterator[str]:
    chosen = " OR ".join(["tbl_name LIKE ?"] * len(patterns))
    order = "type!='table', name='sqlite_sequence', rowid"
    query = f"SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL AND ({chosen}) ORDER BY {order}"
    shadows = {row[1] for row in database.query("PRAGMA table_list") if row[2] == "shadow"}
    yield "PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n"
    for kind, name, sql in database.query(query, *patterns):
        if name in shadows or name.startswith("sqlite_stat"):
            continue
        yield "DELETE FROM sqlite_sequence;\n" if name == "sqlite_sequence" else _creation(sql) + ";\n"
        if kind == "table":
            stored = database.query("SELECT name FROM pragma_table_info(?)", name)
            columns = ",".join(identifier(column) for (column,) in stored)
            start = f"INSERT INTO {name_in_sql(name)} VALUES("
            for row in database.connection.execute(f"SELECT {columns} FROM {identifier(name)}"):
                yield f"{start}{','.join(map(literal, row))});\n"
    yield "COMMIT;\n"


@_dot("dump", "?PATTERN?...", most=100)
async def _dump(session: Session, words: list[str]) -> None:
    await session.write(_dumped(session.database, words[1:] or ["%"]))


@_dot("databases", most=0)
async def _databases(session: Session, words: list[str]) -> None:
    database = session.database
    for _, schema, _ in database.query("PRAGMA database_list"):
        file = database.files.get(schema.lower())
        path = session.ctx.fs.absolute(file[0]) if file else '""'
        await session.write([f"{schema}: {path} {'r/o' if database.readonly else 'r/w'}\n"])


@_dot("backup save", "FILE", 1)
async def _backup(session: Session, words: list[str]) -> None:
    await session.ctx.fs.write_bytes(words[1], session.database.image())


@_dot("restore", "FILE", 1)
async def _restore(session: Session, words: list[str]) -> None:
    image = await session.ctx.fs.read_bytes(words[1])
    if not image.startswith(b"SQLite format 3\0"):
        raise CommandError("file is not a database")
    session.database.restore(image)


@_dot("open", "?FILE?")
async def _open(session: Session, words: list[str]) -> None:
    old = session.database
    await old.save_all()
    old.connection.close()
    session.database = Database(session.ctx, old.readonly)
    await session.database.open([*words, ""][1])


@_dot("timeout", "MS", 1)
async def _timeout(session: Session, words: list[str]) -> None:
    _integer(words[1])  # nothing ever waits for a lock


@_dot("import", "?--csv? ?--skip N? FILE TABLE", 2, 6)
async def _import(session: Session, words: list[str]) -> None:
    printer, database = session.printer, session.database
    rest, names, skip, usual = iter(words[1:]), [], 0, printer.separator
    delimiter = printer.separator if printer.separator_chosen or printer.mode == "tabs" else None
    for word in rest:
        if word in ("--csv", "-csv"):
            delimiter, usual = None, ","
        elif word in ("--skip", "-skip"):
            skip = max(_integer(next(rest, "")), 0)
        else:
            names.append(word)
    if len(names) != 2:
        raise CommandError(f"Usage: .import {_DOTS['import'][1]}")
    try:
        delimiter = delimiter and separator(delimiter)
    except ValueError as error:
        raise CommandError(str(error)) from None
    target = ".".join(map(identifier, re.split(r"(?<=^temp)\.", names[1])))
    known = database.query("SELECT name FROM pragma_table_info(?)", names[1].removeprefix("temp."))
    table = await open_table(
        session.ctx, names[0], delimiter, headed=not known and not skip, ragged=bool(skip), expected=(usual, len(known))
    )
    header, width = table.header if table.headed else None, len(known)
    database.query("SAVEPOINT import")
    try:
        async for rows in table.batches():
            rows, skip = rows[skip:], max(skip - len(rows), 0)
            if not width and (header or rows):
                header = header or rows.pop(0)
                width, counts = len(header), Counter(name.lower() for name in header)
                unique = [f"{n}_{at}" if counts[n.lower()] > 1 else n or "?" for at, n in enumerate(header, 1)]
                columns = ", ".join(f"{identifier(name)} TEXT" for name in unique)
                database.query(f"CREATE TABLE {target}(\n{columns})")
            if odd := next((row for row in rows if len(row) != width), None):
                raise CommandError(f"{table.name}: expected {width} columns but found {len(odd)} at '{odd[0][:30]}'")
            if rows:
                await table.check_numbers(rows)
                database.connection.executemany(f"INSERT INTO {target} VALUES({','.join('?' * width)})", rows)
        if not width:
            raise CommandError(f"{table.name}: empty file")
    except Exception:
        if database.connection.in_transaction:
            database.query("ROLLBACK TO import")
            database.query("RELEASE import")
        raise
    database.query("RELEASE import")


@_dot("help")
async def _help(session: Session, words: list[str]) -> None:
    await session.write(f".{name} {_DOTS[name][1]}".rstrip() + "\n" for name in sorted(_DOTS))
