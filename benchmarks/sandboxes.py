"""What it costs to make and to fork a sandbox. On Linux, run it as `python -m benchmarks.sandboxes`."""

import subprocess
import sys
from statistics import median
from time import perf_counter

import bashkit

import pybash

MEMORY = """
import os, {module}
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1024
def used():
    shell = {module}.Bash()
    shell.{method}("echo hi > /tmp/f; cat /tmp/f")
    return shell
used()
before = resident()
shells = [used() for _ in range(5000)]
print((resident() - before) / len(shells))
"""


def microseconds(action):
    def once():
        start = perf_counter()
        action()
        return perf_counter() - start

    return median(once() for _ in range(500)) * 1e6


def fork_and_write(files):
    bash = pybash.Bash(files={f"/data/{number}": "x" for number in range(files)})
    return microseconds(lambda: bash.fork().fs.write_text("/data/new", "y"))


def kilobytes(module, method):
    return float(subprocess.check_output([sys.executable, "-c", MEMORY.format(module=module, method=method)]))


if __name__ == "__main__":
    print("| | pybash | Bashkit |\n|---|--:|--:|")
    print(f"| A new shell, µs | {microseconds(pybash.Bash):.1f} | {microseconds(bashkit.Bash):.1f} |")
    ours, theirs = kilobytes("pybash", "exec"), kilobytes("bashkit", "execute_sync")
    print(f"| A shell after one call, KB | {ours:.1f} | {theirs:.1f} |")
    for files in (200, 20_000):
        print(f"| Fork with {files:,} files and write one, µs | {fork_and_write(files):.1f} | |")
