"""Editing YAML by replacing just the text that changes, so that all the rest stays as it was typed."""

import re
from typing import Any

from pybash.commands import Context
from pybash.commands.data.yq.editing import differences, is_reordered, same
from pybash.commands.data.yq.yaml_plain import ENTRY, Outline, load_plain
from pybash.commands.data.yq.yaml_scalars import quoted, scalar_text, style_of
from pybash.commands.data.yq.yaml_writing import YamlWriter
from pybash.commands.jq.values import Value


class _IntricateError(Exception):
    pass


class _Splicer:
    def __init__(self, outline: Outline, writer: YamlWriter) -> None:
        self.text, self.blocks = outline
        self.writer = writer
        self.splices: list[tuple[int, int, str]] = []
        self.moves_lines = False

    def _entry(self, collection: Any, key: Any) -> re.Match[str]:
        start = self.blocks[id(collection)][1].get(key)
        if start is None:  # it comes from a merge
            raise _IntricateError
        return ENTRY.match(self.text, start)  # type: ignore[return-value]

    def _is_block(self, entry: re.Match[str], value: Value) -> bool:
        """An alias of one is not."""
        return id(value) in self.blocks and (not entry["value"] or entry.start() in self.blocks[id(value)][1].values())

    def _end(self, collection: Any, key: Any) -> int:
        entry, value = (
            self._entry(collection, key),
            collection.get(key) if type(collection) is dict else collection[key],
        )
        return self._end(value, [*self.blocks[id(value)][1]][-1]) if self._is_block(entry, value) else entry.end()

    def _line_start(self, collection: Any, key: Any) -> int:
        start, column = self._entry(collection, key).start("head"), self.blocks[id(collection)][0]
        if self.text[start : start + column].strip():  # an outer list's dash is on the same line
            raise _IntricateError
        return start

    def _splice_lines(self, start: int, end: int, text: str) -> None:
        self.splices.append((start, end, text))
        self.moves_lines = True

    def edit(self, old: Any, new: Any) -> None:
        if id(old) not in self.blocks or not new or (type(old) is dict and is_reordered(old, new)):
            raise _IntricateError
        column, entries = self.blocks[id(old)]
        for action, key, value in differences(old, new):
            if action == "change":
                self._change(old, key, value)
            elif action == "remove":
                self._splice_lines(self._line_start(old, key), self._end(old, key), "")
            else:
                at = self._line_start(old, 0) if key == 0 else self._end(old, key - 1 if key else [*entries][-1])
                self._splice_lines(at, at, " " * column + self.writer.write(value, column))

    def _change(self, collection: Any, key: Any, new: Value) -> None:
        entry, old, column = self._entry(collection, key), collection[key], self.blocks[id(collection)][0]
        is_block, source = self._is_block(entry, old), entry["value"] or "\n"
        if is_block and type(new) is type(old) and new:
            return self.edit(old, new)
        if same(old, new):
            return
        if entry["anchor"] or (source[0] in "[{*" and old and not is_block):
            raise _IntricateError
        style = style_of(new) if type(new) is str else ""
        if not is_block and "\n" not in source and style != "|" and (type(new) not in (dict, list) or not new):
            text = quoted(new, source[0] if source[0] in "\"'" else style) if type(new) is str else scalar_text(new)
            return self.splices.append((*entry.span("value"), text))
        start, end = entry.start("head") + column, self._end(collection, key)
        if "#" in self.text[start:end]:
            raise _IntricateError
        self._splice_lines(start, end, self.writer.write([new] if type(collection) is list else {key: new}, column))


async def spliced(ctx: Context, outline: Outline, writer: YamlWriter, old: Value, new: Value) -> str | None:
    """The document, which was `old`, as `new`. None if that takes more than replacing, adding and removing entries."""
    splicer, pieces, done = _Splicer(outline, writer), list[str](), 0
    try:
        splicer.edit(old, new)
    except _IntricateError:
        return None
    for start, end, text in sorted(splicer.splices, key=lambda splice: splice[:2]):
        pieces += outline.text[done:start], text
        done = end
    ctx.budget.reserve(sum(map(len, pieces)))
    text = "".join(pieces) + outline.text[done:]
    if splicer.moves_lines and not same(list(await load_plain(ctx, text) or ()), [new]):
        return None  # an alias has lost its anchor, say, or a comment has become part of a block scalar
    return text
