"""Runs inside Pyodide, for test_python_suite.py: pytest on one share of the tests that need no host."""

import os
import sys

sys.path[:0] = ["/project", "/libraries"]
sys.pycache_prefix, sys.dont_write_bytecode = "/cache", False
os.chdir("/project")

import pytest  # noqa: E402

SHARE, SHARES = map(int, sys.argv[1:])


class Share:
    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = items[SHARE::SHARES]


options = ["-q", "-rfEs", "--tb=short", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
status = pytest.main([*options, "-m", "not host_only", "--ignore", "tests/browser"], plugins=[Share()])
assert status == 0, f"pytest ended with {status!r}"
