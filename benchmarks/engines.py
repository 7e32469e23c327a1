"""The shells under test. Each times a script in a new shell, whose set-up is not counted."""

import asyncio
import atexit
import json
import os
import posixpath
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from select import select
from time import perf_counter

HOME = "/home/user"
PATIENCE = 8  # seconds, after which a JavaScript shell counts as having failed
PLENTY = 10**9  # the peers' default limits would end the larger workloads


def _timed(run, script):
    start = perf_counter()
    stdout = run(script).stdout
    return perf_counter() - start, stdout


def _absolute(files):
    return {posixpath.join(HOME, path): content for path, content in files.items()}


def pybash(script, files):
    from pybash import Bash

    return _timed(Bash(files=files).exec, script)


def pybash_async(script, files):
    from pybash import Bash

    async def run():
        bash, start = Bash(files=files), perf_counter()
        stdout = (await bash.exec_async(script)).stdout
        return perf_counter() - start, stdout

    return asyncio.run(run())


def bashkit(script, files):
    from bashkit import Bash, ExecutionProfile

    limits = {"max_commands": PLENTY, "max_loop_iterations": PLENTY, "max_memory": PLENTY, "sqlite": True}
    shell = Bash(username="user", cwd=HOME, files=_absolute(files), profile=ExecutionProfile.Interactive, **limits)
    return _timed(shell.execute_sync, script)


def _in_directory(command, script, files):
    """The time includes starting the process."""
    with tempfile.TemporaryDirectory() as home:
        for name, content in files.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_text(content, encoding="utf-8")
        env = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", "TZ": "UTC"}
        options = {"cwd": home, "env": env, "stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
        return _timed(lambda text: subprocess.run([*command, "-c", text], **options), script)


gnu_bash = partial(_in_directory, ["bash"])


@cache
def _node(engine):
    command = ["node", Path(__file__).with_name("engines.js"), engine]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def _on_node(engine):
    def run(script, files):
        child = _node(engine)
        print(json.dumps({"script": script, "files": _absolute(files)}), file=child.stdin, flush=True)
        if not select([child.stdout], [], [], PATIENCE)[0]:
            child.kill()
            _node.cache_clear()
            return PATIENCE, None
        return tuple(json.loads(child.stdout.readline()))

    return run


@cache
def _page():
    from benchmarks.chromium import new_page

    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(new_page())


def in_chromium(script, files):
    timer = """async ([script, options]) => {
        const shell = new (await import("/dist/site/pybash.js")).Bash(JSON.parse(options));
        await shell.ready;
        const start = performance.now();
        const { stdout } = await shell.exec(script);
        return [(performance.now() - start) / 1000 || 5e-5, stdout]; // its clock counts in steps of 0.1 ms
    }"""
    return _page().evaluate(timer, [script, json.dumps({"files": _absolute(files), "cwd": HOME})])


ENGINES = {
    "pybash": pybash,
    "pybash-async": pybash_async,
    "pybash-cli": partial(_in_directory, [sys.executable, "-m", "pybash"]),
    "pybash-chromium": in_chromium,
    "bashkit": bashkit,
    "bash": gnu_bash,
} | {name: _on_node(name) for name in ("just-bash", "pybash-web", "bashkit-wasm")}
