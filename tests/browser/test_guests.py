"""python3 and node in the npm package. Chromium waits for the shell through JSPI, and Node through shared memory."""

import json
import os
import shutil
import subprocess

import pytest

from tests.commands.guests import programs
from wasm_build.tools import ROOT

HOST_ENV = {"HOST_ONLY": "1", "TZ": "Asia/Tokyo"}
RUN = """async ([Bash, script, options, execOptions]) => {
    const bash = new Bash({ python: true, javascript: true, ...options });
    const { stdout, stderr, exitCode, limit } = await bash.exec(script, execOptions);
    return { stdout, stderr, status: exitCode, limit: limit ?? null, next: (await bash.exec("echo alive")).stdout };
}"""
ON_NODE = f"""
import {{ createInterface }} from "node:readline";
import {{ Bash }} from "./dist/site/pybash.js";
const run = {RUN};
for await (const line of createInterface(process.stdin)) {{
    console.log(JSON.stringify(await run([Bash, ...JSON.parse(line)])));
}}
"""
ONE_OF_EACH = "python3 -c 'print(6)' | node -p 'fs.readFileSync(0) * 7'"
ATTEMPT = f"""return new Bash({{ python: true, javascript: true }}).exec({json.dumps(ONE_OF_EACH)})
    .then((result) => result.stdout, (error) => error.message)"""


@pytest.fixture(scope="module")
def chromium(js):
    return lambda *request: js(f"return ({RUN})([Bash, ...{json.dumps(request)}])")


