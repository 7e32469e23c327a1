"""The commands that exist only when an option of `Bash` turns them on."""

from importlib.util import find_spec
from typing import NamedTuple


class Feature(NamedTuple):
    commands: tuple[str, ...]
    example: str  # of the option's value
    library: str = ""  # a module that the extra of the option's name installs


FEATURES = {
    "git": Feature(("git",), "True", "dulwich"),
    "network": Feature(("curl", "http", "https", "wget"), "Network(allow=[...])"),
    "ssh": Feature(("scp", "sftp", "ssh"), "Ssh(allow=[...], ...)"),
}


def check_installed(option: str) -> None:
    library = FEATURES[option].library
    if library and find_spec(library) is None:
        raise ImportError(f"Bash({option}=True) needs an extra: pip install 'pybash-sandbox[{option}]'")


def hint(name: str) -> str:
    """What to add to "command not found"."""
    for option, feature in FEATURES.items():
        if name in feature.commands:
            return f" (it is off in this sandbox; the host turns it on with Bash({option}={feature.example}))"
    return ""
