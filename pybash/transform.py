"""Rewriting a script's syntax tree with plugins."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from pybash.builtins import BUILTINS
from pybash.compiler.fixed import fixed_argument
from pybash.syntax import nodes
from pybash.syntax.formatter import format_tree
from pybash.syntax.parser import Parser, parse
from pybash.syntax.quoting import quote
from pybash.syntax.scanner import ParseError
from pybash.syntax.walk import rewrite, walk

Plugin = Callable[[nodes.Body, dict[str, Any]], nodes.Body | Awaitable[nodes.Body | None] | None]
"""Takes the tree and the metadata, to which it may add. It returns a new tree, or None for no change."""

__all__ = ["ParseError", "Plugin", "Tee", "Transformed", "collect_commands", "transform", "transform_async"]


class Transformed(NamedTuple):
    script: str
    metadata: dict[str, Any]


async def _awaited(plugin: Plugin, tree: nodes.Body, metadata: dict[str, Any]) -> nodes.Body | None:
    outcome = plugin(tree, metadata)
    return await outcome if isinstance(outcome, Awaitable) else outcome


async def transform_async(
    script: str, plugins: Sequence[Plugin], call: Callable[..., Awaitable[nodes.Body | None]] = _awaited
) -> Transformed:
    """Run the plugins in turn, each by `call`. A script that none of them changes stays as it is written."""
    original = tree = parse(script)
    metadata: dict[str, Any] = {}
    for plugin in plugins:
        changed = await call(plugin, tree, metadata)
        tree = tree if changed is None else changed
    return Transformed(script if tree is original else format_tree(tree), metadata)


def transform(script: str, plugins: Sequence[Plugin]) -> Transformed:
    """The same, for plugins that do not wait."""
    try:
        transform_async(script, plugins).send(None)
    except StopIteration as done:
        return Transformed(*done.value)
    raise TypeError("a plugin has to wait: use transform_async")


def _name(node: object) -> str | None:
    return fixed_argument(node.words[0]) if isinstance(node, nodes.Simple) and node.words else None


def collect_commands(tree: nodes.Body, metadata: dict[str, Any]) -> None:
    """Puts the sorted names that the script spells out as commands in `metadata["commands"]`."""
    names, pending = set(), list(walk(tree))
    while pending:
        node = pending.pop()
        names.add(_name(node))
        if isinstance(node, nodes.Backquoted):
            pending += walk(parse(node.script))
        elif isinstance(node, nodes.Redirect) and node.document and not node.document.quoted:
            pending += walk(Parser(node.document.text).parts("", quoted=True))
    metadata["commands"] = sorted(filter(None, names))


class Tee(NamedTuple):
    """Copies the standard output of each program, `echo` and `printf` to a file in `directory`.

    Statuses stay the same. `metadata["tee_files"]` lists each `command` with its `path`.
    """

    directory: str

    def __call__(self, tree: nodes.Body, metadata: dict[str, Any]) -> nodes.Body:
        functions = {node.name for node in walk(tree) if isinstance(node, nodes.FunctionDefinition)}
        files = metadata["tee_files"] = []

        def teed(command: nodes.Command) -> nodes.Command:
            name = _name(command)
            if name is None or name in functions or not isinstance(command, nodes.Simple):
                return command
            prints = name == "echo" or (name == "printf" and not any(w.text[:2] == "-v" for w in command.words[1:2]))
            assigns = any(
                isinstance(node, nodes.ArithmeticExpansion) or getattr(node, "operator", "")[-1:] in ("=", "?")
                for node in walk(command)
            )
            if (BUILTINS[name] is not None and not prints) or assigns:  # it would change a subshell, not the shell
                return command
            path = f"{self.directory}/{len(files):03}-{name.rpartition('/')[2]}.stdout.txt"
            files.append({"command": name, "path": path})
            copying = f": | /usr/bin/tee -a -- {quote(path)}"
            [wrapper] = parse(f"( {copying} && exit ${{PIPESTATUS[0]}} || exit ${{PIPESTATUS[0]}} )")
            return rewrite(wrapper, lambda node: command if _name(node) == ":" else node)

        teed_tree = rewrite(tree, teed)
        return parse(f"(/usr/bin/mkdir -p -- {quote(self.directory)})") + teed_tree
