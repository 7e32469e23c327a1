"""Commands that compute checksums."""

COMMANDS: dict[str, str] = {}
