"""Rows drawn as a table with aligned columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pybash.commands.text.widths import width


class Frame(NamedTuple):
    """Each rule is its left end, line, crossing and right end."""

    bar: str
    top: str
    middle: str
    bottom: str


FRAMES = {
    "box": Frame("│", "┌─┬┐", "├─┼┤", "└─┴┘"),
    "table": Frame("|", "+-++", "+-++", "+-++"),
    "markdown": Frame("|", "", "|-||", ""),
    "column": Frame("", "", "", ""),
}


def draw(
    header: Sequence[str], rows: list[list[str]], style: str, headed: bool = True, wanted: Sequence[int] = ()
) -> Iterator[str]:
    """The lines of the table. `wanted` has the least widths; a negative one aligns its column to the right."""
    frame = FRAMES[style]
    cells = [[cell.expandtabs().removesuffix("\n").split("\n") for cell in row] for row in rows]
    wanted = [*wanted, *[0] * len(header)]
    widths = [
        max(width(name), abs(wanted[index]), *(width(line) for row in cells for line in row[index]))
        for index, name in enumerate(header)
    ]
    tall = any(len(cell) > 1 for row in cells for cell in row)

    def rule(marks: str) -> str:
        return marks and marks[0] + marks[2].join(marks[1] * (size + 2) for size in widths) + marks[3] + "\n"

    def line(texts: Sequence[str], centred: bool = False) -> str:
        padded = []
        for text, size, side in zip(texts, widths, wanted, strict=False):
            room = size - width(text)
            left = room // 2 if centred else room * (side < 0)
            padded.append(" " * left + text + " " * (room - left))
        return f"{frame.bar} {f' {frame.bar} '.join(padded)} {frame.bar}\n" if frame.bar else "  ".join(padded) + "\n"

    if frame.bar:
        yield rule(frame.top) + line(header, centred=True) + rule(frame.middle)
    elif headed:
        yield line(header) + line(["-" * size for size in widths])
    for number, row in enumerate(cells):
        if number and tall and style != "markdown":
            yield rule(frame.middle) or "\n"
        yield from map(line, zip_longest(*row, fillvalue=""))
    yield rule(frame.bottom)
