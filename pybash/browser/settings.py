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
    "limits": lambda given: Limits(**given),
    "policy": _policy,
}


def keywords(given: dict[str, Any]) -> dict[str, Any]:
    return {name: _CONVERTERS[name](value) if name in _CONVERTERS else value for name, value in given.items()}
