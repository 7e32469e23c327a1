"""tr: translate, squeeze or delete bytes."""

import re
from itertools import compress
from typing import NamedTuple

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands
from pybash.lazy import script_cache
from pybash.text import decode, encode

_ALL = bytes(range(256))
_DIGIT, _UPPER, _LOWER, _GRAPH = _ALL[48:58], _ALL[65:91], _ALL[97:123], _ALL[33:127]
_CLASSES = {
    b"alnum": _DIGIT + _UPPER + _LOWER,
    b"alpha": _UPPER + _LOWER,
    b"blank": b"\t ",
    b"cntrl": _ALL[:32] + b"\x7f",
    b"digit": _DIGIT,
    b"graph": _GRAPH,
    b"lower": _LOWER,
    b"print": b" " + _GRAPH,
    b"punct": _GRAPH.translate(None, _DIGIT + _UPPER + _LOWER),
    b"space": b"\t\n\v\f\r ",
    b"upper": _UPPER,
    b"xdigit": _DIGIT + b"ABCDEFabcdef",
}
_ESCAPES = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_CHAR = rb"\\[0-3][0-7][0-7]|\\[0-7][0-7]?|\\.|."
_ITEM = re.compile(rb"(?s)\[:(.*?):\]|\[=(.*?)=\]|\[(%b)\*([^]\\]*)\]|(%b)(?:-(%b))?" % (_CHAR, _CHAR, _CHAR))
_LONGEST_REPEAT = 1 << 16


class Options(Arguments):
    stop_at_operand = True
    complement: bool = flag("-c", "-C", "--complement", help="use the bytes that are not in SET1")
    delete: bool = flag("-d", "--delete", help="delete the bytes of SET1")
    squeeze: bool = flag("-s", "--squeeze-repeats", help="shorten runs of a byte of the last SET to one")
    truncate: bool = flag("-t", "--truncate-set1", help="cut SET1 to the length of SET2")
    sets: list[str] = operands("SET", least=1)


class Part(NamedTuple):
    members: bytes
    kind: str = ""  # a class's name, "=" for an equivalence class, or "*" for a repeat that fills the set


def _byte(text: bytes) -> int:
    return text[0] if len(text) == 1 else int(text[1:], 8) if text[1] in b"01234567" else _ESCAPES.get(text[1], text[1])


def _part(match: re.Match[bytes]) -> Part:
    name, equivalent, repeated, times, first, last = match.groups()
    if name is not None:
        if name not in _CLASSES:
            raise CommandError(
                f"invalid character class ‘{decode(name)}’" if name else "missing character class name '[::]'"
            )
        return Part(_CLASSES[name], name.decode())
    if equivalent is not None:
        if not re.fullmatch(_CHAR, equivalent, re.DOTALL):
            raise CommandError(f"{decode(equivalent)}: equivalence class operand must be a single character")
        return Part(bytes([_byte(equivalent)]), "=")
    if repeated:
        if not re.fullmatch(rb"0[0-7]{0,20}|[1-9][0-9]{0,18}|", times):
            raise CommandError(f"invalid repeat count ‘{decode(times)}’ in [c*n] construct")
        count = min(int(times or b"0", 8 if times.startswith(b"0") else 10), _LONGEST_REPEAT)
        return Part(bytes([_byte(repeated)]) * (count or 1), "" if count else "*")
    low, high = _byte(first), _byte(last or first)
    if high < low:
        raise CommandError(f"range-endpoints of '{decode(match[0])}' are in reverse collating sequence order")
    return Part(_ALL[low : high + 1])


def _case_classes(parts: list[Part]) -> set[int]:
    """Where [:upper:] and [:lower:] start."""
    starts, offset = set(), 0
    for part in parts:
        if part.kind in ("upper", "lower"):
            starts.add(offset)
        offset += len(part.members)
    return starts


