"""printf and sprintf for awk's values."""

from collections.abc import Iterator
from typing import NamedTuple

from pybash.commands.awk.values import Datum, FatalError, NumberTexts, Value, non_finite, number, numeric, whole
from pybash.lazy import regex, script_cache
from pybash.pattern import watchdog
from pybash.runtime.printf import FROM_ARGUMENT, Directive, parse_format

_CONVERSIONS = frozenset("cdiouxXeEfFgGaAs")
_LARGE = 4096
_MIXED = "must use `count$' on all formats or none"
_PLACE = regex(r"%(?:%|([0-9]+)\$)")


def _character(value: Value) -> str:
    if isinstance(value, Datum) and (looks := numeric(value)) is not None:
        value = looks
    if isinstance(value, str):
        return value[:1] or "\0"
    code = whole(number(value))
    if 0 <= code < 0xD800 or 0xE000 <= code < 0x110000:
        return chr(code)
    return bytes([code & 0xFF]).decode("utf-8", "surrogateescape")


def _convert(texts: NumberTexts, directive: Directive, value: Value) -> str:
    conversion = directive.conversion
    if conversion in "sc":
        return directive.string(texts.text(value)) if conversion == "s" else directive.pad(_character(value))
    amount = number(value)
    if amount - amount != 0:
        return non_finite(amount).upper() if conversion.isupper() else non_finite(amount)
    if conversion in "di" or (conversion in "ouxX" and -(2**63) <= amount < 2**64):
        return directive.integer(int(amount))
    return (directive._replace(conversion="g") if conversion in "ouxX" else directive).real(amount)


def _in_order(template: str, arguments: list[Value]) -> tuple[str, Iterator[Value]]:
    """Turn `%2$s %1$s` into `%s %s`, with the arguments in the order of their use."""
    places = [int(place[:9]) for place in _PLACE.findall(template) if place]
    if not places:
        return template, iter(arguments)
    if not all(0 < place <= len(arguments) for place in places):
        raise FatalError("argument index with `$' must be > 0 and at most the number of arguments")
    template = _PLACE.sub(lambda found: "%" if found[1] else found[0], template)
    conversions = [piece.conversion for piece in parse_format(template) if not isinstance(piece, str)]
    if sum(map(_CONVERSIONS.__contains__, conversions)) > len(places):
        raise FatalError(_MIXED)
    return template, (arguments[place - 1] for place in places)


def sprintf(texts: NumberTexts, template: str, arguments: list[Value]) -> str:
    remaining: Iterator[Value] = iter(arguments)
    pieces, size = [], 0
    try:
        if "$" in template:
            template, remaining = _in_order(template, arguments)
        for piece in parse_format(template):
            if isinstance(piece, str):
                pieces.append(piece)
            elif piece.conversion == "$" and piece.width:
                raise FatalError(_MIXED)
            elif piece.conversion not in _CONVERSIONS:
                pieces.append("%" if piece.conversion == "%" else piece.text)
            else:
                if piece.width == FROM_ARGUMENT:
                    piece = piece.with_width(whole(number(next(remaining))))
                if piece.precision == FROM_ARGUMENT:
                    piece = piece.with_precision(whole(number(next(remaining))))
                if size + piece.size > _LARGE:
                    watchdog.check(size + piece.size)
                pieces.append(_convert(texts, piece, next(remaining)))
                size += len(pieces[-1])
    except StopIteration:
        raise FatalError(f"not enough arguments to satisfy format string\n\t`{template}'") from None
    return "".join(pieces)


class QuickFormat(NamedTuple):
    """A format that Python's `%` treats as C does, as long as the numbers are finite."""

    template: str
    is_text: list[bool]

    def apply(self, texts: NumberTexts, arguments: tuple[Value, ...]) -> str:
        try:
            text: str = self.template % arguments
            if len(text) > _LARGE:
                watchdog.check(len(text) * len(arguments))
            if "inf" not in text and "nan" not in text:
                return text
        except (OverflowError, ValueError):
            pass
        return sprintf(texts, self.template, list(arguments))


@script_cache(maxsize=256)
def quick_format(template: str) -> QuickFormat | None:
    directives = [piece for piece in parse_format(template) if not isinstance(piece, str)]
    for text, flags, width, precision, conversion, _ in directives:
        is_plain = conversion in ("s", "e", "f", "g") or (conversion in ("d", "i") and precision is None)
        if not is_plain or set(text[1:-1]) - set("-+ .0123456789") or width + (precision or 0) > 200 or "#" in flags:
            return None
    return QuickFormat(template, [directive.conversion == "s" for directive in directives])
