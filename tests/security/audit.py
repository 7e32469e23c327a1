"""Runs scripts under an audit hook, and prints each host file, process or socket that is reached for.

    python -m tests.security.audit [CASES.jsonl ...]

Each line of a file has a `script`, and perhaps `files` and `env`. The recorded cases always run too.
"""

import json
import os
import sys
import sysconfig
from pathlib import Path

import pybash
from tests import recorded

PACKAGES = (*{sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")}, *pybash.__path__)
FORBIDDEN = ("socket.", "subprocess.", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.system", "pickle.")
FILE_EVENTS = ("open", "os.", "shutil.", "tempfile.", "glob.", "sqlite3.connect")


def is_allowed(event, arguments):
    if event.startswith(FORBIDDEN):
        return False
    if not event.startswith(FILE_EVENTS) or event == "sqlite3.connect/handle":
        return True
    path = os.fsdecode(arguments[0]) if isinstance(arguments[0], str | bytes | os.PathLike) else ""
    if event in ("os.listdir", "open") and path in sys.path:  # looking for a module
        return True
    return path == ":memory:" or (os.path.normpath(path).startswith(PACKAGES) and (event in ("open", "os.listdir")))


def main(paths):
    cases = [{"script": script} for path in recorded.FILES for script in recorded.cases(path).values()]
    cases += [json.loads(line) for path in paths for line in Path(path).read_text("utf-8").splitlines()]
    sys.dont_write_bytecode = True
    reached = {}
    sys.addaudithook(
        lambda event, arguments: is_allowed(event, arguments) or reached.setdefault(f"{event} {arguments}", case)
    )
    for case in cases:
        pybash.Bash(files=case.get("files"), env=case.get("env")).exec(case["script"], timeout=5)
    for what, case in reached.items():
        print(what, repr(case["script"][:200]))
    print(f"{len(cases)} scripts reached for {len(reached)} things of the host")
    return bool(reached)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
