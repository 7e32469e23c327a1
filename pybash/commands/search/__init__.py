"""Commands that search text."""

COMMANDS: dict[str, str] = {
    "grep": "grep egrep fgrep",
    "rg": "rg",
}
