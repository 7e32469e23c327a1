import subprocess
import sys

import pytest

from tests.security.runaways import TABLE, problem

SHARES = 4


@pytest.mark.host_only
@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("share", range(SHARES))
def test_every_runaway_ends_on_time_within_its_memory(share):
    command = [sys.executable, "-m", "tests.security.runaways", str(share), str(len(TABLE)), str(SHARES)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)


@pytest.mark.skipif(sys.platform != "emscripten", reason="the test above covers CPython")
@pytest.mark.parametrize(("reasons", "script"), TABLE, ids=range(len(TABLE)))
def test_every_runaway_ends_on_pyodide(reasons, script):
    assert problem(reasons, script, grace=3) is None
