"""A served command: its flags, and how a request becomes its arguments."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

from pybash.bash import Bash
from pybash.commands.arguments import Option
from pybash.commands.declaration import Command
from pybash.execution import Sink
from pybash.guard import Guard, used_options
from pybash.kernel.scheduler import Program
from pybash.policy import Policy, Used
from pybash.syntax.quoting import single_quote


class Outcome(NamedTuple):
    exit_code: int
    timed_out: bool


class Endpoint(ABC):
    def __init__(self, name: str, program: Program) -> None:
        self.name = name
        self.program = program
        self.options = program.options if isinstance(program, Command) else []
        self.summary = program.summary if isinstance(program, Command) else ""
        self._by_key = {
            spelling.lstrip("-"): (spelling, option) for option in self.options for spelling in option.spellings
        }

    @abstractmethod
    async def run(self, words: list[str], stdin: bytes, sink: Sink) -> Outcome:
        """Cancelling this stops the command."""

    def used(self, words: list[str]) -> list[Used]:
        return used_options(self.program, words)

    def refusal(self, words: list[str], policy: Policy | None) -> str | None:
        rules = policy.rules_for(self.name) if policy else []
        try:
            return next(filter(None, (rule.refusal(self.used(words)) for rule in rules)), None)
        except ValueError as error:
            return str(error)

    def schema(self, policy: Policy | None) -> dict[str, Any]:
        """Without the flags that the policy never lets through."""
        strings = {"type": "array", "items": {"type": "string"}}
        schema = self.program.schema() if isinstance(self.program, Command) else {"properties": {"_args": strings}}
        rules = policy.rules_for(self.name) if policy else []
        for option in self.options:
            if any(rule.forbids(option.spellings) for rule in rules):
                schema["properties"].pop(option.spellings[-1].lstrip("-"), None)
        schema["properties"]["_stdin"] = {"type": "string"}
        return schema | {"type": "object", "title": self.name}

    def words(self, request: Any) -> list[str]:
        """The command's arguments. Raises `ValueError` for a request of the wrong shape."""
        if not isinstance(request, dict):
            raise ValueError("the body must be a JSON object")
        words = []
        for key, given in request.items():
            if key in ("_args", "_stdin"):
                continue
            spelling, option = self._by_key.get(key) or (f"-{key}", None)
            if option is None and not (len(key) == 1 and key.isalnum()):
                raise ValueError(f"{self.name} has no flag {key!r}")
            if option is not None and option.words > 1 and isinstance(given, list):
                if len(given) % option.words:
                    raise ValueError(f"{key} takes {option.words} values at a time")
                for start in range(0, len(given), option.words):
                    words += [spelling, *(_text(key, value) for value in given[start : start + option.words])]
                continue
            for value in given if isinstance(given, list) else [given]:
                words += _flag(key, spelling, option, value)
        operands = request.get("_args", [])
        return words + [_text("_args", value) for value in (operands if isinstance(operands, list) else [operands])]


def _text(key: str, value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{key} must be a string or a number")
    if "\0" in (text := str(value)):
        raise ValueError(f"{key} must not hold a NUL character")
    text.encode()  # a lone surrogate raises ValueError
    return text


def _flag(key: str, spelling: str, option: Option | None, value: Any) -> list[str]:
    if value is None or value is False:
        return []
    if value is True:
        if option is not None and option.metavar and option.implied is None:
            raise ValueError(f"{key} needs a value")
        return [spelling]
    text = _text(key, value)
    if option is not None and option.metavar is None:
        raise ValueError(f"{key} takes no value: give true")
    if spelling == "-NUM":
        return ["-" + text]
    if option is not None and option.implied is not None:
        return [spelling + "=" * spelling.startswith("--") + text]
    return [spelling, text]


class SandboxEndpoint(Endpoint):
    def __init__(self, name: str, sample: Bash, new_shell: Callable[[], Bash]) -> None:
        programs = sample.programs.programs if isinstance(sample.programs, Guard) else sample.programs
        if name not in programs:
            raise ValueError(f"the sandbox has no command {name!r}; for a real program use --host-command")
        super().__init__(name, programs[name])
        self.new_shell = new_shell

    async def run(self, words: list[str], stdin: bytes, sink: Sink) -> Outcome:
        result = await self.new_shell().exec_async(single_quote(self.name), args=words, stdin=stdin, sink=sink)
        return Outcome(result.exit_code, result.limit == "timeout")
