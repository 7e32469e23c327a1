"""The quick reader of plain YAML, against ruamel.yaml."""

import os
from random import Random

from pybash import Bash
from pybash.commands.data.yq import formats

VALUES = ["a", "two words", "1", "-2.5", "0755", "0x1F", "true", "~", "null", ".inf", "1e3", "a:b", "a#b", "é", "$(x)"]
VALUES += ["'q # r'", '"1"', '""', "[]", "{}", "[a, 1,'b c']", "http://x/y?z=[1]", "a # note", "2024-01-01", "- a", ""]
ODDITIES = ["- ", "-", " ", ": ", ":", "#", " #", "\n", "\n---\n", "\t", "'", '"', "&a ", "|", "...", ",", "]", "\x85"]


def lines(random, depth):
    step, as_list = " " * random.choice([1, 2, 4]), random.random() < 0.4
    for key in random.sample(["a", "b", "c-d", "e.f", "on", "_"], random.randint(1, 3)):
        head = "-" if as_list else f"{key}:"
        if depth == 3 or random.random() < 0.6:
            yield f"{head} {random.choice(VALUES)}"
            continue
        first, *rest = lines(random, depth + 1)
        if as_list and random.random() < 0.7:
            yield from (f"- {first}", *(f"  {line}" for line in rest))
        else:
            indent = "" if first[0] == "-" and random.random() < 0.5 else step
            yield from (head, *(indent + line for line in (first, *rest)))


def test_it_reads_what_ruamel_does_or_declines(monkeypatch):
    load_plain, accepted = formats.load_plain, []

    async def counted(ctx, text):
        accepted.append(documents := await load_plain(ctx, text))
        return documents

    async def declining(ctx, text):
        return None

    random, count = Random(1), int(os.environ.get("SEEDS", 600))
    for _ in range(count):
        text = "\n".join(lines(random, 0)) + "\n"
        for _ in range(random.choice([0, 1, 2])):
            place = random.randrange(len(text))
            text = text[:place] + random.choice(ODDITIES) + text[place:]
        outputs = []
        for loader in (counted, declining):
            monkeypatch.setattr(formats, "load_plain", loader)
            outputs.append(Bash().exec("yq -o json -I 0 .", stdin=text).output)
        assert outputs[0] == outputs[1], text
    assert sum(map(bool, accepted)) > count / 4
