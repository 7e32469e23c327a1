"""Writing values as YAML."""

import re
from typing import Any

from pybash.commands.data.yq.yaml_scalars import quoted, scalar_text, style_of
from pybash.commands.jq.values import Value
from pybash.pattern.watchdog import check

_LONGEST_SIMPLE_KEY = 1000


class YamlWriter:
    """Given the `source` that values were read from, it indents as that does."""

    def __init__(self, indent: int | None, source: str = "") -> None:
        source = source[: 1 << 14]
        nested = re.search(r"(?m)^[^\s#-].*:\n( +)[^\s#-]", source)
        self.step = indent or (len(nested[1]) if nested and 1 < len(nested[1]) < 9 else 2)
        self.offset = 0 if not indent and re.search(r"(?m)^( *+)[^\s#-].*:\n\1- ", source) else self.step
        self._parts: list[str] = []
        self._keys: dict[str, str] = {}
        self._strings: dict[str, str] = {}
        self._size = self._checked = 0  # of the texts that are not shared; how many parts

    def write(self, value: Value, column: int = 0) -> str:
        """A collection's entries stand at `column`, but the first has no spaces before it."""
        self._parts = parts = []
        self._size = self._checked = 0
        if type(value) in (dict, list) and value:
            self._entries(value, "", " " * column)
        else:
            parts.append(self._scalar(value, " " * (column + self.step))[1:])
        check(sum(map(len, parts)))
        return "".join(parts)

    def _scalar(self, value: Value, margin: str) -> str:
        """From the space before it to the end of its line."""
        if type(value) is not str:
            return f" {scalar_text(value)}\n"
        if (style := style_of(value)) != "|":
            text = self._strings[value] = f" {quoted(value, style)}\n"
            return text
        self._size += len(value) + len(margin) * value.count("\n")
        check(self._size)
        lines = [line and margin + line for line in value.split("\n")]
        return " |-\n" + "\n".join(lines) + "\n" if lines[-1] else " |\n" + "\n".join(lines)

    def _key(self, key: str, margin: str) -> str:
        text = quoted(key, style_of(key))
        if len(text) > _LONGEST_SIMPLE_KEY:
            self._size += len(text)
            check(self._size)
            return f"? {text}\n{margin}:"
        self._keys[key] = text = text + ":"
        return text

    def _entries(self, collection: Any, lead: str, margin: str) -> None:
        parts, keys, strings, is_list = self._parts, self._keys, self._strings, type(collection) is list
        if len(parts) > self._checked + 4096:  # sharing can make a small value print without end
            self._checked = len(parts)
            check(16 * len(parts))
        inner = margin + " " * (2 if is_list else self.step)
        pairs: Any = enumerate(collection) if is_list else collection.items()
        for key, item in pairs:
            head, kind = "-" if is_list else keys.get(key) or self._key(key, margin), type(item)
            if kind is str:
                parts += lead, head, strings.get(item) or self._scalar(item, inner)
            elif kind is int:
                parts += lead, head, f" {item}\n"
            elif (kind is not dict and kind is not list) or not item:
                parts += lead, head, self._scalar(item, inner)
            else:
                below = inner if is_list or kind is dict else margin + " " * self.offset
                parts += lead, head
                self._entries(item, " " if is_list else "\n" + below, below)
            lead = margin
