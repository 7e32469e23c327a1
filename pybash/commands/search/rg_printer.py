"""How rg searches one file and shows it, as text or as JSON Lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pybash.commands import Context, Input
from pybash.commands.search.rg_options import Options
from pybash.commands.search.searcher import UNLIMITED, Lines, Searcher
from pybash.kernel.budget import OBJECT_SIZE
from pybash.pattern import Match, Regex
from pybash.text import decode, encode

_REFERENCE = r"\$(?:(\$)|\{(\w+)\}|(\w+))"
_PATH, _NUMBER, _MATCH = "\33[35m", "\33[32m", "\33[1m\33[31m"
_LISTINGS = "with", "without"


class Printer(Searcher):
    def __init__(self, ctx: Context, regex: Regex, options: Options) -> None:
        super().__init__(ctx, regex)
        self.options = options
        self.invert, self.most = options.invert, options.most
        self.end = "\0" if options.null_data else "\n"
        pretty = options.pretty or ctx.stdout.file.is_terminal
        self.colored = options.color in ("always", "ansi") or (pretty and options.color != "never")
        self.heading = (pretty if options.heading is None else options.heading) and not options.vimgrep
        self.column = options.column or options.vimgrep
        self.needs_numbers = pretty or self.column or options.mode == "json"
        if options.line_number is not None:
            self.needs_numbers = options.line_number
        self.needs_offsets = options.byte_offset or options.mode == "json"
        self.counts_matches = options.mode in ("matches", "json") or options.stats
        self.wants_lines = options.mode in ("text", "json") and not options.quiet
        if (options.quiet or options.mode in _LISTINGS) and not options.stats:
            self.most = min(self.most, 1)
        if self.wants_lines and options.passthru:
            self.before = self.after = UNLIMITED
        elif self.wants_lines:
            self.before = (options.context or 0) if options.before is None else options.before
            self.after = (options.context or 0) if options.after is None else options.after
            self.group_separator = options.group_separator if self.before or self.after else None
        self.template = None if options.replacement is None else self._parse_template(options.replacement)
        self.only_matching, self.marks = options.only_matching, (options.context_mark, options.match_mark)
        self.is_edited = self.colored or self.column or options.byte_offset or options.trim or options.multiline
        self.is_edited |= self.template is not None or bool(options.max_columns)
        self.is_plain = not (self.is_edited or self.heading or self.counts_matches or options.null)
        self.totals = [0] * len(TOTALS)
        self.reports_every_file = self.counts_matches or options.passthru or options.include_zero
        self.reports_every_file |= options.mode == "without"

    def _parse_template(self, text: str) -> list[str | int]:
        parts: list[str | int] = []
        pieces = re.split(_REFERENCE, text)
        for literal, dollar, braced, bare in zip(*[iter([*pieces, "", "", ""])] * 4, strict=True):
            name = braced or bare or ""
            group = int(name[:9]) if name.isdecimal() else self.regex.groupindex.get(name, UNLIMITED)
            parts += literal, group if group <= self.regex.groups else dollar or ""
        return parts

    # One file.

    async def report(self, source: Input | bytes, name: str, shows_name: bool, is_explicit: bool = False) -> None:
        options = self.options
        self.name, self.shows_name, self.has_begun = name, shows_name, False
        has_labels = shows_name and not self.heading
        self.labels = (
            (self._label(name, self.marks[False]), self._label(name, self.marks[True])) if has_labels else ("", "")
        )
        self.matches = self.size = 0
        self.zero_at: int | None = None
        self.reads_binary = is_explicit or options.binary
        self.shows_lines = self.wants_lines or self.counts_matches
        found = await (self._search_whole(source) if options.multiline else self.search(source))
        self.succeeded |= bool(found) != (options.mode == "without")
        if self.counts_matches:
            figures = 1, bool(found), self.size, 0, found, self.matches
            self.totals = [total + figure for total, figure in zip(self.totals, figures, strict=True)]
        if self.wants_lines and found:
            self.finish_file()
        elif not self.wants_lines and (self.zero_at is None or self.reads_binary or options.mode not in _LISTINGS):
            self.pieces.append(self.summary(name, found, shows_name))

    def summary(self, name: str, found: int, shows_name: bool = True) -> str:
        options = self.options
        is_wanted = bool(found) != (options.mode == "without")
        self.succeeded |= is_wanted
        if options.quiet or not (is_wanted or (options.include_zero and options.mode not in _LISTINGS)):
            return ""
        if options.mode in _LISTINGS:
            return self._paint(_PATH, name) + ("\0" if options.null else "\n")
        return f"{self._label(name, ':') if shows_name else ''}{self.matches if options.mode == 'matches' else found}\n"

    def finish_file(self) -> None:
        if self.zero_at is not None:
            event = "binary file matches" if self.reads_binary else "WARNING: stopped searching binary file after match"
            label = f"{self.name}: " * self.shows_name
            self.pieces.append(f'{label}{event} (found "\\0" byte around offset {self.zero_at})\n')

    def inspect(self, block: bytes) -> bytes | None:
        if not self.size:
            block = block.removeprefix(b"\xef\xbb\xbf")
        self.size += len(block)
        if 0 not in block or self.options.text or self.end == "\0":
            return block
        if self.zero_at is None:
            self.zero_at = self.size - len(block) + block.index(0)
            if self.wants_lines and self.options.mode == "text":
                self.shows_lines, self.limit = False, min(self.limit, self.found + 1)
        return block.replace(b"\0", b"\n") if self.reads_binary else None

    async def _search_whole(self, source: Input | bytes) -> int:
        """With -U, the lines that matches touch or join are taken as one."""
        self.start_file()
        data = source if isinstance(source, bytes) else await source.read()
        held = len(data) + 3 * OBJECT_SIZE * data.count(b"\n")
        self.ctx.hold(held)
        text = decode(self.inspect(data) or b"")
        texts = text.removesuffix("\n").split("\n") if text else []
        starts = list(accumulate((len(line) + 1 for line in texts), initial=0))
        spans: dict[int, int] = {}
        self._matches_at: dict[int, tuple[int, list[Match]]] = {}
        first = -1
        for found in self.regex.separate_matches(text):
            if (line := bisect_right(starts, found.start()) - 1) < len(texts):
                first = first if first >= 0 and line <= spans[first] + 1 else line
                spans[first] = max(line, bisect_right(starts, found.end() - 1) - 1)
                self._matches_at.setdefault(first + 1, (starts[first], []))[1].append(found)
                await self.ctx.budget.pause()
        offsets = list(accumulate((len(encode(line)) + 1 for line in texts), initial=0))
        joined = {line for first, last in spans.items() for line in range(first + 1, last + 1)}
        kept = [line for line in range(len(texts)) if line not in joined]
        merged = ["\n".join(texts[line : spans.get(line, line) + 1]) for line in kept]
        chosen = [index for index, line in enumerate(kept) if (line in spans) != self.invert]
        chosen = list(self.take(Lines(merged, [line + 1 for line in kept], [offsets[line] for line in kept]), chosen))
        self.ctx.hold(-held - (0 if data is source else len(data)))
        return self.found if self.invert else sum(len(self._matches_at[kept[index] + 1][1]) for index in chosen)

    def spans(self, text: str, number: int) -> Iterator[tuple[int, int, Match]]:
        base, matches = self._matches_at.get(number, (0, [])) if self.options.multiline else (0, None)
        for found in self.regex.separate_matches(text) if matches is None else matches:
            yield found.start() - base, found.end() - base, found

    # Lines.

    def _paint(self, color: str, text: str) -> str:
        return f"\33[0m{color}{text}\33[0m" if self.colored and text else text

    def _label(self, name: str, mark: str) -> str:
        return self._paint(_PATH, name) + ("\0" if self.options.null else mark)

    def separate(self, is_new_file: bool) -> None:
        if not (is_new_file and self.heading and self.shows_name):
            super().separate(is_new_file)

    def show(self, lines: Lines, selected: bool) -> None:
        if self.counts_matches and selected:
            numbered = zip(lines.texts, lines.numbers, strict=False)
            self.matches += sum(1 for line in numbered for _ in self.spans(*line))
        if self.wants_lines:
            self.write(lines, selected)
            self.has_begun = self.has_shown = True

    def write(self, lines: Lines, selected: bool) -> None:
        if self.heading and self.shows_name and not self.has_begun:
            self.pieces += "\n" * self.has_shown, self._label(self.name, "\n")
        if self.is_edited or self.only_matching:
            mark = self.marks[selected]
            rows = [row for line in zip(*lines, strict=False) for row in self._rows(*line, selected, mark)]
        else:
            rows = self.rows(lines.texts, lines.numbers, selected)
        self.add_rows(rows, selected)

    def _shown(self, found: Match) -> str:
        text = found[0]
        if self.template is not None:
            text = "".join([part if isinstance(part, str) else found[part] or "" for part in self.template])
            self.ctx.budget.reserve(len(text))
        return "\n".join([self._paint(_MATCH, line) for line in text.split("\n")]) if self.colored else text

    def _rows(self, text: str, number: int, offset: int, selected: bool, mark: str) -> Iterator[str]:
        options = self.options
        spans = list(self.spans(text, number)) if selected != self.invert else []
        parts: list[str] = []
        done = 0
        for start, end, found in spans:
            parts += text[done:start], self._shown(found)
            done = end
        whole = "".join(parts) + (text + "\n")[done:]
        places = [(spans[0][0] if spans else None, whole.removesuffix("\n"))]
        if spans and (options.only_matching or options.vimgrep):
            shown = parts[1::2] if options.only_matching else [places[0][1]] * len(spans)
            places = [(span[0], part.removesuffix("\n")) for span, part in zip(spans, shown, strict=True)]
        for start_at, body in places:
            before = (
                encode(text[:start_at])
                if start_at and (self.column or options.byte_offset or options.multiline)
                else b""
            )
            line = number + before.count(b"\n") * options.only_matching
            position = offset + len(before) * options.only_matching
            for row in body.split("\n") if options.multiline else (body,):
                head = self._paint(_NUMBER, str(line)) + mark if self.needs_numbers else ""
                if self.column and start_at is not None:
                    head += self._paint("", str(len(before) + 1)) + mark
                if options.byte_offset:
                    head += self._paint("", str(position)) + mark
                    position += len(encode(row)) + 1
                yield head + self._fit(row.lstrip(" \t\v\f\r") if options.trim else row, selected, len(spans))
                line += 1

    def _fit(self, row: str, selected: bool, matches: int) -> str:
        options = self.options
        if not options.max_columns or len(encode(row)) + (not options.only_matching) <= options.max_columns:
            return row
        if options.preview:
            return row[: options.max_columns] + " [... omitted end of long line]"
        if matches and (self.colored or self.column or self.template is not None) and not options.only_matching:
            return f"[Omitted long line with {matches} matches]"
        return f"[Omitted long {'matching' if selected else 'context'} line]"


def _data(text: str) -> dict[str, str]:
    if text.isascii() or not re.search("[\udc80-\udcff]", text):
        return {"text": text}
    from base64 import b64encode

    return {"bytes": b64encode(encode(text)).decode()}


NO_TIME = {"secs": 0, "nanos": 0, "human": "0.000000s"}
TOTALS = ("searches", "searches_with_match", "bytes_searched", "bytes_printed", "matched_lines", "matches")


class JsonPrinter(Printer):
    printed = 0
    _ends_line = True

    def emit(self, message: dict[str, Any], sort_keys: bool = False) -> None:
        import json

        self.pieces.append(json.dumps(message, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys) + "\n")
        self.printed += len(encode(self.pieces[-1]))

    def inspect(self, block: bytes) -> bytes | None:
        self._ends_line = block.endswith(self.end.encode())
        return super().inspect(block)

    def separate(self, is_new_file: bool) -> None:
        pass

    def write(self, lines: Lines, selected: bool) -> None:
        path = _data(self.name)
        if not self.has_begun:
            self._printed_before = self.printed
            self.emit({"type": "begin", "data": {"path": path}})
        for text, number, offset in zip(*lines, strict=False):
            submatches = []
            for start, _, found in self.spans(text, number) if selected != self.invert else ():
                position = len(encode(text[:start]))
                submatches.append(
                    {"match": _data(found[0]), "start": position, "end": position + len(encode(found[0]))}
                )
            is_cut = not self._ends_line and offset + len(encode(text)) == self.size
            data = {"path": path, "lines": _data(text + self.end * (not is_cut))}
            numbers = {"line_number": number if self.needs_numbers else None, "absolute_offset": offset}
            self.emit(
                {"type": "match" if selected else "context", "data": {**data, **numbers, "submatches": submatches}}
            )

    def finish_file(self) -> None:
        figures = 1, 1, self.size, self.printed - self._printed_before, self.found, self.matches
        stats = {"elapsed": NO_TIME, **dict(zip(TOTALS, figures, strict=True))}
        printed = self.printed
        self.emit({"type": "end", "data": {"path": _data(self.name), "binary_offset": self.zero_at, "stats": stats}})
        self.printed = printed
