"""sort: put lines in order."""

import os
import re
from collections import Counter
from collections.abc import Callable
from functools import cmp_to_key, partial
from itertools import chain, compress, count, repeat
from operator import le, lt, ne, not_
from typing import Any

from pybash.commands import CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.arguments import choose
from pybash.commands.text.options import LineOptions, field_separator, listed_files
from pybash.commands.text.sort_keys import Key, TooPreciseError, column, parse_key, with_letters
from pybash.kernel.budget import OBJECT_SIZE
from pybash.syntax.quoting import quote_name
from pybash.text import decode

_RUN = 1 << 16  # how many lines are handled between two pauses
_MANY, _TOO_MANY = 500, 1 << 21  # between these, counting lines or keys pays, and takes little time
_WHOLE_LINE = _ASCENDING, _DESCENDING = Key(), Key("r")
_NUMBERS = Key("n"), Key("nr"), Key("rn")
_WORDS = {"general-numeric": "g", "human-numeric": "h", "month": "M", "numeric": "n", "random": "R", "version": "V"}
_descending = cmp_to_key(lambda left, right: (left < right) - (left > right))  # type: ignore[operator]


def _in_turn(values: list[Any]) -> Callable[[Any], Any]:
    """A `key` for sorting lines by `values`. It is twice as fast as sorting indexes: CPython asks for keys in order."""
    return partial(next, iter(values))


def _are_plain_integers(lines: list[bytes]) -> bool:
    """Then different lines are different numbers."""
    return all(map(bytes.isdigit, lines)) and {line for line in lines if line < b"1"} <= {b"0"}


def _ordering(word: str) -> str:
    return _WORDS[choose(word, list(_WORDS), "--sort")]


def _separator(text: str) -> bytes:
    if not text:
        raise ValueError("empty tab")
    return field_separator(text)


class Options(LineOptions):
    letters: list[str] = either(
        flag("-b", "--ignore-leading-blanks", value="be", help="skip blanks at the start of a key"),
        flag("-d", "--dictionary-order", value="d", help="compare only letters, digits and blanks"),
        flag("-f", "--ignore-case", value="f", help="treat lower case as upper case"),
        flag("-g", "--general-numeric-sort", value="g", help="compare floating-point numbers"),
        flag("-h", "--human-numeric-sort", value="h", help="compare sizes such as 2K and 1G"),
        flag("-i", "--ignore-nonprinting", value="i", help="compare only printable characters"),
        flag("-M", "--month-sort", value="M", help="compare month names"),
        flag("-n", "--numeric-sort", value="n", help="compare decimal numbers"),
        flag("-R", "--random-sort", value="R", help="shuffle, keeping equal keys together"),
        flag("-r", "--reverse", value="r", help="reverse the order"),
        flag("-V", "--version-sort", value="V", help="compare version numbers"),
        option("--sort", metavar="WORD", parse=_ordering, help="compare by " + ", ".join(_WORDS)),
    )
    check: str | None = either(
        flag("-c", value="diagnose-first", help="only check the order, and report the first line out of it"),
        flag("-C", value="quiet", help="only check the order, silently"),
        option("--check", metavar="HOW", choices=("quiet", "silent", "diagnose-first"), implied="d", help="-c or -C"),
    )
    keys: list[Key] = option("-k", "--key", metavar="F[.C][OPTS][,F[.C][OPTS]]", parse=parse_key, help="sort by a key")
    merge: bool = flag("-m", "--merge", help="merge files that are sorted already")
    output: str | None = option("-o", "--output", metavar="FILE", help="write to FILE, which may be an input")
    stable: bool = flag("-s", "--stable", help="keep lines with equal keys in their order")
    separator: bytes | None = option("-t", "--field-separator", metavar="SEP", parse=_separator, help="split at SEP")
    unique: bool = flag("-u", "--unique", help="keep only the first of lines with equal keys")
    listing: str | None = option("--files0-from", metavar="FILE", help="take NUL-terminated names from FILE")
    random_source: str | None = option("--random-source", metavar="FILE", help="seed -R from FILE")
    tuning: str = either(
        option("-S", "--buffer-size", metavar="SIZE", help="has no effect"),
        option("-T", "--temporary-directory", metavar="DIR", help="has no effect"),
        option("--parallel", metavar="N", help="has no effect"),
        option("--batch-size", metavar="N", help="has no effect"),
        option("--compress-program", metavar="PROG", help="has no effect"),
    )
    debug: None = refused("--debug")
    files: list[str] = operands("FILE")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """`+POS1 -POS2` is the old way to write a key. It counts from zero, and ends before POS2."""
        if "+" not in "".join(words):
            return words
        rewritten: list[str] = []
        for before, word in zip(["", *words], words, strict=False):
            found = (
                word[:1] in "+-"
                and "--" not in rewritten
                and re.fullmatch(r"(.)([0-9]{1,9})(?:\.([0-9]{1,9}))?([a-zMRV]*)", word)
            )
            if found and found[1] == "+" and before not in ("-o", "-t"):
                word = f"-k{int(found[2]) + 1}.{int(found[3] or 0) + 1}{found[4]}"
            elif found and before[:1] == "+" and rewritten[-1][:2] == "-k":
                character = int(found[3] or 0)
                word = f"{rewritten.pop()},{max(int(found[2]) + bool(character), 1)}.{character}{found[4]}"
            rewritten.append(word)
        return rewritten


