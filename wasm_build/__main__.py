"""`python -m wasm_build` builds everything into dist/. With `--quick` it leaves out the docs, JupyterLite and npm."""

import argparse
import shutil
import tempfile
from pathlib import Path

from wasm_build.distribution import build_wheel
from wasm_build.package import build_shim, build_tarball
from wasm_build.site import build_docs, build_jupyterlite, build_playground
from wasm_build.tools import ROOT

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true")
parser.add_argument("--output", type=Path, default=ROOT / "dist")
options = parser.parse_args()
output = options.output.resolve()
output.mkdir(parents=True, exist_ok=True)

with tempfile.TemporaryDirectory(dir=output) as scratch:  # the last good site stays until this one is whole
    site = Path(scratch, "site")
    build_shim(site)
    if not options.quick:
        build_tarball(site, output)
        build_jupyterlite(site / "lite", build_wheel(output))
        build_docs(site / "docs")
    build_playground(site)
    shutil.rmtree(output / "site", ignore_errors=True)
    site.rename(output / "site")
