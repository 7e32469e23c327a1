"""Builtins about what a command's name means."""

from pybash.builtins.declaration import builtin, complain, help_text, parse_flags, parse_options, synopsis_of
from pybash.fs.nodes import EXECUTE
from pybash.kernel.loader import DEFAULT_PATH, candidates, find_program
from pybash.pattern.glob import compile_glob
from pybash.runtime.control import BuiltinError
from pybash.runtime.execution import SPECIAL_BUILTINS, hash_table, run, run_program
from pybash.runtime.shell import Shell
from pybash.runtime.specials import MACHINE, VERSION
from pybash.syntax.parser import KEYWORDS
from pybash.syntax.quoting import single_quote


def is_builtin(sh: Shell, name: str) -> bool:
    return sh.builtins[name] is not None and name not in sh.disabled


async def _files(sh: Shell, name: str, every: bool, search_path: str | None = None) -> list[tuple[str, str, str]]:
    if not every and search_path is None and (entry := hash_table(sh).get(name)):
        return [("file", str(entry[0]), f"is hashed ({entry[0]})")]
    if "/" in name:
        stat = await sh.fs.probe(name)
        paths = [name] if stat and not stat.is_dir else []
    else:
        paths = [path async for path in candidates(sh.fs, name, search_path or sh.setting("PATH") or "")]
    runnable = [path for path in paths if await sh.fs.access(path, EXECUTE)]
    return [("file", path, f"is {path}") for path in (runnable if every or "/" in name else runnable or paths)]


def _in_shell(sh: Shell, name: str, functions: bool = True) -> list[tuple[str, str, str]]:
    """What `name` is, in the order of precedence: the kind, what `command -v` prints, and a description."""
    meanings = []
    if name in sh.aliases and "expand_aliases" in sh.options:
        value = sh.aliases[name]
        meanings.append(("alias", f"alias {name}={single_quote(value)}", f"is aliased to `{value}'"))
    if name in KEYWORDS:
        meanings.append(("keyword", name, "is a shell keyword"))
    if name in sh.functions and functions:
        from pybash.builtins.declare import function_text

        meanings.append(("function", name, "is a function\n" + function_text(sh.functions[name])[:-1]))
    if is_builtin(sh, name):
        special = "special " * ("posix" in sh.options and name in SPECIAL_BUILTINS)
        meanings.append(("builtin", name, f"is a {special}shell builtin"))
    return meanings


@builtin("type [-afptP] name [name ...]")
async def type_(sh: Shell, argv: list[str]) -> int:
    """Say what each name would run: -a every meaning, -t only the kind, -p only a path, -P any path, -f no function."""
    options, names = parse_options(argv, "afptP")
    flags, status = dict(options), 0
    form = next((letter for letter, _ in reversed(options) if letter in "ptP"), "")
    for name in names:
        meanings = [] if "P" in flags else _in_shell(sh, name, "f" not in flags)
        meanings += await _files(sh, name, "a" in flags)
        if not meanings:
            status = 1 if form else complain(sh, argv, f"{name}: not found")
        for kind, path, description in meanings if "a" in flags else meanings[:1]:
            if form in ("", "t") or kind == "file":
                sh.write({"": f"{name} {description}", "t": kind}.get(form, path) + "\n")
    return status


@builtin("command [-pVv] command [arg ...]")
async def command(sh: Shell, argv: list[str]) -> int:
    """Run a builtin or program, even if a function has its name. -v and -V describe it; -p uses the standard PATH."""
    flags, words = parse_flags(argv, "pVv")
    if not words:
        return 0
    if "v" not in flags and "V" not in flags:
        if "p" in flags and not is_builtin(sh, words[0]):
            path = await find_program(sh.fs, words[0], DEFAULT_PATH)
            if path is None:
                sh.warn(f"{words[0]}: command not found")
            return 127 if path is None else await run_program(sh, words, path)
        return await run(sh, words, whole=False, functions=False)
    status = 1
    for name in words:
        meanings = _in_shell(sh, name) or await _files(sh, name, False, DEFAULT_PATH if "p" in flags else None)
        if meanings:
            status = 0
            sh.write(f"{name} {meanings[0][2]}\n" if "V" in flags else meanings[0][1] + "\n")
        elif "V" in flags:
            complain(sh, argv, f"{name}: not found")
    return status


