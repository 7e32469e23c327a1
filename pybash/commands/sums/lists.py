"""Writing lists of digests, and checking files against them."""

import hashlib
import re
from collections import Counter
from typing import Any, NamedTuple

from pybash.commands import Arguments, Context, Input, UsageError, either, flag, operands
from pybash.syntax.quoting import quote_name
from pybash.text import decode

TAGS = {name: name.upper() for name in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")} | {"blake2b": "BLAKE2b"}
_TAGGED = re.compile(r"(?P<tag>[A-Za-z0-9]+)(?:-(?P<bits>[0-9]{1,3}))? ?\((?P<name>.*)\)\s*=\s*(?P<hex>[0-9a-fA-F]+)")
_PLAIN = re.compile(r"(?P<hex>[0-9a-fA-F]+)[ \t][ *]?(?P<name>.+)")
_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r"})
_WARNINGS = {
    "malformed": ("line is", "lines are", "improperly formatted"),
    "unread": ("listed file", "listed files", "could not be read"),
    "mismatched": ("computed checksum", "computed checksums", "did NOT match"),
}


class Algorithm(NamedTuple):
    name: str
    bits: int = 512  # only BLAKE2b has a choice

    @property
    def tag(self) -> str:
        return TAGS[self.name] + (f"-{self.bits}" if self.bits != 512 else "")

    def new(self) -> Any:
        size = {"digest_size": self.bits // 8} if self.name == "blake2b" else {}
        return getattr(hashlib, self.name)(usedforsecurity=False, **size)

    async def digest(self, source: Input) -> str:
        state = self.new()
        while block := await source.read_block():
            state.update(block)
        return str(state.hexdigest())


def blake2_bits(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) % 8 or int(text) > 512:
        raise ValueError(f"invalid length: ‘{text}’: it must be a multiple of 8, and at most 512")
    return int(text) or 512


class ListOptions(Arguments):
    check: bool = flag("-c", "--check", help="read digests from the files, and check them")
    tag: bool = flag("--tag", help="write NAME (FILE) = DIGEST")
    zero: bool = flag("-z", "--zero", help="end lines with NUL, and do not escape names")
    ignore_missing: bool = flag("--ignore-missing", help="with -c, pass over files that do not exist")
    report: str = either(
        flag("--quiet", value="quiet", help="with -c, print only failures"),
        flag("--status", value="status", help="with -c, print nothing"),
        flag("-w", "--warn", value="warn", help="with -c, report each malformed line"),
        default="",
    )
    strict: bool = flag("--strict", help="with -c, fail on malformed lines")
    files: list[str] = operands("FILE")


class ModeOptions(ListOptions):
    mark: str = either(
        flag("-b", "--binary", value="*", help="mark names with *"),
        flag("-t", "--text", value=" ", help="mark names with a space, as is the default"),
        default="",
    )


async def write_list(ctx: Context, options: ListOptions, algorithm: Algorithm, mark: str = "") -> None:
    only_for_checking = "ignore-missing" * options.ignore_missing or options.report or "strict" * options.strict
    if only_for_checking:
        raise UsageError(f"the --{only_for_checking} option is meaningful only when verifying checksums")
    async for source in ctx.inputs(options.files):
        digest, name = await algorithm.digest(source), source.name if options.zero else source.name.translate(_ESCAPES)
        line = f"{algorithm.tag} ({name}) = {digest}" if options.tag else f"{digest} {mark or ' '}{name}"
        await ctx.stdout.print("\\" * (name != source.name) + line + ("\0" if options.zero else "\n"))


def _entry(line: str, names: list[str], needs_tag: bool) -> tuple[Algorithm, str, str] | None:
    """The algorithm, digest and file name of a well-formed line."""
    text = line.lstrip(" \t")
    match = _TAGGED.fullmatch(text.removeprefix("\\")) or (not needs_tag and _PLAIN.fullmatch(text.removeprefix("\\")))
    if not match:
        return None
    path, bits, tag = match["name"], len(match["hex"]) * 4, match.groupdict().get("tag")
    if text.startswith("\\"):
        path = re.sub(r"\\([\\nr])", lambda escape: {"n": "\n", "r": "\r"}.get(escape[1], "\\"), path)
    for name in names:
        algorithm = Algorithm(name, bits if name == "blake2b" and bits <= 512 and not bits % 8 else 512)
        tagged_well = not tag or (tag == TAGS[name] and int(match["bits"] or 512) == algorithm.bits)
        if tagged_well and algorithm.new().digest_size * 8 == bits:
            return algorithm, match["hex"].lower(), path
    return None


async def _verify(ctx: Context, options: ListOptions, algorithm: Algorithm, digest: str, path: str) -> str:
    try:
        source = await ctx.open(path)
        outcome = "matched" if await algorithm.digest(source) == digest else "mismatched"
        ctx.release(source.file)
    except OSError as error:
        if options.ignore_missing and isinstance(error, FileNotFoundError):
            return "missing"
        await ctx.warn(f"{quote_name(path)}: {error.strerror}")
        outcome = "unread"
    if options.report != "status" and (outcome, options.report) != ("matched", "quiet"):
        verdict = {"matched": "OK", "mismatched": "FAILED", "unread": "FAILED open or read"}[outcome]
        shown = "\\" + path.translate(_ESCAPES) if "\n" in path else path
        await ctx.stdout.print(f"{shown}: {verdict}\n")
    return outcome


async def check_lists(ctx: Context, options: ListOptions, names: list[str], needs_tag: bool = False) -> None:
    """`names` are the algorithms that a line may use."""
    if options.zero:
        raise UsageError("the --zero option is not supported when verifying checksums")
    if options.tag:
        raise UsageError("the --tag option is meaningless when verifying checksums")
    async for source in ctx.inputs(options.files):
        title, counts = quote_name("standard input" if source.name == "-" else source.name), Counter[str]()
        for number, raw in enumerate(await source.read_lines(), 1):
            if not (line := decode(raw).removesuffix("\r")) or line.startswith("#"):
                continue
            outcome = await _verify(ctx, options, *entry) if (entry := _entry(line, names, needs_tag)) else "malformed"
            counts[outcome] += 1
            await ctx.budget.pause()
            if not entry and options.report == "warn":
                await ctx.warn(f"{title}: {number}: improperly formatted {TAGS[names[0]]} checksum line")
        if counts.total() == counts["malformed"]:
            await ctx.error(f"{title}: no properly formatted checksum lines found")
            continue
        if options.report != "status":
            for kind, (one, several, problem) in _WARNINGS.items():
                if counts[kind]:
                    await ctx.warn(f"WARNING: {counts[kind]} {one if counts[kind] == 1 else several} {problem}")
            if options.ignore_missing and not counts["matched"]:
                await ctx.warn(f"{title}: no file was verified")
        if (
            counts["unread"]
            or counts["mismatched"]
            or not counts["matched"]
            or (options.strict and counts["malformed"])
        ):
            ctx.status = 1
