import os
import pickle
import random
import re
import shutil
import subprocess

import pytest

from pybash import Bash, Network, OverlayFs, ReadWriteFs, Response

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="compares with real git")


def real(directory, script):
    env = {"PATH": os.environ["PATH"], "HOME": str(directory), "GIT_CONFIG_NOSYSTEM": "1", "TZ": "UTC"}
    env |= {f"GIT_{role}_{field}": "x" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
    done = subprocess.run(["bash", "-ec", script], cwd=directory, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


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
    script = """git init; mkdir -p a/b; echo 1 > a/b/c; echo 2 > a.txt; echo 3 > a0; ln -s a0 link; git add .
        git commit -m one; git switch -c side; echo 4 > é; git add .; git commit -m two; git switch master
        git merge --no-ff side; git tag -am tag v1; echo 5 > a0; touch new; git stash -u; echo 6 > a0"""
    bash = Bash(git=True, fs=ReadWriteFs(tmp_path))
    ours(bash, script)
    assert real(tmp_path, "git fsck --strict --full 2>&1") == ""
    look = "git status; git log --all --format='%H %s' | sort; git stash list"
    assert ours(bash, look) == real(tmp_path, look)


@pytest.mark.host_only
@needs_git
def test_a_packed_repository_reads_as_in_real_git(tmp_path):
    chance = random.Random(1)
    files = {f"d{n % 2}/f{n}.py": [f"    line {n} {at}\n" for at in range(80)] for n in range(6)}
    real(tmp_path, "git init; mkdir d0 d1")
    for step in range(13):
        for name in chance.sample(sorted(files), 3):
            at = chance.randrange(70)
            files[name][at : at + chance.randrange(4)] = [f"def f{step}():\n", f"    return {at}\n"]
            (tmp_path / name).write_text("".join(files[name]))
        if step < 12:
            real(tmp_path, f"git add .; git commit -m 'step {step}'")
    real(tmp_path, "git tag -am v v1; git gc; touch extra")
    bash = Bash(git=True, fs=OverlayFs(tmp_path))
    for command in "status", "log --decorate --stat -p", "diff", "diff HEAD~5 -- d1", "show v1":
        assert ours(bash, f"git {command}") == real(tmp_path, f"git {command}")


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
