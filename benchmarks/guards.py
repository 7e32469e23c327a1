"""What the budget costs: the workloads as they are, and with its counting taken out. `python -m benchmarks.guards`."""

from contextlib import ExitStack
from statistics import geometric_mean
from unittest.mock import patch

from benchmarks.engines import pybash
from benchmarks.workloads import matching
from pybash.compiler.codegen import Source
from pybash.kernel.budget import Budget

_write_line = Source.line


def _line_without_fuel(source, text):
    if not text.startswith("if B.fuel"):
        _write_line(source, text.removesuffix("; B.fuel -= 1"))


def unguarded(workload):
    with ExitStack() as stack:
        stack.enter_context(patch.object(Source, "line", _line_without_fuel))
        for method in ("check_time", "reserve", "reserve_for_command", "hold", "release"):
            stack.enter_context(patch.object(Budget, method, staticmethod(bool)))  # as cheap as a call can be
        stack.enter_context(patch.object(Budget, "charge_steps", staticmethod((0).__and__)))  # always 0
        return pybash(workload.text(0), workload.files)[0]


if __name__ == "__main__":
    ratios = {}
    for title, workload in matching(""):
        if not workload.short:
            pairs = [(pybash(workload.text(0), workload.files)[0], unguarded(workload)) for _ in range(5)]
            ratios[title] = min(pair[0] for pair in pairs) / min(pair[1] for pair in pairs)
    worst = max(ratios, key=ratios.get)
    print(f"The guards add {geometric_mean(ratios.values()) - 1:.1%}; at most {ratios[worst] - 1:.1%}, in {worst!r}")
