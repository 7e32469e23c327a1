"""Runs inside Pyodide, for test_python_suite.py: pytest on one share of the tests that need no host."""

import os
import sys

sys.path[:0] = ["/project", "/libraries"]
sys.pycache_prefix, sys.dont_write_bytecode = "/cache", False
os.chdir("/project")

import pytest  # noqa: E402

status = pytest.main(
    [
        "-q",
        "-m",
        "not host_only",
        "--capture=sys",
        "-p",
        "no:cacheprovider",
        "-p",
        "no:faulthandler",
        "--tb=short",
        "--durations=8",
        *sys.argv[1:],
    ]
)
assert status == 0, f"pytest ended with {status!r}"
