"""Runs the table of runaway scripts. As a program it prints those that misbehave, under a 2 GB cap on address space."""

import sys
from pathlib import Path
from time import process_time

from pybash import Bash, Limits

MIB = 1 << 20
LIMITS = Limits(timeout=0.4, memory=64 * MIB, filesystem=64 * MIB, output=MIB, files=5000)
LINES = Path(__file__).with_name("runaways.txt").read_text("utf-8").splitlines()
TABLE = [line.split("\t", 1) for line in LINES if not line.startswith("#")]


def problem(reasons, script, grace=1.0):
    """CPU time is what is measured, so that a busy machine makes no difference."""
    bash = Bash(files={"/kept": "whole"}, limits=LIMITS)
    start = process_time()
    result = bash.exec(script)
    seconds = process_time() - start
    reason = result.limit or ("deadlock" if "deadlock" in result.stderr else "error")
    if reason not in {*reasons.split(), "timeout"} or not result.exit_code or not result.stderr.strip():
        return f"ended with {result.exit_code}, {reason}: {result.stderr[-150:]!r}"
    if "internal error" in result.stderr or (result.limit and f"Limits({reason}=" not in result.stderr):
        return f"said {result.stderr[-150:]!r}"
    if seconds > LIMITS.timeout + grace:
        return f"took {seconds:.1f} s"
    if bash.exec("cat /kept", timeout=30).stdout != "whole":
        return "broke the sandbox"
    return None


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2048 * MIB, 2048 * MIB))
    for reasons, script in TABLE[slice(*map(int, sys.argv[1:]))] if sys.argv[1:] else TABLE:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        found = problem(reasons, script)
        if (peak := resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) > max(before, 8 * LIMITS.memory // 1024):
            found = f"took {peak // 1024} MB"
        if found:
            print(f"{script}\n    {found}", flush=True)
