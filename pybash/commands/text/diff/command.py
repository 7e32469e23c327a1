"""diff: compare files line by line."""

import errno
import re
from collections.abc import AsyncIterator, Hashable, Iterator, Sequence
from io import BytesIO
from posixpath import basename, join
from time import time_ns
from typing import NamedTuple

from pybash.commands import CommandError, Context, UsageError, command
from pybash.commands.shared.metadata import type_name
from pybash.commands.shared.regexes import basic_regex
from pybash.commands.text.diff.edits import Change, common_prefix, find_changes
from pybash.commands.text.diff.formats import Printer
from pybash.commands.text.diff.options import Options
from pybash.fs import Stat, os_error
from pybash.kernel.budget import OBJECT_SIZE
from pybash.syntax.quoting import quote_name
from pybash.text import decode, encode

_TEMPLATES = {"macro", "old_group", "new_group", "changed_group", "same_group"}
_TEMPLATES |= {"any_line", "old_line", "new_line", "same_line"}
_NAME_ESCAPES = {b'"': b'\\"', b"\\": b"\\\\", b"\t": b"\\t", b"\n": b"\\n", b"\r": b"\\r"}

Ancestors = tuple[tuple[int, int], ...]  # the inodes of the pairs of directories that a pair of files is in
Job = tuple[str, str, Ancestors] | str  # two paths to compare, or a difference to report


class File(NamedTuple):
    path: str
    stat: Stat | None  # None for a missing file that counts as empty

    @property
    def is_dir(self) -> bool:
        return bool(self.stat and self.stat.is_dir)


def _header_name(path: str) -> str:
    escaped = re.sub(
        rb"[^ !#-\[\]-\x7f]", lambda m: _NAME_ESCAPES.get(m[0], b"\\%03o" % m[0][0]), encode(path)
    ).decode()
    return f'"{escaped}"' if escaped != path or " " in path else path


def _keys(lines: list[bytes], options: Options) -> Sequence[Hashable]:
    """What counts in each line."""
    if options.ignore_case:
        lines = list(map(bytes.lower, lines))
    if options.ignore_space:
        return [line.translate(None, b" \t\n\v\f\r") for line in lines]
    if options.ignore_amount:
        return [b" ".join((b"." + line).split()) for line in lines]
    if options.ignore_trailing:
        lines = list(map(bytes.rstrip, lines))
    return [line.expandtabs(options.tab_size) for line in lines] if options.ignore_tabs else lines


