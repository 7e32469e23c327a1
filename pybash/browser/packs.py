"""Imports modules from archives that are fetched when they are first needed. wasm_build/packing.py makes them."""

import gc
import json
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any
from zipimport import zipimporter

from pybash.limits import CallerError

INDEX = "packs.json"
"""In the first archive: for each of the others, the modules that it holds."""
LIBRARY = "library-"
"""Archives with this prefix are unpacked, since libraries open the data files beside their code."""


class PackFinder:
    def __init__(self, index: dict[str, str], fetch: Callable[[str], Any]) -> None:
        self._homes = {module: pack for pack, modules in index.items() for module in modules.split()}
        self._fetch = fetch
        self._fetched: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        pack = self._homes.get(name)
        if pack is None:
            return None
        archive = f"/lib/{pack}.zip"
        if pack not in self._fetched:
            self._download(name, pack, archive)
        if pack.startswith(LIBRARY):
            return None  # the usual finder, which is next, sees it now
        return zipimporter("/".join([archive, *name.split(".")[:-1]])).find_spec(name)

    def _download(self, module: str, pack: str, archive: str) -> None:
        try:
            data = self._fetch(pack).to_bytes()
        except Exception as error:  # no command may take this for a failure of its own
            raise CallerError(ImportError(f"{module}: {str(error).removeprefix('Error: ')}")) from None
        with open(archive, "wb") as file:
            file.write(data)
        if pack.startswith(LIBRARY):
            from zipfile import ZipFile

            site = next(folder for folder in sys.path if folder.endswith("site-packages"))
            with ZipFile(archive) as library:
                library.extractall(site)
            sys.path_importer_cache.pop(site, None)  # importlib.invalidate_caches would import much more
        self._fetched.add(pack)


def install(fetch: Callable[[str], Any]) -> None:
    """`fetch` gives an archive's content without waiting for the event loop, since an import cannot."""
    loader: Any = sys.modules["sitecustomize"].__loader__
    sys.meta_path.insert(sys.meta_path.index(PathFinder), PackFinder(json.loads(loader.get_data(INDEX)), fetch))
    gc.freeze()
    gc.enable()  # wasm_build/sitecustomize.py turned it off
