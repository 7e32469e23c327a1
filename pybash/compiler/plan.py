"""Running a list of commands with as little compiling as its use deserves.

Most commands run once, and `compile()` takes far longer than they do. So a list starts out as separate steps, which
need no generated code or else have a common shape. Only when it has run often does it become one fast function.
"""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pybash.compiler.unit import Unit
from pybash.compiler.words import fixed_argument
from pybash.kernel.waiting import on_new_stack
from pybash.runtime.execution import run, run_prepared
from pybash.runtime.redirection import Redirection
from pybash.runtime.shell import Shell, Site
from pybash.runtime.subshells import pipeline, subshell
from pybash.runtime.traps import begin, failed
from pybash.syntax import nodes

if TYPE_CHECKING:
    from pybash.compiler.commands import CommandEmitter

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
        site = Site(command, command.line, self.tested, self.loops)
        if self.final:
            site.final, site.forked = True, self.forked
        return site


TOP = Setting()
_WHOLE_PROCESS = Setting(final=True), Setting(final=True, forked=True)


class Plan:
    __slots__ = ("_body", "_emitter", "_hot", "_runs", "_setting", "_steps")

    def __init__(self, emitter: "type[CommandEmitter]", body: nodes.Body, setting: Setting = TOP) -> None:
        while len(body) == 1 and type(body[0]) is nodes.Group:
            body = body[0].body
        self._emitter = emitter
        self._body = body
        self._setting = setting
        self._steps: list[Step] = []
        self._runs = 0
        self._hot: Unit | None = None

    def call(self, sh: Shell) -> Coroutine[Any, Any, Any]:
        if self._hot is None and self._runs >= HOT_AFTER:
            self._hot = Unit(self._emitter, True, self._emitter.whole, self._body, self._setting)
        if self._hot is not None:
            return self._hot.call(sh)
        self._runs += 1
        if len(self._body) != 1 or self._setting.depth % 8 == 7:
            return self._run_steps(sh)
        if not self._steps:
            self._steps.append(step(self._emitter, self._body[0], self._setting))
        return self._steps[0](sh)

    async def _run_steps(self, sh: Shell) -> None:
        steps, deep = self._steps, self._setting.depth % 8 == 7
        for place, command in enumerate(self._body):
            if place == len(steps):
                steps.append(step(self._emitter, command, self._setting))
            await (on_new_stack(steps[place](sh)) if deep else steps[place](sh))
        if not steps:
            sh.status = 0


def process_plan(emitter: "type[CommandEmitter]", body: nodes.Body, forked: bool = False) -> Plan:
    """For all that a subshell does."""
    return Plan(emitter, body, _WHOLE_PROCESS[forked] if len(body) == 1 and type(body[0]) is nodes.Simple else TOP)


def step(emitter: "type[CommandEmitter]", command: nodes.Command, setting: Setting) -> Step:
    if type(command) is nodes.Simple and not command.assignments:
        argv: list[Any] = list(map(fixed_argument, command.words))
        if argv and None not in argv and (redirections := _fixed_redirections(emitter, command.redirects)) is not None:
            site = setting.site(command)
            site.redirections = redirections
            return partial(_fixed_command, site, argv)
    elif type(command) is nodes.Subshell:
        return partial(_with_subshells, setting.site(command), subshell, (process_plan(emitter, command.body),))
    elif type(command) is nodes.Pipeline and len(command.commands) > 1 and not (command.negated or command.timed):
        stages = tuple((stage, process_plan(emitter, (stage,), forked=True)) for stage in command.commands)
        site = setting.site(command)
        site.line = command.commands[-1].line
        return partial(_with_subshells, site, pipeline, (stages, Plan(emitter, command.commands[-1:])))
    return Unit(emitter, False, emitter.single, command, setting).call


def _fixed_redirections(
    emitter: "type[CommandEmitter]", redirects: tuple[nodes.Redirect, ...]
) -> tuple[Redirection, ...] | None:
    if any("(" in redirect.target.text for redirect in redirects):  # a process substitution has to be closed again
        return None
    return emitter.redirections(redirects, hot=False)


async def _fixed_command(site: Site, argv: list[str], sh: Shell) -> None:
    await begin(sh, site)
    await (run_prepared if site.redirections else run)(sh, argv.copy())


async def _with_subshells(site: Site, construct: Callable[..., Any], arguments: tuple[Any, ...], sh: Shell) -> None:
    await begin(sh, site)
    await construct(sh, *arguments)
    if sh.status and not site.tested:
        await failed(sh)
