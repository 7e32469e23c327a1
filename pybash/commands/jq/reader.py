"""Reading a stream of JSON texts. `json` reads what is standard, and a parser of our own the rest and the faults."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, repeat
from json import JSONDecoder
from typing import Any

from pybash.commands.jq.values import MAX_DEPTH, ON_PYODIDE, JqError, Value, parse_fraction, parse_number
from pybash.pattern.watchdog import check

_USUAL = JSONDecoder(parse_float=parse_fraction)
_CAREFUL = JSONDecoder(parse_float=parse_fraction, parse_int=parse_number)
_BATCH = 1 << 15  # characters
_NEGATIVE_ZERO = re.compile(r"-0(?![^\s,\]}])")
_SPACE = re.compile(r"[ \t\r\n\x1e]*")
_TOKEN = re.compile(r'[ \t\r\n]*([\[\]{}:,]|"[^"\\]*+(?:\\.[^"\\]*+)*("?)|[^\[\]{}:," \t\r\n\x1e]*)', re.DOTALL)
NUMBER = re.compile(
    r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|nan|inf(?:inity)?)", re.IGNORECASE | re.ASCII
)
_WORDS = {"true": True, "false": False, "null": None}
_NOTHING = object()

Batch = tuple[list[Value], list[int]]
"""Values, and where each ends."""


class JsonError(Exception):
    """`position` is just after the character at which the fault showed, or None at the end of the text."""

    def __init__(self, problem: str, position: int | None) -> None:
        self.problem, self.position = problem, position

    def locate(self, text: str, lines_before: int = 0) -> str:
        before = text[: self.position]
        line, column = lines_before + before.count("\n") + 1, len(before.rpartition("\n")[2].encode(errors="replace"))
        return f"{self.problem}{' at EOF' * (self.position is None)} at line {line}, column {column}"


def _string(token: str, end: int) -> str:
    try:
        return str(_USUAL.raw_decode(token)[0])
    except ValueError as error:
        controls = "Invalid string: control characters from U+0000 through U+001F must be escaped"
        problem = controls if "control" in str(error) else "Invalid characters in \\uXXXX escape"
        raise JsonError("Invalid escape" if "\\escape" in str(error) else problem, end) from None


def _word(token: str, position: int | None) -> Value:
    if token in _WORDS:
        return _WORDS[token]
    if NUMBER.fullmatch(token):
        return parse_number(token)
    if token[0] == "'":
        raise JsonError("Invalid string literal; expected \", but got '", position)
    raise JsonError("Invalid literal" if token[0] in "tf" or token[:2] == "nu" else "Invalid numeric literal", position)


def _parse_slowly(text: str, end: int) -> tuple[Value, int]:
    """One value by jq's rules, which allow nan and leading zeros. The stack has open containers and pending keys."""
    stack: list[Value] = []
    value: Value = _NOTHING
    checked = end
    while stack or value is _NOTHING:
        if end - checked > 1 << 14:
            check(8 * (end - checked))
            checked = end
        match = _TOKEN.match(text, end)
        assert match
        token, end, top, problem = match[1], match.end(), type(stack[-1]) if stack else None, ""
        if not token or match[2] == "":
            raise JsonError(
                "Unfinished string" if token else "Unfinished JSON term", None if token or end == len(text) else end
            )
        if token == ":":
            if top is not dict or value is _NOTHING:
                problem = "Expected string key before ':'" if value is _NOTHING else "':' not as part of an object"
            elif type(value) is not str:
                problem = "Object keys must be strings"
            stack.append(value)
            value = _NOTHING
        elif token in ",]}":
            if token != "," and top not in ((list,) if token == "]" else (dict, str)):
                problem = f"Unmatched '{token}'"
            elif value is _NOTHING:
                if token == ",":
                    problem = "Expected value before ','"
                elif top is str or stack[-1]:
                    another = "Expected another " + ("array element" if top is list else "key-value pair")
                    problem = "Unmatched '}'" if top is str else another
            elif top is list:
                stack[-1].append(value)
            elif top is str:
                key = stack.pop()
                stack[-1][key] = value
            else:
                problem = "Objects must consist of key:value pairs"
            value = _NOTHING if token == "," or problem else stack.pop()
        else:
            opens, where = token in "[{", end + 1 if end < len(text) else None
            found = _NOTHING if opens else _string(token, end) if match[2] else _word(token, where)
            if value is not _NOTHING:
                raise JsonError("Expected separator between values", end if opens or match[2] else where)
            if opens and len(stack) >= MAX_DEPTH:
                problem = "Exceeds depth limit for parsing"
            stack += [[] if token == "[" else {}] * opens
            value = found
        if problem:
            raise JsonError(problem, end)
    return value, end


