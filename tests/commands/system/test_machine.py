"""What the commands say about the simulated machine, which has no real counterpart."""

import pytest

from pybash import Bash, Limits


@pytest.mark.parametrize(
    ("script", "stdout"),
    [
        ("whoami; id; id -gn; groups", "user\nuid=1000(user) gid=1000(user) groups=1000(user)\nuser\nuser\n"),
        ("uname; uname -nm; hostname; arch; nproc", "Linux\nsandbox x86_64\nsandbox\nx86_64\n1\n"),
        ("which ls; which -a env", "/usr/bin/ls\n/usr/bin/env\n/bin/env\n"),
        ("sleep 5 & sleep 0.01; ps -o args= -p $!; kill $!", "sleep 5\n"),
        ("watch -t -g -n 0.1 'echo x >> f; wc -l < f'", "1\n2\n"),
        ("df -h --output=size,target", " Size Mounted on\n 1.0G /\n"),
        ("mkdir d; echo x > d/f; du -a d; ls -s d", "4\td/f\n8\td\ntotal 4\n4 f\n"),
    ],
)
def test_output(script, stdout):
    assert Bash().exec(script).stdout == stdout


@pytest.mark.parametrize(
    "script",
    [
        "bc <<< 'while (1) {}'",
        "bc -l <<< 'scale = 40000; a(1)'",
        "factor 1000000000000000000000000000156000000000000000000000000005643",
        "seq inf > /dev/null",
        "dd if=/dev/zero of=/dev/null",
        "cp /dev/zero /dev/null",
        "gzip < /dev/zero > /dev/null",
    ],
)
def test_endless_work_meets_the_timeout(script):
    assert Bash(limits=Limits(timeout=0.05)).exec(script).limit == "timeout"
