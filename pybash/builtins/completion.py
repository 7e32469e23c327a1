"""Programmable completion, and key bindings."""

from pybash.builtins.declaration import builtin, complain, parse_flags, parse_options, usage_error
from pybash.fs.layout import GROUPS, HOSTNAME, USERS
from pybash.fs.nodes import EXECUTE
from pybash.kernel import signals
from pybash.runtime.conditions import matches
from pybash.runtime.control import BuiltinError
from pybash.runtime.execution import call
from pybash.runtime.fields import separators
from pybash.runtime.lookup import elements, names_with_prefix
from pybash.runtime.options import SET_OPTIONS, SHOPT_OPTIONS
from pybash.runtime.pathnames import matching_paths
from pybash.runtime.shell import Shell
from pybash.runtime.variables import Variable
from pybash.syntax.parser import KEYWORDS, Parser
from pybash.syntax.quoting import quote, single_quote
from pybash.syntax.scanner import ParseError

Spec = tuple[tuple[str, str], ...]  # options as (letter, value), with each action under "A"
_SHORT = {"a": "alias", "b": "builtin", "c": "command", "d": "directory", "e": "export", "f": "file", "g": "group"}
_SHORT |= {"j": "job", "k": "keyword", "s": "service", "u": "user", "v": "variable"}
_ACTIONS = """alias arrayvar binding builtin disabled enabled export function helptopic hostname job keyword running
setopt shopt signal stopped variable command file user group service directory"""
_BEHAVIOURS = ["bashdefault", "default", "dirnames", "filenames", "noquote", "nosort", "nospace", "plusdirs"]
_OPTIONS = (
    "[-abcdefgjksuv] [-o option] [-A action] [-G globpat] [-W wordlist] [-F function] [-C command] [-X filterpat]"
)


def _parse_spec(argv: list[str], extra: str = "") -> tuple[Spec, set[str], list[str]]:
    options, operands = parse_options(argv, "".join(_SHORT) + "o:A:G:W:F:C:X:P:S:" + extra)
    spec = tuple(("A", _SHORT[letter]) if letter in _SHORT else (letter, value) for letter, value in options)
    for letter, value in spec:
        if value not in {"A": _ACTIONS.split(), "o": _BEHAVIOURS}.get(letter, [value]):
            raise BuiltinError(f"{value}: invalid {'action' if letter == 'A' else 'option'} name", 2)
    flags = {letter for letter, _ in spec if letter in extra}
    return tuple(option for option in spec if option[0] not in flags), flags, operands


async def _paths(sh: Shell, word: str, only_directories: bool) -> list[str]:
    directory = word[: word.rfind("/") + 1]
    try:
        paths = [directory + name for name in await sh.fs.listdir(directory or ".")]
    except OSError:
        return []
    return [path for path in paths if not only_directories or await sh.fs.probe(path + "/")]


async def _action(sh: Shell, action: str, word: str) -> list[str]:
    if action in ("file", "directory"):
        return await _paths(sh, word, action == "directory")
    if action == "command":
        names = [*sorted(sh.aliases), *KEYWORDS, *sorted(sh.functions), *sh.builtins]
        for directory in (sh.setting("PATH") or "").split(":"):
            paths = await _paths(sh, f"{directory or '.'}/", False)
            names += [path.rpartition("/")[2] for path in paths if await sh.fs.access(path, EXECUTE)]
        return names
    variables = {name: (sh.vars.get(name) or Variable(None)).flags for name in names_with_prefix(sh, word)}
    return {
        "alias": sorted(sh.aliases),
        "arrayvar": [name for name, flags in variables.items() if "a" in flags.lower()],
        "builtin": list(sh.builtins),
        "disabled": sorted(sh.disabled),
        "enabled": [name for name in sh.builtins if name not in sh.disabled],
        "export": [name for name, flags in variables.items() if "x" in flags],
        "function": sorted(sh.functions),
        "group": list(GROUPS.values()),
        "helptopic": list(sh.builtins),
        "hostname": [HOSTNAME],
        "keyword": KEYWORDS,
        "setopt": SET_OPTIONS,
        "shopt": SHOPT_OPTIONS,
        "signal": ["EXIT", *("SIG" + name for name in signals.NUMBERS), "DEBUG", "ERR", "RETURN"],
        "user": list(USERS.values()),
        "variable": list(variables),
    }.get(action, [])


async def _word_list(sh: Shell, text: str) -> list[str]:
    """Split at IFS outside quotes, then expand each word without globbing."""
    scanner, words, options = Parser(text), [], sh.options
    sh.set_option("noglob", True)
    try:
        while scanner.pos < len(text):
            start = scanner.pos
            parts = scanner.parts(separators(sh))
            word, scanner.pos = text[start : scanner.pos], scanner.pos + 1
            words += await sh.expand_word(word) if parts else []
    except ParseError as error:
        raise sh.failure(error.messages[0]) from None
    finally:
        sh.options = options
    return words


async def _from_function(sh: Shell, name: str, words: list[str]) -> list[str]:
    if name not in sh.functions:
        sh.warn(f"completion: function `{name}' not found")
        return []
    sh.vars.frames.append(frame := {})
    for variable, value in {"COMP_LINE": "", "COMP_POINT": "0", "COMP_CWORD": "-1"}.items():
        frame[variable] = sh.vars.swap(variable, value)
    try:
        await call(sh, sh.functions[name], [name, *words])
    finally:
        sh.vars.pop_frame()
    replies = elements(sh, "COMPREPLY")
    sh.vars.unset("COMPREPLY")
    return replies


