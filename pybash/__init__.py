"""A sandboxed bash with a virtual filesystem, in pure Python."""

__version__ = "0.1.0"

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pybash.bash import Bash
from pybash.commands.context import CommandError
from pybash.fs import InMemoryFs
from pybash.hooks import Cancel, Hooks
from pybash.limits import Limits
from pybash.result import Result
from pybash.syntax.parser import parse
from pybash.syntax.scanner import ParseError

if TYPE_CHECKING:
    from pybash.agents.tool import BashTool
    from pybash.commands.custom.context import CommandContext
    from pybash.commands.custom.functions import CustomCommand
    from pybash.commands.custom.tools import Tool
    from pybash.fs.mounts import MountableFs
    from pybash.fs.overlay import OverlayFs
    from pybash.fs.readwrite import ReadWriteFs
    from pybash.fs.storage import Entry, FsspecStorage, Storage
    from pybash.guests import JavaScript
    from pybash.net import Network, Request, Response
    from pybash.net.signing import Signer
    from pybash.net.ssh import Ssh
    from pybash.policy import Flags, Policy
    from pybash.sandbox import Sandbox
    from pybash.snapshot import SnapshotError
    from pybash.syntax.formatter import format
    from pybash.syntax.walk import rewrite, walk

_ON_FIRST_USE = {
    "agents.tool": "BashTool",
    "commands.custom.context": "CommandContext",
    "commands.custom.functions": "CustomCommand",
    "commands.custom.tools": "Tool",
    "fs.mounts": "MountableFs",
    "fs.overlay": "OverlayFs",
    "fs.readwrite": "ReadWriteFs",
    "fs.storage": "Entry FsspecStorage Storage",
    "guests": "JavaScript",
    "net": "Network Request Response",
    "net.signing": "Signer",
    "net.ssh": "Ssh",
    "policy": "Flags Policy",
    "sandbox": "Sandbox",
    "snapshot": "SnapshotError",
    "syntax.formatter": "format",
    "syntax.walk": "rewrite walk",
}

__all__ = [
    "Bash",
    "BashTool",
    "Cancel",
    "CommandContext",
    "CommandError",
    "CustomCommand",
    "Entry",
    "Flags",
    "FsspecStorage",
    "Hooks",
    "InMemoryFs",
    "JavaScript",
    "Limits",
    "MountableFs",
    "Network",
    "OverlayFs",
    "ParseError",
    "Policy",
    "ReadWriteFs",
    "Request",
    "Response",
    "Result",
    "Sandbox",
    "Signer",
    "SnapshotError",
    "Ssh",
    "Storage",
    "Tool",
    "format",
    "parse",
    "rewrite",
    "walk",
]


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext pybash` calls this."""
    import_module("pybash.browser.notebook").load(ipython)


def __getattr__(name: str) -> Any:
    for module, names in _ON_FIRST_USE.items():
        if name in names.split():
            return getattr(import_module(f"pybash.{module}"), name)
    raise AttributeError(f"module 'pybash' has no attribute {name!r}")
