"""Running a list of commands with as little compiling as its use deserves.

Most commands run once, and writing code for them takes far longer than they do. So a list starts out as separate steps,
and the usual kinds need no generated code. Only when it has run often does it become one fast function.
"""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple

from pybash.compiler import templates
from pybash.compiler.effects import Needs, needs
from pybash.compiler.fixed import fixed_argument, opens_process
from pybash.compiler.unit import CHUNK, emitted
from pybash.kernel.waiting import on_new_stack
from pybash.runtime.execution import run, run_prepared
from pybash.runtime.shell import Code, Shell, Site, SubshellCode
from pybash.runtime.subshells import no_branch_taken, pipeline, subshell
from pybash.runtime.tracing import set_variable
from pybash.runtime.traps import attend, begin, failed
from pybash.syntax import nodes

Step = Callable[[Shell], Coroutine[Any, Any, Any]]
HOT_AFTER = 50  # runs


class Setting(NamedTuple):
    """What surrounds a list. `depth` counts plans; the rest goes into its commands' `Site`s."""

    tested: bool = False
    loops: int = 0
    depth: int = 0
    final: bool = False
    forked: bool = False

    def site(self, command: nodes.Command) -> Site:
        return Site(command, command.line, self.tested, self.loops, self.final, self.forked)

    def inner(self, tested: bool = False) -> "Setting":
        """For the plan of a list within this one."""
        return Setting(self.tested or tested, self.loops, self.depth + 1)


TOP = Setting()
_UNKNOWN = Needs()
_WHOLE_PROCESS = Setting(final=True), Setting(final=True, forked=True)


class Plan:
    __slots__ = ("_body", "_hot", "_runs", "_setting", "_steps")

    def __init__(self, body: nodes.Body, setting: Setting = TOP) -> None:
        while len(body) == 1 and type(body[0]) is nodes.Group:
            body = body[0].body
        self._body = body
        self._setting = setting
        self._steps: list[Step] = []
        self._runs = 0
        self._hot: Step | None = None

    def call(self, sh: Shell) -> Coroutine[Any, Any, Any]:
        if (hot := self._hot) is not None:
            return hot(sh)
        if self._runs >= HOT_AFTER:
            unit = emitted(True, "whole", self._body, self._setting)
            running, self._hot = unit.call(sh), unit.function
            return running
        self._runs += 1
        if len(self._body) != 1 or self._setting.depth % 8 == 7:
            return self._run_steps(sh)
        if not self._steps:
            self._steps.append(step(self._body[0], self._setting))
        return self._steps[0](sh)

    async def _run_steps(self, sh: Shell) -> None:
        steps, deep = self._steps, self._setting.depth % 8 == 7
        for place, command in enumerate(self._body):
            if place == len(steps):
                steps.append(step(command, self._setting))
            await (on_new_stack(steps[place](sh)) if deep else steps[place](sh))
        if not steps:
            sh.status = 0


class ProcessPlan(Plan):
    """All that a subshell does."""

    __slots__ = ("_needs",)

    def __init__(self, body: nodes.Body, forked: bool = False) -> None:
        simple = len(body) == 1 and type(body[0]) is nodes.Simple
        Plan.__init__(self, body, _WHOLE_PROCESS[forked] if simple else TOP)
        self._needs: Needs | None = _UNKNOWN

    def is_harmless(self, sh: Shell, instant: bool = False) -> bool:
        if instant and self._setting is TOP:
            return False
        if self._needs is _UNKNOWN:
            self._needs = needs(self._body)
        return self._needs is not None and self._needs.hold(sh, instant)


def producer(body: nodes.Body) -> SubshellCode:
    """The subshell of a substitution."""
    if len(body) == 1 and type(command := body[0]) is nodes.Simple and not (command.words or command.assignments):
        match command.redirects:
            case [nodes.Redirect(None | 0, "<")]:
                return emitted(False, "file_contents", command)
    return ProcessPlan(body)


