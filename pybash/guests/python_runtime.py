"""CPython in WebAssembly, from pyeryx.

Its callbacks can only be awaited, and `open` cannot await. So a request leaves as output, and the reply appears in a
private file that the guest can only read: a byte that counts the replies, four for the length, and the text.
"""

from collections.abc import Callable
from pathlib import Path

import eryx

from pybash.guests.sources import python_sources

_COMPILE = """
import marshal
compiled = {{name: compile(text, f"<_pybash.{{name}}>", "exec") for name, text in {sources!r}.items()}}
result = marshal.dumps(compiled).hex()
"""
_BOOT = """
import marshal, sys, types
for name, code in marshal.loads(bytes.fromhex({compiled!r})).items():
    name = f"_pybash.{{name}}".removesuffix(".__init__")
    module = sys.modules[name] = types.ModuleType(name)
    module.__package__ = "_pybash"
    exec(code, vars(module))
module.main()
"""


class Runtime:
    def __init__(self, call: Callable[[bytes], bytes], mailbox: str) -> None:
        self.call, self.mailbox = call, mailbox
        compiler = eryx.Sandbox(resource_limits=eryx.ResourceLimits.unlimited())
        self.code = _BOOT.format(compiled=compiler.execute(_COMPILE.format(sources=python_sources())).result)

    def run(self, memory: int) -> str:
        """What went wrong with the runtime itself, if anything."""
        count = sent = 0

        def relay(request: bytes) -> None:
            nonlocal count, sent
            count, sent = (count + 1) % 256, sent + len(request)
            reply = self.call(request if sent <= memory else b'["out_of_memory"]')  # pyeryx keeps all output
            for offset, data in (1, len(reply).to_bytes(4) + reply), (0, bytes([count])):
                replies.seek(offset)
                replies.write(data)
                replies.flush()

        limits = eryx.ResourceLimits.unlimited()
        limits.max_memory_bytes, limits.max_vfs_bytes = memory, 1 << 20
        volumes = [(self.mailbox, "/.pybash", True)]
        path = Path(self.mailbox, "reply")
        try:
            path.write_bytes(b"\0")  # a guest that met the end of the file would never see more
            with path.open("r+b") as replies:
                eryx.Sandbox(resource_limits=limits, volumes=volumes, on_stdout=relay).execute(self.code)
        except eryx.EryxError as error:
            return str(error)
        finally:
            path.unlink()
        return ""
