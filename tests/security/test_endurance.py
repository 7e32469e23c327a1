"""Heavy but ordinary use, under the default limits."""

# ruff: noqa: E501 - the scripts are single lines

import asyncio
import gc
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from pybash import Bash, Limits

ON_PYODIDE = sys.platform == "emscripten"
MAKE_100_MB = "seq -f '%.0f the quick brown fox jumps over the lazy dog, and then it does all of that once again, twice' 1000000 > f"


@pytest.mark.host_only
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("for ((i = 0; i < 1000000; i++)); do ((n += i)); done; echo $n", "499999500000\n"),
        ("yes | head -c 3000000000 | wc -c", "3000000000\n"),
        ("mkdir d{1..100}; for d in d*; do touch $d/{1..1000}; done; find . -type f | wc -l", "100000\n"),
        (MAKE_100_MB + "; grep fox f | sed s/fox/cat/ | awk '{ print $0, NF }' | sort | wc -l", "1000000\n"),
    ],
    ids=["loop", "pipe", "files", "text"],
)
def test_heavy_work_fits(script, expected):
    assert Bash().exec(script).output == expected


@pytest.mark.parametrize("mode", ["one shell", "one session", "new shells"])
def test_memory_stays_flat(mode):
    shared = Bash(session=mode == "one session")

    def blocks_after(first, calls):
        for n in range(first, first + calls):
            bash = Bash() if mode == "new shells" else shared
            assert bash.exec(f"v=$(echo {n}); echo $v > f; rm f; echo $v").stdout == f"{n}\n"
        gc.collect()
        return sys.getallocatedblocks()

    calls = (100_000 if mode == "one shell" else 10_000) // (10 if ON_PYODIDE else 1)
    warm = blocks_after(0, 500)
    assert blocks_after(500, calls) - warm < 500


@pytest.mark.host_only
def test_many_shells_at_once():
    def script(n):
        return (
            f"echo {n} > f; sleep 0.01; seq $(cat f) | awk '{{ s += $1 }} END {{ print s }}' | sed 's/$/!/' | jq -R ."
        )

    async def together():
        return await asyncio.gather(*(Bash().exec_async(script(n)) for n in range(1, 1001)))

    with ThreadPoolExecutor(8) as threads:
        for results in (asyncio.run(together()), threads.map(lambda n: Bash().exec(script(n)), range(1, 1001))):
            assert [result.output for result in results] == [f'"{n * (n + 1) // 2}!"\n' for n in range(1, 1001)]


@pytest.mark.host_only
@pytest.mark.parametrize("calls", [1, 30])
@pytest.mark.parametrize(
    "script",
    [
        """awk 'function f(n) { return n && f(n - 1) } BEGIN { s = "x"; while (length(s) < 1e7) s = s s; f(1) }';""",
        """jq -n '("x" * 2e7) as $s | def f: if . > 0 then . - 1 | f else $s | length end; 2 | f';""",
    ],
    ids=["awk", "jq"],
)
def test_what_finished_commands_held_is_freed(script, calls):
    bash = Bash(limits=Limits(memory=64 << 20))
    script = (
        """awk 'function f(n) { return n && f(n - 1) } BEGIN { s = "x"; while (length(s) < 1e7) s = s s; f(1) }';"""
    )
    tracemalloc.start()
    try:
        assert not any(bash.exec(script * (30 // calls)).exit_code for _ in range(calls))
        assert tracemalloc.get_traced_memory()[1] < 2 * bash.limits.memory
    finally:
        tracemalloc.stop()
