"""The commands that work on whole blocks agree with the GNU tools, wherever the blocks happen to end."""

import base64
import shutil
import sys
from functools import cache
from random import Random

import pytest

from pybash import Bash
from pybash.commands.streams import Input
from tests.recorded import run_real_bash

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("diff"), reason="needs the GNU tools")

WORDS = ["a", "aa", "B", "b", "word", "End.", "1", "01", "-2.5", "v1.10", "v1.9~x", "x.tar.gz", ".x", "é", "日本", "%s"]
GAPS = [" "] * 8 + [",", ",", ",", "  ", "\t"]
ODD = [b"\xff", b"\xc3", b"\r", b"\1", b"\0" * 70, *(char.encode() for char in "\x85\xa0\u2003\u2028\u3000…")]

ANY_BYTES = """uniq; uniq -c; uniq -d; uniq -u; uniq -cd; uniq -cu; uniq -du; uniq -ci; uniq -cw1; uniq -D; uniq -zc
uniq --group=both; cut -d, -f2; cut -d, -f2-; cut -d' ' -f2-3; cut -d, -sf1,3; cut -c1-2,5,9-; tr -s a-z
tr -s '\\0-\\377'; tr -s ' a'; wc; wc -L; tac; tac -b; tac -s,; tac -s aa; cat -A; cat -nv; nl; nl -ba; nl -ba -l2
paste -sd,; paste -sd,:; paste -sd '\\0'; fold -sw7; fold -sbw7; fold -sw1; unexpand; unexpand -a; unexpand -t1
sort -V; sort -Vru; sort -nu; sort -fu; sort -ru; sort -uk2,2; sort -c; sort -cu; od; od -c; od -Ax -tx1z -w5
od -An -td2 -tc -v; od -tx8 -to1z -tf4; xxd; xxd -c7 -g3; xxd -a; xxd -bd; xxd -u -g4 -o9; xxd -i; hexdump
hexdump -C; hexdump -cd; hexdump -e '3/1 "%_u " "\\n"'; hexdump -e '"%_ad " 2/4 "%d%%" 1/3 " %s\\n"'; strings
strings -n2 -eS; strings -td; split -l3 --filter='wc -c'; shuf --random-source=noise; shuf -rn9 --random-source=noise"""
TEXT = """column -t; column -ts,; column -t -R1,2 -o'|'; column -t -H2; column -c200; column -xc200
fmt -w30; fmt -w12 -s; xargs -n3; xargs -s90; xargs -s99 -n9; xargs -I{} echo '<{}>'; xargs -L2"""
MERGES = """comm; comm -12; comm -23 --total; comm -3 --check-order; comm --nocheck-order; join; join -t,
join -a1 -a2; join -v2; join -i; join -1 2 -a1; join -t, -j2 -a2; join -o1.2,0,2.3 -e- -a1; join -oauto -a2
join -e- --header; join -t ''; join --check-order"""


def listed(text):
    return [command for command in text.replace("\n", "; ").split("; ") if shutil.which(command.split()[0])]


def lines(random, count, odd=False):
    made = []
    while len(made) < count:
        line = "".join(random.choice(WORDS) + random.choice(GAPS) for _ in range(random.randrange(5))).encode()
        line = random.choice([line[:-1], line[:-1], line, b" " + line])
        made += [line + random.choice(ODD) * (odd and random.random() < 0.3)] * random.choice([1, 1, 1, 1, 2, 3])
    return made


@cache
def samples(kind, seed):
    """Groups of operands."""
    random = Random(seed)
    if kind == "merges":
        pairs = [[sorted(lines(random, size)) for size in sizes] for sizes in ((60, 90), (200, 9), (0, 5), (70, 70))]
        pairs[-1][0].insert(40, b"")
        pairs.append([lines(random, 20), lines(random, 20)])
        pairs.append([sorted(b"%d %d" % (random.randrange(300), n) for n in range(150)) for _ in range(2)])
        return [[b"\n".join(side) + random.choice([b"", b"\n"]) for side in pair] for pair in pairs]
    texts = [lines(random, size, kind == "bytes") for size in (0, 1, 30, 150)]
    if kind == "text":
        row = "{} {},{}\t{},{}"
        texts += [[row.format(*random.choices(words, k=5)).encode() for _ in range(40)] for words in (WORDS, WORDS[:9])]
        texts.append([b"a b,c", b"d", b"e f g,h,i"])  # as many fields as a regular table
    if kind == "bytes":
        texts += [[b"a"] * 700 + [b""] * 300 + [b"A"] * 129 + [b"a"] * 128 + texts[2], sorted(texts[3])]
    return [[b"\n".join(text) + end] for text in texts for end in (b"", b"\n") if text or not end]


def assert_agrees(command, kind, monkeypatch, seed=0):
    def written(name, data):
        return f"base64 -d > {name} <<< '{base64.b64encode(data).decode()}'\n"

    script = written("noise", Random(seed).randbytes(4000)) if "noise" in command else ""
    for group in samples(kind, seed):
        script += "".join(written(f"f{place}", data) for place, data in enumerate(group))
        script += f'{command} {"f0 f1" if group[1:] else "< f0"}; echo "|$?|"\n'
    expected, read_block = run_real_bash(script)["stdout"], Input.read_block
    for most in (1 << 17, 301, 7):
        monkeypatch.setattr(Input, "read_block", lambda self, size=most, most=most: read_block(self, min(size, most)))
        assert Bash().exec(script).stdout_bytes.decode("utf-8", "backslashreplace") == expected


@pytest.mark.parametrize("command", listed(ANY_BYTES))
def test_any_bytes(command, monkeypatch):
    assert_agrees(command, "bytes", monkeypatch)


@pytest.mark.parametrize("command", listed(TEXT))
def test_text(command, monkeypatch):
    assert_agrees(command, "text", monkeypatch)


@pytest.mark.parametrize("command", listed(MERGES))
def test_merges(command, monkeypatch):
    assert_agrees(command, "merges", monkeypatch)


@pytest.mark.parametrize("source", ["-i 1-20000", "-i 1-20000 -n 20000", "<(seq 20000)"])
def test_shuf_gives_each_line_once_in_a_new_order(source):
    numbers = list(map(int, Bash().exec(f"shuf {source}").stdout.split()))
    assert numbers != sorted(numbers) == list(range(1, 20001))


@pytest.mark.parametrize("option", ["", "-b", "-s 7"])
def test_tac_reverses_many_blocks(option):
    script = f"seq 50000 | tac {option} | cksum"
    assert Bash().exec(script).stdout == run_real_bash(script)["stdout"]
