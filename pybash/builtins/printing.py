"""echo and printf."""

import re
from collections.abc import Awaitable, Callable
from time import monotonic, time_ns
from typing import TYPE_CHECKING, Any

from pybash.builtins.declaration import builtin, parse_flags, usage_error
from pybash.lazy import regex, script_cache
from pybash.runtime.arithmetic import decimal
from pybash.runtime.assignment import assign_reference
from pybash.runtime.control import BuiltinError
from pybash.runtime.fields import join
from pybash.runtime.lookup import split_reference
from pybash.runtime.printf import FROM_ARGUMENT, Directive, parse_format
from pybash.runtime.shell import Shell
from pybash.syntax.escapes import unescape
from pybash.syntax.quoting import backslash_quote
from pybash.text import decode, encode

if TYPE_CHECKING:
    from decimal import Decimal

_ECHO_OPTION = regex(r"-[neE]+")
_INTEGER = regex(r"\s*([-+]?)(?:0[xX]([0-9a-fA-F]+)|(0[0-7]*)|([0-9]+))", re.ASCII)
_REAL = regex(
    r"\s*([-+]?(?:0x(?=\.?[0-9a-f])[0-9a-f]*\.?[0-9a-f]*(?:p[-+]?[0-9]{1,3})?"
    r"|(?=\.?[0-9])[0-9]*\.?[0-9]*(?:e[-+]?[0-9]{1,4})?|inf(?:inity)?|nan))",
    re.ASCII | re.IGNORECASE,
)


@builtin("echo [-neE] [arg ...]", takes_help=False)
def echo(sh: Shell, argv: list[str]) -> int:
    """Print the arguments. -n leaves out the newline, -e interprets backslash escapes, and -E does not."""
    first, end, escapes = 1, "\n", "xpg_echo" in sh.options
    while first < len(argv) and argv[first][:1] == "-" and _ECHO_OPTION.fullmatch(argv[first]):
        for letter in argv[first][1:]:
            end, escapes = ("", escapes) if letter == "n" else (end, letter == "e")
        first += 1
    words = argv[first:]
    if escapes:
        for place, word in enumerate(words):
            words[place], stopped = unescape(word, "echo")
            if stopped:
                words, end = words[: place + 1], ""
                break
    sh.write((" ".join(words) if len(words) < 4 else join(sh, words, " ")) + end)
    return 0


@builtin("printf [-v var] format [arguments]")
def printf(sh: Shell, argv: list[str]) -> int | Awaitable[int]:
    """Print the arguments as the format says, using it again until none is left. -v assigns to a variable instead.

    Beside C's directives: %b interprets escapes, %q quotes for the shell, and %(format)T prints a time.
    """
    flags, operands = parse_flags(argv, "v:") if argv[1:] and argv[1][:1] == "-" else ({}, argv[1:])
    if "v" in flags and split_reference(flags["v"]) is None:
        raise BuiltinError(f"`{flags['v']}': not a valid identifier", 2)
    if not operands:
        raise usage_error()
    text, status = _format_simply(sh, operands[0], operands[1:]), 0
    if text is None:
        formatter = _Formatter(sh, operands[:0:-1])
        text, status = formatter.format(operands[0]), formatter.status
    if "v" in flags:
        return _store(sh, flags["v"], text, status)
    sh.write(text)
    return status


@script_cache(maxsize=256)
def _python_layout(layout: str) -> tuple[str, int, list[int]] | None:
    """The same format for Python's `%`, its number of directives and which take integers, if the two agree."""
    pieces = parse_format(layout)
    directives = [piece for piece in pieces if not isinstance(piece, str)]
    if not all(re.fullmatch(r"%-?(?:[1-9][0-9]?)?s|%[-0]?[0-9]{0,2}d", directive.text) for directive in directives):
        return None
    text = "".join(_literal(piece).replace("%", "%%") if isinstance(piece, str) else piece.text for piece in pieces)
    return text, len(directives), [place for place, directive in enumerate(directives) if directive.conversion == "d"]


def _format_simply(sh: Shell, layout: str, arguments: list[Any]) -> str | None:
    """The usual case in one step: plain %s and %d, each with its argument in every round."""
    text, count, numbers = _python_layout(layout) or ("", -1, [])
    if len(arguments) != count:
        if count < 1 or not arguments or len(arguments) % count:
            return None
        sh.budget.reserve(len(arguments) * (len(text) + 100))  # no width is above that
        text *= len(arguments) // count
        numbers = [place for first in numbers for place in range(first, len(arguments), count)]
    if not join(sh, arguments).isascii():  # widths count bytes
        return None
    for place in numbers:
        arguments[place] = number = decimal(arguments[place])
        if number is None:
            return None
    return text % tuple(arguments)


async def _store(sh: Shell, variable: str, text: str, status: int) -> int:
    await assign_reference(sh, variable, decode(encode(text)).partition("\0")[0])
    return status


