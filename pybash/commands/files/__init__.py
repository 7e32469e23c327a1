"""Commands that manage files and directories."""

COMMANDS: dict[str, str] = {}
