"""Which commands exist, and where each is declared."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from pybash.commands.declaration import DECLARED, Command
from pybash.kernel.scheduler import Program

FOLDERS = ("archive", "awk", "data", "files", "jq", "search", "sed", "sums", "system", "text")
OPTIONAL_FOLDERS = ("git", "guests", "network")  # their commands exist only where an option of `Bash` turns them on


def _modules(folders: tuple[str, ...]) -> dict[str, str]:
    """Each folder's `COMMANDS` maps its modules to the space-separated names that they declare."""
    return {
        name: f"pybash.commands.{folder}.{module}"
        for folder in folders
        for module, names in import_module(f"pybash.commands.{folder}").COMMANDS.items()
        for name in names.split()
    }


MODULES = _modules(FOLDERS)
OPTIONAL_MODULES = _modules(OPTIONAL_FOLDERS)


def declaration(name: str) -> Command:
    if name not in DECLARED:
        import_module(MODULES.get(name) or OPTIONAL_MODULES[name])
    return DECLARED[name]


class Catalog(Mapping[str, Program]):
    """The commands, and the further `programs` of one sandbox."""

    def __init__(self, programs: Mapping[str, Program]) -> None:
        self.programs = programs

    def __getitem__(self, name: str) -> Program:
        return self.programs.get(name) or DECLARED.get(name) or declaration(name)

    def __contains__(self, name: object) -> bool:
        return name in MODULES or name in self.programs

    def __iter__(self) -> Iterator[str]:
        return iter({**MODULES, **self.programs})

    def __len__(self) -> int:
        return len({*MODULES, *self.programs})
