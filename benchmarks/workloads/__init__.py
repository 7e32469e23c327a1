"""What the benchmark runs. Each module here has a `workloads(scale)` that yields `Workload`s of that relative size."""

import pkgutil
import re
from importlib import import_module
from typing import NamedTuple


class Workload(NamedTuple):
    """`@ROUND@` in the script becomes the round's number, so that no cache of whole scripts can answer."""

    name: str
    script: str
    files: dict[str, str] = {}  # relative to the working directory
    short: bool = False  # a short call, where set-up costs dominate

    def text(self, round_):
        return self.script.replace("@ROUND@", str(round_))


def matching(pattern, scale=1):
    """Titles and workloads."""
    for module in pkgutil.iter_modules(__path__):
        for workload in import_module(f"{__name__}.{module.name}").workloads(scale):
            if re.search(pattern, title := f"{module.name}: {workload.name}"):
                yield title, workload
