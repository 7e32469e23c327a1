"""A Pyodide distribution: npm's runtime, with a lock file that lists just our wheels."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from pyodide_lock import PyodideLockSpec
from pyodide_lock.utils import add_wheels_to_spec

ROOT = Path(__file__).resolve().parent.parent
RUNTIME = ROOT / "web/node_modules/pyodide"
RUNTIME_FILES = ("pyodide.mjs", "pyodide.js", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")


def build_wheel() -> Path:
    return Path(next(iter(WheelBuilder(str(ROOT)).build(versions=["standard"]))))


def build_distribution(folder: Path, requirements: list[str]) -> None:
    """Fill `folder` with the runtime, and pure wheels for `requirements` and all that they need."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in RUNTIME_FILES:
        shutil.copy(RUNTIME / name, folder)
    info = json.loads((RUNTIME / "pyodide-lock.json").read_text())["info"]
    target = ["--only-binary=:all:", "--platform=any", f"--python-version={info['python']}"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--constraint", str(ROOT / "requirements.txt")]
    subprocess.run([*pip, *target, "--dest", str(folder), *requirements], check=True)
    version = json.loads((RUNTIME / "package.json").read_text())["version"]
    empty = PyodideLockSpec.model_validate({"info": {"version": version, **info}, "packages": {}})
    add_wheels_to_spec(empty, sorted(folder.glob("*.whl"))).to_json(folder / "pyodide-lock.json")
