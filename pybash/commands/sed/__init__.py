"""sed, compiled to Python."""

COMMANDS: dict[str, str] = {}