def step(command: nodes.Command, setting: Setting) -> Step:
    if type(command) is nodes.Simple:
        if direct := (_command if command.words else _assignment)(command, setting):
            return direct
    elif type(command) is nodes.Subshell:
        return partial(_with_subshells, setting.site(command), subshell, (ProcessPlan(command.body),))
    elif type(command) is nodes.Pipeline and len(command.commands) > 1 and not (command.negated or command.timed):
        stages = [(stage, ProcessPlan((stage,), forked=True)) for stage in command.commands]
        site = setting.site(command)
        site.line = command.commands[-1].line
        return partial(_with_subshells, site, pipeline, (stages, Plan(command.commands[-1:])))
    elif type(command) is nodes.AndOr:
        tested = setting.inner(tested=True)
        *earlier, (operator, last) = ("", command.first), *command.rest
        links = [(operator, Plan((link,), tested)) for operator, link in earlier]
        return partial(_run_and_or, [*links, (operator, Plan((last,), setting.inner()))])
    elif type(command) is nodes.If:
        tested, inner = setting.inner(tested=True), setting.inner()
        branches = [(Plan(test, tested), Plan(body, inner)) for test, body in command.branches]
        return partial(_run_if, branches, Plan(command.otherwise, inner) if command.otherwise else None)
    return emitted(False, "single", command, setting).call


def _command(command: nodes.Simple, setting: Setting) -> Step | None:
    if len(command.words) > CHUNK:
        return None
    words: list[str | Code] = []
    for word in command.words:
        if (text := fixed_argument(word)) is not None:
            words.append(text)
        elif opens_process(word.text) or command.words[0].text == "unset":
            return None
        else:
            words.append(templates.argument(word))
    site = setting.site(command)
    if command.redirects:
        for redirect in command.redirects:
            if opens_process(redirect.target.text):
                return None
        site.redirections = templates.redirections(command.redirects, hot=False)
    if command.assignments:
        if any(opens_process(assignment.text) for assignment in command.assignments):
            return None
        site.bindings = [templates.binding(assignment, hot=False) for assignment in command.assignments]
    return partial(_run_command, site, words)


def _assignment(command: nodes.Simple, setting: Setting) -> Step | None:
    if len(command.assignments) != 1 or command.redirects:
        return None
    [assignment] = command.assignments
    if assignment.subscript is not None or assignment.elements is not None or opens_process(assignment.text):
        return None
    return partial(_run_assignment, setting.site(command), assignment, templates.assigned_value(assignment))


async def _run_command(site: Site, words: list[str | Code], sh: Shell) -> None:
    if begin(sh, site):
        await attend(sh)
    argv: list[str] = []
    for word in words:
        if type(word) is str:
            argv.append(word)
        elif type(expanded := await word.call(sh)) is str:  # type: ignore[union-attr]
            argv.append(expanded)
        else:
            argv += expanded
    await (run_prepared if site.redirections or site.bindings else run)(sh, argv)


async def _run_assignment(site: Site, assignment: nodes.Assignment, value: str | Code, sh: Shell) -> None:
    if begin(sh, site):
        await attend(sh)
    await set_variable(
        sh, assignment.name, value if isinstance(value, str) else await value.call(sh), assignment.append
    )
    await run(sh, [])
    sh.last_word = ""


async def _with_subshells(site: Site, construct: Callable[..., Any], arguments: tuple[Any, ...], sh: Shell) -> None:
    if begin(sh, site):
        await attend(sh)
    await construct(sh, *arguments)
    if sh.status and not site.tested:
        await failed(sh)


async def _run_and_or(links: list[tuple[str, Plan]], sh: Shell) -> None:
    for operator, plan in links:
        if operator != ("&&" if sh.status else "||"):
            await plan.call(sh)


async def _run_if(branches: list[tuple[Plan, Plan]], otherwise: Plan | None, sh: Shell) -> None:
    for test, body in branches:
        await test.call(sh)
        if not sh.status:
            await body.call(sh)
            return
    await otherwise.call(sh) if otherwise else no_branch_taken(sh)
