"""Documents in each format, to and from jq's values. Writing raises `ValueError` for a value that does not fit."""

import re
from collections import Counter
from typing import Any, NamedTuple

from pybash.commands import CommandError, Context
from pybash.commands.data.reading import NUMBER, Table, csv_text, open_table, read_text
from pybash.commands.data.yq.yaml_plain import load_plain
from pybash.commands.data.yq.yaml_scalars import plain_scalar, scalar_text
from pybash.commands.jq.reader import JsonError, values_in
from pybash.commands.jq.values import Literal, Value
from pybash.kernel.budget import OBJECT_SIZE
from pybash.limits import LimitExceeded
from pybash.pattern.watchdog import check

_GROWTH = 16  # of text, when it becomes Python's objects
_ESCAPE = re.compile(r"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))")
_CODE = re.compile(r"\+|-?0[0-9]|[0-9]+[eE][0-9]|.*[eE].?[0-9]{3}|.{25}")
_INI_VALUE = re.compile(r'"([^"\n]*+)"(?:\s++[#;].*+)?|(.*?)(?:(?<=\S)[ \t]++[#;][ \t].*+)?', re.DOTALL)
_XML_NAME = re.compile(r"[^\W\d][\w.:-]*")


class Dialect(NamedTuple):
    delimiter: str | None = None
    attribute_prefix: str = "+@"
    content_name: str = "+content"
    headed: bool = True


def _whole_character(escape: re.Match[str]) -> str:
    """Half a surrogate pair cannot be printed."""
    return "\ufffd" if escape[1] else escape[0]