async def generate(sh: Shell, spec: Spec, command: str, word: str) -> list[str]:
    """The completions of `word` as an argument of `command`."""
    last, found = dict(spec), []
    for action in _ACTIONS.split():
        found += await _action(sh, action, word) if ("A", action) in spec else []
    found = [name for name in found if name.startswith(word)]
    if "G" in last:
        found += await matching_paths(sh, last["G"])
    if "W" in last:
        found += [name for name in await _word_list(sh, last["W"]) if name.startswith(word)]
    if "F" in last:
        found += await _from_function(sh, last["F"], [command, word, ""])
    if "C" in last:
        found += (await sh.expand_quoted(f"$({last['C']} {quote(command)} {quote(word)} '')")).splitlines()
    if "X" in last:
        keep = last["X"][:1] == "!" and not (last["X"][:2] == "!(" and "extglob" in sh.options)
        found = [name for name in found if matches(sh, name, last["X"][keep:].replace("&", word)) == keep]
    found = [last.get("P", "") + name + last.get("S", "") for name in found]
    for behaviour in ("dirnames", "plusdirs", "default"):
        if ("o", behaviour) in spec and (not found or behaviour == "plusdirs"):
            found += [path for path in await _paths(sh, word, behaviour != "default") if path.startswith(word)]
    return found


@builtin(f"compgen {_OPTIONS} [-P prefix] [-S suffix] [word]")
async def compgen(sh: Shell, argv: list[str]) -> int:
    """Print the completions of WORD that the options, which are those of `complete`, give."""
    spec, _, operands = _parse_spec(argv)
    found = await generate(sh, spec, "compgen", operands[0] if operands else "")
    sh.write("".join(name + "\n" for name in found))
    return int(bool(spec) and not found)


def _show_spec(spec: Spec, name: str) -> str:
    words = [f"-o {behaviour}" for behaviour in _BEHAVIOURS if ("o", behaviour) in spec]
    words += [f"-{letter}" for letter, action in _SHORT.items() if ("A", action) in spec]
    words += [f"-A {action}" for action in _ACTIONS.split() if ("A", action) in spec and action not in _SHORT.values()]
    last = dict(spec)
    words += [f"-{key} {(quote if key == 'F' else single_quote)(last[key])}" for key in "GWPSXCF" if key in last]
    return " ".join(["complete", *words, quote(name)]) + "\n"


@builtin(f"complete [-pr] [-DEI] {_OPTIONS} [-P prefix] [-S suffix] [name ...]")
def complete(sh: Shell, argv: list[str]) -> int:
    """Say how a command's arguments are completed: from an action, a glob, words, a function or a command.

    -p prints, and -r removes.
    """
    spec, flags, names = _parse_spec(argv, "prDEI")
    names = [f"-{letter}" for letter in "DEI" if letter in flags] or names
    if not flags & {"p", "r"} and (names or spec):
        if not names:
            raise usage_error()
        sh.completions = {**sh.completions, **dict.fromkeys(names, spec)}
        return 0
    status = 0
    for name in names or list(sh.completions):
        if name not in sh.completions:
            status = complain(sh, argv, f"{name}: no completion specification")
        elif "r" in flags and "p" not in flags:
            sh.completions = {other: spec for other, spec in sh.completions.items() if other != name}
        else:
            sh.write(_show_spec(sh.completions[name], name))
    return status


@builtin("compopt [-o|+o option] [-DEI] [name ...]")
def compopt(sh: Shell, argv: list[str]) -> int:
    """Change or print the -o options of commands' completions."""
    options, names = parse_options(argv, "o:DEI", plus=True)
    behaviours = [value for letter, value in options if letter == "o"]
    for behaviour in set(behaviours).difference(_BEHAVIOURS):
        raise BuiltinError(f"{behaviour}: invalid option name", 2)
    names = [f"-{letter}" for letter, _ in options if letter != "o"] or names
    if not names:
        raise BuiltinError("not currently executing completion function")
    for name in names:
        if name not in sh.completions:
            raise BuiltinError(f"{name}: no completion specification")
        spec = sh.completions[name]
        if not behaviours:
            shown = (f"{'-' if ('o', behaviour) in spec else '+'}o {behaviour}" for behaviour in _BEHAVIOURS)
            sh.write(f"compopt {' '.join(shown)} {name}\n")
        spec = tuple(option for option in spec if option[0] != "o" or option[1] not in behaviours)
        added = [("o", value) for value in behaviours if argv[argv.index(value) - 1] != "+o"]
        sh.completions = {**sh.completions, name: (*spec, *added)}
    return 0


@builtin("bind [-lpsvPSVX] [-m keymap] [-f filename] [-q name] [-u name] [-r keyseq] [-x keyseq:shell-command]")
def bind(sh: Shell, argv: list[str]) -> int:
    """Bind keys for line editing. A script has none, so this only warns."""
    sh.warn("bind: warning: line editing not enabled")
    parse_flags(argv, "lpsvPSVXm:f:q:u:r:x:")
    return 0
