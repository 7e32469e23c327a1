"""Answers the page's requests: each calls a method of an object that the page knows by number."""

import asyncio
from collections.abc import Awaitable, Callable
from types import CoroutineType
from typing import Any

from pybash.browser import settings
from pybash.browser.shell import Shell
from pybash.browser.wire import Wire, describe
from pybash.limits import Abort


class Package:
    """Object 0: what needs no shell."""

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

    def dispose(self, number: int) -> None:
        if isinstance(shell := self.objects.pop(number, None), Shell):
            shell.cancel()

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


def connect(post: Callable[[str, Any], None]) -> Callable[[str, Any], None]:
    """Takes the worker's function for sending a message, and gives it one for delivering."""
    from pyodide.ffi import to_js

    objects, loop = Package().objects, asyncio.get_event_loop()
    wire = Wire(lambda text, blobs: post(text, to_js(blobs) if blobs else None), objects)
    tasks: set[asyncio.Task[None]] = set()  # the loop holds them only weakly

    async def answer(id: int, target: int, method: str, args: list[Any]) -> None:
        try:
            value = getattr(objects[target], method)(*args)
            wire.send(id=id, value=await value if type(value) is CoroutineType else value)
        except (Exception, Abort) as error:
            wire.send(id=id, error=describe(error))

    def deliver(text: str, blobs: Any = None) -> None:
        message = wire.decode(text, [blob.to_bytes() for blob in blobs or ()])
        if "answer" in message:
            return wire.settle(message)
        # Most calls end without waiting, and then never pass through the event loop.
        task = asyncio.Task(answer(**message), loop=loop, eager_start=True)  # type: ignore[call-arg]
        if not task.done():
            tasks.add(task)
            task.add_done_callback(tasks.discard)

    return deliver
