"""Virtual filesystems: POSIX rules in `base`, over the storage of a subclass."""

from pybash.fs.base import FileSystem
from pybash.fs.deferred import Pending
from pybash.fs.errors import os_error
from pybash.fs.memory import InMemoryFs
from pybash.fs.nodes import Stat

__all__ = ["FileSystem", "InMemoryFs", "Pending", "Stat", "os_error"]
