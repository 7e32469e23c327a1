"""How many terminal columns text takes."""


def width(text: str) -> int:
    """Characters that cannot be printed take none."""
    if text.isascii() and text.isprintable():
        return len(text)
    from wcwidth import wcwidth

    return sum(max(wcwidth(char), 0) for char in text)
