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
### tzset
python3 -c 'import os, time, datetime, logging, sys, email.utils as e
print(datetime.datetime.fromtimestamp(0)); os.environ["TZ"] = "America/Los_Angeles"; time.tzset(); print(datetime.datetime.fromtimestamp(0), time.tzname, e.formatdate(1e9, localtime=True))
print(logging.Formatter().formatTime(logging.makeLogRecord({"created": 0, "msecs": 0})), time.strptime("2020 PDT", "%Y %Z").tm_isdst)'
### sqlite3 by TZ
TZ=America/New_York python3 -c 'import sqlite3; print(sqlite3.connect(":memory:").execute("select datetime(0, ?, ?), datetime(?, ?), strftime(?, ?, ?), date(null, ?)", ("unixepoch", "localtime", "2020-07-01 12:00", "utc", "%H", "2020-07-01", "localtime", "localtime")).fetchall())'
### strftime
python3 -c 'import datetime as d, time; x = d.datetime(2024, 3, 5, 7, 8, 9)
print(x.strftime("%-d %e %-I:%M %p %P %k %l %_m %^a %^B %G-%V %C %c %x %X %%k %Q %N %10Y é %"), f"{x:%B %-d, %Y}", time.strftime("%Z %z", time.gmtime(0)), d.date(33, 1, 1).strftime("%Y %F"))'
### zones
python3 -c 'import zoneinfo; print("Europe/Paris" in zoneinfo.available_timezones(), zoneinfo.ZoneInfo("UTC"))'
### threads
python3 -c 'from concurrent.futures import ThreadPoolExecutor as T
with T(4) as e: print(list(e.map(lambda x: x * 2, range(5))))'
### to_thread
python3 -c 'import asyncio
async def m():
    print(await asyncio.to_thread(len, "ab"))
asyncio.run(m())'
### async queue
python3 -c 'import asyncio
async def m():
    q = asyncio.Queue()
    async with asyncio.TaskGroup() as g: g.create_task(q.put(1)); t = g.create_task(q.get())
    print(t.result())
    try: await asyncio.wait_for(asyncio.sleep(5), .01)
    except TimeoutError: print("late")
