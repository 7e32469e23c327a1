import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from pybash import Bash, JavaScript, Limits, Network, Response
from tests import recorded

pytestmark = pytest.mark.host_only
PYTHON = pytest.mark.skipif(not find_spec("eryx"), reason="needs the python extra")
NODE = pytest.mark.skipif(not find_spec("quickjs_rs"), reason="needs the javascript extra")
CASES = [
    pytest.param(script, recorded.expected(path)[name], id=f"{path.stem}: {name}", marks=mark)
    for path, mark in ((Path(__file__).with_name("python.sh"), PYTHON), (Path(__file__).with_name("node.sh"), NODE))
    for name, script in recorded.cases(path).items()
]


def sandbox(script, **options):
    return Bash(**{"python" if "python3" in script else "javascript": True} | options)


def both(python, node):
    scripts = pytest.param(f"python3 -c '{python}'", marks=PYTHON), pytest.param(f"node -e '{node}'", marks=NODE)
    return pytest.mark.parametrize("script", scripts, ids=["python", "node"])


@pytest.mark.parametrize(("script", "expected"), CASES)
def test_matches_the_real_program(script, expected):
    result = sandbox(script).exec(script)
    assert {"stdout": result.stdout, "status": result.exit_code} == expected, result.stderr


def test_a_missing_extra_is_named(monkeypatch):
    assert "Bash(python=True)" in Bash().exec("python3").stderr
    monkeypatch.setitem(sys.modules, "eryx", None)
    with pytest.raises(ImportError, match=r"pip install 'pybash-sandbox\[python\]'"):
        Bash(python=True)


@both("while True: pass", "for (;;);")
def test_a_busy_loop_ends_at_the_deadline(script):
    bash = sandbox(script)
    result = bash.exec(script, timeout=1.5)
    assert (result.exit_code, result.limit) == (124, "timeout")
    assert bash.exec("echo alive").stdout == "alive\n"


@both("import time; time.sleep(100)", "setTimeout(() => {}, 1e5)")
def test_a_sleep_can_be_killed(script):
    assert sandbox(script).exec(f"timeout 1.5 {script}; echo $?").stdout == "124\n"


@both("a = []\nwhile True: a.append(bytearray(1 << 20))", "const a = []; for (;;) a.push(new Array(1e5).fill(1))")
def test_runaway_allocation_ends_the_program(script):
    result = sandbox(script, limits=Limits(memory=100 << 20)).exec(f"{script} || echo alive")
    assert (result.stdout, result.limit) == ("alive\n", None)
    assert "memory" in result.stderr.lower()


@both(
    'import os; print(os.getenv("HOST_ONLY")); open(os.environ["F"])',
    'console.log(process.env.HOST_ONLY ?? "None"); fs.readFileSync(process.env.F)',
)
def test_the_host_is_out_of_sight(script, tmp_path, monkeypatch):
    monkeypatch.setenv("HOST_ONLY", "1")
    (tmp_path / "file").write_text("x")
    result = sandbox(script).exec(script, env={"F": str(tmp_path / "file")})
    assert (result.stdout, result.exit_code) == ("None\n", 1)
    assert "no such file" in result.stderr.lower()


FETCH = both(
    'import os, urllib.request as r; print(r.urlopen(os.environ["URL"]).read().decode())',
    "console.log(await (await fetch(process.env.URL)).text())",
)


@FETCH
def test_only_allowed_urls_are_reached(script):
    network = Network(["https://example.com/a"], transport=lambda request: Response(body=request.url.encode()))
    bash = sandbox(script, network=network)
    assert bash.exec(script, env={"URL": "https://example.com/a"}).stdout == "https://example.com/a\n"
    assert "network access denied" in bash.exec(script, env={"URL": "https://example.com/b"}).stderr


@both(
    'import os, socket; s = socket.socket(); s.connect(("127.0.0.1", int(os.environ["PORT"]))); s.send(b"GET /\\n\\n")',
    "await fetch(`http://127.0.0.1:${process.env.PORT}/`)",
)
def test_a_loopback_server_is_out_of_reach(script):
    visits = []

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            visits.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        result = sandbox(script).exec(script, env={"PORT": str(server.server_port)})
        server.shutdown()
    assert (result.exit_code, visits) == (1, [])


@NODE
def test_typescript_and_the_other_names():
    files = {
        "a.ts": "import {b} from './b.js'; enum E {A = 1}; console.log(E.A + b)",
        "b.ts": "export let b: number = k",
    }
    bash = Bash(javascript=JavaScript(bootstrap="globalThis.k = 2"), files=files)
    result = bash.exec("js-exec a.ts; deno run -A a.ts; ts -e 'console.log(3 as number)'; js-exec -c 'console.log(3)'")
    assert result.stdout == "3\n" * 4, result.stderr
