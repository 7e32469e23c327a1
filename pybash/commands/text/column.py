"""column: lay out a list in columns, or align a table."""

import re
from itertools import chain
from operator import add

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option, refused
from pybash.commands.shared.bulk import Memo, cut_into, format_rows
from pybash.commands.text.options import integer
from pybash.commands.text.widths import is_narrow, width
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import encode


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


def _widths(cells: list[str]) -> list[int]:
    return list(map(len if is_narrow("".join(cells)) else Memo(width).__getitem__, cells))


def _grid(entries: list[str], page_width: int, fill_rows: bool) -> list[str]:
    widths = _widths(entries)
    if (widest := max(widths)) >= page_width:
        return entries
    tabs = widest // 8 + 1
    across = max(page_width // (tabs * 8), 1)
    down = -(-len(entries) // across)
    gaps = Memo[int, str](lambda used: "\t" * (tabs - used // 8))
    padded = list(map(add, entries, map(gaps.__getitem__, widths)))
    if fill_rows:
        padded[across - 1 :: across], padded[-1] = entries[across - 1 :: across], entries[-1]
        return list(map("".join, cut_into(padded, across)))
    padded[-down:] = entries[-down:]  # these end the rows
    padded += [""] * (-len(entries) % down)
    return list(map("".join, zip(*cut_into(padded, down), strict=True)))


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


def _has_plain_blanks(lines: list[str]) -> bool:
    """Whether `str.split` would see no white space but spaces and tabs."""
    text = "".join(lines).replace("\t", " ")
    return is_narrow(text) or text.isprintable()


def _split(lines: list[str], options: Options) -> list[list[str]]:
    separators, splits = options.separators, min(options.limit, 1 << 30) - 1
    if separators is None and _has_plain_blanks(lines):
        return [line.split(None, splits) for line in lines]
    if separators and len(separators) == 1:
        return [line.split(separators, splits) for line in lines]
    splitter = re.compile("[ \t]+" if separators is None else f"[{re.escape(separators)}\n]")
    lines = [line.lstrip(" \t") for line in lines] if separators is None else lines
    rows = [splitter.split(line, max(splits, 0)) if splits else [line] for line in lines]
    return [row if row[-1] else row[:-1] for row in rows] if separators is None else rows


def _cells(ctx: Context, lines: list[str], options: Options, least: int) -> tuple[list[str], int]:
    """Row after row, filled out to the same number of columns; and that number."""
    separator, count = options.separators, len(_split(lines[:1], options)[0])
    if count >= least and not options.limit and (separator is None or len(separator) == 1):
        # Usually all rows are alike. Then one split does, and leaves marks that stand for the line ends in step.
        mark = "{0}\0{0}".format(separator or " ")
        if (text := mark.join(lines)).count("\0") == len(lines) - 1 and (separator or _has_plain_blanks(lines)):
            cells = text.split(separator)
            if len(cells) + 1 == (count + 1) * len(lines) and cells[count :: count + 1] == ["\0"] * (len(lines) - 1):
                del cells[count :: count + 1]
                return cells, count
    rows = _split(lines, options)
    count = max(least, *map(len, rows))
    ctx.budget.reserve(count * len(rows) * OBJECT_SIZE)
    return list(chain.from_iterable([row + [""] * (count - len(row)) for row in rows])), count


def _table(ctx: Context, lines: list[str], options: Options) -> str:
    names = options.names.split(",") if options.names else []
    cells, count = _cells(ctx, lines, options, len(names) or 1)
    hidden, right = set(_columns(options.hidden, names, count)), set(_columns(options.right, names, count))
    shown = [at for at in dict.fromkeys([*_columns(options.order, names, count), *range(count)]) if at not in hidden]
    if options.json:
        return "\n".join(_json(options.name, names, cut_into(cells, count), shown)) + "\n"
    if names and not options.no_headings:
        cells[:0] = names + [""] * (count - len(names))
    narrow = is_narrow("".join([*lines, *names]).replace("\t", " " if options.separators is None else "\t"))
    specs, columns, size = [], [], 0
    for at in shown:
        column, widest = cells[at::count], 0
        if at != shown[-1] or at in right:
            widths = map(len, column) if narrow else _widths(column)
            widest = max(widths)
            ctx.budget.reserve(size := size + (widest + len(options.gap)) * len(column))
            if not narrow:
                pads = map({used: " " * (widest - used) for used in set(widths)}.__getitem__, widths)
                column, widest = list(map(add, *((pads, column) if at in right else (column, pads)))), 0
        specs.append(f"%{'-' * (at not in right)}{widest or ''}s")
        columns.append(column)
    return format_rows(options.gap.replace("%", "%%").join(specs) + "\n", *columns) if columns else "\n"


@command("column")
async def column(ctx: Context, options: Options) -> None:
    if options.json and not options.names:
        raise CommandError("option --table-columns required for --json")
    if not (options.table or options.json) and (options.names or options.order or options.hidden or options.right):
        raise CommandError("option --table required for all --table-*")
    lines: list[str] = []
    async for source in ctx.inputs(options.files):
        async for block in source.line_blocks():
            ctx.hold(2 * len(block) + OBJECT_SIZE * block.count(b"\n"))
            if options.table or options.json:
                ctx.hold(OBJECT_SIZE * (len(block) - len(block.translate(None, encode(options.separators or " \t")))))
            texts = block.decode("utf-8", "backslashreplace").removesuffix("\n").split("\n")
            lines += (
                [text if text.strip() else "" for text in texts] if options.keep_empty else filter(str.strip, texts)
            )
    if lines:
        columns = ctx.env.get("COLUMNS", "")
        page_width = int(columns) if re.fullmatch(r"[1-9][0-9]{0,8}", columns) else 80
        if options.table or options.json:
            return await ctx.stdout.print(_table(ctx, lines, options))
        lines = _grid(lines, page_width if options.width is None else options.width, options.fill_rows)
        await ctx.stdout.print("\n".join(lines) + "\n")
