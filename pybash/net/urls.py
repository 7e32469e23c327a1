"""URLs in one spelling, so that the policy, the transport and the server all read them alike."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from string import punctuation
from typing import NamedTuple, Self
from urllib.parse import quote, unquote, urljoin, urlsplit

from pybash.net.messages import NetworkError
from pybash.text import encode

DEFAULT_PORTS = {"http": 80, "https": 443}
_NUMBER = re.compile(r"0x[0-9a-f]*|[0-9]+")
_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_CARRYING_IPV4 = [ip_network(prefix) for prefix in ("::ffff:0:0/96", "64:ff9b::/96")]
_GLOBAL_IPV6 = ip_network("2000::/3")


def address_of(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a normalised host is, if it is no name."""
    return ip_address(host) if ":" in host or host.rpartition(".")[2].isdigit() else None


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRYING_IPV4):
            return is_public(IPv4Address(address.packed[-4:]))
        return is_public(address.sixtofour) if address.sixtofour else address in _GLOBAL_IPV6 and address.is_global
    return address.is_global and not address.is_multicast


def normal_host(text: str) -> str:
    """Raises `ValueError`. Spellings such as 0x7f.1 become the address that resolvers and browsers take them for."""
    if ":" in text:
        return str(IPv6Address(IPv6Address(text).packed))
    host = (text if text.isascii() else text.encode("idna").decode()).lower().removesuffix(".")
    labels = host.split(".")
    if not _NAME.fullmatch(host) or len(host) > 253 or max(map(len, labels)) > 63:
        raise ValueError(text)
    if not _NUMBER.fullmatch(labels[-1]):
        return host
    *first, last = (int(label, 16 if label.startswith("0x") else 8 if label[0] == "0" else 10) for label in labels)
    if len(first) > 3 or not 0 <= last < 256 ** (4 - len(first)):
        raise ValueError(text)
    return str(IPv4Address(bytes(first) + last.to_bytes(4 - len(first))))


def _without_dots(path: str) -> str:
    kept: list[str] = []
    dots = ""
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join(kept + [""] * (dots in (".", "..")))


class Url(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str
    query: str = ""
    """With its question mark."""
    login: str | None = None
    """`user:password`, which is no part of the URL's text."""

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            parts = urlsplit(text)
            if parts.scheme and parts.scheme not in DEFAULT_PORTS:
                raise NetworkError("scheme", f'Protocol "{parts.scheme}" not supported')
            host = normal_host(parts.hostname or "")
            port = DEFAULT_PORTS[parts.scheme] if parts.port is None else parts.port
        except (ValueError, KeyError):
            raise NetworkError("url", "URL using bad/illegal format or missing URL") from None
        # A browser would read a backslash as a slash.
        path = _without_dots(quote(encode(parts.path), punctuation.replace("\\", "")))
        query = "?" + quote(encode(parts.query), punctuation) if "?" in text.partition("#")[0] else ""
        login = None
        if parts.username is not None:
            login = unquote(f"{parts.username}:{parts.password or ''}", errors="surrogateescape")
        return cls(parts.scheme, host, port, path, query, login)

    def join(self, reference: str) -> Self:
        try:
            return self.parse(urljoin(str(self), reference))
        except ValueError:
            raise NetworkError("url", "the redirect's target is no URL") from None

    @property
    def known_address(self) -> IPv4Address | IPv6Address | None:
        """Where it leads, if that can be told without resolving a name."""
        return address_of("127.0.0.1" if self.host.rpartition(".")[2] == "localhost" else self.host)

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == DEFAULT_PORTS.get(self.scheme) else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def target(self) -> str:
        return self.path + self.query

    def __str__(self) -> str:
        return self.origin + self.target
