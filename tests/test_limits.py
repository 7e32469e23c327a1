import tracemalloc

import pytest

from pybash import Bash, Limits

MIB = 1 << 20


@pytest.mark.parametrize(
    ("limit", "value", "script"),
    [
        ("timeout", 0.1, "while :; do :; done"),
        ("timeout", 0.1, "sleep 9 &"),
        ("commands", 500, "f() { :; }; while :; do (f); done"),
        ("loop_iterations", 500, "for ((;;)); do eval 'for i in 1; do :; done'; done"),
        ("output", 1000, "yes"),
        ("filesystem", MIB, "yes > f"),
        ("files", 500, "touch f{1..600}"),
        ("words", 1000, "echo {1..40}{1..40}"),
        ("script_size", 100, 'eval "$(yes : | head -99)"'),
        ("nesting", 200, "( " * 5000),
        ("nesting", 200, "echo " + '"$(' * 5000),
        ("nesting", 200, "echo $((" + "(" * 300 + "1" + ")" * 300 + "))"),
        ("call_depth", 200, "f() { f; }; f"),
        ("call_depth", 200, "s='eval $s'; eval $s"),
        ("memory", 8 * MIB, "s=x; while :; do s=$s$s; done"),
        ("memory", 8 * MIB, 'a=(x); while :; do a+=("${a[@]}"); done'),
        ("memory", 8 * MIB, "s=$(yes)"),
        ("memory", 8 * MIB, "printf %999999999s"),
        ("processes", 50, "f() { f | f; }; f"),
        ("descriptors", 50, "while :; do exec {fd}< /dev/null; done"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_limit_ends_the_script_and_names_itself(limit, value, script):
    bash = Bash(limits=Limits(**{limit: value}))
    result = bash.exec("echo start\n" + script)
    assert (result.limit, result.exit_code) == (limit, 124 if limit == "timeout" else 126)
    assert f"Limits({limit}=" in result.stderr
    assert result.stdout.startswith("start\n")
    assert bash.exec("echo usable").stdout == "usable\n"


def test_the_deepest_allowed_recursion_works():
    assert (
        Bash().exec("f() { if (($1)); then eval 'f $(($1 - 1))'; else echo bottom; fi; }; f 199").stdout == "bottom\n"
    )


def test_a_deadlock_ends_with_a_message():
    result = Bash().exec("mkfifo p; cat p")
    assert result.exit_code == 126
    assert "deadlock" in result.stderr


def test_a_pipe_streams_in_constant_memory():
    bash = Bash()
    bash.exec("yes | head -c 1 | wc -c")
    tracemalloc.start()
    result = bash.exec("yes | head -c 200000000 | wc -c")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.stdout == "200000000\n"
    assert peak < 5 * MIB
