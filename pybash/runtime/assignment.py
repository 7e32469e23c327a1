"""Writing variables, as their attributes require."""

from typing import Any

from pybash.kernel.budget import OBJECT_SIZE
from pybash.runtime.arrays import ARRAYS, Array, Associative, Indexed
from pybash.runtime.lookup import as_array, locate, lookup, resolve, split_reference
from pybash.runtime.shell import Element, Shell, Subscript
from pybash.runtime.variables import Dynamic, Variable
from pybash.syntax.arithmetic import wrap

_PLAIN_ARRAYS = ("a", "A")


class Declared(str):
    """An argument `name=(...)` of `declare` or its kin. The text is just the name."""

    append: bool
    elements: list[Element]


def declared(text: str, append: bool, elements: list[Element]) -> Declared:
    argument = Declared(text)
    argument.append, argument.elements = append, elements
    return argument


def check_writable(sh: Shell, name: str, flags: str) -> None:
    if "r" in flags:
        message = f"{name}: readonly variable"
        raise sh.fatal(message) if "posix" in sh.options else sh.failure(message)


async def _converted(sh: Shell, flags: str, old: str | None, value: str, append: bool) -> str:
    if "i" in flags:
        return str(wrap((await sh.arithmetic(old) if append and old else 0) + await sh.arithmetic(value)))
    if append and old:
        value = old + value
    sh.budget.reserve(len(value) + 2 * OBJECT_SIZE)
    return value.lower() if "l" in flags else value.upper() if "u" in flags else value


async def appended(sh: Shell, name: str, value: str) -> str:
    """What `name+=value` would give."""
    variable = resolve(sh, name)[1]
    return await _converted(sh, variable.flags if variable else "", await lookup(sh, name), value, True)


def _append_in_place(sh: Shell, name: str, value: str) -> None:
    sh.budget.reserve(len(value) + 2 * OBJECT_SIZE)
    entry = sh.vars.swap(name, None)
    text, flags = (
        (f"{entry.value}", entry.flags) if isinstance(entry, Variable) else (f"{'' if entry is None else entry}", "")
    )
    del entry
    text += value  # nothing else refers to it now, so CPython can grow it without copying
    sh.vars.swap(name, Variable(text, flags) if flags else text)


async def assign(sh: Shell, name: str, value: str, append: bool = False, subscript: Subscript | None = None) -> None:
    """`name=value`, with or without `+` and a subscript."""
    if subscript is None and name not in sh.vars.special and "allexport" not in sh.options:
        if append:
            return _append_in_place(sh, name, value)
        sh.budget.reserve(len(value) + 2 * OBJECT_SIZE)
        sh.plain[name] = value
        return
    variable = sh.vars.special.get(name) or sh.vars.get(name)
    if variable is not None and subscript is None and "allexport" not in sh.options:
        if variable.value is None and not variable.flags:  # as `local name` leaves it
            sh.budget.reserve(len(value) + 2 * OBJECT_SIZE)
            sh.vars.swap(name, value)
            return
    elif variable is not None and subscript is not None and variable.flags in _PLAIN_ARRAYS:
        return await store_element(sh, name, await checked_key(sh, name, subscript), value, append)
    if variable is not None and "n" in variable.flags:
        written = name
        name, variable, inner = resolve(sh, name)
        if not name:
            sh.status = 1
            raise sh.failure(f"{written}: circular name reference")
        if inner is not None:
            if subscript is not None:
                raise sh.failure(f"`{name}[{inner}]': not a valid identifier")
            subscript = sh.subscript(inner)
        elif variable is not None and "n" in variable.flags and split_reference(value) is None:
            raise sh.failure(f"`{value}': not a valid identifier")
        variable = sh.vars.get(name)
    old, flags = (variable.value, variable.flags) if variable else (None, "")
    check_writable(sh, name, flags)
    if subscript is not None or "a" in flags or "A" in flags:
        key = ("0" if "A" in flags else 0) if subscript is None else await checked_key(sh, name, subscript)
        return await store_element(sh, name, key, value, append)
    if append and flags == "x" and type(old) is str:
        del old, variable
        return _append_in_place(sh, name, value)
    value = await _converted(sh, flags, old if isinstance(old, str) else None, value, append)
    if not isinstance(old, Dynamic):
        sh.vars.put(name, Variable(value, flags + "x" if "allexport" in sh.options and "x" not in flags else flags))
    elif old.write is not None:
        old.write(sh, value)


async def assign_reference(sh: Shell, text: str, value: str) -> bool:
    """Assign to the `name` or `name[subscript]` that a builtin was given. False if `text` is neither."""
    reference = split_reference(text)
    if reference is not None:
        await assign(sh, reference[0], value, False, None if reference[1] is None else sh.subscript(reference[1]))
    return reference is not None


