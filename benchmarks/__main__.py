"""Time pybash beside its peers, check every output against GNU bash's, and print a Markdown table of ratios."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

from benchmarks.chart import draw
from benchmarks.engines import ENGINES
from benchmarks.workloads import matching

SLOW = 1.0  # seconds: after such a round, more would tell nothing new


def measure(workload, engines, rounds):
    """Each engine's median time, or None if it fails. They take turns in a changing order, so noise hits them all."""
    expected = ENGINES["bash"](workload.text(0), workload.files)[1]
    times, wrong = defaultdict(list), set()
    for round_ in range(1 + rounds * (15 if workload.short else 1)):
        for name in Random(round_).sample(engines, len(engines)):
            if name not in wrong and not (times[name] and times[name][-1] > SLOW and name != engines[0]):
                seconds, stdout = ENGINES[name](workload.text(round_), workload.files)
                times[name].append(seconds)
                if round_ == 0 and stdout != expected:
                    wrong.add(name)
    return {name: None if name in wrong else median(times[name][1:] or times[name]) for name in engines}


def replay(path, engines):
    """Every other script warms the engines up. Each of the rest is timed the first time that they see it."""
    cases = [case for case in map(json.loads, path.read_text("utf-8").splitlines()) if "sleep" not in case["script"]]
    for timed in (False, True):
        for case in cases[timed::2]:
            runs = {name: ENGINES[name](case["script"], case.get("files", {})) for name in engines}
            if timed:
                yield {name: seconds if stdout == case["stdout"] else None for name, (seconds, stdout) in runs.items()}


def ratios(measurements, ours, peer):
    return [times[peer] / times[ours] for times in measurements if times[ours] and times[peer]]


def row(title, measurements, engines, with_time=True):
    ours, *peers = engines
    taken = [times[ours] * 1000 for times in measurements if times[ours]]
    cells = ["" if not with_time else f"{geometric_mean(taken):.3g}" if taken else "failed"]
    cells += [f"{geometric_mean(found):.2f}" if (found := ratios(measurements, ours, p)) else "failed" for p in peers]
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regex for the workloads' `module: name`")
    parser.add_argument("--engines", default="pybash,bashkit,just-bash", help=f"ours first, of {list(ENGINES)}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cases", type=Path, help="also time these JSON lines of script, files and stdout")
    parser.add_argument("--chart", type=Path, help="draw the ratios to the first peer in this SVG file")
    options = parser.parse_args()
    ours, *peers = engines = options.engines.split(",")
    print(f"| Workload | {ours}, ms | " + " | ".join(f"× {peer}" for peer in peers) + " |")
    print("|---" + "|--:" * len(engines) + "|")
    kinds = defaultdict(list)
    for title, workload in matching(options.pattern):
        times = measure(workload, engines, options.rounds)
        kinds["short calls" if workload.short else title.partition(":")[0]].append(times)
        row(title, [times], engines)
    bulk = [times for name, group in kinds.items() if name != "short calls" for times in group]
    for name, group in [*sorted(kinds.items()), ("all but short calls", bulk)]:
        if group:
            row(f"**Geometric mean, {name}**", group, engines, with_time=False)
    if options.cases:
        row(f"**Geometric mean, {options.cases.stem} cases**", list(replay(options.cases, engines)), engines)
    if options.chart:
        rows = {name: ratios(group, ours, peers[0]) for name, group in sorted(kinds.items())}
        options.chart.write_text(draw(rows, f"Speed of {ours} over {peers[0]}"), "utf-8")
    return int(any(times[ours] is None for group in kinds.values() for times in group))


raise SystemExit(main())
