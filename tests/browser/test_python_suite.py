import shutil
import subprocess

from wasm_build.distribution import DEPENDENCIES, pure_wheels, unpacked
from wasm_build.tools import CACHE, ROOT

PURE_HYPOTHESIS = ["hypothesis==6.148.7", "sortedcontainers"]  # later ones are partly native
SHARES = 2


def test_the_python_suite_passes_inside_pyodide(tmp_path):
    libraries = unpacked(pure_wheels([*DEPENDENCIES, *PURE_HYPOTHESIS, "fsspec", "pytest"]))
    runs = {}
    for share in range(SHARES):
        bytecode, log = CACHE / f"suite-{share}", tmp_path / f"{share}.log"
        bytecode.mkdir(exist_ok=True)
        script = [ROOT / "wasm_build/in_pyodide.mjs", ROOT / "tests/browser/suite_in_pyodide.py"]
        folders = [f"project={ROOT}", f"libraries={libraries}", f"cache={bytecode}"]
        command = [shutil.which("node"), *script, *folders, "--", str(share), str(SHARES)]
        with log.open("w") as output:
            runs[log] = subprocess.Popen(command, stdout=output, stderr=output)
    failed = [log for log, run in runs.items() if run.wait()]
    print(*(log.read_text("utf-8") for log in runs))
    assert not failed
