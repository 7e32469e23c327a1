"""Syntax trees as JSON, and transform plugins that are functions of the page."""

from typing import Any

from pybash.browser.wire import PageFunction
from pybash.syntax import nodes
from pybash.syntax.formatter import format_tree
from pybash.syntax.parser import parse
from pybash.transform import Plugin, Tee, collect_commands, transform_async

_DERIVED = {"line": 0, "start": 0, "parts": ()}  # a new node may leave these out


def as_data(node: Any) -> Any:
    if hasattr(node, "_asdict") or isinstance(node, nodes.HereDocument):
        fields = node._asdict() if isinstance(node, tuple) else vars(node)  # type: ignore[attr-defined]
        return {"type": type(node).__name__} | {name: as_data(value) for name, value in fields.items()}
    return [as_data(item) for item in node] if isinstance(node, tuple | list) else node


def _as_tree(data: Any) -> Any:
    if not isinstance(data, dict):
        return tuple([_as_tree(item) for item in data]) if isinstance(data, list) else data
    fields = {name: _as_tree(value) for name, value in data.items() if name != "type"}
    kind = getattr(nodes, str(data.get("type")), None)
    if kind is nodes.HereDocument:
        document = nodes.HereDocument("", False, False)
        vars(document).update(fields)
        return document
    if kind is None or not hasattr(kind, "_fields"):
        raise TypeError(f"a syntax tree has no node of type {data.get('type')!r}")
    return kind(**{name: value for name, value in _DERIVED.items() if name in kind._fields} | fields)


def serialize(data: Any) -> str:
    try:
        return format_tree(_as_tree(data))
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise TypeError(f"this is not a syntax tree: {error}") from None


def _tee(directory: str) -> Plugin:
    def tee(tree: nodes.Body, metadata: dict[str, Any]) -> nodes.Body:
        tree = Tee(directory)(tree, metadata)
        metadata["teeFiles"] = [
            {"commandIndex": index, "commandName": file["command"], "stdoutFile": file["path"]}
            for index, file in enumerate(metadata.pop("tee_files"))
        ]
        return tree

    return tee


def plugin(given: PageFunction | dict[str, str]) -> Plugin:
    if isinstance(given, dict):
        return _tee(given["outputDir"]) if given["name"] == "tee" else collect_commands

    async def call(tree: nodes.Body, metadata: dict[str, Any]) -> nodes.Body | None:
        before = as_data(tree)
        after, found = await given.call(before, metadata)
        metadata.update(found)
        return None if after == before else parse(serialize(after))  # so that each word's parts agree with its text

    return call


async def transform(script: str, plugins: list[Plugin]) -> dict[str, Any]:
    script, metadata = await transform_async(script, plugins)
    return {"script": script, "ast": as_data(parse(script)), "metadata": metadata}
