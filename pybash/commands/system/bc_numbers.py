"""bc's arithmetic. A number is a `Decimal` whose exponent is minus its scale."""

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_DOWN, Context, Decimal

from pybash.commands import CommandError

EXACT = Context(MAX_PREC, ROUND_DOWN, MIN_EMIN, MAX_EMAX)
ZERO, ONE = Decimal(0), Decimal(1)
MOST_DIGITS = 500_000  # so that no single operation takes long
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class BcError(Exception):
    """Ends the statement that is running."""


def scale_of(number: Decimal) -> int:
    if number.same_quantum(ONE):
        return 0
    return max(0, -int(EXACT.multiply(number, ZERO).as_tuple().exponent))  # a zero's digits are cheap to list


def length_of(number: Decimal) -> int:
    return max(1, max(0, number.adjusted() + 1 if number else 0) + scale_of(number))


def check_size(digits: int) -> None:
    if digits > MOST_DIGITS:
        raise CommandError(f"numbers may have {MOST_DIGITS} digits")


def small(number: Decimal) -> int:
    if number.adjusted() > 17:
        raise BcError("number too large")
    return int(number)


def cut(number: Decimal, scale: int) -> Decimal:
    return EXACT.quantize(number, EXACT.scaleb(ONE, -scale))


def multiply(a: Decimal, b: Decimal, scale: int) -> Decimal:
    check_size(a.adjusted() + b.adjusted())
    first, second = scale_of(a), scale_of(b)
    product, most = EXACT.multiply(a, b), max(scale, first, second)
    return cut(product, most) if first + second > most else product


def divide(a: Decimal, b: Decimal, scale: int) -> Decimal:
    if not b:
        raise BcError("Divide by zero")
    check_size(a.adjusted() - b.adjusted())
    return EXACT.scaleb(EXACT.divide_int(EXACT.scaleb(a, scale), b), -scale)


def remainder(a: Decimal, b: Decimal, scale: int) -> Decimal:
    if not b:
        raise BcError("Modulo by zero")
    return EXACT.subtract(a, EXACT.multiply(divide(a, b, scale), b))


def power(a: Decimal, b: Decimal, scale: int) -> Decimal:
    if not (exponent := small(b)):
        return ONE
    if a.copy_abs() not in (ZERO, ONE) or scale_of(a):
        check_size(length_of(a) * abs(exponent) // 2)
    exact = EXACT.power(a, abs(exponent))
    if exponent < 0:
        return divide(ONE, exact, scale)
    return cut(exact, min(scale_of(a) * exponent, max(scale, scale_of(a))))


def square_root(number: Decimal, scale: int) -> Decimal:
    if number < 0:
        raise BcError("Square root of a negative number")
    if number in (ZERO, ONE):
        return ONE if number else ZERO
    scale = max(scale, scale_of(number))
    check_size(10 * (length_of(number) + scale))
    root = cut(Context(length_of(number) + scale + 5, Emin=MIN_EMIN, Emax=MAX_EMAX).sqrt(number), scale)
    return EXACT.subtract(root, EXACT.scaleb(ONE, -scale)) if EXACT.multiply(root, root) > number else root


def read(text: str, base: int) -> Decimal:
    """A single digit keeps its value in any base. Elsewhere a digit that is too large counts as the largest."""
    check_size(len(text))
    if base == 10 and text.replace(".", "").isdigit():
        return Decimal(text)
    check_size(100 * len(text))
    whole, _, fraction = text.partition(".")
    value = 0
    for digit in whole + fraction:
        value = value * base + min(_DIGITS.index(digit), base - 1 if len(text) > 1 else 35)
    return divide(Decimal(value), Decimal(base ** len(fraction)), len(fraction))


def show(number: Decimal, base: int) -> str:
    if not number:
        return "0"
    sign, number = "-" * (number < 0), number.copy_abs()
    if base == 10:
        return sign + f"{number:f}".removeprefix("0")
    check_size(25 * length_of(number))
    unit = 10 ** scale_of(number)
    whole, fraction = divmod(int(EXACT.scaleb(number, scale_of(number))), unit)

    def digit(value: int) -> str:
        return _DIGITS[value] if base <= 16 else f" {value:0{len(str(base - 1))}}"

    before, after, reached = [], [], 1
    while whole:
        whole, value = divmod(whole, base)
        before.append(digit(value))
    while reached < unit:
        value, fraction = divmod(fraction * base, unit)
        after.append(digit(value))
        reached *= base
    return sign + "".join(reversed(before)) + ("." + "".join(after).lstrip() if after else "")
