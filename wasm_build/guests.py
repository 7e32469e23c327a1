"""The files behind `python3` and `node`, which are fetched on first use. packing.py adds Python's library."""

import gzip
import json
import re
import shutil
from pathlib import Path

from pybash.guests.sources import node_sources
from wasm_build.tools import ROOT, RUNTIME, WEB, esbuild

QUICKJS = WEB / "node_modules/@jitl/quickjs-ng-wasmfile-release-sync"


def _trampoline() -> str:
    glue = (RUNTIME / "pyodide.asm.mjs").read_text("utf-8")
    [digits] = re.findall(r'function getWasmTrampolineModule\(\)\{[^"]*("[0-9a-f]+")', glue)
    return str(digits)


def notices() -> str:
    """The licences of what `node` is made from."""
    files = QUICKJS / "LICENSE", ROOT / "pybash/guests/node/library/LICENSES.txt"
    return "\n".join(file.read_text("utf-8") for file in files)


def build_guests(folder: Path) -> None:
    options = "--minify", "--external:node:*", f"--define:TRAMPOLINE={_trampoline()}"
    esbuild(WEB / "src/guests/main.ts", folder / "guest-worker.js", *options)
    shutil.copy(QUICKJS / "dist/emscripten-module.wasm", folder / "guest-quickjs.wasm")
    (folder / "guest-node.bin").write_bytes(gzip.compress(json.dumps(node_sources(), sort_keys=True).encode(), mtime=0))
