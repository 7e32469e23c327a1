"""The code that runs inside the guests."""

from importlib.resources import files

_HERE = files("pybash.guests")


def node_sources() -> dict[str, str]:
    """By the name of the module."""
    scripts = (file for folder in (_HERE / "node", _HERE / "node" / "library") for file in folder.iterdir())
    return {file.name[:-3]: file.read_text("utf-8") for file in scripts if file.name.endswith(".js")}


def python_sources() -> dict[str, str]:
    """The modules of the package `_pybash`. Each imports only those before it."""
    names = "__init__", "bridge", "clock", "files", "programs", "databases", "library", "start"
    return {name: (_HERE / "python" / f"{name}.py").read_text("utf-8") for name in names}
