"""The complete shell: the runtime's state, with the compiler behind it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic

from pybash.compiler.fixed import is_shareable
from pybash.compiler.plan import Plan
from pybash.compiler.repeats import Repeats
from pybash.compiler.unit import Unit
from pybash.kernel import signals
from pybash.kernel.files import Text
from pybash.kernel.process import Process
from pybash.kernel.waiting import on_new_stack
from pybash.lazy import script_cache
from pybash.limits import LimitExceeded
from pybash.runtime.arithmetic import arithmetic_failure, decimal
from pybash.runtime.control import ArithmeticFailure, Exit, Failure
from pybash.runtime.options import SET_OPTIONS, SHOPT_OPTIONS
from pybash.runtime.shell import Builtin, Element, Function, Shell, Subscript
from pybash.runtime.specials import initial_variables
from pybash.syntax import nodes
from pybash.syntax.arithmetic import ExpressionError, parse_expression
from pybash.syntax.conditions import ConditionError
from pybash.syntax.parser import Parser
from pybash.syntax.scanner import ParseError
from pybash.syntax.simple import ArrayError
from pybash.text import decode, encode

LONGEST_CACHED = 2000


class Interpreter(Shell):
    __slots__ = ()

    def __init__(self, process: Process, env: Mapping[str, str], builtins: Mapping[str, Builtin | None]) -> None:
        variables = initial_variables(env, process.fs.cwd, process.parent.pid if process.parent else 1)
        Shell.__init__(self, process, variables, builtins)
        self.started = monotonic()
        if process.ignored:
            self.traps = {signals.NAMES[signal]: "" for signal in process.ignored}
            self.locked_traps = frozenset(self.traps)
        names = "".join(env)
        if "OPTS" in names or "BASH_FUNC_" in names:
            self._inherit(env)

    def _inherit(self, env: Mapping[str, str]) -> None:
        for name, value in env.items():
            if name.startswith("BASH_FUNC_"):
                self._import_function(name.removeprefix("BASH_FUNC_").removesuffix("%%"), value)
            elif name in ("SHELLOPTS", "BASHOPTS"):
                for option in set(value.split(":")).intersection(SET_OPTIONS + SHOPT_OPTIONS):
                    self.set_option(option, True)

    def _import_function(self, name: str, text: str) -> None:
        if function := compile_function(name, text):
            self.functions = {**self.functions, name: function._replace(source="environment", flags="x")}
        else:
            self.warn(f"error importing function definition for `{name}'")

    async def run_source(self, text: str, line: int = 1, origin: str = "", stdin: Text | None = None) -> bool:
        """With `stdin`, which holds the same text, commands can read the lines that follow them."""
        limits = self.budget.limits
        if len(text) > limits.script_size:
            raise LimitExceeded("script_size")
        self.budget.reserve(len(text))
        parser = Parser(text.replace("\0", ""), line)
        parser.room = limits.nesting
        if self.extra_arguments:
            parser.extra_arguments, self.extra_arguments = self.extra_arguments, ()
        kernel, ran = self.process.kernel, False
        repeats = kernel.repeats = kernel.repeats or Repeats()
        is_repeat = repeats.has_seen(text)
        while True:
            start = parser.pos
            self.configure(parser)
            try:
                if is_repeat and not parser.aliases:
                    plan = repeats.next_line(parser, line)
                else:
                    plan = None if (body := parser.next_line()) is None else Plan(body)
            except ParseError as error:
                self._report(error, origin)
                if not isinstance(error, ArrayError):
                    return False
                self.status, ran, parser.room = 1, True, limits.nesting
                parser.pos = parser.text.find("\n", parser.pos) % (len(parser.text) + 1)
                continue
            if parser.warnings or "verbose" in self.options or "history" in self.options:
                self._note_input(parser, start, origin)
            if plan is None:
                self.status = self.status if ran else 0
                return True
            ran = True
            if "noexec" in self.options:
                continue
            if stdin is not None:
                stdin.offset = offset = len(stdin.data) - len(encode(parser.text[parser.pos :]))
            try:
                await plan.call(self)
            except Failure as failure:
                strict = "errexit" in self.options and not isinstance(failure, ArithmeticFailure)
                if strict or "posix" in self.options or (self.subshell_depth and origin == "eval"):
                    raise Exit from None
            if parser.pos == len(parser.text):
                return True
            if stdin is not None:
                parser.pos += len(decode(stdin.data[offset : stdin.offset]))
            if "onecmd" in self.options and not origin:
                raise Exit

    def _report(self, error: ParseError, origin: str) -> None:
        place = f"{self.source}: {origin}" if origin not in ("", "source") else self.source
        self.tell("".join(f"{place}: line {error.line}: {message}\n" for message in error.messages))
        if not isinstance(error, ConditionError) or origin not in ("", "-c"):
            self.status = 2

    def _note_input(self, parser: Parser, start: int, origin: str) -> None:
        for line, warning in parser.warnings:
            self.tell(f"{self.source}: line {line}: warning: {warning}\n")
        parser.warnings = ()
        text = parser.text[start : parser.pos]
        if "verbose" in self.options and text:
            self.tell(text.removesuffix("\n") + "\n")
        if "history" in self.options and origin in ("", "-c") and text.strip():
            self.history = (*self.history, text.strip("\n"))[-self.history_size :]

    async def arithmetic(self, text: str) -> int:
        if (number := decimal(text or "0")) is not None:
            return number
        self.budget.check_time()
        self.arithmetic_depth += 1
        try:
            if self.arithmetic_depth > 1024:
                raise ExpressionError("expression recursion level exceeded", text, 0)
            run = (
                _arithmetic(text, self.charge_syntax)
                if len(text) > LONGEST_CACHED or ("[" in text and not is_shareable(text))
                else _short_arithmetic(text)
            ).call(self)
            value: int = await (run if self.arithmetic_depth % 16 else on_new_stack(run))
        except ExpressionError as error:
            raise arithmetic_failure(self, error) from None
        finally:
            self.arithmetic_depth -= 1
        return value

    def subscript(self, text: str) -> Subscript:
        from pybash.compiler.words import compiled_subscript

        return compiled_subscript(text)

    async def expand_quoted(self, text: str) -> str:
        expanded: str = await (_short_document if len(text) <= LONGEST_CACHED and is_shareable(text) else _document)(
            text
        ).call(self)
        return expanded

    async def expand_word(self, text: str) -> list[str]:
        from pybash.compiler.words import BracedWord

        return await BracedWord(text).expand(self)

    async def expand_elements(self, text: str) -> list[Element]:
        unit = Unit(False, lambda emitter: emitter.arguments(emitter.parser(text).elements(), elements=True))
        elements: list[Element] = await unit.call(self)
        return elements


def compile_function(name: str, text: str, line: int = 1) -> Function | None:
    """`text` is `() { ... }`. None if it is anything more or less than that."""
    parser = Parser(f"function {name} {text}", line)
    parser.extglob = True
    with suppress(ParseError):
        match parser.script():
            case [nodes.FunctionDefinition(defined, body)] if defined == name:
                return Function(name, body, Plan((body,)), line)
    return None


def _arithmetic(text: str, on_progress: Callable[[], None] | None = None) -> Unit:
    tree = parse_expression(text, on_progress)
    return Unit(True, lambda emitter: emitter.expression(tree, text))


def _document(text: str) -> Unit:
    return Unit(False, lambda emitter: emitter.document(text))


_short_arithmetic = script_cache(maxsize=1024)(_arithmetic)
_short_document = script_cache(maxsize=256)(_document)
