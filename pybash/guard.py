"""Applies the policy and the command hooks. Without either, none of this is in a command's way."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from pybash.builtins import BUILTINS, Builtins
from pybash.commands.arguments import Asked, UsageError
from pybash.commands.context import CommandError
from pybash.commands.declaration import Command
from pybash.hooks import Cancel, Hooks, call_hook
from pybash.kernel.files import CLOSED
from pybash.kernel.pipes import BrokenPipe
from pybash.kernel.process import Process
from pybash.kernel.scheduler import Program
from pybash.limits import CallerError
from pybash.policy import Policy, Used
from pybash.runtime.execution import run_program
from pybash.runtime.shell import Builtin, Shell
from pybash.text import encode


def used_options(program: Program | None, words: list[str]) -> list[Used]:
    """The options as the command itself will understand them."""
    if hasattr(program, "route"):
        program, words = program.route(words)  # type: ignore[union-attr]
    if isinstance(program, Command) and not program.raw:
        try:
            options = program.parse(words)
        except (UsageError, CommandError, Asked):  # it will do nothing but say so
            return []
        found: list[Used] = [(option.spellings, texts) for option, texts in options.used]
        if not options.dash_operands and not options.stop_at_operand:
            return found
        words = getattr(options, options.declared_operands.field, []) if options.dash_operands else []
        return found + _literal_options(words, clusters=False)
    return _literal_options(words, clusters=not isinstance(program, Command) or program.name != "find")


def _literal_options(words: list[str], clusters: bool) -> list[Used]:
    """For a command that parses its own arguments, whatever looks like a flag counts as one."""
    used: list[Used] = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if len(word) > 1 and word[0] == "-" and word != "--":
            name, equals, value = word.partition("=")
            if clusters and word[1] != "-":
                used += [
                    ([word, "-" + letter], [word[after:] or following]) for after, letter in enumerate(word[1:], 2)
                ]
            else:
                used.append(([name], [value if equals else following]))
    return used


class Guard(Mapping[str, Program]):
    """The programs, each behind the checks; `builtins` is the same for those."""

    def __init__(self, programs: Mapping[str, Program], policy: Policy | None, hooks: Hooks) -> None:
        self.programs = programs
        self.policy = policy
        self.hooks = hooks
        self.builtins = _GuardedBuiltins(self)

    def __getitem__(self, name: str) -> Program:
        return partial(self._program, name)

    def __contains__(self, name: object) -> bool:
        return name in self.programs

    def __iter__(self) -> Iterator[str]:
        return iter(self.programs)

    def __len__(self) -> int:
        return len(self.programs)

    def refusal(self, argv: list[str], is_builtin: bool = False) -> str | None:
        """Why the policy forbids this command line, if it does."""
        if self.policy is None:
            return None
        name = argv[0]
        reasons = [self.policy.command_refusal(name, name in self.programs)]
        if rules := self.policy.rules_for(name):
            used = used_options(None if is_builtin else self.programs.get(name), argv[1:])
            reasons += [rule.refusal(used) for rule in rules]
        return next(filter(None, reasons), None)

    async def run(
        self, process: Process, argv: list[str], is_builtin: bool, start: Callable[[list[str]], Awaitable[int]]
    ) -> int:
        before, after = self.hooks.before_command, self.hooks.after_command
        try:
            argv = (before and await call_hook(process, before, argv.copy())) or argv
            if reason := self.refusal(argv, is_builtin):
                raise Cancel(f"refused by policy: {reason}")
        except Cancel as cancel:
            with suppress(OSError, BrokenPipe):
                process.fds.get(2, CLOSED).put(encode(f"{argv[0]}: {cancel}\n"))
            return cancel.status
        status = await start(argv)
        replaced = after and await call_hook(process, after, argv, status)
        return status if replaced is None else int(replaced)

    async def _program(self, name: str, process: Process, argv: list[str], env: dict[str, str]) -> int:
        async def start(words: list[str]) -> int:
            if words[0] not in self.programs:
                raise CallerError(ValueError(f"a hook asked for {words[0]!r}, which is no program"))
            return await self.programs[words[0]](process, [argv[0], *words[1:]] if words[0] == name else words, env)

        return await self.run(process, [name, *argv[1:]], False, start)


class _GuardedBuiltins(Builtins):
    def __init__(self, guard: Guard) -> None:
        self.guard = guard

    def __missing__(self, name: str) -> Builtin | None:
        if BUILTINS[name] is None:
            return None

        async def guarded(sh: Shell, argv: list[str]) -> int:
            async def start(words: list[str]) -> int:
                builtin = BUILTINS[words[0]]
                outcome = run_program(sh, words) if builtin is None else builtin(sh, words)
                return outcome if isinstance(outcome, int) else await outcome

            return await self.guard.run(sh.process, argv, True, start)

        vars(guarded).update(vars(BUILTINS[name]))
        self[name] = guarded
        return guarded
