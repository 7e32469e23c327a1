"""The npm package: the shim, its types, and the runtime that the worker loads."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from wasm_build.distribution import DEPENDENCIES, pure_wheels, unpacked
from wasm_build.guests import build_guests, notices
from wasm_build.tools import CACHE, ROOT, RUNTIME, WEB, esbuild, run

ASSETS = "pybash-runtime"
MANIFEST = {
    "types": "./types/index.d.ts",
    "exports": {".": {"types": "./types/index.d.ts", "default": "./pybash.js"}, "./demo": "./pybash-demo.js"},
}


def _build_archives(output: Path) -> None:
    libraries = unpacked(pure_wheels(DEPENDENCIES))
    bytecode = CACHE / "bytecode"
    bytecode.mkdir(exist_ok=True)
    folders = {"project": ROOT, "wheels": libraries.parent, "libraries": libraries, "cache": bytecode, "output": output}
    here = Path(__file__).parent
    run("node", here / "in_pyodide.mjs", here / "packing.py", *(f"{name}={path}" for name, path in folders.items()))
    shutil.copy(RUNTIME / "python_stdlib.zip", output / "source.zip")


def _build_runtime(folder: Path) -> str:
    """Returns the source of the module that lists its files."""
    folder.mkdir(parents=True)
    _build_archives(folder)
    build_guests(folder)
    # Pyodide asks for `ws` on Node, to make sockets, which it never gets to do here.
    esbuild(WEB / "src/worker/main.ts", folder / "worker.js", "--minify", "--external:node:*", "--alias:ws=node:events")
    assets = {}
    for file in sorted(folder.iterdir()):  # named by content, so that no cache can mix two releases
        digest = hashlib.sha256(file.read_bytes()).hexdigest()[:8]
        assets[file.stem] = file.rename(file.with_stem(f"{file.stem}.{digest}"))
    assets["wasm"] = Path(shutil.copy(RUNTIME / "pyodide.asm.wasm", folder))
    (folder / "LICENSES.txt").write_text(notices(), "utf-8")
    entries = (
        f'"{name}": {{ url: new URL("./{ASSETS}/{file.name}", import.meta.url).href, size: {file.stat().st_size} }},\n'
        for name, file in assets.items()
    )
    return f"export const assets = {{\n{''.join(entries)}}};\n"


def build_shim(folder: Path) -> None:
    """What a static host needs."""
    with tempfile.TemporaryDirectory() as scratch:
        assets = Path(scratch, "assets.js")
        assets.write_text(_build_runtime(folder / ASSETS))
        esbuild(WEB / "src/index.ts", folder / "pybash.js", f"--alias:pybash-assets={assets}")
    demo = folder / "pybash-demo.js"
    esbuild(WEB / "src/demo.ts", demo, "--format=iife", "--external:./index.js")
    demo.write_text(demo.read_text("utf-8").replace('"./index.js"', '"./pybash.js"'), "utf-8")
    (folder / "package.json").write_text('{ "type": "module" }\n')  # so that Node reads the .js files as modules


def build_tarball(shim: Path, destination: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(shim, Path(scratch, "package")))
        types = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--stripInternal", "--rootDir", "src"]
        run("npx", "--no", "--", "tsc", *types, "--outDir", folder / "types")
        manifest = json.loads((WEB / "package.json").read_text())
        del manifest["devDependencies"]
        (folder / "package.json").write_text(json.dumps(manifest | MANIFEST, indent=2))
        shutil.copy(ROOT / "docs/browser.md", folder / "README.md")
        shutil.copy(ROOT / "LICENSE", folder)
        run("npm", "pack", "--silent", "--pack-destination", destination, cwd=folder)
