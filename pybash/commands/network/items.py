"""HTTPie's request items: `Header:value`, `query==value`, `field=text`, `field:=json` and `field@file`."""

import json
import posixpath
import re
from itertools import accumulate
from typing import Any

from pybash.commands import CommandError, Context
from pybash.commands.network.bodies import MEDIA_TYPES, Part, file_body
from pybash.kernel.budget import OBJECT_SIZE
from pybash.net import Upload
from pybash.text import decode

_ITEM = re.compile(r"((?:\\.|[^\\:=@;])*)(:=@|==@|:=|==|=@|:@|[:=@;])(.*)", re.DOTALL)
_KEY = r"(?:\\.|[^][\\])*"
_TYPES = {**MEDIA_TYPES, "csv": "text/csv", "json": "application/json", "zip": "application/zip"}


def parse_json(ctx: Context, text: str) -> Any:
    """Raises `ValueError`."""
    ctx.budget.reserve(len(text) * 8)
    brackets = re.sub(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]+', "", text)
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > ctx.budget.limits.nesting:
        raise ValueError("nested too deeply")
    return json.loads(text)


def _unescaped(text: str, characters: str = ":=@;") -> str:
    return re.sub(rf"\\([{characters}])", r"\1", text)


class Items:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.headers: list[tuple[str, str]] = []
        self.removed: list[str] = []
        self.query: list[tuple[str, str]] = []
        self.fields: list[tuple[str, Any]] = []
        self.files: list[Part] = []
        self.body: Upload | None = None
        self.body_type: str | None = None

    async def add(self, item: str) -> None:
        match = _ITEM.fullmatch(item)
        if match is None or (match[2] == ";" and match[3]):
            raise CommandError(f"{item!r} is not a valid request item")
        name, separator, value = _unescaped(match[1]), match[2], _unescaped(match[3])
        if separator == "@":
            return await self._add_file(name, value)
        if separator.endswith("@"):
            separator, value = separator[:-1], decode(await (await self.ctx.open(value)).read())
            value = value if separator == "=" else value.rstrip("\n")
        if separator == "==":
            self.query.append((name, value))
        elif separator == "=":
            self.fields.append((name, value))
        elif separator == ":=":
            self.fields.append((name, self._parsed(item, value)))
        elif value or separator == ";":
            self.headers.append((name, value.strip()))
        else:
            self.removed.append(name)

    def _parsed(self, item: str, text: str) -> Any:
        try:
            return parse_json(self.ctx, text)
        except ValueError as error:
            raise CommandError(f"{item!r}: {error}") from None

    async def _add_file(self, name: str, text: str) -> None:
        path, _, given = text.partition(";type=")
        content, media_type = await file_body(self.ctx, path), given or _TYPES.get(path.rpartition(".")[2].lower())
        if name:
            self.files.append(Part(name, content, posixpath.basename(path), media_type))
        else:
            self.body, self.body_type = content, media_type

    def document(self) -> str:
        """The fields as JSON. A name such as `user[tags][]` is a path."""
        root: list[Any] = [None]
        for name, value in self.fields:
            if not re.fullmatch(rf"{_KEY}(\[{_KEY}\])*", name) or name.count("[") > self.ctx.budget.limits.nesting:
                raise CommandError(f"{name!r} is not a valid path of JSON")
            first, *rest = re.findall(rf"(?:^|\[)({_KEY})", "." + name)
            steps = [(first[1:], False)] * (first != "." or not rest)
            steps += [(step, not step or (step.isascii() and step.isdecimal())) for step in rest]
            parent: Any = root
            key: int | str = 0
            for step, is_index in steps:
                if parent[key] is None:
                    parent[key] = [] if is_index else {}
                parent = parent[key]
                if not isinstance(parent, list if is_index else dict):
                    raise CommandError(f"{name!r} does not fit the type that an earlier item gave")
                if isinstance(parent, list):
                    key = int(step[:18]) if step else len(parent)
                    self.ctx.hold(max(0, key - len(parent)) * OBJECT_SIZE)
                    parent += [None] * (key + 1 - len(parent))
                else:
                    key = _unescaped(step, r"\]\[\\0-9")
                    parent.setdefault(key, None)
            parent[key] = value
        return json.dumps(root[0])
