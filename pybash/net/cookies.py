"""Cookies, and the Netscape file that curl and wget keep them in."""

import time
from typing import NamedTuple

from pybash.net.messages import Request, Response, overridden, values
from pybash.net.urls import Url, address_of

_HTTP_ONLY = "#HttpOnly_"


class Cookie(NamedTuple):
    domain: str
    subdomains: bool
    path: str
    secure: bool
    expires: int  # 0 lasts for the session
    name: str
    value: str
    http_only: bool

    @property
    def is_live(self) -> bool:
        return not self.expires or self.expires > time.time()

    def goes_to(self, url: Url) -> bool:
        return (
            (url.host == self.domain or (self.subdomains and url.host.endswith("." + self.domain)))
            and (url.path + "/").startswith(self.path.removesuffix("/") + "/")
            and (not self.secure or url.scheme == "https" or url.host in ("localhost", "127.0.0.1", "::1"))
            and self.is_live
        )

    def line(self) -> str:
        domain = _HTTP_ONLY * self.http_only + "." * self.subdomains + self.domain
        fields = domain, str(self.subdomains).upper(), self.path, str(self.secure).upper(), self.expires, self.name
        return "\t".join([*map(str, fields), self.value]) + "\n"


def _expiry(attributes: dict[str, str]) -> int:
    from email.utils import mktime_tz, parsedate_tz

    try:
        if "max-age" in attributes:
            return max(1, int(time.time()) + int(attributes["max-age"]))
        date = parsedate_tz(attributes.get("expires", ""))
        return max(1, mktime_tz((*date[:9], date[9] or 0))) if date else 0
    except (ValueError, OverflowError):
        return 0


class CookieJar:
    def __init__(self) -> None:
        self._cookies: dict[tuple[str, str, str], Cookie] = {}

    def _keep(self, cookie: Cookie) -> None:
        self._cookies[cookie.domain, cookie.path, cookie.name] = cookie

    def load(self, text: str) -> None:
        for line in text.splitlines():
            fields = line.removeprefix(_HTTP_ONLY).split("\t")
            if len(fields) in (6, 7) and not fields[0].startswith("#") and fields[4].isdecimal():
                domain, subdomains, path, secure, expires, name, value = [*fields, ""][:7]
                scope = domain.lstrip(".").lower(), subdomains == "TRUE", path, secure == "TRUE"
                self._keep(Cookie(*scope, int(expires[:20]), name, value, line.startswith(_HTTP_ONLY)))

    def dump(self, with_session: bool = True) -> str:
        lines = [
            cookie.line()
            for cookie in reversed(self._cookies.values())
            if cookie.is_live and (with_session or cookie.expires)
        ]
        return "".join(["# Netscape HTTP Cookie File\n\n", *lines])

    def store(self, url: Url, response: Response) -> None:
        for header in values(response.headers, "set-cookie"):
            (name, equals, value), *rest = (part.strip().partition("=") for part in header.split(";"))
            attributes = {key.strip().lower(): text.strip() for key, _, text in rest}
            domain = attributes.get("domain", "").lstrip(".").lower()
            wide = bool(domain) and not address_of(url.host)
            if not equals or (
                domain not in ("", url.host) and not (wide and "." in domain and url.host.endswith("." + domain))
            ):
                continue
            path = attributes.get("path", "")
            path = path if path.startswith("/") else url.path[: url.path.rfind("/") + 1]
            scope = domain or url.host, wide, path, "secure" in attributes
            self._keep(Cookie(*scope, _expiry(attributes), name.strip(), value.strip(), "httponly" in attributes))

    def added_to(self, request: Request) -> Request:
        url = Url.parse(request.url)
        due = [cookie for cookie in reversed(self._cookies.values()) if cookie.goes_to(url)]
        if not due:
            return request
        due.sort(key=lambda cookie: (-len(cookie.path), -len(cookie.domain), -len(cookie.name)))  # curl's order
        texts = [f"{cookie.name}={cookie.value}" for cookie in due] + values(request.headers, "cookie")
        return request._replace(headers=overridden(request.headers, [("Cookie", "; ".join(texts))]))
