"""Proving that the first match in Perl's order, which `re` finds, is also the longest, which POSIX wants."""

from pybash.pattern import tree
from pybash.pattern.tree import ACCEPT, ANY, ENDLESS, INVALID, Node, flatten, opening


def first_is_longest(node: Node, has_references: bool) -> bool:
    """False means only that there is no proof."""
    items = flatten(node)
    last = items[-1]
    if last is tree.END or (isinstance(last, tree.Repeat) and takes_the_rest(last)):
        return True
    if len(items) == 1 and isinstance(last, tree.Choice) and are_distinct(last.options, ACCEPT):
        return all(first_is_longest(option, has_references) for option in last.options)
    # Of two ways through fixed widths and loops over one character, the later boundaries make a way too. So the
    # greediest is the longest, provided that whatever comes before them leaves no choice.
    follow, plain_tail = ACCEPT, not has_references
    for item in reversed(items):
        plain_tail &= item.least == item.most or (isinstance(item, tree.Repeat) and item.is_simple)
        if not plain_tail and not _is_deterministic(item, follow):
            return False
        follow = opening(item, follow)
    return True


def takes_the_rest(loop: tree.Repeat) -> bool:
    body = loop.body
    return loop.high == ENDLESS and isinstance(body, tree.Chars) and body.has_all_wide and body.first | INVALID == ANY


def are_distinct(options: list[Node], follow: int) -> bool:
    """Whether the next character leaves one option at most, apart from a last one that ends the pattern."""
    seen = 0
    for option in options:
        mask = opening(option, follow)
        if seen & (mask | ACCEPT):
            return False
        seen |= mask
    return True


def _is_deterministic(node: Node, follow: int) -> bool:
    match node:
        case tree.Concat():
            for item in reversed(node.items):
                if not _is_deterministic(item, follow):
                    return False
                follow = opening(item, follow)
        case tree.Choice():
            options = node.options
            return are_distinct(options, follow) and all(_is_deterministic(option, follow) for option in options)
        case tree.Repeat():
            body = node.body
            if node.low != node.high and (body.passes or body.first & follow):
                return False
            return _is_deterministic(body, opening(body, follow) | follow if node.high > 1 else follow)
        case tree.Group():
            return _is_deterministic(node.body, follow)
        case tree.Complement():
            return False
    return True
