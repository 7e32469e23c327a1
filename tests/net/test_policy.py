"""The rules, over a transport that only records. No socket is opened."""

import copy
import json
import pickle
import random
import sys
from urllib.parse import unquote

import pytest

from pybash import Bash, Cancel, Hooks, Limits, Network, Policy, Response, Ssh
from pybash.net import NetworkError, Url


class Recorder:
    def __init__(self, *responses):
        self.responses = list(responses)
        self.requests = []

    def __call__(self, request):
        self.requests.append(request)
        return self.responses.pop(0) if self.responses else Response(body=b"ok")


def plain_transport(request):
    return Response(body=str(request.header("x-key")).encode())


def reaches(url, *allow, make=Network):
    sent = Recorder()
    result = Bash(network=make(allow, transport=sent)).exec("curl -sg", args=[url])
    assert (result.exit_code == 0) == bool(sent.requests)
    return bool(sent.requests)


@pytest.mark.parametrize("name", ["curl", "wget", "http", "ssh", "scp", "sftp"])
def test_it_is_off_by_default(name):
    result = Bash().exec(f"command -v {name}; {name} x")
    assert (result.exit_code, result.stdout) == (127, "")
    assert f"Bash({'ssh' if name[0] == 's' else 'network'}=" in result.stderr


@pytest.mark.parametrize(
    ("entry", "allowed", "refused"),
    [
        (
            "https://a.test",
            "https://A.test.:443/x https://u:p@a.test?q",
            "http://a.test https://a.test:444 https://a.test.b.test "
            "https://a.test@b.test https://b.test#@a.test https://xa.test",
        ),
        ("a.test", "https://a.test/x", "http://a.test https://x.a.test a.test"),
        (
            "*.a.test",
            "https://x.a.test https://y.x.a.test",
            "https://a.test https://xa.test http://x.a.test https://x.a.test:8443",
        ),
        ("http://a.test:*", "http://a.test http://a.test:81", "https://a.test"),
        ("https://bücher.test", "https://xn--bcher-kva.test https://BÜCHER.test", "https://bucher.test"),
        (
            "https://a.test/v1/",
            "https://a.test/v1 https://a.test/v1?x=../.. https://a.test/x/../v1/y https://a.test/%761/a%2Fb",
            r"https://a.test/v10 https://a.test/V1 https://a.test//v1 https://a.test/v1/../x "
            r"https://a.test/v1/%2e%2E/x "
            r"https://a.test/v1/..%2fx https://a.test/v1/..\x https://a.test/v1/..;/x "
            "https://a.test/v1/%252e%252e/x https://a.test/v1%2fx",
        ),
    ],
)
def test_what_an_entry_covers(entry, allowed, refused):
    assert [url for url in f"{allowed} {refused}".split() if reaches(url, entry)] == allowed.split()


@pytest.mark.parametrize(
    "entry", ["", "*", "ftp://a.test", "/v1", "a.*.test", "a.test/*", "a.test/?q", "u:secret@a.test"]
)
def test_a_bad_entry_is_an_error(entry):
    with pytest.raises(ValueError, match="neither a URL prefix") as caught:
        Network([entry])
    assert "secret" not in str(caught.value)


PRIVATE = """
127.0.0.1 localhost a.localhost 2130706433 0x7f.1 0177.0.0.1 ①②⑦.0.0.1 0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.0.1
100.64.0.1 224.0.0.1 [::1] [::] [fe80::1] [fc00::1] [fec0::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::]
"""


@pytest.mark.parametrize("host", PRIVATE.split())
def test_unrestricted_leaves_out_private_literals(host):
    assert not reaches(f"http://{host}/", make=Network.unrestricted)
    assert reaches(f"http://{host}/", f"http://{host}", make=Network.unrestricted)


def test_a_normal_url_is_stable_and_stays_under_its_prefix():
    pick = random.Random(7)
    pieces = ["/", "/", "..", ".", "%2e", "%2f", "%25", "\\", "v1", ";", "?", "#", "@", "é", "\t", ":", "[", "\udcff"]
    passed = 0
    for _ in range(400):
        text = "https://a.test" + pick.choice(["", "/v1/"]) + "".join(pick.choices(pieces, k=pick.randrange(7)))
        try:
            url = Url.parse(text)
        except NetworkError:
            continue
        assert Url.parse(str(url)) == url._replace(login=None)
        if reaches(text, "a.test/v1"):
            passed += 1
            assert url.host == "a.test"
            assert ".." not in unquote(unquote(url.path)).replace("\\", "/").split("/")
    assert passed > 100


