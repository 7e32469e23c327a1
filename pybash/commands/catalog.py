"""Which commands exist, and where each is declared."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from pybash.commands.declaration import DECLARED, Command

FOLDERS = ("archive", "awk", "data", "files", "jq", "search", "sed", "sums", "system", "text")

# Each folder's `COMMANDS` maps its modules to the space-separated names that they declare.
MODULES = {
    name: f"pybash.commands.{folder}.{module}"
    for folder in FOLDERS
    for module, names in import_module(f"pybash.commands.{folder}").COMMANDS.items()
    for name in names.split()
}


class Catalog(Mapping[str, Command]):
    def __getitem__(self, name: str) -> Command:
        if name not in DECLARED:
            import_module(MODULES[name])
        return DECLARED[name]

    def __contains__(self, name: object) -> bool:
        return name in MODULES

    def __iter__(self) -> Iterator[str]:
        return iter(MODULES)

    def __len__(self) -> int:
        return len(MODULES)