@pytest.fixture(scope="module")
def node_process():
    command, pipe = ["node", "--input-type=module", "--eval", ON_NODE], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | HOST_ENV, stdin=pipe, stdout=pipe, text=True) as child:

        def ask(*request):
            print(json.dumps(request), file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield ask
        child.stdin.close()
        assert child.wait(20) == 0  # idle guests do not keep it running


@pytest.fixture(scope="module", params=["chromium", "node_process"])
def run(request):
    ask = request.getfixturevalue(request.param)

    def run(script, options=None, **exec_options):
        result = ask(script, options or {}, exec_options)
        assert result["next"] == "alive\n"
        return result

    return run


def both(scripts):
    return pytest.mark.parametrize("script", scripts.values(), ids=list(scripts))


@pytest.mark.parametrize(("script", "expected"), programs.RECORDED.values(), ids=list(programs.RECORDED))
def test_matches_the_real_program(run, script, expected):
    result = run(script)
    assert {name: result[name] for name in expected} == expected, result["stderr"]


@both(programs.BUSY_LOOP)
def test_a_busy_loop_ends_at_the_deadline(run, script):
    assert run(ONE_OF_EACH)["stdout"] == "42\n"  # so that the time is not spent on starting
    result = run(script, timeoutMs=500)
    assert (result["status"], result["limit"]) == (124, "timeout")
    assert "timeout" in result["stderr"]


@both(programs.SLEEP)
def test_a_sleep_can_be_killed(run, script):
    assert run(f"{ONE_OF_EACH}; timeout 0.5 {script}; echo $?")["stdout"] == "42\n124\n"


@both(programs.ALLOCATION)
def test_runaway_allocation_ends_the_program(run, script):
    result = run(f"{script} || echo ended", {"executionLimits": {"maxLiveBytes": 100 << 20}})
    assert (result["stdout"], result["limit"]) == ("ended\n", None)
    assert "memory" in result["stderr"].lower()


@both(programs.HOST_FILE)
def test_the_host_is_out_of_sight(run, script, tmp_path):
    (tmp_path / "file").write_text("x")
    result = run(script, env={"F": str(tmp_path / "file")})
    assert (result["stdout"], result["status"]) == ("None\n", 1)
    assert "no such file" in result["stderr"].lower()


def test_the_hosts_time_zone_is_out_of_sight(run):
    script = "python3 -c 'import time; print(time.localtime(0).tm_hour)'; node -p 'new Date(0).getHours()'"
    assert run(script)["stdout"] == "0\n0\n"


@both(programs.CONNECTION)
def test_a_loopback_server_is_out_of_reach(run, script):
    with programs.listening() as (port, visits):
        result = run(script, env={"PORT": port})
    assert (result["status"], visits) == (1, [])


@pytest.mark.parametrize(
    "code",
    [
        "import js",
        "import pyodide",
        "import _pyodide_core",
        "import _io; _io.FileIO(os.environ['F'])",  # the runtime's own files
        "import posix; assert posix.system('touch $F.made') == 0",
        "import _ctypes; _ctypes.dlsym(_ctypes.dlopen(None), 'emscripten_run_script')",
        "import _ctypes; _ctypes.call_function(1, ())",
    ],
)
def test_python_has_no_way_to_javascript(run, code, tmp_path):
    (tmp_path / "file").write_text("x")
    result = run("python3 -c", args=[f"import os; {code}"], env={"F": str(tmp_path / "file")})
    assert result["status"] != 0 and "SyntaxError" not in result["stderr"]
    assert os.listdir(tmp_path) == ["file"]


def test_the_page_and_its_storage_are_out_of_sight(chromium):
    names = ["localStorage", "indexedDB", "caches", "document", "self", "postMessage", "XMLHttpRequest", "WebSocket"]
    script = f"""node -p '{json.dumps(names)}.filter((name) => name in Function("return this")())'
        python3 -c 'import importlib.util as u; print(u.find_spec("js"), u.find_spec("pyodide_js"))'"""
    assert chromium(script, {}, {})["stdout"] == "[]\nNone None\n"


@both(programs.FETCH)
def test_only_allowed_urls_are_reached(js, script):
    body = f"""
        const bash = new Bash({{ python: true, javascript: true, network: {{ allowedUrlPrefixes: [location.href] }} }});
        const get = (URL) => bash.exec({json.dumps(script)}, {{ env: {{ URL }} }});
        return [(await get(location.href)).stdout, (await get(location.origin + "/other")).stderr];
    """
    allowed, denied = js(body)
    assert "<title>Blank</title>" in allowed and "network access denied" in denied


def test_bootstrap_code_memory_and_tools(js):
    body = f"""
        let signal;
        const invokeTool = async (path, json, given) => {{
            if (path === "wait") await new Promise((resolve) => ((signal = given).onabort = resolve));
            if (path !== "math.double") throw new Error(`no ${{path}}`);
            return String(json * 2);
        }};
        const bash = new Bash({{ javascript: {{ bootstrap: "globalThis.X = 1;", memory: 200e6, invokeTool }} }});
        const script = {json.dumps(programs.TOOLS)} + "; node -p 'new Uint8Array(1e8).length + X'";
        const {{ stdout }} = await bash.exec(script + "; timeout 1 js-exec -c 'tools.wait()'; sleep 0.1; python3 -V");
        return [stdout, signal.aborted];
    """
    assert js(body) == ["42\nno other\n100000001\n", True]


def test_a_wrong_option_is_named(js):
    assert "boot" in js("try { new Bash({ javascript: { boot: '' } }) } catch (error) { return error.message }")


def test_a_runtime_is_fetched_when_first_used_and_a_failure_rejects(host, visit, run_module):
    with visit(host.url + "blank.html") as page:
        run_module(page, "await new Bash({ python: true, javascript: true }).exec('true')")
        assert not [path for path in host.served if path.name.startswith("guest-")]
        for name in "guest-worker.", "guest-python.":
            host.pages[name] = 404, b""
            message = run_module(page, ATTEMPT)
            assert "could not load" in message and name in message
            del host.pages[name]
        assert run_module(page, ATTEMPT) == "42\n"


@pytest.mark.parametrize(("is_isolated", "expected"), [(True, "42\n"), (False, "has JSPI or is cross-origin isolated")])
def test_a_browser_without_jspi(host, visit, run_module, tmp_path, is_isolated, expected):
    if is_isolated:
        host.headers = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}
    host.folder = shutil.copytree(host.folder, tmp_path / "site", ignore=shutil.ignore_patterns("docs", "lite"))
    for worker in host.folder.glob("pybash-runtime/*worker.*"):
        worker.write_bytes(b"delete WebAssembly.Suspending; delete WebAssembly.promising;" + worker.read_bytes())
    with visit(host.url + "blank.html") as page:
        assert expected in run_module(page, ATTEMPT)
