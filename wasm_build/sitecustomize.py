"""Python runs this as it starts in the worker, before Pyodide's own imports, which are most of a cold start.

It serves the boot archive's modules from one table. zipimport would open the archive twice for each.
"""

import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec

gc.disable()  # until pybash.browser.packs is installed: nearly all that is made before then stays
_zip = __spec__.loader
_MODULES: dict[str, tuple[str, bytes]] = marshal.loads(_zip.get_data("modules.marshal"))  # type: ignore[union-attr]


class BootImporter:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        origin = f"{_zip.archive}/{_MODULES[name][0]}"  # type: ignore[union-attr]
        spec = ModuleSpec(name, self, origin=origin)  # type: ignore[arg-type]
        spec.has_location = True
        if origin.endswith("/__init__.py"):
            spec.submodule_search_locations = [origin.removesuffix("/__init__.py")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: object) -> None:
        exec(marshal.loads(_MODULES[vars(module)["__spec__"].name][1]), vars(module))


sys.meta_path.insert(0, BootImporter())
