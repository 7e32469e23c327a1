"""The operators of parameter expansion. Those that take one value are applied to each element of an array."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from pybash.kernel.budget import OBJECT_SIZE
from pybash.pattern.glob import compile_glob
from pybash.runtime.arrays import Array, Associative, Indexed
from pybash.runtime.lookup import as_array, resolve
from pybash.runtime.shell import Shell
from pybash.runtime.variables import Variable
from pybash.syntax.escapes import unescape
from pybash.syntax.quoting import always_quote, double_quote, quote
from pybash.text import decode, encode


def characters(sh: Shell, text: str) -> str:
    """`text` with one code point for each character: in the C locale, that is each byte. See `rejoined`."""
    if (sh.setting("LC_ALL") or sh.setting("LC_CTYPE") or sh.setting("LANG")) in ("C", "POSIX"):
        return encode(text).decode("ascii", "surrogateescape")
    return rejoined(text)


def rejoined(text: str) -> str:
    """Loose bytes that make up a character become that character."""
    return decode(encode(text))


def length(sh: Shell, value: str) -> int:
    return len(value if value.isascii() else characters(sh, value))


def each(operator: Callable[..., str], sh: Shell, values: list[str], *operands: Any) -> list[str]:
    results, size = [], 0
    for value in values:
        results.append(result := operator(sh, value, *operands))
        size += len(result) + OBJECT_SIZE
        if size > 1 << 20:
            sh.budget.reserve_for_command(size)
            size = 0
    return results


def trim(sh: Shell, value: str, pattern: str, operator: str) -> str:
    """`#`, `##`, `%` and `%%`."""
    wide = not value.isascii()
    if wide:
        value, pattern = characters(sh, value), characters(sh, pattern)
    glob = compile_glob(pattern, "extglob" in sh.options)
    if operator[0] == "#":
        value = value[glob.prefix(value, operator == "##") :]
    else:
        value = value[: glob.suffix(value, operator == "%%")]
    return rejoined(value) if wide else value


def quote_replacement(text: str) -> str:
    return text.replace("\\", "\\\\").replace("&", "\\&")


def replace(sh: Shell, value: str, pattern: str, replacement: str, operator: str) -> str:
    """`/`, `//`, `/#` and `/%`. In `replacement`, an `&` that no backslash quotes is the matched text."""
    if not value.isascii():
        value, pattern = characters(sh, value), characters(sh, pattern)
    if operator == "/$":  # the pattern starts with an unquoted expansion, which may bring the anchor
        operator, pattern = ("/" + pattern[0], pattern[1:]) if pattern.startswith(("#", "%")) else ("/", pattern)
    pieces = [replacement]
    if "&" in replacement or "\\" in replacement:
        pieces = [""]
        for token in re.findall(r"\\[\\&]|.", replacement, re.DOTALL):
            if token == "&" and "patsub_replacement" in sh.options:
                pieces.append("")
            else:
                pieces[-1] += token[-1]
    glob = compile_glob(pattern, "extglob" in sh.options, "nocasematch" in sh.options)
    if len(replacement) > 1:
        sh.budget.reserve(len(value) * len(pieces))
    if operator == "/#":
        end = glob.prefix(value, True)
        result = value if end is None else value[:end].join(pieces) + value[end:]
    elif operator == "/%":
        start = glob.suffix(value, True)
        result = value if start is None else value[:start] + value[start:].join(pieces)
    elif not pattern:
        result = value
    elif glob.literal and "nocasematch" not in sh.options:
        new = glob.literal.join(pieces)
        if len(new) > len(glob.literal):
            sh.budget.reserve(value.count(glob.literal) * len(new))
        result = value.replace(glob.literal, new, -1 if operator == "//" else 1)
    else:
        parts: list[str] = []
        position = 0
        while (span := glob.search(value, position)) is not None:
            start, end = span
            stop = max(end, start + 1)  # an empty match keeps the character after it
            parts += value[position:start], value[start:end].join(pieces), value[end:stop]
            position = stop
            if operator == "/" or position >= len(value):
                break
            if not len(parts) % 3072:
                sh.budget.reserve(1024 * (len(replacement) + 3 * OBJECT_SIZE))
        result = "".join(parts) + value[position:]
    return result if result.isascii() else rejoined(result)


def change_case(sh: Shell, value: str, pattern: str, operator: str) -> str:
    """`^`, `,` and `~`, alone for the first character or doubled for all."""
    convert = str.upper if operator[0] == "^" else str.lower if operator[0] == "," else str.swapcase
    head, tail = (value, "") if len(operator) == 2 else (value[:1], value[1:])
    if not pattern and head.isascii():
        return convert(head) + tail
    glob = compile_glob(pattern or "?", "extglob" in sh.options)
    changes = {char: convert(char) for char in set(characters(sh, head)) if glob.matches(char)}
    return head.translate({ord(char): new for char, new in changes.items() if len(new) == 1}) + tail


def transform(sh: Shell, value: str, letter: str) -> str:
    """`@Q`, `@E`, `@U`, `@u` and `@L`."""
    if letter in "UuL":
        return change_case(sh, value, "", {"U": "^^", "u": "^", "L": ",,"}[letter])
    return unescape(value, "ansi")[0].partition("\0")[0] if letter == "E" else always_quote(value)


def substring(sh: Shell, value: str, offset: int, count: int | None) -> str:
    wide = not value.isascii()
    if wide:
        value = characters(sh, value)
    if offset < 0:
        offset += len(value)
    if not 0 <= offset <= len(value):
        return ""
    if count is not None and count < 0 and len(value) + count < offset:
        raise sh.failure(f"{count}: substring expression < 0")
    value = value[offset : count if count is None or count < 0 else offset + count]
    return rejoined(value) if wide else value


def slice_elements(sh: Shell, name: str, offset: int, count: int | None) -> list[str]:
    """`${name[@]:offset:count}`, or with the name "@" the positional parameters."""
    variable = Variable(Indexed.of([sh.name, *sh.args])) if name == "@" else resolve(sh, name)[1]
    if variable and isinstance(variable.value, str):
        return [substring(sh, variable.value, offset, count)]
    array = as_array(variable)
    if isinstance(array, Associative):
        array = Indexed.of(array.in_order().values())
        offset -= offset > 0  # bash counts these from one
    offset += array.end if offset < 0 else 0
    if not 0 <= offset < array.end:
        return []
    if count is not None and count < 0:
        raise sh.failure(f"{count}: substring expression < 0")
    if len(array) == array.end:
        return [array[index] for index in range(offset, array.end)[:count]]
    return [value for index, value in array.in_order().items() if index >= offset][:count]


# Describing variables.


def show_flags(variable: Variable) -> str:
    return "".join(letter for letter in "aAinrtxlu" if letter in variable.flags)


def _pairs(array: Array) -> list[tuple[str, str]]:
    keys = ((str(key), value) for key, value in array.in_order().items())
    return [
        (key if quote(key) == key and key != "@" else double_quote(key), double_quote(value)) for key, value in keys
    ]


def show_array(array: Array) -> str:
    text = " ".join(f"[{key}]={value}" for key, value in _pairs(array))
    return f"({text} )" if text and isinstance(array, Associative) else f"({text})"


def show_declaration(name: str, variable: Variable) -> str:
    """As `declare -p`."""
    head, value = f"declare -{show_flags(variable) or '-'} {name}", variable.value
    if value is None:
        return head
    return f"{head}={double_quote(value) if isinstance(value, str) else show_array(as_array(variable))}"


def describe(sh: Shell, name: str, letter: str, value: str | None) -> str:
    """`${name@a}` and `${name@A}`."""
    name, variable, _ = resolve(sh, name)
    flags = show_flags(variable) if variable else ""
    if letter == "a":
        return flags
    text = name if value is None else f"{name}={always_quote(value)}"
    return f"declare -{flags} {text}" if flags else "" if value is None else text


def describe_elements(sh: Shell, name: str, letter: str) -> list[str]:
    """`${name[@]@a}`, `@A`, `@K` and `@k`."""
    if name == "@":
        quoted = [always_quote(value) for value in sh.args]
        return [""] * len(quoted) if letter == "a" else ["set", "--", *quoted] if letter == "A" and quoted else quoted
    name, variable, _ = resolve(sh, name)
    if variable is None:
        return []
    array = as_array(variable)
    if letter == "a":
        return [show_flags(variable)] * (1 if variable.value is None else len(array))
    if isinstance(variable.value, str):
        return [describe(sh, name, "A", variable.value) if letter == "A" else always_quote(variable.value)]
    if letter == "A":
        return show_declaration(name, variable).split(" ", 2)
    if letter == "k":
        return [str(word) for pair in array.in_order().items() for word in pair]
    text = " ".join(f"{key} {value}" for key, value in _pairs(array))
    return [text + " " * isinstance(array, Associative)] if text else []


def refuse(report: Callable[[str], Exception], message: str) -> NoReturn:
    """`raise`, for use in an expression."""
    raise report(message)
