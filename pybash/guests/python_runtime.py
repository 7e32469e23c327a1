"""CPython in WebAssembly, from pyeryx.

Its callbacks can only be awaited, and `open` cannot await. So a request leaves as output, and the reply appears as a
file in a private directory that the guest can only read.
"""

import os
from collections.abc import Callable
from pathlib import Path

import eryx

from pybash.guests.sources import python_sources

_BOOT = """
import sys, types
for name, source in {sources!r}.items():
    name = f"_pybash.{{name}}".removesuffix(".__init__")
    module = sys.modules[name] = types.ModuleType(name)
    module.__package__ = "_pybash"
    exec(compile(source, f"<{{name}}>", "exec"), vars(module))
module.main()
"""


class Runtime:
    def __init__(self, call: Callable[[bytes], bytes], mailbox: str) -> None:
        self.call, self.mailbox = call, Path(mailbox)
        self.code = _BOOT.format(sources=python_sources())

    def run(self, memory: int) -> str:
        """What went wrong with the runtime itself, if anything."""
        count = sent = 0

        def relay(request: bytes) -> None:
            nonlocal count, sent
            sent += len(request)
            if sent > memory:  # pyeryx keeps all output until the run ends
                request = b'["out_of_memory"]'
            (self.mailbox / "next").write_bytes(self.call(request))
            os.replace(self.mailbox / "next", self.mailbox / str(count + 1))
            (self.mailbox / str(count)).unlink(missing_ok=True)
            count += 1

        limits = eryx.ResourceLimits.unlimited()
        limits.max_memory_bytes, limits.max_vfs_bytes = memory, 1 << 20
        volumes = [(str(self.mailbox), "/.pybash", True)]
        try:
            eryx.Sandbox(resource_limits=limits, volumes=volumes, on_stdout=relay).execute(self.code)
        except eryx.EryxError as error:
            return str(error)
        finally:
            (self.mailbox / str(count)).unlink(missing_ok=True)
        return ""
