"""YAML as people write it, an entry to a regex match.

ruamel.yaml takes thirty times as long. It reads what this declines, such as tags, and finds the errors.
"""

import re
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from operator import itemgetter
from typing import Any, NamedTuple

from pybash.commands import Context
from pybash.commands.data.yq.yaml_scalars import PLAIN, PLAIN_REST, key_text, plain_scalar
from pybash.commands.jq.values import Value
from pybash.commands.jq.writer import to_json
from pybash.kernel.budget import OBJECT_SIZE
from pybash.pattern.watchdog import check

_QUOTED = r""""(?:[^"\\]++|\\.)*+"|'(?:[^']++|'')*+'"""
_FOLDED = rf"{PLAIN}(?:\n++ ++(?![#:]|-[ \n]){PLAIN_REST}(?<=[^ ])(?=\n))*+"
_FLOW = rf"""[\[{{](?:[^'"#\n ]++| ++(?![#\n])|{_QUOTED}|(?<![\]}}])\n|\n(?= *+[\]}}]))*+"""
_BLOCK = r"[|>]-?(?: ++(?:#.*+)?)?\n++(?P<margin> ++)[^\t\n].*+(?:\n++(?P=margin).*+)*+(?=\n)(?!(?: *+\n)+?(?P=margin))"
ENTRY = re.compile(
    r"(?: *+(?:#.*+)?\n)*+"
    rf"(?:(?P<head>(?!---|\.\.\.)(?P<lead> *+(?:-(?: ++|(?=\n)))*+)(?:(?P<key>{PLAIN}|{_QUOTED}):(?=[ \n]))?+)"
    r" *+(?:&(?P<anchor>[\w-]++)(?=[ \n]) *+)?+"
    rf"(?P<value>(?:\n ++)?(?:{_FOLDED}|{_QUOTED})|{_FLOW}|{_BLOCK}|\*[\w-]++)?"
    r"(?: *+(?<= )#.*+| *+)\n)?"
)
"""After any comments: the dashes and key that start a line, and a value unless the entries below are that."""
_FLOW_TOKEN = re.compile(
    rf"[ \n]*+({_QUOTED}|(?:[\w/$~+]|[-.](?!\.\.)[\w./])"
    r"(?:[^][{},:?#\s]++|:(?=[\w/])| ++(?=[\w/$(.-]))*+|(?<![ \n]):(?= )|(?<=\"):|:?.|\Z)",
    re.DOTALL,
)
_DEEPEST_FLOW = 10
_FILLED, _MERGE = object(), object()


class Outline(NamedTuple):
    """Where things are in a document's text."""

    text: str
    blocks: dict[int, tuple[int, dict[Any, int]]]  # by `id`: the column, and where `ENTRY` finds each key or index


class Documents(list[Value]):
    outlines: list[Outline]


class _IrregularError(Exception):
    pass


def _scalar(source: str) -> Value:
    """With its lines folded already."""
    if source[0] == "'":
        return source[1:-1].replace("''", "'")
    if source[0] != '"':
        return plain_scalar(source)
    if "\\" not in source:
        return source[1:-1]
    if "\\ud" in source.lower():
        raise _IrregularError
    return scanstring(source, 1, False)[0]  # it raises `ValueError` for the escapes that only YAML has


def _key(source: str) -> Any:
    if "\n" in source:
        raise _IrregularError
    return _MERGE if source == "<<" else key_text(_scalar(source))


def _flow(token: str, tokens: Iterator[str], room: int) -> Value:
    if token not in ("[", "{"):
        if token[:1] == ":" or "\n" in token or not (token[1:] or token.isalnum()):
            raise _IrregularError
        return _scalar(token)
    if room < 1:
        raise _IrregularError
    check()
    items: Any = [] if token == "[" else {}
    closing = "]" if token == "[" else "}"
    while (token := next(tokens, ":")) != closing:
        if len(items) & 255 == 255:
            check()
        item = _flow(token, tokens, room - 1)
        if closing == "]":
            items.append(item)
        elif next(tokens, "") != ":" or (key := key_text(item)) in items:
            raise _IrregularError
        else:
            items[key] = _flow(next(tokens, ":"), tokens, room - 1)
        if (token := next(tokens, "")) == closing:
            break
        if token != ",":
            raise _IrregularError
    return items


def _value(source: str, margin: str | None, column: int) -> Value:
    """Lines after the first have to be further in than `column`."""
    if source[0] in "[{":
        tokens = map(itemgetter(1), _FLOW_TOKEN.finditer(source))
        value = _flow(next(tokens), tokens, _DEEPEST_FLOW)
        if next(tokens, ""):
            raise _IrregularError
        return value
    if "\n" not in source:
        return _scalar(source)
    if source[0] in "|>":
        if not margin or len(margin) <= column:
            raise _IrregularError
        text = source[source.index("\n") :].replace("\n" + margin, "\n")[1:].rstrip("\n")
        if source[0] == ">" and not ("\n\n" in source or "\n " in text or "\t" in text):
            text = text.replace("\n", " ")
        elif source[0] == ">":
            text = re.sub(r"(?m)^([^ \t\n].*+)\n(\n*+)(?=[^ \t])", lambda line: line[1] + (line[2] or " "), text)
        return text if source[1] == "-" else text + "\n"
    if re.search(rf"\t|\n(?!\n| {{{column + 1}}})", source):
        raise _IrregularError
    return _scalar(
        re.sub(r"(?<! ) *+\n[ \n]*+", lambda gap: "\n" * (gap[0].count("\n") - 1) or " ", source.lstrip(" \n"))
    )


