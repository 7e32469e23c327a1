"""From expanded text to arguments: joining, tilde expansion and field splitting."""

import re
from typing import Any

from pybash.fs.layout import HOME
from pybash.kernel.budget import OBJECT_SIZE
from pybash.lazy import regex, script_cache
from pybash.limits import LimitExceeded
from pybash.pattern.glob import escape_glob
from pybash.runtime.pathnames import expand_pathname
from pybash.runtime.shell import Code, Shell
from pybash.runtime.specials import DEFAULT_IFS

# The kinds of the segments of a word.
QUOTED = 0
WEAKLY_QUOTED = 1  # beside "$@" in its quotes: if it is empty, it makes no field
LITERAL = 2  # can be a pattern, but is not split
UNQUOTED = 3
QUOTED_LIST = 4
UNQUOTED_LIST = 5
Segment = tuple[int, Any]

_WILDCARD = regex(r"[*?\[(]")
_SPECIAL = regex(r"[*?\[( \t\n]")
_HOMES = {"user": HOME, "root": "/root", "nobody": "/nonexistent"}


def join(sh: Shell, texts: "list[str] | tuple[str, ...]", separator: str = "") -> str:
    size = 0
    if len(texts) > 8:
        size = sum(map(len, texts))
    else:
        for text in texts:  # several times as fast, for a few
            size += len(text)
    if size > 4096:
        sh.budget.reserve_for_command(size)
    return separator.join(texts)


def separators(sh: Shell) -> str:
    ifs = sh.setting("IFS")
    return DEFAULT_IFS if ifs is None else ifs


def join_star(sh: Shell, values: list[str]) -> str:
    return join(sh, values, separators(sh)[:1])


def check_words(sh: Shell, count: int, length: int) -> None:
    if count > sh.budget.limits.words:
        raise LimitExceeded("words")
    sh.budget.reserve(count * (length + OBJECT_SIZE))


def counted(sh: Shell, words: list[str]) -> list[str]:
    """One of several lists that go into one command."""
    if len(words) > 256:
        check_words(sh, len(words), 0)
        sh.budget.reserve_for_command(OBJECT_SIZE * len(words))
    return words


async def gathered(sh: Shell, chunks: list[Code]) -> list[Any]:
    """The words of a command that was too long to compile at once."""
    return [word for chunk in chunks for word in counted(sh, await chunk.call(sh))]


def directory_at(sh: Shell, position: str) -> int | None:
    """Where `+N` or `-N` points in the directory stack, whose top is the current directory."""
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", position) or abs(int(position)) > len(sh.directories):
        return None
    return len(sh.directories) + int(position) if position[0] == "-" else int(position)


def tilde(sh: Shell, name: str) -> str:
    if not name:
        home = sh.setting("HOME")
        return HOME if home is None else home
    place = directory_at(sh, name)
    found = sh.setting("PWD" if name == "+" else "OLDPWD") if name in ("+", "-") else _HOMES.get(name)
    return (found or "~" + name) if place is None else (sh.pwd, *sh.directories)[place]


@script_cache(maxsize=64)
def delimiter(ifs: str) -> tuple[re.Pattern[str], str]:
    """The pattern of what ends a field, and the white space in `ifs`."""
    blanks = "".join(char for char in ifs if char in " \t\n\r\f\v")
    others = re.escape("".join(char for char in ifs if char not in blanks))
    if not blanks or not others:
        return re.compile(f"[{others}]" if others else f"[{blanks}]+" if blanks else "(?!)"), blanks
    return re.compile(f"[{blanks}]++(?:[{others}][{blanks}]*)?|[{others}][{blanks}]*"), blanks


def split_text(text: str, ifs: str) -> list[str]:
    pattern, blanks = delimiter(ifs)
    words = pattern.split(text.lstrip(blanks))
    if not words[-1]:
        words.pop()
    return words


def split(sh: Shell, text: str) -> list[str] | None:
    """The fields of a word that is one unquoted expansion. None if it may be a pattern, and so needs `fields`."""
    if (text.isalnum() or (text and not _SPECIAL.search(text))) and sh.plain.get("IFS") == DEFAULT_IFS:
        return [text]
    if _WILDCARD.search(text):
        return None
    ifs = separators(sh)
    if len(text) > 1 << 16:
        check_words(sh, sum(map(text.count, ifs)), 0)
    return split_text(text, ifs)


def flatten(sh: Shell, segments: list[Segment], quote: Any = str) -> str:
    """The segments as one string, with `quote` applied to those that are quoted."""
    texts = ((kind, " ".join(value) if kind >= QUOTED_LIST else value) for kind, value in segments)
    return join(sh, [quote(text) if kind in (QUOTED, WEAKLY_QUOTED, QUOTED_LIST) else text for kind, text in texts])


def _single_field(segments: list[Segment]) -> str:
    """The word, if it is short and has nothing to split at or to match. Otherwise nothing."""
    word = ""
    for kind, value in segments:
        if kind >= QUOTED_LIST or len(word) + len(value) > 4096 or (kind >= LITERAL and _SPECIAL.search(value)):
            return ""
        word += value
    return word


async def fields(sh: Shell, segments: list[Segment]) -> list[str]:
    """Split a word's segments into fields, and expand those that are patterns."""
    if sh.plain.get("IFS") == DEFAULT_IFS and (word := _single_field(segments)):
        return [word]
    ifs = separators(sh)
    pattern, blanks = delimiter(ifs)
    finished: list[list[tuple[str, bool]]] = []
    field: list[tuple[str, bool]] = []  # pieces of text, and whether each is quoted
    after_blanks = False  # so a delimiter that follows belongs to the same break
    for kind, value in segments:
        if kind == UNQUOTED_LIST and ifs:
            kind, value = UNQUOTED, join(sh, value, ifs[0])
        if kind >= QUOTED_LIST:
            for place, text in enumerate(value):
                if place and field:
                    finished.append(field)
                    field = []
                if text or kind == QUOTED_LIST:
                    field.append((text, kind == QUOTED_LIST))
        elif kind == UNQUOTED:
            if len(value) > 1 << 16:
                check_words(sh, sum(map(value.count, ifs)), 3 * OBJECT_SIZE)
            position = 0
            for found in pattern.finditer(value):
                if found.start() > position:
                    field.append((value[position : found.start()], False))
                only_blanks = not found[0].strip(blanks)
                if field or not (only_blanks or after_blanks):
                    finished.append(field)
                    field, after_blanks = [], only_blanks
                else:
                    after_blanks = after_blanks and only_blanks
                position = found.end()
            if position < len(value):
                field.append((value[position:], False))
        elif value or kind == QUOTED:
            field.append((value, kind != LITERAL))
    words = []
    for pieces in [*finished, field] if field else finished:
        text = join(sh, [text for text, _ in pieces]) if len(pieces) != 1 else pieces[0][0]
        if _WILDCARD.search(text) and any(not quoted and _WILDCARD.search(text) for text, quoted in pieces):
            glob = "".join(escape_glob(text) if quoted else text for text, quoted in pieces)
            words += await expand_pathname(sh, glob, text)
        else:
            words.append(text)
    return words


def interleave(sh: Shell, fragments: list[str], values: list[str]) -> str:
    """`fragments` with one of `values` between each two."""
    return join(sh, [text for pair in zip(fragments, [*values, ""], strict=True) for text in pair])
