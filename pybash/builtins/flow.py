"""Builtins that steer the script, or run more of it."""

from pybash.builtins.declaration import builtin, complain, integer, parse_flags, usage_error
from pybash.kernel.loader import candidates
from pybash.runtime.control import BuiltinError, Exit, HardFailure, LoopControl, Return
from pybash.runtime.execution import environment, find_command, run, run_program
from pybash.runtime.fields import join
from pybash.runtime.shell import Shell
from pybash.runtime.specials import call_stack
from pybash.runtime.traps import evaluate, run_trap, use_traps
from pybash.text import decode


@builtin(":", "true", takes_help=False)
def true(sh: Shell, argv: list[str]) -> int:
    """Do nothing, and succeed."""
    return 0


@builtin("false", takes_help=False)
def false(sh: Shell, argv: list[str]) -> int:
    """Do nothing, and fail."""
    return 1


def numeric_operand(sh: Shell, argv: list[str], default: int) -> int | None:
    """The only operand of `exit`, `shift` or the like. None, after a message, if it is not a number."""
    operands = argv[1 + (argv[1:2] == ["--"]) :]
    number = integer(operands[0]) if operands else default
    if number is None:
        complain(sh, argv, f"{operands[0]}: numeric argument required")
    elif len(operands) > 1:
        sh.status = complain(sh, argv, "too many arguments")
        raise Exit if sh.mode == "c" else HardFailure
    return number


@builtin("break [n]", "continue [n]")
def leave_round(sh: Shell, argv: list[str]) -> int:
    """Leave N enclosing loops (break), or start the next round of the Nth (continue)."""
    loops = sh.loops + sh.site.loops
    if not loops:
        if "posix" not in sh.options:
            complain(sh, argv, "only meaningful in a `for', `while', or `until' loop")
        return 0
    levels = numeric_operand(sh, argv, 1)
    if levels is None:
        sh.status |= 128
        raise Exit
    if levels < 1:
        sh.status = complain(sh, argv, f"{levels}: loop count out of range")
        raise LoopControl(loops, breaks=True)
    sh.status = 0
    raise LoopControl(min(levels, loops), argv[0] == "break")


@builtin("return [n]")
def return_(sh: Shell, argv: list[str]) -> int:
    """Leave a function or a sourced script with status N, by default that of the last command."""
    status = sh.status if len(argv) == 1 else integer(argv[1]) if len(argv) == 2 else None
    if status is None:
        status = numeric_operand(sh, argv, sh.status)
    if not sh.can_return:
        raise BuiltinError("can only `return' from a function or sourced script", 2)
    sh.status = 2 if status is None else status & 255
    raise Return


@builtin("exit [n]")
def exit_(sh: Shell, argv: list[str]) -> int:
    """Leave the shell with status N, by default that of the last command."""
    status = numeric_operand(sh, argv, sh.trapped[1] if sh.trapped and "EXIT" in sh.running_traps else sh.status)
    sh.status = 2 if status is None else status & 255
    raise Exit


@builtin("logout [n]")
def logout(sh: Shell, argv: list[str]) -> int:
    """Leave a login shell."""
    if "login_shell" not in sh.options:
        raise BuiltinError("not login shell: use `exit'")
    return exit_(sh, argv)


@builtin("eval [arg ...]")
async def eval_(sh: Shell, argv: list[str]) -> int:
    """Join the arguments with spaces, and run them as commands."""
    if not await evaluate(sh, join(sh, parse_flags(argv, "")[1], " "), sh.site.line, "eval"):
        raise BuiltinError("", 2)
    return +sh.status


