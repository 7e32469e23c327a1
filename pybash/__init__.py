"""A sandboxed bash with a virtual filesystem, in pure Python."""

__version__ = "0.1.0"
