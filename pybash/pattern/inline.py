"""Searches as expressions for generated code, where a call of a `Regex` method would cost more than the search."""

from collections.abc import Callable

from pybash.pattern.regex import Regex


def search_code(regex: Regex, text: str, constant: Callable[[object], str], needs_match: bool = False) -> str:
    """Whether the variable `text` has a match, or with `needs_match` the match itself or something false."""
    if regex.literal and not needs_match:
        return f"({constant(regex.literal)} in {text})"
    general = f"{constant(regex.search if needs_match else regex.test)}({text})"
    if regex.is_exact or not needs_match:
        is_usual = f"len({text}) <= {constant(regex.safe_length)} and {text}.isascii()"
        general = f"({constant(regex.native(False).search)}({text}) if {is_usual} else {general})"
    return f"({constant(regex.required)} in {text} and {general})" if regex.required else general
