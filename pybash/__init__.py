"""A sandboxed bash with a virtual filesystem, in pure Python."""

__version__ = "0.1.0"

from pybash.bash import Bash
from pybash.fs import InMemoryFs
from pybash.limits import Limits
from pybash.result import Result

__all__ = ["Bash", "InMemoryFs", "Limits", "Result"]
