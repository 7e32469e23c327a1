"""Compiles Python code and sorts it into archives. It runs inside Pyodide, since bytecode is tied to one version.

| Archive | Holds |
|---|---|
| boot | What starting up and the everyday commands import, and the shell itself |
| commands-FOLDER | The rest of a folder of commands |
| extras | The rest of pybash, such as snapshots |
| library-NAME | One third-party wheel |
| common, uncommon | The standard modules that pybash imports; those that only the libraries do |
| encodings | The codecs |
| guest-python | The standard library of the `python3` command, and pybash/guests/python |
| source | Pyodide's whole standard library, not compiled, for any import that was not foreseen |

It reads /project and /wheels, keeps bytecode in /cache, and writes /output.
"""

# ruff: noqa: E402
import sys

sys.path[:0] = ["/project", "/libraries"]
sys.pycache_prefix, sys.dont_write_bytecode = "/cache/imports", False
EVERYDAY = """
echo hi | cat > a; mkdir b; cp a b; mv a c; touch d; rm d; ls -l | sort | uniq | head | tail | cut -c1 | tr a b | wc
grep h c | sed s/h/j/; find . | xargs basename -a; seq 2; for i in *; do printf %s "${i#a}" $((1 + 1)); done
"""


def _everyday_modules() -> set[str]:
    """This comes before the script's own imports, which would count too."""
    import queue  # noqa: F401 - exec_async, which cannot be run here, imports it

    import pybash.browser.bridge
    import pybash.browser.packs

    pybash.Bash(session=True).exec(EVERYDAY)
    return set(sys.modules)


BOOT = _everyday_modules()

import ast
import gzip
import hashlib
import json
import marshal
from contextlib import suppress
from importlib import import_module
from importlib.machinery import FrozenImporter
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from pybash.browser.packs import INDEX, LIBRARY
from pybash.guests.sources import python_sources

Files = dict[str, bytes]
PYC_HEADER = MAGIC_NUMBER + bytes(12)
LATE_IMPORTS = {"importlib.readers", "importlib.resources._adapters"}  # by the standard library itself
SHELL = ("pybash/builtins/", "pybash/compiler/", "pybash/runtime/", "pybash/pattern/")
HOST_ONLY: tuple[str, ...] = (
    "pybash/cli/",
    "pybash/serve/",
    "pybash/browser/drive",
    "pybash/browser/notebook",
    "pybash/__main__",
)
HOST_ONLY += ("pybash/net/sockets", "pybash/net/link", "pybash/commands/network/copying")
HOST_ONLY += tuple(f"pybash/guests/{start}" for start in ("javascript", "node", "process", "python", "sources"))
NEEDS_JAVASCRIPT = ("_pyodide/", "pyodide/", "ctypes/", "webbrowser.", "antigravity.")


