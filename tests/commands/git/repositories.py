"""Repositories for comparing with real git, on CPython and in Chromium."""

import os
import random
import subprocess

MAKE = """git init; mkdir -p a/b; echo 1 > a/b/c; echo 2 > a.txt; echo 3 > a0; ln -s a0 link; git add .
    git commit -m one; git switch -c side; echo 4 > é; git add .; git commit -m two; git switch master
    git merge --no-ff side; git tag -am tag v1; echo 5 > a0; touch new; git stash -u; echo 6 > a0"""
OVERVIEW = "git status; git log --all --format='%H %s' | sort; git stash list"
LOOKS = "git status", "git log --decorate --stat -p", "git diff", "git diff HEAD~5 -- d1", "git show v1"


def real(directory, script):
    env = {"PATH": os.environ["PATH"], "HOME": str(directory), "GIT_CONFIG_NOSYSTEM": "1", "TZ": "UTC"}
    env |= {f"GIT_{role}_{field}": "x" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}
    done = subprocess.run(["bash", "-ec", script], cwd=directory, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def make_packed(directory):
    chance = random.Random(1)
    files = {f"d{n % 2}/f{n}.py": [f"    line {n} {at}\n" for at in range(80)] for n in range(6)}
    real(directory, "git init; mkdir d0 d1")
    for step in range(13):
        for name in chance.sample(sorted(files), 3):
            at = chance.randrange(70)
            files[name][at : at + chance.randrange(4)] = [f"def f{step}():\n", f"    return {at}\n"]
            (directory / name).write_text("".join(files[name]))
        if step < 12:
            real(directory, f"git add .; git commit -m 'step {step}'")
    real(directory, "git tag -am v v1; git gc; touch extra")
