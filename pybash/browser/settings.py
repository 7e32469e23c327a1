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
    from pybash.browser.network import network

    return network(**given)


def _javascript(given: dict[str, Any]) -> Any:
    from pybash.browser.guests import javascript

    return javascript(**given)


def plugins(given: list[Any]) -> list[Any]:
    from pybash.browser.syntax import plugin

    return list(map(plugin, given))


def _hooks(given: dict[str, Any]) -> Hooks:
    fields: dict[str, Any] = {name: given[name].call for name in ("before_command", "after_command") if name in given}
    for name in given.keys() & {"before_request", "after_request"}:
        from pybash.browser import network

        fields[name] = getattr(network, name)(given[name])
    return Hooks(**fields, transforms=plugins(given["transforms"]) if given["transforms"] else ())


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