def _steps(lead: str, key: str | None) -> list[tuple[int, Any]]:
    """The column of each dash, and then of the key."""
    steps: list[tuple[int, Any]] = [(column, None) for column, mark in enumerate(lead) if mark == "-"]
    if key:
        steps.append((len(lead), _key(key)))
    if not steps:
        raise _IrregularError
    return steps


def _alias(ctx: Context, value: Value, unfinished: list[Value]) -> Value:
    """It shares its anchor's value, but is charged, in size and in depth, as the copy that printing makes."""
    if any(value is each for each in unfinished):
        raise _IrregularError
    text = to_json(value)
    if text.count("[") + text.count("{") + len(unfinished) > ctx.budget.limits.nesting:
        raise _IrregularError
    ctx.hold(8 * len(text))
    return value


def _merge(mapping: dict[str, Value], base: Value) -> None:
    if type(base) is not dict:
        raise _IrregularError
    mapping |= {name: item for name, item in base.items() if name not in mapping}


async def _document(ctx: Context, outline: Outline) -> Value:
    root: list[Value] = [None]
    collection: Any = root  # the innermost that is open, at the column `last`
    last, entries = -1, dict[Any, int]()
    vacancy: Any = 0  # where that waits for a value
    outer: list[tuple[int, Any, dict[Any, int]]] = []
    anchors: dict[str, tuple[Any, Any]] = {}
    heads: dict[str, list[tuple[int, Any]]] = {}
    values: dict[str, Value] = {}
    deepest, blocks, next_pause = ctx.budget.limits.nesting - _DEEPEST_FLOW, outline.blocks, 1 << 15
    for found in ENTRY.finditer(outline.text):
        head, lead, name, anchor, source, margin = found.groups()
        if head is None:
            break
        start = found.start()
        if not (head or start or anchor) and source and source[0] in "[{" and found.end() == len(outline.text):
            return _value(source, None, -1)  # JSON, say
        for column, key in heads.get(head) or heads.setdefault(head, _steps(lead, name)):
            kind = list if key is None else dict
            if vacancy is not _FILLED and (column > last or (column == last and kind is list and type(vacancy) is str)):
                outer.append((last, collection, entries))
                collection[vacancy] = collection = kind()
                last, entries = blocks[id(collection)] = column, {}
                if len(outer) > deepest:
                    raise _IrregularError
            elif column != last or type(collection) is not kind:
                while last > column or (last == column and kind is dict and type(collection) is list):
                    last, collection, entries = outer.pop()
                if last != column or type(collection) is not kind:
                    raise _IrregularError
            if key is None:
                key = len(collection)
                collection.append(None)
            elif key in entries:
                raise _IrregularError
            else:
                collection[key] = None
            entries[key], vacancy = start, key
        if source in values and key is not _MERGE:
            collection[key], vacancy = values[source], _FILLED
        elif source and source[0] == "*" and not anchor:
            holder, place = anchors[source[1:]]
            unfinished = [collection, *(each for _, each, _ in outer)]
            collection[key], vacancy = _alias(ctx, holder[place], unfinished), _FILLED
            if key is _MERGE:
                _merge(collection, collection.pop(key))
        elif key is _MERGE or (source and source[0] == "*"):
            raise _IrregularError
        elif source:
            collection[key], vacancy = _value(source, margin, last), _FILLED
            if "\n" not in source:
                values[source] = collection[key]
        if anchor:
            anchors[anchor] = collection, key
        if start > next_pause:
            next_pause += 1 << 15
            await ctx.budget.pause()
    if found.end() < len(outline.text) or root == [None]:
        raise _IrregularError
    return root[0]


async def load_plain(ctx: Context, text: str) -> Documents | None:
    """None for a text that has anything else."""
    size = len(text) + 4 * OBJECT_SIZE * (text.count("\n") + text.count(",") + text.count("- "))
    ctx.budget.reserve(size)
    if not text.replace("\n", "").replace("\t", "").isprintable():
        return None
    if not text.endswith("\n") and not re.search(r"[|>]-?(?: .*+)?\n", text[: text.rfind("\n") + 1]):
        text += "\n"  # unless it could become part of a block scalar
    parts = re.split(r"(?m)^---\n", text) if "---\n" in text else [text]
    documents = Documents()
    documents.outlines = [Outline(part, {}) for part in parts[bool(re.fullmatch(r"(?:#.*+\n|\n)*+", parts[0])) :]]
    try:
        documents += [await _document(ctx, outline) for outline in documents.outlines]
    except (_IrregularError, ValueError, KeyError):
        return None
    ctx.hold(size)
    return documents