class Comparison:
    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx, self.options = ctx, options
        self.ignored, self.headings = [*map(basic_regex, options.ignored)], [*map(basic_regex, options.headings)]
        self.status = 0

    async def _differ(self, message: str) -> None:
        self.status = max(self.status, 1)
        await self.ctx.stdout.print(message + "\n")

    async def _find(self, path: str) -> File:
        if path == "-":
            return File(path, self.ctx.stdin.stat()._replace(ino=0))
        try:
            return File(path, await self.ctx.fs.measured(await self.ctx.fs.stat(path, self.options.follow), path))
        except FileNotFoundError:
            return File(path, None)
        except OSError as error:
            error.filename = path
            raise

    async def compare(self, first: str, second: str) -> None:
        todo: list[Job] = [(first, second, ())]
        while todo:
            job = todo.pop()
            try:
                if isinstance(job, str):
                    await self._differ(job)
                else:
                    todo += reversed(await self._compare_pair(*job))
            except OSError as error:
                if error.filename is None:
                    raise
                await self.ctx.error(f"{error.filename}: {error.strerror}")

    async def _compare_pair(self, first: str, second: str, above: Ancestors) -> list[Job]:
        options = self.options
        old, new = await self._find(first), await self._find(second)
        if not above and old.stat and new.stat and old.is_dir != new.is_dir:
            if "-" in (first, second):
                raise CommandError("cannot compare '-' to a directory")
            old = await self._find(join(first, basename(second))) if old.is_dir else old
            new = await self._find(join(second, basename(first))) if new.is_dir else new
        excused = bool((options.new_file or options.new_first) and new.stat), bool(options.new_file and old.stat)
        if missing := [file for file, excuse in zip((old, new), excused, strict=True) if not (file.stat or excuse)]:
            for file in missing:
                await self.ctx.error(f"{file.path}: No such file or directory")
        elif (old.is_dir or not old.stat) and (new.is_dir or not new.stat):
            inodes = old.stat.ino if old.stat else 0, new.stat.ino if new.stat else 0
            if inodes in above:
                await self.ctx.error(f"{first}: recursive directory loop")
            elif above and not options.recursive:
                await self.ctx.stdout.print(f"Common subdirectories: {first} and {second}\n")
            else:
                return [job if isinstance(job, str) else (*job, (*above, inodes)) async for job in self._pair(old, new)]
        else:
            await self._compare_files(old, new, bool(above))
        return []

    async def _listing(self, directory: File, top: bool) -> dict[str, str]:
        from pybash.pattern.glob import compile_glob

        options = self.options
        globs = [compile_glob(text, ignore_case=options.fold_names) for text in options.excluded]
        try:
            names = await self.ctx.fs.listdir(directory.path) if directory.stat else []
        except OSError as error:
            raise os_error(error.errno or errno.EIO, directory.path) from None
        kept = [name for name in names if not any(glob.matches(name) for glob in globs)]
        folded = {name.lower(): name for name in kept} if options.fold_names else {}
        keyed = folded if len(folded) == len(kept) else {name: name for name in kept}
        return {key: name for key, name in keyed.items() if not top or name >= options.first_name}

    async def _pair(self, old: File, new: File) -> AsyncIterator[tuple[str, str] | str]:
        options = self.options
        top = old.path in options.files or new.path in options.files
        left, right = await self._listing(old, top), await self._listing(new, top)
        for key in sorted(left.keys() | right.keys(), key=encode):
            name = left.get(key) or right[key]
            if (key in left or options.new_file or options.new_first) and (key in right or options.new_file):
                yield join(old.path, name), join(new.path, right.get(key, name))
            else:
                yield f"Only in {old.path if key in left else new.path}: {name}"

    async def _read(self, file: File) -> bytes:
        if not file.stat:
            return b""
        source = await self.ctx.open(file.path)
        data = await source.read()
        self.ctx.release(source.file)
        self.ctx.hold(-len(data))  # it is charged again with its lines, for as long as it is needed
        return data

    async def _compare_files(self, old: File, new: File, nested: bool) -> None:
        options = self.options
        one, two = [*options.labels, *(old.path, new.path)[len(options.labels) :]]
        if old.stat and new.stat:
            if old.stat.is_symlink and new.stat.is_symlink:
                if await self.ctx.fs.readlink(old.path) != await self.ctx.fs.readlink(new.path):
                    await self._differ(f"Symbolic links {one} and {two} differ")
                return None
            unlike = old.is_dir or new.is_dir or old.stat.is_symlink or new.stat.is_symlink
            if unlike or (nested and not (old.stat.is_file and new.stat.is_file)):
                return await self._differ(
                    f"File {one} is a {type_name(old.stat)} while file {two} is a {type_name(new.stat)}"
                )
        before = await self._read(old)
        after = before if old.path == new.path else await self._read(new)
        binary = not options.text and (b"\0" in before[:4096] or b"\0" in after[:4096])
        printer = None
        if not binary and (before != after or options.style in ("side", "merged")):
            printer = await self._analyse(before, after)
        differs = bool(printer.real) if printer else before != after
        if differs and (options.brief or binary):
            return await self._differ(f"{'Files' if options.brief else 'Binary files'} {one} and {two} differ")
        if printer and not options.brief and (differs or options.style in ("side", "merged")):
            self.status = max(self.status, differs)
            await self._write(self._output(printer, old, new, nested))
        if options.report_same and not differs:
            await self.ctx.stdout.print(f"Files {one} and {two} are identical\n")
        return None

    async def _analyse(self, before: bytes, after: bytes) -> Printer:
        options, budget = self.options, self.ctx.budget
        if options.strip_cr:
            before, after = before.replace(b"\r\n", b"\n"), after.replace(b"\r\n", b"\n")
        both = before.count(b"\n") + after.count(b"\n")
        budget.reserve(2 * (len(before) + len(after)) + 2 * OBJECT_SIZE * both)
        if options.expand_tabs or options.ignore_tabs or options.style == "side":
            budget.reserve((before.count(b"\t") + after.count(b"\t")) * options.tab_size + options.width)
        old, new = BytesIO(before).readlines(), BytesIO(after).readlines()
        horizon = max(options.horizon, options.context)
        start = max(common_prefix(old, new) - horizon, 0)
        cut = max(common_prefix(old[start:][::-1], new[start:][::-1]) - horizon, 0)
        old_keys, new_keys = _keys(old[start : len(old) - cut], options), _keys(new[start : len(new) - cut], options)
        if options.brief and not (options.ignore_blank or self.ignored):
            return Printer(options, old, new, [Change(0, 0, 0, 0)] * (old_keys != new_keys), set())
        changes = await find_changes(old_keys, new_keys, budget, options.minimal, start)
        trivial = {
            change
            for change in (changes if options.ignore_blank or self.ignored else ())
            if all(map(self._is_trivial, old[change[0] : change[1]] + new[change[2] : change[3]]))
        }
        return Printer(options, old, new, changes, trivial)

    def _is_trivial(self, line: bytes) -> bool:
        if self.options.ignore_blank and (line == b"\n" or (self.options.loose_ends and line.isspace())):
            return True
        return any(pattern.test(decode(line.removesuffix(b"\n"))) for pattern in self.ignored)

    def _title(self, file: File, side: int) -> bytes:
        if side < len(self.options.labels):
            return encode(self.options.labels[side])
        from pybash.runtime.clock import strftime

        moment = 0 if not file.stat else file.stat.mtime_ns if file.stat.is_file and file.path != "-" else time_ns()
        time = strftime("%Y-%m-%d %H:%M:%S.%N %z", moment, self.ctx.env.get("TZ"))
        return encode(f"{_header_name(file.path)}\t{time}")

    def _output(self, printer: Printer, old: File, new: File, nested: bool) -> Iterator[bytes]:
        options = self.options
        if nested:
            switches = [word if re.fullmatch(r"[-\w]+", word) else quote_name(word) for word in options.switches]
            names = [*options.labels, *map(_header_name, (old.path, new.path)[len(options.labels) :])]
            yield encode(" ".join(["diff", *switches, *names]) + "\n")
        if options.style in ("unified", "context"):
            marks = (b"--- ", b"+++ ") if options.style == "unified" else (b"*** ", b"--- ")
            for side, file in enumerate((old, new)):
                yield printer.paint("header", marks[side] + self._title(file, side)) + b"\n"
            yield from getattr(printer, options.style)(self.headings)
        elif options.style == "merged":
            from pybash.commands.text.diff.templates import merged

            yield from merged(printer)
        else:
            yield from getattr(printer, options.style)()

    async def _write(self, pieces: Iterator[bytes]) -> None:
        block = bytearray()
        for piece in pieces:
            block += piece
            if len(block) > 1 << 16:
                await self.ctx.stdout.write(bytes(block))
                block.clear()
        await self.ctx.stdout.write(bytes(block))


