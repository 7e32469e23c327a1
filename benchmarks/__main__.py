"""Time pybash beside its peers, check every output against GNU bash's, and print a Markdown table of ratios."""

import argparse
import pkgutil
import re
from collections import defaultdict
from importlib import import_module
from statistics import geometric_mean, median

from benchmarks import workloads
from benchmarks.engines import ENGINES

SLOW = 2.0  # seconds: after such a round, more would tell nothing new


def measure(workload, engines, rounds):
    """Each engine's median time, or None if it fails. The engines take turns, so that noise hits them all."""
    expected = ENGINES["bash"](workload.script.replace("@ROUND@", "0"), workload.files)[1]
    times, wrong = defaultdict(list), set()
    for round_ in range(1 + rounds * (15 if workload.short else 1)):
        for name in engines:
            if name not in wrong and not (times[name] and times[name][-1] > SLOW):
                seconds, stdout = ENGINES[name](workload.script.replace("@ROUND@", str(round_)), workload.files)
                times[name].append(seconds)
                if round_ == 0 and stdout != expected:
                    wrong.add(name)
    return {name: None if name in wrong else median(times[name][1:] or times[name]) for name in engines}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for the workloads' `module: name`")
    parser.add_argument("--engines", default="pybash,bashkit,just-bash,bash", help=f"ours first, of {list(ENGINES)}")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    ours, *peers = engines = options.engines.split(",")
    print(f"| Workload | {ours}, ms | " + " | ".join(f"× {peer}" for peer in peers) + " |")
    print("|---" + "|--:" * len(engines) + "|")
    ratios, failed = defaultdict(list), False
    for module in pkgutil.iter_modules(workloads.__path__):
        for workload in import_module(f"{workloads.__name__}.{module.name}").workloads():
            if not re.search(options.pattern, title := f"{module.name}: {workload.name}"):
                continue
            times = measure(workload, engines, options.rounds)
            failed |= times[ours] is None
            cells = [f"{times[ours] * 1000:.3f}" if times[ours] else "failed"]
            for peer in peers:
                if times[ours] and times[peer]:
                    ratios[workload.short, peer].append(times[peer] / times[ours])
                cells.append("failed" if not times[peer] else f"{times[peer] / times[ours]:.2f}" if times[ours] else "")
            print(f"| {title} | {' | '.join(cells)} |", flush=True)
    for short, title in ((False, "scripts and bulk text"), (True, "short calls")):
        cells = [f"{geometric_mean(ratios[short, peer]):.2f}" if ratios[short, peer] else "" for peer in peers]
        print(f"| **Geometric mean, {title}** | | {' | '.join(cells)} |")
    return int(failed)


raise SystemExit(main())
