"""Writing a tree as `re` source, to be compiled with `re.DOTALL`."""

import re

from pybash.pattern import tree
from pybash.pattern.tree import ENDLESS, Node


def source_of(node: Node, wide: bool) -> str:
    """Unless `wide`, the result is right only for ASCII text. It is then quicker to compile and to run."""
    match node:
        case tree.Text():
            return "".join(map(_either_case, node.text)) if node.fold else re.escape(node.text)
        case tree.Chars():
            return node.wide() if wide else node.narrow
        case tree.Concat():
            return "".join([source_of(item, wide) for item in node.items])
        case tree.Choice():
            return f"(?:{'|'.join([source_of(option, wide) for option in node.options])})"
        case tree.Repeat():
            body = source_of(node.body, wide)
            bounds = f"{{{node.low},{'' if node.high == ENDLESS else node.high}}}{'?' * node.lazy}"
            return body + bounds if node.is_simple else f"(?:{body}){bounds}"
        case tree.Group():
            return f"(?P<g{node.number}>{source_of(node.body, wide)})"
        case tree.Assertion():
            return node.source
        case tree.Atomic():
            return f"(?>{source_of(node.body, wide)})"
        case tree.Look():
            return f"(?{'<' * node.behind}{'!' if node.negated else '='}{source_of(node.body, wide)})"
        case tree.Backreference():
            return f"(?{'i' * node.fold}:(?P=g{node.number}))"
    return ""


def _either_case(char: str) -> str:
    if char.isascii():
        return f"[{char}{char.swapcase()}]" if char.isalpha() else re.escape(char)
    forms = {char, char.lower(), char.upper(), char.upper().lower()}
    return f"[{''.join(sorted(form for form in forms if len(form) == 1))}]"