def _settle_style(options: Options) -> None:
    styles = {style for style, _ in options.styles} | {"merged" for field, _ in options.given if field in _TEMPLATES}
    if len(styles) > 1:
        raise UsageError("conflicting output style options")
    options.style = styles.pop() if styles else "context" if "-p" in options.switches else "normal"
    if options.style in ("unified", "context"):
        lengths = [length for _, length in options.styles if length is not None]
        if options.old_context is None:
            lengths = [3 if length is None else length for _, length in options.styles] or [3]
        options.context = max([*lengths, options.old_context or 0])


@command("diff", usage="[OPTION]... FILE1 FILE2", failure=2, notes="The status is 0 for no differences, 1 for some.")
async def diff(ctx: Context, options: Options) -> int:
    files = options.files
    _settle_style(options)
    if len(options.labels) > 2:
        raise CommandError("too many file label options")
    if options.from_file is not None and options.to_file is not None:
        raise CommandError("--from-file and --to-file both specified")
    if options.from_file is not None:
        pairs = [(options.from_file, path) for path in files]
    elif options.to_file is not None:
        pairs = [(path, options.to_file) for path in files]
    elif len(files) == 2:
        pairs = [(files[0], files[1])]
    else:
        raise UsageError(
            f"extra operand '{files[2]}'" if files[2:] else f"missing operand after '{['diff', *files][-1]}'"
        )
    for path in options.excluded_from:
        options.excluded += map(decode, await (await ctx.open(path)).read_lines())
    comparison = Comparison(ctx, options)
    for pair in pairs:
        await comparison.compare(*pair)
    return max(ctx.status, int(comparison.status))