class _Formatter:
    status = 0
    stopped = False

    def __init__(self, sh: Shell, remaining: list[str]) -> None:
        self.sh = sh
        self.remaining = remaining  # the next one is last

    def format(self, layout: str) -> str:
        pieces, output = parse_format(layout), []
        self.sh.budget.reserve(len(self.remaining) * len(layout) + sum(map(len, self.remaining)))
        while True:
            before = len(self.remaining)
            for piece in pieces:
                output.append(_literal(piece) if isinstance(piece, str) else self.directive(piece))
                if self.stopped:
                    return "".join(output)
            if not 0 < len(self.remaining) < before:
                return "".join(output)

    def problem(self, message: str) -> None:
        self.sh.warn(f"printf: {message}")
        self.status = 1

    def directive(self, directive: Directive) -> str:
        if directive.width == FROM_ARGUMENT:
            directive = directive.with_width(self.integer())
        if directive.precision == FROM_ARGUMENT:
            directive = directive.with_precision(self.integer())
        if directive.width > 256 or directive.precision:
            self.sh.budget.reserve(directive.size)
        conversion = directive.conversion or "%"
        if conversion in "diouxX":
            return directive.integer(self.integer(unsigned=conversion not in "di"))
        if conversion in "eEfFgGaA":
            return directive.real(self.real())
        if directive.time_format is not None:
            from pybash.runtime.clock import strftime

            text = self.time(strftime, directive.time_format or "%X")
        elif conversion in "sbqQc":
            text = self.remaining.pop() if self.remaining else ""
        else:
            self.stopped = True
            what = f"`{conversion}': invalid" if directive.conversion else f"`{directive.text}': missing"
            self.problem(f"{what} format character")
            return ""
        if conversion == "b":
            text, self.stopped = unescape(text, "argument")
        elif conversion == "q":
            text = backslash_quote(text)
        elif conversion == "Q":
            text, directive = backslash_quote(text[: directive.precision]), directive.with_precision(-1)
        elif conversion == "c":
            text, directive = text or "\0", directive.with_precision(1)
        if not directive.width and directive.precision is None:
            return text
        return directive.string(encode(text).decode("ascii", "surrogateescape"))  # widths count bytes

    def time(self, strftime: "Callable[[str, int, str | None], str]", layout: str) -> str:
        seconds = self.integer() if self.remaining else -1
        ago = int((monotonic() - self.sh.started) * 1e9) if seconds == -2 else 0
        try:
            text = strftime(
                layout,
                time_ns() - ago if seconds in (-1, -2) else seconds * 10**9,
                self.sh.vars.environment().get("TZ"),
            )
        except (OverflowError, ValueError):
            text = strftime(layout, 0, None)
        return text if len(text) < 128 else ""  # bash's buffer

    def integer(self, unsigned: bool = False) -> int:
        text = self.remaining.pop() if self.remaining else ""
        if len(text) < 19 and text.isdigit() and text.isascii() and text[0] != "0":
            return int(text)
        if text[:1] in ("'", '"', ""):
            return _character_code(text[1:])
        found = _INTEGER.match(text)
        if found is None or found.end() < len(text):
            kind = "hex " if text[:2] == "0x" else "octal " if re.match("0[0-9]", text) else ""
            self.problem(f"{text}: invalid {kind}number")
        if found is None:
            return 0
        size = int(found[2], 16) if found[2] else int(found[3], 8) if found[3] else int(found[4][:30])
        negative = found[1] == "-"
        largest = (1 << 64) - 1 if unsigned else (1 << 63) - (not negative)
        if size > largest:
            self.sh.warn(f"printf: warning: {text}: Numerical result out of range")
            size, negative = largest, negative and not unsigned
        return -size if negative else size

    def real(self) -> "float | Decimal":
        text = self.remaining.pop() if self.remaining else ""
        if text[:1] in ("'", '"', ""):
            return _character_code(text[1:])
        found = _REAL.match(text)
        if found is None or found.end() < len(text):
            self.problem(f"{text}: invalid number")
        return 0 if found is None else long_double(found[1])


def _literal(text: str) -> str:
    return text if "\\" not in text else _unescaped(text)


@script_cache(maxsize=256)
def _unescaped(text: str) -> str:
    return unescape(text, "format")[0]


def _character_code(text: str) -> int:
    code = ord(text[:1] or "\0")
    return code - 0xDC00 if 0xDC80 <= code <= 0xDCFF else code


def long_double(text: str) -> "float | Decimal":
    """The number rounded to 64 significant bits, as bash reads it. That decides how `%.2f` rounds 2.675."""
    if len(text) < 16 and text.isdigit():
        return float(text)
    from decimal import Context, Decimal

    if "x" in text.lower():
        return float.fromhex(text)
    number = Decimal(text[:2000])
    if not number.is_finite() or not number or abs(number.adjusted()) > 4900:
        return float(number)
    top, bottom = number.as_integer_ratio()
    shift = 64 - abs(top).bit_length() + bottom.bit_length()
    top, bottom = (top << shift, bottom) if shift >= 0 else (top, bottom << -shift)
    if abs(top) // bottom >> 64:
        shift, bottom = shift - 1, bottom * 2
    exact = Context(prec=abs(shift) + 30)
    return exact.multiply((2 * top + bottom) // (2 * bottom), exact.power(2, -shift))
