"""The transports of Pyodide, in Chromium and on Node, against servers on loopback."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import hosting
from tests.net.servers import BINARY, serving, serving_tls
from tests.net.test_signing import COMPONENTS, CREATED, KEY, SCRIPT, SIGNATURE
from wasm_build.tools import ROOT

EVERYDAY = """
curl -s $U/binary?times=20 -o big; curl -s -T big $U/echo | cmp - big; wc -c < big
curl -s --json '"é"' $U/echo; curl -sI $U/ | head -1; curl -s --compressed $U/gzip | wc -c
wget -qO- $U/text; http $U/echo a:=1; curl -s $U/endless | head -1
curl -s -m 0.2 $U/slow; echo $?; curl -sf $U/status?code=404; echo $?; curl -s $U/status?code=204; echo $?
curl -so /dev/null $U/short; echo $(($? > 0))
"""
EVERYDAY_OUTPUT = f'{20 * len(BINARY)}\n"é"HTTP/1.1 200 OK\r\n1000\nhello\n{{"a": 1}}tick\n28\n22\n0\n1\n'


@pytest.fixture
def servers():
    with serving() as first, serving() as second:
        yield first, second


def call(script, url, **network):
    options = {"env": {"U": url}, "network": {"allowedUrlPrefixes": [url], **network}}
    return f"await new Bash({json.dumps(options)}).exec({json.dumps(script)})"


@pytest.fixture(scope="module")
def run(playwright_browsers, run_module):
    """In a page with a cookie, which loopback's other ports share."""
    with hosting() as host, playwright_browsers["chrome"].new_context() as context:
        context.add_cookies([{"name": "id", "value": "7", "domain": "127.0.0.1", "path": "/"}])
        page = context.new_page()
        page.goto(host.url + "blank.html")
        yield lambda *arguments, **network: run_module(page, f"return {call(*arguments, **network)}")


def test_everyday_lines_in_chromium_with_no_cookie_or_referrer(run, servers):
    server, _ = servers
    result = run(EVERYDAY, server.url, allowedMethods=["GET", "HEAD", "POST", "PUT"])
    assert result["stdout"] == EVERYDAY_OUTPUT, result["stderr"]
    assert [seen for seen in server.seen if seen.header("cookie") or seen.header("referer")] == []


def test_refusals_in_chromium(run, servers):
    server, other = servers
    result = run(f"curl {other.url}; curl -d x $U; curl -H Host:a $U; curl -b a=1 $U", server.url)
    rules = ["not in the allowlist", "the method POST", "the Host header", "the header Cookie"]
    assert all(
        rule in line and "http://127" in line for rule, line in zip(rules, result["stderr"].splitlines(), strict=True)
    )
    assert "private address" in run(f"curl {other.url}", server.url, dangerouslyAllowFullInternetAccess=True)["stderr"]
    assert (server.connections, other.connections) == (0, 0)


def test_chromium_follows_a_redirect_only_when_unrestricted_and_without_credentials(run, servers):
    server, other = servers
    script = f"curl -vL $U/redirect?to={other.url}"
    assert "a browser hides the target" in run(script, server.url)["stderr"]
    keyed = [{"url": server.url, "transform": [{"headers": {"X-Key": "secret"}}]}]
    result = run(script, server.url, allowedUrlPrefixes=keyed, dangerouslyAllowFullInternetAccess=True)
    assert (result["exitCode"], server.seen[-1].header("x-key"), other.connections) == (7, ["secret"], 0)
    assert "secret" not in result["stderr"]
    result = run("curl -L -w '%{url_effective}' $U/redirect", server.url, dangerouslyAllowFullInternetAccess=True)
    assert result["stdout"] == f"hello\n{server.url}/text"


def test_limits_and_options_in_chromium(run, servers):
    url = servers[0].url
    assert run("curl $U/gzip?size=9000000", url, maxResponseSize=100_000)["limit"] == "response_size"
    assert run("curl $U/slow", url, timeoutMs=100)["exitCode"] == 28
    with pytest.raises(Exception, match="denyPrivateRanges"):
        run("true", url, denyPrivateRanges=True)


