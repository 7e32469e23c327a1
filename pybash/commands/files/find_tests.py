"""find's tests."""

import operator
import re
from collections.abc import Callable
from stat import S_IFBLK, S_IFSOCK

from pybash.commands.files.find_state import Search, Test
from pybash.commands.shared.metadata import FILESYSTEM, TYPE_LETTERS
from pybash.commands.shared.owners import find_id
from pybash.commands.shared.regexes import emacs_to_basic
from pybash.commands.shared.walk import Entry
from pybash.fs import Stat
from pybash.fs.layout import GROUPS, USERS
from pybash.fs.nodes import EXECUTE, READ, TYPE, WRITE
from pybash.pattern.glob import compile_glob
from pybash.runtime.clock import DAY, SECOND
from pybash.runtime.modes import apply_mode

_ACCESS = {"-readable": READ, "-writable": WRITE, "-executable": EXECUTE}
_SIMPLE: dict[str, Callable[[Entry], bool]] = {
    "-true": lambda entry: True,
    "-false": lambda entry: False,
    "-nouser": lambda entry: entry.stat.uid not in USERS,
    "-nogroup": lambda entry: entry.stat.gid not in GROUPS,
}
_GLOBS = ("-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-lname", "-ilname")
_COUNTS = {"-links": "nlink", "-inum": "ino", "-uid": "uid", "-gid": "gid"}
_AGES = ("-atime", "-ctime", "-mtime", "-amin", "-cmin", "-mmin", "-used")
_NEWER = {f"-newer{x}{y}": f"-newer{x}{y}" for x in "acm" for y in "acmt"}
_NEWER |= {"-newer": "-newermm", "-anewer": "-neweram", "-cnewer": "-newercm"}
_OTHERS = ("-regex", "-iregex", "-type", "-xtype", "-size", "-perm", "-user", "-group", "-samefile", "-fstype")
_TYPES = {letter: kind for kind, letter in TYPE_LETTERS.items()} | {"b": S_IFBLK, "s": S_IFSOCK}
_COMPARE = {"": operator.eq, "+": operator.gt, "-": operator.lt}
_SIZE_UNITS = {"": 512, "b": 512, "c": 1, "w": 2, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
_EXTENDED = ("posix-extended", "posix-egrep", "egrep", "awk", "gnu-awk", "posix-awk")
_BASIC = ("posix-basic", "posix-minimal-basic", "grep", "sed", "ed")
_EMACS = ("emacs", "findutils-default")

REGEX_TYPES = {*_EMACS, *_BASIC, *_EXTENDED}
PLAIN = {"-empty", *_ACCESS, *_SIMPLE}
WITH_ARGUMENT = {*_GLOBS, *_COUNTS, *_AGES, *_NEWER, *_OTHERS}


def plain(search: Search, word: str) -> Test:
    fs = search.ctx.fs

    async def empty(entry: Entry) -> bool:
        if entry.stat.is_dir:
            return await fs.access(entry.path, READ) and not await fs.listdir(entry.path)
        return entry.stat.is_file and not (await fs.measured(entry.stat, entry.path)).size

    if word in _ACCESS:
        return Test(lambda entry: fs.access(entry.path, _ACCESS[word]), True)
    return Test(empty, True) if word == "-empty" else Test(_SIMPLE[word])


async def parse(search: Search, word: str, text: str) -> Test:
    if word in _GLOBS:
        return _glob(search, word, text)
    if word in ("-type", "-xtype"):
        return _type(search, word, text)
    if word in _AGES:
        return _age(search, word, text)
    if word in _COUNTS:
        sign, digits = _fields(word, text, r"([-+]?)(\d+)")
        compare, number, field = _COMPARE[sign], int(digits), _COUNTS[word]
        return Test(lambda entry: compare(getattr(entry.stat, field), number))
    if word == "-size":
        sign, digits, letter = _fields(word, text, r"([-+]?)(\d+)([bcwkMG]?)")
        compare, number, unit = _COMPARE[sign], int(digits), _SIZE_UNITS[letter]

        async def has_size(entry: Entry) -> bool:
            return bool(compare(-(-(await search.ctx.fs.measured(entry.stat, entry.path)).size // unit), number))

        return Test(has_size, True)
    if word in ("-user", "-group"):
        owner = find_id(text, USERS if word == "-user" else GROUPS)
        if owner is None:
            raise ValueError(f"‘{text}’ is not the name of a known {word[1:]}")
        return Test(lambda entry: (entry.stat.uid if word == "-user" else entry.stat.gid) == owner)
    if word == "-samefile":
        ino = (await _reference(search, text)).ino
        return Test(lambda entry: entry.stat.ino == ino)
    if word == "-fstype":
        return Test(lambda entry: text == FILESYSTEM)
    if word == "-perm":
        return _permissions(text)
    return _regex(search, word, text) if "regex" in word else await _newer(search, _NEWER[word], text)


def _fields(word: str, text: str, pattern: str) -> tuple[str, ...]:
    match = re.fullmatch(pattern, text, re.ASCII) if len(text) < 100 else None
    if not match:
        raise ValueError(f"invalid argument `{text}' to `{word}'")
    return match.groups()


def _glob(search: Search, word: str, pattern: str) -> Test:
    matches = compile_glob(pattern, ignore_case=word[1] == "i").matches

    async def target_matches(entry: Entry) -> bool:
        return entry.stat.is_symlink and matches(await search.ctx.fs.readlink(entry.path))

    if word in ("-name", "-iname"):
        return Test(lambda entry: matches(entry.name))
    return Test(target_matches, True) if word.endswith("lname") else Test(lambda entry: matches(entry.path))


def _type(search: Search, word: str, text: str) -> Test:
    kinds = {_TYPES.get(letter) for letter in text.split(",")}
    if None in kinds:
        raise ValueError(f"Unknown argument to {word}: {text}")

    async def other_end(entry: Entry) -> bool:
        stat = await search.ctx.fs.probe(entry.path, search.follow != "always") or entry.stat
        return stat.mode & TYPE in kinds

    return Test(other_end, True) if word == "-xtype" else Test(lambda entry: entry.stat.mode & TYPE in kinds)


def _age(search: Search, word: str, text: str) -> Test:
    """Days round down and minutes round up."""
    sign, digits = _fields(word, text, r"([-+]?)(\d+\.?\d*|\.\d+)")
    unit = (60 if word.endswith("min") else DAY) * SECOND
    amount, now, field = int(float(digits) * unit), search.now, word[1] + "time_ns"
    low = amount - unit if word.endswith("min") else amount

    def run(entry: Entry) -> bool:
        age: int = entry.stat.atime_ns - entry.stat.ctime_ns if word == "-used" else now - getattr(entry.stat, field)
        return age < amount if sign == "-" else age > low + unit if sign == "+" else low < age <= low + unit

    return Test(run)


async def _reference(search: Search, path: str) -> Stat:
    try:
        return await search.ctx.fs.stat(path, search.follow != "never")
    except OSError as error:
        raise ValueError(f"‘{path}’: {error.strerror}") from None


async def _newer(search: Search, word: str, text: str) -> Test:
    from pybash.commands.shared.dates import parse_date

    if word[-1] == "t":
        time = parse_date(text, search.ctx.env.get("TZ"))
    else:
        time = getattr(await _reference(search, text), word[-1] + "time_ns")
    return Test(lambda entry: getattr(entry.stat, word[-2] + "time_ns") > time)


def _permissions(text: str) -> Test:
    how = text[0] if text.startswith(("-", "/")) else ""
    if re.match(r"\+[0-7]", text):
        raise ValueError(f"invalid mode ‘{text}’")
    wanted = [apply_mode(text[len(how) :], 0, is_dir=is_dir) for is_dir in (False, True)]

    def run(entry: Entry) -> bool:
        mode, bits = entry.stat.mode & 0o7777, wanted[entry.stat.is_dir]
        return mode & bits == bits if how == "-" else bool(mode & bits or not bits) if how else mode == bits

    return Test(run)


def _regex(search: Search, word: str, source: str) -> Test:
    from pybash.pattern import PatternError, compile_regex

    kind = search.regex_type
    if kind in _EMACS:
        source = emacs_to_basic(source)
    try:
        regex = compile_regex(source, "ere" if kind in _EXTENDED else "bre", ignore_case=word == "-iregex")
    except PatternError as error:
        raise ValueError(f"failed to compile regular expression '{source}': {error}") from None
    return Test(lambda entry: regex.fullmatch(entry.path))
