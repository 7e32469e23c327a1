"""The programs that are a shell: bash and sh, and those that run a builtin on its own."""

from contextlib import suppress
from functools import partial

from pybash.builtins import BUILTINS, Builtins
from pybash.compiler.interpreter import Interpreter
from pybash.kernel.files import CLOSED, Text
from pybash.kernel.loader import candidates
from pybash.kernel.process import Process
from pybash.kernel.scheduler import Program
from pybash.limits import LimitExceeded
from pybash.runtime.control import BuiltinError
from pybash.runtime.execution import SHELLS, run
from pybash.runtime.fields import tilde
from pybash.runtime.options import LETTERS, SET_OPTIONS, SHOPT_OPTIONS
from pybash.runtime.shell import Shell
from pybash.runtime.specials import MACHINE, VERSION
from pybash.runtime.subshells import live
from pybash.runtime.variables import Variable
from pybash.text import decode, encode

_BANNER = f"GNU bash, version {VERSION} ({MACHINE})\n"
_USAGE = """Usage:\tbash [option] ... [script-file | -c command [name] | -s] [argument] ...
Options: those of `set', -O shopt_option, -l, --login, --noprofile, --norc, --posix, --verbose, --version
"""
_LONG = {"posix": "posix", "verbose": "verbose", "login": "login_shell", "noprofile": "", "noediting": ""}


async def _shell_program(builtins: Builtins, process: Process, argv: list[str], env: dict[str, str]) -> int:
    sh = Interpreter(process, env, builtins)
    sh.name = sh.source = argv[0]
    here, there = await sh.fs.probe("."), await sh.fs.probe(env.get("PWD", ""))
    if here and there and here.ino == there.ino and env["PWD"][0] == "/":
        sh.pwd = env["PWD"]
        sh.vars.put("PWD", Variable(sh.pwd, "x"))
    return await live(sh, lambda _: _main(sh, argv))


async def _main(sh: Interpreter, argv: list[str]) -> None:
    try:
        operands = _apply_options(sh, argv[:0:-1])
        if operands is not None:
            await _run_script(sh, operands)
    except BuiltinError as error:
        sh.tell(f"{argv[0]}: {error}\n" + _USAGE * error.show_usage)
        sh.status = error.status


def _apply_options(sh: Interpreter, remaining: list[str]) -> list[str] | None:
    """The operands, or None if there is nothing to run."""
    from pybash.builtins.settings import switch

    if sh.name.rpartition("/")[2] == "sh":
        switch(sh, "posix", True)
    while remaining and remaining[-1][:1] in ("-", "+"):
        word = remaining.pop()
        if word in ("-", "--"):
            break
        if word in ("--version", "--help"):
            sh.tell(_BANNER + _USAGE * (word == "--help"), 1)
            return None
        if word in ("--rcfile", "--init-file", "--norc"):
            sh.startup_file = remaining.pop() if remaining and word != "--norc" else ""
        elif word.lstrip("-") in _LONG:
            switch(sh, _LONG[word.lstrip("-")], True)
        elif word[1:2] == "-":
            raise BuiltinError(f"{word}: invalid option", 2, show_usage=True)
        else:
            for letter in word[1:]:
                if letter in "oO" and remaining:
                    name = remaining.pop()
                    if name not in (SET_OPTIONS if letter == "o" else SHOPT_OPTIONS):
                        raise BuiltinError(f"{name}: invalid {'shell ' * (letter == 'O')}option name", 2)
                    switch(sh, name, word[0] == "-")
                elif letter in "cs":
                    sh.mode = "c" if sh.mode == "c" else letter
                elif letter in LETTERS or letter in "li":
                    switch(sh, {"l": "login_shell", "i": "interactive", **LETTERS}[letter], word[0] == "-")
                else:
                    raise BuiltinError(f"{word[0]}{letter}: invalid option", 2, show_usage=True)
    return remaining[::-1]


async def _run_script(sh: Interpreter, operands: list[str]) -> None:
    startup = sh.setting("BASH_ENV")
    if "interactive" in sh.options:
        defaults = {"PS1": "\\s-\\v\\$ ", "PS2": "> ", "HISTFILE": tilde(sh, "") + "/.bash_history"}
        sh.plain.update({name: value for name, value in defaults.items() if sh.find(name) is None})
        sh.set_option("history", sh.mode != "c")
        startup = tilde(sh, "") + "/.bashrc" if sh.startup_file is None else sh.startup_file
    if startup and "posix" not in sh.options and await sh.fs.probe(startup):
        await run(sh, ["source", startup], whole=False)
    if sh.mode == "c":
        if not operands:
            raise BuiltinError("-c: option requires an argument", 2)
        sh.name = sh.source = operands[1] if operands[1:] else sh.name
        sh.args = operands[2:]
        sh.plain["BASH_EXECUTION_STRING"] = operands[0]
        await sh.run_source(operands[0], origin="-c")
    elif operands and not sh.mode:
        path, sh.args = operands[0], operands[1:]
        text = await _read_script(sh, path)
        sh.name = sh.source = path
        await sh.run_source(text)
    else:
        sh.mode, sh.args = "s", operands
        text = await _read_standard_input(sh)
        sh.original_stdin = stdin = Text(encode(text))
        sh.process.set_descriptor(0, stdin)
        await sh.run_source(text, stdin=stdin)


async def _read_script(sh: Shell, path: str) -> str:
    if "/" not in path and not await sh.fs.probe(path):
        path = await anext(candidates(sh.fs, path, sh.setting("PATH") or ""), path)
    try:
        data = await sh.fs.read_bytes(path)
    except OSError as error:
        raise BuiltinError(f"{path}: {error.strerror}", 127 if isinstance(error, FileNotFoundError) else 126) from None
    if b"\0" in data[:80].partition(b"\n")[0]:
        raise BuiltinError(f"{path}: cannot execute binary file", 126)
    return decode(data)


async def _read_standard_input(sh: Shell) -> str:
    data = bytearray()
    with suppress(OSError):
        while block := await sh.process.fds.get(0, CLOSED).read():
            data += block
            if len(data) > sh.budget.limits.script_size:
                raise LimitExceeded("script_size")
    return decode(bytes(data)).replace("\0", "")


async def _builtin_program(name: str, process: Process, argv: list[str], env: dict[str, str]) -> int:
    sh = Interpreter(process, env, BUILTINS)
    sh.source = ""
    return await live(sh, lambda _: run(sh, [name, *argv[1:]], functions=False))


def shell_programs(builtins: Builtins) -> dict[str, Program]:
    return dict.fromkeys(SHELLS, partial(_shell_program, builtins))


PROGRAMS = shell_programs(BUILTINS) | {
    name: partial(_builtin_program, name) for name in ("[", "echo", "kill", "printf", "test")
}
