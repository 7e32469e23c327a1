"""Compiling commands into Python statements. Each leaves its status in `sh.status`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pybash.compiler.codegen import MAX_BLOCKS
from pybash.compiler.conditions import ConditionEmitter, unexpanded_element
from pybash.compiler.fixed import opens_process
from pybash.compiler.plan import TOP, Plan, ProcessPlan, Setting, producer, step
from pybash.compiler.templates import binding, redirections
from pybash.compiler.unit import CHUNK
from pybash.runtime.shell import Function, Site
from pybash.syntax import nodes
from pybash.syntax.nodes import Body, Command
from pybash.syntax.scanner import ParseError, is_name

SHORT_VALUE = 1024  # a longer one is charged to the budget when it is assigned


class CommandEmitter(ConditionEmitter):
    _line = 1
    _in_place = False
    _substitutes = False  # whether the words compiled so far hold a command substitution
    _setting = TOP

    def single(self, command: Command, setting: Setting) -> None:
        """One step of a plan. The lists within it get plans of their own."""
        self._setting, self._in_place = setting, False
        _EMITTERS[type(command)](self, command)

    def whole(self, body: Body, setting: Setting) -> None:
        """A list and all within it, in one function."""
        self._setting, self._in_place = setting, True
        self.body(body) if body else self.line("sh.status = 0")

    def body(self, body: Body, tested: bool = False, loops: int = 0) -> None:
        outer = self._setting
        if tested or loops:
            self._setting = Setting(outer.tested or tested, outer.loops + loops, outer.depth)
        if not self._in_place and body:
            plan = Plan(body, self._setting.inner())
            self.line(f"await {self.constant(plan)}.call(sh)")
        elif self.depth > MAX_BLOCKS:
            self.line(self.separately(CommandEmitter.whole, body, self._setting))
        elif len(body) > CHUNK:
            starts = range(0, len(body), CHUNK)
            parts = [self.unit(CommandEmitter.whole, body[start : start + CHUNK], self._setting) for start in starts]
            self.line(f"for part in {self.constant(parts)}: await part.call(sh)")
        else:
            for command in body:
                _EMITTERS[type(command)](self, command)
        self._setting = outer

    def _as_step(self, command: Command) -> None:
        self.line(f"await {self.constant(step(command, self._setting))}(sh)")

    def file_contents(self, command: nodes.Simple) -> None:
        with self._redirect(command.redirects):
            self.line("await copy_input(sh)")

    def substitution(self, body: Body | str) -> str:
        self._substitutes = True
        try:
            code = producer(self.parser(body, self._line).script() if isinstance(body, str) else body)
        except ParseError:  # in backquotes, it is an error only of the subshell
            code = self.unit(CommandEmitter._run_source, body, self._line)
        return f"(await command_output(sh, {self.constant(code)}))"

    def _run_source(self, script: str, line: int) -> None:
        self.line(f"await sh.run_source({self.constant(script)}, {self.constant(line)}, 'command substitution')")

    # What many commands share.

    def _begin(self, command: Command) -> Site:
        self._line, self.unchecked = command.line, 0
        site = self._setting.site(command)
        if self.hot:
            self.line(f"sh.site = {self.constant(site)}; B.fuel -= 1")
            self.line("if B.fuel < 0: await attend(sh)")
        else:
            self.line(f"if begin(sh, {self.constant(site)}): await attend(sh)")
        return site

    def _check_status(self) -> None:
        if not self._setting.tested:
            self.line("if sh.status: await failed(sh)")

    @contextmanager
    def _finally(self, cleanup: str) -> Iterator[None]:
        with self.block("try"):
            yield
        self.line(f"finally: {cleanup}")

    @contextmanager
    def _process_substitutions(self, *texts: str) -> Iterator[None]:
        """Close those that the words with these source texts open."""
        if not any(map(opens_process, texts)):
            yield
            return
        kept = self.temporary()
        self.line(f"{kept} = sh.substitution_fds")
        with self._finally(f"close_substitutions(sh, {kept})"):
            yield

    @contextmanager
    def _redirect(self, redirects: tuple[nodes.Redirect, ...]) -> Iterator[None]:
        undo = self.temporary()
        self.line(f"{undo} = await redirect(sh, {self.constant(redirections(redirects, self.hot))})")
        with self.block(f"if {undo} is not None"), self._finally(f"restore(sh, {undo})"):
            yield
        if not self._setting.tested:
            self.line("else: await failed(sh)")

    def _store(self, name: str, code: str, slow: str, number: bool = False) -> None:
        """Assign to a scalar, directly where nothing watches it."""
        key = self.constant(name)
        if not self.hot:
            return self.line(f"await {slow}(sh, {key}, {f'str({code})' if number else code})")
        self.line(f"v = {code}")
        self.line(f"if {key} in sh.writable{'' if number else f' and len(v) < {SHORT_VALUE}'}: S[{key}] = v")
        self.line(f"else: await {slow}(sh, {key}, str(v))")

    # Simple commands.

    def _simple(self, command: nodes.Simple) -> None:
        assignments, words, redirects, _, _ = command
        site = self._begin(command)
        if words and words[0].text == "unset":
            words = tuple(unexpanded_element(w) if isinstance(w, nodes.Word) and w.text[0] != '"' else w for w in words)
        texts = [word.text for word in assignments + words] + [redirect.target.text for redirect in redirects]
        with self._process_substitutions(*texts):
            if not words:
                return self._assignments(command)
            if not assignments and not redirects:
                return self.line(f"await run(sh, {self.arguments(words)})")
            site.bindings = [binding(assignment, self.hot) for assignment in assignments]
            site.redirections = redirections(redirects, self.hot)
            self.line(f"await run_prepared(sh, {self.arguments(words)})")

    def _assignments(self, command: nodes.Simple) -> None:
        self._substitutes = False
        for text, name, subscript, append, value, elements, _ in command.assignments:
            if elements is not None and subscript is not None:
                message = self.constant(f"{name}[{subscript}]: cannot assign list to array member")
                self.line(f"raise sh.failure({message})")
            elif elements is not None:
                values = self.arguments(elements, elements=True)
                self.line(f"await set_array(sh, {self.constant(name)}, {values}, {append}, {self.constant(text)})")
            elif append or subscript is not None:
                index = self.constant(None if subscript is None else self.subscript(subscript))
                self.line(f"await set_variable(sh, {self.constant(name)}, {self.value(value)}, {append}, {index})")
            elif len(value) == 1 and isinstance(value[0], nodes.ArithmeticExpansion):
                self._store(name, self.integer(value[0].parts), "set_variable", number=True)
            else:
                self._store(name, self.value(value), "set_variable")
        if command.redirects:
            with self._redirect(command.redirects):
                self.line("await run(sh, [])")
        elif self._substitutes:
            self.line("await run(sh, [])")
        else:
            self.line("sh.status = 0")
        self.line("sh.last_word = ''")

    # Lists and pipelines.

    def _and_or(self, command: nodes.AndOr) -> None:
        self.body((command.first,), tested=True)
        for place, (operator, following) in enumerate(command.rest, 1):
            with self.block("if not sh.status" if operator == "&&" else "if sh.status"):
                self.body((following,), tested=place < len(command.rest))

    def _pipeline(self, command: nodes.Pipeline) -> None:
        if command.timed:
            started = self.temporary()
            self.line(f"{started} = stopwatch()")
            with self._finally(f"report_time(sh, {started}, {command.timed != 'time'})"):
                self._pipeline(command._replace(timed=""))
        elif command.negated:
            self.body((command._replace(negated=False),), tested=True)
            self.line("negate(sh)")
        elif len(command.commands) > 1:
            self._as_step(command)
        elif command.commands:
            self.body(command.commands)
        else:
            self.line("sh.status = 0")

    def _background(self, command: nodes.Background) -> None:
        self._begin(command)
        inner = command.command
        code = ProcessPlan(inner.body) if isinstance(inner, nodes.Subshell) else ProcessPlan((inner,), forked=True)
        self.line(f"await background(sh, {self.constant(code)}, {self.constant(inner)})")

    def _coprocess(self, command: nodes.Coprocess) -> None:
        self._begin(command)
        arguments = command.name, ProcessPlan((command.command,)), command
        self.line(f"await coprocess(sh, {', '.join(map(self.constant, arguments))})")

    # Compound commands.

    def _group(self, command: nodes.Group) -> None:
        with self.block("if True"):  # so that deep groups count towards `depth`
            self.body(command.body)

    def _redirected(self, command: nodes.Redirected) -> None:
        self._begin(command)
        texts = (redirect.target.text for redirect in command.redirects)
        with self._process_substitutions(*texts), self._redirect(command.redirects):
            self.body((command.command,))

    def _definition(self, command: nodes.FunctionDefinition) -> None:
        self._begin(command)
        code = Plan((command.body,))
        self.line(f"define(sh, {self.constant(Function(command.name, command.body, code, command.line))})")
        self._check_status()

    def _if(self, command: nodes.If) -> None:
        pending = self.temporary()
        self.line(f"{pending} = True")
        for condition, body in command.branches:
            with self.block(f"if {pending}"):
                self.body(condition, tested=True)
                with self.block("if not sh.status"):
                    self.line(f"{pending} = False")
                    self.body(body)
        with self.block(f"if {pending}"):
            self.body(command.otherwise) if command.otherwise else self.line("no_branch_taken(sh)")

    @contextmanager
    def _loop(self, header: str, status: str) -> Iterator[None]:
        """A loop that counts its rounds and takes `break` and `continue`. `status` holds that of its last round."""
        self.line(f"{status} = 0")
        outer, self.hot = self.hot, True
        with self.block(header):
            with self.block("try"):
                yield
            with self.block("except LoopControl as signal"):
                self.line(f"if signal.arrive(): {status} = sh.status; break")
            self.line(f"{status} = sh.status")
        self.hot = outer
        self.line(f"sh.status = {status}")

    def _while(self, command: nodes.While) -> None:
        with self._loop("for _ in B.rounds", self.temporary()):
            self.body(command.condition, tested=True, loops=1)
            self.line("if sh.status: break" if command.keyword == "while" else "if not sh.status: break")
            self.body(command.body, loops=1)

    def _arithmetic_for(self, command: nodes.ArithmeticFor) -> None:
        stepping, outer = self.temporary(), self._in_place
        self._in_place = True  # such a loop is seldom short
        with self.block("try"):
            self._evaluate(command.initial, "ClauseFailure")
            self.line(f"{stepping} = False")
            with self._loop("for _ in B.rounds", self.temporary()):
                with self.block(f"if {stepping}"):
                    self._evaluate(command.step, "ClauseFailure")
                self.line(f"{stepping} = True")
                self._evaluate(command.condition, "ClauseFailure")
                self.line("if not v: break")
                self.body(command.body, loops=1)
        self.line("except ClauseFailure: pass")
        self._in_place = outer

    def _for(self, command: nodes.For) -> None:
        words, word, status = self.temporary(), self.temporary(), self.temporary()
        site = Site(None, command.line, self._setting.tested, self._setting.loops)
        self.line(f"sh.site = {self.constant(site)}")
        if not is_name(command.name):
            self.line(f"sh.failure({self.constant(f'`{command.name}' + chr(39) + ': not a valid identifier')})")
            return self._check_status()
        with self._process_substitutions(*(word.text for word in command.words)):
            self.line(f"{words} = {self.arguments(command.words)}; {word} = None")
            selecting = command.keyword == "select"
            with self._loop("for _ in B.rounds" if selecting else f"for {word}, _ in zip({words}, B.rounds)", status):
                self._begin(command)
                if selecting:
                    self.line(f"{word} = await choose(sh, {words}, {word} is None)")
                    self.line(f"if {word} is None: {status} = int(bool({words})); break")
                self._store(command.name, word, "set_loop_variable")
                self.body(command.body, loops=1)

    def _case(self, command: nodes.Case) -> None:
        subject, state = self.temporary(), self.temporary()  # state: None to test, True to run, False when finished
        self._begin(command)
        self.line("if sh.tracing: await trace_head(sh)")
        self.line(f"{subject} = {self.text(command.subject.parts)}; {state} = None; {subject}_ran = False")
        for patterns, body, terminator in command.items:
            tests = " or ".join(f"matches(sh, {subject}, {self.text(word.parts, 'escape_glob')})" for word in patterns)
            with self.block(f"if {state} or ({state} is None and ({tests}))"):
                self.line(
                    f"{state} = {({';;': False, ';&': True, ';;&': None})[terminator]}; {subject}_ran = {bool(body)}"
                )
                self.body(body)
        self.line(f"if not {subject}_ran: no_branch_taken(sh)")

    def _evaluate(self, command: nodes.Arithmetic, failure: str = "") -> None:
        """Put the value in `v`. An error raises `failure`, or else gives 0."""
        self._begin(command)
        traced = self.constant(self.unit(CommandEmitter._traced_arithmetic, command.expression.parts))
        self.line(f"try: v = await {traced}.call(sh) if sh.tracing else {self.integer(command.expression.parts)}")
        self.line(f"except Failure: {f'raise {failure}' if failure else 'v = 0'}")

    def _traced_arithmetic(self, parts: nodes.Parts) -> str:
        self.line(f"v = {self.text(parts, quoted=True)}; await trace(sh, '(( ' + v + ' ))')")
        return "await sh.arithmetic(v)"

    def _arithmetic(self, command: nodes.Arithmetic) -> None:
        self._evaluate(command)
        self.line("sh.status = 0 if v else 1")
        self._check_status()

    def _conditional(self, command: nodes.Conditional) -> None:
        self._begin(command)
        traced = self.constant(self.unit(CommandEmitter.test, command.test, True))
        test = f"await {traced}.call(sh) if sh.tracing else {self.test(command.test, False)}"
        self.line(f"try: sh.status = 0 if ({test}) else 1")
        self.line("except Failure: pass")
        self._check_status()


_EMITTERS: dict[type, Callable[[CommandEmitter, Any], None]] = {
    nodes.Simple: CommandEmitter._simple,
    nodes.Pipeline: CommandEmitter._pipeline,
    nodes.AndOr: CommandEmitter._and_or,
    nodes.Background: CommandEmitter._background,
    nodes.Redirected: CommandEmitter._redirected,
    nodes.Group: CommandEmitter._group,
    nodes.Subshell: CommandEmitter._as_step,
    nodes.If: CommandEmitter._if,
    nodes.While: CommandEmitter._while,
    nodes.For: CommandEmitter._for,
    nodes.Arithmetic: CommandEmitter._arithmetic,
    nodes.ArithmeticFor: CommandEmitter._arithmetic_for,
    nodes.Case: CommandEmitter._case,
    nodes.Conditional: CommandEmitter._conditional,
    nodes.FunctionDefinition: CommandEmitter._definition,
    nodes.Coprocess: CommandEmitter._coprocess,
}
