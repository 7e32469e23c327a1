"""Properties of randomly generated scripts. Set SEEDS to try more of them."""

import os
import random
import subprocess

import pytest

from pybash import Bash
from pybash.compiler import codegen, plan
from tests.recorded import run_real_bash

PRELUDE = """show() { printf '<%s>' "$@"; echo; }
reset() { unset u n IFS; e= s='a b' p=' *  c:d ' q='x\\y' n=7 m=-3; a=(1 '' 'r s'); z=(); declare -gA h=([k]='v w'); }
set -- 'P 1' '' 'P:3'; touch f1 f2
"""
SCALARS = ["u", "e", "s", "p", "q", "n", "1", "2", "4", "a[2]", "a[n-7]", "h[k]", "#"]
LISTS = ["@", "*", "a[@]", "a[*]", "z[@]", "z[*]"]
PATTERNS = ["?", "*", "a*", "* ", "[a-c]", "'*'", "\\ ", "$s", '"$s"', "[!a]", ":", "''"]


class Generator(random.Random):
    def several(self, make, most, separator=""):
        return separator.join(make() for _ in range(self.randint(1, most)))

    def expression(self, depth=3):
        if not depth or self.random() < 0.2:
            return self.choice(["0", "1", "5", "017", "0x1f", "9223372036854775807", "n", "m", "u", "$n", "$m", "a[0]"])
        left, right = self.expression(depth - 1), self.expression(depth - 1)
        operator = self.choice([*"+-*<&|^,", "<<", ">>", "<=", "==", "!=", "&&", "||"])
        return self.choice(
            [
                *[f"{left} {operator} {right}"] * 4,
                f"({left}) {self.choice('/%')} (({right}) | 1)",
                f"{self.choice('-!~')} ({left})",
                f"({left} ? {right} : m)",
                f"(n {self.choice(['=', '+=', '*=', '^='])} {left})",
                self.choice(["n++", "(--m)", "a[0]++", f"({left}) ** 3"]),
            ]
        )

    def parameter(self, depth):
        name = self.choice(SCALARS[:-1] + LISTS)
        operation = self.choice(
            [
                "",
                "",
                self.choice(["-", ":-", "+", ":+"]) + self.word(depth - 1),
                self.choice(["#", "##", "%", "%%"]) + self.choice(PATTERNS),
                self.choice(["/", "//", "/#", "/%"]) + self.choice(PATTERNS) + self.choice(["", "/_", "/ & ", '/"&"']),
                self.choice([":1", ":1:1", ": -1", ":2:0", "^^", ",", "@Q"]),
            ]
        )
        return f"${{{name}{operation}}}" if self.random() < 0.9 else f"${{#{name}}}"

    def part(self, depth, quoted=False):
        choices = [lambda: self.choice(["x", "-", ":", "\\ ", "\\$", "\\\\", "é", "f?"])]
        if not quoted:
            choices += [lambda: self.choice(["''", "'a  b'", "$'\\t'", '""', "'*'"])]
        if depth > 0:
            choices += [lambda: self.parameter(depth)] * 4 + [lambda: f"$(({self.expression(1)}))"]
            choices += [lambda: f"$(echo {self.word(depth - 1)})"]
            if not quoted:
                choices += [lambda: f'"{self.several(lambda: self.part(depth, True), 2)}"'] * 3
        return self.choice(choices)()

    def word(self, depth=2):
        return self.several(lambda: self.part(depth), 2)

    def redirection(self):
        return self.choice(
            [">f1", ">>f1", ">f2", "2>f2", "2>&1", ">&2", "3>&1", ">&3", "&>f1", "3>>f2", "<>f1", "2>&-"]
        )

    def line(self):
        commands = [
            *[f"{self.choice(['', '', '', 'IFS=:; '])}show {self.several(self.word, 2, ' ')}"] * 4,
            f'v={self.word()}; show "$v"',
            f"show $(({self.expression()})) $n $m",
            f"for i in 1; do (({self.expression()})); show $? $((v = {self.expression()})) $n $m; done",
            f"{{ {{ echo out; echo err >&2; }} {self.several(self.redirection, 3, ' ')}; }} 3>/dev/null; cat f1 f2",
        ]
        return f"reset; : >f1 >f2; {self.choice(commands)}"


def real_bash_is_5_2():
    return subprocess.run(["bash", "-c", "[[ $BASH_VERSION == 5.2.* ]]"]).returncode == 0


def script(seed):
    generator = Generator(seed)
    return [generator.line() for _ in range(50)]


@pytest.mark.host_only
@pytest.mark.skipif("not real_bash_is_5_2()", reason="needs bash 5.2")
@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 12))))
def test_generated_scripts_do_what_they_do_in_bash(seed, monkeypatch):
    monkeypatch.setattr(plan, "HOT_AFTER", seed % 2 * 99)
    lines = script(seed)
    text = PRELUDE + "".join(f"{line}\necho @@\n" for line in lines)
    # Under a name of its own, so that both shells word their errors alike.
    text = f"cat > s <<'END'\n{text}END\nbash s"
    ours, real = Bash().exec(text).stdout.split("@@\n"), run_real_bash(text)["stdout"].split("@@\n")
    assert [row for row in zip([*lines, ""], ours, real, strict=True) if row[1] != row[2]] == []


def test_no_script_text_enters_generated_source(monkeypatch):
    sources, compile_ = [], codegen._compile
    monkeypatch.setattr(codegen, "_compile", lambda body, count: sources.append(body) or compile_(body, count))
    commands = """
        ZZ() { local ZZa=(ZZ [4242]=ZZ) ZZv=4242; for ZZ in ZZ{1,2} ~ZZ
        do case ZZ in ZZ*) ((ZZn += 4242)) ;; esac; done; }
        ZZ ZZ; [[ ZZ =~ ZZ && -v ZZ || 4242 -eq ZZ ]] 4242> ZZ <<< ZZ; ZZr=ZZ; echo ${!ZZr:-ZZ} ${4242} ${ZZ/ZZ/ZZ} `ZZ`
        coproc ZZ { :; }; for 4242 in ZZ; do :; done; echo ${ZZ ZZ}
    """
    generated = "\n".join(line.replace("x", "ZZ").replace("017", "4242") for seed in range(4) for line in script(seed))
    Bash().exec(PRELUDE + commands + generated)
    assert len(sources) > 100
    assert [source for source in sources if "ZZ" in source or "4242" in source] == []
