"""Commands with subcommands."""

from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from pybash.commands.arguments import Arguments, UsageError, operands
from pybash.commands.context import Context
from pybash.commands.custom.functions import USAGE_STATUS, CustomCommand
from pybash.commands.declaration import Command
from pybash.kernel.process import Process

Function = TypeVar("Function", bound=Callable[..., Any])


class _Words(Arguments):
    stop_at_operand = True
    help_spellings = ("-h",)
    words: list[str] = operands("COMMAND")


class Tool:
    """A command such as `acme pr review --report 42`, whose leaves are typed Python functions."""

    def __init__(self, name: str, summary: str = "", aliases: Sequence[str] = ()) -> None:
        self.name = name
        self.summary = summary
        self.aliases = tuple(aliases)
        self.children: dict[str, Tool | CustomCommand] = {}

    def command(self, function: Function) -> Function:
        """A decorator that makes `function` a subcommand, named as it is."""
        self.add(CustomCommand(function))
        return function

    def group(self, name: str, summary: str = "") -> "Tool":
        self.add(group := Tool(name, summary))
        return group

    def add(self, child: "Tool | CustomCommand") -> None:
        self.children[child.name] = child

    def describe(self) -> dict[str, Any]:
        """The whole tree, as data."""
        return {"name": self.name, "summary": self.summary, "commands": [c.describe() for c in self.children.values()]}

    def markdown(self) -> str:
        """A description for a system prompt."""
        lines = [f"## {self.name}", "", self.summary, ""]
        for command in self._leaves(self.name):
            lines.append(f"- `{f'{command.name} {command.usage}'.strip()}`: {command.summary}".rstrip(": "))
            for option in command.options:
                spelling = " ".join(filter(None, (", ".join(option.spellings), option.metavar)))
                lines.append(f"  - `{spelling}`: {option.help}".rstrip(": "))
        return "\n".join(lines) + "\n"

    def _leaves(self, path: str) -> Iterator[Command]:
        for name, child in self.children.items():
            yield from (
                child._leaves(f"{path} {name}") if isinstance(child, Tool) else [child.declaration(f"{path} {name}")]
            )

    def declaration(self, name: str, context: Callable[[], Any] = lambda: None) -> "Router":
        return Router(self, name, context)

    def _menu(self, name: str) -> Command:
        async def body(ctx: Context, options: _Words) -> None:
            if not options.words:
                raise UsageError(f"missing command: one of {', '.join(self.children)}")
            close = get_close_matches(options.words[0], self.children, 1)
            raise UsageError(f"unknown command '{options.words[0]}'" + "".join(f"; did you mean '{c}'?" for c in close))

        rows = [f"  {name:<16}  {child.describe()['summary']}".rstrip() for name, child in self.children.items()]
        notes = "\n".join(["Commands:", *rows])
        return Command(name, body, _Words, self.summary, "COMMAND [ARG]...", notes, USAGE_STATUS, name, False)


class Router(NamedTuple):
    """A tool as a program."""

    tool: Tool
    name: str
    context: Callable[[], Any]

    def route(self, words: list[str]) -> tuple[Command, list[str]]:
        """The subcommand that `words` name, and its arguments."""
        node: Tool | CustomCommand = self.tool
        name = self.name
        while isinstance(node, Tool):
            named = (child for child in node.children.values() if words and words[0] in (child.name, *child.aliases))
            if (child := next(named, None)) is None:
                return node._menu(name), words
            node, name, words = child, f"{name} {child.name}", words[1:]
        return node.declaration(name, self.context), words

    async def __call__(self, process: Process, argv: list[str], env: dict[str, str]) -> int:
        command, words = self.route(argv[1:])
        return await command(process, [command.name, *words], env)
