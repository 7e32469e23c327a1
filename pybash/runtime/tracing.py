"""`set -x`, and prompt strings."""

import re
from time import time_ns

from pybash.fs.layout import HOSTNAME
from pybash.runtime.assignment import assign, assign_array
from pybash.runtime.control import Failure, LoopControl
from pybash.runtime.shell import Element, Shell, Subscript
from pybash.runtime.variables import Variable
from pybash.syntax.quoting import trace_quote
from pybash.text import decode

_TIMES = {"d": "%a %b %d", "t": "%H:%M:%S", "T": "%I:%M:%S", "@": "%I:%M %p", "A": "%H:%M"}
_FIXED = {"a": "\a", "e": "\x1b", "n": "\n", "r": "\r", "\\": "\\", "[": "", "]": "", "$": "\\$", "u": "user"}
_FIXED |= {"h": HOSTNAME, "H": HOSTNAME, "l": "tty", "v": "5.2", "V": "5.2.15", "#": "1", "!": "1"}


def abbreviate_home(sh: Shell, path: str) -> str:
    home = sh.setting("HOME") or ""
    return "~" + path[len(home) :] if len(home) > 1 and f"{path}/".startswith(f"{home}/") else path


async def expand_prompt(sh: Shell, text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        code = found[1]
        if code in _FIXED:
            return _FIXED[code]
        if code.isdigit() and len(code) == 3:
            return decode(bytes([int(code, 8) & 255])).strip("\0")
        directory = abbreviate_home(sh, sh.setting("PWD") or sh.pwd)
        values = {"w": directory, "W": directory.rpartition("/")[2] or "/", "s": sh.name.rpartition("/")[2]}
        value = values.get(code, str(len(sh.jobs)) if code == "j" else None)
        if code in _TIMES or code[:2] == "D{":
            from pybash.runtime.clock import strftime

            value = strftime(_TIMES.get(code) or code[2:].rstrip("}") or "%X", time_ns(), sh.setting("TZ"))
        return found[0] if value is None else re.sub(r"[\\$`]", r"\\\g<0>", value)

    text = re.sub(r"\\([0-7]{3}|D\{[^}]*\}?|.)", escape, text)
    return await sh.expand_quoted(text) if "promptvars" in sh.options and re.search(r"[\\$`]", text) else text


async def expand_prompts(sh: Shell, texts: list[str]) -> list[str]:
    return [await expand_prompt(sh, text) for text in texts]


async def trace(sh: Shell, text: str) -> None:
    status, substituted = sh.status, sh.substituted
    sh.set_option("xtrace", False)
    try:
        prefix = await expand_prompt(sh, sh.setting("PS4") or "")
    except Failure:
        prefix = sh.setting("PS4") or ""
    finally:
        sh.set_option("xtrace", True)
    sh.status, sh.substituted = status, substituted
    fd = sh.setting("BASH_XTRACEFD") or ""
    sh.tell(f"{prefix[:1] * sh.trace_depth}{prefix}{text}\n", int(fd[:9]) if fd.isdecimal() else 2)


async def trace_test(sh: Shell, form: str, *operands: str) -> tuple[str, ...]:
    """Show one test of `[[ ]]`, and give its operands back."""
    shown = [operand or "''" for operand in operands]
    await trace(sh, f"[[ {' '.join([*shown[:-1], form, shown[-1]])} ]]")
    return operands


async def set_variable(
    sh: Shell, name: str, value: str, append: bool = False, subscript: Subscript | None = None
) -> None:
    """An assignment that is written in the script."""
    if sh.tracing:
        target = name if subscript is None else f"{name}[{subscript.text}]"
        await trace(sh, f"{target}{'+' * append}={value and trace_quote(value)}")
    await assign(sh, name, value, append, subscript)


async def set_array(sh: Shell, name: str, elements: list[Element], append: bool, text: str) -> None:
    if sh.tracing:
        await trace(sh, text)
    await assign_array(sh, name, elements, append)


async def trace_head(sh: Shell) -> None:
    """Show the first line of the current `for` or `case`."""
    from pybash.syntax.printer import show_head

    assert sh.site.command is not None
    await trace(sh, show_head(sh.site.command).rstrip())


async def set_loop_variable(sh: Shell, name: str, value: str) -> None:
    """A name reference that is a loop's variable refers to each word in turn."""
    if sh.tracing:
        await trace_head(sh)
    variable = sh.vars.special.get(name)
    if variable is not None and "n" in variable.flags:
        sh.vars.put(name, Variable(value, variable.flags))
        return
    try:
        await assign(sh, name, value)
    except Failure:
        raise LoopControl(1, breaks=True) from None
