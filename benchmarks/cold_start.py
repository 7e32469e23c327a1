"""Times the browser build in Chromium, beside a bare Pyodide. Run `make site` first."""

import gzip
import statistics

from benchmarks.chromium import new_page, served
from wasm_build.tools import ROOT

ROUNDS = 5
IMPORT = "const { Bash } = await import('/dist/site/pybash.js'); const bash = new Bash();"
SCRIPTS = {
    "bare loadPyodide()": "await (await import('/web/node_modules/pyodide/pyodide.mjs')).loadPyodide();",
    "first echo hi | cat": IMPORT + "await bash.exec('echo hi | cat');",
    "abort of a busy loop": IMPORT
    + """const stop = new AbortController();
    const onStdout = () => setTimeout(() => { start = performance.now(); stop.abort(); }, 200);
    await bash.exec('echo; while :; do :; done', { signal: stop.signal, onStdout });""",
    "1,000 calls of echo hi": IMPORT
    + """await bash.exec('echo hi'); start = performance.now();
    for (let call = 0; call < 1000; call++) await bash.exec('echo hi');""",
}


def measure(script: str) -> float:
    with new_page() as page:
        page.wait_for_timeout(300)  # the browser itself is still starting
        served.clear()
        return page.evaluate(
            f"async () => {{ let start = performance.now(); {script}; return performance.now() - start }}"
        )


def main() -> None:
    times, sizes = {name: [] for name in SCRIPTS}, {}
    for _ in range(ROUNDS):
        for name, script in SCRIPTS.items():
            times[name].append(measure(script))
            if name not in sizes:
                files = [ROOT / path[1:] for path in served if (ROOT / path[1:]).is_file()]
                sizes[name] = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)
    for name, taken in times.items():
        size = f"{sizes[name] / 1e6:.2f} MB gzipped"
        print(f"{name:24} {statistics.median(taken):6.0f} ms (worst {max(taken):.0f}), {size}")


if __name__ == "__main__":
    main()
