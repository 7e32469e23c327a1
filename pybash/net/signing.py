"""Ed25519 signatures of requests, by RFC 9421."""

import sys
import time
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable, Sequence
from hashlib import sha256
from typing import NoReturn

from pybash.net.messages import Request, overridden, values
from pybash.net.urls import Url
from pybash.text import encode

_PKCS8 = bytes.fromhex("302e020100300506032b657004220420")  # all that precedes the seed, by RFC 8410
_SEED_SIZE = 32


def _seed(key: bytes | str) -> bytes:
    if isinstance(key, bytes) and len(key) == _SEED_SIZE:
        return key
    parts = (encode(key) if isinstance(key, str) else key).split(b"-----")
    document = b64decode(parts[2]) if len(parts) == 5 else b""
    if not document.startswith(_PKCS8) or len(document) != len(_PKCS8) + _SEED_SIZE:
        raise ValueError("the key is neither a seed of 32 bytes nor an unencrypted Ed25519 key in PEM")
    return document[-_SEED_SIZE:]


class Signer:
    """Signs each request's `components`, of which a header counts only where the request has it."""

    def __init__(
        self,
        key: bytes | str,
        key_id: str,
        *,
        components: Sequence[str] = ("@method", "@authority", "@path", "@query", "content-digest"),
        label: str = "sig1",
    ) -> None:
        self._seed = _seed(key)
        self.key_id, self.label, self.components = key_id, label, [name.lower() for name in components]
        if not (key_id.isascii() and key_id.isprintable()):
            raise ValueError("key_id has to be printable ASCII")
        known = self._derived(Request("https://example.com"))
        if unknown := [name for name in self.components if name.startswith("@") and name not in known]:
            raise ValueError(f"cannot sign {unknown[0]}: use a header's name, or one of {', '.join(known)}")
        if sys.platform != "emscripten":
            try:
                from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
            except ImportError:
                raise ImportError("signing needs the extra `signing`: pip install '.[signing]'") from None
            self._key = Ed25519PrivateKey.from_private_bytes(self._seed)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Signer holds a private key, and cannot be pickled")

    @staticmethod
    def _derived(request: Request) -> dict[str, str]:
        url = Url.parse(request.url)
        return {
            "@method": request.method,
            "@target-uri": str(url),
            "@authority": url.authority,
            "@scheme": url.scheme,
            "@request-target": url.target,
            "@path": url.path,
            "@query": url.query or "?",
        }

    async def signed(
        self, request: Request, wait: Callable[[Callable[[], Awaitable[bytes]]], Awaitable[bytes]]
    ) -> Request:
        """`wait` is the host call, which WebCrypto needs."""
        headers = request.headers
        if isinstance(request.body, bytes) and "content-digest" in self.components:
            digest = b64encode(sha256(request.body).digest()).decode()
            headers = overridden(headers, [("Content-Digest", f"sha-256=:{digest}:")])
        fields = {name.lower(): ", ".join(map(str.strip, values(headers, name))) for name, _ in headers}
        fields |= self._derived(request)
        covered = {f'"{name}"': fields[name] for name in self.components if name in fields}
        key_id = self.key_id.replace("\\", "\\\\").replace('"', '\\"')
        parameters = f'({" ".join(covered)});created={int(time.time())};keyid="{key_id}"'
        covered['"@signature-params"'] = parameters
        base = encode("\n".join(f"{name}: {value}" for name, value in covered.items()))
        signature = (
            await wait(lambda: self._by_web_crypto(base)) if sys.platform == "emscripten" else self._key.sign(base)
        )
        added = {"Signature-Input": parameters, "Signature": f":{b64encode(signature).decode()}:"}
        return request._replace(headers=overridden(headers, [(k, f"{self.label}={v}") for k, v in added.items()]))

    async def _by_web_crypto(self, base: bytes) -> bytes:
        from js import crypto
        from pyodide.ffi import to_js

        key = await crypto.subtle.importKey("pkcs8", to_js(_PKCS8 + self._seed), "Ed25519", False, to_js(["sign"]))
        return bytes((await crypto.subtle.sign("Ed25519", key, to_js(base))).to_bytes())
