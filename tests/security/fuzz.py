"""Fuzzing targets. Each takes bytes, and raises if the sandbox fails in any way but a clean error.

With atheris installed: python -m tests.security.fuzz TARGET -max_total_time=600
"""

# ruff: noqa: E501 - the scripts are single lines

import json
import sys
from contextlib import suppress
from pathlib import Path
from time import process_time

SAMPLE = (Path(__file__).parent.parent / "snapshots/format-1.json").read_text("utf-8")
FILES = {"f": "b 2,x\na 10,y\n\n", "j": '{"a": [1, "b", null]}\n', "bin": bytes(range(256)), "d/e": "e\n"}
SEEDS = {
    "shell": 'f() { local -A h=([k]=$1); for i in {1..2} "${@:2}"; do case ${i//a/b} in *) cat <<E\n$((i++))\nE\nesac; done; }; f a `b` | c >&2 && [[ $x =~ (a|b) ]]',
    "arithmetic": "a[1] += 16#f ? x++ ** -2 % (3 << $y) : 0x1, !~b",
    "patterns": r"^(a|[[:alpha:]b-d]+){1,2}\1\<.*?(?=x)\d$",
    "awk": 'function f(a) { return a[1] } BEGIN { FS = "," } /a/, $1 > 2 { printf "%5s", substr($0, 2); for (k in x) getline y < "f" }',
    "sed": r"1,/a/ { s/\(.\)*/\U&\1/2g; y/ab/cd/; N; :x; /y/!tx; $ a\text" + "\n}",
    "jq": 'def f($a): .a[1:]? as [$x, {b: $y}] | reduce (1, 2) as $i (0; . + $i) | try "\\(.)" catch .; .a |= map(f(1)) // @csv',
    "options": "sort\0-k2,2n\0--field-sep=,\0-ru\0f",
    "snapshots": '\x07\x01["x", {"flags": "a", "value": [["0", "1"]]}]',
}


def run(script, *args):
    from pybash import Bash, Limits

    start = process_time()
    limits = Limits(timeout=0.3, memory=1 << 26, filesystem=1 << 26, output=1 << 20)
    result = Bash(files=FILES, limits=limits).exec(script, argv=["bash", *args], stdin=FILES["f"])
    assert "internal error" not in result.stderr, (script, args)
    assert process_time() - start < 3, (script, args)


def snapshots(text):
    """The first two characters choose a place in a good snapshot, and the rest is JSON to put there."""
    from pybash import Bash, SnapshotError
    from tests.test_session import paths

    holder = snapshot = json.loads(SAMPLE)
    places = paths(snapshot)[1:]
    *parents, last = places[sum(ord(char) << 7 * place for place, char in enumerate(text[:2])) % len(places)]
    for key in parents:
        holder = holder[key]
    with suppress(json.JSONDecodeError, SnapshotError, RecursionError):
        holder[last] = json.loads(text[2:])
        (bash := Bash(session=True)).restore(snapshot)
        assert "internal error" not in bash.exec("declare -p; f; ls -lR ~", timeout=1).stderr


TARGETS = {
    "shell": run,
    "arithmetic": lambda text: run("echo $(($1))", text),
    "patterns": lambda text: run(
        'shopt -s extglob; [[ ab == $1 ]]; : ${0//$1}; for o in G E P; do grep -o$o -e "$1" f; done', text
    ),
    "awk": lambda text: run('awk -- "$1" f', text),
    "sed": lambda text: run('sed -e "$1" f', text),
    "jq": lambda text: run('jq -- "$1" j', text),
    "options": lambda text: run('"$@"', *text.split("\0")),
    "snapshots": snapshots,
}


def feed(target, data):
    text = data.decode("utf-8", "surrogateescape")
    TARGETS[target](text if target in ("shell", "options", "snapshots") else text.replace("\0", ""))


if __name__ == "__main__":
    import tempfile

    import atheris

    with atheris.instrument_imports(include=["pybash"]):
        from pybash.commands.catalog import MODULES, declaration

        for name in MODULES:
            declaration(name)
        feed(target := sys.argv.pop(1), SEEDS[target].encode())
    corpus = tempfile.mkdtemp()
    Path(corpus, "seed").write_bytes(SEEDS[target].encode())
    atheris.Setup([*sys.argv, corpus], lambda data: feed(target, data))
    atheris.Fuzz()
