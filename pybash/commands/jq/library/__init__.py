"""The builtins that are written in Python."""
