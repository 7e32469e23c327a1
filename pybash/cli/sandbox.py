"""The flags that describe a sandbox, which all the subcommands share."""

import argparse
import json
import os
import posixpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pybash.limits import Limits
from pybash.runtime.features import check_installed

if TYPE_CHECKING:
    from pybash.fs.mounts import MountableFs
    from pybash.net import Network
    from pybash.policy import Policy

PROJECT = "/home/user/project"
DEFAULT_CONFIG = "pybash.config.json"
_EXTRAS = {"python": "python3", "javascript": "node and js-exec", "git": "git"}


def add_sandbox_flags(parser: argparse.ArgumentParser, root: str | None) -> None:
    group = parser.add_argument_group("the sandbox")
    where = "the current directory" if root else "nothing"
    group.add_argument("--root", default=root, metavar="DIR", help=f"overlay it at {PROJECT} (default: {where})")
    group.add_argument("--cwd", metavar="PATH", help="start in this directory of the sandbox")
    for flag, manner in (("--mount-ro", "read-only"), ("--mount-rw", "so that writes reach the disk")):
        group.add_argument(flag, action="append", default=[], metavar="DIR[:PATH]", help=f"mount {manner}")
    group.add_argument("--env", action="append", default=[], metavar="NAME=VALUE", help="set a variable")
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="for one script (default: 30)")
    group.add_argument(
        "--limit", action="append", default=[], metavar="NAME=N", help=f"any of {', '.join(Limits._fields)}"
    )
    group.add_argument("--allow-url", action="append", default=[], metavar="PREFIX", help="let curl and wget reach it")
    group.add_argument("--allow-all-urls", action="store_true", help="let them reach every public URL, by any method")
    group.add_argument("--allow-method", action="append", default=[], metavar="METHOD", help="besides GET and HEAD")
    group.add_argument(
        "--url-header", action="append", default=[], nargs=2, metavar=("PREFIX", "HEADER"), help="inject 'Name: value'"
    )
    for name, commands in _EXTRAS.items():
        group.add_argument(f"--{name}", action="store_true", help=f"turn on {commands}")
    group.add_argument("--config", metavar="FILE", help=f"the policy (default: $PYBASH_CONFIG or ./{DEFAULT_CONFIG})")


def _pairs(flag: str, settings: list[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise ValueError(f"{flag} {setting}: expected NAME=VALUE")
    return dict(setting.split("=", 1) for setting in settings)


def _limits(flags: argparse.Namespace, defaults: Limits) -> Limits:
    numbers: dict[str, Any] = {} if flags.timeout is None else {"timeout": flags.timeout}
    for name, text in _pairs("--limit", flags.limit).items():
        if name not in Limits._fields or not text.isdecimal():
            raise ValueError(f"--limit {name}={text}: expected a whole number for one of {', '.join(Limits._fields)}")
        numbers[name] = int(text)
    return defaults._replace(**numbers)


def _policy(flags: argparse.Namespace) -> "Policy | None":
    path = flags.config or os.environ.get("PYBASH_CONFIG") or (os.path.exists(DEFAULT_CONFIG) and DEFAULT_CONFIG)
    if not path:
        return None
    from pybash.policy import Policy

    try:
        return Policy.from_json(json.loads(Path(path).read_bytes()))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _network(flags: argparse.Namespace) -> "Network | None":
    if not flags.allow_url and not flags.allow_all_urls:
        if flags.allow_method or flags.url_header:
            raise ValueError("--allow-method and --url-header need --allow-url")
        return None
    from pybash.net import Network

    headers: dict[str, dict[str, str]] = {}
    for prefix, header in flags.url_header:
        name, colon, value = header.partition(":")
        if not colon:
            raise ValueError(f"--url-header {prefix}: expected 'Name: value'")
        headers.setdefault(prefix, {})[name] = value.strip()
    if flags.allow_all_urls:
        return Network.unrestricted(flags.allow_url, headers=headers)
    return Network(flags.allow_url, methods=["GET", "HEAD", *flags.allow_method], headers=headers)


def _extras(flags: argparse.Namespace) -> dict[str, bool]:
    chosen = {name: True for name in _EXTRAS if getattr(flags, name)}
    try:
        for name in chosen:
            check_installed(name)
    except ImportError as error:
        raise ValueError(str(error)) from None
    return chosen


def _mounted(flags: argparse.Namespace) -> "MountableFs":
    from pybash import Bash, MountableFs, OverlayFs, ReadWriteFs

    fs = MountableFs(Bash().fs)
    if flags.root:
        fs.mount(PROJECT, OverlayFs(flags.root))
    for spec, read_only in [*((spec, True) for spec in flags.mount_ro), *((spec, False) for spec in flags.mount_rw)]:
        directory, _, path = spec.rpartition(":")
        if not path.startswith("/") or len(directory) < 1 + (os.name == "nt"):
            directory, path = spec, "/mnt/" + Path(spec).resolve().name
        fs.mount(path, ReadWriteFs(directory), read_only)
    return fs


def sandbox_options(flags: argparse.Namespace, limits: Limits) -> dict[str, Any]:
    """Keywords for `Bash`, apart from the files. Raises `ValueError` or `OSError` with a message for the user."""
    start = PROJECT if flags.root else "/home/user"
    return {
        "cwd": posixpath.join(start, flags.cwd) if flags.cwd else start,
        "env": _pairs("--env", flags.env),
        "limits": _limits(flags, limits),
        "network": _network(flags),
        "policy": _policy(flags),
        **_extras(flags),
    }


def sandbox_files(flags: argparse.Namespace) -> "MountableFs | None":
    return _mounted(flags) if flags.root or flags.mount_ro or flags.mount_rw else None