@builtin("source filename [arguments]", ". filename [arguments]")
async def source(sh: Shell, argv: list[str]) -> int:
    """Run the commands of a file in this shell. A name without a slash is looked for on PATH first."""
    operands = parse_flags(argv, "")[1]
    if not operands:
        raise usage_error("filename argument required")
    path, *arguments = operands
    if "/" not in path and "sourcepath" in sh.options:
        path = await anext(candidates(sh.fs, path, sh.setting("PATH") or ""), path)
    try:
        text = decode(await sh.fs.read_bytes(path))
    except IsADirectoryError:
        raise BuiltinError(f"{path}: is a directory") from None
    except OSError as error:
        raise sh.failure(f"{path}: {error.strerror}") from None
    args, outer = sh.args, (sh.source, sh.can_return)
    debug = sh.traps.get("DEBUG") if "functrace" not in sh.options else None
    if debug:
        use_traps(sh, {name: action for name, action in sh.traps.items() if name != "DEBUG"})
    sh.calls.append(("source", sh.site, sh.source, args if arguments else []))
    sh.args, sh.source, sh.can_return = arguments or args, path, True
    try:
        await evaluate(sh, text, 1, "source")
    except Return:
        pass
    finally:
        sh.calls.pop()
        sh.source, sh.can_return = outer
        if arguments and (
            sh.args is arguments or sh.args is sh.unshared_args or sh.vars.local_level
        ):  # what `set` chose at the top level stays
            sh.args = args
        if debug:
            use_traps(sh, {"DEBUG": debug, **sh.traps})
    await run_trap(sh, "RETURN")
    return +sh.status


@builtin("exec [-cl] [-a name] [command [argument ...]] [redirection ...]")
async def exec_(sh: Shell, argv: list[str]) -> int:
    """Replace the shell with a command. Without one, make the redirections last.

    -a NAME gives the command that name, -c an empty environment, and -l a dash before its name.
    """
    flags, command = parse_flags(argv, "cla:")
    if not command:
        sh.keep_redirections = bool(sh.site.redirections)
        return 0
    path = await find_command(sh, command[0])
    if path is None:
        complain(sh, argv, f"{command[0]}: not found")
        sh.status = 127
        if "execfail" in sh.options:
            return 127
        raise Exit
    use_traps(sh, {})
    sh.process.handlers.clear()
    name = "-" * ("l" in flags) + flags.get("a", command[0])
    env = {} if "c" in flags else environment(sh)
    if env.get("SHLVL", "").isdecimal():
        env["SHLVL"] = str(int(env["SHLVL"][:9]) - 1)
    sh.status = await run_program(sh, [name, *command[1:]], path, env, replace=True)
    raise Exit


@builtin("builtin [shell-builtin [arg ...]]")
async def builtin_(sh: Shell, argv: list[str]) -> int:
    """Run a builtin, even if a function has its name."""
    command = parse_flags(argv, "")[1]
    if command and (sh.builtins[command[0]] is None or command[0] in sh.disabled):
        raise BuiltinError(f"{command[0]}: not a shell builtin")
    return await run(sh, command, whole=False, functions=False) if command else 0


@builtin("let arg [arg ...]")
async def let(sh: Shell, argv: list[str]) -> int:
    """Evaluate arithmetic expressions. The status is 1 if the last gives 0."""
    values = [await sh.arithmetic(expression) for expression in argv[1 + (argv[1:2] == ["--"]) :]]
    if not values:
        raise BuiltinError("expression expected")
    return int(not values[-1])


@builtin("caller [expr]")
def caller(sh: Shell, argv: list[str]) -> int:
    """Print the line and file that called the current function; with a number, that many calls further out."""
    stack, operands = call_stack(sh), parse_flags(argv, "")[1]
    depth = integer(operands[0]) if operands else 0
    if depth is None:
        raise usage_error(f"{operands[0]}: invalid number")
    if not 0 <= depth < len(stack) - bool(operands):
        return 1
    name, file, _ = stack[depth + 1] if depth + 1 < len(stack) else ("", "NULL", 0)
    sh.write(f"{stack[depth][2]} {f'{name} ' * bool(operands)}{file}\n")
    return 0
