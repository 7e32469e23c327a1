"""git in Chromium, against real git."""

import json
import shutil
from pathlib import Path

import pytest

from tests import recorded
from tests.commands.git.repositories import LOOKS, MAKE, OVERVIEW, make_packed, real

SCRIPTS = Path(__file__).parents[1] / "commands/git/git.sh"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="compares with real git")


@pytest.fixture(scope="module")
def run(js):
    def run(script, stdin=b""):
        call = f"new Bash({{ git: true }}).exec({json.dumps(script)}, {{ stdin: new Uint8Array({list(stdin)}) }})"
        return js(f"const {{ stdout, exitCode }} = await {call}; return {{ stdout, status: exitCode }}")

    return run


@pytest.mark.parametrize("name", recorded.cases(SCRIPTS))
def test_matches_real_git(run, name):
    assert run(recorded.cases(SCRIPTS)[name]) == recorded.expected(SCRIPTS)[name]


@needs_git
def test_real_git_accepts_our_repository(run, tmp_path):
    overview, archive = run(f"{{ {MAKE}; }} > /dev/null; {OVERVIEW}; echo =====; tar cz . | base64")["stdout"].split(
        "=====\n"
    )
    real(tmp_path, f"base64 -d <<< '{archive}' | tar xz --no-same-owner")
    assert real(tmp_path, "git fsck --strict --full 2>&1") == ""
    assert real(tmp_path, OVERVIEW) == overview


@needs_git
def test_a_packed_repository_reads_as_in_real_git(run, tmp_path):
    make_packed(tmp_path)
    archive, script = real(tmp_path, "tar cz . | base64").encode(), "; ".join(LOOKS)
    assert run(f"base64 -d | tar xz; {script}", archive) == {"stdout": real(tmp_path, script), "status": 0}
