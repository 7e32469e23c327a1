"""Commands that reach other machines. They exist only with `Bash(network=...)` or `Bash(ssh=...)`."""

COMMANDS: dict[str, str] = {
    "curl.command": "curl",
    "http": "http https",
    "scp": "scp",
    "sftp": "sftp",
    "ssh": "ssh",
    "wget": "wget",
}
