"""Which commands, flags and values a script may use."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Used = tuple[Sequence[str], Sequence[str]]  # an option under all its spellings, and the text of its value
_SYNONYMS = [
    (".", "source"),
    ("[", "test"),
    ("awk", "gawk"),
    ("bash", "sh"),
    ("bun", "deno", "js-exec", "node", "ts", "typescript"),
    ("declare", "typeset"),
    ("http", "https"),
    ("mapfile", "readarray"),
    ("python", "python3"),
]
_PRESETS = {  # a program with options already set: its rules bind these, but not the other way round
    "bzip2": ("bunzip2", "bzcat"),
    "grep": ("egrep", "fgrep"),
    "gzip": ("gunzip", "zcat"),
    "xz": ("unxz", "xzcat"),
}
_RULED_BY: dict[str, tuple[str, ...]] = {name: group for group in _SYNONYMS for name in group}
_RULED_BY |= {name: (name, program) for program, presets in _PRESETS.items() for name in presets}


class Flags(NamedTuple):
    """Rules for one command's flags. Any spelling of a flag stands for all of them, and "*" for every flag."""

    allow: Sequence[str] | None = None
    """If given, no other flag may be used."""
    deny: Sequence[str] = ()
    allow_combinations: Sequence[Sequence[str]] | None = None
    """If given, the flags that `allow` does not cover must together fit within one of these."""
    deny_combinations: Sequence[Sequence[str]] = ()
    values: Mapping[str, str] = {}
    """For a flag, a regex that its whole value has to match."""

    def forbids(self, spellings: Sequence[str]) -> bool:
        """Whether this flag is refused whatever comes with it."""
        return self._replace(values={}).refusal([(spellings, ())]) is not None

    def refusal(self, used: Sequence[Used]) -> str | None:
        for spellings, texts in used:
            if _among(spellings, self.deny):
                return f"the flag {spellings[-1]} is denied"
            for name, pattern in self.values.items():
                if _among(spellings, [name]) and not all(re.fullmatch(pattern, text) for text in texts):
                    return f"the value of {spellings[-1]} must match {pattern}"
        for combination in self.deny_combinations:
            if all(any(_among(spellings, [name]) for spellings, _ in used) for name in combination):
                return f"the flags {' '.join(combination)} are denied together"
        others = [spellings for spellings, _ in used if not _among(spellings, self.allow or ())]
        if others and (self.allow is not None or self.allow_combinations is not None):
            combinations = self.allow_combinations or ()
            if not any(all(_among(spellings, names) for spellings in others) for names in combinations):
                return f"{' '.join(spellings[-1] for spellings in others)} is not allowed"
        return None


def _among(spellings: Sequence[str], names: Sequence[str]) -> bool:
    return any(name == "*" or name in spellings or _dashed(name) in spellings for name in names)


def _dashed(name: str) -> str:
    return name if name[:1] in "-+" else "-" * min(len(name), 2) + name


class Policy:
    """A denial always wins. An allowlist covers programs; builtins that only change the shell need no entry."""

    def __init__(
        self,
        *,
        mode: Literal["denylist", "allowlist"] = "denylist",
        allow: Sequence[str] = (),
        deny: Sequence[str] = (),
        flags: Mapping[str, Flags] | None = None,
    ) -> None:
        if mode not in ("denylist", "allowlist"):
            raise ValueError(f"the policy's mode must be 'denylist' or 'allowlist', not {mode!r}")
        self.mode = mode
        self.allow = _names(allow, "allow")
        self.deny = _names(deny, "deny")
        self.flags = dict(flags or {})
        for command, rules in self.flags.items():
            for names in (rules.allow or (), rules.deny, *(rules.allow_combinations or ()), *rules.deny_combinations):
                _names(names, f"each list of flags for {command}")
            for pattern in rules.values.values():
                try:
                    re.compile(pattern)
                except (re.error, TypeError) as error:
                    raise ValueError(f"the policy for {command} has a bad regex {pattern!r}: {error}") from None

    @classmethod
    def from_json(cls, data: Any) -> "Policy":
        """From `{"mode", "commands": {"allow", "deny"}, "flags": {COMMAND: {"allow", "denyCombinations", ...}}}`."""
        top = _fields(data, "the policy", ["mode", "commands", "flags"])
        keys = ["allow", "deny", "allowCombinations", "denyCombinations", "values"]
        flags = {}
        for command, rules in _fields(top.get("flags", {}), "flags").items():
            given = _fields(rules, f"flags.{command}", keys)
            _fields(given.get("values", {}), f"flags.{command}.values")
            if any(not isinstance(given.get(key, []), list) for key in keys[:4]):
                raise ValueError(f"flags.{command} must hold lists")
            flags[command] = Flags(
                **{field: given[key] for field, key in zip(Flags._fields, keys, strict=True) if key in given}
            )
        mode: Any = top.get("mode", "denylist")
        mode = "denylist" if mode == "blacklist" else "allowlist" if mode == "whitelist" else mode
        return cls(mode=mode, flags=flags, **_fields(top.get("commands", {}), "commands", ["allow", "deny"]))

    def command_refusal(self, name: str, is_program: bool = True) -> str | None:
        names = set(_RULED_BY.get(name, [name]))
        if names & self.deny or ("*" in self.deny and is_program):
            return "the command is denied"
        if self.mode == "allowlist" and is_program and not (names | {"*"}) & self.allow:
            return "the command is not allowed"
        return None

    def rules_for(self, name: str) -> list[Flags]:
        return [self.flags[key] for key in (*_RULED_BY.get(name, [name]), "*") if key in self.flags]


def _names(names: Any, what: str) -> frozenset[str]:
    if not isinstance(names, list | tuple | set | frozenset) or not all(
        isinstance(name, str) and name for name in names
    ):
        raise ValueError(f"in a policy, {what} must be a list of names, not {names!r}")
    return frozenset(names)


def _fields(data: Any, what: str, known: list[str] | None = None) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise ValueError(f"{what} must be an object")
    for key in data.keys() - set(known or data):
        raise ValueError(f"{what} has the unknown key {key!r}")
    return data