asyncio.run(m())'
### uuid random
python3 -c 'import uuid, random, secrets; random.seed(1); print(random.random(), random.sample(range(100), 3), random.randint(1, 10**12), len(secrets.token_hex(4)), uuid.uuid4().version, uuid.uuid5(uuid.NAMESPACE_DNS, "a"))'
### hashes
echo a > f; python3 -c 'import hashlib, hmac, zlib, base64; print(hashlib.md5(b"a").hexdigest(), hmac.new(b"k", b"m", "sha256").hexdigest(), zlib.crc32(b"a"), base64.b85encode(b"abc"), hashlib.file_digest(open("f", "rb"), "sha1").hexdigest(), hashlib.blake2b(digest_size=4).hexdigest())'
### xml html
echo '<a x="1"><b>é</b></a>' > f.xml; python3 -c 'import xml.etree.ElementTree as E, html, xml.dom.minidom as m; t = E.parse("f.xml"); t.getroot().set("y", "2"); t.write("g.xml", encoding="utf-8", xml_declaration=True); print(html.unescape("&eacute;"), m.parse("g.xml").toprettyxml())'
### toml ini
printf '[a]\nb = 1\n' > f; python3 -c 'import tomllib, configparser as c; print(tomllib.load(open("f", "rb"))); x = c.ConfigParser(); x.read("f"); x["a"]["c"] = "2"; x.write(open("g", "w"))'; cat g
### pathlib
python3 -c 'from pathlib import Path
d = Path("a/b"); d.mkdir(parents=True); f = d / "x.txt"; f.touch(); f.write_bytes(b"12"); f = f.rename(f.with_suffix(".md")); Path("l").symlink_to(f)
print(Path("l").resolve().relative_to(Path.cwd()), f.stat().st_size, oct(f.stat().st_mode), Path("l").samefile(f), Path("~").expanduser() == Path.home(), list(Path("a").walk()), Path("l").is_symlink(), Path("no").exists())
f.copy("c"); print(Path("c").read_text()); f.unlink(); f.unlink(missing_ok=True)'
### copy2
echo a > f; chmod 751 f; touch -d 2020-01-01 f; python3 -c 'import shutil, os, filecmp; shutil.copy2("f", "g"); print(os.path.getmtime("g"), filecmp.cmp("f", "g"), shutil.which("ls") is not None, shutil.get_terminal_size())'; stat -c %a g
### encodings
printf '\xef\xbb\xbfa,b\r\n\xc3\xa9,2\r\n' > f; python3 -c 'import csv, codecs; print(list(csv.reader(open("f", encoding="utf-8-sig", newline="")))); open("g", "w", encoding="utf-16").write("é"); open("g", "a", encoding="utf-16").write("x"); print(open("g", "rb").read(), "é".encode("cp1252"), "あ".encode("shift_jis"), codecs.encode("a", "rot13"))'
### stdin crlf
printf 'a\r\nb\r\n' | python3 -c 'import sys; print(repr(sys.stdin.read()))'
### tell seek
seq 5 > f; python3 -c 'f = open("f"); f.readline(); n = f.tell(); f.read(); f.seek(n); print(n, f.readline()); f = open("f", "ab"); print(f.tell()); f.write(b"x"); print(f.tell()); f = open("f", "rb"); f.seek(-2, 2); print(f.read(), f.name, f.mode, f)'
### fchmod
python3 -c 'import os, tempfile; fd, n = tempfile.mkstemp(dir="."); os.fchmod(fd, 0o640); f = os.fdopen(fd, "w"); f.write("a"); f.flush(); os.fsync(fd); f.close(); os.replace(n, "f"); print(os.getcwdb() == os.getcwd().encode())'; stat -c %a f
### order
python3 -c 'import subprocess, sys; print(1); subprocess.run(["echo", "2"]); print(3, flush=True); print(4, file=sys.stderr)' 2>&1
### popen stdin
python3 -c 'import subprocess as s; c = s.Popen(["sh", "-c", "cat > o"], stdin=s.PIPE); c.stdin.write(b"a\n"); c.stdin.close()'; sleep .2; cat o
### nested python
python3 -c 'import subprocess, sys; print(subprocess.check_output([sys.executable, "-c", "print(1)"], text=True))'
### optimise
echo 'assert 0' > m.py; python3 -O -c 'import m; print(__debug__)'; python3 -O -m m; echo $?
### compile check
echo 'def f(:' > b.py; echo 'x = 1' > g.py; python3 -m py_compile g.py; echo $?; python3 -m py_compile b.py 2>&1; echo $?; python3 -c 'import ast; print(ast.dump(ast.parse(open("g.py").read())))'
### doctest
printf 'def f():\n    """\n    >>> f()\n    2\n    """\n    return 1\n' > m.py; python3 -m doctest m.py | tail -3
### mock inspect
printf 'import inspect\nfrom unittest import mock\ndef f(a, b=1): pass\nprint(inspect.getsource(f), inspect.signature(f))\nwith mock.patch("builtins.open", mock.mock_open(read_data="x")): print(open("no").read())' > t.py; python3 t.py
### modules as scripts
echo hi | python3 -m base64; python3 -m calendar 2024 2; echo a > f; python3 -m zipfile -c z.zip f; python3 -m gzip f; zcat f.gz
### pickle shelve
python3 -c 'import pickle, datetime, collections as c; P = c.namedtuple("P", "x"); pickle.dump([P(1), datetime.date(2020, 1, 1)], open("f", "wb")); print(pickle.load(open("f", "rb")))'
### pragmas and backups
python3 -c 'import sqlite3 as s
c = s.connect("d", isolation_level=None); c.row_factory = s.Row; c.execute("create table t(a)"); c.executemany("insert into t values (?)", [[1], [2]]); c.execute("pragma user_version = 3"); c.close()
c = s.connect("d"); print(c.execute("pragma user_version").fetchall(), c.execute("select json_group_array(a), sum(a) over () from t").fetchall())
b = s.connect("e"); c.backup(b); b.close(); print(s.connect("e").execute("select count(*) from t").fetchall())'
### two connections to a database
python3 -c 'import sqlite3 as s
a, b = s.connect("d"), s.connect("d"); a.execute("create table t(a)"); a.commit(); b.execute("create table u(a)"); b.commit(); a.execute("insert into t values (1)"); a.commit(); print(b.execute("select * from t").fetchall(), s.connect("d").execute("select name from sqlite_master").fetchall())'
### math
python3 -c 'import math, fractions as f, statistics as s, cmath; print(math.sin(1e10), math.exp(1.1), 2 ** .5, math.log(10), math.gamma(5.5), round(2.675, 2), f.Fraction(.75), s.stdev([1, 2, 4]), f"{1234567.891:,.2f} {1234:n}", math.factorial(25), cmath.sqrt(-1))'
### recursion
python3 -c 'import functools, sys
sys.setrecursionlimit(20000)
def g(n): return n and g(n - 1) + 1
print(g(10000))
@functools.cache
def f(n): return n if n < 2 else f(n - 1) + f(n - 2)
print(f(100))'
### signal
python3 -c 'import signal, time
signal.signal(signal.SIGPIPE, signal.SIG_DFL); signal.signal(signal.SIGINT, lambda *a: 0); print("ok")'
### text tools
python3 -c 'import textwrap, difflib, pprint, unicodedata as u, string, shlex, ipaddress as i, urllib.parse as q, mimetypes; print(textwrap.fill("a b " * 9, 12), *difflib.unified_diff(["a\n"], ["b\n"]), u.name("é"), shlex.split("a \"b c\""), i.ip_network("10.0.0.0/30").num_addresses, q.urlencode({"a": "é"}), mimetypes.guess_type("a.json")); pprint.pp({"a": list(range(40))}, compact=True)'
### error text
python3 -c 'import json; json.loads("{")' 2>&1 | tail -1; python3 -c 'x = [1]; print(x[2])' 2>&1; python3 -c 'import yaml_absent' 2>&1 | tail -1; python3 -c 'raise KeyboardInterrupt' 2>/dev/null; echo $?
### reconfigure
python3 -c 'import sys, io, contextlib; sys.stdout.reconfigure(line_buffering=True); sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="latin-1"); print("é")' | od -c; PYTHONIOENCODING=ascii:replace python3 -c 'print("é")'
### input
printf '1\n' | python3 -c 'print(input("n? "))
try: input()
except EOFError as e: print(e)'
### exit dir
echo 'print(__file__.endswith("/s.py"), __spec__, __package__, __doc__); import sys; print(sys.path[0] == __import__("os").getcwd(), sys.flags.optimize)' > s.py; python3 s.py
### importlib
echo 'x = 1' > m.py; python3 -c 'import importlib.util as u, runpy; s = u.spec_from_file_location("m", "m.py"); m = u.module_from_spec(s); s.loader.exec_module(m); print(m.x, runpy.run_path("m.py")["x"]); open("n.py", "w").write("y = 2"); import n; print(n.y)'
### time by TZ
for z in Asia/Tokyo America/New_York Australia/Lord_Howe 'CET-1CEST,M3.5.0,M10.5.0/3' Asia/Kolkata '' UTC; do TZ=$z python3 -c 'import time
print(time.tzname, time.timezone, time.altzone, time.daylight)
for t in 0, 1e9, 1710054000, 1710053999.9, 1730611800, 1730615400, 4e9:
    l = time.localtime(t); print(tuple(l), l.tm_zone, l.tm_gmtoff, time.mktime(l), time.ctime(t), time.strftime("%H %Z %z %s", l))
