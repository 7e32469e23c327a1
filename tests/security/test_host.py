"""Nothing of the host shows in a sandbox."""

# ruff: noqa: E501 - the scripts are single lines

import os
import subprocess
import sys

import pytest

from pybash import Bash
from pybash.compiler import codegen
from tests.security.audit import is_allowed

LOOKING_AROUND = """
    env; set; id; whoami; hostname; uname -a; date -d @0; date +%Z; printf '%(%Z %z)T' 0; nproc; ls -l / ~; stat /; ps -f
    echo ~ ~root; awk 'BEGIN { for (k in ENVIRON) print k, ENVIRON[k]; print strftime("%c", 0) }'
    jq -n 'env, $ENV, (0 | localtime, strflocaltime("%c %Z")), $__loc__'; yq -n env; mktemp -u; tar c /etc/passwd | tar tv
    sqlite3 :memory: "select datetime(0, 'unixepoch', 'localtime')"; echo a,b | xan view
"""


@pytest.mark.host_only
def test_the_hosts_settings_do_not_show():
    names = ["HOME", "USER", "LOGNAME", "TMPDIR", "SECRET", "LANG", "JQ_COLORS", "RIPGREP_CONFIG_PATH"]
    env = os.environ | dict.fromkeys(names, "/hostmark") | {"TZ": "HMK-5:17"}
    program = "import sys, pybash; sys.stdout.buffer.write(pybash.Bash().exec(sys.argv[1]).output.encode())"
    output = subprocess.run(
        [sys.executable, "-c", program, LOOKING_AROUND], env=env, capture_output=True
    ).stdout.decode()
    assert "1970-01-01 00:00:00" in output
    assert [mark for mark in ("hostmark", "HMK", "05:17", sys.prefix) if mark in output] == []


def test_no_command_reads_or_writes_a_host_file(tmp_path):
    (tmp_path / "secret.jq").write_text('def secret: "leaked";\n')
    script = """
        cat $d/secret.jq; awk -v f=$d/secret.jq 'BEGIN { getline < f; print; print > f ".new" }'; awk -f $d/secret.jq
        echo | sed "r $d/secret.jq"; echo | sed "w $d/new"; jq -n -L $d 'include "secret"; secret'; jq -n --rawfile a $d/secret.jq '$a'
        for sql in "attach '$d/new' as a; create table a.t(x)" "vacuum into '$d/new'" "select readfile('$d/secret.jq')" \
            "select writefile('$d/new', 1)" ".read $d/secret.jq" ".save $d/new"; do sqlite3 :memory: "$sql"; done
        mkdir -p $d; echo x > $d/new; tar cPf t.tar $d/new; tar xPf t.tar; zip -q z $d/new; unzip -qo z -d /
    """
    assert "leaked" not in Bash(env={"d": str(tmp_path)}).exec(script).output
    assert os.listdir(tmp_path) == ["secret.jq"]


@pytest.mark.host_only
def test_the_recorded_scripts_touch_no_file_process_or_socket():
    assert not is_allowed("open", ("/etc/passwd", "r", 0))
    done = subprocess.run([sys.executable, "-m", "tests.security.audit"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_text_of_an_awk_sed_or_jq_program_enters_generated_source(monkeypatch):
    sources, compile_ = [], codegen._compile
    monkeypatch.setattr(codegen, "_compile", lambda body, count: sources.append(body) or compile_(body, count))
    script = r"""
        awk 'function ZZf(ZZp) { return ZZp "ZZ" 4242 } /ZZ/ { ZZa["ZZ", 4242]++; printf "ZZ%s", ZZf($4242); for (ZZ in ZZa) sub(/ZZ/, "ZZ") }' <<< ZZ
        sed ':ZZ
        /ZZ/,4242 { s/ZZ\(.\)/\1ZZ/4242; y/Z/Z/; aZZ
        }; 4242bZZ' <<< ZZ
        jq -n 'def ZZ($ZZ; ZZg): {ZZ: $ZZ} | .ZZ[4242]?, "ZZ\(ZZg)"; label $ZZl | ZZ(4242; "ZZ") | . as {ZZ: $ZZv} ?// $ZZv | $ZZv'
    """
    assert Bash().exec(script).stderr == ""
    assert len(sources) >= 3
    assert [source for source in sources if "ZZ" in source or "4242" in source] == []


def test_ls_shows_odd_names_escaped_to_a_person():
    bash = Bash(files=dict.fromkeys(["a\x1b[2Jb", "c\u202ed", "e\u200bf"], ""))
    for script in ("ls", "ls -l"):
        assert set(bash.exec(script, terminal=True).stdout).isdisjoint("\x1b\u202e\u200b")
    assert "c\u202ed\n" in bash.exec("ls | cat").stdout


def test_one_sandboxs_aliases_never_reach_another():
    script = "a=(x y z); p='$(pick)' e='n[`pick`]' n=(7 8 9)\necho ${p@P} ${a[`pick`]} $((e))"
    assert Bash().exec("shopt -s expand_aliases; alias pick='echo 1'\n" + script).stdout == "1 y 8\n"
    assert Bash().exec("pick() { echo 2; }\n" + script).stdout == "2 z 9\n"
