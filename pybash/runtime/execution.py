"""Running a simple command: as a function, a builtin or a program."""

import errno
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from pybash.kernel import signals
from pybash.kernel.files import Outlet
from pybash.kernel.loader import BadInterpreter, find_program, load
from pybash.kernel.pipes import BrokenPipe
from pybash.kernel.waiting import on_new_stack
from pybash.limits import LimitExceeded
from pybash.runtime import features
from pybash.runtime.assignment import Declared, appended
from pybash.runtime.control import BuiltinError, Exit, Failure, HardFailure, Return
from pybash.runtime.lookup import resolve
from pybash.runtime.options import SET_OPTIONS
from pybash.runtime.redirection import Redirection, Undo, redirect, restore
from pybash.runtime.shell import Function, Shell, Site
from pybash.runtime.tracing import trace
from pybash.runtime.traps import debug, failed, report_death, run_trap, uninherited, use_traps
from pybash.runtime.variables import TEMPORARY, Frame, Variable
from pybash.syntax.quoting import ansi_quote, is_printable, trace_quote

SPECIAL_BUILTINS = frozenset(
    [".", ":", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return", "set", "shift", "source"]
) | {"times", "trap", "unset"}
SHELLS = ("bash", "sh")


async def run(sh: Shell, argv: list[str], whole: bool = True, functions: bool = True) -> int:
    """Run expanded words, and set `$?`. Unless this is the `whole` command, tracing and errexit are the caller's."""
    site = sh.site
    if not argv:
        status = sh.status if sh.substituted is site else 0
        sh.substituted = None
    else:
        if sh.tracing and whole:
            await _trace_words(sh, argv)
        name = argv[0]
        if name in sh.functions and functions:
            status = await call(sh, sh.functions[name], argv)
        elif (builtin := sh.builtins[name]) is None or name in sh.disabled:
            status = await run_program(sh, argv)
        else:
            try:
                outcome = builtin(sh, argv)
                status = outcome if isinstance(outcome, int) else await outcome
            except (BuiltinError, Failure, OSError, BrokenPipe) as error:
                status = _builtin_failed(sh, name, error, functions)
        sh.last_word = argv[-1]
    sh.status = status
    if status and whole and not site.tested:
        await failed(sh)
    return status


async def run_prepared(sh: Shell, argv: list[str]) -> None:
    """Run a command that has variable bindings in front, or redirections."""
    site, frames = sh.site, sh.vars.frames
    frame: Frame = {}
    frames.append(frame)
    try:
        for name, append, value in site.bindings:
            text = value if isinstance(value, str) else await value.call(sh)
            if sh.tracing:
                await trace(sh, f"{name}{'+' * append}={text and trace_quote(text)}")
            _bind(sh, frame, name, await appended(sh, name, text) if append else text)
        if sh.tracing and argv:
            await _trace_words(sh, argv)
        special = "posix" in sh.options and bool(argv) and argv[0] in SPECIAL_BUILTINS
        if not argv or special:
            _keep_bindings(sh, frame)
        if not site.redirections:
            await run(sh, argv, False)
        else:
            apply = _redirect_apart if _expands_for_program(sh, argv) else redirect
            undo = await (_redirect_unbound(sh, frame, apply) if frame else apply(sh, site.redirections))
            if undo is not None:
                try:
                    await run(sh, argv, False)
                finally:
                    restore(sh, undo)
            elif special:
                raise Exit
    finally:
        sh.vars.pop_frame()
    if sh.status and not site.tested:
        await failed(sh)


def _expands_for_program(sh: Shell, argv: list[str]) -> bool:
    for redirection in sh.site.redirections:
        if type(redirection[2]) is not str:
            return bool(argv) and argv[0] not in sh.functions and sh.builtins[argv[0]] is None
    return False


async def _redirect_apart(sh: Shell, redirections: Sequence[Redirection]) -> Undo | None:
    """bash expands a program's redirections after forking, so neither their assignments nor their errors reach it."""
    variables = sh.vars
    sh.take_variables(variables.fork())
    sh.budget.gauges[variables] = variables.size
    try:
        return await redirect(sh, redirections)
    except Exit:
        return None
    finally:
        sh.budget.gauges.pop(variables, None)
        sh.vars.release()
        sh.take_variables(variables)


async def _redirect_unbound(sh: Shell, frame: Frame, apply: Callable[..., Awaitable[Undo | None]]) -> Undo | None:
    """A command's redirections do not see its bindings."""
    bound = {name: sh.vars.swap(name, hidden) for name, hidden in frame.items()}
    try:
        return await apply(sh, sh.site.redirections)
    finally:
        frame.update({name: sh.vars.swap(name, entry) for name, entry in bound.items()})


def _bind(sh: Shell, frame: Frame, name: str, value: str) -> None:
    variable = sh.vars.special.get(name)
    if variable is not None and "n" in variable.flags:
        name, variable, _ = resolve(sh, name)
    if name[-1:] == "]":
        sh.warn(f"`{name}': not a valid identifier")
    elif variable is not None and "r" in variable.flags:
        message = f"{name}: readonly variable"
        if "posix" in sh.options:
            raise sh.failure(message)
        sh.warn(message)
    else:
        frame.setdefault(name, sh.vars.swap(name, Variable(value, "x" + TEMPORARY)))


def _keep_bindings(sh: Shell, frame: Frame) -> None:
    """They turn out to be ordinary assignments."""
    for name, hidden in frame.items():
        bound = sh.vars.special[name]
        sh.vars.put(name, Variable(bound.value, hidden.flags if isinstance(hidden, Variable) else ""))
    frame.clear()


async def _trace_words(sh: Shell, argv: list[str]) -> None:
    for word in argv:
        if isinstance(word, Declared):
            shown = (f"'{item}'" if isinstance(item, str) else f"['{item[0]}']='{item[2]}'" for item in word.elements)
            await trace(sh, f"{word}{'+' * word.append}=({' '.join(shown)})")
    await trace(sh, " ".join(map(trace_quote, argv)))


def _builtin_failed(sh: Shell, name: str, error: Exception, is_special: bool) -> int:
    status = 1
    if isinstance(error, HardFailure):
        raise error
    if isinstance(error, BuiltinError):
        status = error.status
        if error.args[0]:
            sh.warn(f"{name}: {error}")
        if error.show_usage:
            sh.tell(f"{name}: usage: {sh.builtins[name].synopsis}\n")  # type: ignore[union-attr]
    elif isinstance(error, BrokenPipe):
        if sh.standing_in and signals.PIPE not in sh.process.ignored:
            return 128 + signals.PIPE
        sh.process.send_signal(signals.PIPE)
        sh.warn(f"{name}: write error: Broken pipe")
    elif isinstance(error, OSError):
        sh.warn(f"{name}: write error: {error.strerror}")
    if is_special and "posix" in sh.options and name in SPECIAL_BUILTINS and name not in ("shift", "trap"):
        sh.status = status
        raise Exit
    return status


# Functions.


def define(sh: Shell, function: Function) -> None:
    old = sh.functions.get(function.name)
    if any(char in function.name for char in "$'\"\\`") or ("posix" in sh.options and not function.name.isidentifier()):
        problem = f"`{function.name}': not a valid identifier"
    elif "posix" in sh.options and function.name in SPECIAL_BUILTINS:
        problem = f"`{function.name}': is a special builtin"
    elif old is not None and "r" in old.flags:
        problem = f"{function.name}: readonly function"
    else:
        flags = (old.flags if old else "") + "x" * ("allexport" in sh.options)
        source = sh.source if sh.calls or not sh.mode else "environment" if sh.mode == "c" else "main"
        sh.functions = {**sh.functions, function.name: Function(*function[:4], source, flags)}
        sh.status = 0
        return
    sh.warn(problem)
    sh.status = 1
    if "posix" in sh.options:
        sh.status = 2
        raise Exit


async def call(sh: Shell, function: Function, argv: list[str]) -> int:
    site, variables, calls = sh.site, sh.vars, sh.calls
    if len(calls) >= sh.budget.limits.call_depth:
        raise LimitExceeded("call_depth")
    if (
        "FUNCNEST" in sh.plain
        and (most := sh.setting("FUNCNEST") or "").isdecimal()
        and 0 < int(most[:9]) <= len(calls)
    ):
        raise sh.failure(f"{function.name}: maximum function nesting level exceeded ({most})")
    outer = sh.args, sh.source, sh.tested, sh.loops, sh.can_return, variables.local_level
    calls.append((function.name, site, sh.source, sh.args))
    variables.frames.append({})
    variables.local_level = len(variables.frames)
    sh.args, sh.source, sh.loops, sh.can_return = argv[1:], function.source, 0, True
    if site.tested:
        sh.tested = True
    suspended = _suspend_traps(sh, function) if sh.traps else None
    try:
        try:
            if suspended is not None and "DEBUG" in sh.traps:
                await debug(sh, Site(site.command, function.body.line))
            await (function.code.call(sh) if len(calls) % 16 else on_new_stack(function.code.call(sh)))
        except Return:
            pass
        if "RETURN" in sh.traps:
            await run_trap(sh, "RETURN")
    finally:
        calls.pop()
        if sh.local_options:
            _restore_options(sh)
        variables.pop_frame()
        sh.args, sh.source, sh.tested, sh.loops, sh.can_return, variables.local_level = outer
        sh.site = site
        if suspended:
            use_traps(sh, {**suspended, **sh.traps})
    return +sh.status  # a plain number, without the PIPESTATUS of the function's last pipeline


def _restore_options(sh: Shell) -> None:
    """Undo `set` in a function that ran `local -`."""
    remaining = dict(sh.local_options)
    if (saved := remaining.pop(sh.vars.local_level, None)) is not None:
        sh.local_options = remaining
        for name in SET_OPTIONS:
            sh.set_option(name, name in saved)


def _suspend_traps(sh: Shell, function: Function) -> dict[str, str]:
    names = [name for name in uninherited(sh) if name == "ERR" or "t" not in function.flags]
    suspended = {name: sh.traps[name] for name in names if name in sh.traps}
    use_traps(sh, {name: action for name, action in sh.traps.items() if name not in suspended})
    return suspended


# Programs.


def environment(sh: Shell) -> dict[str, str]:
    env = sh.vars.environment()
    special = sh.vars.special
    for name in ("SHELLOPTS", "BASHOPTS"):
        if name in special and "x" in special[name].flags:
            env[name] = str(sh.find(name).value)  # type: ignore[union-attr]
    for function in sh.functions.values():
        if "x" in function.flags:
            from pybash.syntax.printer import show_function

            env[f"BASH_FUNC_{function.name}%%"] = show_function("", function.body).lstrip().replace("\n", "", 1)
    return env


def hash_table(sh: Shell) -> Mapping[str, list[Any]]:
    """The remembered paths of commands, which a change of PATH clears."""
    search_path = sh.setting("PATH") or ""
    if search_path != sh.hashed_path:
        sh.hashed, sh.hashed_path = {}, search_path
    return sh.hashed


async def find_command(sh: Shell, name: str) -> str | None:
    if "/" in name:
        return name
    hashed = hash_table(sh)
    entry = hashed.get(name)
    if entry and ("checkhash" not in sh.options or await sh.fs.probe(entry[0])):
        entry[1] += 1
        return str(entry[0])
    path = await find_program(sh.fs, name, sh.hashed_path)
    if path is not None and "hashall" in sh.options:
        sh.hashed = {**hashed, name: [path, 1]}
    return path


async def run_program(
    sh: Shell, argv: list[str], path: str | None = None, env: dict[str, str] | None = None, replace: bool = False
) -> int:
    """A command borrows the shell's process. Only another shell, which has its own descriptors and traps, gets one."""
    path = path or (await find_command(sh, argv[0]) if argv[0] else None)
    if path is None:
        return await _not_found(sh, argv)
    process = sh.process
    if len(argv) > 4:  # they may all be one string, which the program will copy each time
        sh.budget.reserve(sum(map(len, argv)))
    try:
        name, arguments = await load(process, path, argv)
    except OSError as error:
        return await _cannot_execute(sh, path, error)
    env = environment(sh) if env is None else env
    env["_"] = path
    replace = replace or (sh.site.final and not sh.standing_in)
    if name in SHELLS and not replace:
        process = process.fork()
        status = await process.execute(name, arguments, env).wait()
        if process.signal:
            report_death(sh, process, sh.site.command)
        return status
    if replace:
        process.argv = arguments
    return await process.kernel.programs[name](process, arguments, env)


async def _cannot_execute(sh: Shell, path: str, error: OSError) -> int:
    reason, stat = error.strerror, await sh.fs.probe(path)
    if isinstance(error, BadInterpreter):
        reason = (
            "cannot execute: required file not found" if error.errno == errno.ENOENT else f"bad interpreter: {reason}"
        )
        reason += _WINDOWS_HINT * error.filename.endswith("\r")
    elif error.errno == errno.ENOEXEC:
        reason = f"cannot execute binary file: {reason}"
    elif stat is not None and stat.is_dir:
        reason = "Is a directory"
    sh.warn(f"{path}: {reason}")
    return 127 if error.errno == errno.ENOENT else 126


_WINDOWS_HINT = " (the line ends in a carriage return: the script has Windows line ends)"


async def _not_found(sh: Shell, argv: list[str]) -> int:
    name = argv[0]
    if handler := sh.functions.get("command_not_found_handle"):
        from pybash.runtime.subshells import start

        child = sh.fork()
        child.functions = {other: function for other, function in sh.functions.items() if function is not handler}
        return await start(child, lambda child: call(child, handler, [handler.name, *argv])).wait()
    shown = name if is_printable(name) else ansi_quote(name)
    off = "" if name in sh.process.kernel.programs else features.hint(name)
    sh.warn(f"{shown}: command not found" + _WINDOWS_HINT * name.endswith("\r") + off)
    if off:
        return 127
    # A script that captures its errors gets exactly bash's.
    if isinstance(sh.process.fds.get(2), Outlet) and sh.process.fds.get(1) is not sh.process.fds[2] and len(name) < 40:
        from difflib import get_close_matches

        known = {*sh.functions, *sh.builtins, *sh.process.kernel.programs} - {name}
        if close := get_close_matches(name, sorted(known), 3, 0.7):
            sh.tell(f"Did you mean: {', '.join(close)}?\n")
    return 127
