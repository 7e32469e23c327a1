"""column: lay out a list in columns, or align a table."""

import re

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option, refused
from pybash.commands.text.options import integer
from pybash.commands.text.widths import width
from pybash.kernel.budget import OBJECT_SIZE


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    table: bool = flag("-t", "--table", help="align the fields of each line")
    name: str = option("-n", "--table-name", metavar="NAME", default="table", help="the table's name in JSON")
    order: str = option("-O", "--table-order", metavar="COLUMNS", default="", help="put these columns first")
    names: str = option("-N", "--table-columns", metavar="NAMES", default="", help="name the columns")
    limit: int = option(
        "-l", "--table-columns-limit", metavar="N", parse=integer("columns limit", 1), default=0, help="at most N"
    )
    no_headings: bool = flag("-d", "--table-noheadings", help="do not print the columns' names")
    hidden: str = option("-H", "--table-hide", metavar="COLUMNS", default="", help="hide these; - for the unnamed")
    right: str = option("-R", "--table-right", metavar="COLUMNS", default="", help="align these to the right")
    keep_empty: bool = flag("-L", "--keep-empty-lines", "--table-empty-lines", help="keep empty lines")
    json: bool = flag("-J", "--json", help="print the table as JSON")
    width: int | None = option("-c", "--output-width", metavar="N", parse=integer("columns argument"), help="the width")
    gap: str = option("-o", "--output-separator", metavar="STRING", default="  ", help="put STRING between columns")
    separators: str | None = option("-s", "--separator", metavar="CHARS", help="split fields at each of CHARS")
    fill_rows: bool = flag("-x", "--fillrows", help="fill rows before columns")
    fitting: None = refused("-E", "--table-noextreme", "-e", "--table-header-repeat", "-T", "--table-truncate")
    trees: None = refused("-W", "--table-wrap", "-r", "--tree", "-i", "--tree-id", "-p", "--tree-parent")
    files: list[str] = operands("FILE")


def _grid(entries: list[str], page_width: int, fill_rows: bool) -> list[str]:
    widest = max(map(width, entries))
    if widest >= page_width:
        return entries
    cell = widest // 8 * 8 + 8
    across = max(page_width // cell, 1)
    down = -(-len(entries) // across)
    rows = (entries[row * across : (row + 1) * across] if fill_rows else entries[row::down] for row in range(down))
    return ["".join(entry + "\t" * (cell // 8 - width(entry) // 8) for entry in row[:-1]) + row[-1] for row in rows]


def _columns(text: str, names: list[str], count: int) -> list[int]:
    """The indexes that a list of names and numbers stands for."""
    found: list[int] = []
    for item in filter(None, text.split(",")):
        if item in ("-", "0"):
            found += range(len(names) if item == "-" else 0, count)
        elif re.fullmatch(r"[0-9]{1,9}", item):
            found += [int(item) - 1] * (int(item) <= count)
        elif item in names:
            found.append(names.index(item))
        else:
            raise CommandError(f"undefined column name '{item}'")
    return found


def _json(name: str, names: list[str], rows: list[list[str]], shown: list[int]) -> list[str]:
    from json import dumps

    if max(shown, default=-1) >= len(names):
        raise CommandError(f"for JSON the name of the column {len(names) + 1} is required")
    members = (
        [
            f"{dumps(names[at].lower(), ensure_ascii=False)}: {dumps(row[at] or None, ensure_ascii=False)}"
            for at in shown
        ]
        for row in rows
    )
    objects = ",".join("{\n         " + ",\n         ".join(pairs) + "\n      }" for pairs in members)
    return ["{", f"   {dumps(name.lower(), ensure_ascii=False)}: [", f"      {objects}", "   ]", "}"]


def _table(ctx: Context, lines: list[str], options: Options) -> list[str]:
    if options.separators is None:
        splitter, lines = re.compile("[ \t]+"), [line.strip(" \t") for line in lines]
    else:
        splitter = re.compile(f"[{re.escape(options.separators)}\n]")
    if options.separators and len(options.separators) == 1:
        rows = [line.split(options.separators, min(options.limit, 1 << 30) - 1) for line in lines]
    else:
        rows = [[line] if options.limit == 1 else splitter.split(line, max(options.limit - 1, 0)) for line in lines]
    names = options.names.split(",") if options.names else []
    count = max(map(len, [names, *rows]))
    ctx.budget.reserve(count * len(rows) * OBJECT_SIZE)
    hidden, right = set(_columns(options.hidden, names, count)), set(_columns(options.right, names, count))
    shown = [at for at in dict.fromkeys([*_columns(options.order, names, count), *range(count)]) if at not in hidden]
    if names and not (options.no_headings or options.json):
        rows.insert(0, names)
    rows = [row if len(row) == count else row + [""] * (count - len(row)) for row in rows]
    if options.json:
        return _json(options.name, names, rows, shown)
    columns = []
    for at in shown:
        cells = [row[at] for row in rows]
        joined = "".join(cells)
        narrow = joined.isascii() and joined.isprintable()
        widths = list(map(len if narrow else width, cells))
        widest = max(widths)
        ctx.budget.reserve((widest + len(options.gap)) * len(rows) * len(shown))
        if at in right:
            cells = [" " * (widest - used) + cell for cell, used in zip(cells, widths, strict=True)]
        elif at != shown[-1] and narrow:
            cells = [cell.ljust(widest) for cell in cells]
        elif at != shown[-1]:
            cells = [cell + " " * (widest - used) for cell, used in zip(cells, widths, strict=True)]
        columns.append(cells)
    return list(map(options.gap.join, zip(*columns, strict=True)))


@command("column")
async def column(ctx: Context, options: Options) -> None:
    if options.json and not options.names:
        raise CommandError("option --table-columns required for --json")
    if not (options.table or options.json) and (options.names or options.order or options.hidden or options.right):
        raise CommandError("option --table required for all --table-*")
    lines: list[str] = []
    async for source in ctx.inputs(options.files):
        texts = (line.decode("utf-8", "backslashreplace") for line in await source.read_lines())
        lines += [text if text.strip() else "" for text in texts if options.keep_empty or text.strip()]
    if lines:
        columns = ctx.env.get("COLUMNS", "")
        page_width = int(columns) if re.fullmatch(r"[1-9][0-9]{0,8}", columns) else 80
        if options.table or options.json:
            lines = _table(ctx, lines, options)
        else:
            lines = _grid(lines, page_width if options.width is None else options.width, options.fill_rows)
        await ctx.stdout.print("\n".join(lines) + "\n")
