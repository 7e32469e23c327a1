"""Commands for structured data: CSV, YAML, SQL and the like."""

COMMANDS: dict[str, str] = {}
