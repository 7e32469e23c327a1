"""What the page can ask without a shell. All else loads on first use, to keep the first download small."""

from collections.abc import Awaitable
from typing import Any

from pybash.browser import settings
from pybash.browser.shell import Shell


class Package:
    """Object 0, which makes and keeps the others."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {0: self}

    def _keep(self, number: int, shell: Shell) -> dict[str, Any]:
        self.objects[number], shell.number = shell, number
        return {"cwd": shell.cwd, "env": shell.env}

    async def create(self, number: int, given: dict[str, Any]) -> dict[str, Any]:
        """Without an `fs` it never waits, so the page can send a script straight after."""
        return self._keep(number, await Shell.from_settings(given))

    def fork(self, number: int, original: int) -> dict[str, Any]:
        return self._keep(number, self.objects[original].fork())

    def create_filesystem(self, number: int, kind: str, *args: Any) -> None:
        from pybash.browser.filesystems import KINDS

        self.objects[number] = KINDS[kind](*args)

    async def dispose(self, number: int) -> None:
        if isinstance(shell := self.objects.pop(number, None), Shell):
            await shell.finish()
            if shell.session:
                shell.session.replace(None)  # it may hold files of the host open

    def describe_command(self, given: dict[str, Any]) -> dict[str, Any]:
        [command] = settings.commands([given])
        return {**command.describe(), "markdown": command.markdown()}

    def shorten(self, text: str, most: int) -> str:
        from pybash.agents.tool import shorten

        return shorten(text, most)

    def is_incomplete(self, script: str) -> bool:
        from pybash.prompting import is_incomplete

        return is_incomplete(script)

    def parse(self, script: str) -> Any:
        from pybash.browser.syntax import as_data
        from pybash.syntax.parser import parse

        return as_data(parse(script))

    def serialize(self, tree: Any) -> str:
        from pybash.browser.syntax import serialize

        return serialize(tree)

    def transform(self, script: str, plugins: list[Any]) -> Awaitable[dict[str, Any]]:
        from pybash.browser.syntax import transform

        return transform(script, settings.plugins(plugins))

    def format(self, script: str) -> str:
        from pybash.syntax.formatter import format

        return format(script)
