"""declare and its kin, and unset."""

import re
from collections.abc import Awaitable

from pybash.builtins.declaration import builtin, complain, parse_flags, parse_options
from pybash.lazy import regex, script_cache
from pybash.runtime.arrays import Associative, Indexed
from pybash.runtime.assignment import Declared, assign, assign_array, writable_array
from pybash.runtime.control import BuiltinError, Failure, HardFailure
from pybash.runtime.lookup import as_array, locate, resolve, split_reference
from pybash.runtime.operators import show_array, show_declaration
from pybash.runtime.shell import Function, Shell
from pybash.runtime.tracing import trace
from pybash.runtime.variables import TEMPORARY, Dynamic, Variable
from pybash.syntax.quoting import quote, trace_quote
from pybash.syntax.scanner import NAME, is_name

_OPERAND = regex(rf"({NAME})(?:\[((?:[^][]|\[[^]]*\])+?|.+?)\])?(?:(\+?)=(.*))?", re.DOTALL)
_ATTRIBUTES = "aAilnrtux"
_UNSET = Variable(None)


@builtin("local [option] name[=value] ...")
def local(sh: Shell, argv: list[str]) -> int | Awaitable[int]:
    """Make variables that last until the function returns. The options are those of `declare`."""
    variables = sh.vars
    if not variables.local_level:
        return _local_outside_function(sh, argv)
    if len(argv) == 1 or variables.local_level < len(variables.frames) or "allexport" in sh.options:
        return declare(sh, argv)
    frame, plain = variables.frames[-1], sh.plain
    for place in range(1, len(argv)):  # the usual `name` and `name=value`, without the cost of `declare`
        name, equals, value = argv[place].partition("=")
        usual = equals or not (name in frame or type(argv[place]) is Declared or sh.calls[-1][1].bindings)
        if not usual or name in variables.special or len(value) > 1024 or not (name in plain or is_name(name)):
            return declare(sh, ["local", *["--"] * (place > 1), *argv[place:]])
        if equals:
            frame.setdefault(name, plain.get(name))
            plain[name] = value
        elif "localvar_inherit" in sh.options:
            return declare(sh, ["local", "--", *argv[place:]])
        else:
            frame[name] = variables.swap(name, _UNSET)
    return 0


async def _local_outside_function(sh: Shell, argv: list[str]) -> int:
    for word in argv:
        if isinstance(word, Declared):  # bash has assigned arrays before it looks at the command
            await assign_array(sh, str(word), word.elements, word.append)
    raise BuiltinError("can only be used in a function")


@builtin(
    "declare [-aAfFgiIlnrtux] [name[=value] ...] or declare -p [-aAfFilnrtux] [name ...]",
    "typeset [-aAfFgiIlnrtux] name[=value] ... or typeset -p [-aAfFilnrtux] [name ...]",
)
async def declare(sh: Shell, argv: list[str]) -> int:
    """Set variables and their attributes; in a function they are local. With `+` for `-`, take an attribute away.

    -a indexed array, -A associative array, -i integer, -l lower case, -u upper case, -n name reference,
    -r read-only, -t traced, -x exported; -g global, -I inherit the outer value; -p print; -f and -F functions
    """
    options, operands = parse_options(argv, _ATTRIBUTES + "fFgIp", plus=True)
    on = off = ""
    for letter, sign in options:
        on, off = (on + letter, off) if sign == "-" else (on, off + letter)
    if "f" in on or "F" in on:
        return _declare_functions(sh, argv, operands, on, off)
    if not operands or "p" in on:
        return _print_variables(sh, argv, operands, on)
    level = 0 if "g" in on else sh.vars.local_level
    status = 0
    for word in operands:
        status |= await _declare(sh, argv, word, on, off, level)
    return status


