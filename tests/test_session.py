import asyncio
import copy
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pybash import Bash, Limits, MountableFs, OverlayFs, SnapshotError

PROMPTS = [
    "n=$((n + 1)); s+=$'\\xff'é; echo $n; echo $s | od -An -c",
    "a+=($n); a[9007199254740993]=far; declare -p a",
    "declare -A h; h[k$n]=v; declare -p h",
    "declare -i i+=2; declare -n r=n; readonly c; export e=$n; declare -p i r c; bash -c 'echo $e'",
    "f() { local x=$1; cat <<END\n$x $n\nEND\n}; export -f f",
    "f arg; declare -f f",
    "shopt -s expand_aliases extglob; alias hi='echo hello'",
    "hi there; echo @(d|log)",
    "mkdir -p d; pushd d; ln -s .. up; umask 027; touch -d 2020-01-01 t; ln t twin",
    "popd; umask; stat -c '%n %a %h %F' d/* 2>&1; stat -c %Y d/t",
    "set -o pipefail -- p q; (exit 3) | true",
    "echo $? ${PIPESTATUS[@]} $@ $_ $-",
    "trap 'echo err' ERR; trap 'echo usr' USR1",
    "kill -USR1 $$; false; trap",
    "exec 3>> ~/log 4>&1 5< <(seq 9) 6<&5",
    "echo $n >&3; echo out >&4; read -u 5 x; read -u 6 y; echo $x $y; cat ~/log",
    "complete -W 'a b' cmd; ulimit -n 99; history -s one; hash -r; hash cat; enable -n times",
    "complete; ulimit -n; history; hash -t cat; type -t times",
    "RANDOM=7",
    "[[ $seeded ]] && echo $RANDOM; RANDOM=7 seeded=1",
    "rm -f /usr/bin/tac; unset LINENO",
    "echo $LINENO | tac",
    "exit 4",
]


def outcomes(bash, prompts):
    return [(result.output, result.exit_code) for result in map(bash.exec, prompts)]


def through_json(bash):
    restored = Bash(session=True)
    restored.restore(json.loads(json.dumps(bash.snapshot())))
    return restored


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("carry_over", [through_json, Bash.fork, lambda bash: pickle.loads(pickle.dumps(bash))])
def test_a_session_split_at_any_prompt_goes_on_the_same(carry_over, seed):
    chance = random.Random(seed)
    prompts, split = chance.choices(PROMPTS, k=40), chance.randrange(40)
    expected = outcomes(Bash(session=True), prompts)
    first = Bash(session=True)
    before = outcomes(first, prompts[:split])
    second = carry_over(first)
    assert before + outcomes(second, prompts[split:]) == expected
    assert before + outcomes(first, prompts[split:]) == expected


def test_a_session_behaves_like_one_shell():
    bash = Bash(session=True)
    bash.exec("cd /tmp; v=1; trap 'echo bye' EXIT; exec 2>&1")
    assert bash.exec("echo $v $PWD $w >&2", env={"w": "2"}, cwd="/usr").stdout == "1 /usr 2\n"
    assert bash.exec("f() { local v=2; while :; do :; done; }; f", timeout=0.05).limit == "timeout"
    assert bash.exec("echo $v $PWD $w; exit 3").stdout == "1 /tmp\nbye\n"
    bash.exec("touch made")
    bash.reset()
    assert bash.exec("echo $v $PWD; ls /tmp").stdout == "/home/user\n"


def test_reset_and_exec_file():
    bash = Bash(files={"s.sh": "echo $0 $1; rm s.sh"})
    assert bash.exec_file("s.sh", args=["a b"]).stdout == "s.sh a b\n"
    bash.reset()
    assert bash.fs.exists("/home/user/s.sh")


def test_the_stored_sample_of_each_format_opens():
    for sample in Path(__file__).with_name("snapshots").glob("*.json"):
        bash = Bash(session=True)
        bash.restore(json.loads(sample.read_text()))
        result = bash.exec(
            "echo $? $PWD $n ${!a[@]} ${h[k1]} $(umask); f x; hi; read -u 5 v; echo $v; stat -c '%Y %h' t"
        )
        assert result.output == "3 /home/user/d 1 0 9007199254740993 v 0027\nx 1\nhello\n1\n1577836800 2\n"


def test_an_overlays_changes_travel_in_a_snapshot(tmp_path):
    (tmp_path / "old").write_text("1")
    (tmp_path / "kept").write_text("2")

    def make():
        return Bash(fs=MountableFs().mount("/p", OverlayFs(tmp_path)), cwd="/p")

    first, second = make(), make()
    first.exec("mv old new; echo 3 > /tmp/t")
    second.restore(first.snapshot())
    for bash in (second, pickle.loads(pickle.dumps(first))):
        assert bash.exec("ls; cat new kept /tmp/t").output == "kept\nnew\n123\n"


def paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [path, *(found for key, item in items for found in paths(item, (*path, key)))]


@pytest.mark.parametrize("seed", range(10))
def test_damaged_snapshots_are_refused_whole_or_else_work(seed):
    source, bash, choose = Bash(session=True), Bash(session=True), random.Random(seed).choice
    outcomes(source, PROMPTS[:-2:2])
    good = source.snapshot()
    places = paths(good)[1:]
    for _ in range(30):
        bad = holder = copy.deepcopy(good)
        *parents, last = choose(places)
        for key in parents:
            holder = holder[key]
        holder[last] = choose(
            [None, -1, 7, 1e30, True, "", "x", "/..", "\ud800", "() { :; }; rm", [], ["x"], {}, {"x": 1}]
        )
        bash.reset()
        bash.exec("mark=1; touch mark")
        try:
            bash.restore(bad)
        except SnapshotError:
            assert bash.exec("echo $mark; ls").stdout == "1\nmark\n"
        else:
            assert all(
                "internal error" not in bash.exec(prompt).stderr for prompt in ["declare -p; set", *PROMPTS[1::2]]
            )


def test_restore_checks_the_version_and_the_limits():
    with pytest.raises(SnapshotError, match="format 99"):
        Bash().restore({"format": 99})
    with pytest.raises(SnapshotError, match="filesystem"):
        Bash(limits=Limits(filesystem=50_000)).restore(Bash(files={"f": "x" * 60_000}).snapshot())


@pytest.mark.host_only
@pytest.mark.parametrize("session", [False, True])
def test_concurrent_calls_on_one_shell(session):
    bash = Bash(session=session)
    script = "for i in {1..300}; do echo $i >> log; mkdir -p d$1/$i; done"

    async def together():
        return await asyncio.gather(*(bash.exec_async(script) for _ in range(4)))

    with ThreadPoolExecutor(4) as threads:
        results = [*threads.map(bash.exec, [script] * 4), *asyncio.run(together())]
    assert [result.output for result in results] == [""] * 8
    assert bash.exec("wc -l < log").stdout == "2400\n"
