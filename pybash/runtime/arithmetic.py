"""What compiled arithmetic calls on."""

from typing import Any

from pybash.runtime.assignment import assign, checked_key, store_element
from pybash.runtime.control import ArithmeticFailure
from pybash.runtime.lookup import as_array, element, lookup, resolve, unbound
from pybash.runtime.shell import Shell, Subscript
from pybash.syntax import nodes
from pybash.syntax.arithmetic import ExpressionError, wrap

Place = tuple[str, int]  # an expression's text, and the offset to blame


def decimal(text: str) -> int | None:
    """The number of which `text` is the usual spelling, if there is one."""
    digits = text.removeprefix("-")
    if len(digits) < 19 and digits.isdigit() and digits.isascii() and (digits[0] != "0" or text == "0"):
        return int(text)
    return None


def arithmetic_failure(sh: Shell, error: ExpressionError) -> ArithmeticFailure:
    command, label = sh.site.command, ""
    if isinstance(command, nodes.Arithmetic | nodes.Conditional):
        label = "((: " if isinstance(command, nodes.Arithmetic) else "[[: "
    elif isinstance(command, nodes.Simple) and command.words and command.words[0].text == "let":
        label = "let: "
    sh.warn(f"{label}{error}")
    sh.status = 1
    return ArithmeticFailure()


async def number(sh: Shell, name: str) -> int:
    """A variable's value is itself an expression."""
    text = sh.plain.get(name)
    if isinstance(text, int):
        return text
    if text is None and (text := await lookup(sh, name)) is None:
        text = unbound(sh, name)
    value = decimal(text)
    if value is None:
        return await sh.arithmetic(text)
    if name in sh.plain:
        sh.plain[name] = value
    return value


async def element_number(sh: Shell, name: str, subscript: Subscript) -> int:
    text = await element(sh, name, subscript)
    if text is None and resolve(sh, name)[1] is None:
        unbound(sh, name)
    value = decimal(text or "0")
    return await sh.arithmetic(text or "") if value is None else value


async def store(sh: Shell, name: str, value: int) -> int:
    value = wrap(value)
    await assign(sh, name, str(value))
    return value


async def slot(sh: Shell, name: str, subscript: Subscript) -> tuple[str, Any]:
    """An element that is about to be changed. Its subscript is evaluated only this once."""
    name = resolve(sh, name)[0]
    return name, await checked_key(sh, name, subscript)


async def slot_number(sh: Shell, slot: tuple[str, Any]) -> int:
    text = as_array(sh.find(slot[0])).get(slot[1]) or "0"
    value = decimal(text)
    return await sh.arithmetic(text) if value is None else value


async def store_slot(sh: Shell, slot: tuple[str, Any], value: int) -> int:
    value = wrap(value)
    await store_element(sh, *slot, str(value))
    return value


def divide(sh: Shell, left: int, right: int, place: Place) -> int:
    """Rounds toward zero, as C does."""
    if not right:
        raise arithmetic_failure(sh, ExpressionError("division by 0", *place))
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def remainder(sh: Shell, left: int, right: int, place: Place) -> int:
    return left - right * divide(sh, left, right, place)


def power(sh: Shell, base: int, exponent: int, place: Place) -> int:
    if exponent < 0:
        raise arithmetic_failure(sh, ExpressionError("exponent less than 0", *place))
    return pow(base, exponent, 1 << 64)
