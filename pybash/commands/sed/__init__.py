"""GNU sed: `parser` reads a script, `compiler` turns it into Python, and `editor` does its input and output."""

COMMANDS: dict[str, str] = {"main": "sed"}
