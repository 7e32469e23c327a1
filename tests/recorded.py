"""Scripts whose expected results come from real bash.

A `.sh` file under tests/ holds cases that each start with a `### name` line. Each runs in an empty directory,
after what precedes the first case. Its standard output and status are kept in the `.json` file beside it. To record
them with the tools on PATH:

    python -m tests.recorded [FILE.sh ...]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FILES = sorted(Path(__file__).parent.rglob("*.sh"))


def cases(path):
    prelude, *parts = re.split(r"^### (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    names, scripts = parts[::2], [prelude + script for script in parts[1::2]]
    assert len(set(names)) == len(names), f"{path} uses a name twice"
    return dict(zip(names, scripts, strict=True))


def expected(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def run_real_bash(script):
    """Standard output and status, as an ordinary user would get them."""
    with tempfile.TemporaryDirectory() as top:
        home, file = Path(top, "home"), Path(top, "script")
        home.mkdir()
        file.write_text(script, encoding="utf-8")
        user = {}
        if os.geteuid() == 0:  # root would pass every permission check
            user = {"user": 1000, "group": 1000, "extra_groups": []}
            for path in (top, home):
                os.chown(path, 1000, 1000)
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "TZ": "UTC"}
        done = subprocess.run(
            ["bash", file], cwd=home, env=env, input=b"", capture_output=True, timeout=20, umask=0o022, **user
        )
    return {"stdout": done.stdout.decode("utf-8", "backslashreplace"), "status": done.returncode}


def record(path):
    rows = [
        f"{json.dumps(name)}: {json.dumps(run_real_bash(script), ensure_ascii=False)}"
        for name, script in cases(path).items()
    ]
    path.with_suffix(".json").write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or FILES):
        record(path)
