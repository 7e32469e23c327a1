"""cd, pwd and the directory stack."""

import posixpath
import re

from pybash.builtins.declaration import builtin, parse_options, usage_error
from pybash.runtime.assignment import assign
from pybash.runtime.control import BuiltinError
from pybash.runtime.fields import directory_at
from pybash.runtime.shell import Shell
from pybash.runtime.tracing import abbreviate_home


def _is_physical(sh: Shell, options: list[tuple[str, str]]) -> bool:
    letters = [letter for letter, _ in options if letter in "LP"]
    return letters[-1] == "P" if letters else "physical" in sh.options


async def _change(sh: Shell, target: str, physical: bool) -> None:
    """Logically, `..` takes the last name off the path, even if that is a symbolic link."""
    path = posixpath.join(sh.pwd, target)
    try:
        if not physical:
            for dots in re.finditer(r"/\.\.(?=/|$)", path):
                if path[: dots.start()] != sh.pwd:  # one can leave a directory that has been removed
                    await sh.fs.stat(posixpath.normpath(path[: dots.start()] or "/") + "/.")
            path = posixpath.normpath(path)
        await sh.fs.chdir((target or ".") if physical else path)
    except OSError as error:
        try:
            await sh.fs.chdir(target)
        except OSError:
            raise BuiltinError(f"{target}: {error.strerror}") from None
        physical = True
    previous, sh.pwd = sh.setting("PWD"), sh.fs.cwd if physical else path
    await assign(sh, "OLDPWD", previous or "")
    await assign(sh, "PWD", sh.pwd)


@builtin("cd [-L|[-P [-e]] [-@]] [dir]")
async def cd(sh: Shell, argv: list[str]) -> int:
    """Change the working directory: by default to HOME, and with `-` to the previous one. -P resolves links."""
    options, operands = parse_options(argv, "LPe")
    if len(operands) > 1:
        raise BuiltinError("too many arguments")
    variable = "HOME" if not operands else "OLDPWD" if operands == ["-"] else None
    target = sh.setting(variable) if variable else operands[0]
    if target is None:
        raise BuiltinError(f"{variable} not set")
    announce = variable == "OLDPWD"
    if not variable and not re.match(r"/|\.\.?(/|$)", target) and (search_path := sh.setting("CDPATH")):
        for directory in search_path.split(":"):
            if await sh.fs.probe(posixpath.join(directory, target, ".")):
                target, announce = posixpath.join(directory, target), bool(directory)
                break
    if "cdable_vars" in sh.options and not await sh.fs.probe(target) and (named := sh.setting(target)):
        target, announce = named, True
    await _change(sh, target, _is_physical(sh, options))
    if announce:
        sh.write(sh.pwd + "\n")
    return 0


@builtin("pwd [-LP]")
async def pwd(sh: Shell, argv: list[str]) -> int:
    """Print the working directory; with -P, without symbolic links."""
    physical = _is_physical(sh, parse_options(argv, "LP")[0])
    if physical and not await sh.fs.probe("."):
        raise BuiltinError("error retrieving current directory: No such file or directory")
    sh.write((sh.fs.cwd if physical else sh.pwd) + "\n")
    return 0


def _stack_arguments(sh: Shell, argv: list[str], letters: str) -> tuple[set[str], int | None, list[str]]:
    """The flags, the place that `+N` or `-N` names, and the other operands."""
    flags, place, rest = set(), None, argv[1:]
    while rest and rest[0][:1] in ("+", "-") and rest[0] != "-":
        word = rest.pop(0)
        if word == "--":
            break
        if word[0] == "-" and len(word) == 2 and word[1] in letters:
            flags.add(word[1])
        elif not word[1:].isdecimal():
            raise usage_error(f"{word}: invalid number")
        elif (place := directory_at(sh, word)) is None:
            raise BuiltinError(
                f"{word}: directory stack index out of range" if sh.directories else "directory stack empty"
            )
    return flags, place, rest


@builtin("dirs [-clpv] [+N] [-N]")
def dirs(sh: Shell, argv: list[str]) -> int:
    """Print the directory stack: -l without `~`, -p one a line, -v numbered. -c clears it."""
    flags, place, rest = _stack_arguments(sh, argv, "clpv")
    if rest:
        raise usage_error(f"{rest[0]}: invalid option")
    if "c" in flags:
        sh.directories = ()
        return 0
    shown = [path if "l" in flags else abbreviate_home(sh, path) for path in (sh.pwd, *sh.directories)]
    if "v" in flags:
        shown = [f"{number:2}  {path}" for number, path in enumerate(shown)]
    sh.write((("\n" if flags & {"p", "v"} else " ").join(shown) if place is None else shown[place]) + "\n")
    return 0


@builtin("pushd [-n] [+N | -N | dir]")
async def pushd(sh: Shell, argv: list[str]) -> int:
    """Change directory, keeping the old one on a stack. Alone, swap the top two; with N, rotate. -n stays put."""
    flags, place, rest = _stack_arguments(sh, argv, "n")
    stack = [sh.pwd, *sh.directories]
    if len(rest) > 1:
        raise BuiltinError("too many arguments")
    if place is not None:
        stack = stack[place:] + stack[:place]
    elif rest:
        stack.insert("n" in flags, rest[0])
    elif "n" in flags:
        return 0
    elif sh.directories:
        stack[:2] = stack[1::-1]
    else:
        raise BuiltinError("no other directory")
    if "n" not in flags:
        await cd(sh, ["cd", "--", stack[0]])
    sh.directories = tuple(stack[1:])
    return 0 if "n" in flags and place is not None else dirs(sh, ["dirs"])


@builtin("popd [-n] [+N | -N]")
async def popd(sh: Shell, argv: list[str]) -> int:
    """Take the top directory, or the Nth, off the stack, and change to the new top. -n stays put."""
    flags, place, rest = _stack_arguments(sh, argv, "n")
    if rest:
        raise usage_error(f"{rest[0]}: invalid argument")
    if not sh.directories:
        raise BuiltinError("directory stack empty")
    if not place and "n" not in flags:
        await cd(sh, ["cd", "--", sh.directories[0]])
    place = place or 1
    sh.directories = sh.directories[: place - 1] + sh.directories[place:]
    return dirs(sh, ["dirs"])
