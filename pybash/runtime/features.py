"""The commands that exist only when an option of `Bash` turns them on."""

from typing import NamedTuple


class Feature(NamedTuple):
    commands: tuple[str, ...]
    example: str  # of the option's value


FEATURES = {
    "network": Feature(("curl", "http", "https", "wget"), "Network(allow=[...])"),
    "ssh": Feature(("scp", "sftp", "ssh"), "Ssh(allow=[...], ...)"),
}


def hint(name: str) -> str:
    """What to add to "command not found"."""
    for option, feature in FEATURES.items():
        if name in feature.commands:
            return f" (it is off in this sandbox; the host turns it on with Bash({option}={feature.example}))"
    return ""
