"""What ten times the input costs, in time and in memory. `python -m benchmarks.scaling [REGEX]`."""

import sys
import tracemalloc
from statistics import geometric_mean

from benchmarks.engines import pybash
from benchmarks.workloads import matching
from pybash import Bash

FILTERS = ["cat", "grep 7", "sed s/1/x/", "awk '{print $1}'", "jq -c .", "cut -c2-", "tr 1 x", "uniq", "tail", "gzip"]


def best_time(workload, rounds):
    return min(pybash(workload.text(round_), workload.files)[0] for round_ in range(rounds))


def peak_memory(script):
    bash = Bash()
    tracemalloc.start()
    try:
        assert not bash.exec(f"set -o pipefail; {script} | wc -c").exit_code
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def main(pattern=""):
    print("| Ten times the input | × time |\n|---|--:|")
    ratios = []
    for (title, usual), (_, large) in zip(matching(pattern), matching(pattern, 10), strict=True):
        if not usual.short:
            ratios.append(best_time(large, 2) / best_time(usual, 4))
            print(f"| {title} | {ratios[-1]:.1f} |", flush=True)
    if ratios:
        print(f"| **Geometric mean** | {geometric_mean(ratios):.1f} |\n")
    print("| Peak MB | 200,000 lines | 2,000,000 lines |\n|---|--:|--:|")
    for command in FILTERS:
        peaks = [peak_memory(f"seq {lines} | {command}") / 1e6 for lines in (10, 200_000, 2_000_000)]
        print(f"| `{command}` | {peaks[1]:.1f} | {peaks[2]:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
