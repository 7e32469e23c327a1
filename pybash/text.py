"""The one crossing between bytes (files, pipes) and str (variables, arguments)."""


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def decode(data: bytes) -> str:
    """Invalid UTF-8 becomes lone surrogates, which `encode` turns back into the same bytes."""
    return data.decode("utf-8", "surrogateescape")


def as_bytes(content: str | bytes) -> bytes:
    """For what the embedding program may give as either."""
    return encode(content) if isinstance(content, str) else bytes(content)
