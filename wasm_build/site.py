"""The demo site: the playground, the docs with live examples, and JupyterLite."""

import shutil
import sys
import tempfile
from pathlib import Path

from wasm_build.distribution import DEPENDENCIES, MICROPIP, build_distribution, pure_wheels
from wasm_build.tools import ROOT, WEB, esbuild, run

SOURCE = ROOT / "demo_site"
KERNEL_NEEDS = ["comm", "ipython", MICROPIP]


def build_playground(site: Path) -> None:
    shutil.copy(SOURCE / "index.html", site)
    libraries = f"--alias:@xterm={WEB / 'node_modules/@xterm'}"
    shim = ["--alias:pybash-sandbox=./pybash.js", "--external:./pybash.js"]
    esbuild(SOURCE / "playground/main.js", site / "playground.js", "--minify", libraries, *shim)


def build_docs(folder: Path) -> None:
    run(sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", folder, cwd=ROOT)


def build_jupyterlite(folder: Path, wheel: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(shutil.copytree(SOURCE / "lite", Path(scratch, "lite")))
        build_distribution(source / "static/pyodide", pure_wheels(KERNEL_NEEDS))
        (source / "pypi").mkdir()
        for file in [wheel, *pure_wheels(DEPENDENCIES)]:
            shutil.copy(file, source / "pypi")
        options = ["--no-sourcemaps", "--apps", "lab", "--log-level", "WARN", "--output-dir", str(folder)]
        run(sys.executable, "-m", "jupyterlite_core", "build", *options, cwd=source)
