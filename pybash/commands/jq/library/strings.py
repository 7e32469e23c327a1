"""Builtins for strings, conversions and the @formats."""

import re
from collections.abc import Callable

from pybash.commands.jq.natives import NATIVES, native
from pybash.commands.jq.operators import add, divide
from pybash.commands.jq.paths import items_of
from pybash.commands.jq.reader import NUMBER, parse_json
from pybash.commands.jq.values import NUMBERS, JqError, Value, parse_number, whole
from pybash.commands.jq.writer import to_json, to_text, type_error
from pybash.pattern.watchdog import check

_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_HTML = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", "'": "&apos;", '"': "&quot;", "\0": "\\0"})


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _on_strings(key: str, function: Callable[..., Value], complaint: str) -> None:
    def checked(text: Value, *others: Value) -> Value:
        if type(text) is not str or (others and type(others[0]) is not str):
            raise JqError(complaint)
        return function(text, *others)

    NATIVES[key] = checked


def _explode(text: str) -> list[int]:
    check(32 * len(text))
    return list(map(ord, text))


NATIVES["tostring/0"], NATIVES["tojson/0"] = to_text, to_json
_on_strings("startswith/1", str.startswith, "startswith() requires string inputs")
_on_strings("ltrimstr/1", str.removeprefix, "startswith() requires string inputs")
_on_strings("endswith/1", str.endswith, "endswith() requires string inputs")
_on_strings("rtrimstr/1", str.removesuffix, "endswith() requires string inputs")
_on_strings("split/1", divide, "split input and separator must be strings")
_on_strings("trim/0", lambda text: text.strip(_SPACES), "trim input must be a string")
_on_strings("ltrim/0", lambda text: text.lstrip(_SPACES), "trim input must be a string")
_on_strings("rtrim/0", lambda text: text.rstrip(_SPACES), "trim input must be a string")
_on_strings("explode/0", _explode, "explode input must be a string")
_on_strings(
    "ascii_downcase/0", lambda text: _utf8(text).lower().decode(errors="replace"), "explode input must be a string"
)
_on_strings(
    "ascii_upcase/0", lambda text: _utf8(text).upper().decode(errors="replace"), "explode input must be a string"
)


@native("_strindices/1")
def _string_indices(text: Value, part: Value) -> Value:
    if type(text) is not str:
        raise type_error(text, "cannot be searched, as it is not a string")
    if type(part) is not str:
        raise type_error(part, "is not a string")
    return NATIVES["indices/1"](text, part)


@native("implode/0")
def _implode(codes: Value) -> str:
    if type(codes) is not list:
        raise JqError("implode input must be an array")
    for code in codes:
        if type(code) not in NUMBERS or code != code:
            raise type_error(code, "can't be imploded, unicode codepoint needs to be numeric")
    return "".join(
        chr(code) if 0 <= code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd" for code in map(whole, codes)
    )


@native("utf8bytelength/0")
def _byte_length(text: Value) -> int:
    if type(text) is not str:
        raise type_error(text, "only strings have UTF-8 byte length")
    return len(_utf8(text))


@native("tonumber/0")
def _to_number(value: Value) -> Value:
    if type(value) is str and NUMBER.fullmatch(value):
        return parse_number(value)
    if type(value) not in NUMBERS:
        raise type_error(value, "cannot be parsed as a number")
    return value


@native("toboolean/0")
def _to_boolean(value: Value) -> bool:
    if type(value) is not bool and value not in ("true", "false"):
        raise type_error(value, "cannot be parsed as a boolean")
    return value in (True, "true")


@native("fromjson/0")
def _from_json(text: Value) -> Value:
    if type(text) is not str:
        raise type_error(text, "only strings can be parsed")
    if len(text) > 4096:
        check(8 * len(text))
    return parse_json(text)


@native("join/1")
def _join(value: Value, separator: Value) -> Value:
    texts = [
        item if type(item) in (str, list, dict) else "" if item is None else to_json(item) for item in items_of(value)
    ]
    if type(separator) is str and {str}.issuperset(map(type, texts)):
        if (size := sum(map(len, texts)) + len(separator) * len(texts)) > 4096:
            check(size)
        return separator.join(texts)
    result = ""
    for position, text in enumerate(texts):
        result = add(add(result, separator) if position else result, text)
    return result


def _row(value: Value, name: str, separator: str, quote: Callable[[str], str]) -> str:
    if type(value) is not list:
        raise type_error(value, f"cannot be {name}-formatted, only array")
    cells = []
    for item in value:
        if type(item) is str:
            cells.append(quote(item))
        elif type(item) in (list, dict):
            raise type_error(item, "is not valid in a csv row")
        else:
            cells.append("" if item is None or item != item else to_json(item))
    return separator.join(cells)


def _csv_cell(text: str) -> str:
    return '"' + text.replace('"', '""').replace("\0", "\\0") + '"'


def _tsv_cell(text: str) -> str:
    text = text.replace("\\", "\\\\")
    if text.isprintable():
        return text
    return text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r").replace("\0", "\\0")


def _shell_word(value: Value) -> str:
    if type(value) in (list, dict):
        raise type_error(value, "can not be escaped for shell")
    return "'" + value.replace("'", "'\\''").replace("\0", "\\0") + "'" if type(value) is str else to_json(value)


def _uri(value: Value) -> str:
    from urllib.parse import quote_from_bytes

    return quote_from_bytes(_utf8(to_text(value)), safe="")


def _from_uri(value: Value) -> str:
    from urllib.parse import unquote

    try:
        if not re.search("%(?![0-9a-fA-F]{2})", text := to_text(value)):
            return unquote(text, errors="strict")
    except UnicodeError:
        pass
    raise type_error(text, "is not a valid uri encoding")


def _base64(value: Value) -> str:
    from binascii import b2a_base64

    return b2a_base64(_utf8(to_text(value)), newline=False).decode()


def _from_base64(value: Value) -> str:
    from binascii import a2b_base64

    digits = (text := to_text(value)).partition("=")[0]
    if not re.fullmatch("[A-Za-z0-9+/]*", digits):
        raise type_error(text, "is not valid base64 data")
    if len(digits) % 4 == 1:
        raise type_error(text, "trailing base64 byte found")
    return a2b_base64(digits + "==").decode(errors="replace")


_FORMATS: dict[str, Callable[[Value], str]] = {
    "text": to_text,
    "json": to_json,
    "csv": lambda value: _row(value, "csv", ",", _csv_cell),
    "tsv": lambda value: _row(value, "tsv", "\t", _tsv_cell),
    "html": lambda value: to_text(value).translate(_HTML),
    "sh": lambda value: " ".join(map(_shell_word, value if type(value) is list else [value])),
    "uri": _uri,
    "urid": _from_uri,
    "base64": _base64,
    "base64d": _from_base64,
}


@native("format/1")
def _format(value: Value, name: Value) -> str:
    if type(name) is not str:
        raise type_error(name, "is not a valid format")
    if name not in _FORMATS:
        raise JqError(f"{name} is not a valid format")
    if len(text := _FORMATS[name](value)) > 4096:
        check(6 * len(text))  # as much as one more format could make of it
    return text
