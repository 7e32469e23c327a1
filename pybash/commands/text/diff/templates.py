"""diff's -D, and its formats for groups and lines."""

import re
from collections.abc import Iterator

from pybash.commands.text.diff.edits import Change
from pybash.commands.text.diff.formats import Printer
from pybash.runtime.printf import Directive, parse_format

_COMMON = rb"%%|%c'(?:\\(?P<octal>[0-7]{1,3})|(?P<char>[^\\']))'|(?P<spec>%[-'0]*[0-9]{0,3}(?:\.[0-9]{0,3})?[doxX])"
_LINE = re.compile(_COMMON + rb"(?P<name>n)|%[lL]")
_GROUP = re.compile(_COMMON + rb"(?P<name>[eflmnEFLMN])|%[<>=]|%\((?P<a>\w+)=(?P<b>\w+)\?|[:)]")


def _expand(match: re.Match[bytes], values: dict[bytes, int]) -> bytes:
    if match["spec"]:
        directive = parse_format(match["spec"].decode())[0]
        assert isinstance(directive, Directive)
        return directive.integer(values[match["name"]]).encode()
    return bytes([int(match["octal"], 8) & 255]) if match["octal"] else match["char"] or match[0][-1:]


def _lines(template: bytes, lines: list[bytes], start: int, end: int) -> Iterator[bytes]:
    for index in range(start, end):
        texts = {b"%L": lines[index], b"%l": lines[index].removesuffix(b"\n")}
        position = 0
        for match in _LINE.finditer(template):
            yield template[position : match.start()]
            yield texts[match[0]] if match[0] in texts else _expand(match, {b"n": index + 1})
            position = match.end()
        yield template[position:]


def _group(printer: Printer, template: bytes, change: Change) -> Iterator[bytes]:
    options, (a, b, c, d) = printer.options, change
    numbers = a, a + 1, b, b + 1, b - a, c, c + 1, d, d + 1, d - c
    values = dict(zip(b"e f l m n E F L M N".split(), numbers, strict=True))
    sources = {
        b"%<": (options.old_line, printer.old, a, b),
        b"%>": (options.new_line, printer.new, c, d),
        b"%=": (options.same_line, printer.old, a, b),
    }
    branches: list[tuple[bytes, bool]] = []  # for each open condition, what ends its branch and whether that prints
    position = 0
    for match in _GROUP.finditer(template):
        printing = all(taken for _, taken in branches)
        yield template[position : match.start()] * printing
        position = match.end()
        if match["a"]:
            left, right = (values.get(name, int(name[:18]) if name.isdigit() else -1) for name in match.group("a", "b"))
            branches.append((b":", left == right))
        elif branches and match[0] == branches[-1][0]:
            branches[-1:] = [(b")", not branches[-1][1])] if match[0] == b":" else []
        elif printing and match[0] in sources:
            line, *where = sources[match[0]]
            yield from _lines(next(each for each in (line, options.any_line, b"%l\n") if each is not None), *where)  # type: ignore[arg-type]
        elif printing:
            yield _expand(match, values)
    yield template[position:]


def merged(printer: Printer) -> Iterator[bytes]:
    options = printer.options
    old, new, changed = options.old_group, options.new_group, options.changed_group
    if options.macro is not None:
        name = options.macro.replace(b"%", b"%%")
        old, new = b"#ifndef @\n%<#endif /* ! @ */\n", b"#ifdef @\n%>#endif /* @ */\n"
        changed = b"#ifndef @\n%<#else /* @ */\n%>#endif /* @ */\n"
        old, new, changed = (template.replace(b"@", name) for template in (old, new, changed))
    old = old if old is not None else changed if changed is not None else b"%<"
    new = new if new is not None else changed if changed is not None else b"%>"
    changed, same = (
        old + new if changed is None else changed,
        b"%=" if options.same_group is None else options.same_group,
    )
    old_place = new_place = 0
    for change in [*printer.real, Change(len(printer.old), len(printer.old), len(printer.new), len(printer.new))]:
        a, b, c, d = change
        if old_place < a or new_place < c:
            yield from _group(printer, same, Change(old_place, a, new_place, c))
        if a < b or c < d:
            yield from _group(printer, new if a == b else old if c == d else changed, change)
        old_place, new_place = b, d