@builtin("export [-fn] [name[=value] ...] or export -p", "readonly [-aAf] [name[=value] ...] or readonly -p")
async def mark(sh: Shell, argv: list[str]) -> int:
    """Pass variables on to programs (export), or forbid changing them (readonly).

    -f means functions, -n takes the export away, and -p prints.
    """
    flags, operands = parse_flags(argv, "aAfnp")
    attribute = "x" if argv[0] == "export" else "r"
    on, off = ("", attribute.strip("r")) if "n" in flags else (attribute, "")
    kinds = "a" * ("a" in flags) + "A" * ("A" in flags)
    if "f" in flags:
        return _declare_functions(sh, argv, operands, on + "f", off)
    if not operands:
        return _print_variables(sh, argv, [], attribute + kinds + "p")
    status = 0
    for word in operands:
        status |= await _declare(sh, argv, word, on + kinds * ("=" in word or isinstance(word, Declared)), off, None)
    if status:
        raise BuiltinError("")
    return 0


async def _declare(sh: Shell, argv: list[str], word: str, on: str, off: str, level: int | None) -> int:
    """`level` is the scope to declare in (see `Variables.at_level`), or None for whichever variable is visible."""
    if word == "-" and argv[0] == "local":
        sh.local_options = {sh.vars.local_level: sh.options, **sh.local_options}
        return 0
    found = _OPERAND.fullmatch(word)
    if found is None or (found[2] and level is None):
        return complain(sh, argv, f"`{word}': not a valid identifier")
    name = found[1]
    if "n" in on and level and found[4] == name:  # bash falls back on the outer variable, which is what was meant
        sh.warn(f"{argv[0]}: warning: {name}: circular name reference")
        return 0
    if "n" not in on + off and (not level or name in sh.vars.locals):
        target, _, subscript = resolve(sh, name)
        if target != name and target:
            rest = word[len(name) :] if subscript is None else f"[{subscript}]{word[len(name) :]}"
            found = _OPERAND.fullmatch(target + rest) or found
            name, level = found[1], level and None
    frames = sh.vars.frames
    own_bindings = frames[-1] if sh.site.bindings and len(frames) > sh.vars.local_level else {}
    if name in own_bindings and ("x" in on or "r" in on) and not level:  # `x=1 export x` keeps the value
        del own_bindings[name]
    elif name in own_bindings and not level and "g" not in on:
        level = None
    if sh.tracing and argv[0] in ("export", "readonly") and found[4] is not None:
        await trace(sh, f"{word.partition('=')[0]}={found[4] and trace_quote(found[4])}")
    if level and level < len(frames) and any(name in frame and frame is not own_bindings for frame in frames[level:]):
        level = None  # `name=value eval 'local name'` takes over that binding
    visible = sh.vars.get(name)
    try:
        with sh.vars.at_level(name, len(frames) if level is None else level):
            if level and name not in sh.vars.locals:
                _make_local(sh, name, visible, "I" in on)
            await _apply(sh, word, found, on, off)
    except BuiltinError as error:
        sh.status = complain(sh, argv, str(error))
        if isinstance(word, Declared) and not level:  # to bash, this is an assignment that failed
            raise HardFailure from None
        return 1
    except Failure:
        return 1
    return 0


def _make_local(sh: Shell, name: str, outer: Variable | None, inherit: bool) -> None:
    variables = sh.vars
    if outer is not None and "r" in outer.flags and not any(name in frame for frame in variables.frames):
        raise BuiltinError(f"{name}: readonly variable")
    new = Variable(None, "x" if outer is not None and "x" in outer.flags else "")
    if outer is not None and (TEMPORARY in outer.flags or inherit or "localvar_inherit" in sh.options):
        value = outer.value.clone() if isinstance(outer.value, Indexed | Associative) else outer.value
        new = Variable(value, outer.flags.replace("n", ""))
    variables.locals[name] = variables.swap(name, None)
    if sh.calls[-1][1].bindings and name in (bindings := variables.frames[variables.local_level - 2]):
        variables.locals[name] = bindings.pop(name)  # to bash, `name=value function` and its locals are one scope
    variables.put(name, new)


