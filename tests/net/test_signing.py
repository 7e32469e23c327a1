"""The key, request and signature are those of RFC 9421, appendices B.1.4, B.2 and B.2.6."""

import pickle
import time

import pytest

from pybash import Bash, Network, Response, Signer

pytestmark = pytest.mark.host_only
KEY = """-----BEGIN PRIVATE KEY-----
MC4CAQAwBQYDK2VwBCIEIJ+DYvh6SEqVTm50DFtMDoQikTmiCqirVv9mWG9qfSnF
-----END PRIVATE KEY-----
"""
COMPONENTS = ["date", "@method", "@path", "@authority", "content-type", "content-length"]
CREATED = 1618884473
SIGNATURE = "sig-b26=:wqcAqbmYJ2ji2glfAMaRy4gruYYnx2nEFN2HN6jrnDnQCK1u02Gb04v9EDgwUPiu4A0w6vuQv5lIp5WPpBKRCw==:"
SCRIPT = """curl -v -H 'Date: Tue, 20 Apr 2021 02:07:55 GMT' --json '{"hello": "world"}' 'https://example.com/foo?param=Value&Pet=dog'"""


def sent_with(signer):
    sent = []
    network = Network.unrestricted(signer=signer, transport=lambda request: sent.append(request) or Response())
    assert "signature" not in Bash(network=network).exec(SCRIPT).output.lower()
    return sent[0]


def test_the_rfcs_vector(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: CREATED)
    request = sent_with(Signer(KEY, "test-key-ed25519", components=COMPONENTS, label="sig-b26"))
    assert request.header("signature") == SIGNATURE


def test_the_body_and_query_are_covered_by_default():
    request = sent_with(Signer(KEY, "k"))
    assert request.header("content-digest") == "sha-256=:X48E9qOokqqrvdts8nOJRJN3OWDUoyWxBf7kbu9DBPE=:"
    assert request.header("signature-input").startswith(
        'sig1=("@method" "@authority" "@path" "@query" "content-digest");'
    )


def test_the_key_stays_out_of_a_pickle():
    assert pickle.loads(pickle.dumps(Network(signer=Signer(KEY, "k")))).signer is None
    with pytest.raises(ValueError, match="neither a seed"):
        Signer(b"short", "k")
