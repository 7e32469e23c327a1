"""Answers the page's requests: each calls a method of an object that the page knows by number."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from pybash.browser.shell import Shell
from pybash.browser.wire import Wire, describe
from pybash.limits import Abort
from pybash.syntax.nodes import HereDocument


def _as_data(node: Any) -> Any:
    if hasattr(node, "_asdict") or isinstance(node, HereDocument):
        fields = node._asdict() if isinstance(node, tuple) else vars(node)  # type: ignore[attr-defined]
        return {"type": type(node).__name__} | {name: _as_data(value) for name, value in fields.items()}
    if isinstance(node, tuple | list):
        return [_as_data(item) for item in node]
    return node


class Package:
    """Object 0: what needs no shell."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {0: self}

    def _keep(self, number: int, shell: Shell) -> dict[str, Any]:
        self.objects[number], shell.number = shell, number
        return {"cwd": shell.cwd, "env": shell.env}

    def create(self, number: int, settings: dict[str, Any]) -> dict[str, Any]:
        return self._keep(number, Shell.from_settings(settings))

    def fork(self, number: int, original: int) -> dict[str, Any]:
        return self._keep(number, self.objects[original].fork())

    def dispose(self, number: int) -> None:
        if shell := self.objects.pop(number, None):
            shell.cancel()

    def parse(self, script: str) -> Any:
        from pybash.syntax.parser import parse

        return _as_data(parse(script))

    def format(self, script: str) -> str:
        from pybash.syntax.formatter import format

        return format(script)


def connect(post: Callable[[str, Any], None]) -> Callable[[str, Any], None]:
    """Takes the worker's function for sending a message, and gives it one for delivering."""
    from pyodide.ffi import to_js

    wire = Wire(lambda text, blobs: post(text, to_js(blobs) if blobs else None))
    objects = Package().objects
    tasks: set[asyncio.Task[None]] = set()  # the loop holds them only weakly

    async def answer(id: int, target: int, method: str, args: list[Any]) -> None:
        try:
            value = getattr(objects[target], method)(*args)
            wire.send(id=id, value=await value if isinstance(value, Awaitable) else value)
        except (Exception, Abort) as error:
            wire.send(id=id, error=describe(error))

    def deliver(text: str, blobs: Any) -> None:
        message = wire.decode(text, [blob.to_bytes() for blob in blobs or ()])
        if "answer" in message:
            return wire.settle(message)
        task = asyncio.ensure_future(answer(**message))
        tasks.add(task)
        task.add_done_callback(tasks.discard)

    return deliver
