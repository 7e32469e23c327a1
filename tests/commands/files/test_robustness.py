"""Whatever their arguments, the file, system and archive commands end with a status of their own."""

import random
import shlex

import pytest

from pybash import Bash, Limits
from pybash.commands.catalog import MODULES, declaration

NAMES = [name for name, module in MODULES.items() if module.split(".")[2] in ("files", "system", "archive")]
NAMES = [name for name in NAMES if name not in ("sleep", "watch", "yes", "kill")]
PLAIN = "f d d/ d/f l loop none . - a.tgz a.zip f.gz 0 1 -1 7 1.5 1e3 1K u+x %s %5N +%F a,b {} ; + ( ) ! * [ s/f/g/"
ODD = ["", " ", "é", "\\", "9" * 30, "9" * 5000, "٣", "$'\\377'", "1 day ago", "@-99999999999999", "nan", "x" * 300]
VALUES = PLAIN.split() + ODD
LINKS = "ln -s f l; ln -s loop loop"
LIMITS = Limits(timeout=0.2, output=1 << 20, filesystem=1 << 24)
WORDS = {
    "find": "-name -type -size -perm -mtime -newermt -printf -exec -o -maxdepth -regex -user -links -delete -ls",
    "dd": "if=f of=g bs=3 cbs=2 count=2 skip=1 seek=9 conv=swab,sync conv=block conv=unblock if=d bs= of=",
    "expr": "length substr index match : / | & =",
    "tar": "cf xf tf rf df czf",
}


@pytest.fixture(scope="module")
def files():
    bash = Bash()
    assert bash.exec("mkdir d; seq 20 > f; cp f d; tar czf a.tgz d; zip -qr a d; gzip -k f").exit_code == 0
    return {name: bash.fs.read_bytes(f"/home/user/{name}") for name in ("f", "d/f", "a.tgz", "a.zip", "f.gz")}


@pytest.mark.parametrize("name", NAMES)
def test_no_internal_error(files, name, rounds=25):
    chance = random.Random(name)
    options = [spelling for option in declaration(name).options for spelling in option.spellings]
    options += WORDS.get(name, "-x").split() * 3
    for _ in range(rounds):
        words = [chance.choice(options if chance.random() < 0.4 else VALUES) for _ in range(chance.randint(1, 6))]
        script = " ".join(["env", name, *(word if word.startswith("$'") else shlex.quote(word) for word in words)])
        assert "internal error" not in Bash(files=files, limits=LIMITS).exec(f"{LINKS}; {script} < f").stderr, script[
            :300
        ]
