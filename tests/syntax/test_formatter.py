import random

import pytest

from pybash import Bash, format, parse, walk
from pybash.syntax import nodes

SIMPLE = [
    "echo a  'b  c'",
    "x=$((x+1))",
    "echo $x $(echo in # kept\n)",
    "! false",
    "false",
    "a=(1 # one\n2)",
    ">f echo z",
    "cat <f",
]
SIMPLE += ["[[ $x>1&&a ]]", "((x++))", "echo e 2>&1 |& cat", "(:)"]
COMPOUND = [
    "if {0}{n}then {1}{n}elif {2}{n}then :{n}else {0}{n}fi",
    "for i in 1 2{n}do {0}{n}done",
    "for ((j=0;j<2;j++)) do {0}{n}break{n}done 2>&1",
    "until {0}{n}true; do :{n}done",
    "case $x in 1|2) {0}{n};& (*) {1}{n}esac",
    "{{ {0}{n}}} && {1} || {2}",
    "( {0}{n}{1} ) | cat",
    "function g {{ {0}{n}}}",
    "{{ cat <<E; echo after\n body $x\nE\n{0}{n}}}",
]


def generate(chance, depth, comments):
    if not depth:
        return chance.choice(SIMPLE)
    comments.append(f"# note {len(comments)}.")
    ending = chance.choice(["; ", "\n", "\n\n\n", f" {comments[-1]}\n", f"\n  {comments[-1]}\n"])
    return chance.choice(COMPOUND).format(
        *(generate(chance, chance.randrange(depth), comments) for _ in range(3)), n=ending
    )


@pytest.mark.parametrize("seed", range(150))
def test_formatting_is_idempotent_and_keeps_comments_and_behaviour(seed):
    comments, chance = [], random.Random(seed)
    script = "x=1; : >f\n" + "\n".join(generate(chance, 3, comments) for _ in range(2))
    formatted = format(script)
    assert format(formatted) == formatted
    assert [formatted.count(comment) for comment in comments] == [script.count(comment) for comment in comments]
    before, after = Bash().exec(script), Bash().exec(formatted)
    assert (after.stdout, after.exit_code) == (before.stdout, before.exit_code)


def test_layout():
    script = "#!/bin/bash\n\n\nif a;then # why\nb>c\n    # last\nfi;d&&e # end\n"
    assert format(script) == "#!/bin/bash\n\nif a; then # why\n  b > c\n  # last\nfi\nd && e # end\n"


def test_walk_gives_positions():
    found = [node for node in walk(parse("a\nif b $(c); then :; fi")) if isinstance(node, nodes.Simple)]
    assert [(node.words[0].text, node.line, node.start) for node in found[:3]] == [
        ("a", 1, 0),
        ("b", 2, 5),
        ("c", 2, 9),
    ]
