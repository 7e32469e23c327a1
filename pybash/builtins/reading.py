"""read and mapfile."""

import re

from pybash.builtins.declaration import builtin, integer, parse_flags
from pybash.kernel.files import BLOCK, CLOSED, OpenFile
from pybash.lazy import script_cache
from pybash.runtime.assignment import assign_array, assign_reference, store_element
from pybash.runtime.control import BuiltinError
from pybash.runtime.fields import delimiter, separators, split_text
from pybash.runtime.lookup import resolve
from pybash.runtime.shell import Shell
from pybash.runtime.traps import evaluate
from pybash.syntax.quoting import single_quote
from pybash.syntax.scanner import is_name
from pybash.text import decode, encode

_SHIELD = 0xD800  # ASCII that a backslash quotes moves here while the line is split; decoded text has none of these
_UNSHIELD = {_SHIELD + code: code for code in range(128)}


def _input(sh: Shell, flags: dict[str, str]) -> OpenFile:
    if "u" not in flags:
        return sh.process.fds.get(0, CLOSED)
    fd = integer(flags["u"])
    if fd is None or fd < 0:
        raise BuiltinError(f"{flags['u']}: invalid file descriptor specification")
    if fd not in sh.process.fds:
        raise BuiltinError(f"{fd}: invalid file descriptor: Bad file descriptor")
    return sh.process.fds[fd]


def _count(flags: dict[str, str], letter: str, what: str, default: int) -> int:
    number = integer(flags[letter]) if letter in flags else default
    if number is None or (number < 0 and letter in flags):
        raise BuiltinError(f"{flags[letter]}: invalid {what}")
    return number


def _terminator(flags: dict[str, str]) -> bytes:
    return (encode(flags["d"])[:1] or b"\0") if "d" in flags else b"\n"


async def _read_line(sh: Shell, file: OpenFile, end: bytes, line: bytearray, raw: bool) -> bool:
    """Add to `line`, up to `end`. False at the end of the input."""
    while chunk := await file.read(BLOCK, end):
        line += chunk
        if chunk[-1:] != end:
            sh.budget.reserve(len(line))
            await sh.budget.pause()
        elif raw or not (len(line) - 1 - len(line[:-1].rstrip(b"\\"))) % 2:
            del line[-1]
            return True
    return False


async def _read_characters(sh: Shell, file: OpenFile, end: bytes, line: bytearray, raw: bool, count: int) -> bool:
    escaped = False
    while count:
        char = await file.read(1)
        if not char or (char == end and not escaped):
            return bool(char)
        for _ in range((char >= b"\xc2") + (char >= b"\xe0") + (char >= b"\xf0")):
            char += await file.read(1)
        line += char
        starts_escape = char == b"\\" and not raw and not escaped
        count -= not (starts_escape or char == b"\0" or (escaped and char == b"\n"))
        escaped = starts_escape
        await sh.budget.pause()
    return True


def _shield(found: re.Match[str]) -> str:
    char = found[1].strip("\n")
    return chr(_SHIELD + ord(char)) if char and char.isascii() else char


@script_cache(maxsize=64)
def _request(*argv: str) -> tuple[dict[str, str], list[str], bytes, int, float | None]:
    """The options, the names, what ends the line, how many characters to read, and how long to wait."""
    flags, names = parse_flags(list(argv), "ersa:d:i:n:N:p:t:u:")
    count = _count(flags, "N" if "N" in flags else "n", "number", -1)
    if "t" in flags and not re.fullmatch(r"\+?[0-9]*\.?[0-9]*", flags["t"]):
        raise BuiltinError(f"{flags['t']}: invalid timeout specification")
    seconds = float("0" + flags["t"].lstrip("+")) if "t" in flags else None
    return flags, names, b"" if "N" in flags else _terminator(flags), count, seconds


