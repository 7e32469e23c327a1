"""YAML's scalars, to and from text."""

import math
import re
from json.encoder import encode_basestring

from pybash.commands.data.reading import NUMBER
from pybash.commands.jq.values import Literal, Value, parse_number
from pybash.commands.jq.writer import to_json

PLAIN_REST = r"(?:[^ \t\n:]++|:(?=[^ \t\n])| ++(?=[^ \t\n#:]))*+"
PLAIN = rf"""(?:[^-?:,\[\]{{}}#&*!|>'"%@` \t\n]|-(?=[^ \t\n])){PLAIN_REST}"""
"""One line of a scalar that needs no quotes, outside brackets."""

_WORDS: dict[str, Value] = {"": None, "~": None, ".NaN": float("nan")}
for _word, _value in ("null", None), ("true", True), ("false", False), (".nan", float("nan")):
    _WORDS |= dict.fromkeys((_word, _word.title(), _word.upper()), _value)
_WORDS |= {sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")}
_OTHER_BASE = re.compile("0x[0-9a-fA-F]{1,64}|0o[0-7]{1,64}")
_NEEDS_NO_QUOTES = re.compile(rf"(?!---|\.\.\.){PLAIN}").fullmatch
# YAML 1.1, which many readers follow, has more booleans, dates, and numbers such as 22:22.
_TYPED_ELSEWHERE = re.compile(
    r"(?i)yes|no|on|off|<<|=|\d{4}-[-\d]+[t ]\d.*"
    r"|[-+]?(?:0[box][0-9a-f_]+|[0-9._][-0-9_:]*+\.?[0-9_]*+(?:e[-+]?[0-9]+)?)"
).fullmatch


class _Digits(str):
    """A number as JSON has it. YAML prints its `spelling`, such as 0755."""

    spelling: str


def plain_scalar(text: str) -> Value:
    if text in _WORDS:
        return _WORDS[text]
    if text[0].isalpha():
        return text
    if text.isdigit() and text.isascii() and text[0] != "0" and len(text) < 19:
        return int(text)
    if NUMBER.fullmatch(text):
        number = parse_number(text.removeprefix("+"))
    elif _OTHER_BASE.fullmatch(text):
        number = int(text, 0)
    else:
        return text
    if (digits := _Digits(to_json(number))) != text:
        number = Literal(digits)
        number.text, digits.spelling = digits, text
    return number


def key_text(key: Value) -> str:
    return key if type(key) is str else to_json(key)


def scalar_text(value: Value) -> str:
    """A string comes as it is."""
    if type(value) is float and not math.isfinite(value):
        return ".nan" if value != value else "-.inf" if value < 0 else ".inf"
    if type(value) is Literal:
        return getattr(value.text, "spelling", value.text)
    return value if type(value) is str else to_json(value)


def style_of(text: str) -> str:
    """What a string is best written with: nothing, a kind of quote, or the bar of a block."""
    if not text.isprintable():
        is_tidy = "\n" in text and text[0] not in " \n" and not text.endswith("\n\n")
        return "|" if is_tidy and text.replace("\n", "").isprintable() else '"'
    if not text or plain_scalar(text) is not text or _TYPED_ELSEWHERE(text):
        return '"'
    return "" if _NEEDS_NO_QUOTES(text) else "'"


def quoted(text: str, style: str) -> str:
    """On one line."""
    if not style:
        return text
    if style == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    text = encode_basestring(text)
    if text.isprintable():
        return text
    return text.translate({ord(each): ascii(each)[1:-1] for each in set(text) if not each.isprintable()})
