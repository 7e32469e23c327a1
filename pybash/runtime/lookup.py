"""Reading parameters. A name reference or a subscript can run code, so most of this is awaitable."""

import re

from pybash.lazy import regex
from pybash.runtime.arrays import ARRAYS, Array, Associative, Indexed
from pybash.runtime.options import LETTERS
from pybash.runtime.shell import Shell, Subscript
from pybash.runtime.variables import Variable
from pybash.syntax.scanner import NAME

MAX_REFERENCES = 8
_REFERENCE = regex(rf"({NAME})(?:\[(.+)\])?", re.DOTALL)


def split_reference(text: str) -> tuple[str, str | None] | None:
    """`name` or `name[subscript]` in its parts. None if `text` is neither."""
    found = _REFERENCE.fullmatch(text)
    return found and (found[1], found[2])


def resolve(sh: Shell, name: str) -> tuple[str, Variable | None, str | None]:
    """Follow name references: the final name, its variable, and the subscript if one pointed at an element.

    For a circle the name is "".
    """
    variable, subscript, first, hops = sh.find(name), None, name, 0
    while variable is not None and "n" in variable.flags and variable.value and isinstance(variable.value, str):
        target = split_reference(variable.value)
        if target is None:
            break
        hops += 1
        if target[0] == first or hops > MAX_REFERENCES:
            sh.warn(f"warning: {first}: circular name reference")
            return "", None, None
        name, subscript = target
        variable = sh.find(name)
    return name, variable, subscript


def as_array(variable: Variable | None) -> Array:
    """A scalar is an array of one element."""
    value = variable and variable.value
    if isinstance(value, ARRAYS):
        return value
    return (
        Associative() if variable and "A" in variable.flags else Indexed.of([value] if isinstance(value, str) else [])
    )


def array_named(sh: Shell, name: str) -> Array:
    _, variable, subscript = resolve(sh, name)
    return as_array(variable if subscript is None else None)


async def locate(sh: Shell, name: str, subscript: Subscript) -> int | str | None:
    """The key or index of an element, or None if it is out of range. `name` is no reference."""
    variable = sh.vars.special.get(name)
    if variable is not None and "A" in variable.flags:
        return await subscript.key(sh) or None
    if not subscript.text:
        return None
    index = await subscript.index(sh)
    if index < 0:
        variable = sh.find(name)
        index += variable.value.end if variable and isinstance(variable.value, Indexed) else 0
    return index if index >= 0 else None


async def element(sh: Shell, name: str, subscript: Subscript, strict: bool = False) -> str | None:
    variable = sh.vars.special.get(name)
    if variable is None or "n" in variable.flags:
        name, _, inner = resolve(sh, name)
        if inner is not None:
            return None
    key = await locate(sh, name, subscript)
    if key is None:
        if strict and sh.find(name) is not None:
            raise sh.failure(f"[{subscript.text}]: bad array subscript")
        sh.warn(f"{name}: bad array subscript")
        return None
    variable = sh.vars.special.get(name)
    array = variable.value if variable is not None and isinstance(variable.value, ARRAYS) else as_array(sh.find(name))
    return array.get(key)  # type: ignore[arg-type]


async def measured_element(sh: Shell, name: str, subscript: Subscript) -> str:
    """For `${#name[subscript]}`, which minds a bad subscript but not a missing element."""
    return await element(sh, name, subscript, strict=True) or ("" if sh.find(name) else unbound(sh, name))


async def lookup(sh: Shell, name: str) -> str | None:
    """`$name`, or None if it is unset."""
    if name in sh.plain:
        return f"{sh.plain[name]}"
    variable = sh.vars.special.get(name)
    if variable is None:
        return None
    if type(variable.value) is str and "n" not in variable.flags:
        return variable.value
    name, variable, subscript = resolve(sh, name)
    if subscript in ("@", "*"):
        return " ".join(elements(sh, name))
    if subscript is not None:
        return await element(sh, name, sh.subscript(subscript))
    value = variable and variable.value
    if isinstance(value, dict):
        return value.get(0) if isinstance(value, Indexed) else value.get("0")
    return value  # type: ignore[return-value]


async def value(sh: Shell, name: str) -> str:
    found = await lookup(sh, name)
    return unbound(sh, name) if found is None else found


def unbound(sh: Shell, name: str) -> str:
    """What an unset parameter expands to."""
    if "nounset" in sh.options:
        raise sh.fatal(f"{name}: unbound variable")
    return ""


def positional(sh: Shell, number: int) -> str | None:
    return sh.name if not number else sh.args[number - 1] if number <= len(sh.args) else None


def special_parameter(sh: Shell, name: str) -> str | None:
    """`$!` or `$-`."""
    if name == "!":
        return None if sh.last_background is None else str(sh.last_background)
    letters = [letter for letter, option in {**LETTERS, "i": "interactive"}.items() if option in sh.options]
    return "".join(sorted(letters, key=str.swapcase)) + sh.mode


def elements(sh: Shell, name: str) -> list[str]:
    return list(array_named(sh, name).in_order().values())


def keys(sh: Shell, name: str) -> list[str]:
    return list(map(str, array_named(sh, name).in_order()))


def count(sh: Shell, name: str) -> int:
    variable = resolve(sh, name)[1]
    if variable is None or variable.value is None:
        unbound(sh, name)
    return len(as_array(variable))


def names_with_prefix(sh: Shell, prefix: str) -> list[str]:
    names = (name for name in sh.vars.names() if name.startswith(prefix))
    return [name for name in names if (variable := sh.vars.get(name)) and variable.value is not None]


async def is_set(sh: Shell, text: str) -> bool:
    """`test -v`."""
    if text.isascii() and text.isdigit():
        return positional(sh, int(text[:18])) is not None
    reference = split_reference(text)
    if reference is None:
        return False
    name, subscript = reference
    if subscript is None:
        return await lookup(sh, name) is not None
    if subscript in ("@", "*") and isinstance(array := array_named(sh, name), Indexed):
        return bool(array)
    return await element(sh, name, sh.subscript(subscript)) is not None