class Sorter:
    def __init__(self, ctx: Context, options: Options, salt: bytes | None) -> None:
        self.ctx, self.options, self.salt = ctx, options, salt or b""
        letters = "".join(options.letters)
        try:
            self.keys = [with_letters(key, letters) for key in options.keys or [_ASCENDING]]
        except ValueError as error:
            raise CommandError(str(error)) from None
        if salt is None and "R" in "".join([key.letters for key in self.keys]):
            self.salt = os.urandom(16)
        whole_line = _DESCENDING if "r" in letters else _ASCENDING
        if self.keys != [whole_line] and not (options.stable or options.unique):
            self.keys.append(whole_line)

    async def _column(self, lines: list[bytes], key: Key, exact: bool = False) -> list[Any]:
        if key in _WHOLE_LINE:
            return lines
        values: list[Any] = []
        for start in range(0, len(lines), _RUN // 4):
            self.ctx.budget.reserve(len(values) * OBJECT_SIZE)
            batch = lines[start : start + _RUN // 4]
            try:
                values += column(batch, key, self.options.separator, self.options.end, self.salt, exact)
            except TooPreciseError:
                return await self._column(lines, key, exact=True)
            await self.ctx.budget.pause()
        return values

    async def _sort_by(self, lines: list[bytes], values: list[Any], key: Key) -> None:
        """Python's sort merges the runs that it finds, so no single call here takes long."""
        size, reverse, keyed = _RUN, "r" in key.letters, values is not lines
        while size * 2 < len(lines):
            for start in range(0, len(lines), size):
                run = slice(start, start + size)
                lines[run] = sorted(lines[run], key=_in_turn(values[run]) if keyed else None, reverse=reverse)
                if keyed:
                    values[run] = sorted(values[run], reverse=reverse)
                await self.ctx.budget.pause()
            size *= 8
        lines.sort(key=_in_turn(values) if keyed else None, reverse=reverse)

    async def _sort_by_all(self, lines: list[bytes], keys: list[Key]) -> list[bytes]:
        """One stable pass for each key, from the least significant."""
        for key in reversed(keys):
            await self._sort_by(lines, lines if key in _WHOLE_LINE else await self._column(lines, key), key)
        return lines

    async def _sort_by_first(self, lines: list[bytes]) -> list[bytes]:
        """The other keys matter only to the lines that tie in the first."""
        first, *others = self.keys
        if not others or not _MANY < len(lines) < _TOO_MANY or first in _WHOLE_LINE:
            return await self._sort_by_all(lines, self.keys)
        if first in _NUMBERS and _are_plain_integers(lines):
            return await self._sort_by_all(lines, [first])
        values = await self._column(lines, first)
        counts = Counter(values)
        if len(counts) == len(lines) or len(counts) == len(set(lines)):  # only equal lines tie
            await self._sort_by(lines, values, first)
            return lines
        repeated = {value for value, times in counts.items() if times > 1}
        ties = list(map(repeated.__contains__, values))
        value_of, alone = dict(compress(zip(lines, values, strict=True), ties)), list(map(not_, ties))
        tied = await self._sort_by_all(list(compress(lines, ties)), others)
        lines = [*compress(lines, alone), *tied]
        await self._sort_by(lines, [*compress(values, alone), *map(value_of.get, tied)], first)
        return lines

    async def sort(self, lines: list[bytes]) -> list[bytes]:
        """Where lines repeat, as they do before `uniq -c`, only the different ones are sorted."""
        sample = lines[:: len(lines) // _MANY] if _MANY < len(lines) < _TOO_MANY else ()
        if self.keys[-1] not in _WHOLE_LINE or len(set(sample)) * 2 >= len(sample):
            return await self._sort_by_first(lines)
        counts = Counter(lines)
        different = await self._sort_by_first(list(counts))
        return list(chain.from_iterable(map(repeat, different, map(counts.__getitem__, different))))

    async def sort_unique(self, lines: list[bytes]) -> list[bytes]:
        """With a single key, duplicates are cheapest to drop before sorting."""
        key = self.keys[0]
        if key in _WHOLE_LINE:
            lines = values = list(dict.fromkeys(lines))
        else:
            firsts = dict(zip(reversed(await self._column(lines, key)), reversed(lines), strict=True))
            lines, values = list(firsts.values()), list(firsts)
        await self._sort_by(lines, values, key)
        return lines

    async def ranks(self, lines: list[bytes], directed: bool = True) -> list[Any]:
        """For each line, one value that compares as the line does."""
        columns = []
        for key in self.keys:
            values = await self._column(lines, key, exact=self.options.merge)
            columns.append(list(map(_descending, values)) if directed and "r" in key.letters else values)
        return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))

    async def merge(self, files: list[list[bytes]]) -> list[bytes]:
        from heapq import merge

        ranked = [zip(await self.ranks(lines), lines, strict=True) for lines in files]
        merged = []
        for _, line in merge(*ranked, key=lambda pair: pair[0]):
            merged.append(line)
            if not len(merged) % _RUN:
                await self.ctx.budget.pause()
        return merged

    async def check(self, name: str, lines: list[bytes]) -> int:
        ranks, is_wrong = await self.ranks(lines), le if self.options.unique else lt
        for start in range(0, len(lines), _RUN):
            run = ranks[start : start + _RUN + 1]
            for number in compress(count(start + 1), map(is_wrong, run[1:], run)):
                if self.options.check == "diagnose-first":
                    await self.ctx.warn(f"{name}:{number + 1}: disorder: {decode(lines[number])}")
                return 1
            await self.ctx.budget.pause()
        return 0


@command("sort", failure=2)
async def sort(ctx: Context, options: Options) -> int:
    paths = await listed_files(ctx, options.listing, options.files) or ["-"]
    if options.check and len(paths) > 1:
        raise CommandError(f"extra operand {quote_name(paths[1], True)} not allowed with -c")
    if options.check and options.output:
        raise CommandError("options '-co' are incompatible")
    salt = await (await ctx.open(options.random_source)).read(16) if options.random_source else None
    sorter, files = Sorter(ctx, options, salt), []
    async for source in ctx.inputs(paths, "cannot read: {name}: {reason}", "read failed: {name}: {reason}"):
        files.append(await source.read_lines(options.end))
    if ctx.status:
        return ctx.status
    if options.check:
        return await sorter.check(paths[0], files[0])
    if options.merge:
        lines = await sorter.merge(files)
    else:
        lines = files[0] if len(files) == 1 else [line for lines in files for line in lines]
        if options.unique and len(sorter.keys) == 1:
            lines, options.unique = await sorter.sort_unique(lines), False
        else:
            lines = await sorter.sort(lines)
    if options.unique:
        ranks = await sorter.ranks(lines, directed=False)
        lines = list(compress(lines, map(ne, ranks, [None, *ranks])))
    try:
        output = ctx.stdout if options.output is None else await ctx.create(options.output)
    except OSError as error:
        raise CommandError(f"open failed: {quote_name(error.filename)}: {error.strerror}") from None
    await output.write_lines(lines, options.end)
    return 0
