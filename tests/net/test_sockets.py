"""The built-in transport, against servers on loopback."""

import asyncio
import socket
import tracemalloc

import pytest

from pybash import Bash, Limits, Network
from tests.net.servers import BINARY, serving_tls

pytestmark = pytest.mark.host_only


def shell(server, limits=None, **options):
    return Bash(network=Network([server.url], **options), env={"U": server.url}, limits=limits)


@pytest.mark.parametrize(
    ("line", "status", "rule"),
    [
        ("curl -s $U/other", 7, "not in the allowlist"),
        ("curl -s $U/api/../other", 7, "not in the allowlist"),
        ("curl -s $U/api/..%2fother", 7, "not in the allowlist"),
        ("curl -s -d x $U/api", 7, "the method POST is not among those allowed (GET, HEAD)"),
        ("curl -s -H 'X-HTTP-Method-Override: DELETE' $U/api", 7, "the method DELETE"),
        ("curl -s -X 'GET /other' $U/api", 7, "cannot be the method"),
        ("curl -s -H 'host: a.test' $U/api", 7, "cannot set the Host header"),
        ("curl -s -H $'A: 1\\r\\nHost: a.test' $U/api", 7, "a line break"),
        ("wget -q $U/other", 4, "not in the allowlist"),
        ("wget -q --post-data x $U/api", 4, "the method POST"),
        ("http $U/other", 1, "not in the allowlist"),
        ("http $U/api Host:a.test", 1, "cannot set the Host header"),
    ],
)
def test_a_refusal_sends_nothing_and_names_the_url_and_the_rule(server, line, status, rule):
    result = Bash(network=Network([server.url + "/api"]), env={"U": server.url}).exec(line)
    assert (result.exit_code, result.stdout, server.connections) == (status, "", 0)
    assert f"network access denied: {server.url}/" in result.stderr
    assert rule in result.stderr


def test_plain_http_has_to_be_spelled_out(server):
    result = Bash(network=Network([server.url.removeprefix("http://")])).exec(f"curl {server.url}")
    assert (result.exit_code, server.connections) == (7, 0)
    assert "HTTPS only" in result.stderr


@pytest.mark.parametrize("command", ["curl -L", "wget", "http -F"])
def test_a_redirect_is_checked_before_it_is_followed(server, other, command):
    result = shell(server).exec(f"{command} $U/redirect?to={other.url}/x")
    assert (bool(result.exit_code), len(server.seen), other.connections) == (True, 1, 0)
    assert f"{other.url}/x: not in the allowlist" in result.stderr


def test_credentials_do_not_cross_a_redirect(server, other):
    network = Network([server.url, other.url], headers={server.url: {"X-Key": "secret"}})
    result = Bash(network=network).exec(f"curl -vL -u a:b -H 'x-key: mine' {server.url}/redirect?to={other.url}")
    assert (server.seen[0].header("x-key"), other.seen[0].header("x-key")) == (["secret"], ["mine"])
    assert other.seen[0].header("authorization") == []
    assert "secret" not in result.output


@pytest.mark.parametrize(
    "answer", [["10.0.0.1"], ["127.0.0.1"], ["169.254.0.1"], ["fe80::1%1"], ["::ffff:127.0.0.1"], ["2600::1", "::1"]]
)
@pytest.mark.parametrize("make", [Network, Network.unrestricted])
def test_a_name_with_a_private_address_is_refused(monkeypatch, make, answer):
    attempts = []
    monkeypatch.setattr(socket, "socket", lambda *arguments: attempts.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **_: attempts.append(arguments))
    result = Bash(network=make(["a.test"], resolver=lambda _: answer)).exec("curl https://a.test")
    assert (result.exit_code, attempts) == (7, [])
    assert "https://a.test/: " in result.stderr
    assert "is a private address" in result.stderr