async def checked_key(sh: Shell, name: str, subscript: Subscript) -> int | str:
    variable = sh.vars.special.get(name)
    whole = subscript.text in ("@", "*", "") and not (variable and "A" in variable.flags)
    key = None if whole else await locate(sh, name, subscript)
    if key is None:
        raise sh.failure(f"{name}[{subscript.text}]: bad array subscript")
    return key


def writable_array(sh: Shell, name: str) -> Array:
    """The variable as an array that may be changed in place."""
    variable = sh.find(name)
    array: Array = sh.vars.own(as_array(variable))  # type: ignore[type-var]
    if variable is None or array is not variable.value:
        flags = variable.flags if variable else ""
        sh.vars.put(name, Variable(array, flags if "a" in flags or "A" in flags else flags.replace("n", "") + "a"))
    return array


async def store_element(sh: Shell, name: str, key: Any, value: str, append: bool = False) -> None:
    variable = sh.vars.special.get(name)
    if variable is not None and variable.flags in _PLAIN_ARRAYS and not append:
        array = variable.value
        if isinstance(array, ARRAYS) and sh.vars.owns(array):
            sh.budget.reserve(len(value) + 2 * OBJECT_SIZE + (len(key) if type(key) is str else 0))
            return array.store(key, value)
    variable = sh.find(name)
    flags = variable.flags if variable else ""
    check_writable(sh, name, flags)
    if isinstance(key, str):
        sh.budget.reserve(len(key))
    value = await _converted(sh, flags, as_array(variable).get(key) if append else None, value, append)
    if name == "BASH_ALIASES":
        sh.aliases = {**sh.aliases, key: value}
    elif name == "BASH_CMDS":
        sh.hashed = {**sh.hashed, key: [value, 0]}
    elif not (variable and isinstance(sh.vars.special.get(name, variable).value, Dynamic)):
        writable_array(sh, name).store(key, value)


async def assign_array(sh: Shell, name: str, elements: list[Element], append: bool = False) -> None:
    """`name=(...)` or `name+=(...)`."""
    name, variable, subscript = resolve(sh, name)
    if subscript is not None or not name:
        raise sh.failure(f"{name}[{subscript}]: cannot assign list to array member")
    flags = variable.flags if variable else ""
    check_writable(sh, name, flags)
    if not append:
        sh.vars.put(name, Variable(None, flags))
    array = writable_array(sh, name)
    if isinstance(array, Associative):
        return await _fill_associative(sh, name, elements, None if append else as_array(variable))
    if (
        len(flags) < 2
        and "i" not in flags
        and "l" not in flags
        and "u" not in flags
        and tuple not in map(type, elements)
    ):
        sh.budget.reserve(sum(map(len, elements)) + 2 * OBJECT_SIZE * len(elements))
        array.update(enumerate(elements, array.end))  # type: ignore[arg-type]
        array.end += len(elements)
        return
    index = array.end
    for element in elements:
        key, appends, value = (None, False, element) if isinstance(element, str) else element
        if key is not None:
            index = await sh.arithmetic(key)
            current = writable_array(sh, name)
            index += current.end if index < 0 and isinstance(current, Indexed) else 0
        if index < 0 or key == "":
            sh.warn(f"[{key}]={value}: bad array subscript")
            continue
        await store_element(sh, name, index, value, appends)
        index += 1


async def _fill_associative(sh: Shell, name: str, elements: list[Element], old: Any) -> None:
    """When the array is being replaced, `[key]+=value` adds to the `old` one's value."""
    if elements and isinstance(elements[0], str):  # keys and values in turn
        words = [word if isinstance(word, str) else f"[{word[0]}]={word[2]}" for word in elements] + [""]
        elements = [(key, False, value) for key, value in zip(words[::2], words[1::2], strict=False)]
    for element in elements:
        if isinstance(element, str):
            sh.warn(f"{name}: '{element}': must use subscript when assigning associative array")
        elif not element[0]:
            sh.warn(f"[]={element[2]}: bad array subscript")
        else:
            key, append, value = element
            if append and old is not None:
                writable_array(sh, name).store(key, old.get(key, ""))  # type: ignore[arg-type]
            await store_element(sh, name, key, value, append)


async def assign_default(sh: Shell, target: str, value: str) -> str:
    """`${target:=value}`."""
    if not await assign_reference(sh, target, value):
        raise sh.failure(f"${target}: cannot assign in this way")
    return value if "[" in target else await lookup(sh, target) or ""
