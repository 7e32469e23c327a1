"""Editing any YAML document through ruamel.yaml's tree, which keeps comments and styles but not the layout."""

import re
import warnings
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.anchor import Anchor
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from pybash.commands.data.yq.editing import updated
from pybash.commands.data.yq.yaml_scalars import key_text, plain_scalar, scalar_text, style_of
from pybash.commands.data.yq.yaml_values import Watched, yaml_errors
from pybash.commands.data.yq.yaml_writing import YamlWriter
from pybash.commands.jq.values import Value
from pybash.pattern.watchdog import check


class _Bare:
    """A scalar other than a string. The library would respell it, or reject it."""

    def __init__(self, text: str, tag: str | None = None, anchor: Any = None) -> None:
        self.text, self.tag, self.anchor = text, tag, Anchor()
        self.anchor.value, self.anchor.always_dump = anchor, bool(anchor)


class _Constructor(RoundTripConstructor):
    pass


class _Representer(RoundTripRepresenter):
    def bare(self, scalar: _Bare) -> Any:
        tag = scalar.tag or self.dumper.resolver.resolve(ScalarNode, scalar.text, (True, False))
        return self.represent_scalar(tag, scalar.text, anchor=scalar.anchor)


_Representer.add_representer(_Bare, _Representer.bare)
for _kind in "null", "bool", "int", "float", "timestamp", "value":
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: _Bare(node.value, node.tag, node.anchor))


def _name_of(key: Any) -> str:
    return key_text(plain_scalar(key.text)) if type(key) is _Bare else str(key)


def _build(value: Value) -> Any:
    check(400)
    if type(value) is dict:
        return {_build(key): _build(item) for key, item in value.items()}
    if type(value) is list:
        return [_build(item) for item in value]
    if type(value) is not str:
        return _Bare(scalar_text(value))
    return {"|": LiteralScalarString, '"': DoubleQuotedScalarString}.get(style_of(value), str)(value)


class Trees:
    def __init__(self, source: str, writer: YamlWriter) -> None:
        yaml = self._yaml = YAML()
        yaml.Constructor, yaml.Representer, yaml.preserve_quotes, yaml.width = _Constructor, _Representer, True, 1 << 30
        yaml.indent(mapping=writer.step, sequence=writer.offset + 2, offset=writer.offset)
        self._offset = writer.offset
        check(len(source) * 100)
        with yaml_errors(), warnings.catch_warnings(action="ignore"):
            self._trees = list(yaml.load_all(Watched(source)))

    def edit(self, index: int, old: Value, new: Value) -> str:
        """Document `index`, which was `old`, as `new`. Each can be edited once."""
        tree, stream = updated(self._trees[index], old, new, _build, _name_of), Watched()
        with yaml_errors():
            self._yaml.dump(tree, stream)
        text = stream.getvalue()
        if isinstance(tree, list) and re.search(r"(?m)^ +-", text):  # the library indents a list at the top as well
            return re.sub(rf"(?m)^ {{{self._offset}}}", "", text)
        return text
