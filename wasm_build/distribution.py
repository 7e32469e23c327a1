"""Wheels, and a plain Pyodide distribution whose lock file lists just the ones that we ask for."""

import hashlib
import json
import shutil
import sys
import tempfile
import tomllib
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from pyodide_lock import PyodideLockSpec
from pyodide_lock.utils import add_wheels_to_spec

from wasm_build.tools import CACHE, ROOT, RUNTIME, run

RUNTIME_FILES = ("pyodide.mjs", "pyodide.js", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_LOCK = json.loads((RUNTIME / "pyodide-lock.json").read_text())
INFO = _LOCK["info"]
MICROPIP = f"micropip=={_LOCK['packages']['micropip']['version']}"  # it uses Pyodide's internals
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DEPENDENCIES: list[str] = _PROJECT["dependencies"] + _PROJECT["optional-dependencies"]["git"]
_MARKERS = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix", "extra": ""}


def build_wheel(folder: Path) -> Path:
    return Path(next(iter(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))))


def _with_dependencies(requirements: list[str]) -> list[str]:
    """Those that apply on Pyodide, going by the installed packages. pip would choose those of this machine."""
    names, pending = set(), list(requirements)
    while pending:
        requirement = Requirement(pending.pop())
        wanted = f"{requirement.name}{requirement.specifier}"
        if wanted not in names and (not requirement.marker or requirement.marker.evaluate(_MARKERS)):
            names.add(wanted)
            with suppress(metadata.PackageNotFoundError):
                pending += metadata.requires(requirement.name) or []
    return sorted(names)


def pure_wheels(requirements: list[str]) -> list[Path]:
    """With all that they need, in the pinned versions unless they name their own. They are downloaded once."""
    requirements = _with_dependencies(requirements)
    exact = tuple(requirement.partition("==")[0] + "==" for requirement in requirements if "==" in requirement)
    pins = "\n".join(pin for pin in (ROOT / "requirements.txt").read_text().splitlines() if not pin.startswith(exact))
    folder = CACHE / "wheels" / hashlib.sha256(f"{requirements}{pins}".encode()).hexdigest()[:12]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        partial = Path(tempfile.mkdtemp(dir=folder.parent))
        (partial / "pins.txt").write_text(pins)
        target = ["--only-binary=:all:", "--platform=any", f"--python-version={INFO['python']}"]
        options = ["--quiet", "--no-deps", "--constraint", "pins.txt"]
        run(sys.executable, "-m", "pip", "download", *target, *options, *requirements, cwd=partial)
        partial.rename(folder)
    return sorted(folder.glob("*.whl"))


def unpacked(wheels: list[Path]) -> Path:
    """A folder from which the result of `pure_wheels` can be imported."""
    folder = wheels[0].parent / "unpacked"
    if not folder.exists():
        partial = Path(tempfile.mkdtemp(dir=folder.parent))
        for wheel in wheels:
            shutil.unpack_archive(wheel, partial, "zip")
        partial.rename(folder)
    return folder


def build_distribution(folder: Path, wheels: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in [*(RUNTIME / name for name in RUNTIME_FILES), *wheels]:
        shutil.copy(file, folder)
    version = json.loads((RUNTIME / "package.json").read_text())["version"]
    empty = PyodideLockSpec.model_validate({"info": {"version": version, **INFO}, "packages": {}})
    lock = add_wheels_to_spec(empty, sorted(folder.glob("*.whl")))
    lock.to_json(folder / "pyodide-lock.json")
