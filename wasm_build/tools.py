"""Where things are, and the programs that the build runs."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "web"
RUNTIME = WEB / "node_modules/pyodide"
CACHE = ROOT / "build"


def run(program: str, *arguments: str | Path, cwd: Path = WEB) -> None:
    subprocess.run([shutil.which(program) or program, *arguments], cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def esbuild(entry: Path, output: Path, *options: str) -> None:
    common = ["--bundle", "--format=esm", "--target=es2022", "--log-level=warning", f"--outfile={output}"]
    run("npx", "--no", "--", "esbuild", entry, *common, *options)