print([time.mktime((2024, m, 10, 2, 30, 0, 0, 0, d)) for m in (1, 7) for d in (-1, 0)], time.mktime((2024, 3, 10, 2, 30, 0, 0, 0, -1)))'; done
### datetime by TZ
for z in Asia/Tokyo America/New_York Europe/Dublin; do TZ=$z python3 -c 'from datetime import *
import zoneinfo, pickle, time
for t in 0, 1730611800.5, 1730615400, -1e9:
    d = datetime.fromtimestamp(t); print(repr(d), d.timestamp(), repr(d.astimezone()), d.astimezone(UTC), date.fromtimestamp(t), d.astimezone(zoneinfo.ZoneInfo("Europe/Paris")))
for f in 0, 1: d = datetime(2024, 3, 10, 2, 30, fold=f); print(d.timestamp(), d.astimezone())
print(abs(datetime.now().timestamp() - time.time()) < 5, datetime.today().hour == time.localtime().tm_hour, date.today() == datetime.now().date(), datetime(2020, 6, 1, tzinfo=UTC).astimezone().tzname())'; done
### popen stream
python3 -c 'import subprocess as s
a = s.Popen(["seq", "3"], stdout=s.PIPE); b = s.Popen(["tac"], stdin=a.stdout, stdout=s.PIPE, text=True); a.stdout.close(); print(b.communicate(), s.getstatusoutput("echo a; exit 1"))
for l in s.Popen("seq 2", shell=True, stdout=s.PIPE, text=True, bufsize=1).stdout: print(l, end="")
try: s.check_output("echo x; exit 3", shell=True)
except s.CalledProcessError as e: print(e, e.output)
print(s.run("true", start_new_session=True).returncode)'
### W option
python3 -W ignore -c 'import warnings; warnings.warn("w"); print(1)' 2>&1
### objects are dropped at exit
python3 -c 'class A:
    def __del__(self): print("bye")
