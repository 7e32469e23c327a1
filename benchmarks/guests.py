"""Times `python3`, `node` and `git` once they are warm. It needs `make site`, and Python 3.12 or later."""

import json
import statistics
import subprocess
from functools import partial
from time import perf_counter

from benchmarks.chromium import new_page
from benchmarks.engines import gnu_bash
from pybash import Bash
from wasm_build.tools import ROOT

ROUNDS = 11
FILES = {f"d/{n}.txt": f"{n}\n" * 20 for n in range(100)}
FILES["t.csv"] = "".join(f"{n},user {n % 97},{n * 31 % 1000}\n" for n in range(50_000))
SCRIPTS = {
    "python3, one line": "python3 -c 'print(1 + 2)'",
    "python3, CSV to JSON": """python3 -c 'import csv, json
print(json.dumps([row for row in csv.reader(open("t.csv"))]))' | wc -c""",
    "python3, 100 files": """python3 -c 'import os
print(sum(len(open("d/" + name).read()) for name in os.listdir("d")))'""",
    "js-exec, one line": "js-exec -c 'console.log(1 + 2)'",
    "js-exec, CSV to JSON": """js-exec -c 'const text = require("fs").readFileSync("t.csv").toString()
console.log(JSON.stringify(text.split("\\n").map((line) => line.split(","))))' | wc -c""",
    "js-exec, 100 files": """js-exec -c 'const fs = require("fs")
console.log(fs.readdirSync("d").map((name) => fs.readFileSync("d/" + name, "utf8")).join("").length)'""",
    "git, 100 files": """rm -rf .git; git init -q; git add d; git -c user.name=a -c user.email=b commit -qm one
echo x >> d/1.txt; git status --short d; git diff --numstat; sed -i '$d' d/1.txt""",
}
TIMER = """async ([module, options, script, rounds]) => {
    const bash = new (await import(module)).Bash({ ...options, python: true, javascript: true, cwd: "/home/user" });
    const runs = [];
    while (runs.length < rounds) {
        const start = performance.now();
        const { stdout } = await bash.exec(script, { rawScript: true });
        runs.push([(performance.now() - start) / 1000, stdout]);
    }
    return runs;
}"""
OPTIONS = {"files": {f"/home/user/{path}": text for path, text in FILES.items()}}


def on_cpython(script):
    bash = Bash(python=True, javascript=True, git=True, files=FILES)
    for _ in range(ROUNDS):
        start = perf_counter()
        stdout = bash.exec(script).stdout
        yield perf_counter() - start, stdout


def on_node(module, options, script):
    call = f"({TIMER})({json.dumps([module, OPTIONS | options, script, ROUNDS])})"
    program = call + ".then((runs) => process.stdout.write(JSON.stringify(runs), () => process.exit()))"
    done = subprocess.run("node", input=program, cwd=ROOT / "benchmarks", capture_output=True, text=True, timeout=300)
    return json.loads(done.stdout)


def median(runs, expected):
    """In milliseconds, without the first run."""
    times, outputs = zip(*runs, strict=True)
    return f"{statistics.median(times[1:]) * 1000:.0f}" if set(outputs) == {expected} else "failed"


def main():
    with new_page() as page:
        git = {"git": True}
        engines = {
            "CPython": on_cpython,
            "Chromium": lambda script: page.evaluate(TIMER, ["/dist/site/pybash.js", OPTIONS | git, script, ROUNDS]),
            "Node": partial(on_node, "../dist/site/pybash.js", git),
            "just-bash": partial(on_node, "just-bash", {}),
        }
        print(f"| Milliseconds | {' | '.join(engines)} |\n|---|{'--:|' * len(engines)}")
        for name, script in SCRIPTS.items():
            _, expected = gnu_bash(script.replace("js-exec -c", "node -e"), FILES)
            print(f"| {name} | {' | '.join(median(run(script), expected) for run in engines.values())} |", flush=True)


if __name__ == "__main__":
    main()
