"""What a running awk program shares with its helpers: the special variables, the main input, and the budget."""

import re
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from pybash.commands import Context
from pybash.commands.awk.compiler import Compiled, Exit, Jump, NextFile
from pybash.commands.awk.fields import Record, by_widths, characters_of, split_text
from pybash.commands.awk.formatting import sprintf
from pybash.commands.awk.functions import ELEMENT_SIZE, fill
from pybash.commands.awk.lexer import unescape
from pybash.commands.awk.order import Order
from pybash.commands.awk.random_numbers import Random
from pybash.commands.awk.reader import Reader
from pybash.commands.awk.resolver import SEPARATORS
from pybash.commands.awk.streams import Streams
from pybash.commands.awk.table import Table
from pybash.commands.awk.values import (
    SPECIALS,
    Array,
    Datum,
    FatalError,
    NumberTexts,
    Value,
    is_true,
    new_array,
    number,
    whole,
)
from pybash.fs.nodes import USER
from pybash.kernel.waiting import on_new_stack
from pybash.limits import LimitExceeded
from pybash.pattern import PatternError, Regex, compile_regex

ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)
CALLS_PER_LEVEL = 100  # awk programs recurse far deeper than shell scripts, so each level of `call_depth` is this many
_TICK = 256


class Machine:
    status = 0
    folds = edits_in_place = False
    ofs, ors, subsep, separator, record_separator = " ", "\n", "\x1c", " ", "\n"
    matched = slice(0)  # RSTART and RLENGTH, as `match` left them
    field_separators = " \t"  # if FS is any one of a few characters
    reader: Reader | None = None
    _splitting = "FS"  # or FPAT or FIELDWIDTHS, whichever was assigned last
    _operand = 0
    _has_read = False

    def __init__(self, ctx: Context, compiled: Compiled, arguments: list[str]) -> None:
        self.ctx, self.arguments = ctx, arguments
        self.names = names = compiled.names
        self.specials = SPECIALS | {"ARGC": float(len(arguments))}
        self.arrays: dict[str, Array] = {}
        self.frames: dict[int, Callable[[], list[Value]]] = {}
        self.uses_terminator = "RT" in names.specials
        self.texts, self.output_texts = self._number_texts("CONVFMT"), self._number_texts("OFMT")
        self.record = Record(self.texts, names.highest_field, names.any_field or names.sets_fields)
        self.streams = Streams(self)
        self.table = compiled.layout and Table(self, compiled.layout)
        self.splits_records = compiled.splits_records
        self.program = compiled.instantiate(self)
        ctx.budget.gauges[ctx] = self._memory

    def _number_texts(self, name: str) -> NumberTexts:
        plain = NumberTexts("{:.6g}".format)

        def convert(value: float) -> str:
            template = self.specials[name]
            return f"{value:.6g}" if template == "%.6g" else sprintf(plain, plain.text(template), [value])

        return NumberTexts(convert)

    @cached_property
    def order(self) -> Order:
        return Order(self)

    @cached_property
    def random(self) -> Random:
        return Random()

    async def run(self) -> int:
        sections = self.program.sections
        try:
            with suppress(Exit):
                for name in ("BEGIN", "main"):
                    if name in sections:
                        await sections[name]()
            if self.reader:
                self.reader.skip()
            self._operand = 1 << 62
            if self.edits_in_place:
                await self.streams.edit_in_place(None)
            with suppress(Exit):
                if "END" in sections:
                    await sections["END"]()
        except Jump:
            raise FatalError("`next' and `nextfile' cannot be called from this kind of rule") from None
        except ZeroDivisionError as error:
            raise FatalError("division by zero attempted").with_traceback(error.__traceback__) from None
        return self.status

    # Variables.

    def array(self, name: str) -> Array:
        """ARGV, ENVIRON or PROCINFO, made when it is first needed."""
        if name not in self.arrays:
            array = self.arrays[name] = new_array()
            if name == "ARGV":
                fill(array, list(map(Datum, self.arguments)), first=0)
            elif name == "ENVIRON":
                array.update({key: Datum(value) for key, value in self.ctx.env.items()})
            else:
                array.update(
                    dict.fromkeys(("uid", "euid", "gid", "egid"), float(USER)), pid=float(self.ctx.process.pid)
                )
                array.update(version="5.2.1", platform="posix", FS="FS", strftime="%a %b %e %H:%M:%S %Z %Y")
        return self.arrays[name]

    def environment(self) -> dict[str, str]:
        if "ENVIRON" not in self.arrays:
            return self.ctx.env
        return {
            key: self.texts.text(value) for key, value in self.arrays["ENVIRON"].items() if not isinstance(value, dict)
        }

    def assign_from_outside(self, name: str, text: str) -> None:
        value = Datum(unescape(text))
        if name in SPECIALS:
            self.assign(name, value)
        elif (symbol := self.names.globals.get(name)) and not (symbol.is_numeric or symbol.is_array):
            self.program.cells[symbol.identifier].cell_contents = value

    def assign(self, name: str, value: Value) -> Value:
        """Set a special variable."""
        record, text = self.record, self.texts.text(value) if name != "CONVFMT" else ""
        previous, self.specials[name] = self.specials[name], value
        if name == "NF":
            record.resize(whole(number(value)))
        elif name == "NR":
            count = float(whole(number(value)))
            record.number, record.earlier = count, record.earlier + count - record.number
        elif name == "FNR":
            record.earlier = record.number - whole(number(value))
        elif name == "OFS":
            record.text()
            self.ofs = record.ofs = text
        elif name in ("ORS", "SUBSEP"):
            setattr(self, name.lower(), text)
        elif name == "RS" and value != previous:
            self.record_separator = text
            for reader in filter(None, (self.reader, *self.streams.readers)):
                reader.unread()
        elif name == "IGNORECASE":
            self.folds = is_true(value)
        elif name == "FS":
            self.separator = text
        if name in ("FS", "FPAT", "FIELDWIDTHS"):
            self._splitting = name
            if "PROCINFO" in self.arrays:
                self.arrays["PROCINFO"]["FS"] = name
        if name in SEPARATORS:
            record.count()  # the current record keeps its fields
            self._choose_splitter()
        return value

    def _choose_splitter(self) -> None:
        record, text = self.record, self.texts.text(self.specials[self._splitting])
        is_character = self._splitting == "FS" and len(text) == 1
        record.is_simple = is_character and text != " " and bool(self.record_separator)
        record.separator = None if is_character and text == " " else text
        self.field_separators = ""
        if self._splitting == "FIELDWIDTHS":
            record.splitter = by_widths(text)
        elif self._splitting == "FPAT":
            regex = self.regex(text)
            record.splitter = lambda line: [found[0] for found in regex.separate_matches(line)]
        elif is_character and text != " " and not self.record_separator:  # a newline ends a paragraph's field too
            record.splitter = lambda line: split_text(line.replace("\n", text), text, self.regex)
        else:
            separator = self.regex(text) if len(text) > 1 else text
            record.splitter = lambda line: split_text(line, separator, self.regex)
            self.field_separators = " \t" if text == " " else characters_of(separator)

    def regex(self, source: str) -> Regex:
        try:
            return compile_regex(source, "awk", ignore_case=self.folds)
        except PatternError as error:
            raise FatalError(f"invalid regexp: {error}: /{source}/") from None

    def comparable(self, left: Value, right: Value) -> tuple[Any, Any]:
        left, right = self.texts.comparable(left, right)
        return (left.lower(), right.lower()) if self.folds and isinstance(left, str) else (left, right)

    # The main input.

    async def fill(self) -> bool:
        """Make `reader.records` hold a record, if there is one."""
        while self.reader or await self._open_next():
            reader, record = self.reader, self.record
            assert reader
            if reader.has_records() or await reader.fill():
                if record.separator is None:
                    if reader.has_plain_spaces and not record.is_simple:
                        record.count()  # after `getline line`, the current record is still the old one
                    record.is_simple = reader.has_plain_spaces
                self.ctx.budget.reserve(1 << 20)
                return True
            self.ctx.release(reader.source.file)
            self.reader = None
            if self._operand < 1 << 62 and "ENDFILE" in self.program.sections:
                await self.program.sections["ENDFILE"]()
        return False

    async def read(self) -> str | float:
        """For a plain getline."""
        line = next(self.reader.records, None) if self.reader else None
        if line is None and await self.fill() and self.reader:
            line = next(self.reader.records)
        self.record.number += line is not None
        return 0.0 if line is None else line

    def skip_file(self) -> None:
        if self.reader:
            self.reader.skip()

    async def _open_next(self) -> bool:
        while (operand := self._operand + 1) < number(self.specials["ARGC"]):
            self._operand = operand
            await self.ctx.step(1)
            if "ARGV" in self.arrays:
                path = self.texts.text(self.arrays["ARGV"].get(str(operand), ""))
            else:
                path = self.arguments[operand] if operand < len(self.arguments) else ""
            if assignment := ASSIGNMENT.fullmatch(path):
                self.assign_from_outside(*assignment.groups())
            elif path:
                self.specials["ARGIND"] = float(operand)
                if await self._open(path):
                    return True
        return not self._has_read and self._operand < 1 << 62 and await self._open("-")

    async def _open(self, path: str) -> bool:
        self._has_read, failure = True, None
        self.specials["FILENAME"], self.record.earlier = Datum(path), self.record.number
        try:
            self.reader = Reader(self, await self.ctx.open("-" if path == "/dev/stdin" else path), self.table)
        except OSError as error:
            failure = error
        if self.edits_in_place:
            await self.streams.edit_in_place(None if failure or path in ("-", "/dev/stdin") else path)
        try:
            if "BEGINFILE" in self.program.sections:
                self.specials["ERRNO"] = failure.strerror if failure else ""
                await self.program.sections["BEGINFILE"]()
        except NextFile:
            self.skip_file()
            return failure is None
        if isinstance(failure, IsADirectoryError):
            await self.ctx.warn(f"warning: command line argument `{path}' is a directory: skipped")
        elif failure:
            raise FatalError(f"cannot open file `{path}' for reading: {failure.strerror}")
        return failure is None

    # The budget.

    async def tick(self) -> int:
        """Runs after so many rounds and calls, and says how many more may pass."""
        self.ctx.budget.reserve(_TICK * 1024)
        await self.streams.flush_before_waiting()
        await self.ctx.step(_TICK)
        return _TICK - 1

    def charge(self, text: str, copies: int) -> str:
        self.ctx.budget.reserve(len(text) * copies)
        return text

    async def deeper(self, function: Callable[..., Coroutine[Any, Any, Value]], depth: int, *arguments: Value) -> Value:
        if depth > self.ctx.budget.limits.call_depth * CALLS_PER_LEVEL:
            raise LimitExceeded("call_depth")
        return await on_new_stack(function(depth, *arguments))

    def _memory(self) -> int:
        variables = [cell.cell_contents for cell in self.program.cells.values()]
        pending: list[Iterable[Value]] = [variables, *[frame() for frame in self.frames.values()]]
        size, seen = 0, set()
        while pending:
            for value in pending.pop():
                if isinstance(value, float):
                    continue
                if isinstance(value, str) and len(value) < ELEMENT_SIZE:
                    size += len(value)
                elif id(value) not in seen:  # what is large may be shared
                    seen.add(id(value))
                    if isinstance(value, dict):
                        size += ELEMENT_SIZE * (len(value) + 1) + sum(map(len, value))
                        pending.append(value.values())
                    else:
                        size += len(value)
        return size
