"""seq: print a sequence of numbers."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count, islice, repeat, takewhile
from operator import truediv

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands, option
from pybash.lazy import script_cache
from pybash.runtime.printf import Directive, parse_format

_BATCH = 1000
_NUMBER = (
    r"(?i)\s*([-+]?)(?:0x([0-9a-f]{1,99})|(inf(?:inity)?)|(?=\.?\d)(\d{0,999})(?:\.(\d{0,999}))?(?:e([-+]?\d{1,3}))?)"
)


class Options(Arguments):
    stop_at_operand = dash_operands = True
    format: str | None = option("-f", "--format", metavar="FORMAT", help="print each with printf's %e, %f or %g")
    separator: str = option("-s", "--separator", metavar="STRING", default="\n", help="put STRING between numbers")
    equal_width: bool = flag("-w", "--equal-width", help="pad with zeros to one width")
    numbers: list[str] = operands("NUMBER", least=1, most=3)

    @classmethod
    def _knows(cls, word: str) -> bool:
        return word[1] not in ".0123456789"


class Number:
    """`units` of ten to the power of minus `places`, so that steps such as 0.1 are exact."""

    def __init__(self, text: str) -> None:
        match = re.fullmatch(_NUMBER, text, re.ASCII)
        if not match:
            raise UsageError(
                f"invalid {'‘not-a-number’' if text.lower() == 'nan' else 'floating point'} argument: ‘{text}’"
            )
        sign, hexadecimal, infinite, whole, fraction, exponent = match.groups("")
        places = len(fraction) - int(exponent or 0)
        self.infinite, self.negative, self.places = bool(infinite), sign == "-", max(places, 0)
        self.units: int = int(sign + (hexadecimal or whole + fraction or "1"), 16 if hexadecimal else 10)
        self.units *= 10 ** (self.places - places)
        self.whole_width = self.negative + max(
            0 if exponent else len(whole), len(str(abs(self.units) // 10**self.places))
        )

    def scaled(self, places: int) -> int:
        return int(self.units * 10 ** (places - self.places))


_number = script_cache(maxsize=64)(Number)


def _directive(text: str) -> tuple[str, Directive, str]:
    pieces = parse_format(text)
    found = [(place, piece) for place, piece in enumerate(pieces) if isinstance(piece, Directive)]
    if not found:
        raise CommandError(f"format ‘{text}’ has no % directive")
    place, directive = found[0]
    if not directive.conversion:
        raise CommandError(f"format ‘{text}’ ends in %")
    if directive.conversion not in "aefgAEFG" or "*" in directive.text:
        raise CommandError(
            f"format ‘{text}’ has unknown %{'*' if '*' in directive.text else directive.conversion} directive"
        )
    if len(found) > 1:
        raise CommandError(f"format ‘{text}’ has too many % directives")
    return "".join(map(str, pieces[:place])), directive, "".join(map(str, pieces[place + 1 :]))


@cache
def _endings() -> list[str]:
    return [f"{number:03}" for number in range(1000)]


def _counting(first: int, last: int, separator: str) -> Iterator[str]:
    """Runs of whole numbers. A thousand that begin alike take one `join`."""
    while first <= last:
        end = min(first - first % 1000 + 1000, last + 1)
        if first > 0 and end - first == 1000:
            head = str(first // 1000)
            yield head + (separator + head).join(_endings())
        else:
            yield separator.join(map(str, range(first, end)))
        first = end


def _runs(ctx: Context, options: Options) -> Iterator[str]:
    *others, last = map(_number, options.numbers)
    first, step = [*others, _number("1"), _number("1")][:2]
    if first.infinite or step.infinite:
        raise UsageError("only the last number may be infinite")
    if not step.units:
        raise UsageError(f"invalid Zero increment value: ‘{options.numbers[1]}’")
    if options.format is not None and options.equal_width:
        raise UsageError("format string may not be specified when printing equal width strings")
    places, separator = max(first.places, step.places), options.separator
    start, stride = first.scaled(places), step.scaled(places)
    limit = last.scaled(places + last.places) * (10**4000 if last.infinite else 1)
    end = limit // 10**last.places if stride > 0 else -(-limit // 10**last.places)
    values: Iterator[int] = iter(range(start, end + (1 if stride > 0 else -1), stride))
    width = max(first.whole_width, last.whole_width) + (places and places + 1) if options.equal_width else 0
    ctx.budget.reserve(len(separator) * _BATCH)
    if options.format is None and not places:
        if stride == 1 and not width:
            return _counting(start, end, separator)
        texts: Iterator[str] = map(f"%0{width}d".__mod__ if width else str, values)
    else:
        from decimal import Decimal

        before, directive, after = _directive(f"%0{width}.{places}f" if options.format is None else options.format)
        ctx.budget.reserve((directive.size + len(before + after)) * _BATCH)
        if options.format is None and max(abs(start), abs(end)) < 10**14 and places < 20:
            values = map(truediv, values, repeat(10**places))
            exact = True  # floats hold 15 digits, and no more are printed
        else:
            exact = not places and max(abs(start), abs(end)) < 1 << 53
        if exact and re.fullmatch(r"%[-+0]?[0-9]{0,4}(?:\.[0-9]{1,2})?[efg]", directive.text):
            texts = map((before.replace("%", "%%") + directive.text + after.replace("%", "%%")).__mod__, values)
        else:
            texts = (before + directive.real(Decimal(f"{value}e-{places}")) + after for value in values)
    return takewhile(bool, (separator.join(islice(texts, _BATCH)) for _ in count()))


@command("seq", usage="[OPTION]... [FIRST [STEP]] LAST")
async def seq(ctx: Context, options: Options) -> None:
    runs = _runs(ctx, options)
    size = 16 if options.format is None and len(options.separator) < 10 else 1
    following = list(islice(runs, 1))
    while block := following:
        following = list(islice(runs, size))
        await ctx.stdout.print(options.separator.join(block) + (options.separator if following else "\n"))