@pytest.mark.parametrize("named", ["127.0.0.1", "localhost"])
def test_https_goes_to_the_checked_address_and_verifies_the_name(tmp_path, named):
    asked, ca_file = [], str(tmp_path / "ca.pem")

    def resolver(name):
        asked.append(name)
        return ["127.0.0.1"]

    with serving_tls(ca_file, "a.test") as server:
        port, allow = server.server_port, ["a.test:*", "b.test:*", f"{named}:{server.server_port}"]
        trusting = Bash(network=Network(allow, methods=["GET", "PUT"], resolver=resolver, ca_file=ca_file))
        result = trusting.exec(f"curl https://a.test:{port}/binary?times=40 | curl -T - https://a.test:{port}/echo")
        assert (result.stdout_bytes, asked) == (BINARY * 40, ["a.test"] * 2)
        assert (
            trusting.exec(f"curl -k https://b.test:{port}; echo $?; wget https://b.test:{port}; echo $?").stdout
            == "60\n5\n"
        )
        assert Bash(network=Network(allow, resolver=resolver)).exec(f"curl https://a.test:{port}").exit_code == 60
        assert [seen.header("host") for seen in server.seen] == [[f"a.test:{port}"]] * 2


def test_the_hosts_proxy_and_netrc_are_not_used(server, other, monkeypatch, tmp_path):
    (tmp_path / ".netrc").write_text("default login a password b\n")
    for name, value in {"http_proxy": other.url, "ALL_PROXY": other.url, "no_proxy": "", "HOME": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    assert shell(server).exec(f"http_proxy={other.url} curl $U").stdout == "hello\n"
    assert (other.connections, server.seen[0].header("authorization")) == (0, [])


def test_a_false_length_cannot_smuggle_a_request(server):
    shell(server).exec("curl -X GET -H 'Content-Length: 0' --data-binary $'DELETE / HTTP/1.1\\r\\n\\r\\n' $U")
    assert [(seen.method, seen.body[:6]) for seen in server.seen] == [("GET", b"DELETE")]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("curl $U/binary?times=2", "response_size"),
        ("curl --compressed $U/gzip?size=9000000", "response_size"),
        ("http $U/gzip?size=9000000", "response_size"),
        ("curl -L $U/loop", "redirects"),
        ("curl $U/slow", "timeout"),
        ("curl $U/endless", "timeout"),
    ],
)
def test_the_budget(server, line, limit):
    result = shell(server, Limits(response_size=100_000, redirects=3, timeout=0.3 if limit == "timeout" else 20)).exec(
        line
    )
    assert result.limit == limit
    assert len(result.stdout_bytes) <= 100_000


@pytest.mark.parametrize("line", ["timeout 0.2 curl $U/slow", "curl -m 0.2 $U/endless", "curl $U/endless | head -1"])
def test_an_abandoned_request_is_hung_up(server, line):
    assert shell(server).exec(line).limit is None
    assert server.abandoned.wait(5)


def test_statuses_of_failures(server):
    def no_such_name(_):
        raise socket.gaierror

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        network = Network(["http://127.0.0.1:*", "127.0.0.1:*", "a.test"], resolver=no_such_name, timeout=0.5)
        urls = ["https://a.test", f"http://127.0.0.1:{closed.getsockname()[1]}", server.url.replace("http", "https")]
        urls += [f"{server.url}/{path}" for path in ("cutgzip", "slow", "hints")]
        result = Bash(network=network).exec(
            f"for u in {' '.join(urls)}; do curl --compressed -fo out $u; echo $?; done; cat out"
        )
    assert result.stdout.split() == ["6", "7", "35", "61", "28", "0", "hello"]


def test_requests_overlap_under_exec_async(server):
    script = "curl $U/slow & curl $U/text; kill %1"
    assert asyncio.run(shell(server).exec_async(script)).stdout == "hello\n"


def test_decompression_streams(server):
    bash = shell(server)
    bash.exec("curl -o /dev/null --compressed $U/gzip | wc -c")
    server.RequestHandlerClass = type("Ready", (server.RequestHandlerClass,), {"route_gzip": _ready_gzip()})
    tracemalloc.start()
    result = bash.exec("curl --compressed $U/gzip | wc -c")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.stdout, peak < 10_000_000) == ("50000000\n", True)


def _ready_gzip():
    import gzip

    body = gzip.compress(bytes(25_000_000), 1) * 2
    return lambda handler: handler.reply(body, headers={"Content-Encoding": "gzip"})


def test_the_command_lines_flags(server):
    import subprocess
    import sys

    flags = ["--allow-url", server.url, "--allow-method", "post", "--url-header", server.url, "X-Key: k"]
    done = subprocess.run(
        [sys.executable, "-m", "pybash", *flags, "-c", f"curl -d hi {server.url}/echo"], capture_output=True
    )
    assert (done.stdout, server.seen[0].header("x-key")) == (b"hi", ["k"])