def _bounded(value: Any, room: int) -> Value:
    """`value` as JSON has it, with dates as text."""
    if room < 0:
        raise LimitExceeded("nesting")
    if isinstance(value, dict):
        check()
        return {key: _bounded(item, room - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_bounded(item, room - 1) for item in value]
    return value.isoformat().replace("+00:00", "Z") if hasattr(value, "isoformat") else value


def _typed(cell: str) -> Value:
    """A cell as a JSON value. Codes such as 007, 12E34 and +4712345678 stay text."""
    if NUMBER.fullmatch(cell) and not _CODE.match(cell):
        return plain_scalar(cell)
    return {"true": True, "false": False, "": None}.get(cell.lower(), cell)


async def read_records(table: Table) -> list[dict[str, Value]]:
    if repeated := [name for name, count in Counter(table.header).items() if count > 1]:
        raise CommandError(f"{table.name}: the header has two columns named '{repeated[0]}'")
    records = []
    async for rows in table.batches():
        await table.check_numbers(rows)
        table.ctx.hold(sum(len(row) * 2 * OBJECT_SIZE + len("".join(row)) for row in rows))
        records += [dict(zip(table.header, map(_typed, row), strict=True)) for row in rows]
    return records


def _ini_value(text: str) -> Value:
    """Without its quotes, or a comment after it."""
    quoted, bare = _INI_VALUE.fullmatch(text).groups()  # type: ignore[union-attr]
    return _typed(bare) if quoted is None else quoted


def _load_toml(text: str, nesting: int) -> Any:
    import tomllib

    key = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
    if re.search(rf"(?m)(?:^|[\[{{,])(?:{key}\.){{{nesting}}}", text):  # tomllib is quadratic in a key's parts
        raise LimitExceeded("nesting")
    return tomllib.loads(text)


def _load_xml(text: str, dialect: Dialect, nesting: int) -> Any:
    from xml.parsers.expat import ExpatError

    import xmltodict

    def watch(path: list[Any], key: str, value: Any) -> tuple[str, Any]:
        check()
        if len(path) > nesting:
            raise LimitExceeded("nesting")
        return key, value

    try:
        return xmltodict.parse(
            text.lstrip(), attr_prefix=dialect.attribute_prefix, cdata_key=dialect.content_name, postprocessor=watch
        )
    except ExpatError as error:
        raise ValueError(str(error)) from None


def _load_ini(text: str) -> Any:
    import configparser

    top = "\0"  # a section for the keys before the first
    parser = configparser.RawConfigParser(default_section="\0\0")
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    try:
        parser.read_string(f"[{top}]\n" + text, "the file")
    except configparser.Error as error:
        raise ValueError(re.sub(r"\[line +(\d+)\]", lambda m: f"[line {int(m[1]) - 1}]", str(error))) from None
    sections = {name: {key: _ini_value(value) for key, value in parser.items(name)} for name in parser.sections()}
    return sections.pop(top) | sections


async def parse(ctx: Context, text: str, format: str, name: str, dialect: Dialect) -> list[Value]:
    nesting = ctx.budget.limits.nesting
    try:
        if format == "yaml":
            if documents := await load_plain(ctx, text):
                return documents
            from pybash.commands.data.yq.yaml_values import load_yaml

            return await load_yaml(ctx, text)
        if format == "json":
            return values_in(_ESCAPE.sub(_whole_character, text))
        if format == "xml":
            return [_load_xml(text, dialect, nesting)]
        return [_load_ini(text) if format == "ini" else _bounded(_load_toml(text, nesting), nesting)]
    except JsonError as error:
        problem = error.locate(text)
    except (ValueError, OverflowError) as error:
        problem = str(error)
    except RecursionError:
        raise LimitExceeded("nesting") from None
    raise CommandError(f"{'standard input' if name == '-' else name}: bad {format.upper()}: {problem}")


async def load(ctx: Context, path: str, format: str, dialect: Dialect = Dialect()) -> tuple[str, list[Value]]:  # noqa: B008
    """A file's text, unless it is a table, and its documents."""
    if format in ("csv", "tsv"):
        table = await open_table(ctx, path, dialect.delimiter or ("\t" if format == "tsv" else None), dialect.headed)
        records = await read_records(table)
        return "", [records if dialect.headed else [list(record.values()) for record in records]]
    text = await read_text(ctx, path, _GROWTH)
    return text, await parse(ctx, text, format, path, dialect)


def cell_text(value: Value) -> str:
    return value if type(value) is str else "" if value is None else scalar_text(value)


def rows_of(value: list[Value]) -> list[list[str]]:
    """A list of objects, under a header of all their keys; or a list of rows; or one row."""
    if value and all(type(item) is dict for item in value):
        header = list({key: None for item in value for key in item})
        check(len(header) * len(value) * 16)
        return [header, *([cell_text(item.get(key)) for key in header] for item in value)]
    return [[*map(cell_text, row)] for row in (value if all(type(item) is list for item in value) else [value])]


def for_toml(value: Value) -> Any:
    check(400)
    if type(value) is Literal:
        return int(value.text) if value.text.lstrip("-").isdigit() else float(value)
    if value is None:
        raise ValueError("TOML has no null")
    if type(value) is dict:
        return {key: for_toml(item) for key, item in value.items()}
    return [for_toml(item) for item in value] if type(value) is list else value


def _xml(value: Value, dialect: Dialect, indent: int) -> str:
    import xmltodict

    def watch(key: str, item: Any) -> tuple[str, Any]:
        check(400)
        if not _XML_NAME.fullmatch(key):
            raise ValueError(f"'{key}' cannot be the name of an XML element")
        return key, item

    names = {"attr_prefix": dialect.attribute_prefix, "cdata_key": dialect.content_name}
    options: dict[str, Any] = {"full_document": False, "pretty": True, "indent": " " * indent, **names}
    return "".join(xmltodict.unparse({key: value[key]}, preprocessor=watch, **options).rstrip() + "\n" for key in value)


def _properties(value: Value, path: str) -> str:
    check(len(path) + 100)
    if type(value) not in (dict, list):
        escapes = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r"})
        key = re.sub("[ =:]", r"\\\g<0>", path[1:].translate(escapes))
        return f"{key} = {cell_text(value).translate(escapes)}\n"
    pairs = value.items() if type(value) is dict else enumerate(value)
    return "".join([_properties(item, f"{path}.{key}") for key, item in pairs])


def _ini(value: dict[str, Value]) -> str:
    def shown(item: Value) -> str:
        text = cell_text(item).replace("\n", "\n\t")
        if type(item) is not str or _ini_value(text) == text == text.strip() or "\n" in text:
            return text
        if _ini_value(f'"{text}"') != text:
            raise ValueError(f"INI cannot hold the text {item[:40]!r}")
        return f'"{text}"'

    def lines(section: dict[str, Value]) -> str:
        if any(type(item) in (dict, list) or "\n" in key for key, item in section.items()):
            raise ValueError("INI holds only sections of plain values")
        return "".join(f"{key} = {shown(item)}\n" for key, item in section.items())

    top = lines({key: item for key, item in value.items() if type(item) is not dict})
    sections = [f"[{' '.join(name.splitlines())}]\n{lines(item)}" for name, item in value.items() if type(item) is dict]
    return "\n".join([top] * bool(top) + sections)


def dump(value: Value, format: str, dialect: Dialect, indent: int = 2) -> str:
    """A list or an object, in any format but YAML and JSON."""
    if format == "props":
        return _properties(value, "")
    if format in ("csv", "tsv"):
        rows = rows_of(value if type(value) is list else [value])
        return csv_text(rows, "\t" if format == "tsv" else dialect.delimiter or ",")
    if type(value) is not dict:
        raise ValueError(f"{format.upper()} needs an object at the top, not a list")
    if format == "toml":
        import tomlkit

        return tomlkit.dumps(for_toml(value))
    return _xml(value, dialect, indent) if format == "xml" else _ini(value)


def survives(text: str, value: Value, format: str, dialect: Dialect) -> bool:
    """Whether an INI or XML file would still have its comments and order if it were written again from `value`."""
    try:
        texts = text.lstrip(), dump(value, format, dialect)
        if format == "ini":
            before, after = (re.sub(r"[\s:=]", "", each).lower() for each in texts)
        else:
            from xml.etree.ElementTree import canonicalize

            before, after = (canonicalize(each, with_comments=True, strip_text=True) for each in texts)
    except (ValueError, SyntaxError):
        return False
    return before == after and "<!DOCTYPE" not in text
