import sys
from importlib.util import find_spec

import pytest

from pybash import Bash, JavaScript, Limits, Network, Response
from tests.commands.guests import programs

pytestmark = pytest.mark.host_only
PYTHON = pytest.mark.skipif(not find_spec("eryx"), reason="needs the python extra")
NODE = pytest.mark.skipif(not find_spec("quickjs_rs"), reason="needs the javascript extra")
MARKS = {"python": PYTHON, "node": NODE}
CASES = [pytest.param(*case, id=name, marks=MARKS[name.partition(":")[0]]) for name, case in programs.RECORDED.items()]


def sandbox(script, **options):
    return Bash(**{"python" if "python3" in script else "javascript": True} | options)


def both(scripts):
    return pytest.mark.parametrize(
        "script", [pytest.param(scripts[name], id=name, marks=MARKS[name]) for name in MARKS]
    )


@pytest.mark.parametrize(("script", "expected"), CASES)
def test_matches_the_real_program(script, expected):
    result = sandbox(script).exec(script)
    assert {"stdout": result.stdout, "status": result.exit_code} == expected, result.stderr


def test_a_missing_extra_is_named(monkeypatch):
    assert "Bash(python=True)" in Bash().exec("python3").stderr
    monkeypatch.setitem(sys.modules, "eryx", None)
    with pytest.raises(ImportError, match=r"pip install 'pybash-sandbox\[python\]'"):
        Bash(python=True)


@both(programs.BUSY_LOOP)
def test_a_busy_loop_ends_at_the_deadline(script):
    bash = sandbox(script)
    result = bash.exec(script, timeout=1.5)
    assert (result.exit_code, result.limit) == (124, "timeout")
    assert bash.exec("echo alive").stdout == "alive\n"


@both(programs.SLEEP)
def test_a_sleep_can_be_killed(script):
    assert sandbox(script).exec(f"timeout 1.5 {script}; echo $?").stdout == "124\n"


@both(programs.ALLOCATION)
def test_runaway_allocation_ends_the_program(script):
    result = sandbox(script, limits=Limits(memory=100 << 20)).exec(f"{script} || echo alive")
    assert (result.stdout, result.limit) == ("alive\n", None)
    assert "memory" in result.stderr.lower()


@both(programs.HOST_FILE)
def test_the_host_is_out_of_sight(script, tmp_path, monkeypatch):
    monkeypatch.setenv("HOST_ONLY", "1")
    (tmp_path / "file").write_text("x")
    result = sandbox(script).exec(script, env={"F": str(tmp_path / "file")})
    assert (result.stdout, result.exit_code) == ("None\n", 1)
    assert "no such file" in result.stderr.lower()


@both(programs.FILE_SIZES)
def test_a_lazy_file_has_its_size(script):
    assert sandbox(script, files={"d/a": lambda: "abc", "e/a": lambda: "ab"}).exec(script).stdout == "3 2\n"


@NODE
@pytest.mark.parametrize(
    "code",
    [
        '(1).toLocaleString("hi-IN")',
        '(1).toLocaleString("en", {style: "unit", unit: "meter"})',
        'new Date().toLocaleString("en", {era: "long"})',
        '"ก".localeCompare("א")',
        "new Intl.PluralRules()",
    ],
)
def test_intl_refuses_what_it_lacks(code):
    result = Bash(javascript=True).exec("node -p", args=[code])
    assert (result.stdout, result.exit_code) == ("", 1)
    assert "is not supported by this sandbox's Intl" in result.stderr


@both(programs.FETCH)
def test_only_allowed_urls_are_reached(script):
    network = Network(["https://example.com/a"], transport=lambda request: Response(body=request.url.encode()))
    bash = sandbox(script, network=network)
    assert bash.exec(script, env={"URL": "https://example.com/a"}).stdout == "https://example.com/a\n"
    assert "network access denied" in bash.exec(script, env={"URL": "https://example.com/b"}).stderr


@both(programs.CONNECTION)
def test_a_loopback_server_is_out_of_reach(script):
    with programs.listening() as (port, visits):
        result = sandbox(script).exec(script, env={"PORT": port})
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


@NODE
def test_a_program_calls_the_hosts_tools():
    async def invoke_tool(path, arguments):
        if path != "math.double":
            raise LookupError(f"no {path}")
        return str(int(arguments) * 2)

    result = Bash(javascript=JavaScript(invoke_tool=invoke_tool)).exec(programs.TOOLS)
    assert result.stdout == "42\nno other\n", result.stderr
