"""getopts."""

from pybash.builtins.declaration import builtin, integer, parse_flags, usage_error
from pybash.runtime.assignment import assign
from pybash.runtime.control import BuiltinError
from pybash.runtime.shell import Shell
from pybash.runtime.variables import Variable
from pybash.syntax.scanner import is_name


class _Position(str):
    """A value of OPTIND that also knows the next letter in `-abc`. Assigning to OPTIND forgets that, as it should."""

    letter = 1


@builtin("getopts optstring name [arg ...]")
async def getopts(sh: Shell, argv: list[str]) -> int:
    """Put the next option's letter in NAME, its value in OPTARG and the next argument's number in OPTIND.

    In OPTSTRING a colon follows each letter that takes a value; a leading colon leaves errors to the script.
    """
    operands = parse_flags(argv, "")[1]
    if len(operands) < 2:
        raise usage_error()
    spec, name, words = operands[0], operands[1], operands[2:] or sh.args
    stored = sh.setting("OPTIND") or ""
    index, place = max(integer(stored) or 1, 1), getattr(stored, "letter", 1)
    word = words[index - 1] if index <= len(words) else ""
    place = place if place < len(word) else 1
    result, value, status = "?", None, 0
    if len(word) < 2 or word[0] != "-" or word == "--":
        index, status = min(index + (word == "--"), len(words) + 1), 1
    else:
        letter, rest, problem = word[place], word[place + 1 :], ""
        index, place = (index, place + 1) if rest else (index + 1, 1)
        if letter == ":" or letter not in spec:
            problem = "illegal option"
        elif letter + ":" not in spec:
            result = letter
        elif rest or index <= len(words):
            result, value = letter, rest or words[index - 1]
            index, place = index + 1, 1
        else:
            result, problem = ":" if spec[0] == ":" else "?", "option requires an argument"
        if problem and spec[:1] == ":":
            value = letter
        elif problem and sh.setting("OPTERR") != "0":
            sh.tell(f"{sh.name}: {problem} -- {letter}\n")
    await assign(sh, "OPTIND", str(index))
    if place > 1 and (variable := sh.vars.get("OPTIND")):
        position = _Position(index)
        position.letter = place
        sh.vars.put("OPTIND", Variable(position, variable.flags))
    if value is None:
        sh.vars.unset("OPTARG")
    else:
        await assign(sh, "OPTARG", value)
    if not is_name(name):
        raise BuiltinError(f"`{name}': not a valid identifier")
    await assign(sh, name, result)
    return status