NODE = """
import threads from "node:worker_threads";
import {{ syncBuiltinESMExports }} from "node:module";
threads.Worker = class extends threads.Worker {{
  constructor(url, options) {{ super(url, {{ ...options, execArgv: ["--require", "./stand-in.cjs"] }}); }}
}};
syncBuiltinESMExports();
const {{ Bash }} = await import({package});
console.log(JSON.stringify([{calls}]));
"""
# The only name used is localhost, so nothing leaves this machine even if the stand-in is not loaded.
STAND_IN = """
const net = require("node:net"), connect = net.Socket.prototype.connect, answers = ["10.0.0.1", "127.0.0.1"];
net.Socket.prototype.connect = function (...given) {
  if (given.flat()[0].host !== "127.0.0.1") process.exit(1);
  return connect.apply(this, given);
};
require("node:dns").promises.lookup = async () => [{ address: answers.shift() }];
"""


def test_node_checks_addresses_and_redirects(servers, tmp_path, monkeypatch):
    server, other = servers
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(tmp_path / "ca.pem"))
    with serving_tls(str(tmp_path / "ca.pem"), "localhost") as secure:
        named = f"https://localhost:{secure.server_port}"
        calls = [
            call(EVERYDAY + "curl -sL $U/redirect", server.url, allowedMethods=["GET", "HEAD", "POST", "PUT"]),
            call(f"curl -L $U/redirect?to={other.url}", server.url),
            call("curl $U", f"http://localhost:{other.server_port}"),
            call(f"curl {named} $U", secure.url, allowedUrlPrefixes=[named, secure.url]),
        ]
        program = NODE.format(package=json.dumps((ROOT / "dist/site/pybash.js").as_uri()), calls=",".join(calls))
        (tmp_path / "main.mjs").write_text(program, "utf-8")
        (tmp_path / "stand-in.cjs").write_text(STAND_IN)
        done = subprocess.run(["node", "main.mjs"], cwd=tmp_path, capture_output=True, timeout=90)
    assert done.returncode == 0, done.stderr.decode()
    everyday, redirected, private, verified = json.loads(done.stdout)
    assert everyday["stdout"] == EVERYDAY_OUTPUT + "hello\n", everyday["stderr"]
    assert f"{other.url}/: not in the allowlist" in redirected["stderr"]
    assert "10.0.0.1 is a private address" in private["stderr"]
    assert other.connections == 0
    assert (verified["stdout"], verified["exitCode"]) == ("hello\n", 60), verified["stderr"]


CELL = """
import pyodide.ffi
from unittest.mock import patch
from pybash import Bash, Network, Response, Signer
bash = Bash(network=Network([{url!r}]), env={{"U": {url!r}}})
found = [bash.exec("curl -s $U/binary | wc -c; curl -s -m 0.2 $U/slow; echo $?").output]
with patch("pyodide.ffi.can_run_sync", lambda: False):
    found += [bash.exec("curl $U").output, (await bash.exec_async("curl $U")).output]
signer = Signer({key!r}, "test-key-ed25519", components={components!r}, label="sig-b26")
echo = lambda request: Response(body=request.header("signature").encode())
with patch("time.time", lambda: {created}):
    found += [Bash(network=Network.unrestricted(signer=signer, transport=echo)).exec({script!r}).stdout]
print("".join(found))
"""


def test_plain_exec_in_jupyterlite(host, playwright_browsers, servers):
    url = servers[0].url
    with playwright_browsers["chrome"].new_context() as context:
        page = context.new_page()
        page.goto(host.url + "lite/lab/index.html?path=tour.ipynb")
        expect(page.get_by_text("Python (Pyodide) | Idle")).to_be_visible()
        text = "%pip install -q pybash-sandbox" + CELL.format(
            url=url, key=KEY, components=COMPONENTS, created=CREATED, script=SCRIPT
        )
        page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below')")
        page.evaluate("text => jupyterapp.commands.execute('notebook:replace-selection', { text })", text)
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
        output = page.locator(".jp-OutputArea-output").last.text_content()
    pointer = f"curl: (7) {url}/: this browser cannot wait inside exec(); use exec_async()"
    assert output.splitlines() == [str(len(BINARY)), "28", pointer, "hello", SIGNATURE], output
