"""Writing a tree as `re` source, to be compiled with `re.DOTALL`."""

import re
from itertools import pairwise

from pybash.pattern import tree
from pybash.pattern.tree import ENDLESS, Node

_FOR_LINES = {tree.START: tree.LINE_START, tree.END: tree.LINE_END, tree.END_OR_LAST_NEWLINE: tree.LINE_END}


def source_of(node: Node, wide: bool, lines: bool = False) -> str:
    """Unless `wide`, the result is right only for ASCII text. It is then quicker to compile and to run.

    With `lines`, each line of a text is searched as if it stood alone.
    """
    match node:
        case tree.Text() if lines and "\n" in node.text:
            return "(?!)"
        case tree.Assertion() if lines and node in _FOR_LINES:
            return _FOR_LINES[node].source
        case tree.Text():
            return "".join(map(_either_case, node.text)) if node.fold else re.escape(node.text)
        case tree.Chars():
            return node.source(wide, lines)
        case tree.Concat():
            pairs = pairwise([*node.items, tree.EMPTY])
            return "".join([source_of(item, wide, lines) + "+" * _never_retreats(item, after) for item, after in pairs])
        case tree.Choice():
            return f"(?:{'|'.join([source_of(option, wide, lines) for option in node.options])})"
        case tree.Repeat():
            body = source_of(node.body, wide, lines)
            bounds = f"{{{node.low},{'' if node.high == ENDLESS else node.high}}}{'?' * node.lazy}"
            return body + bounds if node.is_simple else f"(?:{body}){bounds}"
        case tree.Group():
            return f"(?P<g{node.number}>{source_of(node.body, wide, lines)})"
        case tree.Assertion():
            return node.wide_source() if wide else node.source
        case tree.Atomic():
            return f"(?>{source_of(node.body, wide, lines)})"
        case tree.Look():
            return f"(?{'<' * node.behind}{'!' if node.negated else '='}{source_of(node.body, wide, lines)})"
        case tree.Backreference():
            return f"(?{'i' * node.fold}:(?P=g{node.number}))"
    return ""


def led_by_character(root: Node) -> Node:
    r"""The same pattern with a character first, if it can have one: only then does `re` skip quickly to a start.

    `x+` becomes `xx*`, and `\bx` becomes `x(?<=\bx)`.
    """
    items = root.items if isinstance(root, tree.Concat) else [root]
    at = next((at for at, item in enumerate(items) if not isinstance(item, tree.Assertion)), 0)
    first, rest = items[at], items[at + 1 :]
    if isinstance(first, tree.Repeat) and first.is_simple and first.low:
        rest.insert(0, tree.Repeat(first.body, first.low - 1, first.high - (first.high != ENDLESS), first.lazy))
        first = first.body
    elif isinstance(first, tree.Group) and not at:
        first = tree.Group(led_by_character(first.body), first.number)
    if at and (items[0] is tree.START or not isinstance(first, tree.Text | tree.Chars)):
        return root
    look = [tree.Look(tree.Concat([*items[:at], first]), behind=True, negated=False)] if at else []
    return tree.concat([first, *look, *rest])


def _never_retreats(node: Node, after: Node) -> bool:
    """Whether `node` is a loop that may as well be possessive, which `re` runs faster."""
    is_greedy_run = isinstance(node, tree.Repeat) and node.is_simple and not node.lazy
    return is_greedy_run and not after.passes and not node.alphabet & after.first


def _either_case(char: str) -> str:
    if char.isascii():
        return f"[{char}{char.swapcase()}]" if char.isalpha() else re.escape(char)
    forms = {char, char.lower(), char.upper(), char.upper().lower()}
    return f"[{''.join(sorted(form for form in forms if len(form) == 1))}]"
