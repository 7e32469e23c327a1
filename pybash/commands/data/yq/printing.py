"""Turning yq's results into text. Where a result is its document after an edit, that document's comments stay."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from pybash.commands import Context
from pybash.commands.data.yq import formats
from pybash.commands.data.yq.editing import updated
from pybash.commands.data.yq.yaml_plain import Documents
from pybash.commands.data.yq.yaml_scalars import scalar_text
from pybash.commands.data.yq.yaml_splicing import spliced
from pybash.commands.data.yq.yaml_writing import YamlWriter
from pybash.commands.jq.values import Value
from pybash.commands.jq.writer import Style, writer

if TYPE_CHECKING:
    from pybash.commands.data.yq.yaml_trees import Trees


class Printer:
    """For one input. `source` is its text, if its style is to be kept."""

    def __init__(self, target: str, dialect: formats.Dialect, indent: int | None, raw: bool, source: str) -> None:
        self.target, self.dialect, self.raw, self.source = target, dialect, raw, source
        self.indent, self._keeps_layout = 2 if indent is None else indent, indent is None

    @cached_property
    def _yaml(self) -> YamlWriter:
        return YamlWriter(None if self._keeps_layout else max(self.indent, 2), self.source)

    @cached_property
    def _trees(self) -> "Trees":
        from pybash.commands.data.yq.yaml_trees import Trees

        return Trees(self.source, self._yaml)

    def show(self, value: Value) -> str:
        nested = type(value) in (dict, list)
        if self.target == "yaml" and (nested or (type(value) is str and not self.raw)):
            return self._yaml.write(value)
        if self.target == "json" and not (self.raw and type(value) is str):
            return writer(Style(" " * self.indent or None))(value) + "\n"
        return formats.dump(value, self.target, self.dialect, self.indent) if nested else scalar_text(value) + "\n"

    async def show_edit(self, ctx: Context, documents: list[Value], index: int, new: Value) -> str:
        old = documents[index] if documents else None
        if old is None and not re.search(r"(?m)^ *[^\s#]", self.source):  # a file of comments alone
            return self.source.rstrip() + "\n" * bool(self.source.strip()) + self.show(new)
        if not self.source or type(new) is not type(old) or type(new) not in (dict, list):
            return self.show(new)
        if self.target == "toml":
            import tomlkit

            return tomlkit.dumps(updated(tomlkit.parse(self.source), old, new, formats.for_toml))
        is_outlined = isinstance(documents, Documents) and self._keeps_layout
        text = is_outlined and await spliced(ctx, documents.outlines[index], self._yaml, old, new)  # type: ignore[attr-defined]
        return text or self._trees.edit(index, old, new)
