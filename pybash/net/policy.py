"""Which requests a script may make, and what is added to them."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import unquote

from pybash.net.messages import Headers, NetworkError, Request, Response, overridden, refusal
from pybash.net.urls import Url, address_of, is_public

if TYPE_CHECKING:
    from pybash.net.signing import Signer

Transport = Callable[[Request], Response | Awaitable[Response]]
Resolver = Callable[[str], Iterable[str]]

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LINE_BREAK = re.compile(r"[\r\n\0]")
_ENTRY = re.compile(r"(?:(\w+)://)?(\*\.)?([^/?#@*]+?)(:\*)?(/[^?#*]*)?")
_METHOD_OVERRIDES = ("x-http-method", "x-http-method-override", "x-method-override")
_DECODINGS = 4


def _climbs(path: str) -> bool:
    """Whether a server that decodes more than it should, or drops `;parameters`, could find `..` in it."""
    for _ in range(_DECODINGS):
        path = unquote(path)
    return path != unquote(path) or bool(re.search(r"[/\\]\.\.(?:[/\\;?#\0\s]|$)", path))


def _segments(path: str) -> list[str]:
    return [unquote(segment, "latin-1") for segment in path.removesuffix("/").split("/")[1:]]


class Rule(NamedTuple):
    """An entry of `allow`, or a key of `headers`."""

    url: Url
    subdomains: bool
    any_port: bool

    @classmethod
    def parse(cls, entry: str) -> Self:
        try:
            if match := _ENTRY.fullmatch(entry):
                scheme, stars, authority, any_port, path = match.groups("")
                url = Url.parse(f"{scheme or 'https'}://{authority}{path}")
                if not (stars and address_of(url.host)):
                    return cls(url, bool(stars), bool(any_port))
        except NetworkError:
            pass
        shown = re.sub(r"[^/]*@|\?.*", "...", entry)
        raise ValueError(f"{shown!r} is neither a URL prefix (https://example.com/v1) nor a host (*.example.com)")

    def covers(self, url: Url) -> bool:
        own, prefix = self.url, _segments(self.url.path)
        return (
            url.scheme == own.scheme
            and (url.host.endswith("." + own.host) if self.subdomains else url.host == own.host)
            and (self.any_port or url.port == own.port)
            and (not prefix or (_segments(url.path)[: len(prefix)] == prefix and not _climbs(url.path)))
        )


def check_addresses(rules: list[Rule], url: Url, addresses: Iterable[str]) -> None:
    """A private address needs an entry that would allow the URL with that address, or `localhost`, as its host."""
    for address in map(ip_address, addresses):
        aliases = [url._replace(host=str(address))]
        if address.is_loopback:
            aliases += [url._replace(host="localhost"), *[url] * url.host.endswith(".localhost")]
        if not is_public(address) and not any(rule.covers(alias) for rule in rules for alias in aliases):
            raise refusal(url, f"{address} is a private address, and no entry of the allowlist names it")


def _is_header(name: str, value: str) -> bool:
    return bool(_TOKEN.fullmatch(name)) and not _LINE_BREAK.search(value)


class Network:
    """Turns on `curl`, `wget` and `http`, for the URL prefixes and host patterns in `allow`.

    `headers` are credentials by prefix, which a script cannot see. `timeout` is in seconds, for each request.
    `transport` sends a request in place of the built-in one,
    which trusts the authorities in `ca_file` and finds a name's addresses with `resolver`, if given.
    """

    is_unrestricted = False

    def __init__(
        self,
        allow: Iterable[str] = (),
        *,
        methods: Iterable[str] = ("GET", "HEAD"),
        headers: Mapping[str, Mapping[str, str]] | None = None,
        timeout: float | None = None,
        transport: Transport | None = None,
        signer: "Signer | None" = None,
        ca_file: str | None = None,
        resolver: Resolver | None = None,
    ) -> None:
        if isinstance(allow, str) or isinstance(methods, str):
            raise TypeError("allow and methods are lists of strings")
        self.allow = tuple(allow)
        self.methods = tuple(method.upper() for method in methods)
        self.timeout = timeout
        self.transport, self.signer, self.ca_file, self.resolver = transport, signer, ca_file, resolver
        self._rules = [Rule.parse(entry) for entry in self.allow]
        self._credentials = [(Rule.parse(prefix), list(fields.items())) for prefix, fields in (headers or {}).items()]
        self._credentials.sort(key=lambda item: (len(item[0].url.path), len(item[0].url.host)))
        for name, value in (field for _, fields in self._credentials for field in fields):
            if not _is_header(name, value):
                raise ValueError(f"the header {name!r} has a bad name, or a line break in its value")

    @classmethod
    def unrestricted(cls, allow: Iterable[str] = (), **options: Any) -> Self:
        """Every public URL and every method. `allow` adds private addresses."""
        network = cls(allow, **{"methods": (), **options})
        network.is_unrestricted = True
        return network

    def __repr__(self) -> str:
        return f"Network{'.unrestricted' * self.is_unrestricted}(allow={list(self.allow)}, methods={self.methods})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_credentials": [], "signer": None}

    @property
    def names_private_hosts(self) -> bool:
        addresses = [rule.url.known_address for rule in self._rules]
        return not all(map(is_public, filter(None, addresses)))

    def _allows(self, url: Url) -> bool:
        return any(rule.covers(url) for rule in self._rules)

    def check(self, url: Url, request: Request) -> None:
        """Raise unless the request may be made, as far as can be told without resolving a name."""
        if not self.is_unrestricted and not self._allows(url):
            secure = url._replace(scheme="https", port=443 if url.port == 80 else url.port)
            plain = "; it has this URL for HTTPS only" * self._allows(secure)
            raise refusal(url, f"not in the allowlist{plain}")
        overrides = [value for name, value in request.headers if name.lower().replace("_", "-") in _METHOD_OVERRIDES]
        for method in (request.method.upper(), *map(str.upper, overrides)):
            if not _TOKEN.fullmatch(method) or not request.method.isascii() or method == "CONNECT":
                raise refusal(url, f"{method!r} cannot be the method")
            if method not in self.methods and (self.methods or not self.is_unrestricted):
                raise refusal(url, f"the method {method} is not among those allowed ({', '.join(self.methods)})")
            if method == "TRACE" and self.credentials(url):
                raise refusal(url, "TRACE would send the credentials back")
        for name, value in request.headers:
            if not _is_header(name, value):
                raise refusal(url, f"the header {name!r} has a bad name, or a line break in its value")
            if name.lower() == "host":
                raise refusal(url, "a script cannot set the Host header")
        if address := url.known_address:
            self.check_addresses(url, [str(address)])

    def check_addresses(self, url: Url, addresses: Iterable[str]) -> None:
        check_addresses(self._rules, url, addresses)

    def credentials(self, url: Url) -> Headers:
        """The headers to inject. Where prefixes overlap, the longer wins."""
        found: Headers = ()
        for rule, fields in self._credentials:
            if rule.covers(url):
                found = overridden(found, fields)
        return found