@script_cache(maxsize=256)
def _changed_flags(flags: str, on: str, off: str) -> str:
    off += "u" * ("l" in on) + "l" * ("u" in on)
    return "".join(letter for letter in _ATTRIBUTES if letter in flags + on and letter not in off)


async def _apply(sh: Shell, word: str, operand: re.Match[str], on: str, off: str) -> None:
    name, subscript, append, text = operand[1], operand[2], bool(operand[3]), operand[4]
    variable = sh.vars.get(name) or Variable(None)
    value, flags = variable.value, variable.flags
    if "r" in flags and (text is not None or isinstance(word, Declared) or "r" in off):
        raise BuiltinError(f"{name}: readonly variable")
    if ("A" in on and "a" in flags) or ("a" in on and "A" in flags):
        kinds = "indexed to associative" if "A" in on else "associative to indexed"
        raise BuiltinError(f"{name}: cannot convert {kinds} array")
    if off and any(kind in off and kind in flags for kind in "aA"):
        raise BuiltinError(f"{name}: cannot destroy array variables in this way")
    if "n" in on:
        target = text if text is not None else value
        if subscript or isinstance(word, Declared) or "a" in flags or "A" in flags:
            raise BuiltinError(f"{name}: reference variable cannot be an array")
        if isinstance(target, str) and split_reference(target) is None:
            raise BuiltinError(f"`{target}': invalid variable name for name reference")
        if target == name:
            raise BuiltinError(f"{name}: nameref variable self references not allowed")
        value, text = target, None
    if "A" not in on + flags and (subscript or isinstance(word, Declared)):
        on += "a"
    if "A" in on:
        on = on.replace("a", "")
    if isinstance(value, str) and ("a" in on or "A" in on):
        value = Associative({"0": value}) if "A" in on else Indexed.of([value])
    flags = _changed_flags(flags, on, off)
    sh.vars.put(name, Variable(value, flags.replace("r", "")))
    try:
        if isinstance(word, Declared):
            if subscript:
                raise sh.failure(f"{name}[{subscript}]: cannot assign list to array member")
            await assign_array(sh, name, word.elements, word.append)
        elif text and text[0] + text[-1] == "()" and not subscript and ("a" in flags or "A" in flags):
            await assign_array(sh, name, await sh.expand_elements(text), append)
        elif text is not None:
            await assign(sh, name, text, append, sh.subscript(subscript) if subscript else None)
    finally:
        if "r" in flags and (assigned := sh.vars.get(name)):
            sh.vars.put(name, Variable(assigned.value, assigned.flags + "r"))


def print_assignments(sh: Shell) -> None:
    """What `set` prints."""
    for name in filter(is_name, sh.vars.names()):
        variable = sh.vars.get(name)
        if variable is not None and variable.value is not None and not isinstance(variable.value, Dynamic):
            value = variable.value
            sh.write(f"{name}={(value and quote(value)) if isinstance(value, str) else show_array(value)}\n")
    if "posix" not in sh.options:
        for name in sorted(sh.functions):
            sh.write(function_text(sh.functions[name]))


def _print_variables(sh: Shell, argv: list[str], names: list[str], on: str) -> int:
    status, wanted = 0, set(on).intersection(_ATTRIBUTES)
    if not names and not on and argv[0] != "local":
        print_assignments(sh)
        return 0
    for name in names or filter(is_name, sorted(sh.vars.locals) if argv[0] == "local" else sh.vars.names()):
        variable = sh.find(name)
        if variable is None or (argv[0] == "local" and name not in sh.vars.locals):
            status = complain(sh, argv, f"{name}: not found")
            continue
        kinds, others = wanted & {"a", "A"}, wanted - {"a", "A"}
        if names or (kinds <= set(variable.flags) and (not others or others.intersection(variable.flags))):
            text = show_declaration(name, variable)
            if "posix" in sh.options and argv[0] in ("export", "readonly"):
                text = f"{argv[0]} {text.split(' ', 2)[2]}"
            sh.write(text + "\n")
    return status


