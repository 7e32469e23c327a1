import json
from random import Random

import pytest

from pybash import Bash, Limits
from pybash.commands import Arguments, command
from pybash.commands.catalog import declaration
from pybash.commands.declaration import DECLARED
from pybash.commands.jq.engine import Engine, compile_program
from pybash.commands.jq.parser import builtin_names
from pybash.compiler import codegen


def jq(program, stdin="null", **limits):
    return Bash(limits=Limits(**limits)).exec("jq", args=["-c", program], stdin=stdin)


@pytest.mark.parametrize(
    "program",
    [
        "last(range(infinite))",
        "def f: f; f",
        "until(false; .)",
        "last(repeat(1))",
        "[range(99)] | last(combinations(9))",
    ],
)
def test_endless_programs_run_out_of_steps(program):
    assert jq(program, steps=20_000).limit == "steps"


@pytest.mark.parametrize(
    "program",
    [
        "[range(infinite)]",
        "first([range(infinite)][])",
        "def f: [range(infinite)] | f; f",
        '"x" | until(false; . + .)',
        '"x" | until(false; "\\(.)\\(.)")',
        '[range(1e4) | "x" * 1e5]',
        "reduce range(40) as $_ (0; [., .]) | tojson",
        "reduce range(40) as $_ (0; {a: ., b: .})",
        "reduce range(40) as $_ (0; [., .]) | flatten",
        '"\\\\" | until(false; tojson)',
        ".[1e8] = 1",
    ],
)
def test_greedy_programs_run_out_of_memory(program):
    assert jq(program, memory=2 << 20, timeout=10).limit == "memory"


@pytest.mark.parametrize("use", [". == $other", "[., $other] | sort", "contains($other)", "[.] - [$other]"])
def test_comparing_exponentially_shared_values_times_out(use):
    program = f"def big: reduce range(60) as $_ (0; [., .]); big as $other | big | {use}"
    assert jq(program, timeout=0.1).limit in ("timeout", "memory")


def test_deep_recursion_and_deep_data_end_in_limits():
    assert jq("def f: 1 + f; f", call_depth=10).limit == "call_depth"
    assert jq("reduce range(1500) as $_ (0; [.])").limit == "nesting"
    assert "Exceeds depth limit" in jq(".", "[" * 20_000).stderr


def test_timeout_interrupts_a_program():
    assert Bash().exec("timeout 0.05 jq -n 'last(repeat(1))'; echo $?").stdout == "124\n"


def test_no_text_of_a_program_reaches_the_generated_source(monkeypatch):
    sources, compile_body = [], codegen._compile
    monkeypatch.setattr(codegen, "_compile", lambda body, count: sources.append(body) or compile_body(body, count))
    program = 'def zebra($zebra): label $zebra | {zebra: $zebra} | .zebra + "zebra\\(1)"; zebra("zebra")'
    assert jq(program).stdout == '"zebrazebra1"\n'
    assert sources
    assert not any("zebra" in source for source in sources)


def random_value(random, depth=3):
    kind = random.randrange(7 if depth else 5)
    if kind == 5:
        return [random_value(random, depth - 1) for _ in range(random.randrange(4))]
    if kind == 6:
        return {repr(random_value(random, 0)): random_value(random, depth - 1) for _ in range(random.randrange(4))}
    text = "".join(random.choices('a%s"\\\n\0é😀', k=random.randrange(5)))
    return [None, random.random() < 0.5, random.randrange(-9, 9), random.uniform(-9, 9), text][kind]


@pytest.mark.parametrize("program", [".", "tojson | fromjson", "fromstream(tostream)", "walk(.)", ".. |= ."])
def test_values_survive_round_trips(program):
    random = Random(program)
    values = [random_value(random) for _ in range(200)]
    output = jq(program, "\n".join(map(json.dumps, values))).stdout
    assert [json.loads(line) for line in output.split("\n")[:-1]] == values


@pytest.mark.parametrize(
    ("options", "style"), [([], {"indent": 2}), (["-cS"], {"separators": ",:", "sort_keys": True})]
)
def test_long_arrays_of_records_print_as_short_ones_do(options, style):
    random = Random(1)
    rows = [
        {"n%": n, "b": {"s": f"é{n}", "e": {}}, "tags": ["x"] * (n % 3), "any": random_value(random)} for n in range(99)
    ]
    output = Bash().exec("jq", args=[*options, "."], stdin=json.dumps(rows)).stdout
    assert output == json.dumps(rows, ensure_ascii=False, **style) + "\n"


def test_builtins_give_values_or_jq_errors_for_any_operands():
    samples = '[null, true, -1, 2.5, nan, "", "a%(", [], [1, "a", [null]], {}, {"a": {"b": 1}}]'
    endless = ("repeat", "recurse", "while", "until", "range", "halt", "input", "debug", "stderr", "_")
    names = {*json.loads(jq("builtins").stdout), *builtin_names()}
    for name, arity in sorted(key.split("/") for key in names if not key.startswith(endless)):
        call = name + f"({'; '.join((['$a', '$b'] * 2)[: int(arity)])})" * (arity != "0")
        second = "$s[]" if int(arity) > 1 else "0"
        result = jq(f"{samples} as $s | [$s[] as $a | {second} as $b | $s[] | try {call} catch 0] | tojson | 0")
        assert (name, result.stdout, result.stderr) == (name, "0\n", "")


def test_other_commands_can_use_the_engine(monkeypatch):
    monkeypatch.setitem(DECLARED, "jq", declaration("jq"))  # put back afterwards

    @command("jq")
    async def add_one(ctx, options: Arguments):
        engine = Engine(ctx, await compile_program(ctx, ".[] + $n", ["n"]), {"n": 1})
        await ctx.stdout.print(repr(await engine.evaluate([1, 2])))

    assert Bash().exec("jq").stdout == "[2, 3]"