@builtin(
    "read [-ers] [-a array] [-d delim] [-i text] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]"
)
async def read(sh: Shell, argv: list[str]) -> int:
    """Read a line and split it among the variables; the last takes the rest. Without names it goes to REPLY.

    -r keep backslashes, -a fill an array, -d end at this character, -n at most and -N exactly this many characters,
    -t give up after these seconds, -u read this descriptor. -e, -i, -p and -s matter only on a terminal.
    """
    flags, names, end, count, seconds = _request(*argv)
    file, raw, line = _input(sh, flags), "r" in flags, bytearray()
    if seconds == 0:
        return int(file.would_block())
    if "p" in flags and file.is_terminal:
        sh.tell(flags["p"])
    try:
        reading = (
            _read_line(sh, file, end, line, raw) if count < 0 else _read_characters(sh, file, end, line, raw, count)
        )
        if seconds is None:
            status = 0 if await reading else 1
        else:
            with sh.process.time_limit(seconds):
                status = 0 if await reading else 1
    except TimeoutError:
        status = 142
    except OSError as error:
        raise BuiltinError(f"read error: {flags.get('u', 0)}: {error.strerror}") from None
    text = line.decode("utf-8", "surrogateescape").replace("\0", "")
    shielded = not raw and "\\" in text
    if shielded:
        text = re.sub(r"\\(.?)", _shield, text, flags=re.DOTALL)
    ifs = "" if "N" in flags or not (names or "a" in flags) else separators(sh)
    values = split_text(text, ifs) if "a" in flags else _distribute(text, ifs, len(names)) if ifs else [text]
    if shielded:
        values = [value.translate(_UNSHIELD) for value in values]
    if "a" in flags:
        await assign_array(sh, _array_name(sh, flags["a"]), list(values))
        return status
    for place, name in enumerate(names or ["REPLY"]):
        value = values[place] if place < len(values) else ""
        if name in sh.writable and len(value) < 1024:
            sh.plain[name] = value
        elif not await assign_reference(sh, name, value):
            raise BuiltinError(f"`{name}': not a valid identifier")
    return status


def _distribute(text: str, ifs: str, count: int) -> list[str]:
    """At most `count` fields. The last keeps its delimiters, unless it is a single field."""
    pattern, blanks = delimiter(ifs)
    text = text.lstrip(blanks)
    values = pattern.split(text, count - 1) if count > 1 else [text]
    last = values[-1] = values[-1].rstrip(blanks)
    if last and last[-1] in ifs and len(rest := pattern.split(last, 1)) == 2 and not rest[1]:
        values[-1] = rest[0]
    return values


def _array_name(sh: Shell, name: str) -> str:
    if not is_name(name):
        raise BuiltinError(f"`{name}': not a valid identifier")
    name, variable, _ = resolve(sh, name)
    if variable is not None and "A" in variable.flags:
        raise BuiltinError(f"{name}: not an indexed array")
    return name


_MAPFILE = "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]"


@builtin(f"mapfile {_MAPFILE}", f"readarray {_MAPFILE}")
async def mapfile(sh: Shell, argv: list[str]) -> int:
    """Read lines into an array, by default MAPFILE.

    -t drop the line ends, -d end lines at this character, -n read at most and -s skip this many, -O start at this
    index, -u read this descriptor, -C run a command for every -c lines.
    """
    flags, names = parse_flags(argv, "td:n:O:s:u:C:c:")
    name, file, end = _array_name(sh, names[0] if names else "MAPFILE"), _input(sh, flags), _terminator(flags)
    most, skipped = _count(flags, "n", "line count", 0), _count(flags, "s", "line count", 0)
    origin, quantum = _count(flags, "O", "array origin", 0), _count(flags, "c", "callback quantum", 5000)
    if not quantum:
        raise BuiltinError("0: invalid callback quantum")
    data, seen = bytearray(), 0
    try:
        while (not most or seen < most + skipped) and (chunk := await file.read(BLOCK, end if most else b"")):
            data += chunk
            seen += (found := chunk.count(end))
            sh.budget.reserve(len(data) + 128 * seen if found != 1 else len(chunk))
            await sh.budget.pause()
    except OSError as error:
        raise BuiltinError(f"read error: {error.strerror}") from None
    ending = "" if "t" in flags else decode(end)
    *whole, last = decode(bytes(data)).split(decode(end)) if end.isascii() else map(decode, bytes(data).split(end))
    lines = ([line + ending for line in whole] if ending else whole) + [last] * bool(last)
    if b"\0" in data:
        lines = [line.partition("\0")[0] for line in lines]
    del lines[:skipped]
    if "O" not in flags:
        await assign_array(sh, name, [] if "C" in flags else list(lines))
    for place, line in enumerate(lines if "O" in flags or "C" in flags else ()):
        if "C" in flags and not (place + 1) % quantum:
            await evaluate(sh, f"{flags['C']} {origin + place} {single_quote(line)}", sh.site.line, "eval")
        await store_element(sh, name, origin + place, line)
    return 0
