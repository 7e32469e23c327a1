"""The quick ways to change a state, and to read and write many values, agree with the plain ones."""

import json
from random import Random

import pytest

from pybash import Bash
from pybash.commands.jq import engine, expressions, reader, writer
from pybash.commands.jq.folds import Folds
from tests.commands.jq.test_engine import jq, random_value

PATHS = [".", ".a", ".b", ".a.b", ".[$k]", ".a[$k]", ".c[0]", ".c[-1]", ".c[1:]", ".c[]", ".c[].a", ".a[]"]
STARTS = ["null", "{}", "$start", '{a: {b: [1]}, b: "", c: [{}, {a: [2]}]}']


def random_read(random):
    value = random.choice([*PATHS[:8], "$k", "1", "$start", "$start.a", "length", ".a?", ".z.z"])
    return random.choice(["{}", "{}", "[{}]", "{{a: {}}}", "{{($k): {}}}", "({} // [])"]).format(value)


def random_change(random, depth=2):
    path, value = random.choice(PATHS), random_read(random)
    forms = [f"{path} = {value}", f"{path} += {value}", f". + {value}", f". * {value}", f"del({path})", value]
    forms += [f'setpath(["a", $k]; {value})', f"{path} //= {value}", f"(. // {{}}) + {value}"]
    if depth:
        one, other = random_change(random, depth - 1), random_change(random, depth - 1)
        forms += [f"{one} | {other}", f"{path} |= {one}", f"if {value} then {one} else {other} end", f"twice({one})"]
        forms += [f"{value} as $old | {one} | .old = $old", f". as {{$a}} | {one} | .z = $a"]
        forms += [f"reduce $keys[] as $k (.; {one})", f"try {one} catch 0"]
    return f"({random.choice(forms)})"


def random_fold(random):
    start, change = random.choice(STARTS), random_change(random)
    fold = random.choice(
        [
            f"reduce $keys[] as $k ({start}; {change})",
            f"foreach $keys[] as $k ({start}; {change})",
            f"foreach $keys[] as $k ({start}; {change}; .a)",
            f'"b" as $k | {{n: 0, s: {start}}} | until(.n == 3; .n += 1 | .s |= {change})',
        ]
    )
    prelude = 'def twice(f): f | f; ["a", "b", "a"] as $keys | {a: {b: []}, c: [[1]]} as $start'
    return f"{prelude} | [try ({fold}) catch .], $start"


def test_a_state_changed_in_place_ends_as_a_copied_one_does(monkeypatch):
    random = Random(1)
    programs = [random_fold(random) for _ in range(300)]
    quick = [jq(program).output for program in programs]
    engine._compile.cache_clear()
    monkeypatch.setattr(Folds, "_change_in_place", lambda *_: False)
    monkeypatch.setattr(expressions, "_around_iteration", lambda _: None)
    for program, output in zip(programs, quick, strict=True):
        assert jq(program).output == output, program
    engine._compile.cache_clear()


@pytest.mark.parametrize(
    "fold",
    [
        "reduce $keys[] as $k ({}; .m[$k] = (.m[$k] // 0) + 1)",
        "reduce $keys[] as $k ({}; if .m | has($k) then . else .m[$k] = 1 end)",
        "reduce $keys[] as $k ({}; .all |= (. // []) + [$k] | .n += 1)",
        "reduce $keys[] as $k ([]; . + [$k])",
        "reduce $keys[] as $k ({}; . * {m: {($k): 1}})",
        'reduce $keys[] as $k ({}; setpath(["m", $k]; 1))',
        "reduce $keys[] as $k (INDEX($keys[]; .); del(.[$k]))",
        "reduce ($keys[] | [[.]]) as [$some] ({}; reduce $some[] as $k (.; .[$k] += 1))",
        "def note($k): .[$k] = 1; reduce $keys[] as $k ({}; note($k))",
        "foreach $keys[] as $k ({}; .[$k] += 1; .[$k])",
        "[] | until(length == 999; . + [1])",
    ],
)
def test_building_a_large_state_does_not_copy_it_at_each_step(fold, monkeypatch):
    copies = []
    for module in ("boxes", "operators", "paths"):
        monkeypatch.setattr(f"pybash.commands.jq.{module}.check", copies.append)
    monkeypatch.setattr("pybash.commands.jq.operators._LARGE", 100)
    monkeypatch.setattr("pybash.commands.jq.paths._SMALL", 100)
    assert jq(f"[range(999) | tostring] as $keys | [{fold}] | length > 0").stdout == "true\n"
    assert sum(size > 800 for size in copies) < 3


@pytest.mark.parametrize("options", [["-c"], [], ["-rS"], ["-Cc"]])
def test_lines_in_batches_are_read_and_written_as_single_ones_are(options, monkeypatch):
    random = Random(2)
    shapes = [lambda: random_value(random), lambda: {"a": random.choice(["x", "y\x7f"]), "b%": {"c": random.random()}}]
    faults = ["", "", "1 2", "[1,\n2]", "1,2", "nan", "-0", "1.50 ", "01", '"a\nb"', "{}\r"]
    inputs = [
        "".join(f"{line}\n" for line in [*(json.dumps(shape()) for _ in range(99)), fault, "3"])
        for shape in shapes
        for fault in faults
    ]

    def results():
        programs = [".", "[., input_line_number]", "[., input]"]
        return [Bash().exec("jq", args=[*options, each], stdin=text).output for text in inputs for each in programs]

    quick = results()
    monkeypatch.setattr(reader, "_one_a_line", lambda *_: None)
    monkeypatch.setattr(writer, "_FEW", 1 << 30)
    assert results() == quick
