"""Commands that filter text."""

COMMANDS: dict[str, str] = {
    "tac": "tac",
}
