"""Finding the subshells that cannot change their shell, and so need no copy of it, such as `$(basename "$f")`."""

from pybash.runtime.shell import Shell
from pybash.runtime.variables import Dynamic
from pybash.syntax import nodes

_PRINTERS = frozenset(["echo", "printf", "pwd", "true", "false"])
_READING_OPERATORS = frozenset(["", "-", ":-", "+", ":+", "#", "##", "%", "%%", "/", "//", "^", "^^", ",", ",,"])


class Needs:
    """What some commands take for granted, if they are to be harmless. Only the running shell can confirm it."""

    __slots__ = ("commands", "redirects", "variables")

    def __init__(self) -> None:
        self.commands: list[str] = []
        self.variables: list[str] = []
        self.redirects = False

    def add(self, command: nodes.Command) -> bool:
        """False if `command` may do harm whatever the shell's state."""
        if type(command) is nodes.Pipeline:  # each stage sees to itself
            return len(command.commands) > 1
        if type(command) is nodes.AndOr:
            return self.add(command.first) and all(self.add(link) for _, link in command.rest)
        if type(command) is not nodes.Simple or command.assignments or not command.words:
            return False
        name = command.words[0].text
        if not name.replace("-", "").isalnum() or (name == "printf" and not _starts_with_format(command)):
            return False
        self.commands.append(name)
        for redirect in command.redirects:
            self.redirects = True
            if type(redirect.fd) is str or redirect.document or not self._reads(redirect.target.parts):
                return False
        for word in command.words:  # noqa: SIM110 - a generator costs more than most commands' words
            if type(word) is not nodes.Word or not self._reads(word.parts):
                return False
        return True

    def _reads(self, parts: nodes.Parts) -> bool:
        for part in parts:
            if type(part) is nodes.Literal:
                if "{" in part.text and ("$" in part.text or len(parts) > 1):  # braces can put an expansion together
                    return False
            elif type(part) is nodes.Parameter:
                self.variables.append(part.name)
                if part.prefix == "!" or part.subscript not in (None, "@", "*"):
                    return False
                if part.operator not in _READING_OPERATORS or not self._reads(part.operand + (part.second or ())):
                    return False
            elif type(part) is not nodes.Quoted and not (type(part) is nodes.DoubleQuoted and self._reads(part.parts)):
                return False
        return True

    def hold(self, sh: Shell, instant: bool) -> bool:
        """With `instant`, the commands must also end without waiting for any other process."""
        if sh.tracing or sh.disabled or "lastpipe" in sh.options or len(sh.traps) > ("EXIT" in sh.traps):
            return False
        if instant and self.redirects:  # opening a FIFO waits
            return False
        for name in self.commands:
            if name in sh.functions or (name not in _PRINTERS and (instant or sh.builtins[name] is not None)):
                return False
        for name in self.variables:
            variable = sh.vars.special.get(name)
            if variable is not None and ("n" in variable.flags or type(variable.value) is Dynamic):
                return False
        return True


def _starts_with_format(printf: nodes.Simple) -> bool:
    """And so not with -v, whatever the expansions give."""
    first = printf.words[1].text.lstrip("'\"")[:1] if len(printf.words) > 1 else ""
    return first == "%" or first.isalnum()


def needs(body: nodes.Body) -> Needs | None:
    found = Needs()
    return found if len(body) == 1 and found.add(body[0]) else None
