"""C's printf directives, for every command that has a format. The caller turns its own values into numbers."""

import math
import re
from typing import TYPE_CHECKING, NamedTuple

from pybash.lazy import regex, script_cache

if TYPE_CHECKING:
    from decimal import Decimal

FROM_ARGUMENT = -2  # a width or precision written as *
_DIRECTIVE = regex(r"%([-+ #0']*)(\*|[0-9]*)(?:\.(\*|[0-9]*))?[hjlLtz]*(?:\(([^)]*)\)(?=T))?(.?)", re.DOTALL)


class Directive(NamedTuple):
    """One `%...`. `conversion` is whatever character ends it, or "" at the end of the format: the caller judges it."""

    text: str
    flags: str
    width: int
    precision: int | None
    conversion: str
    time_format: str | None  # bash's %(...)T

    @property
    def size(self) -> int:
        """What to reserve in the budget before formatting."""
        return self.width + (self.precision or 0)

    def with_width(self, width: int) -> "Directive":
        return self._replace(width=abs(width), flags=self.flags + "-" * (width < 0))

    def with_precision(self, precision: int) -> "Directive":
        return self._replace(precision=None if precision < 0 else precision)

    def pad(self, text: str) -> str:
        return text.ljust(self.width) if "-" in self.flags else text.rjust(self.width)

    def string(self, text: str) -> str:
        """%s, counting characters."""
        return self.pad(text[: self.precision])

    def integer(self, number: int) -> str:
        """%d, %i, %u, %o, %x or %X. The unsigned ones wrap a negative number at 64 bits."""
        conversion, prefix = self.conversion, ""
        if conversion in "di":
            digits, prefix = str(abs(number)), self._sign(number < 0)
        else:
            digits = format(number % (1 << 64), "d" if conversion == "u" else conversion)
        if self.precision is not None:
            digits = digits.lstrip("0").zfill(self.precision)
        if "#" in self.flags:
            if conversion == "o" and not digits.startswith("0"):
                digits = "0" + digits
            elif conversion in "xX" and number:
                prefix = "0" + conversion
        return self._fill(prefix, digits, self.precision is None)

    def real(self, number: "float | Decimal") -> str:
        """%e, %f, %g, %a or their capitals. A `Decimal` is printed exactly, and so can stand for a long double."""
        conversion = self.conversion.lower()
        finite = math.isfinite(number) if isinstance(number, float | int) else number.is_finite()
        sign, number = self._sign(math.copysign(1, number) < 0), _magnitude(number)
        if not finite:
            digits = str(float(number))
        elif conversion == "a":
            digits = _hexadecimal(float(number), self.precision)
        else:
            digits = _decimal(number, conversion, 6 if self.precision is None else self.precision, "#" in self.flags)
        return self._fill(sign, digits.upper() if self.conversion.isupper() else digits, finite)

    def _sign(self, negative: bool) -> str:
        return "-" if negative else "+" if "+" in self.flags else " " if " " in self.flags else ""

    def _fill(self, prefix: str, digits: str, zeros: bool) -> str:
        if zeros and "0" in self.flags and "-" not in self.flags:
            return prefix + digits.rjust(self.width - len(prefix), "0")
        return self.pad(prefix + digits)


def _magnitude(number: "float | Decimal") -> "float | Decimal":
    return abs(number) if isinstance(number, float | int) else number.copy_abs()


def _decimal(number: "float | Decimal", conversion: str, precision: int, keep_point: bool) -> str:
    trim = conversion == "g" and not keep_point
    if conversion == "g":
        precision = (precision or 1) - 1
        power = int(format(number, f".{precision}e").partition("e")[2]) if number else 0
        conversion, precision = ("f", precision - power) if -4 <= power <= precision else ("e", precision)
    digits, _, exponent = format(number or 0.0, f".{precision}{conversion}").partition("e")
    if trim and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    elif keep_point and "." not in digits:
        digits += "."
    return f"{digits}e{int(exponent):+03}" if exponent else digits


def _hexadecimal(number: float, precision: int | None) -> str:
    mantissa, _, exponent = number.hex()[2:].partition("p")
    digits = mantissa.replace(".", "").ljust(14, "0")
    if precision is not None and precision < 13:
        digits = format(round(int(digits, 16) / 16 ** (13 - precision)), f"0{precision + 1}x")
    fraction = digits[1:].rstrip("0").ljust(precision or 0, "0")
    return f"0x{digits[0]}{'.' * bool(fraction)}{fraction}p{exponent}"


def _amount(text: str) -> int:
    return FROM_ARGUMENT if text == "*" else int(text[:12] or 0)


@script_cache(maxsize=512)
def parse_format(text: str) -> tuple[str | Directive, ...]:
    """Literal text and directives, in order. `%%` is literal text; backslashes are left alone."""
    pieces: list[str | Directive] = []
    position = 0
    for match in _DIRECTIVE.finditer(text):
        flags, width, precision, time_format, conversion = match.groups()
        precision = None if precision is None else _amount(precision)
        directive = Directive(match[0], flags, _amount(width), precision, conversion, time_format)
        pieces += [text[position : match.start()], "%" if match[0] == "%%" else directive]
        position = match.end()
    return tuple(piece for piece in (*pieces, text[position:]) if piece)
