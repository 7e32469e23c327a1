"""Running bc's statements."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pybash.commands import CommandError, Context
from pybash.commands.shared.batches import Batch
from pybash.commands.system import bc_numbers as numbers
from pybash.commands.system.bc_numbers import EXACT, ONE, ZERO, BcError
from pybash.commands.system.bc_syntax import Node, Quit
from pybash.kernel.budget import OBJECT_SIZE
from pybash.kernel.waiting import on_new_stack

_EXACT: dict[str, Callable[[Decimal, Decimal], Decimal | bool]] = {
    "+": EXACT.add, "-": EXACT.subtract, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
_SCALED = {"*": numbers.multiply, "/": numbers.divide, "%": numbers.remainder, "^": numbers.power}
_RANGES = {"scale": (0, numbers.MOST_DIGITS), "ibase": (2, 36), "obase": (2, 10**9)}
_DEEPEST = 20_000
Jump = tuple[str, Decimal] | None  # break, continue, or return with its value


class Machine:
    def __init__(self, ctx: Context, line_length: int) -> None:
        self.ctx = ctx
        self.output = Batch(ctx.stdout)
        self.line_length = line_length
        self.column = self.depth = 0
        self.settings = {"scale": 0, "ibase": 10, "obase": 10}
        self.base = 10  # of constants; a function keeps the one that it was called with
        self.variables: dict[str, Any] = {}  # an array is a dict, under its name with [
        self.functions: dict[str, Node] = {}
        self.library: dict[str, Node] = {}

    async def write(self, text: str) -> None:
        """Long lines are continued after a backslash."""
        room = self.line_length - 2
        for count, line in enumerate(text.split("\n")):
            if count:
                self.output.append("\n")
                self.column = 0
            start = 0
            while room > 0 and self.column + len(line) - start > room:
                self.output.append(line[start : (start := start + room - self.column)] + "\\\n")
                self.column = 0
            self.output.append(line[start:])
            self.column += len(line) - start
        if len(self.output) > self.output.FULL or len(text) > 1000:
            await self.output.flush()

    async def _show(self, number: Decimal, end: str = "") -> None:
        self.variables["last"] = number
        await self.write(numbers.show(number, self.settings["obase"]) + end)

    async def run(self, node: Node) -> Jump:
        await self.ctx.step(1)
        match node:
            case "discard", expression:
                await self.value(expression)
            case "show", expression:
                number = await self.value(expression)
                if not (expression[0] == "call" and self.functions.get(expression[1], (False,))[-1]):  # void
                    await self._show(number, "\n")
            case "block", body:
                for statement in body:
                    if jump := await self.run(statement):
                        return jump
            case "if", condition, then, otherwise:
                return await self.run(then if await self.value(condition) else otherwise)
            case "loop", start, condition, step, body:
                if start:
                    await self.value(start)
                while not condition or await self.value(condition):
                    if (jump := await self.run(body)) and jump[0] != "continue":
                        return jump if jump[0] == "return" else None
                    if step:
                        await self.value(step)
            case "return", expression:
                return "return", await self.value(expression) if expression else ZERO
            case "print", items:
                for item in items:
                    await (self.write(item) if isinstance(item, str) else self._show(await self.value(item)))
            case "define", name, *_:
                self.functions[name] = node
            case ("halt",):
                raise Quit
            case _:
                return node[0], ZERO
        return None

    def _apply(self, a: Decimal, sign: str, b: Decimal) -> Decimal:
        return Decimal(_EXACT[sign](a, b)) if sign in _EXACT else _SCALED[sign](a, b, self.settings["scale"])

    async def _locate(self, place: Node) -> tuple[dict[Any, Any], Any]:
        _, name, index = place
        if index is None:
            return self.settings if name in _RANGES else self.variables, name
        if not 0 <= (key := numbers.small(await self.value(index))) < 1 << 24:
            raise BcError(f"Array {name[:-1]} subscript out of bounds.")
        return self.variables.setdefault(name, {}), key

    def _store(self, table: dict[Any, Any], key: Any, number: Decimal) -> None:
        if table is self.settings:
            table[key] = min(max(_RANGES[key][0], numbers.small(number)), _RANGES[key][1])
            self.base = self.base if self.depth else table["ibase"]
        else:
            if isinstance(key, int):
                self.ctx.hold(number.__sizeof__() - (table[key].__sizeof__() if key in table else -OBJECT_SIZE))
            table[key] = number

    async def value(self, node: Node) -> Decimal:
        match node:
            case "place", name, None if name not in _RANGES:
                return self.variables.get(name, ZERO)  # type: ignore[no-any-return]
            case "place", _, _:
                table, key = await self._locate(node)
                return Decimal(table.get(key, ZERO))
            case "number", text:
                return numbers.read(text, self.base)
            case "chain", first, rest:
                number = await self.value(first)
                for sign, operand in rest:
                    if sign in ("&&", "||"):
                        number = (
                            ONE
                            if (number and sign == "||") or ((number or sign == "||") and await self.value(operand))
                            else ZERO
                        )
                    else:
                        number = self._apply(number, sign, await self.value(operand))
                        if number.__sizeof__() > 1000:
                            await self.ctx.budget.pause()
                return number
            case "assign", place, sign, expression:
                table, key = await self._locate(place)
                old, number = Decimal(table.get(key, ZERO)), await self.value(expression)
                self._store(table, key, number := self._apply(old, sign, number) if sign else number)
                return number
            case "after", place, sign:
                table, key = await self._locate(place)
                self._store(table, key, self._apply(number := Decimal(table.get(key, ZERO)), sign, ONE))
                return number
            case "call", name, arguments:
                return await self._call(name, arguments)
            case "array", _:
                raise BcError("Parameter type mismatch")
        number = await self.value(node[1])
        return number if node[0] == "group" else EXACT.minus(number) if node[0] == "-" else Decimal(not number)

    async def _call(self, name: str, arguments: list[Node]) -> Decimal:
        if name in ("sqrt", "length", "scale") and len(arguments) == 1:
            number = await self.value(arguments[0])
            if name == "sqrt":
                return numbers.square_root(number, self.settings["scale"])
            return Decimal((numbers.length_of if name == "length" else numbers.scale_of)(number))
        if name == "read":
            typed = re.fullmatch(rb"\s*(-?)([0-9A-Z]+\.?[0-9A-Z]*|\.[0-9A-Z]+)\s*", await self.ctx.stdin.read_line())
            if not typed:
                raise BcError("read() found no number")
            number = numbers.read(typed[2].decode(), self.base)
            return EXACT.minus(number) if typed[1] else number
        function = self.functions.get(name) or self.library.get(name)
        if function is None:
            raise BcError(f"Function {name} not defined.")
        _, _, parameters, autos, body, _ = function
        if len(parameters) != len(arguments):
            raise BcError("Parameter number mismatch")
        if self.depth > _DEEPEST:
            raise CommandError(f"functions may be {_DEEPEST} calls deep")
        variables = self.variables
        inner: dict[str, Any] = {auto: {} if auto.endswith("[") else ZERO for auto in autos}
        for parameter, argument in zip(parameters, arguments, strict=True):
            if parameter.endswith("[") and argument[0] == "array":
                array = variables.setdefault(argument[1], {})
                inner[parameter.lstrip("*")] = array if parameter.startswith("*") else dict(array)
            elif parameter.endswith("["):
                raise BcError("Parameter type mismatch")
            else:
                inner[parameter] = await self.value(argument)
        outer = {key: variables.get(key, {} if key.endswith("[") else ZERO) for key in inner}
        size, base = sum(value.__sizeof__() for value in inner.values()), self.base
        self.ctx.hold(size)
        variables.update(inner)
        self.depth, self.base = self.depth + 1, self.settings["ibase"] if name in self.functions else 10
        try:
            jump = await on_new_stack(self.run(body))
        finally:
            variables.update(outer)
            self.ctx.hold(-size)
            self.depth -= 1
            self.base = base if self.depth else self.settings["ibase"]
        return jump[1] if jump else ZERO
