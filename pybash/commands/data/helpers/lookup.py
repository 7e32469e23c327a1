"""json, yaml and tomlq: a value by its dotted path."""

import re

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands
from pybash.commands.data.yq import formats
from pybash.commands.data.yq.yaml_scalars import scalar_text
from pybash.commands.data.yq.yaml_writing import YamlWriter
from pybash.commands.jq.reader import parse_json
from pybash.commands.jq.values import TYPE_NAMES, JqError, Value
from pybash.commands.jq.writer import Style, to_json, writer
from pybash.limits import LimitExceeded

_OPERANDS = {"get": 1, "set": 2, "keys": 0, "length": 0, "type": 0, "format": 0, "pretty": 0}
_USAGE = "{get PATH | set PATH VALUE | keys | length | type | format} [FILE]"
_NOTES = "A PATH is like .servers.0.name or .servers[0].name."
MISSING = object()


def steps_of(path: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^.\[\]]+)', path)]


def _index(items: list[Value], step: str) -> int | None:
    return int(step) if re.fullmatch("-?[0-9]{1,9}", step) and -len(items) <= int(step) < len(items) else None


def follow(value: Value, steps: list[str]) -> Value:
    """What is at the end of `steps`, or `MISSING`."""
    for step in steps:
        if type(value) is list and (index := _index(value, step)) is not None:
            value = value[index]
        else:
            value = value.get(step, MISSING) if type(value) is dict else MISSING
    return value


def _get(value: Value, path: str) -> Value:
    if (found := follow(value, steps_of(path))) is MISSING:
        raise CommandError(f"path '{path}' not found")
    return found


def _set(value: Value, steps: list[str], new: Value) -> Value:
    if not steps:
        return new
    step, *rest = steps
    if type(value) is list and (index := _index([*value, None] if step[:1] != "-" else value, step)) is not None:
        items = [*value, None] if index == len(value) else [*value]
        items[index] = _set(items[index], rest, new)
        return items
    if value is not None and type(value) is not dict:
        raise CommandError(f"cannot set '{step}' in {TYPE_NAMES[type(value)]}")
    return (value or {}) | {step: _set((value or {}).get(step), rest, new)}


def _value(text: str) -> Value:
    try:
        return parse_json(text)
    except JqError:
        return text


def _answer(document: Value, action: str, words: list[str], is_yaml: bool) -> str:
    kind = TYPE_NAMES[type(document)]
    if action == "type":
        return kind + "\n"
    if action == "length" and kind in ("object", "array", "string"):
        return f"{len(document)}\n"
    if action == "keys" and kind == "object":
        return "".join(key + "\n" for key in sorted(document))
    if action in ("length", "keys"):
        raise CommandError(f"{kind} has no {action}")
    value = _get(document, words[0]) if action == "get" else document
    if action == "set":
        value = _set(document, steps_of(words[0]), _value(words[1]))
    if is_yaml and type(value) in (dict, list):
        return YamlWriter(None).write(value)
    if is_yaml or (action == "get" and type(value) is str):
        return scalar_text(value) + "\n"
    return writer(Style(None if action in ("get", "set") else "  "))(value) + "\n"


class Options(Arguments):
    stop_at_operand = True
    words: list[str] = operands("WORD", least=1)


@command("json", summary="read or set a value in JSON", usage=_USAGE, notes=_NOTES)
@command("yaml", summary="read or set a value in YAML", usage=_USAGE, notes=_NOTES)
async def look_up(ctx: Context, options: Options) -> None:
    action, *words = options.words
    if action not in _OPERANDS or len(words) - _OPERANDS[action] not in (0, 1):
        raise UsageError(f"usage: {ctx.name} {_USAGE}")
    _, documents = await formats.load(ctx, [*words, "-"][_OPERANDS[action]], ctx.name)
    if not documents:
        raise CommandError("no input")
    try:
        for document in documents:
            await ctx.stdout.print(_answer(document, action, words, ctx.name == "yaml"))
    except RecursionError:
        raise LimitExceeded("nesting") from None
    except ValueError as error:
        raise CommandError(str(error)) from None


class TomlOptions(Arguments):
    raw: bool = flag("-r", "--raw-output", help="print a string without quotes")
    toml: bool = flag("-t", "--toml-output", help="print TOML, which is the default")
    words: list[str] = operands("WORD", least=1, most=2)


@command("tomlq", summary="read a value in TOML", usage="[OPTION]... PATH [FILE]", notes=_NOTES)
async def tomlq(ctx: Context, options: TomlOptions) -> None:
    query, path = [*options.words, "-"][:2]
    value = _get((await formats.load(ctx, path, "toml"))[1][0], query)
    try:
        if type(value) is dict:
            return await ctx.stdout.print(formats.dump(value, "toml", formats.Dialect()))
        await ctx.stdout.print((value if options.raw and type(value) is str else to_json(value)) + "\n")
    except RecursionError:
        raise LimitExceeded("nesting") from None
