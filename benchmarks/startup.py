"""A new process that runs `echo hi`. `python -m benchmarks.startup`, after `pip install bashkit just-bash`."""

import os
import subprocess
import sys
import tempfile
from statistics import median
from time import perf_counter

ROUNDS = 21
ARGUMENTS = {
    "pybash": ["-c", "import pybash; print(pybash.Bash().exec('echo hi').stdout, end='')"],
    "pybash's command line": ["-m", "pybash", "-c", "echo hi"],
    "Bashkit": ["-c", "import bashkit; print(bashkit.Bash().execute_sync('echo hi').stdout, end='')"],
    "just-bash": [
        "-c",
        "import asyncio, just_bash; print(asyncio.run(just_bash.Bash().exec('echo hi')).stdout, end='')",
    ],
    "Python alone": ["-c", "print('hi')"],
}


def main():
    times = {name: [] for name in ARGUMENTS}
    with tempfile.TemporaryDirectory() as empty:  # the first round fills it with bytecode, as installing would
        env = os.environ | {"PYTHONPYCACHEPREFIX": empty, "PYTHONDONTWRITEBYTECODE": ""}
        for _ in range(1 + ROUNDS):
            for name, arguments in ARGUMENTS.items():
                start = perf_counter()
                output = subprocess.check_output([sys.executable, *arguments], env=env, cwd=empty, text=True)
                times[name].append(perf_counter() - start)
                assert output == "hi\n", name
    taken = {name: median(rounds[1:]) for name, rounds in times.items()}
    print("| A new process | ms | × just-bash |\n|---|--:|--:|")
    for name, seconds in taken.items():
        print(f"| {name} | {seconds * 1000:.0f} | {taken['just-bash'] / seconds:.1f} |")


if __name__ == "__main__":
    main()
