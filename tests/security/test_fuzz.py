import os
import random

import pytest

from pybash import Bash
from pybash.builtins import BUILTINS, declaration
from pybash.commands.catalog import MODULES
from tests.security.fuzz import SEEDS, TARGETS, feed, run

ROUNDS = int(os.environ.get("ROUNDS", 1))
WORDS = [
    "",
    "-",
    "--",
    "0",
    "1",
    "-1",
    "+2",
    "1.5",
    "1k",
    "9" * 25,
    "1e999",
    "٣",
    "²",
    "é",
    "\udcff",
    "a=b",
    "a[",
    "a[0]",
    "%",
    "%s",
]
WORDS += ["f", "j", "bin", "d", "d/", ".", "/", "missing", "/dev/null", "*", "\\", "\n", "{}", ";", "1,2", "x" * 300]


def mutated(text, chance):
    data = bytearray(text.encode())
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(len(data) + 1), chance.randrange(len(text))
        insert = chance.choice(
            [b"", text.encode()[other : other + chance.randint(1, 9)], chance.randbytes(1), b"9" * 20]
        )
        data[start : start + chance.choice([0, 1, 5, 500])] = insert
    return bytes(data)


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_programs_fail_cleanly(target):
    chance = random.Random(target)
    for _ in range(200 * ROUNDS):
        feed(target, mutated(SEEDS[target], chance))


@pytest.mark.parametrize("name", sorted({*Bash().programs, *BUILTINS} - {"sleep", "watch", "yes"}))
def test_random_arguments_fail_cleanly(name):
    chance = random.Random(name)
    if BUILTINS[name]:
        flags = [
            "-" + letter for word in declaration.synopsis_of(name).split() if word[:2] == "[-" for letter in word[2:]
        ]
    else:
        flags = (
            [spelling for option in Bash().programs[name].options for spelling in option.spellings]
            if name in MODULES
            else []
        )
    for _ in range(12 * ROUNDS):
        words = [chance.choice(chance.choice([flags or WORDS, WORDS])) for _ in range(chance.randint(0, 5))]
        run('f() { "$@"; }; f "$@"', name, *words)
