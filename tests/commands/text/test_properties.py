"""Random input, compared with the GNU tools where they are installed."""

import shutil
import sys
from random import Random

import pytest

from pybash import Bash
from pybash.commands.text import sort
from tests.recorded import run_real_bash

needs_gnu = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("diff"), reason="needs the GNU tools")
PIECES = [
    "a",
    "B",
    "word",
    "end.",
    "(x)",
    "1",
    "-2.5",
    "10",
    "3K",
    "v1.2",
    ",",
    ",",
    " ",
    " ",
    " ",
    "  ",
    "\t",
    "\n",
    "\n",
]


def edited_pair(random):
    kinds = random.choice([2, 4, 30])
    old = [random.randrange(kinds) for _ in range(random.choice([3, 15, 80]))]
    new = list(old)
    for _ in range(random.randrange(1, 6)):
        start = random.randrange(len(new) + 1)
        fresh = [random.randrange(kinds * random.choice([1, 1, 50])) for _ in range(random.choice([0, 1, 3, 20]))]
        new[start : start + random.randrange(4)] = fresh
    return ["".join(f"{line}\\n" for line in lines) + "x" * (random.random() < 0.1) for lines in (old, new)]


def assert_same_as_gnu(scripts):
    script = "".join(f'{script}; echo "|$?|"\n' for script in scripts)
    ours, theirs = (text.split("|\n") for text in (Bash().exec(script).stdout, run_real_bash(script)["stdout"]))
    assert list(zip(scripts, ours, strict=False)) == list(zip(scripts, theirs, strict=False))


@needs_gnu
def test_diff_finds_the_hunks_that_gnu_does():
    random = Random(1)
    options = ["", "-u", "-U1", "-c", "-d"]
    pairs = [(*edited_pair(random), random.choice(options)) for _ in range(150)]
    assert_same_as_gnu([f"printf '{a}' > a; printf '{b}' > b; diff {how} -La -Lb a b" for a, b, how in pairs])


def test_patch_applies_what_diff_finds():
    random = Random(2)
    for _ in range(100):
        (old, new), how = edited_pair(random), random.choice(["", "-u", "-U0", "-c"])
        script = f"printf '{old}' > a; printf '{new}' > b; diff {how} a b > p; patch -s a p && cmp a b"
        assert Bash().exec(script).exit_code == 0, script


def test_diff_of_shuffled_files_is_right_when_it_gives_up_on_the_shortest():
    lines = [f"{number}\n" for number in range(3000)]
    files = {"a": "".join(lines), "b": "".join(Random(3).sample(lines, len(lines)))}
    assert Bash(files=files).exec("diff a b > p; patch -s a p && cmp a b").exit_code == 0


FILTERS = """sort -n; sort -k2,2 -k1nr; sort -t, -k2.2,3.1 -f; sort -hu; sort -V; sort -bk2; uniq -cf1; cut -d, -f2-
fmt -w20; fmt -w40 -u; fmt -t -w30; fmt -c; fold -sw9; unexpand -a; unexpand -t3,7; expand -t3,7; nl -ba; tac; tail -n3
head -n -2; paste -sd,; od -c; tr -s ' a-z'; base64 -w9; wc; wc -L"""


@needs_gnu
@pytest.mark.parametrize("command", FILTERS.replace("\n", "; ").split("; "))
def test_filters_agree_with_gnu(command):
    random = Random(command)
    texts = ["".join(random.choices(PIECES, k=random.randrange(90))) for _ in range(12)]
    assert_same_as_gnu([f"printf %s '{text}' | {command}" for text in texts])


@pytest.mark.parametrize("fields", ["1", "2,4", "3-", "9"])
def test_cut_treats_a_regular_table_as_it_does_a_ragged_one(fields):
    files = {"table": "".join(f"{n},b,,d{n}\n" for n in range(500))}
    script = f"cmp <(cut -d, -f{fields} table) <(echo x | cat table - | cut -d, -f{fields} | head -n -1)"
    assert Bash(files=files).exec(script).exit_code == 0


@pytest.mark.parametrize("odd", ["7", "07", "7.0", " 7", "", "-0"])
def test_sort_breaks_ties_between_spellings_of_a_number(odd):
    lines = [*map(str, range(999, -1, -1)), odd]
    for order in (lines, lines[::-1]):
        output = Bash().exec("sort -n", stdin="\n".join(order) + "\n").stdout
        assert output.splitlines() == sorted(lines, key=lambda line: (float(line or 0), line))


@pytest.mark.parametrize(
    "keys", ["", "-r", "-n", "-k2,2n", "-k2,2nr -k1,1", "-k1,1 -k3,3rn", "-s -k2,2n", "-f", "-u -k2"]
)
@pytest.mark.parametrize("kinds", [4, 900])
def test_sort_gives_the_same_order_by_each_of_its_routes(keys, kinds, monkeypatch):
    random = Random(kinds)
    rows = [f"{random.choice('aAb12')} {random.randrange(kinds)}\t{random.choice([1, 2, ''])}\n" for _ in range(1200)]
    bash = Bash(files={"rows": "".join(rows)})
    usual = bash.exec(f"sort {keys} rows").stdout
    monkeypatch.setattr(sort, "_RUN", 16)
    in_runs = bash.exec(f"sort {keys} rows").stdout
    monkeypatch.setattr(sort, "_TOO_MANY", 0)
    assert usual == in_runs == bash.exec(f"sort {keys} rows").stdout
    assert bash.exec(f"sort -c {keys}", stdin=usual).exit_code == 0
    assert "-u" in keys or sorted(usual.splitlines(True)) == sorted(rows)
