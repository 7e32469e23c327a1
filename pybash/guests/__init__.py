"""The WebAssembly runtimes in which `python3` and `node` run.

A guest has one way out: it sends a line of JSON, and waits for one in reply. `pybash.commands.guests.bridge` answers.
`python/` and `node/` hold the code that runs inside the guests and builds the usual interfaces on that call.
"""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pybash.limits import MIB


class JavaScript(NamedTuple):
    """Settings for `Bash(javascript=...)`. `bootstrap` is code that runs before each program.

    With `invoke_tool`, a program's `tools.math.add({a: 1})` awaits `invoke_tool("math.add", '{"a":1}')` for its result
    as JSON. An empty string stands for `undefined`, both ways.
    """

    bootstrap: str = ""
    memory: int = 64 * MIB
    invoke_tool: Callable[[str, str], Awaitable[str]] | None = None
