"""Commands that pack and compress."""

COMMANDS: dict[str, str] = {}
