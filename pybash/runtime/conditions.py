"""The tests that `test` and `[[ ]]` share, and the pattern matching of `[[ ]]` and `case`."""

import re
from collections.abc import Callable
from stat import S_ISBLK, S_ISGID, S_ISSOCK, S_ISUID, S_ISVTX
from typing import TYPE_CHECKING

from pybash.fs import Stat
from pybash.fs.nodes import EXECUTE, READ, USER, WRITE
from pybash.lazy import script_cache
from pybash.pattern.glob import compile_glob
from pybash.runtime.arrays import Indexed
from pybash.runtime.control import Failure
from pybash.runtime.lookup import is_set
from pybash.runtime.operators import characters
from pybash.runtime.options import SET_OPTIONS
from pybash.runtime.shell import Shell
from pybash.runtime.variables import Variable

if TYPE_CHECKING:
    from pybash.pattern.regex import Regex

_ACCESS = {"-r": READ, "-w": WRITE, "-x": EXECUTE}
_FILE_TESTS: dict[str, Callable[[Stat], object]] = {
    "-a": lambda stat: True,
    "-b": lambda stat: S_ISBLK(stat.mode),
    "-c": lambda stat: stat.is_device,
    "-d": lambda stat: stat.is_dir,
    "-e": lambda stat: True,
    "-f": lambda stat: stat.is_file,
    "-g": lambda stat: stat.mode & S_ISGID,
    "-h": lambda stat: stat.is_symlink,
    "-k": lambda stat: stat.mode & S_ISVTX,
    "-p": lambda stat: stat.is_fifo,
    "-u": lambda stat: stat.mode & S_ISUID,
    "-G": lambda stat: stat.gid == USER,
    "-L": lambda stat: stat.is_symlink,
    "-N": lambda stat: stat.mtime_ns > stat.atime_ns,
    "-O": lambda stat: stat.uid == USER,
    "-S": lambda stat: S_ISSOCK(stat.mode),
}


async def unary_test(sh: Shell, operator: str, operand: str) -> bool:
    if operator in _FILE_TESTS:
        stat = await sh.fs.probe(operand, follow=operator not in ("-h", "-L"))
        return stat is not None and bool(_FILE_TESTS[operator](stat))
    if operator == "-s":
        try:
            return await sh.fs.size(operand) > 0
        except OSError:
            return False
    if operator in _ACCESS:
        return await sh.fs.access(operand, _ACCESS[operator])
    if operator == "-v":
        return await is_set(sh, operand)
    if operator == "-o":
        return operand in sh.options and operand in SET_OPTIONS
    if operator == "-R":
        return (variable := sh.find(operand)) is not None and "n" in variable.flags and variable.value is not None
    if operator == "-t":
        file = sh.process.fds.get(int(operand[:9])) if operand.isdecimal() else None
        return file is not None and file.is_terminal
    return bool(operand) == (operator == "-n")


async def compare_files(sh: Shell, operator: str, left: str, right: str) -> bool:
    """`-nt`, `-ot` and `-ef`."""
    first, second = await sh.fs.probe(left), await sh.fs.probe(right)
    if operator == "-ef":
        return first is not None and second is not None and first.ino == second.ino
    newer, older = (first, second) if operator == "-nt" else (second, first)
    return newer is not None and (older is None or newer.mtime_ns > older.mtime_ns)


def matches(sh: Shell, text: str, pattern: str, extglob: bool = False) -> bool:
    if not text.isascii():
        text, pattern = characters(sh, text), characters(sh, pattern)
    return compile_glob(pattern, extglob or "extglob" in sh.options, "nocasematch" in sh.options).matches(text)


def quote_regex(text: str) -> str:
    """Mark the special characters with NUL. What that becomes depends on whether they end up inside brackets."""
    return re.sub(r"[.\[\\()*+?{|^$]", "\0\\g<0>", text)


def _unmarked(found: re.Match[str]) -> str:
    return found[0].replace("\0", "" if found[0][0] == "[" else "\\")


@script_cache(maxsize=64)
def _regex(pattern: str, ignore_case: bool) -> "Regex | None":
    from pybash.pattern import PatternError, compile_regex

    if "\0" in pattern:
        pattern = re.sub(r"(?s)[\0\\].|\[\^?\]?(?:\[:\w+:\]|[^]])*+\]", _unmarked, pattern)
    try:
        return compile_regex(pattern, "ere", ignore_case=ignore_case)
    except PatternError:
        return None


def matches_regex(sh: Shell, text: str, pattern: str) -> bool:
    if (regex := _regex(pattern, "nocasematch" in sh.options)) is None:
        sh.status = 2
        raise Failure
    found = regex.search(text)
    groups = [found.group(0), *[group or "" for group in found.groups()]] if found else []
    with sh.vars.at_level("BASH_REMATCH", 0):
        sh.vars.put("BASH_REMATCH", Variable(Indexed.of(groups), "a"))
    return found is not None
