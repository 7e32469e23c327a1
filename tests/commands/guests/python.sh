### csv to json
printf 'n,v\né,1\n"b,c",2\n' > t.csv; python3 -c 'import csv,json; print(json.dumps(list(csv.DictReader(open("t.csv"))), indent=1))'
### json.tool
echo '{"b":1,"a":[1.5,null]}' | python3 -m json.tool --sort-keys
### in the middle of a pipe
seq 30000 | python3 -c 'import sys
for line in sys.stdin: print(int(line) ** 2)' | tail -2
### a reader that leaves
python3 -c 'while True: print("y")' 2> /dev/null | head -1
### bytes
printf '\0\377\r\n' | python3 -c 'import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()[::-1])' | od -c
### a here-document
python3 - a -b <<'END'
import re, sys, collections
print(sys.argv, __name__, collections.Counter(re.findall(r"\w+", "a b a")).most_common())
END
### arguments and environment
X=é python3 -uc 'import os,sys; print(sys.argv, os.environ["X"], input())' -c x <<< line
### a shebang and argparse
printf '#!/usr/bin/env python3\nimport argparse\np=argparse.ArgumentParser();p.add_argument("-n",type=int);print(p.parse_args())' > s; chmod +x s; ./s -n 3; ./s -n x; echo $?
### statuses
for code in 'exit(3)' 'raise SystemExit("no")' '1/0' 'def' 'import os; os._exit(7)'; do python3 -c "$code"; echo $?; done; python3 absent.py; echo $?
### a traceback
printf 'def f():\n    open("absent")\nf()' > t.py; python3 t.py 2>&1 | grep -v '[~^]' | sed "s,$PWD,,"
### imports
mkdir -p p/q lib; echo 'from .q.m import x' > p/__init__.py; echo 'x = 4' > p/q/m.py; echo 'print("main")' > p/__main__.py; echo 'y = 5' > lib/l.py
PYTHONPATH=lib python3 -c 'import p, l; print(p.x, l.y)'; python3 -m p
### walking and rewriting
mkdir -p a/b; echo foo > a/x.txt; echo foo > a/b/y.txt; python3 -c 'import os, pathlib, glob
for p in pathlib.Path("a").rglob("*.txt"): p.write_text(p.read_text().replace("foo", "bar"))
print(sorted(os.walk("a")), sorted(glob.glob("**/*.txt", recursive=True)))'; cat a/x.txt a/b/y.txt
### shutil and tempfile
mkdir a; echo 1 > a/f; python3 -c 'import shutil, tempfile, os
shutil.copytree("a", "b"); shutil.move("b/f", "g"); shutil.rmtree("a"); os.symlink("g", "l"); os.chmod("g", 0o600)
with tempfile.TemporaryDirectory() as d, tempfile.NamedTemporaryFile(dir=d) as f: f.write(b"x"); f.seek(0); print(f.read())
os.makedirs("b/c/d", exist_ok=True); os.chdir("b"); print(os.listdir(), os.path.getsize("../l"))'; ls; stat -c %a g
### modes of open
python3 -c 'open("f", "w").write("abc"); open("f", "a").write("d")
f = open("f", "r+"); f.seek(1); f.write("X"); f.truncate(3); f.close(); g = open("g", "w"); g.write("left open")'; cat f g
### errors
touch f; python3 -c 'import os
for act in lambda: open("f", "x"), lambda: open("."), lambda: os.rename("no", "x"), lambda: os.listdir("f"):
    try: act()
    except OSError as e: print(type(e).__name__, e)'
### fileinput in place
echo a > f; python3 -c 'import fileinput
for line in fileinput.input("f", inplace=True): print(line.upper(), end="")'; cat f
### subprocess
python3 -c 'import subprocess as s, os
print(s.run(["tr", "a", "b"], input="aa", text=True, capture_output=True), os.popen("echo x").read(), os.system("exit 2"))
try: s.run(["sleep", "5"], timeout=.05)
except s.TimeoutExpired: print("late")
try: s.run(["absent"])
except FileNotFoundError as e: print(e)'
### archives and digests
python3 -c 'import gzip, zipfile, hashlib
with gzip.open("a.gz", "wt") as f: f.write("hi\n")
with zipfile.ZipFile("a.zip", "w") as z: z.write("a.gz")
print(zipfile.ZipFile("a.zip").namelist(), hashlib.sha256(b"a").hexdigest())'; zcat a.gz
### sqlite3
python3 -c 'import sqlite3; c = sqlite3.connect("d"); c.execute("create table t(a)"); c.execute("insert into t values (1)"); c.commit(); c.execute("insert into t values (2)")'
python3 -c 'import sqlite3; print(sqlite3.connect("d").execute("select * from t").fetchall())'
### dates, numbers and classes
python3 -c 'import datetime as d, decimal, statistics, dataclasses
print(d.date(2024, 2, 28) + d.timedelta(2), decimal.Decimal("1.1") * 3, statistics.median([1, 4]), dataclasses.make_dataclass("P", ["x"])(2**70))'
### asyncio
python3 -c 'import asyncio
async def f(n): await asyncio.sleep(n / 100); print(n)
async def main(): await asyncio.gather(f(2), f(1))
asyncio.run(main())'
### unittest
printf 'import unittest\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(1, 2)' > test_a.py; python3 -m unittest 2>&1 | tail -1
### time zones
python3 -c 'import datetime as d, time, zoneinfo
print(d.datetime.fromtimestamp(1e9, zoneinfo.ZoneInfo("Europe/Paris")), d.datetime.fromtimestamp(-1e9), time.strftime("%F %T %Z %j %a", time.localtime(1e9)), time.mktime((2020, 14, 1, 0, 0, 0, 0, 0, -1)))'
### each run starts afresh
for i in 1 2; do python3 -c 'import json, random; print(hasattr(json, "x"), random.random()); json.x = 1'; done | sort -u | cut -c1-5
