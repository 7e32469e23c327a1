"""Writing YAML, and changing a YAML or TOML document so that its comments and styles stay."""

import math
import re
import warnings
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any

from pybash.commands.jq.values import NUMBERS, Literal, Value, equal
from pybash.commands.jq.writer import to_json
from pybash.pattern.watchdog import check

_LONGEST_ALIGNED = 1000


def _same(old: Value, new: Value) -> bool:
    return old is new or (equal(old, new) and to_json(old) == to_json(new))  # the order of keys counts


def updated(node: Any, old: Value, new: Value, build: Callable[[Value], Any]) -> Any:
    """`node`, a library's tree for `old`, changed as little as possible to stand for `new`."""
    check()
    if _same(old, new):
        return node
    if type(old) is dict and type(new) is dict and isinstance(node, dict):
        keys = {key if isinstance(key, str) else to_json(key) if key in (None, True) else str(key): key for key in node}
        if keys.keys() != old.keys():  # keys such as 0x10, which do not spell their value
            return build(new)
        for name in old.keys() - new.keys():
            del node[keys[name]]
        for name, value in new.items():
            if name not in old:
                node[name] = build(value)
            elif (child := updated(before := node[keys[name]], old[name], value, build)) is not before:
                node[keys[name]] = child
        if hasattr(node, "move_to_end") and [name for name in old | new if name in new] != list(new):
            for name in new:
                node.move_to_end(keys.get(name, name))
        return node
    if type(old) is list and type(new) is list and isinstance(node, list) and len(node) == len(old):
        edits = [("replace", 0, len(old), 0, len(new))]
        if len(old) != len(new) and len(old) < _LONGEST_ALIGNED:
            edits = [*SequenceMatcher(None, [*map(to_json, old)], [*map(to_json, new)]).get_opcodes()]
        for _, start, end, new_start, new_end in reversed(edits):
            common = min(end - start, new_end - new_start)
            for index in reversed(range(start + common, end)):
                del node[index]
            for offset, value in enumerate(new[new_start:new_end]):
                index = start + offset
                if offset >= common:
                    node.insert(index, build(value))
                elif (child := updated(before := node[index], old[index], value, build)) is not before:
                    node[index] = child
        return node
    return build(new)


def scalar_text(value: Value) -> str:
    if type(value) is float and not math.isfinite(value):
        return ".nan" if value != value else "-.inf" if value < 0 else ".inf"
    if type(value) is Literal:
        return getattr(value.text, "spelling", value.text)
    return value if type(value) is str else to_json(value)


class _Bare(str):
    """The text of a number or of null, to be written without quotes."""


def _build(value: Value) -> Any:
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

    from pybash.commands.data.yq.yaml_plain import plain_scalar

    check(400)
    if type(value) is dict:
        return {_build(key): _build(item) for key, item in value.items()}
    if type(value) is list:
        return [_build(item) for item in value]
    if type(value) is not str:
        return _Bare(scalar_text(value)) if value is None or type(value) in NUMBERS - {int} else value
    if "\n" in value:
        is_tidy = value[0] not in " \n" and value.replace("\n", "").isprintable() and not value.endswith("\n\n")
        return (LiteralScalarString if is_tidy else DoubleQuotedScalarString)(value)
    # YAML 1.1, which many readers follow, has more booleans, and numbers such as 22:22.
    misread = re.fullmatch(r"(?i)yes|no|on|off|<<|=|[-+]?[0-9][-0-9_:.]*", value) and value.count(".") < 2
    return DoubleQuotedScalarString(value) if misread or plain_scalar(value) is not value or not value else value


class YamlWriter:
    """Given the `source` that values were read from, it indents as that does and can keep its comments."""

    def __init__(self, indent: int | None, source: str = "") -> None:
        from ruamel.yaml import YAML
        from ruamel.yaml.constructor import RoundTripConstructor
        from ruamel.yaml.nodes import ScalarNode
        from ruamel.yaml.representer import RoundTripRepresenter

        yaml = self._yaml = YAML()

        class Representer(RoundTripRepresenter):
            pass

        class Constructor(RoundTripConstructor):
            pass

        def bare(_: object, text: str) -> Any:
            return ScalarNode(yaml.resolver.resolve(ScalarNode, text, (True, False)), str(text))

        Representer.add_representer(_Bare, bare)
        for kind in "null", "timestamp", "value":  # the library would respell these, or reject them
            Constructor.add_constructor(f"tag:yaml.org,2002:{kind}", lambda _, node: _Bare(node.value))
        yaml.Constructor = Constructor
        yaml.Representer, yaml.preserve_quotes, yaml.width = Representer, True, 1 << 30
        nested = re.search(r"(?m)^[^\s#-].*:\n( +)[^\s#-]", source)
        step = indent or (len(nested[1]) if nested and 1 < len(nested[1]) < 9 else 2)
        offset = 0 if not indent and re.search(r"(?m)^( *+)[^\s#-].*:\n\1- ", source) else step
        self._step, self._offset, self._source = step, offset, source
        self._trees: list[Any] | None = None

    def tree(self, index: int) -> Any:
        from pybash.commands.data.yq.yaml_values import Watched, yaml_errors

        if self._trees is None:
            check(len(self._source) * 100)
            with yaml_errors(), warnings.catch_warnings(action="ignore"):
                self._trees = list(self._yaml.load_all(Watched(self._source)))
        return self._trees[index]

    def edit(self, index: int, old: Value, new: Value) -> str:
        """Document `index` of the source, which was `old`, as `new`. Each can be edited once."""
        return self._dump(updated(self.tree(index), old, new, _build))

    def write(self, value: Value) -> str:
        return self._dump(_build(value))

    def _dump(self, tree: Any) -> str:
        from pybash.commands.data.yq.yaml_values import Watched, yaml_errors

        self._yaml.indent(mapping=self._step, sequence=self._offset + 2, offset=self._offset)
        stream = Watched()
        with yaml_errors():
            self._yaml.dump(tree, stream)
        text = stream.getvalue()
        if isinstance(tree, list):  # the library indents a list at the top as well
            return re.sub(rf"(?m)^ {{{self._offset}}}", "", text) if re.search(r"(?m)^ +-", text) else text
        return text if isinstance(tree, dict) else text.removesuffix("...\n")
