"""The WebAssembly runtimes in which `python3` and `node` run.

A guest has one way out: it sends a line of JSON, and waits for one in reply. `pybash.commands.guests.bridge` answers.
`python/` and `node/` hold the code that runs inside the guests and builds the usual interfaces on that call.
"""

from typing import NamedTuple

from pybash.limits import MIB


class JavaScript(NamedTuple):
    """Settings for `Bash(javascript=...)`. `bootstrap` is code that runs before each program."""

    bootstrap: str = ""
    memory: int = 64 * MIB
