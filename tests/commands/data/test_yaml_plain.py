"""The quick reading, writing and editing of YAML, against ruamel.yaml."""

import json
import os
from random import Random

import pytest
from ruamel.yaml import YAML

from pybash import Bash
from pybash.commands.data.yq import formats, printing

ROUNDS = int(os.environ.get("SEEDS", 600))
VALUES = ["a", "two words", "1", "-2.5", "0755", "0x1F", "true", "~", "null", ".inf", "1e3", "a:b", "a#b", "é—", "$(x)"]
VALUES += ["'q # r'", '"1"', '""', "[]", "{}", "[a, 1,'b c']", "http://x/y?z=[1]", "a # note", "2024-01-01", "- a", ""]
VALUES += ["'it''s'", r'"a\n\"\u00e9"', "{a: [1, {b: c d}], 'e': -1,}", "[\n  a,\n  b\n]", "&x 1", "&x {k: v}", "*x"]
VALUES += ["|\n    a\n\n     # b", ">-\n    a\n    b\n\n    c\n     d\n    e", "a\n    b\n\n    c", "\n    a b"]
VALUES += ["'a\n    b'", '"a \n\n    b"', "--flag", "a\n# note", "|\n    a\n \n      "]
ODDITIES = ["- ", "-", " ", ": ", ":", "#", " #", "\n", "\n---\n", "\t", "'", '"', "&x ", "|", "...", ",", "]", "\x85"]
ODDITIES += ["\n  \n", "\\", "? ", "!", "{", "\n      # deep\n"]
LAYOUTS = [{}, {"indent": 1}, {"separators": ",:"}]


def lines(random, depth):
    step, as_list = " " * random.choice([1, 2, 4]), random.random() < 0.4
    for key in random.sample(["a", "b", "c-d", "e f", "on", "_", "1", "'q: r'"], random.randint(1, 3)):
        head = "-" if as_list else f"{key}:"
        if not as_list and random.random() < 0.03:
            yield "<<: *x"
        if depth == 3 or random.random() < 0.6:
            yield from f"{head} {random.choice(VALUES)}".split("\n")
            continue
        first, *rest = lines(random, depth + 1)
        if as_list and random.random() < 0.7:
            yield from (f"- {first}", *(f"  {line}" for line in rest))
        else:
            indent = "" if first[0] == "-" and random.random() < 0.5 else step
            yield from (head + " &x" * (random.random() < 0.2), *(indent + line for line in (first, *rest)))


def counting(function, outcomes):
    async def counted(*arguments):
        outcomes.append(await function(*arguments))
        return outcomes[-1]

    return counted


async def declining(*arguments):
    return None


def test_it_reads_what_ruamel_does_or_declines(monkeypatch):
    random, accepted = Random(1), []
    loaders = counting(formats.load_plain, accepted), declining
    for _ in range(ROUNDS):
        text = "\n".join(lines(random, 0)) + "\n" * (random.random() < 0.9)
        if random.random() < 0.1:
            text = json.dumps({"a": random.sample(VALUES, 2), "b": {"c": [-1.5, None]}}, **random.choice(LAYOUTS))
        for _ in range(random.choice([0, 1, 2])):
            place = random.randrange(len(text))
            text = text[:place] + random.choice(ODDITIES) + text[place:]
        outputs = []
        for loader in loaders:
            monkeypatch.setattr(formats, "load_plain", loader)
            outputs.append(Bash().exec("yq -o json -I 0 .", stdin=text).output)
        assert outputs[0] == outputs[1], text
    assert sum(map(bool, accepted)) > ROUNDS / 4


def test_ruamel_reads_back_what_is_written():
    random, pieces = Random(2), [*VALUES, *ODDITIES, "no", "1_0", "0b1", "\x7f", "\u2028", "😀", "k" * 1100]

    def value(depth):
        text = "".join(random.choices(pieces, k=random.choice([1, 1, 2, 3])))
        items = [value(depth + 1) for _ in range(random.randrange(3))] if depth < 3 else []
        return random.choice([text, text, None, 1.5, items, dict(zip([text, "k"], items, strict=False))])

    for _ in range(ROUNDS):
        document = [value(0)]
        text = Bash().exec(f"yq -p json -I {random.choice([2, 4])}", stdin=json.dumps(document)).stdout
        assert YAML(typ="safe", pure=True).load(text) == document, text


def test_an_edit_gives_the_value_that_was_asked_for(monkeypatch):
    random, accepted = Random(3), []
    monkeypatch.setattr(printing, "spliced", counting(printing.spliced, accepted))
    values = ["2", '"x y"', '"1"', '"it\\u0027s"', '"a\\nb\\n"', "null", "[]", "{n: [1, {m: 2}]}"]
    for _ in range(ROUNDS):
        bash = Bash(files={"f": "\n".join(line for line in lines(random, 0) if "*x" not in line) + "\n"})
        edits = []
        for new in random.choices(values, k=random.choice([1, 2])):
            edit = random.choice(
                [f"setpath($p; {new})", "delpaths([$p])", f"setpath($p; [{new}, getpath($p)])"]
                + [f"(getpath($p[:-1]) | arrays) |= {way}" for way in (f". + [{new}]", f"[{new}] + .")]
                + [f"(getpath($p[:-1]) | objects).new = {new}"]
            )
            edits.append(f"([paths] | .[{random.randrange(99)} % length]) as $p | {edit}")
        before, env = bash.fs.read_text("/home/user/f"), {"EDIT": " | ".join(edits)}
        if not (wanted := bash.exec('yq -o json "$EDIT" f', env=env)).exit_code:
            assert bash.exec('yq -i "$EDIT" f; yq -o json f', env=env).output == wanted.output, (before, env)
    assert sum(map(bool, accepted)) > ROUNDS / 4


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        ('.name = "it\'s"', "'app'", "'it''s'"),
        (".list[1].k = 2", "k: 1", "k: 2"),
        (".list += [3]", "k: 1\n", "k: 1\n- 3\n"),
        ("del(.list[0])", "-   one\n", ""),
        (".more = {a: [1]}", "k: 1\n", "k: 1\nmore:\n  a:\n  - 1\n"),
    ],
)
def test_an_edit_leaves_the_rest_as_it_was_typed(edit, old, new):
    text = "# top\n---\nname:   'app'   # why\n\nflags: [ True,+1 ]\nlist:\n-   one\n- k: 1\n"
    assert Bash().exec("yq", args=[edit], stdin=text).output == text.replace(old, new)


def test_numbers_and_booleans_keep_their_spelling():
    text = "a: !Ref x\nb: True\nc: &n +1\nd: *n\ne: -007\n0x10: 1.\nsha: 1234e56\n"
    assert Bash().exec("yq '.z = 1'", stdin=text).output == text + "z: 1\n"
    assert Bash().exec("yq '.sha, .e + 1'", stdin=text).output == "1234e56\n-6\n"


@pytest.mark.parametrize(
    "text",
    ["%TAG ! tag:a,2011:\n---\na: 1\n---\nb: 1\n", "--- |\n  a\n  b\n--- '1'\n---\nb: 1\n"],
)
def test_an_edit_in_place_keeps_each_document(text):
    bash, edit = Bash(files={"f.yaml": text}), "'(objects | .z) = 1'"
    expected = bash.exec(f"yq -o json {edit} f.yaml").stdout
    assert '"z": 1' in expected
    assert bash.exec(f"yq -i {edit} f.yaml && yq -o json . f.yaml").stdout == expected
