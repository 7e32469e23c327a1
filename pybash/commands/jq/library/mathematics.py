"""C's mathematical functions. Where Python would raise, they give C's NaN or infinity."""

import math
import sys
from collections.abc import Callable

from pybash.commands.jq.natives import NATIVES
from pybash.commands.jq.values import EXACT, NUMBERS, Value, whole
from pybash.commands.jq.writer import type_error

_AS_IN_PYTHON = "acos acosh asin asinh atan cbrt cos cosh erf erfc exp exp2 expm1 fabs sin sqrt tan tanh"


def _rounding(method: Callable[[float], int]) -> Callable[[float], Value]:
    return lambda x: method(x) or math.copysign(0, x) if abs(x) < EXACT else x


def _with_pole(function: Callable[[float], float], pole: float) -> Callable[[float], float]:
    return lambda x: -math.inf if x == pole else function(x)


def _log_gamma(x: float) -> float:
    return math.inf if x <= 0 and x == x // 1 else math.lgamma(x)


def _power(x: float, y: float) -> float:
    try:
        return math.inf if x == 0 > y else math.pow(x, y)
    except OverflowError:
        return -math.inf if x < 0 and y % 2 == 1 else math.inf


def _scale(x: float, exponent: float) -> float:
    return math.ldexp(x, whole(exponent, 1 << 20))


def _bessel(order: float, x: float) -> float:
    """Bessel's integral, on which the trapezoid rule converges very fast."""
    if (steps := 2 * int(abs(x) + abs(order)) + 64) > 200_000:
        return math.nan
    angles = (math.pi * (step + 0.5) / steps for step in range(steps))
    return math.fsum(math.cos(int(order) * angle - x * math.sin(angle)) for angle in angles) / steps


_FUNCTIONS: dict[str, Callable[..., Value]] = {f"{name}/0": getattr(math, name) for name in _AS_IN_PYTHON.split()}
_FUNCTIONS |= {
    "floor/0": _rounding(math.floor),
    "ceil/0": _rounding(math.ceil),
    "trunc/0": _rounding(math.trunc),
    "rint/0": _rounding(round),
    "nearbyint/0": _rounding(round),
    "round/0": _rounding(lambda x: int(x) + int(2 * math.fmod(x, 1))),
    "log/0": _with_pole(math.log, 0),
    "log2/0": _with_pole(math.log2, 0),
    "log10/0": _with_pole(math.log10, 0),
    "log1p/0": _with_pole(math.log1p, -1),
    "logb/0": _with_pole(lambda x: math.frexp(x)[1] - 1 if math.isfinite(x) else abs(x), 0),
    "atanh/0": lambda x: x * math.inf if abs(x) == 1 else math.atanh(x),
    "sinh/0": lambda x: x * math.inf if abs(x) > 710.4758 else math.sinh(x),
    "exp10/0": lambda x: _power(10, x),
    "gamma/0": _log_gamma,
    "lgamma/0": _log_gamma,
    "lgamma_r/0": lambda x: [_log_gamma(x), -1 if x < 0 and x % 2 > 1 else 1],
    "tgamma/0": lambda x: math.gamma(x) if x else math.copysign(math.inf, x),
    "significand/0": lambda x: math.frexp(x)[0] * 2,
    "frexp/0": lambda x: list(math.frexp(x)),
    "modf/0": lambda x: list(math.modf(x)),
    "j0/0": lambda x: _bessel(0, x),
    "j1/0": lambda x: _bessel(1, x),
    "jn/2": _bessel,
    "pow/2": _power,
    "drem/2": math.remainder,
    "nexttoward/2": math.nextafter,
    "fdim/2": lambda x, y: 0 if x <= y else x - y,
    "fmax/2": lambda x, y: x if y != y or x > y else y,
    "fmin/2": lambda x, y: x if y != y or x < y else y,
    "fma/3": lambda x, y, z: x * y + z,
}
_FUNCTIONS |= {
    f"{name}/2": getattr(math, name) for name in ("atan2", "copysign", "fmod", "hypot", "nextafter", "remainder")
}
_FUNCTIONS |= dict.fromkeys(("ldexp/2", "scalb/2", "scalbln/2"), _scale)


def _on_numbers(function: Callable[..., Value]) -> Callable[..., Value]:
    def checked(subject: Value, *arguments: Value) -> Value:
        for number in arguments or (subject,):
            if type(number) not in NUMBERS:
                raise type_error(number, "number required")
        try:
            return function(*map(float, arguments or (subject,)))
        except ValueError:
            return math.nan
        except OverflowError:
            return math.inf

    return checked


NATIVES.update({key: _on_numbers(function) for key, function in _FUNCTIONS.items()})
NATIVES["nan/0"] = lambda _: float("nan")
NATIVES["infinite/0"] = lambda _: math.inf
NATIVES["isnan/0"] = lambda value: type(value) in NUMBERS and math.isnan(value)
NATIVES["isinfinite/0"] = lambda value: type(value) in NUMBERS and math.isinf(value)
NATIVES["isnormal/0"] = lambda value: type(value) in NUMBERS and sys.float_info.min <= abs(value) < math.inf