def _table(
    source: bytes, first: list[Part], second: list[Part], complement: bool, truncate: bool
) -> tuple[bytes, bytes]:
    """The translation table, and the bytes that SET2 turns out to have."""
    kinds = [part.kind for part in second]
    if kinds.count("*") > 1:
        raise CommandError("only one [c*] repeat construct may appear in string2")
    if "=" in kinds:
        raise CommandError("[=c=] expressions may not appear in string2 when translating")
    if set(kinds) - {"", "*", "upper", "lower"}:
        raise CommandError(
            "when translating, the only character classes that may appear in\nstring2 are 'upper' and 'lower'"
        )
    fill = len(source) - sum(len(part.members) for part in second if part.kind != "*")
    second = [Part(part.members * fill) if part.kind == "*" else part for part in second]
    if not complement and any(start <= len(source) for start in _case_classes(second) - _case_classes(first)):
        raise CommandError("misaligned [:upper:] and/or [:lower:] construct")
    target = b"".join(part.members for part in second)
    if len(source) > len(target) and not truncate:
        if not target:
            raise CommandError("when not truncating set1, string2 must be non-empty")
        if second[-1].kind:
            raise CommandError(
                "when translating with string1 longer than string2,\n"
                "the latter string must not end with a character class"
            )
        target = target.ljust(len(source), target[-1:])
    if complement and any(len(part.kind) > 1 for part in first) and (len(set(target)), len(target)) != (1, len(source)):
        raise CommandError(
            "when translating with complemented character classes,\n"
            "string2 must map all characters in the domain to one"
        )
    return bytes.maketrans(source[: len(target)], target[: len(source)]), target


@script_cache(maxsize=128)
def _plan(sets: tuple[str, ...], complement: bool, delete: bool, truncate: bool) -> tuple[bytes | None, bytes, bytes]:
    """The table, the bytes to delete, and those that -s would squeeze."""
    first, *others = ([_part(match) for match in _ITEM.finditer(encode(text))] for text in sets)
    if any(part.kind == "*" for part in first):
        raise CommandError("the [c*] repeat construct may not appear in string1")
    source = b"".join(part.members for part in first)
    if complement:
        source = _ALL.translate(None, source)
    if not others:
        return None, source * delete, source
    if not delete:
        table, target = _table(source, first, others[0], complement, truncate)
        return table, b"", target
    if any(part.kind == "*" for part in others[0]):
        raise CommandError("the [c*] construct may appear in string2 only when translating")
    return None, source, b"".join(part.members for part in others[0])


def _squeeze(block: bytes, members: set[int]) -> bytes:
    present = list(filter(block.__contains__, members))
    if len(present) > 4:  # as one long number, the block is compared with itself a byte later in a single step
        number, others = int.from_bytes(block), bytes(byte not in members for byte in range(256))
        kept = number ^ number >> 8 | int.from_bytes(block.translate(others))
        return block[:1] + bytes(compress(block[1:], kept.to_bytes(len(block))[1:]))
    for byte in present:
        single = _ALL[byte : byte + 1]
        while len(shorter := block.replace(single * 2, single)) < len(block):
            block = shorter
    return block


@command(
    "tr",
    usage="[OPTION]... SET1 [SET2]",
    notes="A SET has bytes, escapes (\\n, \\012), ranges (a-z), classes ([:alpha:]) and repeats ([x*3], [x*]).",
)
async def tr(ctx: Context, options: Options) -> None:
    sets = options.sets
    if len(sets) == 1 and options.delete == options.squeeze:
        job = "both deleting and squeezing repeats" if options.delete else "translating"
        raise UsageError(f"missing operand after ‘{sets[0]}’\nTwo strings must be given when {job}.")
    if len(sets) > (most := 1 if options.delete and not options.squeeze else 2):
        why = "\nOnly one string may be given when deleting without squeezing repeats." * (len(sets) == 2)
        raise UsageError(f"extra operand ‘{sets[most]}’{why}")
    ctx.budget.reserve(sum(text.count("*") for text in sets) * _LONGEST_REPEAT)
    table, deleted, squeezed = _plan(tuple(sets), options.complement, options.delete, options.truncate)
    members, last = set(squeezed) if options.squeeze else None, b""
    while block := await ctx.stdin.read_block():
        block = block.translate(table, deleted)
        if members:
            block = _squeeze(last + block, members)[len(last) :]
            last = block[-1:] or last
        await ctx.stdout.write(block)
