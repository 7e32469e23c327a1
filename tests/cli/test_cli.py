import json
import os
import subprocess

import pytest

from tests.programs import PYBASH

pytestmark = pytest.mark.host_only


@pytest.fixture
def run(tmp_path):
    (tmp_path / "a.txt").write_text("one\n")

    def run(*arguments, stdin=b""):
        done = subprocess.run([PYBASH, *arguments], input=stdin, capture_output=True, cwd=tmp_path, timeout=30)
        return done.returncode, done.stdout.decode("latin-1"), done.stderr.decode()

    return run


def test_the_three_ways_to_give_a_script(run, tmp_path):
    assert run("-c", r"echo $0 $1 $PWD; cat - a.txt; printf '\xff'; exit 4", "name", "-x", stdin=b"in\n")[:2] == (
        4,
        "name -x /home/user/project\nin\none\n\xff",
    )
    (tmp_path / "windows.sh").write_bytes(b"\xef\xbb\xbfif true; then\r\n  echo $0 $1\r\nfi\r\n")
    assert run("windows.sh", "--json")[:2] == (0, "windows.sh --json\n")
    assert run("-e", stdin=b"echo a\nfalse\necho b\n")[:2] == (1, "a\n")


def test_the_disk_changes_only_under_a_writable_mount(run, tmp_path):
    (tmp_path / "out").mkdir()
    mounts = ["--mount-rw", "out:/out", "--mount-ro", "out"]
    status, stdout, stderr = run(*mounts, "--diff", "-c", "echo two > a.txt; cp a.txt /out; rm /mnt/out/a.txt")
    assert (status, stdout) == (1, "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n")
    assert "Read-only" in stderr
    assert ((tmp_path / "a.txt").read_text(), (tmp_path / "out/a.txt").read_text()) == ("one\n", "two\n")


def test_json_limits_and_policy(run, tmp_path):
    reply = json.loads(run("--json", "--cwd", "/tmp", "--env", "A=1", "-c", "echo $A $PWD; echo e >&2; exit 3")[1])
    assert reply == {"stdout": "1 /tmp\n", "stderr": "e\n", "exitCode": 3}
    assert run("--limit", "commands=5", "-c", "while :; do :; done")[0] == 126
    (tmp_path / "pybash.config.json").write_text('{"commands": {"deny": ["cat"]}}')
    assert "refused by policy" in run("-c", "cat a.txt")[2]


@pytest.mark.parametrize("arguments", [["missing.sh"], ["--root", "missing", "-c", ":"], ["--limit", "x=1", "-c", ":"]])
def test_mistakes_get_a_message(run, arguments):
    status, _, stderr = run(*arguments)
    assert (status, stderr.count("\n"), stderr[:8]) == (2, 1, "pybash: ")


def test_output_streams_and_stops_when_the_reader_leaves(tmp_path):
    with subprocess.Popen([PYBASH, "-c", "yes"], stdout=subprocess.PIPE, cwd=tmp_path) as child:
        assert child.stdout.readline() == b"y\n"
        child.stdout.close()
        assert child.wait(10) == 141


def test_fmt(run, tmp_path):
    (tmp_path / "s.sh").write_text("a&&b # c")
    assert run("fmt", "--check", "s.sh")[:2] == (1, "s.sh\n")
    run("fmt", "-w", "s.sh")
    assert (tmp_path / "s.sh").read_text() == "a && b # c\n"
    assert run("fmt", stdin=b"if")[0] == 2


def test_the_interactive_shell(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    (tmp_path / "unusual.txt").write_text("in the file\n")
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    shell = pexpect.spawn(PYBASH, cwd=tmp_path, env=env, encoding="utf-8", timeout=20)
    prompt = r"pybash:~/project\$"
    for keys, expected in [
        ("n=$((n + 21)); echo =$n=\r", "=21="),
        ("\x1b[A\r", "=42="),  # history
        ("cat unus\t", "ual.txt"),  # completion
        ("\r", "in the file"),
        ("for i in 1; do\r", ">"),
        ("echo $((i + 99)); done\r", "100"),
        ("echo $((5 * 11)); read line\r", "55"),
        ("\x03", prompt),
        ("echo $((n + 1)); curl\r", r"43[\s\S]*curl: command not found"),
    ]:
        shell.delaybeforesend = 0.4
        shell.send(keys)
        shell.expect(expected)
    shell.send("exit 5\r")
    shell.expect(pexpect.EOF)
    assert shell.wait() == 5
