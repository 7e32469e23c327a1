"""No pattern hangs the host: hard ones take linear time, and the rest end at the deadline."""

import pytest

from pybash import Bash, Limits
from pybash.pattern import compile_regex, watchdog
from pybash.pattern.glob import compile_glob

HARD = ["(a|aa)+b", "(a*)*b", "(a+)+b", "a*a*a*a*a*b", "(a|a?)+b", "(.*a){3}b", "a|a*b"]


class Counter:
    """The matcher looks at the budget every few thousand steps, so this counts its work without a clock."""

    checks = 0

    def check_time(self):
        self.checks += 1

    def reserve(self, size):
        pass


def work(regex, text):
    counter = Counter()
    token = watchdog.BUDGET.set(counter)
    try:
        assert all(found[0] in "ab" for found in regex.finditer(text))
    finally:
        watchdog.BUDGET.reset(token)
    return counter.checks


@pytest.mark.parametrize("source", HARD)
def test_work_grows_in_step_with_the_text(source):
    regex = compile_regex(source, "ere")
    small, large = (work(regex, "a" * length + "\nb") for length in (10_000, 100_000))
    assert large <= 12 * small + 12


@pytest.mark.parametrize(
    "source",
    [r"[0-9]+\.[0-9]+", r'"[^"]*"', r"^(.*)=(.*)$", r"[a-z.]+@[a-z.]+\.[a-z]{2,}", "ERROR|WARN", r"([0-9]{1,3}\.){3}"],
)
def test_usual_patterns_run_on_re(source):
    assert compile_regex(source, "ere").safe_length >= 256


def test_a_glob_with_many_stars_is_quick():
    assert not compile_glob("*a*a*a*a*a*a*a*b?").matches("b" + "a" * 20_000)


@pytest.mark.parametrize(
    "script",
    [
        r"printf '%0999d\n' 0 | grep '^\(.*\)\(.*\)\(.*\)\(.*\)\1\2\3\4[^0]'",
        "echo | sed ':a;ba'",
        "awk 'BEGIN { while (1); }'",
        "awk 'function f(n) { return n ? f(n - 1) + f(n - 1) : 1 } BEGIN { f(99) }'",
    ],
)
def test_endless_work_ends_at_the_deadline(script):
    assert Bash(limits=Limits(timeout=0.2)).exec(script).limit == "timeout"


@pytest.mark.parametrize(
    "script",
    [
        "echo x | sed ':a;s/.*/&&/;ta'",
        "echo x | sed ':a;h;G;ba'",
        "echo x | sed ':a;s/x/xxxxxxxx/g;ta'",
        "awk 'BEGIN { s = 1; while (1) s = s s }'",
        "awk 'BEGIN { s = 1; while (1) gsub(/1/, 1111, s) }'",
        "awk 'BEGIN { while (1) a[i++] }'",
        "awk 'function f(  a) { while (1) a[i++] } BEGIN { f() }'",
        "awk 'BEGIN { $1e9 = 1 }'",
        "awk 'BEGIN { printf \"%999999999d\", 1 }'",
        "awk 'BEGIN { s = sprintf(\"%999999s\", 1); while (1) a[i++] = tolower(s) }'",
    ],
)
def test_endless_growth_ends_at_the_memory_limit(script):
    assert Bash(limits=Limits(memory=8 << 20)).exec(script).limit == "memory"


def test_one_long_string_in_many_elements_is_charged_once():
    script = "awk 'BEGIN { s = sprintf(\"%99999s\", 1); while (i < 9999) a[i++] = s; print i }'"
    assert Bash(limits=Limits(memory=8 << 20)).exec(script).stdout == "9999\n"


def test_output_before_a_limit_is_kept():
    assert Bash(limits=Limits(steps=9999)).exec("awk 'BEGIN { print 1; while (1); }'").stdout == "1\n"


def test_endless_recursion_ends_at_the_depth_limit():
    assert Bash().exec("awk 'function f() { f() } BEGIN { f() }'").limit == "call_depth"


def test_timeout_interrupts_awk_and_sed():
    script = "timeout 0.05 awk 'BEGIN { while (1); }'; echo $?; echo | timeout 0.05 sed ':a;ba'; echo $?"
    assert Bash().exec(script).stdout == "124\n124\n"