def module_name(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def compiled(path: str, source: bytes, keep_docstrings: bool) -> bytes:
    cached = Path("/cache", hashlib.md5(MAGIC_NUMBER + path.encode() + source).hexdigest())
    if not cached.exists():
        code = compile(source, path, "exec", dont_inherit=True, optimize=0 if keep_docstrings else 2)
        cached.write_bytes(PYC_HEADER + marshal.dumps(code))
    return cached.read_bytes()


def compile_all(files: Files, standard: Files) -> Files:
    """Pyodide's own modules read their docstrings, and ours are the commands' help."""
    sources = {path: data for path, data in files.items() if path.endswith(".py")}
    data_files = {path: data for path, data in files.items() if path not in sources}
    return data_files | {
        path + "c": compiled(path, source, keep_docstrings=path not in standard or "pyodide" in path)
        for path, source in sources.items()
    }


def zipped(files: Files, compression: int) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            archive.writestr(ZipInfo(path), data, compression, 9)
    return buffer.getvalue()


def boot_archive(files: Files) -> bytes:
    """It is gzipped as a whole: that is smaller, and the browser inflates it while Pyodide is compiled."""
    early = ("encodings/", "sitecustomize")  # imported before sitecustomize.py can serve them
    late = [path for path in sorted(files) if path.endswith(".pyc") and not path.startswith(early)]
    table = {module_name(path): (path[:-1], files.pop(path)[len(PYC_HEADER) :]) for path in late}
    return gzip.compress(zipped(files | {"modules.marshal": marshal.dumps(table)}, ZIP_STORED), mtime=0)


def guest_archive(standard: Files) -> bytes:
    """Each run imports afresh, so nothing in it is left to compile or inflate."""
    files = compile_all({path: data for path, data in standard.items() if not path.startswith(NEEDS_JAVASCRIPT)}, {})
    for name, source in python_sources().items():
        files[f"_pybash/{name}.pyc"] = compiled(f"<_pybash.{name}>", source.encode(), keep_docstrings=False)
    return gzip.compress(zipped(files, ZIP_STORED), 6, mtime=0)


def read_archive(path: str | Path) -> Files:
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def imports_of(sources: Files) -> set[str]:
    """Every module that they name, even inside a function."""
    names = set()
    for path, source in sources.items():
        lines = (line.strip() for line in source.decode().splitlines()) if path.endswith(".py") else ()
        for line in lines:
            if line.startswith(("import ", "from ")):
                with suppress(SyntaxError):
                    node = ast.parse(line.replace("(", "x")).body[0]
                    names |= {node.module or ""} if isinstance(node, ast.ImportFrom) else set()
                    names |= {alias.name for alias in node.names} if isinstance(node, ast.Import) else set()
    return names


def loaded_by(names: set[str]) -> set[str]:
    for name in sorted(names):
        with suppress(ImportError):  # what only another platform has
            import_module(name)
    return set(sys.modules)


def main() -> None:
    standard = read_archive(next(path for path in sys.path if path.endswith(".zip")))
    paths = (path.relative_to("/project").as_posix() for path in Path("/project/pybash").rglob("*.*"))
    ours = {
        p: Path("/project", p).read_bytes() for p in paths if "__pycache__" not in p and not p.startswith(HOST_ONLY)
    }
    libraries = {LIBRARY + wheel.name.split("-")[0]: read_archive(wheel) for wheel in Path("/wheels").glob("*.whl")}
    standard_names = set(map(module_name, standard))
    common = loaded_by(imports_of(ours) & standard_names | LATE_IMPORTS)
    uncommon = loaded_by({name for name in imports_of(ours) if name and name.split(".")[0] != "pybash"})

    def home(path: str) -> str:
        name, folders = module_name(path), path.split("/")[:-1]
        if FrozenImporter.find_spec(name):  # it is in the binary
            return "source"
        if name in BOOT or path.startswith(SHELL):
            return "boot"
        if path.startswith(("pybash/guests/", "pybash/browser/guests")):
            return "commands-guests"
        if path in ours:
            return f"commands-{folders[2]}" if folders[1:2] == ["commands"] and folders[2:] else "extras"
        if name in common or name in uncommon:
            return "common" if name in common else "uncommon"
        return "encodings" if folders == ["encodings"] else "source"

    packs: dict[str, Files] = {}
    for path, data in (standard | ours).items():
        packs.setdefault(home(path), {})[path] = data
    index = {name: {module_name(p) for p in files if p.endswith(".py")} for name, files in packs.items()}
    for name, files in libraries.items():
        index[name] = {module_name(path).split(".")[0] for path in files if path.endswith(".py")}
    del index["boot"], packs["source"]
    packs["boot"][INDEX] = json.dumps({name: " ".join(sorted(index[name])) for name in sorted(index)}).encode()
    boot = packs.pop("boot") | {"sitecustomize.py": Path("/project/wasm_build/sitecustomize.py").read_bytes()}
    Path("/output/boot.bin").write_bytes(boot_archive(compile_all(boot, standard)))  # servers would inflate a .gz
    Path("/output/guest-python.bin").write_bytes(guest_archive(standard))
    for name, files in (packs | libraries).items():
        Path(f"/output/{name}.zip").write_bytes(zipped(compile_all(files, standard), ZIP_DEFLATED))


main()
