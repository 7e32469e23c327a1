"""Cutting an input into records, by any RS."""

import codecs
from collections import deque
from collections.abc import Iterator
from operator import length_hint
from typing import TYPE_CHECKING, Any

from pybash.commands import Input
from pybash.commands.awk.fields import has_plain_spaces
from pybash.commands.awk.table import WORTHWHILE, Table
from pybash.kernel.files import BLOCK
from pybash.pattern import Regex, compile_regex

if TYPE_CHECKING:
    from pybash.commands.awk.machine import Machine


class Reader:
    """`records` has those that are ready. When it runs out, `fill` gets more. With a `table` they are its rows."""

    def __init__(self, machine: "Machine", source: Input, table: Table | None = None) -> None:
        self.machine, self.source, self.table = machine, source, table
        self.records: Iterator[Any] = iter(())
        self.has_plain_spaces = False
        self._undecoded = b""  # the start of a character
        self._text = ""  # read, but not yet in `records`
        self._ends: list[str] | str = ""  # what followed each of the records, or all of them
        self._batch: Any = iter(())
        self._finished = self._has_cut = False

    def unread(self) -> None:
        """RS has changed: take back the records that were cut by the old one."""
        rest = list(self._batch)
        ends = [self._ends] * len(rest) if isinstance(self._ends, str) else self._ends[len(self._ends) - len(rest) :]
        self._text = "".join(map(str.__add__, rest, ends)) + self._text

    def has_records(self) -> bool:
        return bool(length_hint(self._batch))

    def skip(self) -> None:
        deque(self._batch, 0)
        self._text, self._finished = "", True

    async def fill(self) -> bool:
        machine = self.machine
        while not (count := self._make_batch() if self._text else 0):
            if self._finished:
                return False
            await machine.streams.flush_before_waiting()
            # Asking for as much again keeps the time linear when one record is very long.
            wanted, blocks = len(self._text), [await self.source.read_block()]
            while blocks[-1] and wanted > BLOCK and (wanted := wanted - len(blocks[-1])) > 0:
                blocks.append(await self.source.read_block())
            self._finished = not blocks[-1]
            machine.ctx.budget.reserve(3 * len(self._text))
            data = self._undecoded + b"".join(blocks)
            text, used = codecs.utf_8_decode(data, "surrogateescape", self._finished)
            self._text, self._undecoded = self._text + text, data[used:]
        self.records = self._batch
        if machine.uses_terminator:
            self.records = self._announce(self.records)
        await machine.ctx.step(count)
        return True

    def _make_batch(self) -> int:
        table, text = self.table, self._text
        cut = text.rfind("\n") + 1 if table and self.machine.record_separator == "\n" else 0
        if table and cut >= WORTHWHILE and (found := table.of_block(text[:cut])):
            self._batch, self._text, self.has_plain_spaces = iter(found[0]), text[cut:], False
            return found[1]
        records = self._cut()
        self._batch = iter(table.of_records(records) if table and records else records)
        return len(records)

    def _announce(self, records: Iterator[str]) -> Iterator[str]:
        ends = self._ends
        for index, record in enumerate(records):
            self.machine.specials["RT"] = ends if isinstance(ends, str) else ends[index]
            yield record

    def _cut(self) -> list[str]:
        text, separator = self._text, self.machine.record_separator
        self.has_plain_spaces = self.machine.splits_records and has_plain_spaces(text)
        if len(separator) == 1:
            *records, self._text = text.split(separator)
            self._ends = separator
        elif separator:
            records = self._cut_at(self.machine.regex(separator), text)
        else:
            text = text.lstrip("\n")
            records = self._cut_at(compile_regex("\n\n+|\n$" if self._finished else "\n\n+", "ere"), text)
        if not records and self._finished and self._text:
            records, self._ends, self._text = [self._text], "", ""
        return records

    def _cut_at(self, regex: Regex, text: str) -> list[str]:
        records: list[str] = []
        self._ends = ends = []
        # `^` matches only at the start of the input, so later text is searched behind a stand-in for what came before.
        at = int(self._has_cut)
        text = "\n" * at + text
        for found in regex.finditer(text, at):
            if found.end() == len(text) and not self._finished and regex.literal is None:
                break  # more input may extend it
            if found[0]:
                records.append(text[at : found.start()])
                ends.append(found[0])
                at, self._has_cut = found.end(), True
        self._text = text[at:]
        return records

    async def next(self) -> str | None:
        record = next(self.records, None)
        return next(self.records) if record is None and await self.fill() else record