def function_text(function: Function) -> str:
    from pybash.syntax.printer import show_function

    return show_function(function.name, function.body) + "\n"


def _declare_functions(sh: Shell, argv: list[str], names: list[str], on: str, off: str) -> int:
    status, wanted = 0, set(on + off) & set("rtx")
    for name in names or sorted(sh.functions):
        function = sh.functions.get(name)
        if function is None:
            status = 1
            if argv[0] in ("export", "readonly") or "p" in on:
                complain(sh, argv, f"{name}: not found" if "p" in on else f"{name}: not a function")
        elif names and wanted and "p" not in on:
            flags = "".join(
                letter for letter in "rtx" if letter in function.flags + on and letter not in off.strip("r")
            )
            sh.functions = {**sh.functions, name: function._replace(flags=flags)}
        elif not wanted or wanted.intersection(function.flags):
            attributes = f"declare -f{''.join(sorted(set(function.flags)))} {name}\n"
            if "F" not in on:
                sh.write(function_text(function) + attributes * (bool(function.flags) and (not names or "p" in on)))
            elif names and "p" not in on:
                sh.write(f"{name} {function.line} {function.source}\n" if "extdebug" in sh.options else name + "\n")
            else:
                sh.write(attributes)
    return status


@builtin("unset [-f] [-v] [-n] [name ...]")
async def unset(sh: Shell, argv: list[str]) -> int:
    """Remove variables (-v), array elements or functions (-f). -n removes a name reference instead of its target."""
    flags, names = parse_flags(argv, "fvn")
    if "f" in flags and "v" in flags:
        raise BuiltinError("cannot simultaneously unset a function and a variable")
    status = 0
    for text in names:
        reference = None if "f" in flags else split_reference(text)
        if reference is None and "v" in flags:
            status = complain(sh, argv, f"`{text}': not a valid identifier")
        elif reference is None or (not flags and reference[1] is None and sh.vars.get(text) is None):
            if text in sh.functions and "r" in sh.functions[text].flags:
                status = complain(sh, argv, f"{text}: cannot unset: readonly function")
            elif text in sh.functions:
                sh.functions = {name: function for name, function in sh.functions.items() if name != text}
        elif problem := await _unset_variable(sh, *reference, follow="n" not in flags):
            status = complain(sh, argv, problem)
    if status:
        raise BuiltinError("")
    return 0


async def _unset_variable(sh: Shell, name: str, subscript: str | None, follow: bool) -> str | None:
    """Returns what is wrong, if anything."""
    variable = sh.vars.get(name)
    if follow:
        name, variable, inner = resolve(sh, name)
        subscript = subscript or inner
    if variable is None or not (follow or "n" in variable.flags):
        return None
    if "r" in variable.flags:
        return f"{name}: cannot unset: readonly variable"
    is_array = "a" in variable.flags or "A" in variable.flags
    if subscript in ("@", "*") and "a" in variable.flags:
        sh.vars.put(name, Variable(Indexed(), variable.flags))
    elif subscript is not None and is_array:
        key = await locate(sh, name, sh.subscript(subscript))
        if key is None:
            return f"[{subscript}]: bad array subscript"
        if key in as_array(variable):
            writable_array(sh, name).discard(key)  # type: ignore[arg-type]
    elif subscript is not None and (subscript in ("@", "*") or await sh.subscript(subscript).index(sh)):
        return f"{name}: not an array variable"
    else:
        if name == "GLOBIGNORE":
            sh.set_option("dotglob", False)
        sh.vars.unset(name, keep_local="localvar_unset" in sh.options)
    return None
