"""template: fill in a mustache-style template from JSON and the environment."""

import html
import re
from typing import Any

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option
from pybash.commands.data.helpers.lookup import MISSING, follow, steps_of
from pybash.commands.data.reading import read_text
from pybash.commands.data.yq.formats import cell_text, load
from pybash.commands.jq.values import Value
from pybash.limits import LimitExceeded

_TAG = re.compile(r"\{\{(\{[^{}]*+\}|[^{}]*+)\}\}")
_ALONE = re.compile(r"(?m)^[ \t]*+(\{\{(?:[#^/!][^{}]*+|else)\}\})[ \t]*+\n")
_HELPERS = ("if", "unless", "each", "with")
Part = tuple[str, str, list[Any], list[Any]]  # its kind, its text or name, its body, and what follows {{else}}


class Options(Arguments):
    data: str | None = option("-d", "--data", metavar="FILE", help="take values from this JSON file")
    escape: bool = flag("-e", "--escape", help="escape values for HTML")
    strict: bool = flag("--strict", help="fail if a value is missing")
    files: list[str] = operands("FILE", most=1)


def _parse(text: str, nesting: int) -> list[Part]:
    parts: list[Part] = []
    stack: list[tuple[str, list[Part]]] = []
    for index, piece in enumerate(_TAG.split(_ALONE.sub(r"\1", text))):
        tag = piece.strip()
        if not index % 2:
            parts.append(("text", piece, [], []))
        elif tag[:1] in ("#", "^"):
            first, _, name = tag[1:].strip().partition(" ")
            kind = first if name and first in _HELPERS else "unless" if tag[0] == "^" else "section"
            parts.append((kind, name.strip() or first, [], []))
            stack.append((first, parts))
            parts = parts[-1][2]
            if len(stack) > nesting:
                raise LimitExceeded("nesting")
        elif tag[:1] == "/":
            if not stack or stack[-1][0] != tag[1:].strip():
                raise CommandError(f"{{{{{tag}}}}} closes no open section")
            parts = stack.pop()[1]
        elif tag == "else" and stack:
            parts = stack[-1][1][-1][3]
        elif tag[:1] != "!":
            parts.append(("raw" if tag[:1] in ("{", "&") else "value", tag.strip("{}& "), [], []))
    if stack:
        raise CommandError(f"{{{{#{stack[-1][0]}}}}} is never closed")
    return parts


def _find(name: str, scopes: list[Value]) -> Value:
    if name in (".", "this") or name.startswith("this."):
        return follow(scopes[-1], steps_of(name.removeprefix("this")))
    steps = steps_of(name)
    return follow(next((scope for scope in reversed(scopes) if follow(scope, steps[:1]) is not MISSING), None), steps)


async def _render(ctx: Context, options: Options, parts: list[Part], scopes: list[Value], texts: list[str]) -> None:
    await ctx.step(len(parts) + 1)
    for kind, name, body, otherwise in parts:
        value = name if kind == "text" else _find(name, scopes)
        if kind in ("text", "value", "raw"):
            if value is MISSING and options.strict:
                raise CommandError(f"undefined variable '{name}'")
            text = "" if value is MISSING else cell_text(value)
            texts.append(html.escape(text) if options.escape and kind == "value" else text)
            ctx.hold(2 * len(texts[-1]) + 8)
        elif (value is not MISSING and bool(value)) == (kind == "unless"):
            await _render(ctx, options, otherwise, scopes, texts)
        elif kind in ("if", "unless"):
            await _render(ctx, options, body, scopes, texts)
        else:
            items = value if type(value) is list and kind != "with" else [value]
            pairs = value.items() if kind == "each" and type(value) is dict else enumerate(items)
            for index, (key, item) in enumerate(pairs):
                await _render(ctx, options, body, [*scopes, {"@index": index, "@key": key}, item], texts)


@command(
    "template",
    notes="Tags: {{a.b}}, {{#if a}} {{else}} {{/if}}, #unless, #each with {{.}} and {{@index}}, {{#a}} and {{^a}}.\n"
    "A name that the data lacks is looked for among the exported variables.",
)
async def template(ctx: Context, options: Options) -> None:
    parts = _parse(await read_text(ctx, [*options.files, "-"][0], 40), ctx.budget.limits.nesting)
    data = (await load(ctx, options.data, "json"))[1] if options.data else []
    texts: list[str] = []
    await _render(ctx, options, parts, [dict(ctx.env), *data], texts)
    await ctx.stdout.print("".join(texts))
