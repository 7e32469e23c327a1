"""Answers the page's requests: each calls a method of an object that the page knows by number."""

import asyncio
from collections.abc import Callable
from types import CoroutineType
from typing import Any

from pybash.browser.package import Package
from pybash.browser.wire import Wire, describe
from pybash.limits import Abort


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
