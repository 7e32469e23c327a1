"""Which hosts a script may reach over SSH, and as whom."""

import re
from collections.abc import Iterable
from typing import Any

from pybash.net.messages import NetworkError, refusal
from pybash.net.policy import Resolver, Rule
from pybash.net.urls import Url, normal_host

PORT = 22


def _rule(entry: str) -> Rule:
    if "/" in entry or "@" in entry:
        raise ValueError("an entry of Ssh's allowlist is a host, such as example.com:2222 or *.example.com")
    rule = Rule.parse(entry if re.search(r":(\d+|\*)$", entry) else f"{entry}:{PORT}")
    return rule._replace(url=rule.url._replace(scheme="ssh", path=""))


class Ssh:
    """Turns on `ssh`, `scp` and `sftp`, as `user`, for the hosts in `allow` whose keys are in `known_hosts`.

    `known_hosts` and `private_key` are the texts of OpenSSH's files. The host's own ~/.ssh and agent are not used.
    """

    def __init__(
        self,
        allow: Iterable[str],
        *,
        user: str,
        known_hosts: str,
        private_key: str | bytes | None = None,
        passphrase: str | None = None,
        password: str | None = None,
        resolver: Resolver | None = None,
    ) -> None:
        try:
            import asyncssh
        except ImportError:
            raise ImportError("ssh needs CPython and the extra `ssh`: pip install '.[ssh]'") from None
        if isinstance(allow, str):
            raise TypeError("allow is a list of strings")
        self.allow, self.user, self.known_hosts, self.resolver = tuple(allow), user, known_hosts, resolver
        self.rules = [_rule(entry) for entry in self.allow]
        asyncssh.import_known_hosts(known_hosts)  # to report bad text now
        self.keys = [asyncssh.import_private_key(private_key, passphrase)] if private_key else None
        self.password = password

    def __repr__(self) -> str:
        return f"Ssh(allow={list(self.allow)}, user={self.user!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "keys": None, "password": None}

    def check(self, host: str, port: int, user: str | None) -> Url:
        try:
            url = Url("ssh", normal_host(host), port, "")
        except ValueError:
            raise NetworkError("url", "hostname contains invalid characters") from None
        if not any(rule.covers(url) for rule in self.rules):
            raise refusal(url, "not in the allowlist")
        if user not in (None, self.user):
            raise refusal(url, f"the only user allowed is {self.user}")
        return url
