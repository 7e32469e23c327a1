"""Commands that run inside the shell and change its state. A builtin's module is imported when it first runs."""

from collections.abc import Iterator
from importlib import import_module

from pybash.runtime.shell import Builtin

_MODULES = {
    "aliases": "alias unalias",
    "completion": "bind compgen complete compopt",
    "declare": "declare export local readonly typeset unset",
    "directories": "cd dirs popd pushd pwd",
    "dotenv": "dotenv",
    "flow": ". : break builtin caller continue eval exec exit false let logout return source true",
    "getopts": "getopts",
    "history": "fc history",
    "jobs": "bg disown fg jobs kill suspend trap wait",
    "lookup": "command enable hash help type",
    "printing": "echo printf",
    "reading": "mapfile read readarray",
    "resources": "times ulimit umask",
    "settings": "set shift shopt",
    "test": "[ test",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


class Builtins(dict[str, Builtin | None]):
    """Indexing gives None for a name that is no builtin."""

    def __missing__(self, name: str) -> Builtin | None:
        if name not in _HOMES:
            return None
        import_module(f"pybash.builtins.{_HOMES[name]}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(_HOMES))


BUILTINS = Builtins()
