"""Random patterns: the two engines agree with each other, and with GNU grep and bash where those are installed."""

import itertools
import random
import shutil
import subprocess
import sys

import pytest

from pybash.pattern import compile_regex
from pybash.pattern.glob import compile_glob

ATOMS = [*"aaabbc.", "ab", "é", "[ab]", "[^a]", "[[:alpha:]]", " ", r"\w"]
ANCHORS = ["^", "$", r"\b", r"\<", r"\>"]
REPEATS = ["", "", "", "*", "*", "+", "?", "{2}", "{1,2}"]
PERL_REPEATS = [*REPEATS, "*?", "+?", "??", "*+"]


def random_regex(rng, repeats=REPEATS, anchors=ANCHORS, openers="(", depth=2):
    def item():
        if anchors and rng.random() < 0.08:
            return rng.choice(anchors)
        if depth and rng.random() < 0.3:
            inner = random_regex(rng, repeats, anchors, openers, depth - 1)
            return f"{rng.choice(openers)}{inner}){rng.choice(repeats)}"
        return rng.choice(ATOMS) + rng.choice(repeats)

    return "|".join("".join(item() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 2, 3])))


def random_texts(rng, count):
    return ["".join(rng.choices(rng.choice(["ab", "aabc ", "abé "]), k=rng.randrange(9))) for _ in range(count)]


def real(*argv, stdin=""):
    done = subprocess.run(argv, input=stdin.encode(), capture_output=True, env={"LC_ALL": "C.UTF-8"}, timeout=60)
    return done.stdout.decode().splitlines()


def gnu(name):
    path = shutil.which(name) if sys.platform == "linux" else None
    return path or pytest.skip(f"needs GNU {name}")


@pytest.mark.parametrize("syntax", ["ere", "pcre"])
def test_the_two_engines_agree(syntax):
    rng = random.Random(1)
    on_re = 0
    for _ in range(700):
        if syntax == "ere":
            source = random_regex(rng)
        else:
            source = random_regex(rng, PERL_REPEATS, ANCHORS[:3], ["(", "(", "(?:", "(?=", "(?!", "(?>"])
        regex = compile_regex(source, syntax)
        on_re += regex.safe_length > 0
        for text in random_texts(rng, 12):
            ours = list(regex.matcher(True).matches(text, 0, regex.longest))
            assert [m.span() for m in regex.finditer(text)] == [m.span() for m in ours], (source, text)
            assert regex.test(text) == bool(ours), (source, text)
            if ours and syntax == "ere":
                assert regex.search(text).groups("") == ours[0].groups(""), (source, text)
    assert on_re > 300


def test_matches_are_those_of_gnu_grep():
    grep, rng = gnu("grep"), random.Random(2)
    for round_number in range(400):
        # glibc gets anchors wrong inside repeated groups.
        source = random_regex(rng, anchors=ANCHORS, depth=0) if round_number % 3 else random_regex(rng, anchors=[])
        texts, regex = random_texts(rng, 20), compile_regex(source, "egrep")
        expected = real(grep, "-Eno", "-e", source, stdin="\n".join(texts) + "\n")
        for engine in (regex.finditer, lambda text, regex=regex: regex.matcher(True).matches(text, 0, True)):
            found = [f"{n}:{m[0]}" for n, text in enumerate(texts, 1) for m in engine(text) if m[0]]
            assert found == expected, (source, texts)


def random_glob(rng, depth=1):
    def item():
        if depth and rng.random() < 0.25:
            return f"{rng.choice('?*+@!')}({'|'.join(random_glob(rng, 0) for _ in range(rng.randint(1, 2)))})"
        return rng.choice([*"aab**?", "[ab]", "[!a]", "[[:space:]]", r"\*"])

    return "".join(item() for _ in range(rng.randint(1, 4)))


def test_globs_match_as_in_bash():
    rng = random.Random(3)
    # bash's own answer for an extended pattern right after a star depends on its version.
    patterns = [glob for glob in (random_glob(rng) for _ in range(500)) if "(" not in glob.partition("*")[2]]
    pairs = [(pattern, text) for pattern in patterns for text in random_texts(rng, 8)]
    script = "".join(f"p='{pattern}'; [[ '{text}' == $p ]]; echo $?\n" for pattern, text in pairs)
    for (pattern, text), status in zip(pairs, real(gnu("bash"), stdin=script), strict=True):
        assert compile_glob(pattern, True).matches(text) == (status == "0"), (pattern, text)


def test_parts_of_a_text_follow_from_whole_matches():
    rng = random.Random(4)
    for _ in range(500):
        pattern = random_glob(rng)
        glob = compile_glob(pattern, True)
        for text in random_texts(rng, 4):
            edges = itertools.combinations_with_replacement(range(len(text) + 1), 2)
            spans = [(start, end) for start, end in edges if glob.matches(text[start:end])]
            ends = [end for start, end in spans if start == 0] or [None]
            starts = [start for start, end in spans if end == len(text)] or [None]
            assert (glob.prefix(text, False), glob.prefix(text, True)) == (ends[0], ends[-1]), (pattern, text)
            assert (glob.suffix(text, True), glob.suffix(text, False)) == (starts[0], starts[-1]), (pattern, text)
            assert glob.search(text) == min(spans, key=lambda s: (s[0], -s[1]), default=None), (pattern, text)
