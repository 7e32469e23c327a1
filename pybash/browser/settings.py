"""Turns what web/src/options.ts sends into the keywords of `Bash`.

A setting that is plain data needs nothing here. One that becomes an object has a function in `_CONVERTERS`.
"""

from collections.abc import Callable
from typing import Any

from pybash.hooks import Hooks
from pybash.limits import Limits


def commands(given: list[dict[str, Any]]) -> list[Any]:
    from pybash.browser.commands import page_command

    return [page_command(**command) for command in given]


def _policy(given: Any) -> Any:
    from pybash.policy import Policy

    return Policy.from_json(given)


def _network(given: dict[str, Any]) -> Any:
    from pybash.net import Network

    make, public_only = Network.unrestricted if given.pop("unrestricted") else Network, given.pop("public_only")
    network = make(**given)
    if public_only and network.names_private_hosts:
        raise ValueError("denyPrivateRanges is set, but allowedUrlPrefixes names a private address")
    return network


def _javascript(given: dict[str, Any]) -> Any:
    from pybash.browser.guests import javascript

    return javascript(**given)


def _hooks(given: dict[str, Any]) -> Hooks:
    plugins: list[Any] = []
    if transforms := given.pop("transforms", None):
        from pybash.transform import Tee, collect_commands

        plugins += [collect_commands] if transforms.get("collectCommands") else []
        plugins += [Tee(transforms["tee"])] if transforms.get("tee") else []
    return Hooks(transforms=plugins, **{name: function.call for name, function in given.items()})


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "commands": commands,
    "hooks": _hooks,
    "javascript": _javascript,
    "limits": lambda given: Limits(**given),
    "network": _network,
    "policy": _policy,
}


def keywords(given: dict[str, Any]) -> dict[str, Any]:
    return {name: _CONVERTERS[name](value) if name in _CONVERTERS else value for name, value in given.items()}
