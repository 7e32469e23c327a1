import json
import re
import shutil
import subprocess
import sys
import time

import pytest

from tests.programs import PYBASH, serving

pytestmark = pytest.mark.host_only
httpx = pytest.importorskip("httpx")
JSON = {"Accept": "application/json"}
POLICY = {
    "mode": "blacklist",
    "commands": {"deny": ["rm"]},
    "flags": {"sort": {"deny": ["output"], "denyCombinations": [["r", "u"]], "values": {"key": "[0-9]"}}},
}


def connect(link):
    url = httpx.URL(link)
    return httpx.Client(base_url=url.copy_with(query=None), trust_env=False, timeout=20)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    config = tmp_path_factory.mktemp("serve") / "policy.json"
    config.write_text(json.dumps(POLICY))
    limits = ["--timeout", "2", "--max-body", "9999"]
    with serving("sort", "grep", "bash", "rm", "--config", config, *limits) as (link, _), connect(link) as client:
        yield client


def test_flags_operands_and_input(client):
    body = {"e": ["a", "c"], "line-number": True, "m": 5, "i": False, "_args": ["-"], "_stdin": "a\nb\nc\n"}
    assert client.post("/grep", json=body).text == "1:a\n3:c\n"
    reply = client.post("/bash", json={"c": "echo 1; echo 2 >&2; cat; ls; touch f; exit 3"}, headers=JSON).json()
    assert reply == {"exitCode": 3, "stdout": "1\n", "stderr": "2\n", "timedOut": False}
    assert client.post("/bash", json={"c": "echo 1 >&2; ls; echo 2"}).text == "1\n2\n"
    assert client.post("/bash", json={"c": "sleep 9"}, headers=JSON).json()["timedOut"]


@pytest.mark.parametrize(
    ("status", "method", "path", "options"),
    [
        (400, "POST", "/sort", {"json": {"key": {"a": 1}}}),
        (400, "POST", "/sort", {"json": {"nonsense": True}}),
        (400, "POST", "/sort", {"json": {"reverse": "-o/tmp/f"}}),
        (400, "POST", "/sort", {"json": []}),
        (403, "POST", "/sort", {"json": {"o": "f"}}),
        (403, "POST", "/sort", {"json": {"_args": ["--outp=f"]}}),
        (403, "POST", "/sort", {"json": {"reverse": True, "_args": ["-nu"]}}),
        (403, "POST", "/sort", {"json": {"k": "1,2"}}),
        (403, "GET", "/", {"headers": {"Host": "evil.example"}}),
        (404, "POST", "/rm", {"json": {}}),
        (405, "GET", "/sort", {}),
        (413, "POST", "/sort", {"json": {"_stdin": "x" * 10000}}),
        (415, "POST", "/sort", {"content": "{}", "headers": {"Content-Type": "text/plain"}}),
    ],
)
def test_refusals(client, status, method, path, options):
    reply = client.request(method, path, **options)
    assert (reply.status_code, "error" in reply.json()) == (status, True)


def test_schemas_leave_out_what_is_denied(client):
    properties = client.get("/sort/schema").json()["properties"]
    assert ("reverse" in properties, "output" in properties) == (True, False)
    reply = client.get("/openapi.json", headers={"Origin": "http://other.example"})
    assert list(reply.json()["paths"]) == ["/sort", "/grep", "/bash"]
    assert "access-control-allow-origin" not in reply.headers


def test_busy_scripts_stall_nobody_and_stop_when_their_clients_leave():
    limits = ["--timeout", "600", "--limit", "commands=9999999999", "--limit", "loop_iterations=9999999999"]
    with serving("sort", "bash", "--max-concurrency", "2", *limits) as (link, _), connect(link) as client:

        def until_admitted(attempt):
            for _ in range(200):
                if (reply := attempt()).status_code != 503:
                    return reply
                reply.close()
                time.sleep(0.05)
            return reply

        def sort():
            return client.post("/sort", json={"_stdin": "b\na\n"})

        def spin():
            request = client.build_request("POST", "/bash", json={"c": "while :; do :; done"})
            return client.send(request, stream=True)

        busy = [spin()]
        assert sort().text == "a\nb\n"
        busy.append(until_admitted(spin))
        assert sort().status_code == 503
        busy.pop().close()
        assert until_admitted(sort).text == "a\nb\n"


def test_a_host_command_needs_the_token_and_gets_no_shell(tmp_path):
    config = tmp_path / "policy.json"
    config.write_text(json.dumps({"flags": {"grep": {"deny": ["file"]}}}))
    arguments = ["bash", "--host-command", "grep", "--host-command", "sleep", "--timeout", "0.5", "--config", config]
    with (
        serving(*arguments, "--allow-get", "--allow-origin", "http://app.example") as (link, _),
        connect(link) as client,
    ):
        assert client.post("/grep", json={}).status_code == 401
        client.headers["Authorization"] = "Bearer " + httpx.URL(link).params["token"]
        assert client.post("/grep", json={"F": True, "regexp": "$(x); y", "_stdin": "a\n$(x); y\n"}).text == "$(x); y\n"
        assert [client.post("/grep", json={"_args": [word]}).status_code for word in ("-if/x", "--fil=/x")] == [
            403,
            403,
        ]
        assert client.post("/sleep", json={"_args": [9]}, headers=JSON).json()["timedOut"]
        reply = client.get("/grep?count&_args=a&_stdin=a", headers={"Origin": "http://app.example"})
        assert (reply.text, reply.headers["access-control-allow-origin"]) == ("1\n", "http://app.example")


def test_a_malformed_policy_stops_the_start(tmp_path):
    (tmp_path / "pybash.config.json").write_text('{"flags": {"ls": {"deny": "l"}}}')
    done = subprocess.run(
        [PYBASH, "serve", "--port", "0", "ls"], cwd=tmp_path, capture_output=True, text=True, timeout=30
    )
    assert (done.returncode, "flags.ls" in done.stderr) == (2, True)


def test_schemathesis(tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    with serving("sort", "head", "jq", "--timeout", "1") as (link, _):
        command = [sys.executable, "-m", "schemathesis.cli", "run", link + "openapi.json", "--checks", checks]
        options = ["--phases", "fuzzing", "--max-examples", "40", "--seed", "1", "--generation-database", "none"]
        done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "Tested: 3" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize("name", ["curl", "wget", "grep", "tar", "rg"])
def test_help_parsing_finds_the_flags_of_real_programs(name):
    from pybash.serve.helptext import parse_help
    from pybash.serve.host import read_help

    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    text = read_help([name], [])
    mentioned = set(re.findall(r"(?<![\w-])--[a-z][\w.-]*\w", text))
    found = {spelling for option in parse_help(text).declared for spelling in option.spellings}
    assert len(mentioned) > 40
    assert len(mentioned & found) >= 0.95 * len(mentioned), sorted(mentioned - found)