a = A()
import zipfile, tempfile; z = zipfile.ZipFile("z.zip", "w"); z.writestr("a", "b"); t = tempfile.NamedTemporaryFile(dir=".")'; unzip -p z.zip; ls
### a large file
seq 400000 > a; head -c 1048576 a > b; python3 -c 'for name in "ab": open(name + "2", "w").write(open(name).read())'; cmp a a2 && cmp b b2
### date functions in a schema
python3 -c 'import sqlite3; c = sqlite3.connect("d"); c.executescript("""create table t(a check (date(a) is not null), b default (datetime("now")));
create index i on t(date(a)); insert into t(a) values ("2020-01-31 10:00")""".replace(chr(34), chr(39)))
print(c.execute("select date(a, ?), julianday(a), strftime(?, a), length(b), length(date()) from t", ("+1 day", "%s")).fetchall())'
### a child runs beside the program
python3 -c '
import subprocess as s, time
for stop in "terminate", "kill":
    p = s.Popen(["sleep", "9"]); print(p.poll()); getattr(p, stop)(); print(p.wait(), p.poll())
p = s.Popen("sleep .1; exit 3", shell=True)
while p.poll() is None: time.sleep(.02)
p.terminate(); print(p.returncode)
with s.Popen(["cat"], stdin=s.PIPE, stdout=s.PIPE, text=True, bufsize=1) as p:
    for word in "aé": print(word, file=p.stdin); print(p.stdout.readline(), p.poll())
with s.Popen(["yes"], stdout=s.PIPE) as p: print(p.stdout.readline())
print(p.returncode)
p = s.Popen(["true"], stdin=s.PIPE, bufsize=0); p.wait()
try: p.stdin.write(b"x")
except BrokenPipeError as e: print(e)
try: s.run("true", cwd="none")
except OSError as e: print(e)
r = s.run(["tee", "/dev/stderr"], input=b"x" * 300000, capture_output=True); print(len(r.stdout), len(r.stderr))
print(s.run(["true"], input=b"x" * 300000, stdout=s.DEVNULL, stderr=s.STDOUT))'
### a child that times out
python3 -c '
import subprocess as s
try: s.run("echo out; echo err >&2; exec sleep 9", shell=True, capture_output=True, timeout=.5)
except s.TimeoutExpired as e: print(e.stdout, e.stderr, e.timeout)
p = s.Popen("echo a; sleep 1; echo b", shell=True, stdout=s.PIPE, text=True)
for wait in p.wait, p.communicate:
    try: wait(timeout=.1)
    except s.TimeoutExpired: print("late", p.poll())
print(p.communicate(), p.returncode)'
### a local file shadows a standard module
mkdir -p app/json app/string; for f in logging string/__init__ os time; do echo 'mine = True' > app/$f.py; done
echo 'import json, logging, os, string, time; print([hasattr(m, "mine") for m in (json, logging, os, string, time)])' > app/main.py; python3 app/main.py; cd app; python3 -c 'import main'; python3 -m main; python3 -I main.py