def test_credentials_follow_the_prefix_and_stay_hidden():
    sent = Recorder(Response(302, {"Location": "/public"}), Response(302, {"Location": "https://b.test/"}))
    headers = {"a.test/api": {"X-Key": "narrow-secret"}, "a.test": {"x-key": "wide-secret"}}
    seen = []
    network = Network(["a.test", "b.test"], headers=headers, transport=sent)
    bash = Bash(network=network, hooks=Hooks(before_request=seen.append), session=True)
    result = bash.exec("curl -vL -u u:p -H 'X-KEY: mine' -w '%{json}' https://a.test/api; http -v https://a.test/api")
    assert [request.header("x-key") for request in sent.requests] == [
        "narrow-secret",
        "wide-secret",
        "mine",
        "narrow-secret",
    ]
    assert [bool(request.header("authorization")) for request in sent.requests[:3]] == [True, True, False]
    assert "secret" not in result.output + repr(seen) + repr(network) + json.dumps(bash.snapshot())


def test_a_fork_keeps_credentials_and_a_pickle_does_not():
    bash = Bash(network=Network(["a.test"], headers={"a.test": {"X-Key": "secret"}}, transport=plain_transport))
    assert b"secret" not in pickle.dumps(bash)
    copies = bash.fork(), copy.deepcopy(bash), pickle.loads(pickle.dumps(bash))
    assert [each.exec("curl https://a.test").stdout for each in copies] == ["secret", "None", "None"]
    bash.reset()
    assert bash.exec("curl https://a.test").stdout == "secret"


def test_a_snapshot_neither_grants_nor_removes_the_network():
    on, off = Bash(network=Network(["a.test"], transport=plain_transport)), Bash()
    with_network, without = on.snapshot(), off.snapshot()
    on.restore(without)
    off.restore(with_network)
    assert [bash.exec("curl https://a.test").exit_code for bash in (on, off)] == [0, 127]


def test_hooks_rewrite_and_cancel_but_the_policy_has_the_last_word():
    def before(request):
        if request.url.endswith("/no"):
            raise Cancel("ask first")
        return request._replace(url=request.url.replace("a.test/away", "b.test/"))

    def after(request, response):
        return response._replace(status=404, body=b"hidden") if request.url.endswith("/swap") else None

    sent = Recorder()
    bash = Bash(network=Network(["a.test"], transport=sent), hooks=Hooks(before_request=before, after_request=after))
    result = bash.exec("curl -w ' %{http_code}\n' https://a.test/{no,away,swap,plain}")
    assert result.stdout == " 000\n 000\nhidden 404\nok 200\n"
    assert "https://a.test/no: ask first" in result.stderr
    assert "https://b.test/: not in the allowlist" in result.stderr
    assert len(sent.requests) == 2


def test_ssh_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncssh", None)
    with pytest.raises(ImportError, match="the extra `ssh`"):
        Ssh([], user="ann", known_hosts="")


def test_the_command_policy_covers_the_networks_commands():
    bash = Bash(network=Network(["a.test"], transport=plain_transport), policy=Policy(deny=["wget"]))
    assert bash.exec("wget https://a.test; echo $?; curl https://a.test").stdout == "126\nNone"


@pytest.mark.host_only
@pytest.mark.parametrize("on_a_loop", [False, True])
def test_a_transport_may_be_async_and_stream(on_a_loop):
    import asyncio

    async def blocks():
        for block in (b"a", b"", b"b"):
            await asyncio.sleep(0)
            yield block

    async def transport(request):
        return Response(body=blocks() if request.url.endswith("async") else iter([b"c", b"", b"d"]))

    bash, script = Bash(network=Network(["a.test"], transport=transport)), "curl https://a.test/{async,plain}"
    assert (asyncio.run(bash.exec_async(script)) if on_a_loop else bash.exec(script)).stdout == "abcd"


def test_failures_of_a_transport():
    def transport(request):
        raise (OSError if request.url.endswith("os") else KeyError)("secret")

    bash = Bash(network=Network(["a.test"], transport=transport))
    assert bash.exec("curl https://a.test/os").stderr == "curl: (7) https://a.test/os: the transport failed (OSError)\n"
    with pytest.raises(KeyError):
        bash.exec("curl https://a.test/")


def test_an_endless_body_meets_the_limit():
    network = Network(["a.test"], transport=lambda _: Response(body=iter(lambda: b"x" * 1000, None)))
    assert Bash(network=network, limits=Limits(response_size=9999)).exec("curl https://a.test").limit == "response_size"


@pytest.mark.parametrize("name", ["curl", "wget", "http"])
def test_no_command_line_is_an_internal_error(name):
    pick = random.Random(name)
    bash = Bash(
        network=Network.unrestricted(transport=plain_transport), files={"f": b"\xff\n"}, limits=Limits(timeout=1)
    )
    flags = [option.spellings[-1] for option in bash.programs[name].options]
    words = [
        "",
        "-",
        "-1",
        "0",
        "f",
        "@f",
        "/",
        "a=b",
        "a=@f",
        "a:b",
        "a[0]:=1",
        "[]=1",
        "a@f",
        "\udcff",
        "a:=[",
        "%{",
        "é=\n",
    ]
    for _ in range(300):
        args = [word for _ in range(pick.randrange(4)) for word in (pick.choice(flags), pick.choice(words))]
        result = bash.exec(name, args=["https://a.test/" + pick.choice(words), *args])
        assert result.exit_code != 125, args
