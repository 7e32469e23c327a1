import pickle
import re
import shutil
import subprocess

import pytest

from pybash import Bash, Network, OverlayFs, ReadWriteFs, Response
from tests.commands.git.repositories import LOOKS, MAKE, OVERVIEW, make_packed, real

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="compares with real git")


def ours(bash, script):
    result = bash.exec("set -e; " + script)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_it_is_off_by_default_and_copies_keep_it():
    assert "Bash(git=True)" in Bash().exec("git status").stderr
    for copy in Bash(git=True).fork(), pickle.loads(pickle.dumps(Bash(git=True))):
        assert copy.exec("git --version").stdout.startswith("git version")


@pytest.mark.host_only
@needs_git
def test_real_git_accepts_our_repository(tmp_path):
    bash = Bash(git=True, fs=ReadWriteFs(tmp_path))
    ours(bash, MAKE)
    assert real(tmp_path, "git fsck --strict --full 2>&1") == ""
    assert ours(bash, OVERVIEW) == real(tmp_path, OVERVIEW)


@pytest.mark.host_only
@needs_git
def test_a_packed_repository_reads_as_in_real_git(tmp_path):
    make_packed(tmp_path)
    bash = Bash(git=True, fs=OverlayFs(tmp_path))
    for command in LOOKS:
        assert ours(bash, command) == real(tmp_path, command)


@pytest.mark.parametrize("damage", ["echo x > .git/index", "echo '[' > .git/config", "truncate -s5 .git/objects/??/*"])
def test_damage_is_reported(damage):
    result = Bash(git=True).exec(f"git init -q; touch a; git add a; git commit -qm a; {damage}; git status")
    assert (result.exit_code, result.stderr[:6]) == (128, "fatal:")


@pytest.mark.parametrize("path", ["../out", ".git/hooks/x", "link/x"])
def test_a_patch_stays_in_the_work_tree(path):
    patch = f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+x\n"
    bash = Bash(git=True)
    assert bash.exec("git init -q; ln -s /tmp link; git apply", stdin=patch).exit_code != 0
    assert bash.exec(f"test -e {path}").exit_code == 1


@pytest.mark.host_only
@needs_git
def test_remotes_over_http_with_real_git_as_the_server(tmp_path):
    def server(request):
        service = re.search("git-([a-z]+-pack)$", request.url)[1]
        is_greeting = request.method == "GET"
        argv = ["git", service, "--stateless-rpc", *["--advertise-refs"] * is_greeting, tmp_path / "hub"]
        output = subprocess.run(argv, input=request.body or b"", capture_output=True, check=True).stdout
        return Response(headers=[("Content-Type", f"application/x-git-{service}-result")], body=output)

    grow = "seq $((500 + n)) > f; git add f; git commit -m $n"
    real(tmp_path, f"git init w; cd w; for n in 1 2 3; do {grow}; done; git gc; git clone --bare . ../hub")
    bash = Bash(git=True, network=Network(["https://example.com/"], methods=["GET", "POST"], transport=server))
    ours(bash, f"git clone https://example.com/a.git; git clone --depth 1 https://example.com/b; cd a; n=4; {grow}")
    assert ours(bash, "git -C a push; cd b; git pull -q; git log --format=%s; tail -1 f") == "4\n3\n504\n"
    assert real(tmp_path, "cd hub; git fsck --strict; git log --format=%s") == "4\n3\n2\n1\n"
    assert "network access denied" in bash.exec("git clone https://example.org/c").stderr