def _may_be_deep(text: str) -> bool:
    """Whether `json` might recurse far enough to bring Pyodide down. CPython raises instead."""
    if not ON_PYODIDE or text.count("[") + text.count("{") < 400:
        return False
    data = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(bytes.maketrans(b"{}", b"[]"), bytes(range(256)).translate(None, b'"[]{}'))
    marks = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    for _ in range(200):
        marks = marks.replace(b"[]", b"")
    return marks.count(b"[") > 200


def _has_odd_integer(text: str) -> bool:
    """Whether there may be a -0, or the 300 digits that overflow a double. Neither can be a Python int."""
    return bool(_NEGATIVE_ZERO.search(text) or (len(text) > 300 and re.search("[0-9]{15}", text[::20])))


def _one_a_line(decoder: JSONDecoder, text: str, start: int) -> Batch | None:
    """The next lines' values, if each line is just one."""
    stop = text.rfind("\n", start, start + _BATCH)
    lines = text[start : max(start, stop)].split("\n")
    try:
        pairs = list(map(decoder.scan_once, lines, repeat(0)))  # type: ignore[attr-defined]  # it ends at a blank line
    except (ValueError, RecursionError):
        return None
    lengths = [end for _, end in pairs]
    if lengths != list(map(len, lines)) and lengths != [len(line.rstrip(" \r")) for line in lines]:
        return None
    return [value for value, _ in pairs], list(accumulate([len(line) + 1 for line in lines], initial=start - 1))[1:]


def _next_value(decode: Callable[[str, int], tuple[Value, int]], text: str, start: int, complete: bool) -> Any:
    """A value and its end, or None if more text is needed."""
    try:
        value, end = decode(text, start)
        if text[start] in '{["' or text[end : end + 1] in ' \n\r\t[{"':
            return value, end
    except (ValueError, RecursionError) as error:
        if not complete and getattr(error, "pos", 0) >= len(text):
            return None
    except JsonError:
        pass
    try:
        return _parse_slowly(text, start)
    except JsonError as error:
        if complete or error.position is not None:
            raise
    return None


def batches_in(text: str, complete: bool = True) -> Iterator[Batch]:
    """Unless the text is `complete`, it may stop in the middle of a value."""
    decoder = None if _may_be_deep(text) else _CAREFUL if _has_odd_integer(text) else _USUAL
    decode, end = decoder.raw_decode if decoder else _parse_slowly, 0
    while (start := _skip_space(text, end)) < len(text):
        if decoder and end and (batch := _one_a_line(decoder, text, start)):
            yield batch
            end = batch[1][-1]
            continue
        values, ends = batch = [], []
        stop, found = min(start + _BATCH * bool(end) + 1, len(text)), None
        try:
            while start < stop and (found := _next_value(decode, text, start, complete)):
                values.append(found[0])
                ends.append(end := found[1])
                start = _skip_space(text, end)
        except JsonError:
            yield batch
            raise
        yield batch
        if not found:
            return


def _skip_space(text: str, start: int) -> int:
    return _SPACE.match(text, start).end()  # type: ignore[union-attr]


def values_in(text: str) -> list[Value]:
    return [value for values, _ in batches_in(text) for value in values]


def parse_json(text: str) -> Value:
    try:
        values = values_in(text)
    except JsonError as error:
        raise JqError(f"{error.locate(text)} (while parsing '{text}')") from None
    if len(values) != 1:
        raise JqError(f"{'Unexpected extra JSON values' if values else 'Expected JSON value'} (while parsing '{text}')")
    return values[0]
