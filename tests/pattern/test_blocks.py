"""Random programs give the same output a block at a time as they do a line at a time."""

import random

from pybash import Bash
from pybash.commands.awk import reader
from pybash.commands.search import searcher
from pybash.commands.sed import blocks
from tests.pattern.test_properties import ANCHORS, PERL_REPEATS, random_regex

ROUNDS = 150
NEVER = 1 << 60


def random_file(rng, alphabets=("ab", "aabc ", "abAB c", "abéÉ ", "ab\udce9 ")):
    alphabet = rng.choice(alphabets)
    lines = ["".join(rng.choices(alphabet, k=rng.randrange(10))) for _ in range(rng.randrange(25))]
    return ("\n".join(lines) + rng.choice(["\n", "\n", "\n", ""])).encode(errors="surrogateescape")


def run(argv, files):
    result = Bash(files=files).exec(argv[0], args=argv[1:])
    return result.stdout_bytes, result.stderr, result.exit_code


def perl_regex(rng):
    source = random_regex(rng, PERL_REPEATS, ANCHORS[:3], ["(", "(?:", "(?=", "(?!", "(?i:"], depth=1)
    return rng.choice(["", "", "", "(?<=ab)", "(?<! )", r"a\K", r"\s"]) + source


def random_search(rng):
    flags = rng.sample(["-i", "-v", "-n", "-o", "-o", "-w", "-x", "-c", "-l", "-m2", "-A1", "-B2"], rng.randrange(3))
    source = random_regex(rng, depth=rng.randrange(2))
    tool = rng.choice([["grep", "-rE", source], ["grep", "-rhE", source], ["grep", "-rP", perl_regex(rng)]])
    return [*rng.choice([tool, tool, ["rg", "-P", perl_regex(rng)]]), *flags, rng.choice(["d", "d/0"])]


def test_grep_and_rg(monkeypatch):
    rng = random.Random(1)
    for _ in range(3 * ROUNDS):
        argv, files = random_search(rng), {f"d/{n}": random_file(rng) for n in range(rng.randint(1, 3))}
        monkeypatch.setattr(searcher, "WORTHWHILE", NEVER)
        expected = run(argv, files)
        monkeypatch.setattr(searcher, "WORTHWHILE", 1)
        assert run(argv, files) == expected, (argv, files)


def random_sed_command(rng, prints):
    source = rng.choice([random_regex(rng, depth=0), random_regex(rng, depth=1), "^", "$", "[ b]*$", r"(.)\1", "a"])
    parts = ["", "X", "&", r"\n", r"\u&", r"\1" if source.startswith("(") else "-"]
    substitution = (
        f"s/{source}/{''.join(rng.choices(parts, k=rng.randrange(3)))}/{rng.choice(['', 'g', 'g', 'I', 'M'])}"
    )
    address = f"/{source}/{rng.choice(['', '!'])}"
    return rng.choice([substitution + "p", address + "p"] if prints else [substitution, address + "d", "y/ab/ba/"])


def test_sed(monkeypatch):
    rng = random.Random(2)
    monkeypatch.setattr(blocks, "WORTHWHILE", 1)
    for _ in range(3 * ROUNDS):
        quiet, files = rng.random() < 0.3, {"f": random_file(rng), "g": random_file(rng)}
        script = ";".join([*[random_sed_command(rng, False)] * rng.randrange(2), random_sed_command(rng, quiet)])
        options = ["sed", "-nE" if quiet else "-E"]
        # The braces keep it from `block_editor`.
        assert run([*options, script, "f", "g"], files) == run([*options, f"{{{script}}}", "f", "g"], files), script


def random_awk_value(rng):
    field = rng.choice(["$1", "$2", "$3", "$NF", "$0", "NF", "NR", "x", "$x", "last()"])
    forms = [
        "{}",
        "{}",
        "{} + 1",
        "({} > 1)",
        "(1 >= {})",
        "({} == $2)",
        "({} < x)",
        "n[{}]++",
        "({} ~ /1/)",
        "(x = {})",
    ]
    return rng.choice(forms).format(field)


def test_awk(monkeypatch):
    rng = random.Random(3)
    monkeypatch.setattr(reader, "WORTHWHILE", 1)
    cells = ["1", "2", "1.5", "1e1", "a", "", "1_0", "nan", "+inf", "0x1", "١", "2 ", "\r"]
    for _ in range(2 * ROUNDS):
        separator, gaps = rng.choice([(" ", " "), (" ", " \t"), (",", ","), ("[,;]", ",;"), (", *", ",")])
        some, least = rng.sample(cells, rng.randint(1, 3)), rng.choice([0, 3, 3])
        rows = [rng.choice(gaps).join(rng.choices(some, k=rng.randint(least, 4))) for _ in range(6)]
        condition = rng.choice(["", "", "NR > 1", "/1/", random_awk_value(rng)])
        program = f"{condition} {{ print {random_awk_value(rng)}, {random_awk_value(rng)} }}"
        program += rng.choice(["", " END { print $2, NF }"]) + " function last() { return $NF }" * ("last" in program)
        files = {"f": "\n".join(rows) + rng.choice(["\n", "\n", ""])}
        found = run(["awk", "-F", separator, program, "f", "f"], files)
        # A `nextfile`, even one that is never reached, makes it take one record at a time.
        assert found == run(["awk", "-F", separator, program + "; 0 { nextfile }", "f", "f"], files), (program, files)
