"""What the benchmark runs. Each module here has a `workloads()` that yields `Workload`s."""

from typing import NamedTuple


class Workload(NamedTuple):
    """`@ROUND@` in the script becomes the round's number, so that no cache of whole scripts can answer."""

    name: str
    script: str
    files: dict[str, str] = {}  # relative to the working directory
    short: bool = False  # a short call, where set-up costs dominate
