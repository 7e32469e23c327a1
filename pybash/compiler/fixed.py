"""What can be told about a word before it runs."""

from pybash.lazy import regex
from pybash.syntax import nodes
from pybash.syntax.nodes import Assignment, Literal, Parts, Quoted, Word

ACTIVE = regex(r"[*?\[({~]")  # literal text without these is an argument as it stands


def fixed_argument(word: Word | Assignment) -> str | None:
    """The one argument that `word` always becomes, if there is such."""
    if type(word) is not Word:
        return None
    parts = word.parts
    if len(parts) == 1 and type(parts[0]) is Literal:
        text = parts[0].text
        return text if text.isalnum() or not ACTIVE.search(text) or text == "[" else None
    for part in parts:
        if type(part) is Literal and ACTIVE.search(part.text):
            return None
    return fixed_text(parts)


def opens_process(text: str) -> bool:
    """Whether a word with this source may hold a process substitution, which has to be closed again."""
    return "<(" in text or ">(" in text


def fixed_text(parts: Parts, quoted: bool = False) -> str | None:
    """The one string that `parts` always become, if there is such."""
    text = ""
    for part in parts:
        if type(part) is Literal and (quoted or "~" not in part.text):
            text += part.text
        elif type(part) is Quoted:
            text += part.value
        elif type(part) is nodes.DoubleQuoted and (inner := fixed_text(part.parts, quoted=True)) is not None:
            text += inner
        else:
            return None
    return text


def is_shareable(text: str) -> bool:
    """Whether all shells can use one compiled form of `text`. How commands parse depends on a shell's aliases."""
    return "`" not in text and "(" not in text
