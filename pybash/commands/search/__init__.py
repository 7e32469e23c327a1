"""Commands that search text."""

COMMANDS: dict[str, str] = {}
