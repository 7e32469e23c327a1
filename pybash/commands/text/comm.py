"""comm: compare two sorted files line by line."""

from pybash.commands import CommandError, Context, command, either, flag, operands, option
from pybash.commands.text.cursor import Cursor
from pybash.commands.text.options import LineOptions


class Options(LineOptions):
    hidden: list[int] = either(
        flag("-1", value=0, help="hide lines that are only in FILE1"),
        flag("-2", value=1, help="hide lines that are only in FILE2"),
        flag("-3", value=2, help="hide lines that are in both"),
    )
    check: bool | None = either(
        flag("--check-order", help="stop at the first line that is out of order"),
        flag("--nocheck-order", value=False, help="do not check the order"),
    )
    delimiter: bytes = option("--output-delimiter", metavar="STRING", default=b"\t", help="put STRING between columns")
    total: bool = flag("--total", help="end with the number of lines in each column")
    files: list[str] = operands("FILE", least=2, most=2)


@command("comm", usage="[OPTION]... FILE1 FILE2")
async def comm(ctx: Context, options: Options) -> None:
    cursors = [Cursor(await ctx.open(path), options.end) for path in options.files]
    delimiter, shown = options.delimiter or b"\0", [column not in options.hidden for column in range(3)]
    indents = [delimiter * sum(shown[:column]) for column in range(3)]
    totals, output, disordered = [0, 0, 0], list[bytes](), set()
    heads: list[bytes | None] = [None, None]
    moving: tuple[int, ...] = (0, 1)
    before: list[bytes | None] = [None, None]
    while True:
        for side in moving:
            cursor, last = cursors[side], heads[side]
            if cursor.index >= len(cursor.lines):
                await ctx.stdout.write_lines(output, options.end)
                output.clear()
                await cursor.fill()
            heads[side] = line = None if cursor.ended else cursor.lines[cursor.index]
            cursor.index += 1
            earlier, later = (before[side], last) if line is None else (last, line)  # the last pair is checked again
            before[side] = last
            if earlier and later is not None and later < earlier and side not in disordered:
                if options.check or (options.check is None and (totals[0] or totals[1])):
                    await ctx.stdout.write_lines(output, options.end)
                    output.clear()
                    await ctx.error(f"file {side + 1} is not in sorted order")
                    disordered.add(side)
                if options.check:
                    return
        left, right = heads
        if left is not None and (right is None or left <= right):
            column, line, moving = (2, left, (0, 1)) if left == right else (0, left, (0,))
        elif right is not None:
            column, line, moving = 1, right, (1,)
        else:
            break
        totals[column] += 1
        if shown[column]:
            output.append(indents[column] + line)
    if options.total:
        await ctx.stdout.write(delimiter.join([*(b"%d" % total for total in totals), b"total"]) + options.end)
    if disordered:
        raise CommandError("input is not in sorted order")
