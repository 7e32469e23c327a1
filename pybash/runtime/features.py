"""The commands that exist only when an option of `Bash` turns them on."""

import sys
from importlib.util import find_spec
from typing import NamedTuple


class Feature(NamedTuple):
    commands: tuple[str, ...]
    example: str  # of the option's value
    library: str = ""  # a module that the extra of the option's name installs


FEATURES = {
    "git": Feature(("git",), "True", "dulwich"),
    "javascript": Feature(("bun", "deno", "js-exec", "node", "ts", "typescript"), "True", "quickjs_rs"),
    "network": Feature(("curl", "http", "https", "wget"), "Network(allow=[...])"),
    "python": Feature(("python", "python3"), "True", "eryx"),
    "ssh": Feature(("scp", "sftp", "ssh"), "Ssh(allow=[...], ...)"),
}


def check_installed(option: str) -> None:
    library = FEATURES[option].library
    if sys.platform == "emscripten" and option in ("javascript", "python"):
        if find_spec("_pybash_guests") is None:  # the npm package's worker provides it
            needs = "the npm package pybash-sandbox, on Node or in a browser that has JSPI or is cross-origin isolated"
            raise ImportError(f"the {option} option cannot work here: on Pyodide it needs {needs}")
    elif library and find_spec(library) is None:
        newer = " on Python 3.12 or later" * (option == "python")
        raise ImportError(f"Bash({option}=True) needs an extra: pip install 'pybash-sandbox[{option}]'{newer}")


def hint(name: str) -> str:
    """What to add to "command not found"."""
    for option, feature in FEATURES.items():
        if name in feature.commands:
            return f" (it is off in this sandbox; the host turns it on with Bash({option}={feature.example}))"
    return ""
