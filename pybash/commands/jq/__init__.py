"""jq. `engine` runs programs for any command; `parser` and `compiler` turn them into Python; `command` is jq itself."""

COMMANDS: dict[str, str] = {
    "command": "jq",
}
