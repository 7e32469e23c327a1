"""Words for commands that run only a few times.

Most are text around variables and command substitutions, and filling those in takes less time than writing code would.
The others are compiled one by one, and since scripts repeat them (`"$@"`, `$((i + 1))`), all shells share the code.
"""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from pybash.compiler import plan
from pybash.compiler.fixed import ACTIVE, fixed_argument, fixed_text
from pybash.compiler.unit import CHUNK, Unit, emitted
from pybash.lazy import regex, script_cache
from pybash.runtime.fields import LITERAL, QUOTED, UNQUOTED, fields, join, split
from pybash.runtime.lookup import value
from pybash.runtime.redirection import Redirection
from pybash.runtime.shell import Binding, Code, Shell
from pybash.runtime.subshells import command_output
from pybash.syntax import nodes
from pybash.syntax.nodes import Assignment, Literal, Parts, Word

Slots = list[tuple[int, str | Callable[[Shell], Awaitable[str]]]]  # segments, or how to get their text

_DEPENDS_ON_WORD = regex(r"[@!~]")  # what may be a list or a home directory means more than one string
# No commands, which parse by each shell's aliases, and no indirection or braces, which keep all that they compile.
_SHAREABLE = regex(r"(?:\$\(\([^()`!]*+\)\)|\$\{|[^`(!{])*+")
_LONGEST_SHARED = 200


class Text:
    """Gives one string."""

    __slots__ = ("_slots",)

    def __init__(self, slots: Slots) -> None:
        self._slots = slots

    async def call(self, sh: Shell) -> Any:
        texts = []
        for _, slot in self._slots:
            texts.append(slot if isinstance(slot, str) else await slot(sh))
        return texts[0] if len(texts) == 1 else join(sh, texts)


class Fields(Text):
    """Gives a list of arguments."""

    __slots__ = ()

    async def call(self, sh: Shell) -> Any:
        segments = []
        for kind, slot in self._slots:
            segments.append((kind, slot if isinstance(slot, str) else await slot(sh)))
        if len(segments) == 1 and kind == UNQUOTED and (words := split(sh, segments[0][1])) is not None:
            return words
        return await fields(sh, segments)


def _slots(parts: Parts, quoted: bool = False) -> Slots | None:
    if len(parts) > CHUNK:
        return None
    slots: Slots = []
    kind = QUOTED if quoted else UNQUOTED
    for part in parts:
        if type(part) is Literal:
            if not quoted and ("~" in part.text or "{" in part.text):
                return None
            slots.append((QUOTED if quoted else LITERAL, part.text))
        elif type(part) is nodes.Parameter and part.name.isidentifier() and part.text.strip("${}") == part.name:
            slots.append((kind, partial(value, name=part.name)))
        elif type(part) is nodes.DoubleQuoted:
            if (inner := _slots(part.parts, quoted=True)) is None:
                return None
            slots += inner or [(QUOTED, "")]
        elif type(part) is nodes.Quoted:
            slots.append((QUOTED, part.value))
        elif type(part) is nodes.CommandSubstitution:
            slots.append((kind, partial(command_output, code=plan.producer(part.body))))
        elif quoted and not _DEPENDS_ON_WORD.search(part.text):  # type: ignore[union-attr]
            slots.append((kind, _compiled(part.text, "text", (part,), "", True).call))  # type: ignore[union-attr]
        else:
            return None
    return slots


def _compiled(source: str, method: str, *arguments: Any) -> Unit:
    """The code that the emitter's `method` gives."""
    shareable = len(source) < _LONGEST_SHARED and _SHAREABLE.fullmatch(source)
    return (_shared_unit if shareable else _unit)(source, method, *arguments)


def _unit(source: str, method: str, *arguments: Any) -> Unit:
    """Nodes compare as plain tuples, so a cache needs the `source` to tell 'a' from a."""
    return Unit(False, lambda emitter: getattr(emitter.alone(), method)(*arguments))


_shared_unit = script_cache(maxsize=1024)(_unit)


def argument(word: Word | Assignment) -> Code:
    """For a word that has no `fixed_argument`. It gives a string or a list of them."""
    if isinstance(word, Word):
        if (slots := _slots(word.parts)) is not None:
            for kind, slot in slots:
                if kind == UNQUOTED or (kind == LITERAL and ACTIVE.search(str(slot))):
                    return Fields(slots)
            return Text(slots)
    elif word.subscript is None and word.elements is None and (slots := _slots(word.value)) is not None:
        return Text([(QUOTED, word.name + ("+=" if word.append else "=")), *slots])
    return _compiled(word.text, "arguments", (word._replace(start=0),))


def assigned_value(assignment: Assignment, hot: bool = False) -> str | Code:
    if (text := fixed_text(assignment.value)) is not None:
        return text
    if hot:
        return emitted(True, "value", assignment.value)
    slots = _slots(assignment.value)
    return Text(slots) if slots else _compiled(assignment.text, "value", assignment.value)


def binding(assignment: Assignment, hot: bool) -> Binding:
    """In front of a command an array's value is just text, and an element is no variable at all."""
    name = assignment.name if assignment.subscript is None else f"{assignment.name}[{assignment.subscript}]"
    if assignment.elements is not None:
        return name, assignment.append, assignment.text.partition("=")[2]
    return name, assignment.append, assigned_value(assignment, hot)


def redirections(redirects: tuple[nodes.Redirect, ...], hot: bool) -> list[Redirection]:
    compiled: list[Redirection] = []
    for fd, operator, word, document in redirects:
        target: str | Code | None
        if document is not None:
            plain = document.quoted or not re.search(r"[\\$`]", document.text)
            target = document.text if plain else emitted(hot, "document", document.text)
        elif (target := fixed_argument(word)) is not None:
            pass
        elif operator != "<<<":
            target = emitted(True, "arguments", [word]) if hot else argument(word)
        else:
            slots = None if hot else _slots(word.parts)
            target = Text(slots) if slots else emitted(hot, "text", word.parts)
        compiled.append(((0 if operator[0] == "<" else 1) if fd is None else fd, operator, target, word.text))
    return compiled