@builtin("hash [-lr] [-p pathname] [-dt] [name ...]")
async def hash_(sh: Shell, argv: list[str]) -> int:
    """Remember or list where commands are: -r forget all, -d forget these, -p use this path, -t print, -l as input."""
    flags, names = parse_flags(argv, "dlp:rt")
    if "hashall" not in sh.options:
        raise BuiltinError("hashing disabled")
    if not names and ("d" in flags or "t" in flags):
        raise BuiltinError(f"-{'d' if 'd' in flags else 't'}: option requires an argument")
    table, status = dict(hash_table(sh)), 0
    if "r" in flags:
        table.clear()
    elif not names and "l" in flags:
        sh.write("".join(f"builtin hash -p {path} {name}\n" for name, (path, _) in table.items()))
    elif not names:
        rows = "".join(f"{hits:4}\t{path}\n" for path, hits in table.values())
        sh.write("hits\tcommand\n" + rows if rows else "hash: hash table empty\n")
    for name in names:
        if "p" in flags:
            table[name] = [flags["p"], 0]
        elif "t" in flags and name in table:
            prefix = f"{name}\t" * (len(names) > 1)
            sh.write(f"builtin hash -p {table[name][0]} {name}\n" if "l" in flags else f"{prefix}{table[name][0]}\n")
        elif "d" in flags and name in table:
            del table[name]
        elif "d" in flags or "t" in flags:
            status = complain(sh, argv, f"{name}: not found")
        elif "/" not in name and name not in sh.functions and not is_builtin(sh, name):
            if path := await find_program(sh.fs, name, sh.hashed_path):
                table[name] = [path, 0]
            else:
                status = complain(sh, argv, f"{name}: not found")
    sh.hashed = table
    return status


@builtin("enable [-a] [-nps] [name ...]")
def enable(sh: Shell, argv: list[str]) -> int:
    """Turn builtins on, or off with -n. Without names, list them: -a all, -s the special ones."""
    flags, names = parse_flags(argv, "adf:nps")
    if "f" in flags or "d" in flags:
        raise BuiltinError("dynamic loading not available", 2)
    for name in () if names else sh.builtins:
        off = name in sh.disabled
        if ("a" in flags or off == ("n" in flags)) and ("s" not in flags or name in SPECIAL_BUILTINS):
            sh.write(f"enable {'-n ' * off}{name}\n")
    known = {name for name in names if sh.builtins[name] is not None}
    sh.disabled = sh.disabled | known if "n" in flags else sh.disabled - known
    return max((complain(sh, argv, f"{name}: not a shell builtin") for name in names if name not in known), default=0)


@builtin("help [-dms] [pattern ...]")
def help_(sh: Shell, argv: list[str]) -> int:
    """Describe the builtins whose names match: -d in one line, -s by their synopsis."""
    flags, patterns = parse_flags(argv, "dms")
    if not patterns:
        sh.write(f"GNU bash, version {VERSION} ({MACHINE}), as pybash provides it\n")
        sh.write("`help NAME' describes a builtin, `ls /usr/bin' lists the programs, and each takes --help.\n\n")
        sh.write("".join(f" {synopsis_of(name)}\n" for name in sh.builtins))
        return 0
    found = []
    for pattern in patterns:
        exact = [name for name in sh.builtins if name == pattern or compile_glob(pattern).matches(name)]
        found += exact or [name for name in sh.builtins if name.startswith(pattern)]
    for name in found:
        usage, summary, *_ = (text := help_text(name)).split("\n")
        sh.write(f"{name} - {summary.strip()}\n" if "d" in flags else usage + "\n" if "s" in flags else text)
    if not found:
        raise BuiltinError(f"no help topics match `{patterns[-1]}'.  Try `help help'.")
    return 0
