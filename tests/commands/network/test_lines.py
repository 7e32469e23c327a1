"""The requests, output and status of everyday command lines are those of the real tools."""

import json

import pytest

from pybash import Bash, Network
from tests.commands.network.wire import HERE, LINES, observe

pytestmark = pytest.mark.host_only
EXPECTED = json.loads((HERE / "lines.json").read_text("utf-8"))


def run(script, url):
    result = Bash(network=Network([url], methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"])).exec(script)
    return {"stdout": result.stdout_bytes.decode("utf-8", "backslashreplace"), "status": result.exit_code}


@pytest.mark.parametrize("line", LINES)
def test_line(line):
    assert observe(run, line) == EXPECTED[line]
